"""Uploaded files, which are kept under names of ours and spoken of by the client's."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from fastapi import UploadFile

_SUFFIXES = re.compile(r"(\.[a-z0-9]{1,10})?(\.(gz|bz2|xz|zst|zip))?\Z")
_UPLOAD = re.compile(r"upload-\d+" + _SUFFIXES.pattern.removesuffix(r"\Z"))


def keep(uploads: Sequence[UploadFile], folder: Path) -> dict[str, str]:
    """Save files under names of ours. Returns the client's name for each."""
    folder.mkdir(parents=True)
    names = {}
    for number, upload in enumerate(uploads, 1):
        given = (upload.filename or "")[-200:]
        name = f"upload-{number}" + "".join(_SUFFIXES.findall(given.lower())[0][:2])
        with (folder / name).open("wb") as file:
            shutil.copyfileobj(upload.file, file)
        names[name] = given or name
    return names


def with_given_names(names: dict[str, str], text: str) -> str:
    return _UPLOAD.sub(lambda name: names.get(name[0], name[0]), text)
