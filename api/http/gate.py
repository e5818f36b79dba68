"""Who may ask, and how much they may send. Plain ASGI, as every request pays for it."""

import asyncio
import time
from functools import lru_cache
from hmac import compare_digest
from ipaddress import ip_address

from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from semkin.api.http import limits

_PRIVATE = ("/v1/", "/metrics")
"""Everything else is the same for everyone, and holds nothing from the store."""


def is_loopback(host: str) -> bool:
    """By its spelling alone: a name that merely resolves to loopback may be an attacker's."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Gate:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app = app
        self._token = token.encode() if token else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            headers: dict[bytes, bytes] = dict(scope["headers"])
            # A page that rebinds its own name to this machine has no token, whatever the host.
            if not self._token and not _names_loopback(headers.get(b"host", b"")):
                raise HTTPException(
                    403, "Use localhost or 127.0.0.1. Other host names need SEMKIN_TOKEN to be set."
                )
            if scope["path"].startswith(_PRIVATE):
                _check_origin(headers)
                self._check_token(headers.get(b"authorization", b""))
            is_upload = scope["path"].startswith(("/v1/load_", "/v1/page/files/"))
            limit = limits.UPLOAD_BYTES if is_upload else limits.JSON_BYTES
            if int(headers.get(b"content-length", 0)) > limit:
                raise _too_large(limit)
            receive = _limited(receive, limit)
        await self._app(scope, receive, send)

    def _check_token(self, authorization: bytes) -> None:
        if self._token:
            scheme, _, given = authorization.partition(b" ")
            if not (compare_digest(given.strip(), self._token) and scheme.lower() == b"bearer"):
                raise HTTPException(
                    401,
                    "Send the server's SEMKIN_TOKEN in the header `Authorization: Bearer TOKEN`.",
                    {"WWW-Authenticate": "Bearer"},
                )


@lru_cache(maxsize=64)
def _names_loopback(header: bytes) -> bool:
    host, _, port = header.decode("latin-1").rpartition(":")
    return is_loopback((host if port.isdigit() else header.decode("latin-1")).strip("[]"))


def _check_origin(headers: dict[bytes, bytes]) -> None:
    """A browser says where a request comes from, and no page can change what it says."""
    if site := headers.get(b"sec-fetch-site"):
        is_own = site in (b"same-origin", b"none")
    else:
        origin = headers.get(b"origin")
        is_own = origin is None or origin.partition(b"://")[2] == headers.get(b"host")
    if not is_own:
        raise HTTPException(403, "A page on another site cannot use this service.")


def _limited(receive: Receive, limit: int) -> Receive:
    """A body may not grow past the limit, stall or trickle. What follows it is a disconnection."""
    started, received, is_whole = time.monotonic(), 0, False

    async def counted() -> Message:
        nonlocal received, is_whole
        if is_whole:
            return await receive()
        behind = time.monotonic() - started - received / limits.SLOWEST_BYTES_A_SECOND
        try:
            async with asyncio.timeout(limits.STALL_SECONDS - max(0, behind)):
                message = await receive()
        except TimeoutError:
            fault = "The body stopped coming, or came too slowly. Send the request again."
            raise HTTPException(408, fault, {"Connection": "close"}) from None
        received += len(message.get("body", b""))
        is_whole = not message.get("more_body")
        if received > limit:
            raise _too_large(limit)
        return message

    return counted


def _too_large(limit: int) -> HTTPException:
    return HTTPException(
        413, f"The body is over {limit >> 20} MB. Send it in parts, or use the command line."
    )
