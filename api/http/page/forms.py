"""What the page builds its forms from: the fields of the routes that they are sent to."""

from functools import cache
from typing import Any

from fastapi import APIRouter, Request, Response

from semkin.api import Semkin
from semkin.api.http.answers import answer
from semkin.api.http.datasets import CollectionUpload, CorpusUpload, OntologyUpload
from semkin.api.http.fields import Body, TableOptions
from semkin.api.http.matching import MatchRequest
from semkin.api.http.searching import DuplicatesRequest, SearchRequest

UPLOADS: dict[str, type[Body]] = {
    "ontology": OntologyUpload,
    "collection": CollectionUpload,
    "corpus": CorpusUpload,
}
_REQUESTS = UPLOADS | {
    "search": SearchRequest,
    "duplicates": DuplicatesRequest,
    "match": MatchRequest,
    "table": TableOptions,
}

router = APIRouter(prefix="/v1/page")


@router.get("/catalogue")
async def catalogue(request: Request) -> Response:
    def work(kin: Semkin) -> object:
        return {
            "datasets": kin.datasets(),
            "measures": [m.as_dict() | {"takes_model": m.takes_model} for m in kin.measures()],
            "models": request.app.state.models,
            "forms": {name: _declarations(body) for name, body in _REQUESTS.items()},
        }

    return await answer(request, work)


@cache
def _declarations(body: type[Body]) -> list[dict[str, Any]]:
    """Each field, in the shape of a measure's setting, with its JSON `type`."""
    declared = []
    for name, field in body.model_json_schema()["properties"].items():
        schema = field.get("anyOf", [{}])[0] | field
        declared.append(
            {
                "name": name,
                "default": schema.get("default"),
                "help": schema.get("description", ""),
                "choices": schema.get("enum", []),
                "type": schema.get("type"),
                "is_column": "x-column" in schema,
            }
        )
    return declared
