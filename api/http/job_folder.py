"""The state of a server's jobs, in files, so that any of its workers can answer for any job."""

import re
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from semkin.api.http import limits
from semkin.api.http.errors import Problem, described


class Job(BaseModel):
    id: str
    kind: str
    name: str | None = Field(default=None, description="The dataset that a load makes")
    state: Literal["waiting", "running", "done", "failed", "cancelled"] = "waiting"
    stage: str | None = None
    done: int = Field(default=0, description="The steps of this stage that are done")
    total: int | None = Field(default=None, description="Its steps in all, if they are known")
    report: dict[str, Any] | None = Field(
        default=None, description="Of a load: the dataset's `info`, with `notes`"
    )
    result: str | None = Field(default=None, description="Of other work: where to get its answer")
    error: Problem | None = None

    @property
    def has_ended(self) -> bool:
        return self.state not in ("waiting", "running")


class JobFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.scratch = path / "scratch"
        self.results = path / "results"
        self.cancelled = path / "cancelled"
        self.state = path / "job.json"

    def lock(self) -> FileLock:
        """Held by a job's worker until the job ends, or until that worker is killed."""
        return FileLock(self.path / "lock", blocking=False, thread_local=False)

    def read(self) -> Job:
        job = self._saved()
        if not job.has_ended:
            with suppress(Timeout), self.lock():
                return self.end()
        if job.result and not self.results.exists():
            job.result = None
        return job

    def save(self, job: Job) -> None:
        draft = self.state.with_suffix(".draft")
        draft.write_bytes(job.model_dump_json().encode())
        draft.replace(self.state)

    def end(self) -> Job:
        """Tidy up once its process has gone, whether or not that saved an ending."""
        shutil.rmtree(self.scratch, ignore_errors=True)
        job = self._saved()
        if not job.has_ended:
            self.delete_result()
            job.state, job.stage, job.done, job.total = "cancelled", None, 0, None
            if not self.cancelled.exists():
                message = "The job was killed, perhaps for lack of memory."
                job.state, job.error = "failed", described(HTTPException(500, message))
            self.save(job)
        return job

    def delete_result(self) -> None:
        shutil.rmtree(self.results, ignore_errors=True)

    def _saved(self) -> Job:
        try:
            return Job.model_validate_json(self.state.read_bytes())
        except FileNotFoundError:
            raise _unknown() from None


def job_folder(root: Path, id: str) -> JobFolder:
    if not re.fullmatch(r"[0-9a-f]{32}", id):
        raise _unknown()
    return JobFolder(root / id)


def expire(root: Path) -> None:
    """Delete what is old, and then the oldest of what is too much."""
    ended = []
    for folder in (JobFolder(state.parent) for state in root.glob("*/job.json")):
        with suppress(HTTPException, FileNotFoundError):  # Another worker may be here too.
            if folder.read().has_ended:
                size = sum(file.stat().st_size for file in folder.results.glob("*"))
                ended.append((time.time() - folder.state.stat().st_mtime, size, folder))
    kept_bytes = 0
    for rank, (age, size, folder) in enumerate(sorted(ended, key=lambda one: one[0])):
        kept_bytes += size
        if age > limits.JOB_SECONDS or rank >= limits.ENDED_JOBS:
            shutil.rmtree(folder.path, ignore_errors=True)
        elif age > limits.RESULT_SECONDS or (rank and kept_bytes > limits.RESULT_BYTES):
            folder.delete_result()


def _unknown() -> HTTPException:
    return HTTPException(404, "This server knows no such job. It forgets them after a day.")
