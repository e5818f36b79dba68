"""Tables, annotation files, folders and text files, as the items of a collection."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from semkin.engine.data.collection import StoredItem
from semkin.engine.data.inputs import Input
from semkin.engine.errors import InputError, LimitError
from semkin.engine.messages import Message, Option
from semkin.engine.progress import track
from semkin.engine.scoring.batches import LONGEST_TEXT
from semkin.loaders.corpora.documents import TEXT_COLUMNS, FileReader
from semkin.loaders.files import Source, open_text, suffix_of
from semkin.loaders.tables.lists import text_column
from semkin.loaders.tables.reader import Table, column_key, open_table
from semkin.loaders.tables.rows import Row

_ID_COLUMNS = ("id", "item_id", "database_id", "key", "identifier", "code", "sku")
_CONCEPT_COLUMNS = (
    "concepts", "concept", "concept_ids", "concept_id", "hpo_id", "hpo_ids", "hpo_terms", "go_id",
    "go_ids", "term_id", "term_ids",
)  # fmt: skip
_QUALIFIER = "qualifier"
_KNOWN_COLUMNS = (*_ID_COLUMNS, *_CONCEPT_COLUMNS, *TEXT_COLUMNS, "title", "name")
_HPOA_KEPT = ("disease_name",)
_GAF_COLUMNS = {"database": 0, "id": 1, "symbol": 2, _QUALIFIER: 3, "concept": 4, "name": 9}
_GAF_COLUMNS |= {"taxon": 12}
_ENDS_IN_ID = re.compile(r"(?i:[\W_]id)$|[a-z]I[dD]$")
_LIST_MARKS = " \t\"'[]"
_MOST_NAMED = 5
_OR_ANOTHER_ID = Message(", or name another column with ", Option("id"), ".")


@dataclass
class ItemReader:
    """Gathers items from any number of sources. The first six fields are the user's choices."""

    id: str | None
    text: Sequence[str]
    concept: str | None
    keep: Sequence[str] | None
    sheet: str | None
    header: bool | None
    concepts_among: Callable[[Iterable[str]], set[str]]
    """Picks out the strings that name a concept."""
    numbers: Iterator[int] = field(default_factory=lambda: count(1))
    """Ids for items that come with none."""
    items: dict[str, StoredItem] = field(default_factory=dict)
    _skipped: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    @property
    def notes(self) -> list[str]:
        return [
            f"Skipped {len(places):,} {why}: {'; '.join(places[:_MOST_NAMED])}"
            + ("; ..." if len(places) > _MOST_NAMED else ".")
            for why, places in self._skipped.items()
        ]

    def read(self, sources: Sequence[Source]) -> None:
        """A text file that is named alone has an item a line. One of several is one item."""
        finder = FileReader(self.text or [c for c in (self.concept, self.id) if c])
        for source in sources:
            for path, name, is_table in finder.files(Path(source)):
                is_named = path == Path(source)
                if suffix_of(path) == ".gaf":
                    self.add_table(_gaf_table(path))
                elif is_table or suffix_of(path) == ".hpoa":
                    known = [self.id, *self.text, self.concept, *(self.keep or ()), *_KNOWN_COLUMNS]
                    with open_table(path, known, header=self.header, sheet=self.sheet) as table:
                        self.add_table(table)
                elif is_named and len(sources) == 1:
                    self._add_lines(path)
                else:
                    # A folder's own name is left out, unless it tells two folders apart.
                    id = name.partition("/")[2] if len(sources) == 1 else name
                    with open_text(path) as file:
                        self.add(id, file.read(LONGEST_TEXT + 1).strip(), {}, str(path))
        if finder.skipped:
            self._skipped["that are neither text nor tables"] += finder.skipped

    def add(self, id: str | None, given: Input, columns: dict[str, str], place: str) -> None:
        if is_numbered := id is None:
            id = str(next(self.numbers))
        if not given:
            self._skipped["with no text or concept"].append(place)
        elif not id:
            raise InputError(f"{place}: the id is empty. Fill it in", _OR_ANOTHER_ID)
        elif id in self.items:
            fault = f"{place}: an earlier item has the id {id[:40]!r} too."
            raise InputError(fault, " Give each its own", _OR_ANOTHER_ID)
        elif len(given) > LONGEST_TEXT:
            raise LimitError(f"{place} has over {LONGEST_TEXT:,} characters. Load it in parts.")
        else:
            self.items[id] = StoredItem(id, given, columns, is_numbered=is_numbered)

    def add_table(self, table: Table) -> None:
        id = table.find(_ID_COLUMNS, self.id)
        if id is None and table.has_header and _ENDS_IN_ID.search(table.columns[0]):
            id = 0
        concept = table.find(_CONCEPT_COLUMNS, self.concept)
        if self.concept is None and (self.text or table.find(["text"]) is not None):
            concept = None
        if concept is not None:
            self._add_sets(table, None if id == concept and not self.id else id, concept)
            return
        texts = [table.column(name) for name in self.text]
        if not texts:
            usual = table.find(TEXT_COLUMNS)
            texts = [text_column(table, None) if usual is None else usual]
        kept = self._kept(table, [id, *texts] if len(texts) == 1 else [id])
        for row in track(table, "Reading items"):
            cells = row.cells
            text = "\n".join(filter(None, (cells[column] for column in texts)))
            columns = {name: cells[column] for name, column in kept.items()}
            self.add(None if id is None else cells[id], text, columns, table.place(row))

    def _add_lines(self, path: Path) -> None:
        with open_text(path) as lines:
            for number, line in enumerate(track(lines, "Reading items"), 1):
                if text := line.strip():
                    self.add(None, text, {}, f"{path}, line {number}")

    def _kept(self, table: Table, used: list[int | None]) -> dict[str, int]:
        """The columns to hand back, each under a name of its own."""
        is_hpoa = {"databaseid", "diseasename", "hpoid"} <= set(map(column_key, table.columns))
        names = _HPOA_KEPT if self.keep is None and is_hpoa else self.keep
        if names is None:
            chosen = [column for column in range(len(table.columns)) if column not in used]
        else:
            chosen = [table.column(name) for name in names]
        kept: dict[str, int] = {}
        for column in chosen:
            name = table.columns[column] or str(column + 1)
            while name in kept:
                name += "_"
            kept[name] = column
        return kept

    def _add_sets(self, table: Table, id: int | None, concept: int) -> None:
        """Rows with the same id are one item, whose columns list their distinct values."""
        qualifier = table.find([_QUALIFIER])
        kept = self._kept(table, [id, concept, qualifier])
        groups: dict[str, tuple[Row, list[dict[str, None]]]] = {}
        for row in track(table, "Reading items"):
            if qualifier is not None and "NOT" in row.cells[qualifier].upper().split("|"):
                self._skipped["rows marked NOT"].append(f"row {row.number}")
                continue
            key = str(next(self.numbers)) if id is None else row.cells[id]
            if key not in groups:
                groups[key] = row, [{} for _ in range(1 + len(kept))]
            for values, column in zip(groups[key][1], (concept, *kept.values()), strict=True):
                if row.cells[column]:
                    values[row.cells[column]] = None
        members = self._members({cell for _, (cells, *_) in groups.values() for cell in cells})
        for key, (row, (cells, *others)) in groups.items():
            concepts = tuple(dict.fromkeys(member for cell in cells for member in members[cell]))
            columns = {name: "|".join(values) for name, values in zip(kept, others, strict=True)}
            self.add(key, concepts, columns, table.place(row))

    def _members(self, cells: set[str]) -> dict[str, list[str]]:
        """Split each cell, but never a name such as "Intellectual disability, mild"."""
        members = {cell: [cell] for cell in cells}
        for separator in (r"[|\n]", ";", ",", r"\s"):
            parts = {part for listed in members.values() for part in listed}
            splits = {
                part: list(filter(None, (p.strip(_LIST_MARKS) for p in re.split(separator, part))))
                for part in parts - self.concepts_among(parts)
            }
            if separator == r"\s":  # The words of an unknown name are no list.
                splits = {
                    part: words for part, words in splits.items() if all(map(_is_code, words))
                }
            members = {
                cell: [piece for part in listed for piece in splits.get(part, [part])]
                for cell, listed in members.items()
            }
        return members


def _is_code(word: str) -> bool:
    return ":" in word or any(map(str.isdigit, word))


def _gaf_table(path: Path) -> Table:
    """The Gene Ontology's annotation format: tabs, no header, and comments after "!"."""

    def rows() -> Iterator[Row]:
        with open_text(path) as lines:
            for number, line in enumerate(lines, 1):
                cells = line.split("\t")
                if line.startswith("!") or not line.strip():
                    continue
                if len(cells) <= max(_GAF_COLUMNS.values()):
                    raise InputError(
                        f"{path}, line {number}: {len(cells)} columns, where GAF has 15 or 17 "
                        "between tabs. Get a whole copy of the file."
                    )
                yield Row(number, [cells[column].strip() for column in _GAF_COLUMNS.values()])

    return Table(path, list(_GAF_COLUMNS), True, "\t", [], rows())
