"""What MediaWiki and SearXNG take and give, and which of the two is at an address."""

import html
import re
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any
from urllib.parse import quote

from semkin.engine.data.corpus import Snippet
from semkin.loaders.files import one_line
from semkin.loaders.snippets.web import Reply, SearchError, Web

Pages = Iterator[list[Snippet]]
Search = Callable[[Web, str, str, int], Pages]

_MOST_A_WIKI_PAGE = 500
_MOST_PAGES = 200
_HTML_TAG = re.compile(r"<[^<>]*>")


class _NotHereError(Exception):
    """Whatever answered is not the service that was asked."""

    def __init__(self, answer: Reply) -> None:
        self.answer = answer


def _as_phrase(query: str) -> str:
    """Quotation marks keep words together, and "-x", "!x" or "insource:x" from being obeyed."""
    if query.isalnum():
        return query
    words = (word.lstrip("!:<-+") for word in re.sub(r'["\\*?~]', " ", query).split())
    return f'"{" ".join(filter(None, words))}"'


def plain_text(text: str) -> str:
    return " ".join(text.encode(errors="replace").decode().split())


def mediawiki(web: Web, url: str, query: str, most: int) -> Pages:
    parameters: dict[str, str | int] = {
        "action": "query",
        "list": "search",
        "srsearch": _as_phrase(query),
        "srwhat": "text",  # A plain wiki would search titles.
        "srprop": "snippet",
        "srlimit": min(most, _MOST_A_WIKI_PAGE),
        "format": "json",
        "formatversion": 2,
        "maxlag": 5,
    }
    titled = url.removesuffix("api.php") + "index.php?title="
    while True:
        answer = web.get(url, parameters)
        if isinstance(error := answer.body.get("error"), dict) and "code" in error:
            reason = one_line(f"{error['code']}: {error.get('info', '')}")
            raise SearchError(f"The wiki at {url} refused the search for {query!r} ({reason}).")
        if answer.status != 200 or not isinstance(answer.body.get("query"), dict):
            raise _NotHereError(answer)
        yield [
            Snippet(
                plain_text(html.unescape(_HTML_TAG.sub("", hit["snippet"]))),
                titled + quote(hit["title"].replace(" ", "_")),
            )
            for hit in answer.body["query"]["search"]
        ]
        if "continue" not in answer.body:
            return
        parameters["sroffset"] = answer.body["continue"]["sroffset"]


def searxng(web: Web, url: str, query: str, most: int) -> Pages:
    seen: set[Snippet] = set()
    always_down: set[str] = set()
    for page in count(1):
        answer = web.get(url, {"q": _as_phrase(query), "format": "json", "pageno": page})
        if answer.status != 200 or "results" not in answer.body:
            raise _NotHereError(answer)
        results: list[dict[str, Any]] = answer.body["results"]
        # Some engine is nearly always down. No results are suspect if it is one that gave some.
        blocked = answer.body.get("unresponsive_engines") or []
        down = {engine for engine, *_ in blocked}
        always_down = down if results and page == 1 else always_down
        if not results and down - always_down:
            raise SearchError(
                f"The search for {query!r} at {url} failed, as its engines did not answer "
                f"({one_line(blocked)}). Try later, or switch those engines off."
            )
        snippets = [
            Snippet(plain_text(r.get("content") or ""), plain_text(r["url"])) for r in results
        ]
        if seen.issuperset(snippets):  # There is no total, and some engines repeat their last page.
            return
        seen.update(snippets)
        yield snippets


def _endpoints(url: str) -> list[tuple[Search, str]]:
    """Where a service may be, given its front page, one of its articles, or the endpoint itself."""
    if url.endswith("/api.php"):
        return [(mediawiki, url)]
    if re.search(r"[^/]/search$", url):
        return [(searxng, url)]
    site = re.sub(r"(?<!/)/(wiki/.*|index\.php.*)$", "", url)
    return [
        (mediawiki, f"{site}/w/api.php"),
        (mediawiki, f"{site}/api.php"),
        (searxng, f"{site}/search"),
    ]


class Service:
    """The first search finds out what is at the address. Only one thread may use it at a time."""

    def __init__(self, url: str) -> None:
        self._url, self._endpoints, self._web = url, _endpoints(url), Web()

    def search(self, query: str, most: int) -> list[Snippet]:
        answers = []
        for search, url in self._endpoints:
            try:
                snippets = self._gathered(search(self._web, url, query, most), most)
            except _NotHereError as error:
                answers.append((search, url, error.answer))
                continue
            except (LookupError, TypeError, AttributeError):
                raise SearchError(f"{url} gave results of a form that is not known.") from None
            self._endpoints = [(search, url)]
            return snippets
        raise self._failure(answers)

    def _gathered(self, pages: Pages, most: int) -> list[Snippet]:
        found: dict[Snippet, None] = {}
        for number, page in enumerate(pages, 1):
            found |= dict.fromkeys(snippet for snippet in page if snippet.text)
            if len(found) >= most:
                break
            if number > most + _MOST_PAGES:
                raise SearchError(f"{self._url} sends page after page with nothing new in it.")
        return list(found)[:most]

    def _failure(self, answers: list[tuple[Search, str, Reply]]) -> SearchError:
        # SearXNG has no api.php to refuse, so a refusal there is the whole site's.
        refused = next(((s, url) for s, url, answer in answers if answer.status == 403), None)
        if refused:
            search, url = refused
            fix = (
                "SearXNG answers in JSON only if search.formats lists json in its settings.yml."
                if search is searxng
                else "A wiki may want to know who is asking: set SEMKIN_CONTACT to your e-mail "
                "address or web page."
            )
            return SearchError(f"{url} refused the search (HTTP 403). {fix}")
        for _, url, answer in answers:
            if answer.location:
                target = one_line(answer.location.partition("?")[0])
                return SearchError(
                    f"{url} has moved to {target}. Give that address, if it is right."
                )
        tried = "; ".join(f"{url}: HTTP {answer.status}" for _, url, answer in answers)
        return SearchError(
            f"No search results came from {self._url} ({tried}). Give the address of a MediaWiki "
            "site's api.php, or of a SearXNG instance."
        )
