"""Loads of uploaded files.

Each runs in a process of its own, so that it takes no time or memory from queries and can be
stopped. Its state is a file in a folder that all workers share, so that any of them can answer.
"""

import multiprocessing
import os
import re
import shutil
import signal
import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import starmap
from pathlib import Path
from threading import BoundedSemaphore
from typing import Any, Literal
from uuid import uuid4

from fastapi import UploadFile
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from semkin.api import Semkin
from semkin.api.http import limits
from semkin.api.http.errors import Problem, described, refusal_for
from semkin.api.http.uploads import keep, with_given_names
from semkin.api.http.wording import in_fields
from semkin.engine.messages import worded
from semkin.engine.progress import reporting_to
from semkin.loaders.corpora.sources import Renamed
from semkin.loaders.store.tablefile import replacing

_SAVE_SECONDS = 0.2
_KEPT_SECONDS = 24 * 3600


class Load(BaseModel):
    id: str
    kind: str
    name: str | None
    state: Literal["waiting", "running", "done", "failed"] = "waiting"
    stage: str | None = None
    done: int = Field(default=0, description="The steps of this stage that are done")
    total: int | None = Field(default=None, description="Its steps in all, if they are known")
    report: dict[str, Any] | None = Field(
        default=None, description="The dataset's `info`, with `notes`"
    )
    error: Problem | None = None

    def save(self, folder: Path) -> None:
        with replacing(folder / f"{self.id}.json") as file:
            file.write(self.model_dump_json().encode())


class Loads:
    """One worker's loads, which run one at a time."""

    def __init__(self, store: str | None, folder: Path) -> None:
        self._store = store
        self._folder = folder
        self._queue = ThreadPoolExecutor(1)
        self._places = BoundedSemaphore(limits.WAITING_LOADS)

    def find(self, id: str) -> Load:
        if re.fullmatch(r"[0-9a-f]{32}", id):
            with suppress(FileNotFoundError):
                return Load.model_validate_json((self._folder / f"{id}.json").read_bytes())
        raise HTTPException(404, "This server knows no such load. It forgets them after a day.")

    def start(
        self, kind: str, uploads: Sequence[UploadFile], keywords: dict[str, Any]
    ) -> tuple[Load, Future[Load]]:
        """The load as it is now, and as it will end."""
        if not self._places.acquire(blocking=False):
            raise HTTPException(429, "Too many loads are waiting. Try again when one has ended.")
        load = Load(id=uuid4().hex, kind=kind, name=keywords.get("name"))
        try:
            self._forget_old()
            names = keep(uploads, self._folder / load.id)
            load.save(self._folder)
        except BaseException:
            self._end(load)
            raise
        return load, self._queue.submit(self._supervise, load, names, keywords)

    def stop(self) -> None:
        """A load that is killed leaves its dataset as it was."""
        self._queue.shutdown(wait=False, cancel_futures=True)
        for process in multiprocessing.active_children():
            process.kill()
        self._queue.shutdown()  # Its last state is saved before the server removes the folder.

    def _supervise(self, load: Load, names: dict[str, str], keywords: dict[str, Any]) -> Load:
        arguments = (self._store, self._folder, load, names, keywords)
        process = multiprocessing.get_context("spawn").Process(target=_run, args=arguments)
        try:
            process.start()
            process.join()
        finally:
            self._end(load)
            load = self.find(load.id)
            if load.state not in ("done", "failed"):
                message = "The load was killed, perhaps for lack of memory. Nothing was changed."
                load.state, load.error = "failed", described(HTTPException(500, message))
                load.save(self._folder)
        return load

    def _end(self, load: Load) -> None:
        shutil.rmtree(self._folder / load.id, ignore_errors=True)
        self._places.release()

    def _forget_old(self) -> None:
        for path in self._folder.glob("*.json"):
            with suppress(FileNotFoundError):
                if path.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    path.unlink()


def _run(
    store: str | None, folder: Path, load: Load, names: dict[str, str], keywords: dict[str, Any]
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The worker decides when this process ends.
    saved_at, as_uploaded = 0.0, partial(with_given_names, names)

    def hear(stage: str, done: int, total: int | None) -> None:
        nonlocal saved_at
        if (stage := as_uploaded(stage)) != load.stage or time.time() > saved_at + _SAVE_SECONDS:
            load.state, load.stage, load.done, load.total = "running", stage, done, total
            load.save(folder)
            saved_at = time.time()

    try:
        hear("Starting", 0, None)
        with Semkin(store) as kin, reporting_to(hear):
            # With bare file names, no message or stored source can hold a path of this machine.
            os.chdir(folder / load.id)
            # Items and snippets go by the names of their files.
            files = names if load.kind == "ontology" else starmap(Renamed, names.items())
            report = getattr(kin, f"load_{load.kind}")(*files, **keywords)
        time.sleep(kin.store.lag)  # Once a load is done, no server may answer from before it.
        for key in report.keys() & {"used", "notes"}:
            report[key] = [as_uploaded(worded(line, in_fields)) for line in report[key]]
        load.state, load.report = "done", report
    except Exception as error:
        load.state, load.error = "failed", described(refusal_for(error))
        load.error.message = as_uploaded(load.error.message)
    load.stage, load.done, load.total = None, 0, None
    load.save(folder)
