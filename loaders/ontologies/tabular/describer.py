"""All that a table's row says about its concept, other than its place in the hierarchy."""

from semkin.loaders.ontologies.common.collector import LABEL, Collector, Place
from semkin.loaders.ontologies.common.extras import EXTRAS, read_extra
from semkin.loaders.ontologies.common.naming import items_in, primary_language, relation_name
from semkin.loaders.ontologies.tabular.columns import Columns
from semkin.loaders.ontologies.tabular.references import References
from semkin.loaders.tables.reader import Table
from semkin.loaders.tables.rows import NOT_AVAILABLE

_TRUE = ("true", "yes", "y", "1", "x", "obsolete", "deprecated")


class Describer:
    def __init__(
        self, table: Table, columns: Columns, into: Collector, references: References
    ) -> None:
        self._columns, self._into, self._references = columns, into, references
        self._noted: set[tuple[str, str]] = set()
        # Commas separate synonyms only in a column that has no surer separator.
        self._separators = {
            column: "\n|;" if set("".join(table.cells(column))) & set("\n|;") else "\n|;,"
            for column, _, _ in columns.names
        }
        for column, kind, _ in columns.names:
            cells = table.cells(column) if kind != LABEL and "," in self._separators[column] else []
            if listed := next((c for c in cells if "," in c and not c.startswith('["')), None):
                doubt = f"commas are taken to separate synonyms, as in {listed[:60]!r}."
                into.note(Place(str(table.path)), f"{doubt} If they do not, use bars in one cell.")
        if (languages := columns.others.get("language")) is not None:
            tags = set(map(primary_language, table.cells(languages))) - {""}
            into.language = tags.pop() if len(tags) == 1 else None

    def describe(self, id: str, cells: list[str], place: Place) -> None:
        columns, entry = self._columns, self._into.entries[id]
        others = {name: cells[column] for name, column in columns.others.items() if cells[column]}
        language, known = others.get("language", ""), len(entry.names)
        for column, kind, tag in columns.names:
            if (cell := cells[column]) and (kind == LABEL or cell not in NOT_AVAILABLE):
                for text in [cell] if kind == LABEL else items_in(cell, self._separators[column]):
                    entry.name(text, kind, tag or language)
        if 0 < known < len(entry.names):
            self._check_repeat(id, known, place)
        for column, tag in columns.definitions:
            entry.define(cells[column], tag or language)
        for column, relation in columns.links.items():
            if cells[column]:
                self._references.link(id, relation, cells[column], place, False)
        if others:
            self._read_others(id, others, place)

    def _check_repeat(self, id: str, known: int, place: Place) -> None:
        names = self._into.entries[id].names
        first, again = names[0], names[known]
        label = again.text.casefold()
        is_label = again.kind == LABEL and again.language == first.language
        if is_label and label != first.text.casefold() and (id, label) not in self._noted:
            self._noted.add((id, label))
            message = f"{id!r} is both {first.text!r} and {again.text!r}; both names are kept."
            self._into.note(place, message, "ids with two labels")

    def _read_others(self, id: str, others: dict[str, str], place: Place) -> None:
        for extra in EXTRAS:
            for value in items_in(others.get(extra, "")):
                read_extra(extra, value, id, self._into)
        for item in items_in(others.get("relations", "")):
            relation, _, target = item.partition(" ")
            self._into.relate(id, relation_name(relation), target.strip(), place)
        if others.get("obsolete", "").lower() in _TRUE:
            self._into.retire(id, items_in(others.get("replaced_by", "")))
