"""The service, put together."""

import asyncio
import gc
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from threading import Thread
from typing import Any

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.staticfiles import StaticFiles

from semkin.api import Semkin, SemkinError
from semkin.api.http import (
    aligning,
    comparing,
    datasets,
    health,
    jobs,
    matching,
    page,
    searching,
    site,
)
from semkin.api.http.errors import Failure, error_response
from semkin.api.http.gate import Gate
from semkin.api.http.job_folder import expire
from semkin.api.http.journal import Journal
from semkin.api.http.lanes import Lanes
from semkin.engine.errors import StoreError

_DESCRIPTION = """
Says how alike two words, sentences, documents or sets of concepts are, and why. Each route under
`/v1/` has the name and the arguments of a method of the Python class `Semkin`.
"""
_TIDYING_SECONDS = 60
_FAILURES: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Failure, "description": "The request cannot be met as it is"},
    503: {"model": Failure, "description": "The store is not available"},
}


def create_app(
    store: str | None, token: str | None, folder: Path, models: Sequence[str] = ()
) -> FastAPI:
    """One worker's service. All of a server's workers are given the same scratch `folder`."""
    api = FastAPIOffline(
        title="Semkin",
        version="1",
        description=_DESCRIPTION,
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None, "defaultModelsExpandDepth": 0},
        generate_unique_id_function=lambda route: route.name,
        lifespan=_lifespan,
        exception_handlers=dict.fromkeys(
            (SemkinError, HTTPException, RequestValidationError), _answer_error
        ),
    )
    api.state.kin, api.state.models = Semkin(store, models=models), list(models)
    api.state.lanes, api.state.folder = Lanes(), folder
    api.state.jobs = jobs.Jobs(store, models, folder / "jobs")
    api.state.warmth = health.Warmth(api.state.kin)

    # The gate checks the token. This gives the docs their button for it.
    guarded: dict[str, Any] = {
        "dependencies": [Depends(HTTPBearer(auto_error=False))] if token else [],
        "responses": _FAILURES,
    }
    for routes in (comparing, searching, matching, aligning, datasets, page):
        api.include_router(routes.router, **guarded)
    api.include_router(jobs.router, **guarded)
    api.include_router(health.router)
    api.include_router(site.router)
    api.mount("/web", StaticFiles(directory=site.WEB))
    api.add_middleware(Gate, token=token)
    api.add_middleware(Journal)
    return api


@asynccontextmanager
async def _lifespan(api: FastAPI) -> AsyncIterator[None]:
    state = api.state
    Thread(target=state.warmth.warm_up, args=(state.folder,), daemon=True).start()
    tidying = asyncio.create_task(_keep_tidy(api))
    yield
    tidying.cancel()
    await state.jobs.stop()
    state.kin.store.close()


async def _keep_tidy(api: FastAPI) -> None:
    """Even an idle worker lets go of old results, and of versions that others have replaced."""
    while True:
        await asyncio.sleep(_TIDYING_SECONDS)
        with suppress(OSError):
            await asyncio.to_thread(expire, api.state.jobs.root)
        with suppress(StoreError):
            await asyncio.to_thread(api.state.kin.datasets)
        gc.collect()


async def _answer_error(_: Request, error: Exception) -> Response:
    return error_response(error)
