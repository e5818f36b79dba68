"""Loads of uploaded files, as jobs."""

import time
from collections.abc import Sequence
from functools import partial
from itertools import starmap
from pathlib import Path
from typing import Any

from fastapi import UploadFile
from starlette.exceptions import HTTPException

from semkin.api import Semkin
from semkin.api.http.answers import Work
from semkin.api.http.errors import refusal_for
from semkin.api.http.jobs import Report
from semkin.api.http.uploads import keep, with_given_names
from semkin.api.http.wording import in_fields
from semkin.engine.messages import worded
from semkin.engine.progress import rewording
from semkin.loaders.corpora.sources import Renamed


def prepare_load(
    kind: str, uploads: Sequence[UploadFile], keywords: dict[str, Any], folder: Path
) -> Work:
    return partial(_load, kind, keep(uploads, folder), keywords)


def _load(kind: str, names: dict[str, str], keywords: dict[str, Any], kin: Semkin) -> Report:
    as_uploaded = partial(with_given_names, names)
    # Items and snippets go by the names of their files.
    files = names if kind == "ontology" else starmap(Renamed, names.items())
    try:
        with rewording(as_uploaded):
            report = getattr(kin, f"load_{kind}")(*files, **keywords)
    except Exception as error:
        refusal = refusal_for(error)
        raise HTTPException(refusal.status_code, as_uploaded(refusal.detail)) from None
    time.sleep(kin.store.lag)  # Once a load is done, no server may answer from before it.
    for key in report.keys() & {"used", "notes"}:
        report[key] = [as_uploaded(worded(line, in_fields)) for line in report[key]]
    return Report(report)
