"""What a load would make of a file, found by giving its first rows to that load's own reader."""

import re
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

from semkin.api.facade import Semkin
from semkin.api.session import ontologies_under
from semkin.engine.data.collection import Collection, ItemLayout
from semkin.engine.errors import InputError, NotFoundError
from semkin.engine.knowledge.opened import Opened
from semkin.loaders.files import open_text, reading, suffix_of
from semkin.loaders.ontologies.common.options import OntologyOptions
from semkin.loaders.tables.reader import TABLE_SUFFIXES
from semkin.loaders.tables.table import Table, previewing

_HEAD = 1 << 14
_ANNOTATIONS = (".hpoa", ".gaf")
_PLAIN = ("", ".txt", ".text", ".md", ".markdown", ".rst", ".log")
_OUTLINE_LINE = re.compile(r"\s+\S|.+ > .")
_WORDS_IN_PROSE = 15
_HIERARCHY = {"parents", "children", "paths", "depths"}
_CODED = "codes that give the hierarchy"


def preview(
    kin: Semkin, path: Path, kind: str, options: dict[str, Any]
) -> tuple[Table | None, InputError | None]:
    """The table, if the file is one, and what keeps its columns from being understood.

    Any later error may come of the rows that were not read, and is left to the load itself.
    """
    if not _is_table(path):
        return None, None
    readers: dict[str, Callable[[], object]] = {
        "ontology": lambda: _read_ontology(path, options),
        "collection": lambda: _read_items(path, options, _layout(kin, options)),
        "corpus": lambda: _read_texts(path, options),
    }
    return _previewed(path, options, readers[kind])


def likely_kind(path: Path) -> str:
    if suffix_of(path) in _ANNOTATIONS:
        return "collection"
    if _is_table(path):
        table, _ = _previewed(path, {}, lambda: _read_ontology(path, {}))
        return "ontology" if table and _is_hierarchy(table) else "collection"
    if suffix_of(path) not in _PLAIN:
        return "ontology"
    lines = list(filter(str.strip, _head(path).splitlines()))
    if sum(len(line.split()) for line in lines) > _WORDS_IN_PROSE * len(lines):
        return "corpus"
    is_outline = 3 * sum(bool(_OUTLINE_LINE.match(line)) for line in lines) > len(lines)
    return "ontology" if is_outline else "collection"


def opened_collection(kin: Semkin, name: str) -> Opened[Collection]:
    ontology = ontologies_under(kin.info(name))
    opened = kin.scoring(ontology=ontology, collection=name).resources.collection
    assert opened is not None
    return opened


def _previewed(
    path: Path, options: dict[str, Any], read: Callable[[], object]
) -> tuple[Table | None, InputError | None]:
    problem = None
    with previewing() as tables:
        try:
            with reading([path], options.get("encoding"), options.get("sheet")):
                read()
        except InputError as error:
            problem = error
    table = tables[-1] if tables else None
    return table, None if table and table.roles else problem


def _is_hierarchy(table: Table) -> bool:
    """Running ids begin with each other, as a hierarchy's codes do. And any table of things may
    have a category, so levels count only if nothing else is there."""
    roles, ids = table.roles.values(), table.find(["id"])
    is_coded = any(role.endswith(_CODED) and at != ids for at, role in table.roles.items())
    levels = sum(role.startswith("level") for role in roles)
    is_of_levels = levels > 1 and len(roles) == len(table.columns) and "definitions" not in roles
    return is_coded or is_of_levels or not _HIERARCHY.isdisjoint(roles)


def _is_table(path: Path) -> bool:
    if suffix_of(path) == ".json":
        return bool(re.match(r'\s*\[\s*\{\s*"[^@]', _head(path)))
    return suffix_of(path) in (*TABLE_SUFFIXES, ".hpoa")


def _head(path: Path) -> str:
    with suppress(InputError, UnicodeDecodeError), open_text(path) as text:
        return text.read(_HEAD)
    return ""


def _among(options: dict[str, Any], kind: Any) -> dict[str, Any]:
    return {field.name: options[field.name] for field in fields(kind) if field.name in options}


def _read_ontology(path: Path, options: dict[str, Any]) -> None:
    from semkin.loaders.ontologies.reader import read_ontology

    # What is appended needs no hierarchy of its own.
    flat = {"flat": True} if options.get("append") else {}
    read_ontology([path], OntologyOptions(**_among(options | flat, OntologyOptions)))


def _layout(kin: Semkin, options: dict[str, Any]) -> ItemLayout:
    """An append reads columns as they were read before."""
    if options.get("append") and options.get("name"):
        with suppress(NotFoundError):
            return opened_collection(kin, options["name"]).whole.layout
    return ItemLayout()


def _read_items(path: Path, options: dict[str, Any], before: ItemLayout) -> None:
    from semkin.loaders.collections.columns import ColumnChoices
    from semkin.loaders.collections.items import ItemReader
    from semkin.loaders.collections.roster import Roster

    chosen = ColumnChoices(**_among(options, ColumnChoices))
    sheet, header = options.get("sheet"), options.get("header")
    ItemReader(Roster(None), chosen, before, sheet, header, set).read([path])


def _read_texts(path: Path, options: dict[str, Any]) -> None:
    from semkin.loaders.corpora.documents import FileReader

    reader = FileReader(options.get("text", ()), options.get("sheet"), options.get("header"))
    for _, passages in reader.documents([path]):
        deque(passages, maxlen=0)
