"""Which column of a table holds what: by the user's choice, by its name, or by its contents."""

import re
from dataclasses import dataclass, field

from semkin.loaders.ontologies.common import headings
from semkin.loaders.ontologies.common.collector import EXACT, LABEL
from semkin.loaders.ontologies.common.extras import EXTRAS
from semkin.loaders.ontologies.common.name_tree import ARROW
from semkin.loaders.ontologies.common.naming import relation_name, spaced
from semkin.loaders.ontologies.common.options import OntologyOptions
from semkin.loaders.ontologies.tabular.codes import are_serial_numbers, parents_by_code
from semkin.loaders.tables.reader import Table, column_key

_DOTTED = re.compile(r"\w{0,3}\d\w*(\.\w+)+\.?")


@dataclass
class Columns:
    id: int | None = None
    child: int | None = None
    parent: int | None = None
    relation: int | None = None
    """Says, row by row, how the child is related to the parent."""
    code: int | None = None
    path: int | None = None
    depth: int | None = None
    levels: list[int] = field(default_factory=list)
    names: list[tuple[int, int, str]] = field(default_factory=list)
    """A column, the kind of name in it, and its language. Labels come first."""
    definitions: list[tuple[int, str]] = field(default_factory=list)
    links: dict[int, str] = field(default_factory=dict)
    """Columns named after a relation, such as part_of."""
    others: dict[str, int] = field(default_factory=dict)
    """Those of language, obsolete, replaced_by, relations and `EXTRAS` that are there."""

    @property
    def label(self) -> int | None:
        return next((column for column, kind, _ in self.names if kind == LABEL), None)


class _Picker:
    """Hands out each column at most once, the user's choices first."""

    def __init__(self, table: Table, options: OntologyOptions) -> None:
        self.table, self.cells = table, table.cells
        self.words = [
            re.findall(r"[^\W_]+", spaced(name).casefold()) if table.has_header else []
            for name in table.columns
        ]
        chosen = set(map(table.column, options.columns()))
        self.free = [column for column in range(len(table.columns)) if column not in chosen]

    def key(self, column: int) -> str:
        return "".join(self.words[column])

    def take(self, columns: list[int]) -> list[int]:
        self.free = [column for column in self.free if column not in columns]
        return columns

    def matching(self, usual: list[str], endings: tuple[str, ...] = ()) -> list[int]:
        exact = [c for name in usual for c in self.free if self.key(c) == name]
        return exact or [c for c in self.free if " ".join(["", *self.words[c]]).endswith(endings)]

    def one(self, usual: list[str], chosen: str | None = None, *endings: str) -> int | None:
        if chosen is not None:
            return self.table.column(chosen)
        found = self.matching(usual, tuple(f" {ending}" for ending in endings))
        return next(iter(self.take(found[:1])), None)

    def translated(self, usual: list[str]) -> list[tuple[int, str]]:
        """Columns such as label@de and "Name (fr)", with their languages."""
        found = [
            (column, words[-1])
            for column, words in enumerate(self.words)
            if column in self.free and "".join(words[:-1]) in usual and words[-1].isalpha()
            if f"@{words[-1]}" in self.table.columns[column]
            or (len(words[-1]) == 2 and words[-1] not in ("id", "no"))
        ]
        self.take([column for column, _ in found])
        return found


def find_columns(table: Table, options: OntologyOptions) -> Columns:
    pick, found = _Picker(table, options), Columns()
    _find_edges(pick, options, found)
    for name, usual in (("obsolete", headings.FOR_OBSOLETE), ("language", ["language", "lang"])):
        if (column := pick.one(usual)) is not None:
            found.others[name] = column
    for name in ("replaced_by", "relations", *EXTRAS):
        if (column := pick.one([column_key(name), column_key(name).removesuffix("s")])) is not None:
            found.others[name] = column
    if not all(map(headings.LANGUAGE_TAG.fullmatch, pick.cells(found.others.get("language", 0)))):
        found.others.pop("language", None)
    relations = {"part_of", *map(relation_name, options.relations)}
    for column in list(pick.free):
        if pick.words[column] and (name := relation_name(table.columns[column])) in relations:
            found.links[pick.take([column])[0]] = name
    is_open = found.parent is None and not (options.path or options.code or options.flat)
    if options.levels:
        found.levels = list(map(table.column, options.levels))
    elif is_open:
        found.levels = _levels(pick)
    _find_texts(pick, options, found)
    found.id = pick.one(headings.FOR_ID, options.id, "id", "uri", "iri", "identifier")
    found.code = pick.one(headings.FOR_CODE, options.code, "code", "tree number", "tree numbers")
    if options.path or (is_open and not found.levels):
        found.path = pick.one(headings.FOR_PATH, options.path, "path")
        found.depth = pick.one(["level", "depth", "indent"])
    _find_by_contents(pick, found, is_open and not found.levels)
    return found


def _find_edges(pick: _Picker, options: OntologyOptions, found: Columns) -> None:
    if options.parent is None and (options.path or options.code or options.levels):
        return
    about_parent = [c for c in pick.free if {"parent", "broader"}.intersection(pick.words[c])]
    references = [c for c in about_parent if pick.words[c][-1] != "type"]
    references.sort(key=lambda column: pick.words[column][-1] not in headings.NOT_NAMES)
    found.parent = pick.one(headings.FOR_PARENT, options.parent)
    if found.parent is None and references:
        found.parent = references[0]
    pick.take(about_parent)
    found.relation = pick.one(headings.FOR_RELATION)
    found.child = pick.one(headings.FOR_CHILD, options.child)
    if found.child is None and found.parent is not None:
        children = [c for c in pick.free if pick.words[c][:1] == ["child"]]
        children = [c for c in children if pick.words[c][-1] not in ("type", "count")]
        found.child = next(iter(pick.take(children[:1])), None)
    ends = pick.matching(headings.FOR_SOURCE), pick.matching(headings.FOR_TARGET)
    if found.parent is None and found.relation is not None and all(ends):
        found.child, found.parent = pick.take([ends[0][0], ends[1][0]])


def _levels(pick: _Picker) -> list[int]:
    is_staircase = all(sum(map(bool, row.cells)) == 1 for row in pick.table.sample)
    if is_staircase and len(pick.free) > 1 and not pick.table.has_header:
        return pick.take(pick.free)
    numbered: dict[int, int] = {}
    for column in pick.free:
        match = headings.FOR_LEVEL.fullmatch(pick.key(column))
        if match and match[2] in ("", "name", "label", "title", "category", "description"):
            numbered.setdefault(int(match[1]), column)
    if len(numbered) > 1:
        pick.take(
            [column for column in pick.free if headings.FOR_LEVEL.fullmatch(pick.key(column))]
        )
        return [numbered[level] for level in sorted(numbered)]
    # Of "Family" and "Family Title", the first holds a code.
    stems = {re.sub(r"(name|title)$", "", pick.key(c)): c for c in sorted(pick.free, key=pick.key)}
    ranks = sorted(
        c for stem, c in stems.items() if re.sub(r"^(sub)+", "", stem) in headings.FOR_RANK
    )
    codes = [set(pick.cells(column)) for column in pick.matching(headings.FOR_CODE, (" code",))]
    if pick.matching(headings.FOR_PATH) or any(_hold_a_hierarchy(cells) for cells in codes):
        return []
    if len(ranks) < 2:
        return []
    # Whichever way round the columns stand, a lower level has more names.
    counts = [len(set(pick.cells(column))) for column in ranks]
    is_reversed = "sub" in pick.key(ranks[0]) or (
        counts[0] > counts[-1] and len(pick.cells(ranks[-1])) == len(pick.table.sample)
    )
    return pick.take(ranks[::-1] if is_reversed else ranks)


def _find_texts(pick: _Picker, options: OntologyOptions, found: Columns) -> None:
    def every(usual: list[str], chosen: str | None) -> list[tuple[int, str]]:
        if chosen is not None:
            return [(pick.table.column(chosen), "")]
        numbered = [c for c in pick.free if pick.key(c).rstrip("0123456789") in usual]
        ranked = sorted(numbered, key=lambda c: usual.index(pick.key(c).rstrip("0123456789")))
        return [(column, "") for column in pick.take(ranked)] + pick.translated(usual)

    synonyms = every(headings.FOR_SYNONYMS, options.synonyms)
    found.definitions = every(headings.FOR_DEFINITION, options.definition)
    labels = [] if options.label else pick.translated(headings.FOR_LABEL)
    endings = () if labels else ("name", "title", "label", "term")
    if (label := pick.one(headings.FOR_LABEL, options.label, *endings)) is not None:
        labels.insert(0, (label, ""))
    found.names = [(column, LABEL, tag) for column, tag in labels]
    found.names += [(column, EXACT, tag) for column, tag in synonyms]


def _find_by_contents(pick: _Picker, found: Columns, is_open: bool) -> None:
    def mostly(column: int, pattern: re.Pattern[str]) -> bool:
        cells = pick.cells(column)
        return 3 * sum(bool(pattern.search(cell)) for cell in cells) >= max(len(cells), 1)

    if is_open and found.path is None:
        labels = [] if found.label is None else [found.label]
        found.path = next((c for c in pick.free + labels if mostly(c, ARROW)), None)
        found.names = [name for name in found.names if name[0] != found.path]
        pick.take([] if found.path is None else [found.path])
    if is_open and found.path is None and found.code is None:
        dotted = re.compile(f"^{_DOTTED.pattern}$")
        unnamed = pick.free if len(pick.table.columns) == 2 or found.id is None else []
        codes = [c for c in unnamed if mostly(c, dotted) and _has_prefixes(pick.cells(c))]
        found.code = next(iter(pick.take(codes[:1])), None)
    if found.parent is not None and (found.id, found.code, found.child) == (None,) * 3:
        _find_referred(pick, found, set(pick.cells(found.parent)))
    if found.label is None and found.child is None and (found.id, found.code) != (None, None):
        _find_label(pick, found)
    if found.path is not None and not pick.table.has_header and len(pick.free) == 1:
        found.id = pick.free[0] if found.id is None else found.id


def _find_referred(pick: _Picker, found: Columns, parents: set[str]) -> None:
    """The column whose cells the parents repeat holds the ids, whatever it is called."""
    labels = [] if found.label is None else [found.label]
    shared = {c: len(parents.intersection(pick.cells(c))) for c in labels + pick.free}
    best = max(shared, key=shared.__getitem__, default=None)
    if best is None or best in labels:
        return
    if len(pick.free) == 1 and not labels and not found.definitions:
        found.child = pick.take([best])[0]
    elif 2 * shared[best] >= len(parents) > 0:
        is_name = not labels and not any(re.search(r"\d", cell) for cell in pick.cells(best))
        found.child, found.id = (best, None) if is_name else (None, best)
        pick.take([best])


def _find_label(pick: _Picker, found: Columns) -> None:
    """Beside an id, the shortest words that differ from row to row, even as a "description"."""
    if found.path is not None or found.levels:
        return
    lengths = {}
    for column in (*pick.free, *(column for column, _ in found.definitions)):
        cells = [cell for cell in pick.cells(column) if re.search(r"[^\W\d]{2}", cell)]
        if 10 * len(cells) >= 9 * len(pick.table.sample) and 2 * len(set(cells)) > len(cells):
            lengths[column] = sum(map(len, cells))
    if lengths:
        label = min(lengths, key=lengths.__getitem__)
        found.names.insert(0, (label, LABEL, ""))
        found.definitions = [(c, tag) for c, tag in found.definitions if c != label]


def _hold_a_hierarchy(codes: set[str]) -> bool:
    return (
        bool(codes)
        and not are_serial_numbers(codes)
        and 2 * len(parents_by_code(codes)) >= len(codes)
    )


def _has_prefixes(codes: list[str]) -> bool:
    """Tells tree numbers from prices."""
    known = {code.rstrip(".") for code in codes}
    return 3 * sum(code.rpartition(".")[0] in known for code in known) >= len(known)
