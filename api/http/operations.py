"""Operations: JSON in, one call of the facade, JSON out.

FastAPI documents them, but they are answered here, because its general way to a handler takes
longer than a comparison does.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar, get_type_hints

from fastapi import Depends, Request
from pydantic import BaseModel
from pydantic_core import to_json
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from semkin.api import Semkin

Result = TypeVar("Result")
Function = Callable[[Semkin, Any], object]

_TINY_BYTES, _LARGE_BYTES = 1 << 10, 16 << 10
_PATIENCE_SECONDS = 0.002
_SMALL_THREADS, _LARGE_THREADS = 64, 2
_JSON = (b"content-type", b"application/json")


async def _kin(request: Request) -> Any:
    return request.app.state.kin


Kin = Annotated[Semkin, Depends(_kin)]


@dataclass(frozen=True)
class Operation:
    path: str
    function: Function
    request: type[BaseModel]
    answer: Any
    tag: str
    is_large: bool
    """Whether even a short request can mean much work."""
    shortcut: Function | None
    """Answers a tiny request if that is as quick as handing it to a thread, or else declines."""

    def __call__(self, kin: Semkin, body: bytes) -> bytes:
        return to_json(self.function(kin, self.request.model_validate_json(body)))

    def at_once(self, kin: Semkin, body: bytes) -> bytes | None:
        if self.shortcut is None or len(body) > _TINY_BYTES:
            return None
        answer = self.shortcut(kin, self.request.model_validate_json(body))
        return to_json(answer) if answer else None


OPERATIONS: dict[str, Operation] = {}


def operation(
    answer: Any, tag: str, *, is_large: bool = False, shortcut: Function | None = None
) -> Callable[[Function], None]:
    """Serve a function at POST /v1/ and its name. Its `request` parameter's type is the body's."""

    def add(function: Function) -> None:
        path, request = f"/v1/{function.__name__}", get_type_hints(function)["request"]
        OPERATIONS[path] = Operation(path, function, request, answer, tag, is_large, shortcut)

    return add


class Lanes:
    """A call of the facade may wait for Neo4j or derive a table, so it is kept off the event loop.

    Large jobs queue for a few threads of their own, and so cannot hold up small ones.
    """

    def __init__(self) -> None:
        self._favourite = ThreadPoolExecutor(1)
        self._latest: Future[Any] = self._favourite.submit(int)
        self._small = ThreadPoolExecutor(_SMALL_THREADS)
        self._large = ThreadPoolExecutor(_LARGE_THREADS)

    async def small(self, work: Callable[..., Result], *arguments: Any) -> Result:
        """One thread takes every job that finds it free, which keeps its work space in cache."""
        if not self._latest.done():
            return await asyncio.wrap_future(self._small.submit(work, *arguments))
        future = self._favourite.submit(work, *arguments)
        self._latest = future
        try:
            # Most finish sooner than the loop could turn to other work and be woken again.
            return future.result(_PATIENCE_SECONDS)
        except TimeoutError:
            return await asyncio.wrap_future(future)

    async def large(self, work: Callable[..., Result], *arguments: Any) -> Result:
        return await asyncio.wrap_future(self._large.submit(work, *arguments))


class Dispatcher:
    """Answers the operations, and passes everything else on."""

    def __init__(self, app: ASGIApp, kin: Semkin) -> None:
        self._app = app
        self._kin = kin
        self._lanes = Lanes()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        found = OPERATIONS.get(scope["path"]) if scope.get("method") == "POST" else None
        if found is None:
            return await self._app(scope, receive, send)
        scope["route"] = found
        if not dict(scope["headers"]).get(_JSON[0], b"").lower().startswith(_JSON[1]):
            raise HTTPException(415, "Send JSON, with the header `Content-Type: application/json`.")
        body = await Request(scope, receive).body()
        is_large = found.is_large or len(body) > _LARGE_BYTES
        lane = self._lanes.large if is_large else self._lanes.small
        answer = found.at_once(self._kin, body) or await lane(found, self._kin, body)
        headers = [_JSON, (b"content-length", b"%d" % len(answer))]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        return await send({"type": "http.response.body", "body": answer})
