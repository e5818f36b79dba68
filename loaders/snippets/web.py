"""Ask a search service for JSON, and wait and ask again when it says that it is busy."""

import json
import logging
import os
import re
import time
from email.utils import parsedate_to_datetime
from functools import cached_property
from importlib.metadata import version
from typing import Any, NamedTuple

import httpx
from tenacity import RetryCallState, Retrying, retry_if_exception_type, stop_after_attempt

from semkin.engine.errors import SemkinError
from semkin.loaders.files import one_line

TIMEOUT_SECONDS = 20.0
FIRST_WAIT_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 120
ATTEMPTS = 4
_LARGEST_ANSWER = 32 << 20
_BUSY_STATUSES = (429, 500, 502, 503, 504)
_BUSY_CODES = ("maxlag", "ratelimited", "cirrussearch-too-busy-error")
"""MediaWiki sends these with status 200."""

logger = logging.getLogger(__name__)


class SearchError(SemkinError):
    """A live search failed, which says nothing of its term."""


class Reply(NamedTuple):
    status: int
    body: dict[str, Any]
    """Empty unless the answer is a JSON object."""
    location: str


class _PassingError(Exception):
    def __init__(self, reason: str, wait: float | None = None) -> None:
        super().__init__(reason)
        self.wait = wait


class Web:
    """It follows no redirect, so a query goes only where the user sent it."""

    @cached_property
    def _client(self) -> httpx.Client:
        # Wikimedia asks for this form, and SearXNG's limiter for some Accept-Language.
        contact = re.sub(r"[^ -~]", "", os.environ.get("SEMKIN_CONTACT", ""))
        agent = f"Semkin/{version('semkin')}" + (f" ({contact})" if contact else "")
        headers = {"User-Agent": f"{agent} httpx/{httpx.__version__}", "Accept-Language": "*"}
        return httpx.Client(headers=headers, timeout=TIMEOUT_SECONDS)

    def get(self, url: str, parameters: dict[str, str | int]) -> Reply:
        retrying = Retrying(
            retry=retry_if_exception_type(_PassingError),
            stop=stop_after_attempt(ATTEMPTS),
            wait=_wait,
            reraise=True,
        )
        try:
            return retrying(self._get_once, url, parameters)
        except _PassingError as error:
            if str(error) == "HTTP 429":
                raise SearchError(
                    f"{url} limits requests, and refused {ATTEMPTS} in a row (HTTP 429). For a "
                    "wiki, set SEMKIN_CONTACT or try later. SearXNG's limiter allows four JSON "
                    "requests an hour: add this machine to pass_ip in its limiter.toml. The "
                    "searches that finished are kept."
                ) from None
            raise SearchError(
                f"The search at {url} failed {ATTEMPTS} times ({error}). Check the address, or try "
                "later; the searches that finished are kept."
            ) from None

    def _get_once(self, url: str, parameters: dict[str, str | int]) -> Reply:
        deadline, content = time.monotonic() + 3 * TIMEOUT_SECONDS, bytearray()
        try:
            with self._client.stream("GET", url, params=parameters) as response:
                for block in response.iter_bytes():
                    content += block
                    if len(content) > _LARGEST_ANSWER or time.monotonic() > deadline:
                        raise SearchError(f"{url} sends an endless answer. Check the address.")
        except httpx.TimeoutException:
            raise _PassingError(f"no answer in {TIMEOUT_SECONDS:g} seconds") from None
        except httpx.HTTPError as error:
            raise _PassingError(one_line(error)) from None
        except (httpx.InvalidURL, UnicodeError) as error:
            raise SearchError(f"{url!r} is not an address: {one_line(error)}.") from None
        body = _json_object(content)
        problem = body.get("error")
        code = problem.get("code") if isinstance(problem, dict) else None
        if response.status_code in _BUSY_STATUSES or code in _BUSY_CODES:
            wait = _seconds_in(response.headers.get("Retry-After", ""))
            if wait and wait > LONGEST_WAIT_SECONDS:
                raise SearchError(
                    f"{url} asks for a pause of {wait:,.0f} seconds. Try again after that; the "
                    "searches that finished are kept."
                )
            raise _PassingError(
                code if code in _BUSY_CODES else f"HTTP {response.status_code}", wait
            )
        return Reply(response.status_code, body, response.headers.get("Location", ""))


def _json_object(content: bytearray) -> dict[str, Any]:
    try:
        body = json.loads(content)
    except (ValueError, RecursionError):
        return {}
    return body if isinstance(body, dict) else {}


def _seconds_in(retry_after: str) -> float | None:
    """The header holds seconds or a date."""
    if retry_after.isdecimal():
        return float(retry_after)
    try:
        return max(0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    except ValueError:
        return None


def _wait(state: RetryCallState) -> float:
    asked = getattr(state.outcome and state.outcome.exception(), "wait", None)
    if asked is None:
        return FIRST_WAIT_SECONDS * 2.0 ** (state.attempt_number - 1)
    if asked >= 5:
        logger.warning("The search service asks for a pause of %.0f seconds.", asked)
    return float(asked)
