"""Neo4j Browser: a style, a guide for `:play`, and links that open an explanation's subgraph."""

import os
import re
from collections.abc import Iterable
from html import escape
from itertools import takewhile
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from semkin.cypher.files import FOLDER, query
from semkin.engine.scoring.measure import Explanation

MOST_LINKED = 60
"""Keeps a link short enough for Browser's web server, and its graph small enough to read."""


class GuideQuery(NamedTuple):
    title: str
    prose: str
    cypher: str


def style() -> str:
    """Colours and captions, in Browser's GraSS language."""
    return FOLDER.joinpath("assets/semkin.grass").read_text(encoding="utf-8")


def guide_queries() -> list[GuideQuery]:
    """Each file of `queries/guide` opens with comments: a title, and then what the query shows."""
    found = []
    for name in sorted(file.name for file in FOLDER.joinpath("queries/guide").iterdir()):
        lines = query(f"guide/{name.removesuffix('.cypher')}").splitlines()
        title, *prose = (line[3:] for line in takewhile(lambda line: line[:2] == "//", lines))
        found.append(GuideQuery(title, " ".join(prose), "\n".join(lines[1 + len(prose) :])))
    return found


def guide() -> str:
    """The page for `:play`. It is the same for everyone, and holds nothing from any store."""
    welcome = GuideQuery(
        "Explore Semkin's graph",
        "Click a block to copy it to the editor, and run it there. This one sets colours and "
        "captions. The queries that follow use WordNet and the corpus named definitions; change "
        "the names and words in them to explore your own datasets.",
        ":style " + " ".join(style().split()),
    )
    slides = "".join(
        f'<slide class="row-fluid"><div class="col-sm-3"><h3>{escape(title)}</h3>'
        f'<p>{escape(prose)}</p></div><div class="col-sm-9">'
        f'<pre class="pre-scrollable code runnable">{escape(cypher)}</pre></div></slide>\n'
        for title, prose, cypher in [welcome, *guide_queries()]
    )
    deck = f'<carousel class="deck container-fluid">\n{slides}</carousel>'
    return f'<article class="guide">{deck}</article>\n'


def explanation_link(
    address: str, ontologies: Iterable[str], explanation: Explanation
) -> str | None:
    """A link to the concepts behind a score, given the address of the store that gave it.

    None if that store is not Neo4j, or if the explanation has no concept.
    """
    if "://" not in address:
        return None
    concepts = []
    for match in explanation.matches:
        ends = (word.concepts[0] for word in (match.left, match.right) if word and word.concepts)
        concepts += [*match.via, *ends]
    concepts += [word.concepts[0] for word in explanation.left + explanation.right if word.concepts]
    ids = [concept.id for concept in concepts]
    return link(address, subgraph_query(ontologies, ids)) if ids else None


def subgraph_query(ontologies: Iterable[str], concept_ids: Iterable[str]) -> str:
    """Cypher for the first few of some concepts, and the part of the hierarchy that joins them."""
    lists = {"ontologies": list(ontologies), "ids": list(dict.fromkeys(concept_ids))[:MOST_LINKED]}
    return _filled("browser/subgraph", **lists)


def written_query(kind: str, job: str) -> str:
    """Cypher for the least sure of the relationships that a job wrote."""
    return _filled("browser/written", types=[kind], jobs=[job])


def _filled(name: str, **lists: list[str]) -> str:
    return re.sub(
        r"\$(\w+)", lambda key: f"[{', '.join(map(_literal, lists[key[1]]))}]", query(name).strip()
    )


def link(address: str, cypher: str) -> str:
    """A link that puts a query in Browser's editor, where the user runs it.

    Browser is taken to be on the store's host, at its usual port, unless SEMKIN_BROWSER gives its
    address. That address may have a `dbms` parameter, where users reach Neo4j by another name.
    """
    store = urlsplit(address)
    host = re.sub(r":\d+$", "", store.netloc)
    usual = f"https://{host}:7473" if "+s" in store.scheme else f"http://{host}:7474"
    browser = urlsplit(os.environ.get("SEMKIN_BROWSER") or f"{usual}/browser/")
    parameters = {"dbms": f"{store.scheme}://{store.netloc}", "db": store.path.strip("/")}
    parameters |= dict(parse_qsl(browser.query)) | {"cmd": "edit", "arg": cypher}
    given = {name: value for name, value in parameters.items() if value}
    return browser._replace(query=urlencode(given, quote_via=quote)).geturl()


def _literal(text: str) -> str:
    """A Cypher string. Browser cuts a link short at & and #, and splits statements at ;."""
    quoted = text.replace("\\", "\\\\").replace("'", "\\'")
    return "'" + re.sub(r"[&#;+%\x00-\x1f]", lambda c: f"\\u{ord(c[0]):04x}", quoted) + "'"
