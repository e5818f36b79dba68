"""Live snippets from a MediaWiki site or a SearXNG instance, kept on disk by source and query."""

import json
from contextlib import suppress
from pathlib import Path
from threading import Lock
from urllib.parse import urlsplit

from xxhash import xxh3_128_hexdigest

from semkin.engine.data.corpus import Snippet
from semkin.engine.errors import InputError, LimitError
from semkin.engine.messages import Option
from semkin.loaders.snippets.services import Service, plain_text
from semkin.loaders.store.tablefile import replacing

LONGEST_QUERY = 300
MOST_RESULTS = 10_000

_one_at_a_time = Lock()


def open_source(url: str, cache_folder: Path) -> "LiveSource":
    """Nothing is sent until a search is not in the cache."""
    try:
        parts = urlsplit(url.strip())
        is_site = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_site = False
    if not is_site or "@" in parts.netloc:
        raise InputError(
            Option("snippets_from"),
            " takes the address of a MediaWiki site or a SearXNG instance, such as "
            "https://en.wikipedia.org, with no user name or password in it.",
        )
    return LiveSource(
        f"{parts.scheme}://{parts.netloc.lower()}{parts.path}".rstrip("/"), cache_folder
    )


class LiveSource:
    """Implements `SnippetSource`. Only a search that ran to its end is kept."""

    def __init__(self, url: str, cache_folder: Path) -> None:
        self._url = url
        self._folder = cache_folder / xxh3_128_hexdigest(url.encode())
        self._service = Service(url)

    def search(self, query: str, most: int) -> list[Snippet]:
        query = plain_text(query)
        if len(query) > LONGEST_QUERY:
            raise LimitError(
                f"A live search takes up to {LONGEST_QUERY} characters. Give a word or a phrase."
            )
        if not 0 < most <= MOST_RESULTS:
            raise LimitError(f"A live search gives from 1 to {MOST_RESULTS:,} snippets a term.")
        path = self._folder / f"{xxh3_128_hexdigest(f'{most} {query.lower()}'.encode())}.json"
        if (kept := _kept(path)) is not None:
            return kept
        with _one_at_a_time:
            if (kept := _kept(path)) is not None:
                return kept
            snippets = self._service.search(query.lower(), most)
            record = {"source": self._url, "query": query, "snippets": snippets}
            with suppress(OSError):  # A full or read-only disk must not stop an answer.
                self._folder.mkdir(parents=True, exist_ok=True)
                with replacing(path) as file:
                    file.write(json.dumps(record).encode())
            return snippets


def _kept(path: Path) -> list[Snippet] | None:
    try:
        return list(map(Snippet._make, json.loads(path.read_bytes())["snippets"]))
    except (OSError, ValueError, LookupError, TypeError):
        return None
