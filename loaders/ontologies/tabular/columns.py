"""Which column of a table holds what: by the user's choice, by its name, or by its contents."""

import re
from dataclasses import dataclass, field

from semkin.engine.messages import Option
from semkin.loaders.ontologies.common import headings
from semkin.loaders.ontologies.common.collector import EXACT, LABEL
from semkin.loaders.ontologies.common.extras import EXTRAS
from semkin.loaders.ontologies.common.name_tree import ARROW
from semkin.loaders.ontologies.common.naming import EQUIVALENT, relation_name
from semkin.loaders.ontologies.common.options import OntologyOptions
from semkin.loaders.ontologies.tabular.codes import are_codes
from semkin.loaders.ontologies.tabular.levels import Level, chosen_levels, find_levels
from semkin.loaders.ontologies.tabular.picker import Picker
from semkin.loaders.tables.reader import Table, column_key

_DOTTED = re.compile(r"\w{0,3}\d\w*(\.\w+)+\.?")


@dataclass
class Columns:
    id: int | None = None
    child: int | None = None
    parent: int | None = None
    children: int | None = None
    """Lists what lies under each row's concept."""
    relation: int | None = None
    """Says, row by row, how the child is related to the parent."""
    code: int | None = None
    path: int | None = None
    depth: int | None = None
    levels: list[Level] = field(default_factory=list)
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

    def roles(self) -> dict[int, str]:
        """What each column that describes a concept is used for."""
        roles = {c: "labels" if kind == LABEL else "synonyms" for c, kind, _ in self.names}
        roles |= {column: "definitions" for column, _ in self.definitions}
        return roles | self.links | {column: name for name, column in self.others.items()}


def find_columns(table: Table, options: OntologyOptions) -> Columns:
    pick, found = Picker(table, options), Columns()
    _find_edges(pick, options, found)
    _find_children(pick, options, found)
    for name, usual in (("obsolete", headings.FOR_OBSOLETE), ("language", ["language", "lang"])):
        if (column := pick.one(usual)) is not None:
            found.others[name] = column
    for name in ("replaced_by", "relations", *EXTRAS):
        if (column := pick.one([column_key(name), column_key(name).removesuffix("s")])) is not None:
            found.others[name] = column
    if not all(map(headings.LANGUAGE_TAG.fullmatch, pick.cells(found.others.get("language", 0)))):
        found.others.pop("language", None)
    relations = {"part_of", EQUIVALENT, *map(relation_name, options.relations)}
    for column in list(pick.free):
        if pick.words[column] and (name := relation_name(table.columns[column])) in relations:
            found.links[pick.take([column])[0]] = name
    has_edges = (found.parent, found.children) != (None, None)
    is_open = not (has_edges or options.path or options.code or options.flat)
    if options.levels:
        found.levels = chosen_levels(pick, options.levels)
    elif is_open:
        found.levels = find_levels(pick)
    _find_texts(pick, options, found)
    found.id = pick.one(headings.FOR_ID, options.id, "id", "uri", "iri", "identifier")
    found.code = pick.one(headings.FOR_CODE, options.code, "code", "tree number", "tree numbers")
    if options.path or (is_open and not found.levels):
        found.path = pick.one(headings.FOR_PATH, options.path, "path")
        found.depth = pick.one(["level", "depth", "indent"])
    _find_by_contents(pick, found, is_open and not found.levels)
    return found


def _find_edges(pick: Picker, options: OntologyOptions, found: Columns) -> None:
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


def _find_children(pick: Picker, options: OntologyOptions, found: Columns) -> None:
    """With no column of parents, a row may list its children. A count of them is no list."""
    if found.parent is not None or options.path or options.code or options.levels:
        return
    if found.child is not None:
        found.children, found.child = found.child, None
    for column in pick.matching(headings.FOR_CHILDREN) if found.children is None else ():
        if pick.key(column).endswith("ids") or not all(map(str.isdecimal, pick.cells(column))):
            found.children = pick.take([column])[0]
            break


def _find_texts(pick: Picker, options: OntologyOptions, found: Columns) -> None:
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


def _find_by_contents(pick: Picker, found: Columns, is_open: bool) -> None:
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
    if found.levels:
        has_ids = all(are_codes(pick.cells(level.name)) for level in found.levels)
    else:
        has_ids = found.path is None and (found.id, found.code) != (None, None)
    if found.label is None and found.child is None and has_ids:
        _find_label(pick, found)
    if found.path is not None and not pick.table.has_header and len(pick.free) == 1:
        found.id = pick.free[0] if found.id is None else found.id


def _find_referred(pick: Picker, found: Columns, parents: set[str]) -> None:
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


def _find_label(pick: Picker, found: Columns) -> None:
    """Beside an id, the shortest words that differ from row to row, even as a "description"."""
    lengths = {}
    for column in (*pick.free, *(column for column, _ in found.definitions)):
        cells = [cell for cell in pick.cells(column) if re.search(r"[^\W\d]{2}", cell)]
        if 10 * len(cells) >= 9 * len(pick.table.sample) and 2 * len(set(cells)) > len(cells):
            lengths[column] = sum(map(len, cells))
    if lengths:
        label = min(lengths, key=lengths.__getitem__)
        found.names.insert(0, (label, LABEL, ""))
        if len(lengths) > 1:
            taken = f"the labels are taken from {pick.table.columns[label]!r}."
            pick.table.guessed(taken, " If that is wrong, give ", Option("label"), ".")
        found.definitions = [(c, tag) for c, tag in found.definitions if c != label]


def _has_prefixes(codes: list[str]) -> bool:
    """Tells tree numbers from prices."""
    known = {code.rstrip(".") for code in codes}
    return 3 * sum(code.rpartition(".")[0] in known for code in known) >= len(known)
