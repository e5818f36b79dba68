"""Work that a client starts, follows and may cancel: loads, and long answers.

Each job runs in a process of its own, so that it takes no time or memory from queries, and can be
stopped at any point.
"""

import asyncio
import multiprocessing
import os
import pickle
import shutil
import signal
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from threading import Thread
from typing import Annotated, Any, NamedTuple
from uuid import uuid4

from fastapi import APIRouter, Request, Response
from pydantic import Field
from pydantic_core import to_json
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.responses import FileResponse

from semkin.api import Semkin
from semkin.api.http import limits
from semkin.api.http.answers import Work, answer
from semkin.api.http.errors import described, refusal_for
from semkin.api.http.job_folder import Job, JobFolder, job_folder
from semkin.engine.progress import reporting_to

WaitField = Annotated[bool, Field(description="If false, answer at once with a job to follow")]
OR_A_JOB: dict[int | str, dict[str, Any]] = {
    202: {"model": Job, "description": "Without `wait`, the job has been queued"}
}

_POLL_SECONDS = 0.05
_SAVE_SECONDS = 0.2
_ANSWER = "answer.json"

router = APIRouter(prefix="/v1", tags=["Jobs"])


class Report(NamedTuple):
    """A load's outcome, which is small enough to be told with its state."""

    info: dict[str, Any]


class Jobs:
    """One worker's jobs. Loads take turns, in order, and do not wait for other work."""

    def __init__(self, store: str | None, models: Sequence[str], root: Path) -> None:
        self.root = root
        self._store, self._models = store, list(models)
        self._load_turns = asyncio.Semaphore(1)
        self._other_turns = asyncio.Semaphore(limits.RUNNING_JOBS)
        self._open: dict[str, asyncio.Task[None] | None] = {}

    async def start(
        self,
        kind: str,
        prepare: Callable[[Path], Work],
        *,
        name: str | None = None,
        is_load: bool = False,
    ) -> Job:
        """`prepare` may make the folder that it is given, where its work will run.

        The work is pickled. It returns JSON, a `Report`, or the `Path` of a file that it wrote.
        """
        if len(self._open) >= limits.OPEN_JOBS:
            message = "Too many jobs are waiting. Try again when one has ended, or cancel one."
            raise HTTPException(429, message, {"Retry-After": "5"})
        job = Job(id=uuid4().hex, kind=kind, name=name)
        folder = job_folder(self.root, job.id)
        lock = folder.lock()

        def lay_out() -> None:
            folder.path.mkdir(parents=True)
            lock.acquire()
            work = prepare(folder.scratch)
            folder.scratch.mkdir(exist_ok=True)
            (folder.scratch / ".work").write_bytes(pickle.dumps(work))
            folder.save(job)

        async def supervise() -> None:
            running = asyncio.create_task(self._run(folder, is_load))
            try:
                while not (running.done() or folder.cancelled.exists()):
                    await asyncio.wait([running], timeout=_POLL_SECONDS)
            finally:
                running.cancel()
                await asyncio.wait([running])
                del self._open[job.id]
                try:
                    folder.end()
                finally:
                    lock.release()

        self._open[job.id] = None
        try:
            await run_in_threadpool(lay_out)
        except BaseException:
            del self._open[job.id]
            lock.release()
            shutil.rmtree(folder.path, ignore_errors=True)
            raise
        self._open[job.id] = asyncio.create_task(supervise())
        return job

    async def ended(self, id: str) -> Job:
        while not (job := job_folder(self.root, id).read()).has_ended:
            await asyncio.sleep(_POLL_SECONDS)
        return job

    async def stop(self) -> None:
        tasks = [task for task in self._open.values() if task]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _run(self, folder: JobFolder, is_load: bool) -> None:
        async with self._load_turns if is_load else self._other_turns:
            arguments = (self._store, [] if is_load else self._models, folder)
            process = multiprocessing.get_context("spawn").Process(target=_do, args=arguments)
            process.start()
            try:
                while process.is_alive():
                    await asyncio.sleep(_POLL_SECONDS)
            finally:
                process.kill()  # A dataset is always whole, however its load ends.
                await asyncio.to_thread(process.join)


def _do(store: str | None, models: list[str], folder: JobFolder) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The worker decides when this process ends.
    Thread(target=_end_with_worker, daemon=True).start()
    job, saved_at = folder.read(), 0.0

    def hear(stage: str, done: int, total: int | None) -> None:
        nonlocal saved_at
        if stage != job.stage or time.monotonic() > saved_at + _SAVE_SECONDS:
            job.state, job.stage, job.done, job.total = "running", stage, done, total
            folder.save(job)
            saved_at = time.monotonic()

    try:
        hear("Starting", 0, None)
        work = pickle.loads((folder.scratch / ".work").read_bytes())
        with Semkin(store, models=models) as kin, reporting_to(hear):
            # With bare file names, no message or stored source can hold a path of this machine.
            os.chdir(folder.scratch)
            outcome = work(kin)
        if isinstance(outcome, Report):
            job.report = outcome.info
        else:
            _keep_result(outcome, folder)
            job.result = f"{router.prefix}/jobs/{job.id}/result"
        job.state = "done"
    except Exception as error:
        job.state, job.error = "failed", described(refusal_for(error))
    job.stage, job.done, job.total = None, 0, None
    shutil.rmtree(folder.scratch, ignore_errors=True)
    folder.save(job)


def _end_with_worker() -> None:
    if worker := multiprocessing.parent_process():
        worker.join()
        os._exit(1)


def _keep_result(outcome: object, folder: JobFolder) -> None:
    folder.results.mkdir()
    if isinstance(outcome, Path):
        outcome.replace(folder.results / outcome.name)
    else:
        (folder.results / _ANSWER).write_bytes(to_json(outcome))


async def answer_or_start(request: Request, work: Work, wait: bool) -> Response:
    """For a route whose work may be long. The job's kind is the route's name."""
    if wait:
        return await answer(request, work, is_long=True)
    jobs: Jobs = request.app.state.jobs
    job = await jobs.start(request.scope["route"].name, lambda _: partial(_restarting, work))
    headers = {"Location": f"{router.prefix}/jobs/{job.id}"}
    return Response(job.model_dump_json(), 202, headers, "application/json")


def _restarting(work: Work, kin: Semkin) -> object:
    return kin.restarting(lambda: work(kin))


@router.get("/loads/{id}", name="loads")
@router.get("/jobs/{id}")
def job(id: str, request: Request) -> Job:
    """How far a job has come, and in the end its report, its result's address or its error."""
    return job_folder(request.app.state.jobs.root, id).read()


@router.get("/jobs/{id}/result")
def job_result(id: str, request: Request) -> Response:
    """What the request that started the job would have answered, had it waited."""
    folder = job_folder(request.app.state.jobs.root, id)
    if (state := folder.read().state) != "done":
        raise HTTPException(409, f"The job has no result, since its state is {state!r}.")
    for file in folder.results.glob("*"):
        return FileResponse(file, filename=None if file.name == _ANSWER else file.name)
    raise HTTPException(404, "The job has no result. Results are kept for an hour at most.")


@router.delete("/jobs/{id}")
async def cancel_job(id: str, request: Request) -> Job:
    """Stop a job, or delete the result of one that has ended."""
    jobs: Jobs = request.app.state.jobs
    folder = job_folder(jobs.root, id)
    if not folder.read().has_ended:
        folder.cancelled.touch()
        await jobs.ended(id)
    folder.delete_result()
    return folder.read()
