"""The local store. Each dataset is a folder: a table file for its version, and a pointer to it."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from semkin.engine.data.store import (
    DAMAGED,
    Content,
    Dataset,
    Kind,
    Watcher,
    check_unchanged,
    waiting_for,
)
from semkin.engine.errors import StoreError, SweptError
from semkin.engine.messages import Call, Message, Option
from semkin.engine.progress import report
from semkin.loaders.store import tablefile

if TYPE_CHECKING:
    from filelock import BaseFileLock

_POINTER = "current.json"


def data_folder() -> Path:
    """Where datasets and caches live unless the user names a store."""
    if home := os.environ.get("SEMKIN_HOME"):
        return Path(home).expanduser()
    from platformdirs import user_data_path

    return user_data_path("semkin", appauthor=False)


class LocalStore:
    lag = 0.0
    watcher: Watcher | None = None

    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        self.address = str(self.folder)
        self._datasets = self.folder / "datasets"
        self._seen: dict[str, tuple[str, tuple[int, int, int], Dataset]] = {}

    def datasets(self) -> list[Dataset]:
        found = (
            self.find(path.parent.name) for path in sorted(self._datasets.glob(f"*/{_POINTER}"))
        )
        listing = [dataset for dataset in found if dataset]
        if self.watcher:
            self.watcher(listing)
        return listing

    def find(self, name: str, *, fresh: bool = False) -> Dataset | None:
        seen = self._seen.get(name)
        path = seen[0] if seen else str(self._datasets / name / _POINTER)
        try:
            status = os.stat(path)  # noqa: PTH116 - every call pays for this, and Path is slower
            stamp = (status.st_ino, status.st_mtime_ns, status.st_size)
            if seen and seen[1] == stamp and not fresh:
                return seen[2]
            dataset = Dataset(**json.loads(Path(path).read_bytes()))
        except FileNotFoundError:
            return None
        except OSError as error:
            raise self._failure("read", error) from error
        except (ValueError, TypeError):
            return Dataset(name, DAMAGED, DAMAGED, 0, {})
        self._seen[name] = (path, stamp, dataset)
        return dataset

    def publish(
        self, name: str, content: Content, *, replacing: str | None, force: bool = False
    ) -> Dataset:
        dataset = Dataset.new(name, content)
        folder = self._datasets / name
        self._sweep_killed_loads()
        with self.writing(name):
            current = self.find(name, fresh=True)
            check_unchanged(name, current.version if current else None, replacing)
            folder.mkdir(parents=True, exist_ok=True)
            try:
                tablefile.save(content, self._file(dataset))
                with tablefile.replacing(folder / _POINTER) as pointer:
                    pointer.write(json.dumps(asdict(dataset), indent=2).encode())
            finally:
                self._sweep(name)
        return dataset

    def drop(self, name: str, *, force: bool = False) -> bool:
        if is_there := os.path.exists(self._datasets / name):  # noqa: PTH110 - Path may raise
            with self.writing(name):
                (self._datasets / name / _POINTER).unlink(missing_ok=True)
                shutil.rmtree(self._datasets / name, ignore_errors=True)
        self._sweep_killed_loads()
        return is_there

    def read(self, dataset: Dataset, kind: type[Kind]) -> Kind:
        dataset.check_format()
        try:
            return tablefile.load(kind, self._file(dataset))
        except (FileNotFoundError, tablefile.DamagedError) as error:
            if self.find(dataset.name, fresh=True) != dataset:
                raise SweptError(f"Dataset {dataset.name!r} changed. Try again.") from error
            fault = f"{self._file(dataset)} is damaged or missing. Restore it from a backup, or "
            drop = Call("drop", dataset.name)
            raise StoreError(fault, "use ", drop, " and load it again.") from error
        except OSError as error:
            raise self._failure("read", error) from error

    def ontology_rows(self, dataset: Dataset) -> None:
        return None

    def corpus_rows(self, dataset: Dataset) -> None:
        return None

    def item_rows(self, dataset: Dataset) -> None:
        return None

    def close(self) -> None:
        self._seen.clear()

    @contextmanager
    def turn(self, name: str) -> Iterator[None]:
        report(waiting_for(name))
        try:
            held = self._lock(f"{name}.turn").acquire()
        except OSError as error:
            raise self._failure("write to", error) from error
        with held:
            yield

    @contextmanager
    def writing(self, name: str, *, wait: bool = True) -> Iterator[None]:
        try:
            with self._lock(f"{name}.lock").acquire(blocking=wait):
                yield
        except OSError as error:
            raise self._failure("write to", error) from error

    def _lock(self, file: str) -> "BaseFileLock":
        """The system frees it if its holder is killed."""
        from filelock import FileLock

        (self.folder / "locks").mkdir(parents=True, exist_ok=True)
        return FileLock(self.folder / "locks" / file)

    def _file(self, dataset: Dataset) -> Path:
        return self._datasets / dataset.name / f"{dataset.version}.tables"

    def _sweep(self, name: str) -> None:
        current = self.find(name, fresh=True)
        if current and current.kind == DAMAGED:
            return
        for path in (self._datasets / name).iterdir():
            if path.name != _POINTER and not (current and path == self._file(current)):
                with suppress(OSError):  # Windows keeps a mapped file until a later sweep.
                    path.unlink()
        with suppress(OSError):  # It is empty only after a first load that failed.
            (self._datasets / name).rmdir()

    def _sweep_killed_loads(self) -> None:
        """A load that is still running holds its name's lock."""
        for partial in list(self._datasets.glob(f"*/{tablefile.PARTIALS}")):
            with suppress(StoreError), self.writing(partial.parent.name, wait=False):
                partial.unlink()
                partial.parent.rmdir()

    def _failure(self, action: str, error: OSError) -> StoreError:
        fault = f"Cannot {action} the data folder {self.folder}: {error.strerror}."
        fix = Message("Fix that, or name another folder with ", Option("store"), " or SEMKIN_HOME.")
        return StoreError(fault, " ", fix)
