"""OWL class expressions, as far as they imply an edge to a named class."""

from collections.abc import Iterator

from semkin.loaders.ontologies.common.naming import local_name, relation_name
from semkin.loaders.ontologies.rdf.triples import BLANK_NODE, BUILT_IN, OWL, RDF, RDFS, Triples


class Expressions:
    def __init__(self, triples: Triples) -> None:
        self._parts = triples.objects(OWL + "intersectionOf", RDF + "first", RDF + "rest")
        self._properties = triples.objects(OWL + "onProperty")
        self._fillers = triples.objects(OWL + "someValuesFrom")
        labels = triples.texts[RDFS + "label"]
        self._labels = {s: text for s, text, tag in labels if tag[:2] in ("", "en")}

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
