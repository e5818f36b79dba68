"""For each row of paths, levels or depths, the steps from a root down to its concept."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from semkin.loaders.ontologies.common.name_tree import path_separator
from semkin.loaders.ontologies.common.naming import folded
from semkin.loaders.ontologies.tabular.codes import are_codes
from semkin.loaders.ontologies.tabular.columns import Columns
from semkin.loaders.ontologies.tabular.levels import Level
from semkin.loaders.tables.rows import NOT_AVAILABLE

DASHES = {"", "-", "–", "—"}
"""What people write in a cell that has no value."""
DEPTH = re.compile(r"[0-9]{1,4}")


class Step(NamedTuple):
    name: str
    code: str = ""


Route = list[Step]


def routes_of(rows: list[list[str]], columns: Columns) -> list[Route]:
    labels = ["" if columns.label is None else cells[columns.label] for cells in rows]
    if columns.path is not None:
        paths = [cells[columns.path] for cells in rows]
        separator = path_separator(paths)
        split = (separator.split(path) if separator else [path] for path in paths)
        routes = [[Step(name.strip()) for name in names if name.strip()] for names in split]
    elif columns.levels:
        top, *lower = columns.levels
        # An empty top level repeats the row above, which "N/A" does not mean.
        steps = [_steps(rows, level, DASHES | NOT_AVAILABLE) for level in lower]
        routes = list(_filled_down(zip(_steps(rows, top, DASHES), *steps, strict=True)))
    else:
        return list(_by_depth([cells[columns.depth or 0] for cells in rows], labels))
    # A route either ends in the row's own concept, or says where that concept is filed.
    is_own = [bool(r) and r[-1].name == label for r, label in zip(routes, labels, strict=True)]
    may_be_ids = columns.path is not None or are_codes([r[-1].name for r in routes if r])
    if 2 * sum(is_own) > len(rows) or (may_be_ids and _is_closed(list(filter(None, routes)))):
        return routes
    return [
        [*route, Step(label)] if label and not own else route
        for route, label, own in zip(routes, labels, is_own, strict=True)
    ]


def are_local(routes: list[Route]) -> bool:
    """Whether the codes start again in each level or under each parent, and so are no ids."""
    meanings: dict[str, tuple[str, tuple[str, ...]]] = {}
    for route in routes:
        for depth, (name, code) in enumerate(route):
            meaning = folded(name), tuple(step.code for step in route[:depth])
            first = meanings.setdefault(code, meaning)
            if code and first[0] != meaning[0] and first[1] != meaning[1]:
                return True
    return False


def with_full_codes(route: Route) -> Route:
    codes = [step.code or step.name for step in route]
    return [Step(s.name, s.code and ".".join(codes[:end])) for end, s in enumerate(route, 1)]


def _steps(rows: list[list[str]], level: Level, empty: set[str]) -> list[Step | None]:
    """A code's name may be written on only one of its rows."""
    pairs = [(cells[level.name], "" if level.code is None else cells[level.code]) for cells in rows]
    pairs = [(name * (name not in empty), code * (code not in empty)) for name, code in pairs]
    names = {code: name for name, code in reversed(pairs) if name}
    return [
        Step(name or names.get(code, code), code) if name or code else None for name, code in pairs
    ]


def _is_closed(routes: list[Route]) -> bool:
    """Whether each route has one row, and so has its parent, as with paths of ids such as 1/4/7."""
    known = {(), *map(tuple, routes)}
    return len(known) > len(routes) and all(tuple(route[:-1]) in known for route in routes)


def _filled_down(rows: Iterator[tuple[Step | None, ...]]) -> Iterator[Route]:
    """Empty cells on the left repeat the row above, as merged cells and staircases do."""
    above: list[Step | None] = []
    for steps in rows:
        first = next((level for level, step in enumerate(steps) if step), None)
        if first is None:
            yield []
            continue
        above = [*above[:first], *[None] * (first - len(above)), *steps[first:]]
        route = list(filter(None, above))
        # A short branch may be padded with its last code and name.
        yield [s for s, up in zip(route, [None, *route], strict=False) if not (s.code and s == up)]


def _by_depth(depths: list[str], labels: list[str]) -> Iterator[Route]:
    route: list[tuple[int, str]] = []
    for cell, label in zip(depths, labels, strict=True):
        if label and DEPTH.fullmatch(cell):
            route = [step for step in route if step[0] < int(cell)] + [(int(cell), label)]
            yield [Step(name) for _, name in route]
        else:
            yield []
