"""Tell a table's header from the titles and comments above it, and from a first row of data."""

import re
from collections import Counter
from typing import NamedTuple

from semkin.loaders.tables.cells import number_in
from semkin.loaders.tables.rows import Row

MOST_TITLE_ROWS = 20


class Header(NamedTuple):
    """Places among a table's first rows."""

    place: int | None
    doubtful: int | None = None
    """A row that was taken for the header and could be data, or the other way round."""


def column_key(name: str) -> str:
    """What "Parent ID", "parent_id" and "parentId" have in common."""
    return "".join(filter(str.isalnum, name.casefold()))


def known_names(cells: list[str], keys: set[str]) -> int:
    return len(keys.intersection(column_key(cell) for cell in cells if len(cell) < 99))


def filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def may_be_comment(row: Row, keys: set[str]) -> bool:
    """A line such as "#version: 3", but not a header that starts with "#" nor a row of hashtags."""
    first = row.cells[0]
    if not first.startswith("#") or known_names(row.cells, keys) > 1:
        return False
    return filled(row) == 1 or bool(re.match(r"#+ \S|#\S+: ", first))


def is_like_data(comment: Row, head: list[Row]) -> bool:
    """With no header below it, a line that starts with "#" and has a row's shape is a row."""
    usual = _usual_fill(head) if head else 1
    is_setting = re.match(r"#+ ?[\w -]+: ", comment.cells[0])
    return usual == 1 or (filled(comment) == usual and not is_setting)


def find_header(head: list[Row], keys: set[str], is_certain: bool) -> Header:
    """`is_certain` says that there is one."""
    top, usual = head[:MOST_TITLE_ROWS], _usual_fill(head)
    fills = list(map(filled, top))
    enough = 1 if usual == 1 else max(2, usual // 2 + 1)
    first_full = next((place for place, fill in enumerate(fills) if fill >= enough), 0)
    # A known name may also be data: it is if its row holds a number or follows rows like itself.
    hits = [0 if any(map(_is_measure, r.cells)) else known_names(r.cells, keys) for r in top]
    named = [p for p, fill in enumerate(fills) if hits[p] > 1 or (hits[p] and fill >= enough)]
    widest = [p for p in named if fills[p] > max(fills[:p], default=0)]
    after_gap = [p for p in named if p and top[p].number > top[p - 1].number + 1]
    under_titles = [
        p
        for p in after_gap
        if is_certain or not _could_be_data(top[p]) or _are_titles(top[:p], head[p + 1 :])
    ]
    if widest or under_titles:
        place = max(sorted(widest + under_titles), key=lambda place: min(hits[place], 2))
        is_doubtful = not is_certain and _is_like_those_below(head[place], head[place + 1 :])
        return Header(place, place if is_doubtful else None)
    if is_certain or _heads_numbers(head[first_full], head[first_full + 1 :]):
        return Header(first_full)
    likeliest = next(iter(after_gap), first_full)
    could_head = len(head) > 1 and not any(map(_is_measure, head[likeliest].cells))
    return Header(None, likeliest if could_head else None)


def _usual_fill(rows: list[Row]) -> int:
    return Counter(map(filled, reversed(rows))).most_common(1)[0][0]


def _is_measure(cell: str) -> bool:
    """A number other than a year, which may head a column."""
    return number_in(cell) is not None and not re.fullmatch(r"(19|20)\d\d", cell)


def _is_wordy(row: Row) -> bool:
    return all(cell.isalpha() for cell in row.cells if cell)


def _could_be_data(heading: Row) -> bool:
    """Ordinary words, as "left" is and "text1", "b" and "id" are not."""
    return _is_wordy(heading) and all(len(cell) > 2 for cell in heading.cells if cell)


def _is_like_those_below(row: Row, below: list[Row]) -> bool:
    return filled(row) <= 2 and _could_be_data(row) and 2 * sum(map(_is_wordy, below)) > len(below)


def _are_titles(above: list[Row], below: list[Row]) -> bool:
    """Labels such as "Author:", or phrases and dates over a table of single words."""
    if all(
        row.cells[0].endswith(":") or filled(row) < _usual_fill(below or above) for row in above
    ):
        return True
    return not any(map(_is_wordy, above)) and all(map(_is_wordy, below))


def _heads_numbers(row: Row, below: list[Row]) -> bool:
    if any(number_in(cell) is not None for cell in row.cells):
        return False
    for column, heading in enumerate(row.cells):
        cells = [cell for other in below for cell in other.cells[column : column + 1] if cell]
        if heading and cells and all(number_in(cell) is not None for cell in cells):
            return True
    return False
