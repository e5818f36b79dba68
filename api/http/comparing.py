"""Routes that score: one pair, many, a matrix, or pairs that people have rated."""

import math
from typing import Annotated, Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field, create_model

from semkin.api import Comparison, Evaluation, Matrix, Rule, Semkin
from semkin.api.http import limits
from semkin.api.http.answers import JsonRoute, answer, answer_at_once, schema_of
from semkin.api.http.fields import (
    BatchField,
    Body,
    CountField,
    InputField,
    NameField,
    ScoringRequest,
    example,
)
from semkin.api.http.wording import in_fields
from semkin.engine.data.inputs import Input
from semkin.engine.errors import LimitError
from semkin.engine.messages import with_worded_notes
from semkin.engine.scoring.bound import Keywords, unscored_notes

_BRIEF_CHARACTERS = 1_000

router = APIRouter(prefix="/v1", route_class=JsonRoute, tags=["Comparing"])

SideField = Annotated[
    InputField | Literal[""] | None,
    Field(union_mode="left_to_right", description="A pair with an empty side has no score"),
]
SidesField = Annotated[list[SideField], Field(max_length=limits.BATCH, fail_fast=True)]
RatedField = Annotated[
    list[tuple[SideField, SideField, float | None]], Field(max_length=limits.BATCH, fail_fast=True)
]


class _Scored(BaseModel):
    measure: str
    settings: Keywords = Field(description="Send these back for equal scores")


class CompareRequest(ScoringRequest):
    model_config = example(a="A man is playing the guitar.", b="Someone strums an instrument.")

    a: InputField
    b: InputField
    explain: bool = False


_LINKED = create_model(
    "LinkedComparison",
    __base__=schema_of(Comparison),
    browser_link=(str | None, Field(None, description="Opens the concepts in Neo4j Browser")),
)


@router.post("/compare", response_model=_LINKED)
async def compare(body: CompareRequest, request: Request) -> Response:
    """How alike two words, texts, concepts or sets are, and with `explain`, why."""

    def work(kin: Semkin) -> object:
        comparison = kin.compare(**body.keywords("explain"))
        link = {"browser_link": kin.browser_link(comparison)} if body.explain else {}
        return comparison.as_dict(body.explain) | link

    # Handing over to a thread and back costs about as much as a short comparison.
    if _is_brief(body) and request.app.state.warmth.is_at_hand():
        return answer_at_once(request, work)
    return await answer(request, work)


def _is_brief(body: CompareRequest) -> bool:
    """Two short texts, with the defaults."""
    a, b = body.a, body.b
    is_plain = len(body.model_fields_set) == 2 and isinstance(a, str) and isinstance(b, str)
    return is_plain and len(a) + len(b) <= _BRIEF_CHARACTERS


class ScoreRequest(ScoringRequest):
    model_config = example(lefts=["car", "cat"], rights=["automobile", "dog"], measure="lin")

    lefts: SidesField
    rights: SidesField
    details: bool = False


class ScoreAnswer(_Scored):
    scores: list[float | None]
    notes: list[str] = Field([], description="Only if some pairs have no score")
    unknown: list[list[str]] = Field([], description="With `details`, each pair's unknown words")


@router.post("/score", response_model=ScoreAnswer)
async def score(body: ScoreRequest, request: Request) -> Response:
    """One score for each pair of `lefts[i]` and `rights[i]`."""

    def work(kin: Semkin) -> object:
        scoring = kin.scoring(**body.keywords("lefts", "rights", "details"))
        found: dict[str, object] = {"measure": scoring.measure.name, "settings": scoring.options}
        lefts, rights = ([side or "" for side in sides] for sides in (body.lefts, body.rights))
        if body.details:
            scores, found["unknown"] = scoring.score_in_detail(lefts, rights)
        else:
            scores = scoring.score(lefts, rights)
        listed = scores.tolist()
        if notes := unscored_notes(scores):
            listed, found["notes"] = [None if math.isnan(s) else s for s in listed], notes
        return {"scores": listed, **found}

    return await answer(request, work)


class MatrixRequest(ScoringRequest):
    model_config = example(rows=["cat", "dog", "car"], columns=["wolf", "truck"])

    rows: BatchField | None = Field(None, description="The default: the items of `collection`")
    columns: BatchField | None = Field(
        None, description="The default: those items, or else the rows"
    )


class MatrixAnswer(_Scored):
    scores: list[list[float]]
    unknown: list[str]


@router.post("/matrix", response_model=MatrixAnswer)
async def matrix(body: MatrixRequest, request: Request) -> Response:
    """The score of each row against each column."""
    return await answer(
        request, lambda kin: _within_limits(kin.matrix_blocks(**body.keywords())), is_large=True
    )


def _within_limits(table: Matrix) -> object:
    height, width = table.shape
    characters = _characters(table.rows) * width + _characters(table.columns) * height
    if height * width > limits.MATRIX_CELLS or characters > limits.MATRIX_CHARACTERS:
        raise LimitError(
            f"{height:,} by {width:,} inputs of this length are too many for one request. "
            "Ask for fewer rows at a time."
        )
    return {
        "scores": table.array().tolist(),
        "unknown": table.unknown(),
        "measure": table.scoring.measure.name,
        "settings": table.scoring.options,
    }


def _characters(inputs: list[Input]) -> int:
    return sum(len(one) if isinstance(one, str) else sum(map(len, one)) for one in inputs)


class EvaluateRequest(ScoringRequest):
    model_config = example(pairs=[["car", "auto", 3.9], ["cat", "dog", 2.1], ["noon", "cord", 0]])

    pairs: RatedField = Field(description="Rows of [a, b, rating]")
    threshold: float | None = Field(None, description="For 0/1 labels, the least score of a yes")
    threshold_from: RatedField | None = Field(None, description="Labelled pairs to choose it on")
    threshold_for: NameField | None = Field(None, description="accuracy, f1 or precision=0.95")


@router.post("/evaluate", response_model=schema_of(Evaluation))
async def evaluate(body: EvaluateRequest, request: Request) -> Response:
    """How well a measure agrees with people's ratings."""

    def work(kin: Semkin) -> object:
        return with_worded_notes(kin.evaluate(**body.keywords()).as_dict(), in_fields)

    return await answer(request, work, is_large=True)


class RulesRequest(Body):
    model_config = example(term="guitar", corpus="definitions", k=5)

    term: InputField
    corpus: NameField
    k: CountField = 20
    min_support: float = 2
    min_confidence: float = 0


@router.post("/rules", response_model=schema_of(list[Rule]))
async def rules(body: RulesRequest, request: Request) -> Response:
    """A corpus's strongest rules "a snippet with this word also holds the term"."""
    return await answer(request, lambda kin: kin.rules(**body.keywords()))
