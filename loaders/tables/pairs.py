"""Files of pairs, perhaps rated, as `score` and `evaluate` read them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from semkin.engine.messages import Option
from semkin.loaders.files import Source
from semkin.loaders.tables.reader import Table, number_in, open_table
from semkin.loaders.tables.rows import SEPARATORS, Row

_SIDE_NOUNS = [
    "text",
    "sentence",
    "sent",
    "word",
    "term",
    "string",
    "question",
    "phrase",
    "concept",
]
_SIDE_NOUNS += ["document", "doc", "item", "name", "s", "w", "q"]
_SIDES = [
    ("a", "b"),
    *((stem + left, stem + right) for stem in _SIDE_NOUNS for left, right in ("12", "ab")),
    ("#1 String", "#2 String"),
    ("left", "right"),
    ("first", "second"),
    ("premise", "hypothesis"),
    ("source", "target"),
    ("query", "document"),
    ("reference", "candidate"),
    ("id1", "id2"),
]
_RATINGS = ["score", "rating", "gold", "gold score", "human", "human mean", "human score"]
_RATINGS += ["relatedness score", "similarity score", "relatedness", "simlex999", "mean", "label"]
_RATINGS += ["is duplicate", "is paraphrase", "paraphrase", "quality", "similarity", "sim"]
_SUMS = ("total", "sum", "mean", "average")
_TRUTHS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}


class PairBatch(NamedTuple):
    lefts: list[str]
    rights: list[str]
    rows: list[Row]
    """Every cell, for writing out again."""


class RatedPairs(NamedTuple):
    lefts: list[str]
    rights: list[str]
    ratings: list[float]


@dataclass(frozen=True)
class PairFile:
    table: Table
    left: int
    right: int

    def batches(self, size: int = 20_000) -> Iterator[PairBatch]:
        rows = iter(self.table)
        while batch := list(islice(rows, size)):
            lefts = [row.cells[self.left] for row in batch]
            yield PairBatch(lefts, [row.cells[self.right] for row in batch], batch)


@contextmanager
def open_pairs(
    path: Source,
    a: str | None = None,
    b: str | None = None,
    rating: str | None = None,
    sheet: str | None = None,
) -> Iterator[PairFile]:
    """Find the two sides by the user's choice, by their usual names, or as the only text."""
    known = [a, b, rating, *(name for sides in _SIDES for name in sides), *_RATINGS]
    with open_table(path, known, sheet=sheet, separators=SEPARATORS + " ") as table:
        yield PairFile(table, *_sides(table, a, b))


def read_rated_pairs(
    path: Source,
    a: str | None = None,
    b: str | None = None,
    rating: str | None = None,
    sheet: str | None = None,
) -> RatedPairs:
    with open_pairs(path, a, b, rating, sheet) as pairs:
        table, rated = pairs.table, RatedPairs([], [], [])
        column = _rating_column(pairs, rating)
        for row in table:
            left, right = row.cells[pairs.left], row.cells[pairs.right]
            if not right and left.lower() in _SUMS:
                continue
            value = _rating_in(row.cells[column])
            if value is None:
                cell = row.cells[column][:40]
                raise table.error(f"the rating {cell!r} is not a number. Fix the row.", row)
            rated.lefts.append(left)
            rated.rights.append(right)
            rated.ratings.append(value)
    if not rated.ratings:
        raise table.error("there are no pairs below the header.")
    return rated


def _sides(table: Table, a: str | None, b: str | None) -> tuple[int, int]:
    for usual_a, usual_b in _SIDES:
        left, right = table.find([usual_a], a), table.find([usual_b], b)
        if left is not None and right is not None:
            return left, right
    everything = list(range(len(table.columns)))
    is_plain = len(everything) == 2 and table.find(_RATINGS) is None
    texts = everything if is_plain else [c for c in everything if _is_text(table, c)]
    if len(texts) != 2 or a or b:
        raise table.ask("which two columns hold the pair? Give ", Option("a"), " and ", Option("b"))
    return texts[0], texts[1]


def _rating_column(pairs: PairFile, chosen: str | None) -> int:
    table = pairs.table
    others = set(range(len(table.columns))) - {pairs.left, pairs.right}
    numeric = [column for column in others if not _is_text(table, column)]
    if table.find(_RATINGS, chosen) is None and 1 in (len(others), len(numeric)):
        return min(numeric or others)
    return table.require(_RATINGS, chosen, "the ratings", Option("rating"))


def _is_text(table: Table, column: int) -> bool:
    cells = table.cells(column)
    return 2 * sum(_rating_in(cell) is None for cell in cells) >= max(len(cells), 1)


def _rating_in(cell: str) -> float | None:
    return _TRUTHS.get(cell.lower(), number_in(cell))
