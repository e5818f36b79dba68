"""The one shape of every error, and what may be said in it."""

import logging
import re
import traceback
from collections.abc import Mapping
from typing import Any

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse

from semkin.api.http.wording import in_fields
from semkin.engine.errors import ConflictError, InputError, LimitError, NotFoundError, StoreError
from semkin.engine.messages import worded

logger = logging.getLogger("semkin")

CODES = {
    400: "bad_request",
    401: "unauthorized",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    408: "timeout",
    409: "conflict",
    413: "too_large",
    415: "unsupported_media_type",
    422: "invalid",
    429: "busy",
    500: "internal",
    503: "unavailable",
}
_STATUSES = {LimitError: 413, InputError: 422, NotFoundError: 404, ConflictError: 409}
_UNION_BRANCH = re.compile(r"str|bool|int|float|.*[-\[].*")


class Problem(BaseModel):
    code: str = Field(description=f"One of: {', '.join(CODES.values())}")
    message: str = Field(description="One line, with the cause and the fix")


class Failure(BaseModel):
    error: Problem


def refusal_for(error: Exception) -> HTTPException:
    """What to tell the client. The server's paths and addresses go only to its log."""
    if isinstance(error, HTTPException):
        return error
    if isinstance(error, RequestValidationError):
        if isinstance(error.body, bytes):  # FastAPI parses only what is declared to be JSON.
            return HTTPException(
                415, "Send JSON, with the header `Content-Type: application/json`."
            )
        # Where a value fits no branch of a union, the deepest complaint is about the one meant.
        found = max(error.errors(), key=lambda one: (len(one["loc"]), "_type" not in one["type"]))
        return HTTPException(422, _complaint(found))
    for kind, status in _STATUSES.items():
        if isinstance(error, kind):
            return HTTPException(status, worded(error.message, in_fields))
    if isinstance(error, StoreError):
        logger.warning("%s", error)
        message = "The store is not available. Try again; the server's log has the cause."
        return HTTPException(503, message, {"Retry-After": "2"})
    # An exception's own message may quote the user's text.
    trace = "".join(traceback.format_tb(error.__traceback__))
    logger.error("Unexpected %s\n%s", type(error).__name__, trace)
    return HTTPException(500, "Something went wrong. The server's log has the details.")


def described(refusal: HTTPException) -> Problem:
    return Problem(code=CODES.get(refusal.status_code, CODES[400]), message=refusal.detail)


def error_response(error: Exception) -> JSONResponse:
    refusal = refusal_for(error)
    # An error and its frames refer to each other, and would keep all that the request had made.
    traceback.clear_frames(error.__traceback__)
    body = Failure(error=described(refusal)).model_dump()
    return JSONResponse(body, refusal.status_code, refusal.headers)


def _complaint(found: Mapping[str, Any]) -> str:
    steps = [step for step in found["loc"] if step not in ("body", "path")]
    kept = steps[:1] + [step for step in steps[1:] if not _UNION_BRANCH.fullmatch(str(step))]
    place = "".join(f"[{s}]" if isinstance(s, int) else f".{s[:40]}" for s in kept).lstrip(".")
    if found["type"] == "extra_forbidden":
        return f"There is no field {place!r}. /docs lists the fields."
    return f"{place or 'The body'}: {found['msg'].removeprefix('Value error, ').rstrip('.')}."
