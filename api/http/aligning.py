"""The route that pairs two stored ontologies' concepts."""

from functools import partial

from fastapi import APIRouter, Request, Response
from pydantic import Field

from semkin.api import Alignment, Semkin
from semkin.api.arguments import LIKELIER_THAN_NOT
from semkin.api.http import limits
from semkin.api.http.answers import JsonRoute, schema_of
from semkin.api.http.fields import Body, NameField, WriteField, example
from semkin.api.http.jobs import OR_A_JOB, WaitField, answer_or_start
from semkin.api.http.wording import in_fields
from semkin.engine.errors import LimitError
from semkin.engine.messages import with_worded_notes

router = APIRouter(prefix="/v1", route_class=JsonRoute)


class AlignRequest(Body):
    model_config = example(source="things", target="animals")

    source: NameField
    target: NameField
    min_confidence: float = Field(LIKELIER_THAN_NOT, ge=0, le=1)
    write: WriteField = None
    wait: WaitField = True


@router.post("/align", response_model=schema_of(Alignment), responses=OR_A_JOB, tags=["Concepts"])
async def align(body: AlignRequest, request: Request) -> Response:
    """The pairs of concepts that mean the same in two stored ontologies, the surest first."""
    return await answer_or_start(request, partial(_align, body), body.wait)


def _align(body: AlignRequest, kin: Semkin) -> object:
    for name in (body.source, body.target):
        if kin.info(name).get("concepts", 0) > limits.ALIGNED_CONCEPTS:
            raise LimitError(
                f"{name!r} has over {limits.ALIGNED_CONCEPTS:,} concepts, which is the most "
                "that one request aligns. Use Python or the command line."
            )
    found = kin.align(**body.keywords("wait"), stored_only=True)
    return with_worded_notes(found.as_dict(), in_fields)
