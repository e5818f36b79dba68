"""Routes for whatever watches the service."""

import os
from contextlib import ExitStack
from pathlib import Path
from threading import Event
from typing import Literal

from fastapi import APIRouter, Request, Response
from filelock import FileLock
from prometheus_client import CONTENT_TYPE_LATEST
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.responses import PlainTextResponse

from semkin.api import Semkin
from semkin.api.http import journal
from semkin.api.http.errors import Failure, refusal_for
from semkin.api.session import WORDNET
from semkin.loaders.store.local import LocalStore

_SPARE_FILES = 16

router = APIRouter(tags=["Health"])


class Health(BaseModel):
    status: Literal["ok"] = "ok"


@router.get("/healthz")
async def healthz() -> Health:
    """The process is alive."""
    return Health()


@router.get("/readyz", responses={503: {"model": Failure, "description": "Not ready"}})
def readyz(request: Request) -> Health:
    """The store answers, files can be opened, and the default measure is warm."""
    try:
        with ExitStack() as files:
            for _ in range(_SPARE_FILES):
                files.enter_context(Path(os.devnull).open("rb"))
    except OSError:
        raise HTTPException(503, "The service has too many files open.") from None
    request.app.state.kin.datasets()
    if not request.app.state.warm.is_set():
        raise HTTPException(503, "The service is still warming up.", {"Retry-After": "2"})
    return Health()


@router.get("/metrics", response_class=PlainTextResponse)
def metrics() -> Response:
    """Counts and times of requests, for Prometheus."""
    return Response(journal.metrics(), media_type=CONTENT_TYPE_LATEST)


def warm_up(kin: Semkin, folder: Path, warm: Event) -> None:
    """Make the first answer a quick one, but add WordNet to no store that is shared or in use."""
    try:
        names = {info["name"] for info in kin.datasets()}
        if WORDNET in names or (not names and isinstance(kin.store, LocalStore)):
            # Workers take turns, so that the first derives the tables and the others find them.
            with FileLock(folder / "warming.lock"):
                kin.compare("a small cat", "the large dog").as_dict(explain=True)
    except Exception as error:
        refusal_for(error)  # This logs it. Requests will meet it again, unless it has passed.
    finally:
        warm.set()
