"""Long lists, a page at a time: hits, concepts, and the values in a collection's columns."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import Field

from semkin.api import ConceptDetails, Semkin
from semkin.api.http import limits
from semkin.api.http.answers import JsonRoute, answer
from semkin.api.http.fields import Body, NameField, OntologyField, TextField
from semkin.api.http.searching import FindConceptsRequest, SearchRequest
from semkin.api.previews import opened_collection

_FIRST_CONCEPTS, _MORE_CONCEPTS = 40, 1_000
_MOST_TIED = 50
_MOST_VALUES, _LONGEST_VALUE = 50, 200

router = APIRouter(prefix="/v1/page", route_class=JsonRoute)


class _Paged(Body):
    start: int = Field(0, ge=0, le=2**30)


class _HitsRequest(SearchRequest, _Paged):
    pass


@router.post("/hits")
async def hits(body: _HitsRequest, request: Request) -> Response:
    """`k` hits from `start` on, and any that tie with the last. `count` stops at a multiple of
    `RESULTS`, where `has_more` says that it is not the end."""

    def work(kin: Semkin) -> object:
        most = ((body.start + body.k + _MOST_TIED) // limits.RESULTS + 1) * limits.RESULTS
        found = kin.search(**body.keywords("explain", "start", "k"), k=most + 1)
        shown, rest = found[body.start :][: body.k], found[body.start + body.k : most]
        tied = [hit for hit in rest if round(hit.score, 9) == round(shown[-1].score, 9)]
        return {
            "hits": [hit.as_dict(explain=True) for hit in shown + tied[:_MOST_TIED]],
            "count": min(len(found), most),
            "has_more": len(found) > most,
            "tied": len(tied[_MOST_TIED:]),
        } | {name: getattr(found, name) for name in ("measure", "settings", "notes", "unknown")}

    return await answer(request, work)


class _ColumnsRequest(Body):
    collection: NameField


@router.post("/columns")
async def columns(body: _ColumnsRequest, request: Request) -> Response:
    """The columns to filter by, each with its commonest values."""

    def work(kin: Semkin) -> object:
        opened = opened_collection(kin, body.collection)

        def commonest(name: str) -> list[str]:
            cells = (cell for cell in opened.whole.column(name) if 0 < len(cell) <= _LONGEST_VALUE)
            return sorted(cell for cell, _ in Counter(cells).most_common(_MOST_VALUES))

        names = opened.whole.columns
        return opened.once("commonest values", lambda: [(name, commonest(name)) for name in names])

    return await answer(request, work)


class _FoundRequest(FindConceptsRequest, _Paged):
    pass


@router.post("/found")
async def found(body: _FoundRequest, request: Request) -> Response:
    def work(kin: Semkin) -> object:
        concepts = kin.find_concepts(body.text, body.start + body.k + 1, body.ontology)
        page = concepts[body.start :]
        return {"concepts": page[: body.k], "has_more": len(page) > body.k}

    return await answer(request, work)


class _ConceptRequest(_Paged):
    id: TextField
    ontology: OntologyField = None


@router.post("/concept")
async def concept(body: _ConceptRequest, request: Request) -> Response:
    """A concept, with the count of each of its lists and their members from `start` on."""

    def work(kin: Semkin) -> object:
        end = body.start + (_MORE_CONCEPTS if body.start else _FIRST_CONCEPTS)
        details = kin.concept(body.id, body.ontology, end)
        if (needed := max(details.relation_count, end + len(details.parents))) > end:
            details = kin.concept(body.id, body.ontology, needed)
        about = "id", "label", "synonyms", "definition", "examples"
        return {name: getattr(details, name) for name in about} | {
            "lists": {
                name: {"count": count, "concepts": members[body.start : end]}
                for name, (members, count) in _lists_of(details).items()
            }
        }

    return await answer(request, work)


def _lists_of(concept: ConceptDetails) -> dict[str, tuple[Sequence[Any], int]]:
    related = defaultdict(list)
    for other in concept.relations:
        name = other.relation.replace("_", " ")
        related[f"… {name} this" if other.incoming else f"{name} …"].append(other)
    parents = len(concept.parents)
    return {
        "parents": (concept.parents, parents),
        "other ancestors": (concept.ancestors[parents:], concept.ancestor_count - parents),
        "children": (concept.children, concept.child_count),
        "descendants": (concept.descendants, concept.descendant_count),
    } | {name: (others, len(others)) for name, others in related.items()}
