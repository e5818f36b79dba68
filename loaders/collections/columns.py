"""What each column of a table is for: as the user says, as it was before, or by its name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from semkin.engine.data.collection import IdTrust, ItemLayout
from semkin.engine.messages import Option
from semkin.loaders.collections.frequencies import are_frequencies
from semkin.loaders.corpora.sources import TEXT_COLUMNS, doubt_other_text, headings_of
from semkin.loaders.tables.lists import text_column
from semkin.loaders.tables.reader import Table
from semkin.loaders.tables.rows import Row

_IDS = ("id", "item_id", "database_id", "key", "identifier", "code", "sku")
_ENDS_IN_ID = re.compile(r"(?i:[\W_]id)$|[a-z]I[dD]$")
_HEADINGS = ("subject", "title", "headline", "heading", "summary", "short_description")
_BODIES = (*TEXT_COLUMNS, "details")
_CONCEPTS = (
    "concepts", "concept", "concept_ids", "concept_id", "hpo_id", "hpo_ids", "hpo_terms", "go_id",
    "go_ids", "term_id", "term_ids",
)  # fmt: skip
_HPOA = ("database_id", "disease_name", "hpo_id")


@dataclass(frozen=True)
class ColumnChoices:
    """The user's options. Columns are named or numbered."""

    id: str | None = None
    numbered: bool = False
    text: Sequence[str] = ()
    concept: str | None = None
    frequency: str | None = None
    keep: Sequence[str] | None = None

    def names(self) -> list[str | None]:
        return [self.id, *self.text, self.concept, self.frequency, *(self.keep or ())]


def known_headings(chosen: ColumnChoices, before: ItemLayout) -> list[str | None]:
    usual = [*_IDS, *_CONCEPTS, *_BODIES, "subject", "title", "name"]
    return [*chosen.names(), before.id, *before.text, before.concept, *usual]


@dataclass
class ItemColumns:
    """The places of a table's columns, by what they are for."""

    table: Table
    id: int | None = None
    id_is: IdTrust = "guessed"
    texts: list[int] = field(default_factory=list)
    concept: int | None = None
    qualifier: int | None = None
    frequency: int | None = None
    keep: list[int] | None = None

    @classmethod
    def of(cls, table: Table, rows: list[Row], chosen: ColumnChoices, before: ItemLayout) -> Self:
        columns = cls(table)
        columns._find_content(chosen, before)
        columns._find_id(rows, chosen, before)
        if columns.concept is not None:
            columns.qualifier = table.find(["qualifier", "negation", "negated"])
            columns._find_frequency(rows, chosen, before)
        elif not chosen.text and not before.text:
            others = set(range(len(table.columns))) - {columns.id, *columns.texts}
            doubt_other_text(table, sorted(others))
        if chosen.keep is not None:
            columns.keep = list(map(table.column, chosen.keep))
        elif before.keep is not None:
            columns.keep = columns._recalled(*before.keep)
        return columns

    @property
    def used_id(self) -> int | None:
        return None if self.id_is == "ignored" else self.id

    def kept(self) -> dict[str, int]:
        """The columns to hand back, each under a name of its own."""
        # Fields that are joined into one text are also handed back, each by itself.
        texts = self.texts if len(self.texts) == 1 else []
        used = {self.used_id, *texts, self.concept, self.qualifier, self.frequency}
        others = [column for column in range(len(self.table.columns)) if column not in used]
        usual = self._recalled("disease_name") if self._is_hpoa() else others
        kept: dict[str, int] = {}
        for column in usual if self.keep is None else self.keep:
            name = self.name(column)
            while name in kept:
                name += "_"
            kept[name] = column
        return kept

    def name(self, column: int) -> str:
        return self.table.columns[column] or str(column + 1)

    def roles(self) -> dict[str, Sequence[int]]:
        single = {
            "ids from" if self.id_is == "chosen" else "ids guessed to be in": self.used_id,
            "concepts from": self.concept,
            "NOT from": self.qualifier,
            "frequencies from": self.frequency,
        }
        kept = [column for column in self.kept().values() if column not in self.texts]
        roles: dict[str, Sequence[int]] = {r: [at] for r, at in single.items() if at is not None}
        return roles | {"text from": self.texts, "kept": kept}

    def remembered(self, chosen: ColumnChoices, before: ItemLayout) -> ItemLayout:
        """The layout from now on: a guess fills only its gaps, and a choice overrides it."""
        id, concept, frequency = (
            None if at is None else self.name(at) for at in (self.id, self.concept, self.frequency)
        )
        layout = before
        if chosen.id or chosen.numbered or before.id is None:
            layout = replace(layout, id=id, id_is=self.id_is)
        if chosen.text or chosen.concept or not (before.text or before.concept):
            layout = replace(layout, text=list(map(self.name, self.texts)), concept=concept)
        if chosen.frequency:
            layout = replace(layout, frequency=frequency)
        if chosen.keep is not None:
            layout = replace(layout, keep=list(map(self.name, self.keep or ())))
        return layout

    def _recalled(self, *names: str | None) -> list[int]:
        """Those of some columns that this table has."""
        table = self.table
        found = (
            table.columns.index(n) if n in table.columns else table.find([n]) for n in names if n
        )
        return [column for column in found if column is not None]

    def _is_hpoa(self) -> bool:
        return len(self._recalled(*_HPOA)) == len(_HPOA)

    def _find_content(self, chosen: ColumnChoices, before: ItemLayout) -> None:
        table = self.table
        if chosen.text or chosen.concept:
            self.texts = list(dict.fromkeys(map(table.column, chosen.text)))
            self.concept = table.find((), chosen.concept)
        elif concepts := self._recalled(before.concept):
            self.concept = concepts[0]
        elif texts := self._recalled(*before.text):
            is_whole = len(texts) == len(before.text)
            self.texts = texts if is_whole else list(dict.fromkeys(texts + self._usual_texts()))
        elif table.find(["text"]) is None and table.find(_CONCEPTS) is not None:
            self.concept = table.find(_CONCEPTS)
        else:
            self.texts = self._usual_texts() or [text_column(table, None)]

    def _usual_texts(self) -> list[int]:
        """A heading and a body. A name is a heading only where it is described."""
        table = self.table
        body = table.find(_BODIES)
        is_described = body is not None and body == table.find(["description"])
        heading = table.find([*_HEADINGS, *["name", "product_name"] * is_described])
        return [column for column in (heading, body) if column is not None]

    def _find_id(self, rows: list[Row], chosen: ColumnChoices, before: ItemLayout) -> None:
        table = self.table
        if chosen.id:
            self.id, self.id_is = table.column(chosen.id), "chosen"
            return
        if recalled := self._recalled(before.id):
            self.id, self.id_is = recalled[0], before.id_is
        else:
            self.id = table.find(["database_id"] if self._is_hpoa() else _IDS)
            if self.id is None:
                self.id = self._column_named_like_ids(rows, chosen)
            if self.id == self.concept:
                self.id = None
            # A column that is called just "id" says what it is, and so does a format's own.
            if self.id is not None and (self.id == table.find(["id"]) or self._is_hpoa()):
                self.id_is = "chosen"
        if chosen.numbered:
            self.id_is = "ignored"
        elif self.id is not None and self.id_is == "guessed" and self.concept is None:
            ids = [row.cells[self.id] for row in rows if any(map(row.text, self.texts))]
            if len(set(ids) - {""}) < len(ids):
                self.id_is = "ignored"
                doubt = f"{headings_of(table, [self.id])} has blanks or repeats, so items are"
                table.guessed(doubt, " numbered. Name their ids with ", Option("id"), ".")

    def _column_named_like_ids(self, rows: list[Row], chosen: ColumnChoices) -> int | None:
        """Past the first column, "customer_id" may only refer to something else.

        But with one concept a row, that is what gathers the rows into sets.
        """
        names, concept = self.table.columns, self.concept
        found = [c for c, name in enumerate(names) if c != concept and _ENDS_IN_ID.search(name)]
        has_one_a_row = concept is not None and not names[concept].lower().endswith("s")
        if found and (found[0] == 0 or has_one_a_row):
            return found[0]
        for column in () if chosen.numbered else found:
            if len({row.cells[column] for row in rows} - {""}) == len(rows):
                doubt = f"items are numbered. If {names[column][:40]!r} holds their ids, give "
                self.table.guessed(doubt, Option("id", names[column]), ".")
                break
        return None

    def _find_frequency(self, rows: list[Row], chosen: ColumnChoices, before: ItemLayout) -> None:
        table = self.table
        if chosen.frequency:
            self.frequency = table.column(chosen.frequency)
        elif recalled := self._recalled(before.frequency):
            self.frequency = recalled[0]
        elif (usual := table.find(["frequency"])) is not None:
            if self._is_hpoa() or are_frequencies([row.text(usual) for row in rows]):
                self.frequency = usual
            else:
                table.guessed(
                    f"{headings_of(table, [usual])} holds more than shares such as 3/12, 25% or "
                    "0.25, so it is not read as frequencies."
                )
