"""One table in one file: a JSON header, aligned arrays and a checksum. It is mapped, not read.

magic (8 bytes) | header length (8) | header | arrays, each 64-byte aligned | XXH3-64 (8)
"""

import dataclasses
import json
import mmap
import os
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import IO, Any, TypeVar, cast, get_type_hints
from uuid import uuid4

import numpy as np
from xxhash import xxh3_64

Saved = TypeVar("Saved")

PARTIALS = ".*.partial"
"""Matches the files that are being written, or were when their process was killed."""
_MAGIC = b"SEMKIN\0\1"
_ALIGNMENT = 64
_CHUNK = 1 << 18


class DamagedError(Exception):
    """The file is not what was written."""


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write a file that appears whole, on disk, or not at all."""
    partial = path.with_name(f".{uuid4().hex}.partial")
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def save(table: object, path: Path) -> None:
    with replacing(path) as file:
        _write(table, file)


def load(kind: type[Saved], path: Path) -> Saved:
    with path.open("rb") as file:
        _verify(file, os.fstat(file.fileno()).st_size)
        # A private, writable mapping gives kernels the same array types as fresh arrays have.
        return _parsed(kind, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))


def to_bytes(table: object) -> bytes:
    _write(table, file := BytesIO())
    return file.getvalue()


def from_bytes(kind: type[Saved], data: bytes) -> Saved:
    _verify(BytesIO(data), len(data))
    return _parsed(kind, bytearray(data))


def _write(table: object, file: IO[bytes]) -> None:
    arrays: list[np.ndarray] = []
    header = json.dumps(_describe(table, arrays)).encode()
    digest = xxh3_64()
    start = memoryview(_MAGIC + len(header).to_bytes(8, "little") + header)
    for piece in (start, *(array.reshape(-1).view(np.uint8).data for array in arrays)):
        for part in (piece, memoryview(bytes(-len(piece) % _ALIGNMENT))):
            file.write(part)
            digest.update(part)
    file.write(digest.digest())


def _parsed(kind: type[Saved], data: mmap.mmap | bytearray) -> Saved:
    end = 16 + int.from_bytes(data[8:16], "little")
    return cast(Saved, _rebuild(kind, json.loads(data[16:end]), data, _aligned(end)))


def _aligned(size: int) -> int:
    return size + -size % _ALIGNMENT


def _verify(file: IO[bytes], size: int) -> None:
    """Kernels trust their arrays, so a flipped bit must be caught here."""
    digest, left = xxh3_64(), size - 8
    while left > 0 and (chunk := file.read(min(left, _CHUNK))):
        digest.update(chunk)
        left -= len(chunk)
    if file.read() != digest.digest():
        raise DamagedError


def _describe(table: Any, arrays: list[np.ndarray]) -> dict[str, Any]:
    if isinstance(table, np.ndarray):
        at = sum(_aligned(array.nbytes) for array in arrays)
        arrays.append(np.ascontiguousarray(table))
        return {"dtype": table.dtype.str, "shape": table.shape, "at": at}
    if dataclasses.is_dataclass(table):
        names = [field.name for field in dataclasses.fields(table)]
    elif hasattr(table, "_fields"):
        names = table._fields
    else:
        return {"value": table.item() if isinstance(table, np.generic) else table}
    return {"fields": {name: _describe(getattr(table, name), arrays) for name in names}}


def _rebuild(kind: Any, node: dict[str, Any], data: mmap.mmap | bytearray, base: int) -> Any:
    if "value" in node:
        return node["value"]
    if "dtype" in node:
        count = int(np.prod(node["shape"]))
        return np.frombuffer(data, node["dtype"], count, base + node["at"]).reshape(node["shape"])
    kinds = get_type_hints(kind)
    fields = node["fields"].items()
    return kind(**{name: _rebuild(kinds[name], field, data, base) for name, field in fields})
