"""How often an item has a concept, in the forms that HPO's annotation files use."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple
from unicodedata import normalize

from semkin.loaders.tables.cells import NO_NUMBER, number_in, share_in
from semkin.loaders.tables.reader import column_key

_HPO_TERMS = {
    ("HP:0040280", "Obligate"): 1.0,
    ("HP:0040281", "Very frequent"): 0.895,
    ("HP:0040282", "Frequent"): 0.545,
    ("HP:0040283", "Occasional"): 0.17,
    ("HP:0040284", "Very rare"): 0.025,
    ("HP:0040285", "Excluded"): 0.0,
}
"""The middle of the range that defines each term."""
_SHARES = {column_key(name): share for names, share in _HPO_TERMS.items() for name in names}
_COUNT = re.compile(r"(\d{1,9})\s*(?:/|of)\s*(\d{1,9})")


class Frequency(NamedTuple):
    share: float | None
    """None where a row affirms the pair, and does not say how often."""
    cases: int = 0
    """How many were looked at, if the share is a count."""


UNSTATED, NEVER = Frequency(None), Frequency(0.0)


def frequency_in(cell: str) -> Frequency | None:
    """None if the cell is no frequency."""
    # "None" may as well mean never.
    if cell.lower() in NO_NUMBER - {"none"}:
        return UNSTATED
    cell = normalize("NFKC", cell)
    if count := _COUNT.fullmatch(cell):
        found, cases = map(int, count.groups())
        return Frequency(found / cases, cases) if cases and found <= cases else None
    share = _SHARES.get(column_key(cell), share_in(cell))
    return Frequency(share) if share is not None and 0 <= share <= 1 else None


def are_frequencies(cells: Sequence[str]) -> bool:
    """Whether a column holds shares, perhaps with slips, and not tallies or words like "daily"."""
    counts = Counter(filter(None, cells))
    others = [cell for cell in counts if frequency_in(cell) is None]
    has_tallies = any((number_in(cell) or 0) > 1 for cell in others)
    return not has_tallies and 2 * sum(counts[cell] for cell in others) < max(counts.total(), 1)


def pooled(rows: Sequence[Frequency]) -> float | None:
    """One share for the rows about one pair. It is 0 only if none of them affirms the pair."""
    if len(rows) == 1:
        return rows[0].share
    counts = [(share, cases) for share, cases in rows if cases and share is not None]
    if any(share for share, _ in counts):
        return fmean(*zip(*counts, strict=True))
    if shares := [share for share, _ in rows if share]:
        return fmean(shares)
    return None if UNSTATED in rows else 0.0
