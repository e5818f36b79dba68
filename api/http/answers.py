"""How a route answers: one call of the facade on a thread, and the schema of its result."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from types import GenericAlias, NoneType, UnionType
from typing import Any, cast, get_args, get_origin, get_type_hints

from fastapi import Request, Response
from fastapi.routing import APIRoute
from pydantic import Field, create_model
from pydantic_core import from_json, to_json
from starlette.exceptions import HTTPException

from semkin.api import Explanation, Item, Semkin
from semkin.api.scoring import Explained
from semkin.engine.data.records import Record, listed_fields

_LARGE_BYTES = 16 << 10
_PATIENCE_SECONDS = 0.002
_SMALL_THREADS, _LARGE_THREADS = 64, 2


async def answer(
    request: Request, work: Callable[[Semkin], object], *, is_large: bool = False
) -> Response:
    """`is_large` says that even a short request can mean much work."""
    kin: Semkin = request.app.state.kin
    lanes: Lanes = request.app.state.lanes
    lane = lanes.large if is_large or len(await request.body()) > _LARGE_BYTES else lanes.small
    content = await lane(lambda: to_json(kin.restarting(lambda: work(kin))))
    return Response(content, media_type="application/json")


class _QuickRequest(Request):
    async def json(self) -> Any:
        """Parsing holds up every other request, and the standard library's first copies it all."""
        try:
            return from_json(await self.body())
        except ValueError as error:
            raise HTTPException(422, f"The body is not JSON: {error}.") from None


class JsonRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_quickly(request: Request) -> Response:
            return await handle(_QuickRequest(request.scope, request.receive))

        return handle_quickly


class Lanes:
    """A call of the facade may wait for Neo4j or derive a table, so it is kept off the event loop.

    Large jobs queue for a few threads of their own, and so cannot hold up small ones.
    """

    def __init__(self) -> None:
        self._favourite = ThreadPoolExecutor(1)
        self._latest: Future[bytes] = self._favourite.submit(lambda: b"")
        self._small = ThreadPoolExecutor(_SMALL_THREADS)
        self._large = ThreadPoolExecutor(_LARGE_THREADS)

    async def small(self, work: Callable[[], bytes]) -> bytes:
        """One thread takes every job that finds it free, which keeps its work space in cache."""
        if not self._latest.done():
            return await asyncio.wrap_future(self._small.submit(work))
        future = self._latest = self._favourite.submit(work)
        try:
            # Most finish sooner than the loop could turn to other work and be woken again.
            return future.result(_PATIENCE_SECONDS)
        except TimeoutError:
            return await asyncio.wrap_future(future)

    async def large(self, work: Callable[[], bytes]) -> bytes:
        return await asyncio.wrap_future(self._large.submit(work))


@cache
def schema_of(kind: Any) -> Any:
    """A model of what `as_dict` gives for a result of this type, or for a list of them."""
    origin, members = get_origin(kind), get_args(kind)
    if origin is UnionType and len(members) == 2 and members[1] is NoneType:
        return schema_of(members[0]) | None
    if origin is tuple and len(set(members) - {...}) == 1:
        origin, members = list, members[:1]
    if origin in (list, dict):
        return GenericAlias(origin, tuple(map(schema_of, members)))
    if not (kind is Item or (isinstance(kind, type) and issubclass(kind, Record))):
        return kind
    hints, listed = get_type_hints(kind), listed_fields(cast(type, kind))
    fields: dict[str, Any] = {
        name: (schema_of(hints[name]), None if is_optional else ...)
        for name, is_optional in listed.items()
    }
    if fields.pop("input", None):
        fields["text"] = str, Field("", description="An item has either this or `concepts`")
        fields["concepts"] = list[str], []
    if issubclass(kind, Explained):
        for name, hint in get_type_hints(Explanation).items():
            fields[name] = hint, Field(default_factory=hint, description="With `explain`")
    return create_model(kind.__name__, __doc__=kind.__doc__, **fields)
