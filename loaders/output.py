"""Write a file whole or not at all, compressed as its name says, and never over an input."""

import os
import shutil
import stat
import sys
import uuid
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, cast

from semkin.engine.errors import InputError
from semkin.loaders.files import COMPRESSED, Source, is_stdin


def check_output(path: Source | None, inputs: Iterable[Source | None]) -> None:
    """Refuse, before any work, a file that cannot be made or is an input. None is stdout."""
    if path is not None:
        if os.path.isdir(path):  # noqa: PTH112 - Path raises an error for too long a name
            raise InputError(f"{path} is a folder. Name a file in it.")
        if not os.path.isdir(folder := Path(path).parent):  # noqa: PTH112
            raise InputError(f"{path} cannot be written: there is no folder {folder}.")
    if written := _file_id(path or sys.stdout):
        for source in filter(None, inputs):
            if _file_id(sys.stdin if is_stdin(source) else source) == written:
                raise InputError(
                    f"{path or 'The output'} would be written over the input {source}. "
                    "Choose another name."
                )


def _file_id(file: Source | IO[str]) -> tuple[int, int] | None:
    """The same for every path and link to a regular file."""
    with suppress(OSError, ValueError):
        found = Path(file).stat() if isinstance(file, str | os.PathLike) else os.stat(file.fileno())  # noqa: PTH116
        if stat.S_ISREG(found.st_mode):
            return found.st_dev, found.st_ino
    return None


def is_device(path: Source) -> bool:
    """Such as a pipe, which can only be written in place."""
    return os.path.exists(path) and not os.path.isfile(path)  # noqa: PTH110, PTH113


@contextmanager
def create_bytes(path: Source | None) -> Iterator[IO[bytes]]:
    """The file appears only if the block ends well. None is stdout."""
    if path is None:
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    try:
        with (
            Path(path).open("wb") if is_device(path) else _replacing(Path(path).resolve()) as file,
            _packing(file, Path(path)) as packed,
        ):
            yield packed
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror or error}.") from None


@contextmanager
def _replacing(target: Path) -> Iterator[IO[bytes]]:
    partial = target.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("xb") as file:
            if target.exists():
                shutil.copymode(target, partial)
            yield file
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def _packing(file: IO[bytes], name: Path) -> Iterator[IO[bytes]]:
    suffix = name.suffix.lower()
    if suffix == ".zip":
        with (
            zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive,
            archive.open(name.stem, "w", force_zip64=True) as member,
        ):
            yield member
    elif suffix in COMPRESSED:
        from xopen import xopen

        with xopen(file, "wb", threads=0, format=cast(Any, suffix[1:])) as packed:
            yield packed
    else:
        yield file
