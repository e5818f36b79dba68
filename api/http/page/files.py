"""Files that are read for the page and not stored."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

from fastapi import APIRouter, File, Request, Response, UploadFile
from fastapi.exceptions import RequestValidationError
from pydantic import Field, Json, TypeAdapter, ValidationError
from starlette.exceptions import HTTPException

from semkin.api import Semkin, SemkinError, previews
from semkin.api.http import limits
from semkin.api.http.answers import answer
from semkin.api.http.errors import refusal_for
from semkin.api.http.fields import Body, TableOptions
from semkin.api.http.page.forms import UPLOADS
from semkin.api.http.uploads import keep, with_given_names
from semkin.api.http.wording import in_fields
from semkin.engine.errors import InputError, LimitError
from semkin.engine.messages import worded
from semkin.loaders.files import reading
from semkin.loaders.notes import Notes
from semkin.loaders.tables.lists import text_column
from semkin.loaders.tables.matches import ADDED, open_rows
from semkin.loaders.tables.table import Table
from semkin.loaders.tables.writer import TableOutput, added_to

_ROWS_SHOWN, _LONGEST_CELL = 5, 200

router = APIRouter(prefix="/v1/page/files")


class _PreviewUpload(Body):
    file: UploadFile
    kind: Literal["ontology", "collection", "corpus"] | None = None
    options: Json[dict[str, Any]] = {}  # noqa: RUF012 - Pydantic copies it.


@router.post("/preview")
async def preview(upload: Annotated[_PreviewUpload, File()], request: Request) -> Response:
    """A file's first rows, and how a load of this `kind`, or of the likeliest, would read them."""

    def work(kin: Semkin) -> object:
        with _saved(upload.file, request) as saved:
            kind = upload.kind or previews.likely_kind(saved.path)
            with _as_request():
                load = UPLOADS[kind].model_validate(upload.options | {"files": [upload.file]})
            table, problem = previews.preview(kin, saved.path, kind, load.keywords("files"))
        shown: dict[str, Any] = {"kind": kind, "problem": problem and saved.told(problem.message)}
        return shown | ({} if table is None else {
            "columns": table.columns,
            "rows": [[c[:_LONGEST_CELL] for c in row.cells] for row in table.sample[:_ROWS_SHOWN]],
            "roles": [table.roles.get(column) for column in range(len(table.columns))],
            "guesses": list(map(saved.told, table.guesses)),
        })  # fmt: skip

    return await answer(request, work, is_large=True)


class _RowsUpload(TableOptions):
    file: UploadFile


@router.post("/rows")
async def rows(upload: Annotated[_RowsUpload, File()], request: Request) -> Response:
    """A whole table, to match and to review, and the columns that seem to hold its `text`."""

    def work(_: Semkin) -> object:
        with _saved(upload.file, request) as saved, _opened(saved, upload) as (table, notes):
            cells = [row.cells for row in islice(table, limits.MATCH_ROWS + 1)]
            if len(cells) > limits.MATCH_ROWS:
                raise LimitError(
                    f"{table.path} has over {limits.MATCH_ROWS:,} rows. Match it in parts."
                )
            if not cells:
                raise table.error("there are no rows below the header. Is it the right file?")
            text = []
            with suppress(InputError):
                text = [text_column(table, None)]
        told = list(map(saved.told, notes))
        return {"columns": table.columns, "rows": cells, "text": text, "notes": told}

    return await answer(request, work, is_large=True)


class _MatchedUpload(_RowsUpload):
    cells: UploadFile = Field(description="JSON: for each row, the cells that a match adds")
    format: Literal[".csv", ".tsv", ".xlsx", ".parquet", ".jsonl"]


_ADDED_CELLS = TypeAdapter(list[tuple[str | None, str | None, float | None, float | None, str]])


@router.post("/matched")
def matched(upload: Annotated[_MatchedUpload, File()], request: Request) -> Response:
    """The file with a match's columns added, as `semkin match` would write it."""
    with _as_request():
        added = _ADDED_CELLS.validate_json(upload.cells.file.read())
    with _saved(upload.file, request) as saved, _opened(saved, upload) as (table, _):
        own = list(islice(table, len(added) + 1))
        if len(own) != len(added):
            raise table.error("it has other rows than were matched. Match it again.")
        output = saved.path.with_name(f"matched{upload.format}")
        TableOutput(output, inputs=[saved.path]).write(
            added_to(table.columns, *ADDED),
            ([*row.cells, *cells] for row, cells in zip(own, added, strict=True)),
        )
        return Response(output.read_bytes(), media_type="application/octet-stream")


@contextmanager
def _opened(saved: "_Saved", options: TableOptions) -> Iterator[tuple[Table, Notes]]:
    with (
        reading([saved.path], options.encoding, options.sheet) as notes,
        open_rows(saved.path, (), options.sheet, options.header) as table,
    ):
        yield table, notes


@contextmanager
def _as_request() -> Iterator[None]:
    """JSON inside a form is refused as any other field is."""
    try:
        yield
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None


class _Saved:
    def __init__(self, upload: UploadFile, folder: Path) -> None:
        upload.file.seek(0)
        self._names = keep([upload], folder)
        self.path = folder / next(iter(self._names))

    def told(self, message: str) -> str:
        """In the client's terms, and with no path of this machine."""
        text = worded(message, in_fields).replace(f"{self.path.parent}{os.sep}", "")
        return with_given_names(self._names, text)


@contextmanager
def _saved(upload: UploadFile, request: Request) -> Iterator[_Saved]:
    with TemporaryDirectory(dir=request.app.state.folder) as folder:
        saved = _Saved(upload, Path(folder, "files"))
        try:
            yield saved
        except SemkinError as error:
            refusal = refusal_for(error)
            raise HTTPException(refusal.status_code, saved.told(refusal.detail)) from None
