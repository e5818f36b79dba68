"""Operations that find things by meaning: items, duplicates and concepts."""

from typing import Annotated

from pydantic import BaseModel, Field

from semkin.api.findings import item_dict
from semkin.api.graphs import Subgraph
from semkin.api.http import limits
from semkin.api.http.comparing import Reasons, Result
from semkin.api.http.fields import (
    Body,
    Count,
    Given,
    Measured,
    Name,
    Ontologies,
    Text,
    example,
)
from semkin.api.http.operations import Kin, operation
from semkin.api.searching import THRESHOLD
from semkin.api.session import restarting
from semkin.engine.errors import LimitError
from semkin.engine.knowledge.annotation import Annotation
from semkin.engine.knowledge.browsing import ConceptDetails, FoundConcept

_SEARCHING, _CONCEPTS = "Searching", "Concepts"

Cell = Name | bool | int | float
Cells = Cell | Annotated[list[Cell], Field(max_length=limits.RESULTS)]
Where = Annotated[
    dict[Name, Cells | dict[Name, Cells]] | None,
    Field(max_length=100, description='By column: a value, a list of values, or {">=": 10}'),
]


class Item(BaseModel):
    """It has either `text` or `concepts`."""

    id: str
    text: str = ""
    concepts: list[str] = []
    columns: dict[str, str]


class Hit(Reasons, Item):
    score: float


class Findings(Result):
    notes: list[str]


class Answer(Findings):
    query: str | list[str]
    unknown: list[str]


class Hits(Answer):
    hits: list[Hit]


class _Searching(Measured):
    collection: Name
    k: Count = 10
    min_score: float = 0
    where: Where = None
    explain: bool = False


class SearchRequest(_Searching):
    model_config = example(query="my card was charged twice", collection="tickets", k=3)

    query: Given


@operation(Hits, _SEARCHING)
@restarting
def search(kin: Kin, /, request: SearchRequest) -> object:
    """The items of a collection that best cover a text or a set of concepts."""
    return kin.search(**request.keywords("explain")).as_dict(request.explain)


class SearchManyRequest(_Searching):
    model_config = example(queries=["late parcel", "refund"], collection="tickets", k=1)

    queries: list[Given] = Field(max_length=limits.RESULTS)


@operation(list[Hits], _SEARCHING, is_large=True)
@restarting
def search_many(kin: Kin, /, request: SearchManyRequest) -> object:
    """The hits for each of some queries."""
    if len(request.queries) * request.k > limits.BATCH:
        raise LimitError(f"Ask for at most {limits.BATCH:,} hits in all: fewer queries, or less k.")
    answers = kin.search_many(**request.keywords("explain"))
    return [hits.as_dict(request.explain) for hits in answers]


class DuplicatesRequest(Measured):
    model_config = example(collection="tickets", threshold=0.7)

    collection: Name
    threshold: float = THRESHOLD
    k: Count = Field(limits.RESULTS, description="The most groups, the tightest first")
    where: Where = None
    explain: bool = False


class Pair(Reasons):
    a: str
    b: str
    score: float
    reason: str


class Group(BaseModel):
    ids: list[str]
    score: float
    reason: str
    items: list[Item]
    pairs: list[Pair]


class Groups(Findings):
    groups: list[Group]


@operation(Groups, _SEARCHING, is_large=True)
@restarting
def duplicates(kin: Kin, /, request: DuplicatesRequest) -> object:
    """Groups of items that are joined by scores of `threshold` or more."""
    return kin.duplicates(k=request.k, **request.keywords("k", "explain")).as_dict(request.explain)


class ItemRequest(Body):
    model_config = example(id="1", collection="tickets")

    id: Text
    collection: Name


@operation(Item, _SEARCHING)
def item(kin: Kin, request: ItemRequest) -> object:
    """One item, as it is stored."""
    return item_dict(kin.item(request.id, request.collection))


class NearestRequest(Measured):
    model_config = example(query="guitar", k=5)

    query: Given
    k: Count = 10
    explain: bool = False


class Neighbour(Reasons):
    id: str
    label: str
    score: float
    definition: str


class Neighbours(Answer):
    neighbours: list[Neighbour]


@operation(Neighbours, _CONCEPTS)
@restarting
def nearest(kin: Kin, /, request: NearestRequest) -> object:
    """The concepts closest to a word, concept or text; or with a `corpus`, the closest terms."""
    return kin.nearest(**request.keywords("explain")).as_dict(request.explain)


class AnnotateRequest(Body):
    model_config = example(text="A dry cough, but no fever.")

    text: Text
    ontology: Ontologies = None


@operation(list[Annotation], _CONCEPTS)
def annotate(kin: Kin, request: AnnotateRequest) -> object:
    """The concepts that a text mentions, with their spans, and whether each is denied."""
    return kin.annotate(request.text, request.ontology)


class ConceptRequest(Body):
    model_config = example(id="dog.n.01", most=5)

    id: Text = Field(description="An id, or a name, which stands for its commonest sense")
    ontology: Ontologies = None
    most: int = Field(100, ge=0, le=limits.BATCH, description="Lists stop here; counts do not")


@operation(ConceptDetails, _CONCEPTS)
def concept(kin: Kin, request: ConceptRequest) -> object:
    """A concept, with its names, ancestors, descendants and relations."""
    return kin.concept(**request.keywords())


class FindConceptsRequest(Body):
    model_config = example(text="guit", k=5)

    text: str = Field("", max_length=limits.TEXT_CHARACTERS)
    k: Count = 20
    ontology: Ontologies = None


@operation(list[FoundConcept], _CONCEPTS)
def find_concepts(kin: Kin, request: FindConceptsRequest) -> object:
    """Concepts by id, name or part of a name. With no text, the roots."""
    return kin.find_concepts(**request.keywords())


class SubgraphRequest(Body):
    model_config = example(routes=[["cat.n.01", "carnivore.n.01", "dog.n.01"]])

    routes: list[Annotated[list[Text], Field(max_length=100)]] = Field(max_length=100)
    ontology: Ontologies = None


@operation(Subgraph, _CONCEPTS)
def subgraph(kin: Kin, request: SubgraphRequest) -> object:
    """The concepts and edges along routes of ids, such as the `via` of each match."""
    return kin.subgraph(request.routes, request.ontology)
