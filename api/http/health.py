"""Routes for whatever watches the service."""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import Literal

from fastapi import APIRouter, Request, Response
from filelock import FileLock
from prometheus_client import CONTENT_TYPE_LATEST
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.responses import PlainTextResponse

from semkin.api import Semkin
from semkin.api.http import journal
from semkin.api.http.errors import Failure, refusal_for
from semkin.api.session import WORDNET
from semkin.engine.data.store import Dataset
from semkin.loaders.store.local import LocalStore

_SPARE_FILES = 16
_WARMING = [
    ("a small cat", "the large dog"),
    ("dog.n.01", "a misspeled zqxjk, not 5 mg"),
    ("The cat sat on a warm mat. " * 40, "A dog ran to the old gate. " * 40),
]

router = APIRouter(tags=["Health"])


class Health(BaseModel):
    status: Literal["ok"] = "ok"


@router.get("/healthz")
async def healthz() -> Health:
    """The process is alive."""
    return Health()


@router.get("/readyz", responses={503: {"model": Failure, "description": "Not ready"}})
def readyz(request: Request) -> Health:
    """The store answers, files can be opened, and the default measure is warm."""
    try:
        with ExitStack() as files:
            for _ in range(_SPARE_FILES):
                files.enter_context(Path(os.devnull).open("rb"))
    except OSError:
        raise HTTPException(503, "The service has too many files open.") from None
    request.app.state.kin.datasets()
    if not request.app.state.warmth.is_tried:
        raise HTTPException(503, "The service is still warming up.", {"Retry-After": "2"})
    return Health()


@router.get("/metrics", response_class=PlainTextResponse)
def metrics() -> Response:
    """Counts and times of requests, for Prometheus."""
    return Response(journal.metrics(), media_type=CONTENT_TYPE_LATEST)


class Warmth:
    """Whether the default measure has been made ready, and on which version of WordNet."""

    def __init__(self, kin: Semkin) -> None:
        self.is_tried = False
        self._kin = kin
        self._wordnet: Dataset | None = None

    def warm_up(self, folder: Path) -> None:
        """Make the first answer quick, but add WordNet to no store that is shared or in use."""
        kin = self._kin
        try:
            names = {info["name"] for info in kin.datasets()}
            is_local = isinstance(kin.store, LocalStore)
            if WORDNET in names or (is_local and not names):
                # Workers take turns: the first derives the tables, and the others find them.
                with FileLock(folder / "warming.lock"):
                    scoring = kin.scoring()
                    for pair in _WARMING:
                        scoring.compare(*pair).as_dict(explain=True)
                self._wordnet = scoring.datasets[0] if is_local else None
        except Exception as error:
            refusal_for(error)  # This logs it. Requests will meet it again, unless it has passed.
        finally:
            self.is_tried = True

    def is_at_hand(self) -> bool:
        """Whether a plain comparison has no table to derive, and no server to wait for."""
        return self._wordnet is not None and self._kin.store.find(WORDNET) == self._wordnet
