"""Tables of annotations, in which the rows that share an id are one set of concepts."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from unicodedata import normalize

from semkin.engine.data.collection import StoredItem
from semkin.loaders.collections.columns import ItemColumns
from semkin.loaders.collections.frequencies import NEVER, UNSTATED, Frequency, frequency_in, pooled
from semkin.loaders.tables.reader import Table
from semkin.loaders.tables.rows import Row

ConceptsAmong = Callable[[Iterable[str]], set[str]]
"""Picks out the strings that name a concept."""

_LIST_MARKS = " \t\"'[]"
_NOT = re.compile(r"(^|[|,;])\s*NOT\b", re.IGNORECASE)
_TRUE = ("true", "yes", "y", "1")


def sets_in(
    rows: list[Row], columns: ItemColumns, concepts_among: ConceptsAmong
) -> Iterator[tuple[StoredItem, list[Row]]]:
    """Each item with its rows. Its columns list their distinct values in those."""
    table, id, concept, kept = columns.table, columns.used_id, columns.concept, columns.kept()
    assert concept is not None
    members = _members({row.text(concept) for row in rows}, concepts_among)
    parse = cache(frequency_in)
    is_flag = columns.qualifier != table.find(["qualifier"])

    def frequency_of(row: Row) -> Frequency:
        qualifier = "" if columns.qualifier is None else row.cells[columns.qualifier]
        if _NOT.search(qualifier) or (is_flag and qualifier.lower() in _TRUE):
            return NEVER
        if columns.frequency is None:
            return UNSTATED
        if (frequency := parse(cell := row.text(columns.frequency))) is None:
            fix = "Write a share of up to 1, as in 3/12, 25%, 0.25 or HP:0040283."
            raise table.error(f"{cell[:40]!r} is no frequency. {fix}", row)
        return frequency

    groups: dict[str | int, list[Row]] = defaultdict(list)
    for place, row in enumerate(rows):
        groups[place if id is None else normalize("NFC", row.cells[id])].append(row)
    if id is not None:
        _doubt_like_ids(table, map(str, groups))
    for group in groups.values():
        evidence: dict[str, list[Frequency]] = defaultdict(list)
        for row in group:
            if not (listed := members[row.text(concept)]):
                table.leave(row, "with no concept")
            for member in listed:
                evidence[member].append(frequency_of(row))
        shares = {member: pooled(found) for member, found in evidence.items()}
        cells = {
            name: "|".join(dict.fromkeys(row.cells[column] for row in group if row.cells[column]))
            for name, column in kept.items()
        }
        present = tuple(member for member, share in shares.items() if share != 0)
        stated = {member: share for member, share in shares.items() if share is not None}
        yield StoredItem("" if id is None else group[0].cells[id], present, cells, stated), group


def _doubt_like_ids(table: Table, ids: Iterable[str]) -> None:
    """An id that is typed in two ways splits its item."""
    spellings: dict[str, str] = {}
    for id in ids:
        if (other := spellings.setdefault(normalize("NFKC", id).casefold().rstrip("."), id)) != id:
            pair = f"{other[:40]!r} and {id[:40]!r}"
            table.guessed(f"the ids {pair} are two items. If they are one, write them alike.")
            return


def _members(cells: set[str], concepts_among: ConceptsAmong) -> dict[str, list[str]]:
    """Split each cell, but never a name such as "Intellectual disability, mild"."""
    members = {cell: [cell] if cell else [] for cell in cells}
    for separator in (r"[|\n]", ";", ",", r"\s"):
        parts = {part for listed in members.values() for part in listed}
        splits = {
            part: list(filter(None, (p.strip(_LIST_MARKS) for p in re.split(separator, part))))
            for part in parts - concepts_among(parts)
        }
        if separator == r"\s":  # The words of an unknown name are no list.
            splits = {part: words for part, words in splits.items() if all(map(_is_code, words))}
        members = {
            cell: [piece for part in listed for piece in splits.get(part, [part])]
            for cell, listed in members.items()
        }
    return members


def _is_code(word: str) -> bool:
    return ":" in word or any(map(str.isdigit, word))
