"""Routes that list, describe, load and drop datasets."""

from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, File, Request, Response, UploadFile
from pydantic import BaseModel, ConfigDict, Field
from starlette.exceptions import HTTPException

from semkin.api import Measure, Semkin
from semkin.api.http import limits
from semkin.api.http.answers import JsonRoute, answer, answer_in_turn, schema_of
from semkin.api.http.errors import CODES
from semkin.api.http.fields import (
    Body,
    InputField,
    NameField,
    NamesField,
    TableOptions,
    TextField,
    column,
    example,
)
from semkin.api.http.job_folder import Job
from semkin.api.http.jobs import Jobs
from semkin.api.http.loads import prepare_load
from semkin.api.http.wording import in_fields
from semkin.engine.data.store import dataset_name
from semkin.engine.messages import with_worded_notes
from semkin.engine.scoring.measure import Value
from semkin.loaders.ontologies.common.options import Direction, Repeats

_STATUSES = {code: status for status, code in CODES.items()}
_LOADING: dict[str, Any] = {
    "status_code": 202,
    "responses": {200: {"model": Job, "description": "With `wait`, the load is done"}},
}

ForceField = Annotated[
    bool, Field(description="Go on, though it harms a collection or your own graph in Neo4j")
]

router = APIRouter(prefix="/v1", route_class=JsonRoute, tags=["Datasets"])


@router.get("/measures", response_model=schema_of(list[Measure]))
async def measures() -> object:
    """Every measure, with its settings."""
    return [measure.as_dict() for measure in Semkin.measures()]


class DatasetInfo(BaseModel):
    """Each kind adds its own counts, such as `concepts` and `is_a`, or `snippets` and `terms`."""

    model_config = ConfigDict(extra="allow")

    name: str
    kind: str
    version: str
    format: int


@router.get("/list", name="list", response_model=list[DatasetInfo])
@router.get("/datasets", response_model=list[DatasetInfo])
async def datasets(request: Request) -> Response:
    """The `info` of each dataset in the store."""
    return await answer(request, Semkin.datasets)


class InfoRequest(Body):
    model_config = example(name="wordnet")

    name: NameField


@router.post("/info", response_model=DatasetInfo)
async def info(body: InfoRequest, request: Request) -> Response:
    """A dataset's kind, counts and version."""
    return await answer(request, lambda kin: kin.info(body.name))


class DropRequest(Body):
    model_config = example(name="animals")

    name: NameField
    force: ForceField = False


class Dropped(BaseModel):
    dropped: str


@router.post("/drop", response_model=Dropped)
async def drop(body: DropRequest, request: Request) -> Response:
    """Remove a dataset for good."""

    def work(kin: Semkin) -> object:
        kin.drop(body.name, force=body.force)
        return {"dropped": dataset_name(body.name)}

    return await answer_in_turn(request, body.name, work)


class AddItemsRequest(Body):
    model_config = example(collection="tickets", items=[{"id": "9", "text": "No parcel came."}])

    collection: NameField
    items: list[InputField | dict[NameField, InputField | Value | None]] = Field(
        max_length=limits.BATCH, description="Texts, lists of concepts, or objects of columns"
    )
    id: NameField | None = Field(None, description="The objects' column of ids")
    numbered: bool = Field(False, description="Number the items, whatever their columns are called")
    text: NamesField = Field([], description="The objects' columns of text")


@router.post("/add_items", response_model=DatasetInfo)
async def add_items(body: AddItemsRequest, request: Request) -> Response:
    """Add to a collection. An item replaces any that has its id, unless that id was guessed."""

    def work(kin: Semkin) -> object:
        report = kin.add_items(body.collection, body.items, **body.keywords("collection", "items"))
        return with_worded_notes(report, in_fields)

    return await answer_in_turn(request, body.collection, work)


class RemoveItemsRequest(Body):
    model_config = example(collection="tickets", ids=["9"])

    collection: NameField
    ids: list[TextField] = Field(max_length=limits.BATCH)
    force: ForceField = False


@router.post("/remove_items", response_model=DatasetInfo)
async def remove_items(body: RemoveItemsRequest, request: Request) -> Response:
    """Remove items from a collection. If any id is not there, nothing is removed."""
    return await answer_in_turn(
        request,
        body.collection,
        lambda kin: kin.remove_items(body.collection, body.ids, force=body.force),
    )


class Upload(TableOptions):
    files: list[UploadFile] = Field(min_length=1, max_length=limits.UPLOAD_FILES)
    name: NameField | None = Field(None, examples=["animals"])
    replace: bool = False
    force: ForceField = False
    wait: bool = Field(False, description="Answer when the load has ended, with no need to poll")


class OntologyUpload(Upload):
    """`id` to `levels` name a table's columns, where its header does not settle them."""

    append: bool = Field(False, description="Add concepts and synonyms to the stored ontology")
    dry_run: bool = Field(False, description="Make the report, and store nothing")
    language: NameField | None = Field(None, description="Keep one language, such as de")
    relations: NamesField = Field([], description="Relations that count as hierarchy beside is-a")
    id: NameField | None = column("Each concept's id")
    label: NameField | None = column("Its name")
    parent: NameField | None = column("Its parent")
    child: NameField | None = column("The child, in a table of edges")
    synonyms: NameField | None = column("Its other names")
    definition: NameField | None = column("What it means")
    path: NameField | None = column("Paths such as A > B > C")
    code: NameField | None = column("Dotted or prefix codes")
    levels: NamesField = column("A column for each level, from the top", [])
    flat: bool = Field(False, description="Accept a list with no hierarchy")
    repeated_names: Repeats | None = Field(None, description="What a name under two parents is")
    direction: Direction | None = Field(None, description="Which way a graph's edges point")


class CorpusUpload(Upload):
    append: bool = Field(False, description="Add to the stored corpus")
    language: NameField | None = Field(None, description="Such as de. The default: en")
    split: Literal["sentences", "lines", "rows"] | None = Field(
        None, description="What makes one snippet"
    )
    text: NamesField = column("A table's columns of text", [])


class CollectionUpload(Upload):
    """`id` to `keep` name a table's columns, where its header does not settle them."""

    append: bool = Field(False, description="Add items, and replace those with the same chosen ids")
    ontology: NamesField = Field([], description="The default: wordnet")
    id: NameField | None = column("Each item's id")
    numbered: bool = Field(False, description="Number the items, whatever their columns are called")
    text: NamesField = column("Columns of text", [])
    concept: NameField | None = column("Concepts, in place of text")
    frequency: NameField | None = column("How often each concept holds")
    keep: NamesField | None = column("Columns to hand back with each hit")


@router.post("/load_ontology", **_LOADING)
async def load_ontology(
    upload: Annotated[OntologyUpload, File()], request: Request, response: Response
) -> Job:
    """Load files as one ontology, in the background. Queries use the old version until it ends."""
    return await _load("ontology", upload, request.app.state.jobs, response)


@router.post("/load_corpus", **_LOADING)
async def load_corpus(
    upload: Annotated[CorpusUpload, File()], request: Request, response: Response
) -> Job:
    """Load text files or tables as a corpus, in the background."""
    return await _load("corpus", upload, request.app.state.jobs, response)


@router.post("/load_collection", **_LOADING)
async def load_collection(
    upload: Annotated[CollectionUpload, File()], request: Request, response: Response
) -> Job:
    """Load tables or text files as items to search, in the background."""
    return await _load("collection", upload, request.app.state.jobs, response)


async def _load(kind: str, upload: Upload, jobs: Jobs, response: Response) -> Job:
    keywords = upload.keywords("files", "wait")
    if upload.name is not None:
        keywords["name"] = dataset_name(upload.name)
    prepare = partial(prepare_load, kind, upload.files, keywords)
    job = await jobs.start(kind, prepare, name=keywords.get("name"), is_load=True)
    response.headers["Location"] = f"/v1/loads/{job.id}"
    if upload.wait:
        job, response.status_code = await jobs.ended(job.id), 200
        if job.error:
            raise HTTPException(_STATUSES[job.error.code], job.error.message)
        if job.state == "cancelled":
            raise HTTPException(409, "The load was cancelled.")
    return job
