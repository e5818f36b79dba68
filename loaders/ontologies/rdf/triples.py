"""RDF in any syntax, parsed into one index of triples."""

import re
from collections import Counter, defaultdict

from semkin.engine.errors import InputError, LimitError
from semkin.engine.progress import track
from semkin.loaders.files import malformed, one_line
from semkin.loaders.ontologies.common.naming import grouped

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
XL = "http://www.w3.org/2008/05/skos-xl#"
SEMKIN = "urn:semkin:"
"""The namespace of what an export holds beyond SKOS."""
NO_BASE = "http://no-base.invalid/"
"""Stands in for a missing base, so that ids do not depend on where the file lies."""
BLANK_NODE = "_:"
BUILT_IN = (BLANK_NODE, RDF, RDFS, OWL, SKOS, XL, "http://www.w3.org/2001/XMLSchema#")
"""What starts with one of these is never a concept."""
_DEEPEST = 500


class Triples:
    def __init__(self) -> None:
        self.links: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        """For each predicate, subjects and objects. A blank node starts with `BLANK_NODE`."""
        self.texts: defaultdict[str, list[tuple[str, str, str]]] = defaultdict(list)
        """For each predicate, subjects with a literal's text and language."""
        self.prefixes: dict[str, str] = {}
        self.paths: list[str] = []
        self.unread: Counter[str] = Counter()
        """What the files hold that gave no triple, by kind."""

    def objects(self, *predicates: str) -> dict[str, list[str]]:
        """For each subject, what these predicates lead to, whether resources or text."""
        stated = (index[name] for name in predicates for index in (self.links, self.texts))
        return grouped((triple[0], triple[1]) for triples in stated for triple in triples)

    def parse(self, content: str | bytes, syntax: str, path: str) -> None:
        """`syntax` is a file extension. The parser is given no way to fetch anything."""
        import pyoxigraph as ox

        if isinstance(content, str) and syntax != "jsonld":
            _check_quoting_depth(content, path)
        blank = f"{BLANK_NODE}{len(self.paths)}:"
        self.paths.append(path)
        links, texts = self.links, self.texts
        quads = ox.parse(
            content, ox.RdfFormat.from_extension(syntax), base_iri=NO_BASE, lenient=True
        )
        try:
            for quad in track(quads, "Reading RDF", every=50_000):
                node, value = quad.subject, quad.object
                if isinstance(node, ox.Triple) or isinstance(value, ox.Triple):
                    self.unread["quoted triples"] += 1
                    continue
                subject = node.value if isinstance(node, ox.NamedNode) else blank + node.value
                if isinstance(value, ox.Literal):
                    texts[quad.predicate.value].append((subject, value.value, value.language or ""))
                else:
                    target = value.value if isinstance(value, ox.NamedNode) else blank + value.value
                    links[quad.predicate.value].append((subject, target))
        except SyntaxError as error:
            raise _syntax_error(error, path) from None
        self.prefixes |= quads.prefixes


def check_contexts(document: object, path: str) -> None:
    """Thousands of JSON-LD terms, each defined by the next, would overflow the parser's stack."""
    waiting = [document]
    while waiting:
        value = waiting.pop()
        if isinstance(value, list):
            waiting += value
        elif isinstance(value, dict):
            waiting += value.values()
            contexts = value.get("@context")
            for context in contexts if isinstance(contexts, list) else [contexts]:
                if isinstance(context, dict) and _chained_terms(context) > _DEEPEST:
                    raise LimitError(
                        f"{path} defines over {_DEEPEST} JSON-LD terms by way of one another. "
                        "Save it as Turtle."
                    )


def _chained_terms(context: dict[str, object]) -> int:
    """How many terms both rest on another term and have one resting on them."""
    needs = {}
    for term, meaning in context.items():
        texts = (term, *(meaning.values() if isinstance(meaning, dict) else [meaning]))
        used = {t for text in texts if isinstance(text, str) for t in (text, text.split(":")[0])}
        needs[term] = {other for other in used if other in context and other != term}
    return sum(bool(needs[term]) for term in set().union(*needs.values()))


def _check_quoting_depth(content: str, path: str) -> None:
    """Triples quoted inside triples, thousands deep, would overflow the parser's stack."""
    depth = 0
    for mark in re.finditer("<<|>>", content) if content.count("<<") > _DEEPEST else ():
        depth = depth + 1 if mark[0] == "<<" else max(depth - 1, 0)
        if depth > _DEEPEST:
            raise LimitError(f"{path} quotes triples over {_DEEPEST} deep. Save it as plain RDF.")


def _syntax_error(error: SyntaxError, path: str) -> InputError:
    if "LoadDocumentCallback" in str(error):
        return InputError(
            f"{path} names a JSON-LD context by its address, and nothing is ever fetched. "
            "Paste the context into the file, or load the ontology as Turtle."
        )
    place = f"{path}, line {error.lineno}" if error.lineno else path
    cause = one_line(re.sub(r"^Parser error .*?: ", "", error.msg))
    return malformed(place, f"not valid RDF ({cause})")
