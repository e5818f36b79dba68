"""Compare each of a row's fields with its counterpart. An empty one is no evidence."""

import re
from collections.abc import Sequence
from math import nan
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from semkin.engine.arrays.tables import Floats, Longs
from semkin.engine.matching.ranked import scores_of
from semkin.engine.measures.blend.ranking.ranker import Ranker

Cells = tuple[str, ...]
"""A row's fields."""

_AMOUNT = re.compile(
    r"(?:[A-Z]{0,2}[$€£¥₹]|USD|EUR|GBP|CHF)? ?"
    r"(?P<whole>-?(?:0|[1-9]\d{0,6}|[1-9]\d{0,2}(?P<gap>[,. '])\d{3}(?:(?P=gap)\d{3})*))"
    r"(?:(?P<point>[.,])(?P<part>\d+))? ?(?:[$€£¥₹%]|USD|EUR|GBP|CHF)?"
)
_SCIENTIFIC = re.compile(r"-?\d([.,]\d+)?[eE][+-]\d\d?")
_MOSTLY = 0.75
_MOST_WORDS = 9
_SAMPLE = 5000
_LEAST_SPREAD = 1e-4
_LACKING_LOSS = 0.1


def amount_in(cell: str) -> float:
    """A price, a year or a size, such as $1,299.00 or 1.299,00 €; or NaN.

    A leading zero, or eight digits in a row, make a code and not an amount.
    """
    text = " ".join(normalize("NFKC", cell).replace("−", "-").split()) if len(cell) < 40 else ""
    if _SCIENTIFIC.fullmatch(text):
        return float(text.replace(",", "."))
    if not (found := _AMOUNT.fullmatch(text)):
        return nan
    whole, part = found["whole"], found["part"] or ""
    is_thousands = found["point"] == "," and len(part) == 3 and 0 < len(whole.lstrip("-0")) <= 3
    if is_thousands:
        whole, part = whole + part, ""
    return float(re.sub(r"[,. ']", "", whole) + "." + part)


class Counterpart(NamedTuple):
    name: str
    places: Sequence[int]
    """The row's fields that are joined to make one side."""
    cells: Sequence[str]
    """By item, the other side."""
    is_indexed: bool = True
    """Whether it is part of the items' text."""


class FieldScore(NamedTuple):
    name: str
    left: str
    right: str
    likeness: float
    share: float
    """Its weight in the pair's score."""
    is_amount: bool


class _Field:
    """Amounts are alike as far as their ratio is small beside the spread of the target's."""

    def __init__(self, counterpart: Counterpart) -> None:
        self.name, self.places, self.cells, self.is_indexed = counterpart
        filled = list(filter(None, self.cells))
        sample = filled[:: 1 + len(filled) // _SAMPLE] or [""]
        self.is_amount = bool(np.isfinite([*map(amount_in, sample)]).mean() >= _MOSTLY)
        words = 1 if self.is_amount else np.mean([len(cell.split()) for cell in sample])
        self.weight = float(np.sqrt(np.clip(words, 1, _MOST_WORDS)))
        if self.is_amount:
            self._logs = _logs_of(self.cells)
            self._spread = max(_LEAST_SPREAD, np.nanstd(self._logs) / 2)

    def of(self, row: Cells) -> str:
        return "\n".join(filter(None, map(row.__getitem__, self.places)))

    def likeness(self, ranker: Ranker, own: list[str], rows: Longs, items: Longs) -> Floats:
        if self.is_amount:
            return np.asarray(np.exp(-abs(_logs_of(own)[rows] - self._logs[items]) / self._spread))
        lefts, rights = [own[row] for row in rows], [self.cells[item] for item in items]
        both = [at for at, pair in enumerate(zip(lefts, rights, strict=True)) if all(pair)]
        found = np.full(len(rows), nan)
        found[both] = scores_of(ranker, [lefts[at] for at in both], [rights[at] for at in both])
        return found


def _logs_of(cells: Sequence[str]) -> Floats:
    """Like a logarithm, but for zero and below too."""
    return np.asarray(np.arcsinh(100 * np.array([*map(amount_in, cells)], float)))


class Compared(NamedTuple):
    """By pair and field."""

    likeness: Floats
    """NaN where a side is empty."""
    shares: Floats
    trust: Floats
    """By pair: under 1 where fields are empty, and far under if those are most of the evidence."""

    @property
    def scores(self) -> Floats:
        """NaN for a pair with no field filled on both sides."""
        return np.asarray((np.nan_to_num(self.likeness) * self.shares).sum(axis=1))


class Fields:
    """A pair's score is the mean of its fields' likeness. A field of more words weighs more."""

    def __init__(self, ranker: Ranker, counterparts: Sequence[Counterpart]) -> None:
        self._ranker, self._fields = ranker, list(map(_Field, counterparts))
        self._weights = np.array([field.weight for field in self._fields])

    def query(self, row: Cells) -> str:
        """What to look for among the items' texts: words if there are any, and no amounts."""
        own = [(field, cell) for field in self._fields if (cell := field.of(row))]
        worded = [(field, cell) for field, cell in own if not field.is_amount]
        indexed = [(field, cell) for field, cell in worded if field.is_indexed]
        return "\n".join(cell for _, cell in indexed or worded or own)

    def compare(self, table: Sequence[Cells], rows: Longs, items: Longs) -> Compared:
        sides = [(field, list(map(field.of, table))) for field in self._fields]
        likeness = np.stack([f.likeness(self._ranker, own, rows, items) for f, own in sides], 1)
        asked = (np.array([[*map(bool, own)] for _, own in sides]).T[rows] * self._weights).sum(1)
        weights = np.isfinite(likeness) * self._weights
        total = weights.sum(axis=1)
        unasked = 1 - asked / self._weights.sum()
        trust = (1 - _LACKING_LOSS * (1 - total / asked)) * (1 - unasked**2)
        return Compared(likeness, weights / np.where(total, total, nan)[:, None], trust)

    def listed(self, table: Sequence[Cells], rows: Longs, items: Longs) -> list[list[FieldScore]]:
        """For each pair, the fields that both sides have."""
        likeness, shares, _ = self.compare(table, rows, items)
        return [
            [
                FieldScore(f.name, f.of(table[row]), f.cells[item], alike, share, f.is_amount)
                for f, alike, share in zip(self._fields, *own, strict=True)
                if share > 0
            ]
            for row, item, *own in zip(rows, items, likeness.tolist(), shares.tolist(), strict=True)
        ]
