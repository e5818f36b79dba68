"""OWL class expressions, as far as they imply an edge to a named class."""

from collections.abc import Iterator

from semkin.loaders.ontologies.common.naming import local_name, relation_name
from semkin.loaders.ontologies.rdf.triples import BLANK_NODE, BUILT_IN, OWL, RDF, RDFS, Triples

_AT_LEAST = (OWL + "qualifiedCardinality", OWL + "minQualifiedCardinality")


class Expressions:
    def __init__(self, triples: Triples) -> None:
        self._parts = triples.objects(OWL + "intersectionOf", RDF + "first", RDF + "rest")
        self._unions = triples.objects(OWL + "unionOf", OWL + "disjointUnionOf")
        self._items = triples.objects(RDF + "first", RDF + "rest")
        self._properties = triples.objects(OWL + "onProperty")
        # "At least one" and "exactly two" say "some" as well; "at most" and "only" do not.
        least = triples.objects(*_AT_LEAST)
        self._fillers = triples.objects(OWL + "someValuesFrom") | {
            node: classes
            for node, classes in triples.objects(OWL + "onClass").items()
            if least.get(node, ["0"])[0].strip("0 ")
        }
        labels = triples.texts[RDFS + "label"]
        self._labels = {s: text for s, text, tag in labels if tag[:2] in ("", "en")}

    def members(self, start: str) -> Iterator[str]:
        """The named classes in a union, or in the list of its members."""
        waiting, seen = [start], {start}
        for node in waiting:
            if not node.startswith(BUILT_IN):
                yield node
                continue
            parts = (*self._unions.get(node, ()), *self._items.get(node, ()))
            waiting += [part for part in parts if part not in seen]
            seen.update(parts)

    def implied(self, start: str) -> Iterator[tuple[str, str]]:
        """The relation and target of each conjunct of a class."""
        waiting, seen = [start], {start}
        while waiting:
            node = waiting.pop()
            if not node.startswith(BUILT_IN):
                yield "is_a", node
            else:
                fresh = [part for part in self._parts.get(node, ()) if part not in seen]
                seen.update(fresh)
                waiting += fresh
            for verb, filler in zip(
                self._properties.get(node, ()), self._fillers.get(node, ()), strict=False
            ):
                if not verb.startswith(BLANK_NODE) and not filler.startswith(BUILT_IN):
                    yield self.relation(verb), filler

    def relation(self, verb: str) -> str:
        return relation_name(self._labels.get(verb) or local_name(verb))
