"""Operations that score: one pair, many, a matrix, or pairs that people have rated."""

from typing import Annotated, Any

from pydantic import BaseModel, Field

from semkin.api.http import limits
from semkin.api.http.fields import Batch, Body, Count, Given, Measured, Name, example
from semkin.api.http.operations import Kin, operation
from semkin.api.session import restarting
from semkin.engine.data.inputs import Input, Word
from semkin.engine.errors import LimitError
from semkin.engine.measures.snippets.association import Rule
from semkin.engine.scoring.measure import Match, Value

_TAG = "Comparing"

Rated = Annotated[list[tuple[Given, Given, float]], Field(max_length=limits.BATCH, fail_fast=True)]


class Result(BaseModel):
    measure: str
    settings: dict[str, Value | list[str]] = Field(description="Send these back for equal scores")


class Reasons(BaseModel):
    left: list[Word] = Field([], description="With `explain`. Spans count Unicode code points")
    right: list[Word] = []
    matches: list[Match] = Field([], description="With `explain`. Shares add up to the score")
    evidence: dict[str, list[dict[str, Value]]] = {}
    notes: list[str] = []


class CompareRequest(Measured):
    model_config = example(a="A man is playing the guitar.", b="Someone strums an instrument.")

    a: Given
    b: Given
    explain: bool = False


class Comparison(Reasons, Result):
    score: float
    unknown: list[str] = Field(description="The words that the datasets do not know")
    browser_link: str | None = Field(None, description="Opens the concepts in Neo4j Browser")


def _compare_at_once(kin: Kin, request: CompareRequest) -> object:
    scoring = not request.explain and kin._warm_scoring(**request.keywords("a", "b", "explain"))
    return scoring and scoring.compare(request.a, request.b).as_dict()


@operation(Comparison, _TAG, shortcut=_compare_at_once)
@restarting
def compare(kin: Kin, /, request: CompareRequest) -> object:
    """How alike two words, texts, concepts or sets are, and with `explain`, why."""
    comparison = kin.compare(**request.keywords("explain"))
    if not request.explain:
        return comparison.as_dict()
    link = kin.browser_link(comparison)
    return comparison.as_dict(explain=True) | {"browser_link": link}


class ScoreRequest(Measured):
    model_config = example(lefts=["car", "cat"], rights=["automobile", "dog"], measure="lin")

    lefts: Batch
    rights: Batch
    details: bool = False


class Scores(Result):
    scores: list[float]
    unknown: list[list[str]] = Field([], description="With `details`, each pair's unknown words")


@operation(Scores, _TAG)
@restarting
def score(kin: Kin, /, request: ScoreRequest) -> object:
    """One score for each pair of `lefts[i]` and `rights[i]`."""
    scoring = kin.scoring(**request.keywords("lefts", "rights", "details"))
    named = {"measure": scoring.measure.name, "settings": scoring.options}
    if not request.details:
        return {"scores": scoring.score(request.lefts, request.rights).tolist(), **named}
    scores, unknown = scoring.score_in_detail(request.lefts, request.rights)
    return {"scores": scores.tolist(), "unknown": unknown, **named}


class MatrixRequest(Measured):
    model_config = example(rows=["cat", "dog", "car"], columns=["wolf", "truck"])

    rows: Batch | None = Field(None, description="The default: the items of `collection`")
    columns: Batch | None = Field(None, description="The default: those items, or else the rows")


class Matrix(Result):
    scores: list[list[float]]
    unknown: list[str]


@operation(Matrix, _TAG, is_large=True)
@restarting
def matrix(kin: Kin, /, request: MatrixRequest) -> object:
    """The score of each row against each column."""
    table = kin.matrix_blocks(**request.keywords())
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


class EvaluateRequest(Measured):
    model_config = example(pairs=[["car", "auto", 3.9], ["cat", "dog", 2.1], ["noon", "cord", 0]])

    pairs: Rated = Field(description="Rows of [a, b, rating]")
    threshold: float | None = Field(None, description="For 0/1 labels, the least score of a yes")
    threshold_from: Rated | None = Field(None, description="Labelled pairs to choose it on")


class Evaluation(Result):
    """The fields after `notes` come with 0/1 labels. A figure that is undefined is null."""

    pairs: int
    pearson: float | None
    spearman: float | None
    intervals: dict[str, list[float]] = Field(description="Each figure's 95% interval")
    coverage: float
    unknown: list[str]
    notes: list[str]
    threshold: float | None = None
    accuracy: float | None = None
    precision: float | None = None
    recall: float | None = None
    f1: float | None = None
    always_yes: dict[str, float | None] = {}


@operation(Evaluation, _TAG, is_large=True)
def evaluate(kin: Kin, request: EvaluateRequest) -> Any:
    """How well a measure agrees with people's ratings."""
    return kin.evaluate(**request.keywords()).as_dict()


class RulesRequest(Body):
    model_config = example(term="guitar", corpus="definitions", k=5)

    term: Given
    corpus: Name
    k: Count = 20
    min_support: float = 2
    min_confidence: float = 0


@operation(list[Rule], _TAG)
def rules(kin: Kin, request: RulesRequest) -> object:
    """A corpus's strongest rules "a snippet with this word also holds the term"."""
    return kin.rules(**request.keywords())
