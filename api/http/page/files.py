"""Files that are read for the page and not stored."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

from fastapi import APIRouter, File, Request, Response, UploadFile
from fastapi.exceptions import RequestValidationError
from pydantic import Json, ValidationError
from starlette.exceptions import HTTPException

from semkin.api import Semkin, SemkinError, previews
from semkin.api.http.answers import answer
from semkin.api.http.errors import refusal_for
from semkin.api.http.fields import Body
from semkin.api.http.page.forms import UPLOADS
from semkin.api.http.uploads import keep, with_given_names
from semkin.api.http.wording import in_fields
from semkin.engine.messages import worded

_ROWS_SHOWN, _LONGEST_CELL = 5, 200

router = APIRouter(prefix="/files")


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
            try:
                load = UPLOADS[kind].model_validate(upload.options | {"files": [upload.file]})
            except ValidationError as error:
                raise RequestValidationError(error.errors()) from None
            table, problem = previews.preview(kin, saved.path, kind, load.keywords("files"))
        shown: dict[str, Any] = {"kind": kind, "problem": problem and saved.told(problem.message)}
        return shown | ({} if table is None else {
            "columns": table.columns,
            "rows": [[c[:_LONGEST_CELL] for c in row.cells] for row in table.sample[:_ROWS_SHOWN]],
            "roles": [table.roles.get(column) for column in range(len(table.columns))],
            "guesses": list(map(saved.told, table.guesses)),
        })  # fmt: skip

    return await answer(request, work, is_large=True)


class _Saved:
    def __init__(self, upload: UploadFile, folder: Path) -> None:
        upload.file.seek(0)
        self._names = keep([upload], folder)
        self.path = folder / next(iter(self._names))

    def told(self, message: str) -> str:
        """In the client's terms, and with no path of this machine."""
        text = worded(message, in_fields).replace(str(self.path), self.path.name)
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
