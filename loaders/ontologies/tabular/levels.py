"""Which columns are the levels of a hierarchy, from the top down."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from semkin.loaders.ontologies.common import headings
from semkin.loaders.ontologies.tabular.codes import are_codes, are_serial_numbers, parents_by_code
from semkin.loaders.ontologies.tabular.picker import Picker

_FOR_NAME, _FOR_CODE = ("name", "title", "label"), ("code", "id", "number", "no")
_FOR_TEXT = ("description", "desc")
_HEADING = re.compile(f"(.+?)({'|'.join((*_FOR_NAME, *_FOR_CODE, *_FOR_TEXT))})?")
_RANK = re.compile(f"(sub|major|minor|broad|detailed|product)*({'|'.join(headings.FOR_RANK)})")
_LEAF = re.compile(f"(sub|detailed)*({'|'.join(headings.FOR_LEAF)})")
_LONGEST_NAME = 60


class Level(NamedTuple):
    name: int
    code: int | None = None
    is_guessed: bool = False
    """Whether only its cells, and not its heading, say that it is a level."""

    @property
    def columns(self) -> list[int]:
        return [self.name] if self.code is None else [self.code, self.name]


def chosen_levels(pick: Picker, chosen: Sequence[str]) -> list[Level]:
    """Either column of a level brings the other."""
    columns = list(map(pick.table.column, chosen))
    pairs = _candidates(pick, pick.free + columns).values()
    whole = {
        c: level
        for level in pairs
        if len({*level.columns} & {*columns}) == 1
        for c in level.columns
    }
    return _taken(pick, [whole.get(column, Level(column)) for column in columns])


def find_levels(pick: Picker) -> list[Level]:
    if staircase := _staircase(pick):
        return _taken(pick, list(map(Level, staircase)))
    candidates = _candidates(pick, pick.free)
    levels = _numbered(candidates)
    if len(levels) > 1:
        pick.take([c for c in pick.free if headings.FOR_LEVEL.fullmatch(pick.key(c))])
    else:
        paired = {level.code for level in candidates.values()}
        codes = set(pick.matching(headings.FOR_CODE, (" code",))) - paired
        if pick.matching(headings.FOR_PATH) or any(_hold_a_hierarchy(pick, c) for c in codes):
            return []
        levels = _ranks(pick, candidates)
    # A label is the lowest level itself, unless it is there to name codes.
    if levels and (_are_coded(pick, levels) or not pick.matching(headings.FOR_LABEL)):
        levels = _completed(pick, levels, candidates)
    return _taken(pick, levels) if len(levels) > 1 else []


def _taken(pick: Picker, levels: list[Level]) -> list[Level]:
    pick.take([column for level in levels for column in level.columns])
    return levels


def _staircase(pick: Picker) -> list[int]:
    """Columns of which each row fills just one: codes beside a title, or all of a bare table."""
    rows = [row.cells for row in pick.table.sample]
    codes = [c for c in pick.free if are_codes(cells := pick.cells(c)) and len(cells) < len(rows)]
    for columns in (codes, [] if pick.table.has_header else pick.free):
        if len(columns) > 1 and all(sum(bool(row[c]) for c in columns) == 1 for row in rows):
            return columns[::-1] if rows[0][columns[-1]] else columns
    return []


def _candidates(pick: Picker, columns: Iterable[int]) -> dict[str, Level]:
    """By the stem of their headings: "Family" and "Family Title" are one level's code and name."""
    by_stem: dict[str, dict[str, int]] = {}
    for column in sorted(columns):
        if parts := _HEADING.fullmatch(pick.key(column)):
            by_stem.setdefault(parts[1], {}).setdefault(parts[2] or "", column)
    found = {}
    for stem, endings in by_stem.items():
        bare = [endings[""]] if "" in endings else []
        names, codes, texts = (
            [endings[ending] for ending in usual if ending in endings]
            for usual in (_FOR_NAME, _FOR_CODE, _FOR_TEXT)
        )
        if bare and (names or texts) and are_codes(pick.cells(bare[0])):
            codes, bare = codes + bare, []
        if names := names + bare + (texts if codes or headings.FOR_LEVEL.fullmatch(stem) else []):
            found[stem] = Level(names[0], next(iter(codes), None))
    return found


def _numbered(candidates: dict[str, Level]) -> list[Level]:
    numbered: dict[int, Level] = {}
    for stem, level in candidates.items():
        if (match := headings.FOR_LEVEL.fullmatch(stem)) and match[2] in ("", "category"):
            numbered.setdefault(int(match[1]), level)
    return [numbered[number] for number in sorted(numbered)]


def _ranks(pick: Picker, candidates: dict[str, Level]) -> list[Level]:
    """Those with the usual names, and any with both a code and a name if they all nest."""

    def downwards(levels: list[Level]) -> list[Level]:
        # Whichever way round the columns stand, a lower level has more names.
        is_reversed = len(levels) > 1 and (
            pick.key(levels[0].name).startswith("sub")
            or (
                _count(pick, levels[0]) > _count(pick, levels[-1])
                and len(pick.cells(levels[-1].name)) == len(pick.table.sample)
            )
        )
        return levels[::-1] if is_reversed else levels

    ranks = [level for stem, level in candidates.items() if _RANK.fullmatch(stem)]
    coded = [level for level in candidates.values() if level.code is not None or level in ranks]
    coded = sorted(downwards(coded), key=lambda level: _count(pick, level))
    if len(coded) > max(len(ranks), 1) and all(_nests(pick, *pair) for pair in pairwise(coded)):
        return coded
    return downwards(ranks)


def _completed(pick: Picker, levels: list[Level], candidates: dict[str, Level]) -> list[Level]:
    """With the levels that are called "Item" or the like, or that divide the column before them."""
    others = {stem: level for stem, level in candidates.items() if level not in levels}
    others = {stem: level for stem, level in others.items() if level.name in pick.free}
    leaves = [level for stem, level in others.items() if _LEAF.fullmatch(stem)]
    if not _are_coded(pick, levels):  # Then an "Item" of 1, 2, 3 only numbers the rows.
        leaves = [leaf for leaf in leaves if not all(map(str.isdecimal, pick.cells(leaf.name)))]
    for leaf in sorted(leaves, key=lambda level: _count(pick, level)):
        is_finest = leaf == max(leaves, key=lambda level: _count(pick, level))
        if is_finest or _nests(pick, levels[-1], leaf):
            levels = [*levels, leaf]
    if len(levels) < 2 or _are_coded(pick, levels):
        return levels
    step = 1 if levels[0].name < levels[1].name else -1
    for stem, level in list(others.items())[::step]:
        if level in levels or stem in headings.NOT_LEVELS or not _are_names(pick, level):
            continue
        ends = [{column + step for column in above.columns} for above in levels]
        for place in (place for place, end in enumerate(ends, 1) if end & {*level.columns}):
            chain = [levels[place - 1], level, *levels[place : place + 1]]
            is_finer = _count(pick, *levels[:place], level) > _count(pick, *levels[:place])
            if is_finer and all(_nests(pick, *pair) for pair in pairwise(chain)):
                levels = [*levels[:place], level._replace(is_guessed=True), *levels[place:]]
    return levels


def _are_coded(pick: Picker, levels: list[Level]) -> bool:
    return all(are_codes(pick.cells(level.name)) for level in levels)


def _are_names(pick: Picker, level: Level) -> bool:
    cells = pick.cells(level.name)
    return not are_codes(cells) and all(
        len(cell) <= _LONGEST_NAME and any(map(str.isalpha, cell)) for cell in cells
    )


def _count(pick: Picker, *levels: Level) -> int:
    """How many different values these levels take together, where the last is filled."""
    columns = [column for level in levels for column in level.columns]
    rows = (row.cells for row in pick.table.sample if row.cells[levels[-1].name])
    return len({tuple(cells[column] for column in columns) for cells in rows})


def _nests(pick: Picker, upper: Level, lower: Level) -> bool:
    """Nearly every lower name has one upper name. "Other" may have several."""
    return _count(pick, upper, lower) <= 1.25 * _count(pick, lower)


def _hold_a_hierarchy(pick: Picker, column: int) -> bool:
    codes = set(pick.cells(column))
    return (
        bool(codes)
        and not are_serial_numbers(codes)
        and 2 * len(parents_by_code(codes)) >= len(codes)
    )
