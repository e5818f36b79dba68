"""OWL/XML, turned into the triples that the same ontology has as RDF."""

from itertools import count
from xml.etree.ElementTree import Element

from semkin.loaders.ontologies.common.safe_xml import CheckedXml
from semkin.loaders.ontologies.rdf.triples import BLANK_NODE, NO_BASE, OWL, RDF, RDFS, Triples

_XML = "{http://www.w3.org/XML/1998/namespace}"
_BETWEEN_TWO = {
    "SubObjectPropertyOf": RDFS + "subPropertyOf",
    "SubDataPropertyOf": RDFS + "subPropertyOf",
    "SubAnnotationPropertyOf": RDFS + "subPropertyOf",
    "InverseObjectProperties": OWL + "inverseOf",
    "EquivalentObjectProperties": OWL + "equivalentProperty",
    "SameIndividual": OWL + "sameAs",
}
_AT_LEAST = ("ObjectMinCardinality", "ObjectExactCardinality")


def add_owl_xml(document: CheckedXml, path: str, triples: Triples) -> None:
    translator = _Translator(triples, f"{BLANK_NODE}{len(triples.paths)}:")
    triples.paths.append(path)
    depth = 0
    for event, element in document.elements():
        depth += 1 if event == "start" else -1
        if (event, depth) == ("start", 1):
            translator.base = element.get(_XML + "base") or element.get("ontologyIRI") or NO_BASE
        elif (event, depth) == ("end", 1):
            translator.axiom(element)
            element.clear()
    triples.prefixes |= translator.prefixes


def _says_some(restriction: Element) -> bool:
    is_counted = restriction.tag in _AT_LEAST and restriction.get("cardinality", "").strip("0 ")
    return restriction.tag == "ObjectSomeValuesFrom" or bool(is_counted)


class _Translator:
    def __init__(self, triples: Triples, blank: str) -> None:
        self.base = NO_BASE
        self.prefixes = {"owl": OWL, "rdf": RDF, "rdfs": RDFS}
        self._triples = triples
        self._blanks = (f"{blank}{number}" for number in count())

    def axiom(self, element: Element) -> None:
        parts = [part for part in element if part.tag != "Annotation"]
        match element.tag, parts:
            case "Prefix", _:
                self.prefixes[element.get("name", "")] = element.get("IRI", "")
            case "Import", _:
                self._link(self.base, OWL + "imports", (element.text or "").strip())
            case "Declaration", [entity] if entity.tag == "Class":
                self._expression(entity)
            case "SubClassOf", [child, parent]:
                self._link(self._expression(child), RDFS + "subClassOf", self._expression(parent))
            case "EquivalentClasses", _:
                nodes = list(map(self._expression, parts))
                if named := next((node for node in nodes if not node.startswith(BLANK_NODE)), None):
                    for node in nodes:
                        if node != named:
                            self._link(named, OWL + "equivalentClass", node)
            case "DisjointUnion", [whole, *members]:
                self._link(self._expression(whole), OWL + "disjointUnionOf", self._union(members))
            case "ClassAssertion", [kind, individual]:
                self._link(self._iri(individual), RDF + "type", self._expression(kind))
            case tag, [first, *others] if tag in _BETWEEN_TWO:
                for other in others:
                    self._link(self._iri(first), _BETWEEN_TWO[tag], self._iri(other))
            case "AnnotationAssertion" | "DataPropertyAssertion", [verb, subject, value] if (
                value.tag == "Literal"
            ):
                text = (self._iri(subject), value.text or "", value.get(_XML + "lang", ""))
                self._triples.texts[self._iri(verb)].append(text)
            case "AnnotationAssertion" | "ObjectPropertyAssertion", [verb, subject, value]:
                self._link(self._iri(subject), self._iri(verb), self._iri(value))
            case tag, _:
                self._triples.unread[tag] += 1

    def _union(self, members: list[Element]) -> str:
        node = next(self._blanks)
        for member in members:
            if member.tag == "Class":
                self._link(node, OWL + "unionOf", self._expression(member))
        return node

    def _expression(self, element: Element) -> str:
        if element.tag == "Class":
            self._link(self._iri(element), RDF + "type", OWL + "Class")
            return self._iri(element)
        if element.tag == "ObjectUnionOf":
            return self._union(list(element))
        node, waiting = next(self._blanks), [element]
        while waiting:
            part = waiting.pop()
            match part.tag, list(part):
                case "ObjectIntersectionOf", conjuncts:
                    waiting += conjuncts
                case "Class", _:
                    self._link(node, OWL + "intersectionOf", self._expression(part))
                case _, [verb, filler] if filler.tag == "Class" and _says_some(part):
                    restriction = next(self._blanks)
                    self._link(node, OWL + "intersectionOf", restriction)
                    self._link(restriction, OWL + "onProperty", self._iri(verb))
                    self._link(restriction, OWL + "someValuesFrom", self._expression(filler))
        return node

    def _iri(self, element: Element) -> str:
        text = (element.text or "").strip()
        if short := (text if element.tag == "AbbreviatedIRI" else element.get("abbreviatedIRI")):
            prefix, _, local = short.partition(":") if ":" in short else ("", "", short)
            return self.prefixes.get(prefix, prefix + ":") + local
        iri = text if element.tag == "IRI" else element.get("IRI")
        if iri is None:
            return next(self._blanks)
        # Protégé shortens an IRI by cutting the base off its front, not as URLs are resolved.
        return iri if ":" in iri.partition("#")[0].partition("/")[0] else self.base + iri

    def _link(self, subject: str, predicate: str, target: str) -> None:
        self._triples.links[predicate].append((subject, target))
