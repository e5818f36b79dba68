"""HTTP with a deadline for a request's headers, which Uvicorn lacks.

Its own timer starts only after an answer, and any byte stops it. Middleware sees no request until
the headers are whole, so the deadline is set in the protocol class that Uvicorn lets one choose.
"""

import asyncio

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol


class TimedProtocol(HttpToolsProtocol):
    """Closes a connection that has had no request to answer for `timeout_keep_alive` seconds."""

    _unanswered = 0
    _closing: asyncio.TimerHandle

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._await_request()

    def on_headers_complete(self) -> None:
        self._unanswered += 1
        self._closing.cancel()
        super().on_headers_complete()

    def on_response_complete(self) -> None:
        self._unanswered -= 1
        if not self._unanswered and not self.transport.is_closing():
            self._await_request()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._closing.cancel()
        super().connection_lost(exc)

    def _await_request(self) -> None:
        self._closing = self.loop.call_later(self.config.timeout_keep_alive, self.transport.close)
