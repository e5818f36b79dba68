"""How a route answers: one call of the facade on a thread, and the schema of its result."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import cache
from threading import Event
from types import GenericAlias, NoneType, UnionType
from typing import Any, cast, get_args, get_origin, get_type_hints

from fastapi import Request, Response
from fastapi.routing import APIRoute
from pydantic import Field, create_model
from pydantic_core import from_json, to_json
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from semkin.api import Explanation, Item, Semkin
from semkin.api.http.lanes import Lanes
from semkin.api.scoring import Explained
from semkin.engine.data.records import Record, listed_fields
from semkin.engine.progress import stopping_when

_LARGE_BYTES = 16 << 10

Work = Callable[[Semkin], object]


async def answer(
    request: Request, work: Work, *, is_large: bool = False, is_long: bool = False
) -> Response:
    """`is_large` says that even a short request can mean much work, and `is_long` minutes of it.

    The work stops if its client leaves.
    """
    state, abandoned = request.app.state, Event()
    lanes: Lanes = state.lanes

    def call() -> bytes:
        with stopping_when(abandoned):
            return _as_json(state.kin, work)

    pending: asyncio.Future[bytes]
    if is_long or is_large or len(await request.body()) > _LARGE_BYTES:
        pending = asyncio.create_task((lanes.long if is_long else lanes.large)(call))
    elif (started := lanes.small.start(call)).done():
        return Response(started.result(), media_type="application/json")
    else:
        pending = asyncio.wrap_future(started)
    leaving = asyncio.create_task(_disconnection(request))
    try:
        either: list[asyncio.Future[Any]] = [pending, leaving]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if not pending.done():
            raise ClientDisconnect
        return Response(pending.result(), media_type="application/json")
    finally:
        pending.cancel()
        leaving.cancel()
        abandoned.set()


def answer_at_once(request: Request, work: Work) -> Response:
    """On the event loop, for work that is known to be brief and to wait for nothing."""
    return Response(_as_json(request.app.state.kin, work), media_type="application/json")


async def answer_in_turn(request: Request, name: str, work: Work) -> Response:
    """For a change to a dataset, which is made whether or not its client stays."""
    state = request.app.state
    content = await state.lanes.edits(name, lambda: _as_json(state.kin, work))
    return Response(content, media_type="application/json")


def _as_json(kin: Semkin, work: Work) -> bytes:
    return to_json(kin.restarting(lambda: work(kin)))


async def _disconnection(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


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
