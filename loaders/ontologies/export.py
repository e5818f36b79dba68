"""Write an ontology as a table, as SKOS Turtle or as a networkx graph. Each loads back equal."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any
from urllib.parse import quote

from semkin.engine.data.draft import Concept, Draft
from semkin.engine.data.ontology import Ontology
from semkin.engine.errors import ConflictError, InputError
from semkin.engine.messages import Message, Option
from semkin.engine.progress import track
from semkin.loaders.files import Source, open_bytes, suffix_of
from semkin.loaders.ontologies.common.extras import EXTRAS, extras_of
from semkin.loaders.ontologies.common.naming import grouped, short_id
from semkin.loaders.ontologies.rdf.concepts import OWN_ID
from semkin.loaders.ontologies.rdf.edges import OWN_RELATION
from semkin.loaders.ontologies.rdf.triples import BUILT_IN, NO_BASE, OWL, RDF, SEMKIN, SKOS
from semkin.loaders.ontologies.wordnet.database import packaged_irregulars
from semkin.loaders.output import create_bytes
from semkin.loaders.tables.reader import open_table
from semkin.loaders.tables.rows import NOT_AVAILABLE
from semkin.loaders.tables.writer import TABLE_ENDINGS, WRITERS, TableOutput

_HEADER = ("id", "label", "parents", "synonyms", "definition", "language")
_IRI = re.compile(r"(https?://[\w.-]+/|urn:)[\w/.~:@!$&'()*+,;=?-]*(#[\w/.~:-]*)?")


def export(ontology: Ontology, path: Source, replace: bool = False) -> None:
    """The file's name picks the format. Only an earlier export is written over unasked."""
    if suffix_of(path) not in (*WRITERS, ".ttl"):
        raise InputError(f"{path}: which format is wanted? End the name in .ttl, {TABLE_ENDINGS}.")
    if not replace and Path(path).is_file() and not _is_export(path):
        fix = Message("Add ", Option("replace", True), ", or choose another name.")
        raise ConflictError(f"{path} exists. ", fix)
    draft = _facts(ontology)
    if suffix_of(path) == ".ttl":
        with create_bytes(path) as file:
            _write_skos(draft, file)
    else:
        rows = _table(draft)
        TableOutput(path, inputs=()).write(next(rows), rows)


def to_networkx(ontology: Ontology) -> Any:
    """A MultiDiGraph whose edges lead from child to parent, keyed "is_a" or by another relation."""
    import networkx

    draft = _facts(ontology)
    graph = networkx.MultiDiGraph(language=draft.language, obsolete=_obsolete(draft))
    for concept, extras in extras_of(draft):
        label, synonyms = concept.names[0], _synonyms(concept)
        graph.add_node(
            concept.id,
            label={label.language: label.text} if label.language else label.text,
            synonyms=synonyms if synonyms.keys() - {""} else synonyms.get("", []),
            definition=concept.definition,
            **extras,
        )
    graph.add_edges_from((child, parent, "is_a", {}) for child, parent in draft.is_a)
    graph.add_edges_from((a, b, relation, {}) for a, relation, b in draft.relations)
    return graph


def _is_export(path: Source) -> bool:
    with open_bytes(path) as data:
        head = data.read(500)
        if not head or SEMKIN.encode() in head:
            return True
        with suppress(InputError), open_table(path, header=True, data=data) as table:
            return tuple(table.columns[: len(_HEADER)]) == _HEADER
    return False


def _facts(ontology: Ontology) -> Draft:
    """Without the irregular forms that any English ontology is given on loading."""
    draft = ontology.draft()
    if draft.language == "en" and set(draft.irregular) == set(packaged_irregulars()):
        draft.irregular = []
    return draft


def _obsolete(draft: Draft) -> list[str]:
    return [alias for alias, id in draft.aliases.items() if id is None]


def _synonyms(concept: Concept) -> dict[str, list[str]]:
    return grouped((name.language, name.text) for name in concept.names[1:])


def _table(draft: Draft) -> Iterator[list[str]]:
    parents = grouped(draft.is_a)
    relations = grouped((a, f"{relation} {b}") for a, relation, b in draft.relations)
    records = []
    for concept, extras in extras_of(draft):
        label = concept.names[0]
        lists = {_heading("synonyms", tag): texts for tag, texts in _synonyms(concept).items()}
        lists |= {"parents": parents.get(concept.id, []), **extras}
        lists["relations"] = relations.get(concept.id, [])
        records.append(
            {"id": concept.id, _heading("label", label.language): label.text}
            | {"definition": concept.definition, "language": draft.language}
            | {heading: _cell(items) for heading, items in lists.items() if items}
        )
    records += [{"id": id, "obsolete": "true"} for id in _obsolete(draft)]
    others = {heading for record in records for heading in record}.difference(_HEADER)
    header = [*_HEADER, *sorted(others, key=lambda heading: (heading in EXTRAS, heading))]
    yield header
    for record in track(records, "Exporting"):
        yield [record.get(heading, "") for heading in header]


def _heading(name: str, language: str) -> str:
    return f"{name}@{language}" if language else name


def _cell(items: list[str]) -> str:
    """Items between bars, or as JSON if one might be taken for a list or for a missing value."""
    if any(re.search(r"[\r\n|;,]|^[\[\s]|\s$", item) or item in NOT_AVAILABLE for item in items):
        return json.dumps(items, ensure_ascii=False)
    return "|".join(items)


def _write_skos(draft: Draft, file: IO[bytes]) -> None:
    import pyoxigraph as ox

    def triples() -> Iterator[ox.Triple]:
        for subject, predicate, value, language in _statements(draft):
            node: ox.NamedNode | ox.Literal
            if language is None:
                node = ox.NamedNode(value)
            else:
                node = ox.Literal(value, language=language or None)
            yield ox.Triple(ox.NamedNode(subject), ox.NamedNode(predicate), node)

    prefixes = {"skos": SKOS, "owl": OWL, "semkin": SEMKIN}
    prefixes |= {"id": OWN_ID, "relation": OWN_RELATION}
    content = ox.serialize(triples(), format=ox.RdfFormat.TURTLE, prefixes=prefixes)
    file.write(content or b"")


def _statements(draft: Draft) -> Iterator[tuple[str, str, str, str | None]]:
    """Subject, predicate, object, and a literal's language or else None."""
    scheme, is_a, main = SEMKIN + "scheme", RDF + "type", draft.language
    parents = grouped(draft.is_a)
    relations = grouped((a, (quote(relation), b)) for a, relation, b in draft.relations)
    yield scheme, is_a, SKOS + "ConceptScheme", None
    yield scheme, SEMKIN + "language", main, ""
    for concept, extras in track(extras_of(draft), "Exporting", len(draft.concepts)):
        iri = _iri(concept.id)
        yield iri, is_a, SKOS + "Concept", None
        yield iri, SKOS + ("inScheme" if concept.id in parents else "topConceptOf"), scheme, None
        for place, name in enumerate(concept.names):
            kind = "altLabel" if place else "prefLabel"
            yield iri, SKOS + kind, name.text, name.language or main
        if concept.definition:
            yield iri, SKOS + "definition", concept.definition, main
        for parent in parents.get(concept.id, ()):
            yield iri, SKOS + "broader", _iri(parent), None
        for relation, target in relations.get(concept.id, ()):
            yield iri, OWN_RELATION + relation, _iri(target), None
        for extra, values in extras.items():
            yield from ((iri, SEMKIN + extra, value, "") for value in values)
    for id in _obsolete(draft):
        yield _iri(id), is_a, SKOS + "Concept", None
        yield _iri(id), OWL + "deprecated", "true", ""


def _iri(id: str) -> str:
    """An id that is an IRI stays one, unless the reader would take it for something else."""
    is_plain = id.isascii() and _IRI.fullmatch(id) and short_id(id) == id
    if is_plain and not id.startswith((*BUILT_IN, SEMKIN, NO_BASE)):
        return id
    return OWN_ID + quote(id, safe=":")
