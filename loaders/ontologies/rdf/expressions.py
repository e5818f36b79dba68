"""OWL class expressions, as far as they imply an edge to a named class."""

from collections.abc import Iterator

from semkin.loaders.ontologies.common.naming import local_name, reachable, relation_name
from semkin.loaders.ontologies.rdf.triples import BLANK_NODE, BUILT_IN, OWL, RDF, RDFS, Triples

_AT_LEAST = (OWL + "qualifiedCardinality", OWL + "minQualifiedCardinality")


class Expressions:
    def __init__(self, triples: Triples) -> None:
        def within(*predicates: str) -> dict[str, list[str]]:
            """The parts of anonymous classes and lists. A named class is not looked into."""
            parts = triples.objects(*predicates, RDF + "first", RDF + "rest")
            return {node: own for node, own in parts.items() if node.startswith(BUILT_IN)}

        self._conjuncts = within(OWL + "intersectionOf")
        self._members = within(OWL + "unionOf", OWL + "disjointUnionOf")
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
        return (node for node in reachable([start], self._members) if not node.startswith(BUILT_IN))

    def implied(self, start: str) -> Iterator[tuple[str, str]]:
        """The relation and target of each conjunct of a class."""
        for node in reachable([start], self._conjuncts):
            if not node.startswith(BUILT_IN):
                yield "is_a", node
            verbs, fillers = self._properties.get(node, ()), self._fillers.get(node, ())
            for verb, filler in zip(verbs, fillers, strict=False):
                if not verb.startswith(BLANK_NODE) and not filler.startswith(BUILT_IN):
                    yield self.relation(verb), filler

    def relation(self, verb: str) -> str:
        return relation_name(self._labels.get(verb) or local_name(verb))
