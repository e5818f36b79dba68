"""Routes that list, describe, load and drop datasets."""

import asyncio
from typing import Annotated, Any, Literal

from fastapi import APIRouter, File, Request, Response, UploadFile
from pydantic import BaseModel, ConfigDict, Field
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from semkin.api.http import limits
from semkin.api.http.errors import CODES
from semkin.api.http.fields import Body, Given, Name, Names, Text, example
from semkin.api.http.loads import Load, Loads
from semkin.api.http.operations import Kin, operation
from semkin.engine.data.store import dataset_name
from semkin.engine.scoring.measure import Value
from semkin.loaders.ontologies.common.options import Direction, Repeats

_TAG = "Datasets"
_STATUSES = {code: status for status, code in CODES.items()}
_LOADING: dict[str, Any] = {
    "status_code": 202,
    "responses": {200: {"model": Load, "description": "With `wait`, the load is done"}},
}

router = APIRouter(prefix="/v1", tags=[_TAG])


class Setting(BaseModel):
    name: str
    default: Value
    help: str
    choices: list[str]


class Measure(BaseModel):
    name: str
    summary: str
    needs: Literal["ontology", "corpus"]
    range: tuple[float, float | None]
    settings: list[Setting]


@router.get("/measures", response_model=list[Measure])
async def measures(kin: Kin) -> object:
    """Every measure, with its settings."""
    return [measure.as_dict() for measure in kin.measures()]


class Info(BaseModel):
    """Each kind adds its own counts, such as `concepts` and `is_a`, or `snippets` and `terms`."""

    model_config = ConfigDict(extra="allow")

    name: str
    kind: str
    version: str
    format: int


@router.get("/list", name="list", response_model=list[Info])
@router.get("/datasets", response_model=list[Info])
def datasets(kin: Kin) -> object:
    """The `info` of each dataset in the store."""
    return kin.datasets()


class InfoRequest(Body):
    model_config = example(name="wordnet")

    name: Name


@operation(Info, _TAG)
def info(kin: Kin, request: InfoRequest) -> object:
    """A dataset's kind, counts and version."""
    return kin.info(request.name)


class DropRequest(Body):
    model_config = example(name="animals")

    name: Name


class Dropped(BaseModel):
    dropped: str


@operation(Dropped, _TAG)
def drop(kin: Kin, request: DropRequest) -> object:
    """Remove a dataset for good."""
    kin.drop(request.name)
    return {"dropped": dataset_name(request.name)}


class AddItemsRequest(Body):
    model_config = example(collection="tickets", items=[{"id": "9", "text": "No parcel came."}])

    collection: Name
    items: list[Given | dict[Name, Given | Value | None]] = Field(
        max_length=limits.BATCH, description="Texts, lists of concepts, or objects of columns"
    )


@operation(Info, _TAG, is_large=True)
def add_items(kin: Kin, request: AddItemsRequest) -> object:
    """Add to a collection. An item replaces any that has its id."""
    return kin.add_items(request.collection, request.items)


class RemoveItemsRequest(Body):
    model_config = example(collection="tickets", ids=["9"])

    collection: Name
    ids: list[Text] = Field(max_length=limits.BATCH)


@operation(Info, _TAG, is_large=True)
def remove_items(kin: Kin, request: RemoveItemsRequest) -> object:
    """Remove items from a collection. If any id is not there, nothing is removed."""
    return kin.remove_items(request.collection, request.ids)


class Upload(Body):
    files: list[UploadFile] = Field(min_length=1, max_length=limits.UPLOAD_FILES)
    name: Name | None = Field(None, examples=["animals"])
    replace: bool = False
    wait: bool = Field(False, description="Answer when the load has ended, with no need to poll")
    header: bool | None = None
    sheet: Name | None = None


class OntologyUpload(Upload):
    """`id` to `levels` name a table's columns, where its header does not settle them."""

    dry_run: bool = Field(False, description="Make the report, and store nothing")
    language: Name | None = None
    relations: Names = Field([], description="Relations that count as hierarchy beside is-a")
    id: Name | None = None
    label: Name | None = None
    parent: Name | None = None
    child: Name | None = None
    synonyms: Name | None = None
    definition: Name | None = None
    path: Name | None = None
    code: Name | None = None
    levels: Names = Field([], description="A column for each level, from the top")
    flat: bool = False
    repeated_names: Repeats | None = None
    direction: Direction | None = None


class CorpusUpload(Upload):
    append: bool = False
    language: Name | None = None
    split: Literal["sentences", "lines", "rows"] | None = None
    text: Names = Field([], description="A table's columns of text")


class CollectionUpload(Upload):
    """`id` to `keep` name a table's columns, where its header does not settle them."""

    append: bool = False
    ontology: Names = Field([], description="The default: wordnet")
    id: Name | None = None
    text: Names = Field([], description="Columns of text")
    concept: Name | None = None
    keep: Names | None = Field(None, description="Columns to hand back with each hit")


@router.post("/load_ontology", **_LOADING)
async def load_ontology(
    upload: Annotated[OntologyUpload, File()], request: Request, response: Response
) -> Load:
    """Load files as one ontology, in the background. Queries use the old version until it ends."""
    return await _load("ontology", upload, request.app.state.loads, response)


@router.post("/load_corpus", **_LOADING)
async def load_corpus(
    upload: Annotated[CorpusUpload, File()], request: Request, response: Response
) -> Load:
    """Load text files or tables as a corpus, in the background."""
    return await _load("corpus", upload, request.app.state.loads, response)


@router.post("/load_collection", **_LOADING)
async def load_collection(
    upload: Annotated[CollectionUpload, File()], request: Request, response: Response
) -> Load:
    """Load tables or text files as items to search, in the background."""
    return await _load("collection", upload, request.app.state.loads, response)


@router.get("/loads/{id}")
def loads(id: str, request: Request) -> Load:
    """How far a load has come, and in the end its report or its error."""
    known: Loads = request.app.state.loads
    return known.find(id)


async def _load(kind: str, upload: Upload, loads: Loads, response: Response) -> Load:
    keywords = upload.keywords("files", "wait")
    if upload.name is not None:
        keywords["name"] = dataset_name(upload.name)
    load, ending = await run_in_threadpool(loads.start, kind, upload.files, keywords)
    response.headers["Location"] = f"/v1/loads/{load.id}"
    if upload.wait:
        load, response.status_code = await asyncio.wrap_future(ending), 200
        if load.error:
            raise HTTPException(_STATUSES[load.error.code], load.error.message)
    return load
