"""What OWL, RDFS, SKOS and SKOS-XL triples say about concepts."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from urllib.parse import unquote

from semkin.loaders.ontologies.common.collector import EXACT, Collector, Entry, Place
from semkin.loaders.ontologies.common.extras import EXTRAS, read_extra
from semkin.loaders.ontologies.common.naming import (
    EQUIVALENT,
    grouped,
    local_name,
    namespace,
    reaches,
    short_id,
    spaced,
)
from semkin.loaders.ontologies.rdf.edges import Edge, hierarchy, implied_parents, relations
from semkin.loaders.ontologies.rdf.expressions import Expressions
from semkin.loaders.ontologies.rdf.statements import Statements
from semkin.loaders.ontologies.rdf.triples import BUILT_IN, NO_BASE, OWL, RDF, RDFS, SEMKIN, Triples
from semkin.loaders.ontologies.rdf.vocabulary import (
    CONCEPT_TYPES,
    DCT,
    DEFINITIONS,
    GVP,
    IN_OWL,
    NAMES,
    OBO,
    RETIRED_TYPES,
)

OWN_ID = SEMKIN + "id:"
_OBSOLETE_CLASS = IN_OWL + "ObsoleteClass"


def read_triples(triples: Triples, into: Collector) -> None:
    place = Place(", ".join(triples.paths))
    for _, address in triples.links[OWL + "imports"]:
        into.note_import(place, _id(address))
    # An export states its language, and already holds the names and ids that would be derived.
    exported = triples.texts[SEMKIN + "language"]
    statements, expressions = Statements(triples), Expressions(triples)
    edges = list(hierarchy(statements, expressions))
    ids = {iri: _id(iri) for iri in _concepts(triples, edges, place, into)}
    for id in ids.values():
        into.entries.setdefault(id, Entry())
    _read_texts(statements, ids, into)
    _read_lifecycle(triples, statements, ids, into)
    if exported:
        into.language = exported[0][1]
    else:
        _derive_names(ids, into)
    stated = dict.fromkeys([*edges, *relations(triples, statements, expressions, ids)])
    for a, relation, b in implied_parents(statements, expressions, ids):
        if relation == "is_a":
            into.implied.append((_id(a), _id(b)))
        else:
            stated[a, relation, b] = None
    for a, relation, b in stated:
        if b != _OBSOLETE_CLASS:
            into.relate(_id(a), relation, _id(b), place)
    if not exported:
        equivalents = {
            iri: _id(iri) for edge in stated if edge[1] == EQUIVALENT for iri in edge[::2]
        }
        _derive_aliases(triples.prefixes, ids | equivalents, into)
    statements.account(ids, into.reading(place.source, "OWL or SKOS"))


def _id(iri: str) -> str:
    if iri.startswith(OWN_ID):
        return unquote(iri.removeprefix(OWN_ID))
    return short_id(iri).removeprefix(NO_BASE) or iri


def _concepts(triples: Triples, edges: list[Edge], place: Place, into: Collector) -> list[str]:
    typed: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for subject, kind in triples.links[RDF + "type"]:
        typed[kind][subject] = None
    superclasses = grouped(triples.links[RDFS + "subClassOf"])
    # A thesaurus may type its entries with its own kinds of skos:Concept.
    kinds = {kind for kind in typed if reaches(superclasses, [kind], CONCEPT_TYPES)}
    terms = {iri: None for kind in [*sorted(kinds), GVP + "ObsoleteSubject"] for iri in typed[kind]}
    classes = typed[OWL + "Class"] | typed[RDFS + "Class"] | typed[OWL + "DeprecatedClass"]
    classes |= dict.fromkeys(superclasses)
    classes = {iri: None for iri in classes if not iri.startswith((*BUILT_IN, IN_OWL))}
    # It declares a few classes to describe them.
    describing = classes.keys() if len(terms) > 5 * len(classes) else classes.keys() & kinds
    if structural := describing - terms.keys():
        into.note(place, f"{len(structural):,} classes beside the SKOS concepts are skipped.")
        edges[:] = [edge for edge in edges if edge[0] not in structural]
        classes = {iri: None for iri in classes if iri not in structural}
    # What is linked but not declared counts if it is the file's own, or if it holds siblings
    # together. A lone parent in another vocabulary is just a mapping.
    declared = terms | classes
    spaces = set(map(namespace, declared))
    ends = Counter(iri for a, kind, b in edges for iri in (a, b) if kind == "is_a" or a in classes)
    for pair in triples.links[OWL + "equivalentClass"]:
        if any(iri in declared or iri in ends for iri in pair):
            ends.update(dict.fromkeys(pair, 0))
    labelled = triples.objects(*NAMES)
    declared |= {
        iri: None
        for iri, count in ends.items()
        if count > 1 or iri in labelled or not spaces or namespace(iri) in spaces
    }
    return [iri for iri in declared if not iri.startswith((*BUILT_IN, IN_OWL))]


def _read_texts(statements: Statements, ids: dict[str, str], into: Collector) -> None:
    def literals(predicate: str) -> Iterator[tuple[str, str, str]]:
        return ((ids[iri], text, tag) for iri, text, tag in statements.texts(predicate, ids))

    for predicate, kind in NAMES.items():
        for id, text, language in literals(predicate):
            into.entries[id].name(text, kind, language)
    for predicate in DEFINITIONS:
        for id, text, language in literals(predicate):
            into.entries[id].define(text, language)
    for id, text, _ in literals(IN_OWL + "hasOBONamespace"):
        into.entries[id].category = text
    for id, text, _ in literals(IN_OWL + "hasAlternativeId"):
        into.aliases[text] = id
    for extra in EXTRAS:
        for id, text, _ in literals(SEMKIN + extra):
            read_extra(extra, text, id, into)


def _read_lifecycle(
    triples: Triples, statements: Statements, ids: dict[str, str], into: Collector
) -> None:
    flags = statements.texts(OWL + "deprecated", ids)
    retired = {iri for iri, flag, _ in flags if flag.strip().lower() in ("true", "1")}
    marks = (*triples.links[RDF + "type"], *triples.links[RDFS + "subClassOf"])
    retired |= {iri for iri, kind in marks if kind in RETIRED_TYPES or kind == _OBSOLETE_CLASS}
    replaced = []
    for predicate in (OBO + "IAO_0100001", DCT + "isReplacedBy"):
        replaced += statements.links(predicate, lambda old, _: old in retired)
        replaced += [(old, new) for old, new, _ in statements.literals(predicate, retired)]
    replacements = grouped(replaced)
    for iri in sorted(retired & ids.keys()):
        into.retire(ids[iri], list(map(_id, replacements.get(iri, ()))))


def _derive_names(ids: dict[str, str], into: Collector) -> None:
    """Many ontologies keep their English in the IRI (#RedWine), or label a class "RedWine"."""
    for iri, id in ids.items():
        entry, local = into.entries[id], local_name(iri)
        words = spaced(local)
        squeezed = words.casefold().replace(" ", "")
        twins = [name for name in entry.names if name.text.casefold().replace(" ", "") == squeezed]
        has_english = any(name.language in ("", "en") for name in entry.names)
        if twins:
            if all(name.text.casefold() != words.casefold() for name in twins):
                entry.name(words, EXACT, twins[0].language)
        elif (squeezed.isalpha() and not has_english) or (not entry.names and id == iri):
            entry.name(words)


def _derive_aliases(prefixes: dict[str, str], ids: dict[str, str], into: Collector) -> None:
    """A concept also answers to its full IRI, and to a short form that the file declares."""
    short = {space: prefix for prefix, space in prefixes.items() if prefix}
    for iri, id in ids.items():
        if iri != id and not iri.startswith(NO_BASE):
            into.aliases[iri] = id
        space = namespace(iri)
        if iri == id and space in short:
            into.aliases.setdefault(f"{short[space]}:{iri.removeprefix(space)}", id)
