"""What a browser fetches: the page, and the guide for Neo4j Browser."""

from pathlib import Path

from fastapi import APIRouter, Response
from starlette.responses import FileResponse, HTMLResponse, PlainTextResponse

from semkin.cypher import browser

WEB = Path(__file__).parent.parent / "web"

_PAGE_POLICY = {"Content-Security-Policy": "default-src 'self'; base-uri 'none'; object-src 'none'"}
# Neo4j Browser is another origin, and always asks before it fetches.
_ANY_ORIGIN = {"Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "*"}

router = APIRouter(include_in_schema=False)


@router.get("/")
async def page() -> Response:
    return FileResponse(WEB / "index.html", headers=_PAGE_POLICY)


@router.api_route("/guide", methods=["GET", "OPTIONS"])
def guide() -> Response:
    return HTMLResponse(browser.guide(), headers=_ANY_ORIGIN)


@router.get("/guide/semkin.grass")
def style() -> Response:
    return PlainTextResponse(browser.style())
