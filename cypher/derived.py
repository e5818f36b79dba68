"""A derived table kept beside its version, for readers who would need the whole to make it.

Like the disk cache, it serves only the code that made it, so its layout is never a promise.
"""

import zlib
from contextlib import suppress

from semkin.cypher.versions import Facts, VersionReader, VersionWriter
from semkin.engine.knowledge.opened import Derived
from semkin.loaders.store import tablefile
from semkin.loaders.store.cache import engine_digest

_BYTES_A_NODE = 1 << 18


def write_table(table: object, writer: VersionWriter) -> Facts:
    data = zlib.compress(tablefile.to_bytes(table), 1)
    pieces = [data[at : at + _BYTES_A_NODE] for at in range(0, len(data), _BYTES_A_NODE)]
    writer.nodes("Derived", len(pieces), bytes=pieces)
    return {"code": engine_digest(), "nodes": len(pieces)}


def read_table(kind: type[Derived], facts: Facts, reader: VersionReader) -> Derived | None:
    if facts["code"] == engine_digest():
        [pieces] = reader.nodes("Derived", facts["nodes"], ["bytes"])
        with suppress(TypeError, zlib.error, tablefile.DamagedError):
            return tablefile.from_bytes(kind, zlib.decompress(b"".join(pieces)))
    return None
