"""Routes that exist for the page's sake. They change with it, so the reference leaves them out."""

from fastapi import APIRouter

from semkin.api.http.page import files, forms, lists

router = APIRouter(include_in_schema=False)
for _routes in (files, forms, lists):
    router.include_router(_routes.router)
