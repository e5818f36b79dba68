"""Read an ontology from files of any supported format, which is told by their contents."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

from semkin.engine.data.draft import Draft
from semkin.engine.errors import InputError, offer
from semkin.engine.messages import Message, Option
from semkin.loaders.files import PARQUET_START, SHEET_STARTS, as_text, open_bytes, suffix_of
from semkin.loaders.ontologies.common import headings
from semkin.loaders.ontologies.common.collector import Collector, Place
from semkin.loaders.ontologies.common.drafting import drafted
from semkin.loaders.ontologies.common.naming import primary_language, relation_name
from semkin.loaders.ontologies.common.options import OntologyOptions
from semkin.loaders.ontologies.common.reading import Reading, report
from semkin.loaders.ontologies.common.safe_xml import checked_xml, declared_encoding
from semkin.loaders.ontologies.obo.flat import read_obo
from semkin.loaders.ontologies.obo.graphs import read_obo_graphs
from semkin.loaders.ontologies.rdf.concepts import read_triples
from semkin.loaders.ontologies.rdf.owl_xml import add_owl_xml
from semkin.loaders.ontologies.rdf.triples import RDF, Triples, check_contexts
from semkin.loaders.ontologies.structured.graphs import is_node_link, read_graph, read_node_link
from semkin.loaders.ontologies.structured.nested import flat_records, read_nested
from semkin.loaders.ontologies.structured.outline import read_lines
from semkin.loaders.ontologies.tabular.columns import find_columns
from semkin.loaders.ontologies.tabular.layouts import TableLayouts
from semkin.loaders.ontologies.wordnet.database import packaged_irregulars, read_wordnet
from semkin.loaders.ontologies.wordnet.lmf import Wordnets
from semkin.loaders.tables.matches import is_file
from semkin.loaders.tables.reader import TABLE_SUFFIXES, Table, column_key, open_table, table_of
from semkin.loaders.tables.rows import parse_json

_HEAD = 1 << 16
_COMMENTS = r"\s*+(?:#.*+\s*+)*+"
_OBO_LINE = re.compile(r"^(\[Term\][ \t]*$|format-version:)", re.MULTILINE | re.IGNORECASE)
_XML_START = re.compile(r"\s*<(\?xml|!DOCTYPE|!--|[\w.:-]+(\s|>\s*<\w+[\s>]))")
_TURTLE = re.compile(
    _COMMENTS + r"(@prefix|@base|(?i:prefix\s+\S*:|base)\s*<|(<\S*>|_:\S+)\s+[<a])"
)
_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{"\]])')
_JSON_LINES = re.compile(r"\s*\{.*\}[ \t]*\n\s*\{")
_OWL_TEXT = re.compile(_COMMENTS + r"(Prefix|Ontology)(\(|: )")
_RDF_SYNTAXES = {".ttl": "trig", ".trig": "trig", ".nt": "trig", ".nq": "nq", ".n3": "n3"}
_FORMATS = {".obo": "OBO", ".owl": "OWL", ".owx": "OWL/XML", ".rdf": "RDF/XML", ".xml": "XML"}
_FORMATS |= {".xlsx": "a spreadsheet", ".ods": "a spreadsheet", ".parquet": "Parquet"}


def read_ontology(
    sources: Sequence[Any], options: OntologyOptions | None = None, stored: Draft | None = None
) -> Draft:
    """Read files or networkx graphs as one ontology, or as additions to a `stored` one.

    A WordNet database folder is read alone.
    """
    options = options or OntologyOptions()
    if not sources:
        raise InputError("There is nothing to load. Name a file.")
    if len(sources) == 1 and not stored and is_file(sources[0]) and Path(sources[0]).is_dir():
        draft = _read_folder(Path(sources[0]), options)
    else:
        draft = _OntologyReader(options, stored).read(sources)
    return completed(draft, options)


def completed(draft: Draft, options: OntologyOptions) -> Draft:
    """Apply what holds for a draft from any source."""
    present = sorted({relation for _, relation, _ in draft.relations})
    for wanted in {*map(relation_name, options.relations)} - {"is_a"}:
        if wanted not in present:
            raise InputError(f"No edge has the relation {wanted!r}. {offer(wanted, present)}")
        draft.is_a += [(a, b) for a, relation, b in draft.relations if relation == wanted]
    if draft.language == "en" and not draft.irregular:
        draft.irregular = packaged_irregulars()
    return draft


def _read_folder(folder: Path, options: OntologyOptions) -> Draft:
    database = next((f for f in (folder, folder / "dict") if (f / "data.noun").exists()), None)
    if database is None:
        raise InputError(f"{folder} is not a WordNet database folder. Name the files in it.")
    draft = read_wordnet(database)
    draft.language = primary_language(options.language or draft.language)
    counts = {"synsets": len(draft.concepts), "pointers": len(draft.is_a) + len(draft.relations)}
    report([Reading(str(folder), "a WordNet database", used=Counter(counts))], options, draft)
    return draft


class _OntologyReader:
    def __init__(self, options: OntologyOptions, stored: Draft | None) -> None:
        self._options, self._stored = options, stored
        self._is_flat = options.flat or stored is not None
        self._into = Collector()
        self._triples = Triples()
        self._tables = TableLayouts(options, self._into, self._is_flat)
        self._wordnets = Wordnets(self._into)

    def read(self, sources: Sequence[Any]) -> Draft:
        for source in sources:
            if is_file(source):
                with open_bytes(source) as data:
                    self._read_file(data, os.fspath(source))
            elif hasattr(source, "is_multigraph"):
                read_graph(source, self._options, self._into)
            else:
                kind = type(source).__name__
                raise InputError(f"A {kind} cannot be loaded. Give a path or a networkx graph.")
        if self._triples.paths:
            read_triples(self._triples, self._into)
            self._triples = Triples()
        self._wordnets.finish(self._options.flat)
        self._tables.finish()
        draft = drafted(self._into, self._options, self._stored)
        if not draft.concepts:
            names = ", ".join(str(s) if is_file(s) else "the graph" for s in sources)
            raise InputError(f"{names}: there are no live concepts. Is this the right file?")
        return draft

    def _read_file(self, data: IO[bytes], path: str) -> None:
        start, suffix = data.read(200), suffix_of(path)
        if start.startswith((*SHEET_STARTS, PARQUET_START)):
            return self._read_table(data, path)
        with as_text(data, path, encoding=declared_encoding(start)) as stream:
            head = stream.read(_HEAD)
            is_table = suffix in TABLE_SUFFIXES and suffix not in _FORMATS
            is_table &= not any(sign.match(head) for sign in (_XML_START, _OBO_LINE, _TURTLE))
            is_table &= not _is_outline(head)
            text = "" if is_table else head + stream.read()
        if not head.strip() and not text.strip():
            raise InputError(f"{path} is empty. Check that it is the right file.")
        if is_table or _JSON_LINES.match(head):
            self._read_table(data, path)
        elif _XML_START.match(head):
            self._read_xml(text, path)
        elif _JSON_START.match(head) or suffix in (".json", ".jsonld"):
            self._read_json(text, path)
        elif _OBO_LINE.search(head):
            read_obo(text, path, self._into)
        elif _OWL_TEXT.match(head):
            raise InputError(
                f"{path} is OWL in functional or Manchester syntax. Save it as RDF/XML, Turtle or "
                "OWL/XML, with Protégé or `robot convert`."
            )
        elif _TURTLE.match(head) or suffix in _RDF_SYNTAXES:
            self._triples.parse(text, _RDF_SYNTAXES.get(suffix, "trig"), path)
        elif suffix in _FORMATS:
            raise InputError(f"{path} is not {_FORMATS[suffix]}. Check that it is the right file.")
        elif (
            _has_header(head)
            or self._options.columns()
            or not read_lines(text, path, self._options, self._into)
        ):
            self._read_table(data, path)
        return None

    def _read_xml(self, text: str, path: str) -> None:
        if re.match(r"\s*(<\?xml.*?>\s*)?<(!doctype\s+)?html", text[:200], re.IGNORECASE):
            raise InputError(f"{path} is a web page. Download the raw ontology file instead.")
        document = checked_xml(text, path)
        if document.root == "LexicalResource":
            self._wordnets.read(document, path)
        elif document.root == "Ontology":
            add_owl_xml(document, path, self._triples)
        elif document.root == "RDF" or RDF in text[:_HEAD]:
            self._triples.parse(document.content, "rdf", path)
        else:
            raise InputError(
                f"{path} is XML of the kind <{document.root}>, but only RDF/XML, OWL/XML and "
                "WN-LMF can be read. Convert it to one of those, or to a table."
            )

    def _read_json(self, text: str, path: str) -> None:
        document = parse_json(text, path)
        items = document if isinstance(document, list) else [document]
        keys = {key for item in items if isinstance(item, dict) for key in item}
        if keys & {"@context", "@graph", "@id"}:
            check_contexts(document, path)
            self._triples.parse(text, "jsonld", path)
        elif "graphs" in keys and isinstance(document, dict):
            read_obo_graphs(document, path, self._into)
        elif is_node_link(document):
            read_node_link(document, path, self._options, self._into)
        elif records := flat_records(document, self._options):
            table = table_of(records, path)
            reading = self._tables.read(table)
            table.report()
            if isinstance(document, dict) and (beside := _keys_beside(records, document)):
                reading.left.update(dict.fromkeys(map(repr, beside), 0))
        else:
            read_nested(document, path, self._options, self._into, self._is_flat)

    def _read_table(self, data: IO[bytes], path: str) -> None:
        options = self._options
        known, header = [*headings.KNOWN, *options.columns()], options.header
        if header is None:
            with open_table(path, known, header=True, sheet=options.sheet, data=data) as table:
                header = table.is_keyed or _is_header(table, options)
            if not header and options.columns():
                fix = Message("if it has one, give ", Option("header", True), ".")
                self._into.note(Place(path), Message("read with no header; ", fix))
        with open_table(path, known, header=header, sheet=options.sheet, data=data) as table:
            self._tables.read(table).options.update(("header", "sheet"))


def _keys_beside(records: list[dict[str, Any]], document: dict[str, Any]) -> list[str]:
    """The other keys of an object that holds the records."""
    others = [key for key, value in document.items() if value is not records]
    return others if len(others) < len(document) else []


def _has_header(head: str) -> bool:
    """Whether one of the first lines has two cells that are the usual names of columns."""
    known = set(headings.KNOWN)
    return any(
        len(known.intersection(map(column_key, re.split(r"[,;|\t]", line)))) > 1
        for line in head.split("\n")[:20]
    )


def _is_outline(head: str) -> bool:
    """Some lines are indented, and none has a second cell."""
    has_cells = re.search(r"\S *\t|^[^,;\n]*+[,;].*+\n[^,;\n]*+[,;]", head, re.MULTILINE)
    return bool(re.search(r"^[ \t]+\S", head, re.MULTILINE)) and not has_cells


def _is_header(table: Table, options: OntologyOptions) -> bool:
    """Headings such as product_name are known only once they are taken apart."""
    words = {word for name in table.columns for word in re.findall(r"[^\W\d_]+", name.casefold())}
    keys = set(map(column_key, table.columns))
    chosen = {column_key(name) for name in options.columns() if not name.isdigit()}
    if chosen or keys.intersection(headings.KNOWN):
        return True
    if any(re.search(r">|^\d[\d.-]*$", name) for name in table.columns):
        return False
    columns = find_columns(table, OntologyOptions())
    return bool(
        words & {"id", "parent", "code", "path"} or columns.levels or columns.parent is not None
    )
