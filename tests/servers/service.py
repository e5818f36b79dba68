"""A real `semkin serve` on loopback, for tests and benchmarks."""

import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any, Self

import httpx
from starlette.types import ASGIApp
from uvicorn import Server

from semkin.api.http.server import config_for

_MAIN = "from semkin.api.cli import main; main()"

PATIENCE_SECONDS = 300
"""Only so that a test which has failed ends. None passes or fails by its speed."""


def eventually(condition: Callable[[], Any]) -> Any:
    """Wait for a true value, and return it."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still false after {PATIENCE_SECONDS} s"
        time.sleep(0.05)
    return value


@contextmanager
def in_this_process(app: ASGIApp, listener: socket.socket | None = None) -> Iterator[httpx.Client]:
    """Serve an app on a thread, so that a test can hold its work at a known point."""
    config = config_for(lambda: app)
    config.loop = "asyncio"  # It reads what has come before it looks at its timers.
    server = Server(config)
    with listener or socket.create_server(("127.0.0.1", 0)) as own:
        url = f"http://127.0.0.1:{own.getsockname()[1]}"
        (thread := Thread(target=server.run, args=([own],))).start()
        try:
            with httpx.Client(base_url=url, timeout=PATIENCE_SECONDS, trust_env=False) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


class Service:
    """Ready once entered. `client` holds its address and any token."""

    def __init__(self, store: object, *arguments: str, **environment: str) -> None:
        self._folder = TemporaryDirectory()
        self._log = Path(self._folder.name) / "log"
        self.scratch = Path(self._folder.name) / "scratch"
        self.scratch.mkdir()
        self._command = [sys.executable, "-c", _MAIN, "serve", "--store", str(store)]
        self._command += ["--port", "0", *arguments]
        self._environment = {"SEMKIN_TOKEN": "", "TMPDIR": str(self.scratch), **environment}

    def __enter__(self) -> Self:
        self.start()
        return self

    def start(self) -> None:
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                self._command, env=os.environ | self._environment, stdout=log, stderr=log
            )
        try:
            self.url = eventually(lambda: re.search(r"(http://\S+)/\n", self._live_log()))[1]
            token = self._environment["SEMKIN_TOKEN"]
            headers = {"Authorization": f"Bearer {token}"} if token else {}
            self.client = httpx.Client(
                base_url=self.url, headers=headers, timeout=PATIENCE_SECONDS, trust_env=False
            )
            eventually(lambda: self._live_log() and self.client.get("/readyz").is_success)
        except BaseException:
            self.stop()
            raise

    def __exit__(self, *_: object) -> None:
        self.client.close()
        self.stop()
        self._folder.cleanup()

    @property
    def log(self) -> str:
        return self._log.read_text()

    def post(self, operation: str, /, **fields: Any) -> httpx.Response:
        return self.client.post(f"/v1/{operation}", json=fields)

    def ask(self, operation: str, /, **fields: Any) -> Any:
        """The answer to a request that must succeed."""
        response = self.post(operation, **fields)
        assert response.status_code == 200, response.text
        return response.json()

    def upload(
        self, kind: str, file: str, content: str | bytes, /, **fields: Any
    ) -> httpx.Response:
        return self.client.post(f"/v1/load_{kind}", files={"files": (file, content)}, data=fields)

    def stop(self) -> int:
        self.process.terminate()
        try:
            return self.process.wait(PATIENCE_SECONDS)
        finally:
            self.process.kill()

    def _live_log(self) -> str:
        assert self.process.poll() is None, self.log
        return self.log
