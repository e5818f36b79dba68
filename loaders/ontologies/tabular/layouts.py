"""Ontologies in tables of any layout, with concepts and edges in one file or in several."""

import re
from collections import defaultdict
from collections.abc import Iterator

from semkin.engine.errors import InputError
from semkin.engine.messages import Message, Option
from semkin.engine.progress import track
from semkin.loaders.ontologies.common.collector import LABEL, Collector, Place
from semkin.loaders.ontologies.common.name_tree import NameTree, Node, path_separator
from semkin.loaders.ontologies.common.naming import items_in, relation_name
from semkin.loaders.ontologies.common.options import OntologyOptions
from semkin.loaders.ontologies.tabular.codes import are_serial_numbers, parents_by_code
from semkin.loaders.ontologies.tabular.columns import Columns, find_columns
from semkin.loaders.ontologies.tabular.describer import Describer
from semkin.loaders.ontologies.tabular.references import References
from semkin.loaders.tables.reader import Table
from semkin.loaders.tables.rows import Row


class TableLayouts:
    """Read each table, then `finish`: a row may refer to a concept in a later row or file."""

    def __init__(self, options: OntologyOptions, into: Collector) -> None:
        self._options, self._into = options, into
        self._references = References(into)
        self._codes: defaultdict[str, list[tuple[str, Place]]] = defaultdict(list)
        self._codes_are_ids = False
        self._has_hierarchy = options.flat
        self._unsettled: InputError | None = None

    def read(self, table: Table) -> None:
        columns = find_columns(table, self._options)
        tracked = track(table, "Reading rows", every=10_000)
        rows = (row for row in tracked if row.cells != table.columns)  # The header may recur.
        if not table.sample:
            raise table.error("there are no rows below the header. Is it the right file?")
        if columns.levels or columns.path is not None or _is_outline(table, columns):
            self._has_hierarchy = True
            self._read_nested(table, columns, rows)
        else:
            self._has_hierarchy |= columns.parent is not None or bool(columns.links)
            self._unsettled = self._unsettled or _unsettled(table)
            self._read_keyed(table, columns, rows)

    def finish(self) -> None:
        is_needed = not self._has_hierarchy and not self._into.edges
        if self._codes and (is_needed or self._options.code):
            is_needed &= not self._link_by_code()
        if is_needed and self._unsettled:
            raise self._unsettled
        self._references.resolve({code: found[0][0] for code, found in self._codes.items()})

    def _read_keyed(self, table: Table, columns: Columns, rows: Iterator[Row]) -> None:
        ids = [c for c in (columns.child, columns.id, columns.code) if c is not None]
        if _parents_are_ids(table, columns):
            ids = ids[1:]
        key = next(iter(ids), columns.label)
        if key is None and self._options.flat and len(table.columns) == 1:
            key = 0
        if key is None:
            raise _unsettled(table)
        if key == columns.id and columns.child is not None:
            columns.names.insert(0, (columns.child, LABEL, ""))
        by_name = key == columns.label or (columns.label is None and key == columns.child)
        code = columns.id if columns.code is None and columns.parent is None else columns.code
        self._codes_are_ids |= code is not None and code == columns.id != columns.code
        describer = Describer(table, columns, self._into, self._references)
        source, references = str(table.path), self._references
        for number, cells in rows:
            place, id = Place(source, "row", number), cells[key]
            if not id and columns.label is not None:
                id = cells[columns.label] if columns.parent is not None or code is None else ""
            parent = "" if columns.parent is None else cells[columns.parent]
            if not id:
                self._into.note(place, "the row names no concept, and is skipped.", "such rows")
                continue
            if by_name:
                id = references.declare(id)
            if columns.label is None:
                references.mention(id)
            if columns.names or columns.definitions:
                describer.describe(id, cells, place)
            if parent:
                verb = "" if columns.relation is None else cells[columns.relation]
                references.link(id, relation_name(verb or "is_a"), parent, place, by_name)
            for text in () if code is None else items_in(cells[code]):
                self._codes[text].append((id, place))

    def _link_by_code(self) -> bool:
        codes, into = self._codes, self._into
        parents = parents_by_code(codes.keys())
        if not self._options.code:
            if not parents or are_serial_numbers(codes.keys()):
                return False
            # Ids that merely happen to begin alike leave most of the longer ones without a parent.
            shortest = min(map(len, codes))
            longer = sum(len(code) > shortest for code in codes)
            share = 0.9 if self._codes_are_ids else 0.6 * all(map(str.isdigit, codes))
            if len(parents) < share * longer:
                return False
        for code, parent in parents.items():
            above = codes[parent][0][0]
            into.edges += [(id, "is_a", above, place) for id, place in codes[code] if id != above]
        for code, found in codes.items():
            if code not in parents and "." in code.rstrip("."):
                into.note(found[0][1], f"no code lies above {code!r}.", "codes with no parent")
        return True

    def _read_nested(self, table: Table, columns: Columns, rows: Iterator[Row]) -> None:
        tree, source, body = NameTree(), str(table.path), list(rows)
        key = columns.code if columns.id is None else columns.id
        placed: list[tuple[Node, list[str], Place]] = []
        for (number, cells), names in zip(body, _routes(body, columns), strict=True):
            place = Place(source, "row", number)
            if names:
                node = tree.add_path(names, place, "" if key is None else cells[key])
                placed.append((node, cells, place))
            else:
                self._into.note(place, "the row names no concept, and is skipped.", "such rows")
        tree.number(self._into, self._options.repeated_names)
        describer = Describer(table, columns, self._into, self._references)
        for node, cells, place in placed:
            if columns.label is not None and cells[columns.label]:
                self._into.entries[node.id].names.clear()
            describer.describe(node.id, cells, place)


def _unsettled(table: Table) -> InputError:
    child, parent, levels, path, code = map(Option, ("child", "parent", "levels", "path", "code"))
    ways = Message(child, " and ", parent, ", or ", levels, ", ", path, " or ", code)
    flat = Message(Option("flat", True), " if there is none")
    return table.ask("which columns hold the hierarchy? Give ", ways, "; or ", flat)


def _parents_are_ids(table: Table, columns: Columns) -> bool:
    """Whether parents refer to the id column, which otherwise just numbers the edges."""
    if columns.id is None or columns.parent is None or columns.child is None:
        return False
    parents = {row.cells[columns.parent] for row in table.sample}
    ids, children = ({row.cells[c] for row in table.sample} for c in (columns.id, columns.child))
    return len(parents & ids) > len(parents & children)


def _is_outline(table: Table, columns: Columns) -> bool:
    """Rows in reading order, each with its depth, and no codes that say more."""
    if columns.depth is None or columns.label is None or columns.code is not None:
        return False
    return all(re.fullmatch(r"[0-9]{1,4}", row.cells[columns.depth]) for row in table.sample)


def _routes(rows: list[Row], columns: Columns) -> Iterator[list[str]]:
    """For each row, the names from a root down to its concept."""
    labels = ["" if columns.label is None else cells[columns.label] for _, cells in rows]
    if columns.path is not None:
        paths = [cells[columns.path] for _, cells in rows]
        step = path_separator(paths)
        routes = [[n.strip() for n in (step.split(p) if step else [p]) if n.strip()] for p in paths]
    elif columns.levels:
        routes = list(_filled_down([[cells[c] for c in columns.levels] for _, cells in rows]))
    else:
        return _by_depth([cells[columns.depth or 0] for _, cells in rows], labels)
    # A path either ends in the row's own concept, or says where that concept is filed.
    ends = sum(r[-1:] == [label] for r, label in zip(routes, labels, strict=True))
    is_coded = columns.path is not None and len(set(map(tuple, routes))) == len(routes)
    if 2 * ends > len(rows) or (is_coded and _is_closed(routes)):
        return iter(routes)
    return ([*r, x] if x and r[-1:] != [x] else r for r, x in zip(routes, labels, strict=True))


def _is_closed(routes: list[list[str]]) -> bool:
    """Whether every path's parent has a row too, as with paths of ids such as 1/4/7."""
    known = {(), *map(tuple, routes)}
    return all(route and tuple(route[:-1]) in known for route in routes)


def _filled_down(rows: list[list[str]]) -> Iterator[list[str]]:
    """Empty cells on the left repeat the row above, as merged cells and staircases do."""
    above: list[str] = []
    for cells in rows:
        first = next((level for level, cell in enumerate(cells) if cell), None)
        if first is not None:
            above = above[:first] + [""] * (first - len(above)) + cells[first:]
        yield [] if first is None else list(filter(None, above))


def _by_depth(depths: list[str], labels: list[str]) -> Iterator[list[str]]:
    route: list[tuple[int, str]] = []
    for cell, label in zip(depths, labels, strict=True):
        if label and re.fullmatch(r"[0-9]{1,4}", cell):
            route = [step for step in route if step[0] < int(cell)] + [(int(cell), label)]
            yield [name for _, name in route]
        else:
            yield []
