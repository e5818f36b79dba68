"""Ontologies in tables of any layout, with concepts and edges in one file or in several."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from semkin.engine.errors import InputError
from semkin.engine.messages import Message, Option
from semkin.engine.progress import track
from semkin.loaders.ontologies.common.collector import LABEL, Collector, Place
from semkin.loaders.ontologies.common.equivalence import namesakes
from semkin.loaders.ontologies.common.name_tree import NameTree, Node, repeats_doubt
from semkin.loaders.ontologies.common.naming import HAS_SUBCLASS, items_in, relation_name
from semkin.loaders.ontologies.common.options import OntologyOptions
from semkin.loaders.ontologies.common.reading import Reading
from semkin.loaders.ontologies.tabular.account import Account
from semkin.loaders.ontologies.tabular.codes import are_serial_numbers, parents_by_code
from semkin.loaders.ontologies.tabular.columns import Columns, find_columns
from semkin.loaders.ontologies.tabular.describer import Describer
from semkin.loaders.ontologies.tabular.numbers import with_plain_ids
from semkin.loaders.ontologies.tabular.references import References
from semkin.loaders.ontologies.tabular.routes import (
    DASHES,
    DEPTH,
    are_local,
    routes_of,
    with_full_codes,
)
from semkin.loaders.tables.reader import Table
from semkin.loaders.tables.rows import Row

_NO_CONCEPT = "skipped for naming no concept"


class TableLayouts:
    """Read each table, then `finish`: a row may refer to a concept in a later row or file."""

    def __init__(self, options: OntologyOptions, into: Collector, is_flat: bool) -> None:
        """`is_flat` accepts tables that hold no hierarchy."""
        self._options, self._into, self._is_flat = options, into, is_flat
        self._references = References(into)
        self._codes: defaultdict[str, list[tuple[str, Place]]] = defaultdict(list)
        self._codes_are_ids = False
        self._has_hierarchy = options.flat
        self._unsettled: InputError | None = None
        self._accounts: list[Account] = []

    def read(self, table: Table) -> Reading:
        if not table.sample:
            raise table.error("there are no rows below the header. Is it the right file?")
        # A row of totals or dashes would mislead the search for columns.
        body = [row for row in table.sample if not _why_skipped(table, row)] or table.sample
        sampled = replace(table, sample=body)  # It shares the table's list of guesses.
        columns = find_columns(sampled, self._options)
        account = Account(table, self._into.reading(str(table.path), "a table"))
        self._accounts.append(account)
        ids = [columns.id, columns.code, columns.parent, columns.child, columns.children]
        ids += [level.code for level in columns.levels]
        rows = with_plain_ids(sampled, _body(table), [c for c in ids if c is not None])
        if columns.levels or columns.path is not None or _is_outline(sampled, columns):
            self._has_hierarchy = True
            self._read_nested(table, columns, list(rows), account)
        else:
            self._unsettled = self._unsettled or _unsettled(table)
            self._read_keyed(table, columns, rows, account)
        account.roles = columns.roles() | account.roles
        return account.reading

    def finish(self) -> None:
        is_needed = not self._has_hierarchy and not self._into.edges
        is_coded = bool(self._codes and (is_needed or self._options.code)) and self._link_by_code()
        if is_needed and not is_coded and self._unsettled and not self._is_flat:
            raise self._unsettled
        self._references.resolve({code: found[0][0] for code, found in self._codes.items()})
        for account in self._accounts:
            account.close(is_coded, self._references.has_used_codes)
        # A tree number is a place, not an identity, so one concept may well have several.
        if is_coded and not self._options.repeated_names:
            self._note_namesakes()

    def _note_namesakes(self) -> None:
        into = self._into
        parents = {a: b for a, relation, b, _ in into.edges if relation == "is_a"}
        groups = [ids for ids in namesakes(into)[0] if self._codes.keys() >= set(ids)]
        if repeated := [ids for ids in groups if len({*map(parents.get, ids)} - {*ids}) > 1]:
            name = into.entries[repeated[0][0]].names[0].text
            into.note(self._codes[repeated[0][1]][0][1], repeats_doubt(name, len(repeated), False))

    def _read_keyed(
        self, table: Table, columns: Columns, rows: Iterator[Row], account: Account
    ) -> None:
        ids = [c for c in (columns.child, columns.id, columns.code) if c is not None]
        if _parents_are_ids(table, columns):
            ids = ids[1:]
        key = next(iter(ids), columns.label)
        if key is None and self._is_flat and len(table.columns) == 1:
            key = 0
        if key is None:
            raise _unsettled(table)
        if key == columns.id and columns.child is not None:
            columns.names.insert(0, (columns.child, LABEL, ""))
        by_name = key == columns.label or (columns.label is None and key == columns.child)
        has_edges = (columns.parent, columns.children) != (None, None)
        self._has_hierarchy |= has_edges or bool(columns.links)
        code = columns.id if columns.code is None and not has_edges else columns.code
        self._codes_are_ids |= code is not None and code == columns.id != columns.code
        account.keyed(columns, key, code)
        if not by_name or self._options.repeated_names == "same":
            account.reading.options.add("repeated_names")
        describer = Describer(table, columns, self._into, self._references)
        source, references = str(table.path), self._references
        for row in rows:
            place, cells = Place(source, "row", row.number), row.cells
            id = cells[key]
            if not id and columns.label is not None:
                id = cells[columns.label] if has_edges or code is None else ""
            if not id:
                table.leave(row, _NO_CONCEPT)
                continue
            account.reading.used["rows"] += 1
            if by_name:
                id = references.declare(id)
            if columns.label is None:
                references.mention(id)
            if columns.names or columns.definitions or columns.links or columns.others:
                describer.describe(id, cells, place)
            if columns.parent is not None and (parent := cells[columns.parent]):
                verb = "" if columns.relation is None else cells[columns.relation]
                references.link(id, relation_name(verb or "is_a"), parent, place, by_name)
            if columns.children is not None and (children := cells[columns.children]):
                references.link(id, HAS_SUBCLASS, children, place, by_name)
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

    def _read_nested(
        self, table: Table, columns: Columns, rows: list[Row], account: Account
    ) -> None:
        tree, source = NameTree(), str(table.path)
        key = columns.code if columns.id is None else columns.id
        account.nested(columns, key)
        routes = routes_of([row.cells for row in rows], columns)
        if any(level.code is not None for level in columns.levels) and are_local(routes):
            routes = list(map(with_full_codes, routes))
            table.guessed("some codes mean different things, so an id is a route of codes, as 1.2.")
        placed: list[tuple[Node, list[str], Place]] = []
        for row, route in zip(rows, routes, strict=True):
            if not route:
                table.leave(row, _NO_CONCEPT)
                continue
            place, above = Place(source, "row", row.number), None
            for name, code in route[:-1]:
                above = tree.add(above, name, place, code)
            (name, code), id = route[-1], "" if key is None else row.cells[key]
            if code and id:
                self._into.aliases[id] = code
            placed.append((tree.add(above, name, place, code or id), row.cells, place))
        account.reading.used["rows"] = len(placed)
        tree.number(self._into, self._options.repeated_names)
        describer = Describer(table, columns, self._into, self._references)
        for node, cells, place in placed:
            if columns.label is not None and cells[columns.label]:
                self._into.entries[node.id].names.clear()
            describer.describe(node.id, cells, place)


def _body(table: Table) -> Iterator[Row]:
    for row in track(table, "Reading rows", every=10_000):
        if fate := _why_skipped(table, row):
            table.leave(row, fate)
        else:
            yield row


def _why_skipped(table: Table, row: Row) -> str:
    if table.has_header and row.cells == table.columns:
        return "skipped as a repeat of the header"
    if DASHES.issuperset(row.cells):
        return _NO_CONCEPT
    return "skipped as a total" if _is_total(table, row) else ""


def _is_total(table: Table, row: Row) -> bool:
    """A taxonomy may well have a "Mean", or a "Total" that other rows refer to."""
    word = next(filter(None, row.cells), "")
    return (
        "total" in word.casefold()
        and table.is_total(row)
        and not any(word in other.cells for other in table.sample if not table.is_total(other))
    )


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
    return all(DEPTH.fullmatch(row.cells[columns.depth]) for row in table.sample)
