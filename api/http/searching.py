"""Routes that find things by meaning: items, duplicates and concepts."""

from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Request, Response
from pydantic import Field

from semkin.api import (
    Annotation,
    ConceptDetails,
    FoundConcept,
    Groups,
    Hits,
    Item,
    Nearest,
    Semkin,
    Subgraph,
)
from semkin.api.arguments import THRESHOLD
from semkin.api.http import limits
from semkin.api.http.answers import JsonRoute, answer, schema_of
from semkin.api.http.fields import (
    Body,
    CountField,
    InputField,
    NameField,
    NamesField,
    OntologyField,
    ScoringRequest,
    TextField,
    WriteField,
    example,
)
from semkin.api.http.jobs import OR_A_JOB, WaitField, answer_or_start
from semkin.engine.data.records import fields_as_json
from semkin.engine.errors import LimitError

_SEARCHING, _CONCEPTS = "Searching", "Concepts"

router = APIRouter(prefix="/v1", route_class=JsonRoute)

CellField = NameField | bool | int | float
CellsField = CellField | Annotated[list[CellField], Field(max_length=limits.RESULTS)]
WhereField = Annotated[
    dict[NameField, CellsField | dict[NameField, CellsField]] | None,
    Field(max_length=100, description='By column: a value, a list of values, or {">=": 10}'),
]


class _Searching(ScoringRequest):
    collection: NameField
    k: CountField = 10
    min_score: float = Field(0, description="The least score of a hit")
    where: WhereField = None
    explain: bool = False


class SearchRequest(_Searching):
    model_config = example(query="my card was charged twice", collection="tickets", k=3)

    query: InputField


@router.post("/search", response_model=schema_of(Hits), tags=[_SEARCHING])
async def search(body: SearchRequest, request: Request) -> Response:
    """The items of a collection that best cover a text or a set of concepts."""
    keywords = body.keywords("explain")
    return await answer(request, lambda kin: kin.search(**keywords).as_dict(body.explain))


class SearchManyRequest(_Searching):
    model_config = example(queries=["late parcel", "refund"], collection="tickets", k=1)

    queries: list[InputField] = Field(max_length=limits.RESULTS)


@router.post("/search_many", response_model=schema_of(list[Hits]), tags=[_SEARCHING])
async def search_many(body: SearchManyRequest, request: Request) -> Response:
    """The hits for each of some queries."""
    if len(body.queries) * body.k > limits.BATCH:
        raise LimitError(f"Ask for at most {limits.BATCH:,} hits in all: fewer queries, or less k.")

    def work(kin: Semkin) -> object:
        return [hits.as_dict(body.explain) for hits in kin.search_many(**body.keywords("explain"))]

    return await answer(request, work, is_large=True)


class DuplicatesRequest(ScoringRequest):
    model_config = example(collection="tickets", threshold=0.7)

    collection: NameField
    threshold: float = THRESHOLD
    k: CountField = Field(limits.RESULTS, description="The most groups, the tightest first")
    where: WhereField = None
    write: WriteField = None
    explain: bool = False
    wait: WaitField = True


@router.post("/duplicates", response_model=schema_of(Groups), responses=OR_A_JOB, tags=[_SEARCHING])
async def duplicates(body: DuplicatesRequest, request: Request) -> Response:
    """Groups of items that are joined by scores of `threshold` or more."""
    return await answer_or_start(request, partial(_duplicates, body), body.wait)


def _duplicates(body: DuplicatesRequest, kin: Semkin) -> object:
    keywords: dict[str, Any] = body.keywords("explain", "wait") | {"k": body.k}
    return kin.duplicates(**keywords).as_dict(body.explain)


class ItemRequest(Body):
    model_config = example(id="1", collection="tickets")

    id: TextField
    collection: NameField


@router.post("/item", response_model=schema_of(Item), tags=[_SEARCHING])
async def item(body: ItemRequest, request: Request) -> Response:
    """One item, as it is stored."""
    return await answer(request, lambda kin: fields_as_json(kin.item(body.id, body.collection)))


class NearestRequest(ScoringRequest):
    model_config = example(query="guitar", k=5)

    query: InputField
    k: CountField = 10
    explain: bool = False


@router.post("/nearest", response_model=schema_of(Nearest), tags=[_CONCEPTS])
async def nearest(body: NearestRequest, request: Request) -> Response:
    """The concepts closest to a word, concept or text; or with a `corpus`, the closest terms."""
    keywords = body.keywords("explain")
    return await answer(request, lambda kin: kin.nearest(**keywords).as_dict(body.explain))


class CueBody(Body):
    """A row of a table of cues."""

    cue: Annotated[str, Field(max_length=1000)]
    effect: NameField = Field(description='Such as "denied", "uncertain" or "other person"')
    direction: NameField | None = None
    scope: NameField | None = None


class _Annotating(Body):
    ontology: OntologyField = None
    under: NameField | NamesField | None = Field(None, description="Keep to these branches")
    nested: bool = False
    cues: list[CueBody] | None = Field(None, max_length=limits.RESULTS)

    def keywords(self, *but: str) -> dict[str, Any]:
        return super().keywords(*but) | {"cues": [cue.model_dump() for cue in self.cues or ()]}


class AnnotateRequest(_Annotating):
    model_config = example(text="A dry cough, but no fever.")

    text: TextField


@router.post("/annotate", response_model=schema_of(list[Annotation]), tags=[_CONCEPTS])
async def annotate(body: AnnotateRequest, request: Request) -> Response:
    """The concepts that a text mentions, each with its span and its status."""
    return await answer(request, lambda kin: kin.annotate(**body.keywords()))


class AnnotateManyRequest(_Annotating):
    model_config = example(texts=["A dry cough.", "No fever."])

    texts: list[Annotated[str, Field(max_length=limits.TEXT_CHARACTERS)]] = Field(
        max_length=limits.BATCH, fail_fast=True
    )


@router.post("/annotate_many", response_model=schema_of(list[list[Annotation]]), tags=[_CONCEPTS])
async def annotate_many(body: AnnotateManyRequest, request: Request) -> Response:
    """The annotations of each of some texts."""
    if sum(map(len, body.texts)) > limits.TEXT_CHARACTERS:
        raise LimitError(f"Send at most {limits.TEXT_CHARACTERS:,} characters of text at once.")
    return await answer(request, lambda kin: kin.annotate_many(**body.keywords()))


class ConceptRequest(Body):
    model_config = example(id="dog.n.01", most=5)

    id: TextField = Field(description="An id, or a name, which stands for its commonest sense")
    ontology: OntologyField = None
    most: int = Field(100, ge=0, le=limits.BATCH, description="Lists stop here; counts do not")


@router.post("/concept", response_model=schema_of(ConceptDetails), tags=[_CONCEPTS])
async def concept(body: ConceptRequest, request: Request) -> Response:
    """A concept, with its names, ancestors, descendants and relations."""
    return await answer(request, lambda kin: kin.concept(**body.keywords()))


class FindConceptsRequest(Body):
    model_config = example(text="guit", k=5)

    text: str = Field("", max_length=limits.TEXT_CHARACTERS)
    k: CountField = 20
    ontology: OntologyField = None


@router.post("/find_concepts", response_model=schema_of(list[FoundConcept]), tags=[_CONCEPTS])
async def find_concepts(body: FindConceptsRequest, request: Request) -> Response:
    """Concepts by id, name or part of a name. With no text, the roots."""
    return await answer(request, lambda kin: kin.find_concepts(**body.keywords()))


class SubgraphRequest(Body):
    model_config = example(routes=[["cat.n.01", "carnivore.n.01", "dog.n.01"]])

    routes: list[Annotated[list[TextField], Field(max_length=100)]] = Field(max_length=100)
    ontology: OntologyField = None


@router.post("/subgraph", response_model=schema_of(Subgraph), tags=[_CONCEPTS])
async def subgraph(body: SubgraphRequest, request: Request) -> Response:
    """The concepts and edges along routes of ids, such as the `via` of each match."""
    return await answer(request, lambda kin: kin.subgraph(body.routes, body.ontology))
