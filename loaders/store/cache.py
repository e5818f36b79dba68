"""The disk cache of derived tables. Deleting it loses only time."""

import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from xxhash import xxh3_64, xxh3_64_hexdigest

import semkin.engine
from semkin.engine.data.store import Dataset
from semkin.engine.knowledge.opened import Derived
from semkin.loaders.store import tablefile


@cache
def _engine_digest() -> str:
    """Tables that other code or other fitted numbers derived are never used."""
    digest = xxh3_64()
    engine = Path(semkin.engine.__file__).parent
    for path in sorted([*engine.rglob("*.py"), *engine.rglob("*.tsv")]):
        digest.update(path.read_bytes())
    return digest.hexdigest()


class DiskCache:
    """Holds what is derived from one version of each of some datasets."""

    def __init__(self, root: Path, datasets: Sequence[Dataset]) -> None:
        stamp = " ".join([_engine_digest(), *(dataset.version for dataset in datasets)])
        names = "+".join(dataset.name for dataset in datasets)
        self._folder = root / names / xxh3_64_hexdigest(stamp.encode())

    def fetch(self, recipe: str, kind: type[Derived], make: Callable[[], Derived]) -> Derived:
        path = self._folder / f"{xxh3_64_hexdigest(recipe.encode())}.tables"
        with suppress(OSError, tablefile.DamagedError):
            return tablefile.load(kind, path)
        table = make()
        # A full or read-only disk must not stop an answer.
        with suppress(OSError, tablefile.DamagedError):
            self._folder.mkdir(parents=True, exist_ok=True)
            for stale in set(self._folder.parent.iterdir()) - {self._folder}:
                shutil.rmtree(stale, ignore_errors=True)
            tablefile.save(table, path)
            return tablefile.load(kind, path)
        return table


def clear_caches(root: Path, name: str) -> None:
    """Remove whatever was derived from a dataset."""
    for folder in root.glob("*"):
        if name in folder.name.split("+"):
            shutil.rmtree(folder, ignore_errors=True)
