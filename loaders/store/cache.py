"""The disk cache of derived tables. Deleting it loses only time."""

import shutil
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from xxhash import xxh3_64, xxh3_64_hexdigest

import semkin.engine
from semkin.engine.data.store import Dataset
from semkin.engine.knowledge.opened import Derived
from semkin.loaders.store import tablefile

_LONGEST_WRITE_SECONDS = 3600
_EARLIER = "earlier"


@cache
def engine_digest() -> str:
    """Tables that other code or other fitted numbers derived are never used."""
    digest = xxh3_64()
    engine = Path(semkin.engine.__file__).parent
    for path in sorted([*engine.rglob("*.py"), *engine.rglob("*.tsv")]):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def _stamp(datasets: Sequence[Dataset]) -> str:
    return xxh3_64_hexdigest(" ".join(dataset.version for dataset in datasets).encode())


class DiskCache:
    """Holds what is derived from one version of each of some datasets."""

    def __init__(self, root: Path, datasets: Sequence[Dataset]) -> None:
        names = "+".join(dataset.name for dataset in datasets)
        self._folder = root / names / f"{_stamp(datasets)}-{engine_digest()}"

    def fetch(self, recipe: str, kind: type[Derived], make: Callable[[], Derived]) -> Derived:
        path = self._path(recipe)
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

    def holds(self, recipe: str) -> bool:
        with suppress(OSError):
            return self._path(recipe).exists()
        return False

    def inherited(self, recipe: str, kind: type[Derived]) -> Derived | None:
        try:
            return tablefile.load(kind, self._folder / _EARLIER / self._path(recipe).name)
        except (OSError, tablefile.DamagedError):
            return None
        finally:
            shutil.rmtree(self._folder / _EARLIER, ignore_errors=True)

    def bequeath(self, heir: "DiskCache") -> None:
        """Pass the tables on to the next version, which must hold all that this one did."""
        with suppress(OSError):
            for path in [
                *self._folder.glob(f"{_EARLIER}/*.tables"),
                *self._folder.glob("*.tables"),
            ]:
                (heir._folder / _EARLIER).mkdir(parents=True, exist_ok=True)
                path.replace(heir._folder / _EARLIER / path.name)

    def _path(self, recipe: str) -> Path:
        return self._folder / f"{xxh3_64_hexdigest(recipe.encode())}.tables"


def prune_caches(root: Path, current: Sequence[Dataset]) -> None:
    """Remove whatever was derived from any other version, and what killed processes half wrote."""
    by_name = {dataset.name: dataset for dataset in current}
    with suppress(OSError):
        for folder in list(root.glob("*")):
            names = folder.name.split("+")
            if not by_name.keys() >= set(names):
                shutil.rmtree(folder, ignore_errors=True)
                continue
            stamp = _stamp([by_name[name] for name in names])
            for stale in set(folder.glob("*")) - set(folder.glob(f"{stamp}-*")):
                shutil.rmtree(stale, ignore_errors=True)
        for partial in root.glob(f"*/*/{tablefile.PARTIALS}"):
            if partial.stat().st_mtime < time.time() - _LONGEST_WRITE_SECONDS:
                partial.unlink()
