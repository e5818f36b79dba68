"""Tables, annotation files, folders and text files, as the items of a collection."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from semkin.engine.data.collection import ItemLayout, StoredItem
from semkin.engine.data.inputs import Input
from semkin.engine.errors import LimitError
from semkin.engine.messages import Option
from semkin.engine.progress import Step, track
from semkin.engine.scoring.batches import LONGEST_TEXT
from semkin.loaders.collections.columns import ColumnChoices, ItemColumns, known_headings
from semkin.loaders.collections.gaf import GAF_KEPT, GAF_START, gaf_table
from semkin.loaders.collections.roster import Roster, check_length
from semkin.loaders.collections.sets import ConceptsAmong, sets_in
from semkin.loaders.corpora.sources import TABLES, SourceFile, files_in, refuse_options, report_use
from semkin.loaders.files import Source, open_text, suffix_of
from semkin.loaders.notes import note
from semkin.loaders.tables.lists import read_lines
from semkin.loaders.tables.reader import Table, column_key, open_table
from semkin.loaders.tables.rows import SEPARATORS, Row

MOST_ROWS = 3_000_000
"""In one source, all of which is held in memory."""
_TABLES = (*TABLES, ".hpoa", ".gaf")
_PATH = "path"
"""As the choice of id: the names of text files."""


@dataclass
class ItemReader:
    """Gathers items from any number of sources into a roster."""

    roster: Roster
    chosen: ColumnChoices
    before: ItemLayout
    """How the collection's earlier sources were read."""
    sheet: str | None
    header: bool | None
    concepts_among: ConceptsAmong

    def __post_init__(self) -> None:
        self.layout = self.before
        self._has_table = self._has_sets = self._has_header = self._has_files = False

    def read(self, sources: Sequence[Source]) -> None:
        """A text file that is named alone has an item a line. One of several is one item."""
        skipped: list[str] = []
        is_alone = len(sources) == 1
        for file in (file for source in sources for file in files_in(source, skipped, _TABLES)):
            start = self._first_line(file)
            if suffix_of(file.path) == ".gaf" or start.startswith(GAF_START):
                self.add_table(table := gaf_table(file.path), GAF_KEPT)
                table.report()
            elif self._is_table(file) or self._is_known_header(start):
                self._read_table(file.path)
            elif is_alone and not (file.is_in_folder or self.before.whole_files or self.chosen.id):
                self._read_lines(file.path)
            else:
                self._read_whole(file, is_alone)
        if skipped:
            self.roster.skipped["that are neither text nor tables"] += skipped

    def add(self, id: str | None, given: Input, place: str) -> None:
        if id is None or self.chosen.numbered:
            self.roster.add_numbered(StoredItem("", given, {}), place)
        else:
            self.roster.add_chosen(StoredItem(id, given, {}), place)

    def add_table(self, table: Table, usually_kept: list[str] | None = None) -> None:
        rows = list(_without_totals(table))
        keep = usually_kept if self.before.keep is None else self.before.keep
        before = replace(self.before, keep=keep)
        columns = ItemColumns.of(table, rows, self.chosen, before)
        self.layout = columns.remembered(self.chosen, self.layout)
        self._has_table = True
        self._has_sets |= columns.concept is not None
        if columns.concept is None:
            found = _texts_in(rows, columns, max(len(columns.texts), len(before.text)) > 1)
        else:
            found = sets_in(rows, columns, self.concepts_among)
        if columns.used_id is not None and columns.id_is == "guessed":
            self.roster.expect(row.cells[columns.used_id] for row in rows)
        used = absent = 0
        for item, own in found:
            place = table.place(own[0])
            if columns.used_id is None:
                self.roster.add_numbered(item, place)
            elif columns.id_is == "chosen":
                self.roster.add_chosen(item, place)
            else:
                self.roster.add_guessed(item, place, columns.name(columns.used_id))
            if item.input:
                used += sum(columns.concept is None or bool(r.text(columns.concept)) for r in own)
                absent += sum(not share for share in item.frequencies.values())
        report_use(table, used, len(rows), columns.roles())
        if absent:
            fate = "marked NOT or with a frequency of 0, and so stored as absent"
            note(f"{table.path}: {absent:,} of the annotations are {fate}.", "absences")

    def check_options(self) -> None:
        """Once all is read, refuse any option that nothing had a use for."""
        chosen = self.chosen
        if not self._has_table:
            id = None if self._has_files and chosen.id == _PATH else chosen.id
            refuse_options(
                "a table", id=id, text=chosen.text, concept=chosen.concept, keep=chosen.keep
            )
        if not self._has_sets:
            refuse_options("a table of concepts", frequency=chosen.frequency)
        if not self._has_header:
            refuse_options("a table in a file", header=self.header, sheet=self.sheet)

    def _first_line(self, file: SourceFile) -> str:
        """Empty where its name says what a file is, and for a pipe, which is read only once."""
        if file.is_in_folder or self._is_table(file) or not file.path.is_file():
            return ""
        with open_text(file.path) as text:
            return text.readline(10_000)

    def _is_table(self, file: SourceFile) -> bool:
        chosen = self.chosen
        has_columns = chosen.text or chosen.concept or chosen.id not in (None, _PATH) or self.header
        return suffix_of(file.path) in _TABLES or bool(has_columns and not file.is_in_folder)

    def _is_known_header(self, line: str) -> bool:
        """Whether it names the columns of the collection's earlier tables."""
        before = self.before
        names = {column_key(name) for name in (before.id, *before.text, before.concept) if name}
        cells = set(map(column_key, re.split(f"[{SEPARATORS}]", line)))
        return bool(names) and names <= cells and not any(map(str.isdigit, names))

    def _read_table(self, path: Path) -> None:
        known, chosen = known_headings(self.chosen, self.before), self.chosen.names()
        with open_table(path, known, chosen=chosen, header=self.header, sheet=self.sheet) as table:
            self._has_header = True
            self.add_table(table)

    def _read_lines(self, path: Path) -> None:
        for number, text in _held(read_lines(path), path):
            self.add(None, text, f"{path}, line {number}")

    def _read_whole(self, file: SourceFile, is_alone: bool) -> None:
        with open_text(file.path) as opened:
            text, place = opened.read(LONGEST_TEXT + 1), str(file.path)
        check_length(text, place)  # Stripped, what was cut off might pass for whole.
        text = text.strip()
        # A folder's own name is left out, unless it tells two folders apart.
        short = file.name.partition("/")[2] if is_alone and file.is_in_folder else file.name
        self._has_files = True
        self.layout = replace(self.layout, whole_files=True)
        if self.chosen.id == _PATH:
            self.layout = replace(self.layout, id=_PATH, id_is="chosen")
        if self.chosen.numbered or (self.layout.id, self.layout.id_is) == (_PATH, "chosen"):
            self.add(file.name if self.roster.has(file.name) else short, text, place)
        else:
            self.roster.add_file([short, file.name], text, place)


def _held(rows: Iterable[Step], path: object) -> Iterator[Step]:
    for count, row in enumerate(track(rows, "Reading items"), 1):
        if count > MOST_ROWS:
            raise LimitError(
                f"{path} has over {MOST_ROWS:,} rows. Split it, and load the later parts with ",
                Option("append", True),
                ".",
            )
        yield row


def _without_totals(table: Table) -> Iterator[Row]:
    for row in _held(table, table.path):
        if table.is_total(row):
            table.leave(row, "skipped as a total")
        else:
            yield row


def _texts_in(
    rows: list[Row], columns: ItemColumns, has_fields: bool
) -> Iterator[tuple[StoredItem, list[Row]]]:
    id, kept = columns.used_id, columns.kept()
    for row in rows:
        texts, spans, start = [], {}, 0
        for column in columns.texts:
            if text := row.text(column):
                texts.append(text)
                spans[columns.name(column)] = start, start + len(text)
                start += len(text) + 1
        cells = {name: row.cells[column] for name, column in kept.items()}
        item = StoredItem("" if id is None else row.cells[id], "\n".join(texts), cells)
        yield item._replace(spans=spans) if has_fields else item, [row]
