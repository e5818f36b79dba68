"""Files of pairs, perhaps rated, as `score` and `evaluate` read them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from semkin.engine.messages import Option
from semkin.loaders.files import Source
from semkin.loaders.tables.cells import NO_NUMBER, number_in
from semkin.loaders.tables.reader import Table, open_table
from semkin.loaders.tables.rows import SEPARATORS, Row

_SIDE_NOUNS = [
    "text", "sentence", "sent", "word", "term", "string", "question", "phrase", "concept",
    "document", "doc", "item", "name", "s", "w", "q",
]  # fmt: skip
_SIDES = [
    ("a", "b"),
    *((stem + left, stem + right) for stem in _SIDE_NOUNS for left, right in ("12", "ab")),
    ("#1 String", "#2 String"), ("left", "right"), ("first", "second"), ("premise", "hypothesis"),
    ("source", "target"), ("query", "document"), ("reference", "candidate"), ("question", "answer"),
    ("query", "answer"), ("query", "passage"), ("prompt", "response"), ("expected", "actual"),
    ("id1", "id2"),
]  # fmt: skip
_RATINGS = [
    "score", "rating", "gold", "gold score", "human", "human mean", "human score",
    "relatedness score", "similarity score", "relatedness", "simlex999", "mean", "label",
    "is duplicate", "is paraphrase", "paraphrase", "quality", "similarity", "sim",
]  # fmt: skip
_TRUTHS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}


class PairBatch(NamedTuple):
    lefts: list[str]
    rights: list[str]
    """Both are empty for a row that holds no pair."""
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
            pairs = [self.pair_in(row, "left without a score") or ("", "") for row in batch]
            yield PairBatch([left for left, _ in pairs], [right for _, right in pairs], batch)

    def pair_in(self, row: Row, fate: str) -> tuple[str, str] | None:
        """A row with no pair is counted, under its `fate`."""
        left, right = row.text(self.left), row.text(self.right)
        if self.table.is_total(row):
            self.table.leave(row, f"{fate} as a total")
        elif not (left and right):
            self.table.leave(row, f"{fate} for an empty side")
        else:
            return left, right
        return None


@contextmanager
def open_pairs(
    path: Source,
    a: str | None = None,
    b: str | None = None,
    rating: str | None = None,
    sheet: str | None = None,
    header: bool | None = None,
) -> Iterator[PairFile]:
    """Find the two sides by the user's choice, by their usual names, or as the only text."""
    known = [*(name for sides in _SIDES for name in sides), *_RATINGS]
    with open_table(
        path, known, chosen=[a, b, rating], header=header, sheet=sheet, separators=SEPARATORS + " "
    ) as table:
        yield PairFile(table, *_sides(table, a, b))


def read_rated_pairs(
    path: Source,
    a: str | None = None,
    b: str | None = None,
    rating: str | None = None,
    sheet: str | None = None,
    header: bool | None = None,
) -> RatedPairs:
    with open_pairs(path, a, b, rating, sheet, header) as pairs:
        table, rated = pairs.table, RatedPairs([], [], [])
        column = _rating_column(pairs, rating)
        for row in table:
            if not (pair := pairs.pair_in(row, "skipped")):
                continue
            cell = row.text(column)
            if cell.lower() in NO_NUMBER:
                table.leave(row, "skipped for want of a rating")
            elif (value := _rating_in(cell)) is None:
                raise table.error(f"the rating {cell[:40]!r} is not a number. Fix the row.", row)
            else:
                rated.lefts.append(pair[0])
                rated.rights.append(pair[1])
                rated.ratings.append(value)
    if not rated.ratings:
        raise table.error("there are no pairs with a rating. Is it the right file?")
    return rated


def rated_columns(table: Table, a: str | None, b: str | None, rating: str | None) -> list[str]:
    """The names of the two sides' columns and the ratings'."""
    pairs = PairFile(table, *_sides(table, a, b))
    return [table.columns[c] for c in (pairs.left, pairs.right, _rating_column(pairs, rating))]


def _sides(table: Table, a: str | None, b: str | None) -> tuple[int, int]:
    found = ((table.find([left], a), table.find([right], b)) for left, right in _SIDES)
    named = [(left, right) for left, right in found if left is not None and right is not None]
    named = [(left, right) for left, right in named if left != right or (a and b)]
    if len(set(named)) > 1:
        left, right = (table.columns[column] for column in named[0])
        taken = f"the pair is taken from {left!r} and {right!r}. Name other columns with "
        table.guessed(taken, Option("a"), " and ", Option("b"), ".")
    if named:
        return named[0]
    everything = list(range(len(table.columns)))
    is_plain = len(everything) == 2 and table.find([*_RATINGS, "id"]) is None
    texts = everything if is_plain else [c for c in everything if _is_text(table, c)]
    if len(texts) != 2 or a or b:
        raise table.ask("which two columns hold the pair? Give ", Option("a"), " and ", Option("b"))
    return texts[0], texts[1]


def _rating_column(pairs: PairFile, chosen: str | None) -> int:
    table = pairs.table
    others = set(range(len(table.columns))) - {pairs.left, pairs.right, table.find(["id"])}
    numeric = [column for column in others if not _is_text(table, column)]
    if table.find(_RATINGS, chosen) is None and 1 in (len(others), len(numeric)):
        return min(numeric or others)
    column = table.require(_RATINGS, chosen, "the ratings", Option("rating"))
    if chosen is None and {table.find([name]) for name in _RATINGS} - {None, column}:
        taken = f"the ratings are taken from {table.columns[column]!r}. Name another column with "
        table.guessed(taken, Option("rating"), ".")
    return column


def _is_text(table: Table, column: int) -> bool:
    cells = [row.text(column) for row in table.sample if not table.is_total(row)]
    cells = [cell for cell in cells if cell.lower() not in NO_NUMBER]
    return 2 * sum(_rating_in(cell) is None for cell in cells) >= max(len(cells), 1)


def _rating_in(cell: str) -> float | None:
    return _TRUTHS.get(cell.lower(), number_in(cell))
