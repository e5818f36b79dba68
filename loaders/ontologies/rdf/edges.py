"""The edges that triples state or imply, between IRIs."""

from collections.abc import Callable, Container, Iterator
from urllib.parse import unquote

from semkin.loaders.ontologies.common.naming import EQUIVALENT, grouped
from semkin.loaders.ontologies.rdf.expressions import Expressions
from semkin.loaders.ontologies.rdf.statements import Statements
from semkin.loaders.ontologies.rdf.triples import (
    BLANK_NODE,
    BUILT_IN,
    OWL,
    RDFS,
    SEMKIN,
    SKOS,
    Triples,
)
from semkin.loaders.ontologies.rdf.vocabulary import (
    ANCESTOR,
    BROAD_MATCH,
    BROADER,
    DC,
    DCT,
    GVP,
    IN_OWL,
    ISO,
    PARTITIVE,
)

OWN_RELATION = SEMKIN + "relation:"
Edge = tuple[str, str, str]

_SYMMETRIC = {SKOS + "related": "related_to", SKOS + "relatedMatch": "related_to"}
_SYMMETRIC |= {SKOS + "closeMatch": "close_match", SKOS + "exactMatch": EQUIVALENT}
_NOT_RELATIONS = (*BUILT_IN, DCT, DC, ISO, IN_OWL, GVP + "broader", GVP + "narrower")


def _are_named(*iris: str) -> bool:
    return not any(iri.startswith(BUILT_IN) for iri in iris)


def hierarchy(statements: Statements, expressions: Expressions) -> Iterator[Edge]:
    """Edges that make their ends concepts, with those that anonymous superclasses imply."""
    parts = statements.links(PARTITIVE, _are_named)
    up = statements.links(BROADER, _are_named) + parts
    if not up:
        ancestors = grouped(statements.links(ANCESTOR, _are_named))
        for child, above in ancestors.items():
            farther = {iri for one in above for iri in ancestors.get(one, ()) if iri != one}
            up += [(child, parent) for parent in above if parent not in farther]
    yield from ((child, "is_a", parent) for child, parent in up)
    yield from ((part, "part_of", whole) for part, whole in parts)

    def says_something(child: str, parent: str) -> bool:
        is_named = not parent.startswith(BLANK_NODE)
        return _are_named(child) and (is_named or any(expressions.implied(parent)))

    for child, parent in statements.links(RDFS + "subClassOf", says_something):
        yield from ((child, *end) for end in expressions.implied(parent) if end[1] != child)


def implied_parents(
    statements: Statements, expressions: Expressions, concepts: Container[str]
) -> Iterator[Edge]:
    """What definitions say: a class lies under its conjuncts, and above a union's members."""

    def conjuncts(iri: str, node: str) -> list[Edge]:
        is_defined = iri in concepts and node.startswith(BLANK_NODE)
        return [(iri, *end) for end in expressions.implied(node)] if is_defined else []

    def members(iri: str, node: str) -> list[Edge]:
        is_defined = iri in concepts and node.startswith(BLANK_NODE)
        return [(one, "is_a", iri) for one in expressions.members(node)] if is_defined else []

    def both(a: str, b: str) -> list[Edge]:
        return conjuncts(a, b) + members(a, b) + conjuncts(b, a) + members(b, a)

    rules: dict[str, Callable[[str, str], list[Edge]]] = {
        OWL + "equivalentClass": both,
        OWL + "intersectionOf": conjuncts,
        OWL + "unionOf": members,
        OWL + "disjointUnionOf": members,
        RDFS + "subClassOf": lambda union, parent: members(parent, union),
    }
    for predicate, implications in rules.items():
        for pair in statements.links(predicate, implications):
            yield from implications(*pair)


def relations(
    triples: Triples, statements: Statements, expressions: Expressions, concepts: Container[str]
) -> Iterator[Edge]:
    """Edges that make no concept."""

    def are_concepts(a: str, b: str) -> bool:
        return a in concepts and b in concepts

    def has_a_concept(a: str, b: str) -> bool:
        return _are_named(a, b) and (a in concepts or b in concepts)

    for predicate in (OWL + "equivalentClass", OWL + "sameAs"):
        yield from ((a, EQUIVALENT, b) for a, b in statements.links(predicate, has_a_concept))
    for predicate, name in _SYMMETRIC.items():
        for a, b in statements.links(predicate, are_concepts):
            yield min(a, b), name, max(a, b)
    for a, b in statements.links(BROAD_MATCH, lambda a, b: a in concepts and _are_named(b)):
        yield a, "is_a", b
    yield from ((a, "part_of", b) for a, b in statements.links(DCT + "isPartOf", are_concepts))
    for predicate in list(triples.links):
        if predicate.startswith(OWN_RELATION):
            name = unquote(predicate.removeprefix(OWN_RELATION))
        elif predicate in statements.meanings or predicate.startswith(_NOT_RELATIONS):
            continue
        else:
            name = expressions.relation(predicate)
        yield from ((a, name, b) for a, b in statements.links(predicate, are_concepts))
