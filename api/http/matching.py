"""The route that matches rows. Its target is always a stored dataset, or items that it is sent."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Request, Response
from pydantic import Field

from semkin.api import Matching, Semkin
from semkin.api.http import limits
from semkin.api.http.answers import JsonRoute, schema_of
from semkin.api.http.fields import (
    Body,
    CountField,
    NameField,
    NamesField,
    OntologyField,
    WriteField,
    example,
)
from semkin.api.http.jobs import OR_A_JOB, WaitField, answer_or_start
from semkin.api.http.searching import WhereField
from semkin.api.http.wording import in_fields
from semkin.api.matches import StoredName
from semkin.engine.errors import LimitError
from semkin.engine.messages import with_worded_notes

router = APIRouter(prefix="/v1", route_class=JsonRoute)

_Text = Annotated[str, Field(max_length=limits.TEXT_CHARACTERS)]
_Columns = Annotated[dict[NameField, _Text | int | float | None], Field(max_length=100)]
RowsField = Annotated[list[_Text | None] | list[_Columns], Field(max_length=limits.MATCH_ROWS)]


class MatchRequest(Body):
    model_config = example(rows=["my parcel is late", "double charge"], to="tickets", k=2)

    rows: NameField | RowsField = Field(
        description="Texts, objects with a field for each column, or a collection"
    )
    to: NameField | RowsField = Field(description="An ontology or a collection, or else items")
    k: CountField = 1
    text: NameField | NamesField | None = Field(None, description="The columns to compare")
    to_text: NameField | NamesField | None = Field(None, description="Those of the items")
    to_id: NameField | None = Field(None, description="The items' column of ids")
    one_to_one: bool = Field(False, description="No two rows get the same match")
    vote: NameField | None = Field(None, description="A column to take from the nearest items")
    under: NameField | NamesField | None = Field(None, description="Keep to these branches")
    where: WhereField = None
    examples: list[_Columns] | None = Field(
        None, max_length=limits.MATCH_ROWS, description="Rows with the right `match_id`"
    )
    min_confidence: float = Field(0, description="Below it, a row gets no match or a broader one")
    write: WriteField = None
    ontology: OntologyField = None
    corpus: NameField | None = None
    model: NameField | None = Field(None, description="One that the service was started with")
    explain: bool = False
    wait: WaitField = True


@router.post("/match", response_model=schema_of(Matching), responses=OR_A_JOB, tags=["Searching"])
async def match(body: MatchRequest, request: Request) -> Response:
    """For each row, the concepts or items that it most likely stands for."""
    if not isinstance(body.rows, str):
        _check_size(body, len(body.rows))
    return await answer_or_start(request, partial(_match, body), body.wait)


def _check_size(body: MatchRequest, rows: int) -> None:
    most = limits.RESULTS if body.explain else limits.BATCH
    if rows > limits.MATCH_ROWS:
        raise LimitError(
            f"A request matches up to {limits.MATCH_ROWS:,} rows. Use the command line."
        )
    if rows * body.k > most:
        raise LimitError(f"Ask for at most {most:,} hits in all: fewer rows, or less k.")


def _match(body: MatchRequest, kin: Semkin) -> object:
    keywords = body.keywords("explain", "wait")
    if isinstance(body.rows, str):
        _check_size(body, kin.info(body.rows).get("items", 0))
        keywords["rows"] = StoredName(body.rows)
    if isinstance(body.to, str):
        keywords["to"] = StoredName(body.to)
    return with_worded_notes(kin.match(**keywords).as_dict(body.explain), in_fields)
