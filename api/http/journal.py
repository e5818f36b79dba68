"""The outermost layer: every request gets an answer, a line in the log and a count."""

import asyncio
import os
import sys
import time
from functools import cache, lru_cache
from http import HTTPMethod

from prometheus_client import REGISTRY, CollectorRegistry, Histogram, generate_latest, multiprocess
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from semkin.api.http.errors import error_response

_LABELS = ("method", "route", "status")
_BUCKETS = (0.0005, 0.001, 0.0025, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10, 60)
_SECONDS = Histogram("semkin_request_seconds", "Time to answer", _LABELS, buckets=_BUCKETS)
_METHODS = frozenset(HTTPMethod)
_FLUSH_SECONDS = 0.2
_CLIENT_LEFT = 499


def metrics() -> bytes:
    """The figures of all workers, in Prometheus's text format."""
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return generate_latest(REGISTRY)
    registry = CollectorRegistry()
    multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)


class Journal:
    """Names a request by its route's pattern, never by anything that the client wrote."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._lines: list[str] = []

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return self._flush()
        started, status = time.perf_counter(), 0

        async def noting_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._app(scope, receive, noting_status)
        except ClientDisconnect:
            pass
        except Exception as error:
            response = error_response(error)
            if not status:
                await response(scope, receive, noting_status)
        method = scope["method"] if scope["method"] in _METHODS else "-"
        route = getattr(scope.get("route"), "path", "-")
        return self._record(method, route, status or _CLIENT_LEFT, time.perf_counter() - started)

    def _record(self, method: str, route: str, status: int, seconds: float) -> None:
        _series(method, route, status).observe(seconds)
        if not self._lines:
            asyncio.get_running_loop().call_later(_FLUSH_SECONDS, self._flush)
        now = _timestamp(int(time.time()))
        self._lines.append(f"{now} {method} {route} {status} {seconds * 1000:.1f}ms\n")

    def _flush(self) -> None:
        """Writing each line by itself would cost a good part of a comparison."""
        lines, self._lines = self._lines, []
        print(end="".join(lines), file=sys.stderr, flush=True)


@cache
def _series(method: str, route: str, status: int) -> Histogram:
    return _SECONDS.labels(method, route, status)


@lru_cache(maxsize=1)
def _timestamp(second: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(second))
