"""What OWL, RDFS, SKOS and SKOS-XL triples say about concepts."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from urllib.parse import unquote

from semkin.loaders.ontologies.common.collector import EXACT, LABEL, LOOSE, Collector, Entry, Place
from semkin.loaders.ontologies.common.extras import EXTRAS, read_extra
from semkin.loaders.ontologies.common.naming import grouped, local_name, short_id, spaced
from semkin.loaders.ontologies.rdf.expressions import Expressions
from semkin.loaders.ontologies.rdf.triples import (
    BLANK_NODE,
    BUILT_IN,
    NO_BASE,
    OWL,
    RDF,
    RDFS,
    SEMKIN,
    SKOS,
    XL,
    Triples,
)

OWN_ID = SEMKIN + "id:"
OWN_RELATION = SEMKIN + "relation:"
_OBO = "http://purl.obolibrary.org/obo/"
_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"
_DCT = "http://purl.org/dc/terms/"
_DC = "http://purl.org/dc/elements/1.1/"
_ISO = "http://purl.org/iso25964/skos-thes#"
_PREFERRED = [SKOS + "prefLabel", XL + "prefLabel", RDFS + "label"]
_PREFERRED += ["http://schema.org/name", "https://schema.org/name"]
_ALTERNATIVE = [space + name for name in ("altLabel", "hiddenLabel") for space in (SKOS, XL)]
_ALTERNATIVE += [_IN_OWL + "hasExactSynonym", _OBO + "IAO_0000118"]
_NAMES = dict.fromkeys(_PREFERRED, LABEL) | dict.fromkeys(_ALTERNATIVE, EXACT)
_NAMES |= {f"{_IN_OWL}has{scope}Synonym": LOOSE for scope in ("Related", "Narrow", "Broad", "")}
_DEFINITIONS = [SKOS + "definition", _OBO + "IAO_0000115", _DCT + "description"]
_DEFINITIONS += [_DC + "description", SKOS + "scopeNote", RDFS + "comment"]
_UP = (SKOS + "broader", _ISO + "broaderGeneric", _ISO + "broaderInstantial")
_DOWN = (SKOS + "narrower", _ISO + "narrowerGeneric", _ISO + "narrowerInstantial")


def read_triples(triples: Triples, into: Collector) -> None:
    place = Place(", ".join(triples.paths))
    for _, address in triples.links[OWL + "imports"]:
        into.note_import(place, _id(address))
    # An export states its language, and already holds the names and ids that would be derived.
    exported = triples.texts[SEMKIN + "language"]
    expressions = Expressions(triples)
    edges = list(_hierarchy(triples, expressions))
    ids = {iri: _id(iri) for iri in _concepts(triples, edges, place, into)}
    for id in ids.values():
        into.entries.setdefault(id, Entry())
    _read_texts(triples, ids, into)
    _read_lifecycle(triples, ids, into)
    if exported:
        into.language = exported[0][1]
    else:
        _derive_names(ids, into)
        _derive_aliases(triples.prefixes, ids, into)
    stated = dict.fromkeys([*edges, *_relations(triples, expressions, ids)])
    into.edges += [(_id(a), relation, _id(b), place) for a, relation, b in stated]
    defined = triples.links[OWL + "equivalentClass"]
    defined = [(c, node) for c, node in defined if node.startswith(BLANK_NODE)]
    for iri, node in defined + triples.links[OWL + "intersectionOf"]:
        for relation, target in expressions.implied(node) if iri in ids else ():
            if relation != "is_a":
                into.edges.append((ids[iri], relation, _id(target), place))
            elif target != iri:
                into.genera.append((ids[iri], _id(target), place))


def _id(iri: str) -> str:
    if iri.startswith(OWN_ID):
        return unquote(iri.removeprefix(OWN_ID))
    return short_id(iri).removeprefix(NO_BASE) or iri


def _hierarchy(triples: Triples, expressions: Expressions) -> Iterator[tuple[str, str, str]]:
    """Edges between named resources, with those that anonymous superclasses imply."""
    links = triples.links
    up = [edge for predicate in _UP for edge in links[predicate]]
    up += [(child, parent) for predicate in _DOWN for parent, child in links[predicate]]
    for child, parent in up or links[SKOS + "broaderTransitive"]:
        if not child.startswith(BUILT_IN) and not parent.startswith(BUILT_IN):
            yield child, "is_a", parent
    for child, parent in links[RDFS + "subClassOf"]:
        if not child.startswith(BUILT_IN):
            yield from ((child, *end) for end in expressions.implied(parent) if end[1] != child)


def _concepts(
    triples: Triples, edges: list[tuple[str, str, str]], place: Place, into: Collector
) -> list[str]:
    typed: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for subject, kind in triples.links[RDF + "type"]:
        typed[kind][subject] = None
    classes = typed[OWL + "Class"] | typed[RDFS + "Class"] | typed[OWL + "DeprecatedClass"]
    classes |= {child: None for child, _ in triples.links[RDFS + "subClassOf"]}
    classes = {iri: None for iri in classes if not iri.startswith(BUILT_IN)}
    terms = typed[SKOS + "Concept"]
    if len(terms) > 5 * len(classes) and (structural := classes.keys() - terms.keys()):
        # A thesaurus declares a few classes to describe its own entries.
        into.note(place, f"{len(structural):,} classes beside the SKOS concepts are skipped.")
        edges[:] = [edge for edge in edges if edge[0] not in structural]
        classes = {}
    # What is linked but not declared counts if it is the file's own, or if it holds siblings
    # together. A lone parent in another vocabulary is just a mapping.
    declared = terms | classes
    spaces = set(map(_namespace, declared))
    ends = Counter(iri for a, kind, b in edges for iri in (a, b) if kind == "is_a" or a in classes)
    labelled = triples.objects(*_NAMES)
    declared |= {
        iri: None
        for iri, count in ends.items()
        if count > 1 or iri in labelled or not spaces or _namespace(iri) in spaces
    }
    return [iri for iri in declared if not iri.startswith(BUILT_IN)]


def _namespace(iri: str) -> str:
    if (id := short_id(iri)) != iri:
        return id.partition(":")[0]
    return iri[: (max(iri.rfind("#"), iri.rfind("/")) + 1) or iri.rfind(":") + 1]


def _read_texts(triples: Triples, ids: dict[str, str], into: Collector) -> None:
    # SKOS-XL labels, and some publishers' definitions, are resources that hold the text.
    forms = triples.texts[XL + "literalForm"] + triples.texts[RDF + "value"]
    held = grouped((node, (text, language)) for node, text, language in forms)

    def literals(predicate: str) -> Iterator[tuple[str, str, str]]:
        indirect = [(s, *t) for s, node in triples.links[predicate] for t in held.get(node, ())]
        for subject, text, language in (*triples.texts[predicate], *indirect):
            if subject in ids:
                yield ids[subject], text, language

    for predicate, kind in _NAMES.items():
        for id, text, language in literals(predicate):
            into.entries[id].name(text, kind, language)
    for predicate in _DEFINITIONS:
        for id, text, language in literals(predicate):
            into.entries[id].define(text, language)
    for id, text, _ in literals(_IN_OWL + "hasOBONamespace"):
        into.entries[id].category = text
    for id, text, _ in literals(_IN_OWL + "hasAlternativeId"):
        into.aliases[text] = id
    for extra in EXTRAS:
        for id, text, _ in literals(SEMKIN + extra):
            read_extra(extra, text, id, into)


def _read_lifecycle(triples: Triples, ids: dict[str, str], into: Collector) -> None:
    replacements = triples.objects(_OBO + "IAO_0100001", _DCT + "isReplacedBy")
    flags = triples.texts[OWL + "deprecated"]
    retired = [iri for iri, flag, _ in flags if flag.strip().lower() in ("true", "1")]
    retired += [iri for iri, kind in triples.links[RDF + "type"] if kind == OWL + "DeprecatedClass"]
    for iri in retired:
        if iri in ids:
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
        space = _namespace(iri)
        if iri == id and space in short:
            into.aliases.setdefault(f"{short[space]}:{iri.removeprefix(space)}", id)


def _relations(
    triples: Triples, expressions: Expressions, ids: dict[str, str]
) -> Iterator[tuple[str, str, str]]:
    links = triples.links
    for a, b in links[SKOS + "related"]:
        yield min(a, b), "related_to", max(a, b)
    for part, whole in (*links[_ISO + "broaderPartitive"], *links[_DCT + "isPartOf"]):
        if part in ids and whole in ids:
            yield part, "part_of", whole
    for predicate in [p for p in links if not p.startswith((*BUILT_IN, _DCT, _DC, _ISO, _IN_OWL))]:
        if predicate.startswith(OWN_RELATION):
            name = unquote(predicate.removeprefix(OWN_RELATION))
        else:
            name = expressions.relation(predicate)
        yield from ((a, name, b) for a, b in links[predicate] if a in ids and b in ids)
