"""Which column of a table holds what: by the user's choice, by its name, or by its contents."""

import json
import re
from dataclasses import dataclass, field

from semkin.loaders.ontologies.collector import LABEL, SYNONYM
from semkin.loaders.ontologies.extras import EXTRAS
from semkin.loaders.ontologies.name_tree import ARROW
from semkin.loaders.ontologies.naming import relation_name, spaced
from semkin.loaders.ontologies.options import Options
from semkin.loaders.table import Table, column_key


def _names(text: str) -> list[str]:
    return text.split()


IDS = _names("id uniqueid conceptid termid nodeid classid identifier concepturi uri iri curie key")
LABELS = _names("""label preferredlabel preflabel preferredterm preferredname name term title
    concept lbl bezeichnung nom libellé nombre nome naam""")
SYNONYMS = _names("""synonyms synonym altlabels altlabel alternativelabels alternativelabel aliases
    alias alternativenames alternatenames altnames othernames alsoknownas aka hiddenlabels
    hiddenlabel entryterms usedfor exactsynonyms abbreviation abbreviations acronym synonyme
    synonymes sinónimos""")
DEFINITIONS = _names("""definition definitions description def desc gloss scopenote beschreibung
    définition descripción definición""")
PARENTS = _names("""parentid parentids parentcode parenturi parentkey broaderid broaderuri parent
    parents broader broaderterm bt isa subclassof superclass supertype hypernym childof kindof
    oberbegriff padre""")
_CHILDREN = _names("childid childcode child narrower narrowerterm subclass subtype hyponym")
_CODES = _names("code notation treenumber treenumbers")
_PATHS = _names("path fullpath categorypath breadcrumb breadcrumbs hierarchy lineage")
_RANKS = _names("""domain kingdom phylum division department sector industry segment supercategory
    group class order family genus species category topic theme type section chapter aisle
    commodity maincategory area""")
_RELATIONS = _names("relation relationship predicate relationtype relationshiptype edgetype")
_SOURCES, _TARGETS = _names("subject source from"), _names("object target to")
_OBSOLETE = _names("obsolete isobsolete deprecated retired")
_LEVEL = re.compile(r"(?:.*(?:level|tier|lvl|category|ebene|niveau|nivel)|l|cat)(\d\d?)(\D*)")
_NOT_NAMES = ("id", "ids", "code", "uri", "iri", "key", "identifier", "number", "type")
_DOTTED = re.compile(r"\w{0,3}\d\w*(\.\w+)+\.?")
LANGUAGE_TAG = re.compile(r"[a-z]{2,3}([-_]\w{2,8})?", re.IGNORECASE | re.ASCII)
KNOWN = [*IDS, *LABELS, *SYNONYMS, *DEFINITIONS, *PARENTS, *_CHILDREN, *_CODES, *_PATHS]
KNOWN += ["category", "subcategory", *(f"{w}{n}" for w in ("level", "tier") for n in range(3))]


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

    def __init__(self, table: Table, options: Options) -> None:
        self.table = table
        self.words = [
            re.findall(r"[^\W_]+", spaced(name).casefold()) if table.has_header else []
            for name in table.columns
        ]
        chosen = {table.find((), name) for name in options.columns()}
        self.free = [column for column in range(len(table.columns)) if column not in chosen]

    def key(self, column: int) -> str:
        return "".join(self.words[column])

    def cells(self, column: int) -> list[str]:
        return [row.cells[column] for row in self.table.sample if row.cells[column]]

    def take(self, columns: list[int]) -> list[int]:
        self.free = [column for column in self.free if column not in columns]
        return columns

    def matching(self, usual: list[str], endings: tuple[str, ...] = ()) -> list[int]:
        exact = [c for name in usual for c in self.free if self.key(c) == name]
        return exact or [c for c in self.free if " ".join(["", *self.words[c]]).endswith(endings)]

    def one(self, usual: list[str], chosen: str | None = None, *endings: str) -> int | None:
        if chosen is not None:
            return self.table.find((), chosen)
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


def find_columns(table: Table, options: Options) -> Columns:
    pick, found = _Picker(table, options), Columns()
    _find_edges(pick, options, found)
    for name, usual in (("obsolete", _OBSOLETE), ("language", ["language", "lang"])):
        if (column := pick.one(usual)) is not None:
            found.others[name] = column
    for name in ("replaced_by", "relations", *EXTRAS):
        if (column := pick.one([column_key(name), column_key(name).removesuffix("s")])) is not None:
            found.others[name] = column
    if not all(map(LANGUAGE_TAG.fullmatch, pick.cells(found.others.get("language", 0)))):
        found.others.pop("language", None)
    relations = {"part_of", *map(relation_name, options.relations)}
    for column in list(pick.free):
        if pick.words[column] and (name := relation_name(table.columns[column])) in relations:
            found.links[pick.take([column])[0]] = name
    is_open = found.parent is None and not (options.path or options.code or options.flat)
    if options.levels:
        found.levels = [table.require((), name, "a level", "--levels") for name in options.levels]
    elif is_open:
        found.levels = _levels(pick)
    _find_texts(pick, options, found)
    found.id = pick.one(IDS, options.id, "id", "uri", "iri", "identifier")
    found.code = pick.one(_CODES, options.code, "code", "tree number", "tree numbers")
    if options.path or (is_open and not found.levels):
        found.path = pick.one(_PATHS, options.path, "path")
        found.depth = pick.one(["level", "depth", "indent"])
    _find_by_contents(pick, found, is_open and not found.levels)
    return found


def _find_edges(pick: _Picker, options: Options, found: Columns) -> None:
    if options.parent is None and (options.path or options.code or options.levels):
        return
    about_parent = [c for c in pick.free if {"parent", "broader"}.intersection(pick.words[c])]
    references = [c for c in about_parent if pick.words[c][-1] != "type"]
    references.sort(key=lambda column: pick.words[column][-1] not in _NOT_NAMES)
    found.parent = pick.one(PARENTS, options.parent)
    if found.parent is None and references:
        found.parent = references[0]
    pick.take(about_parent)
    found.relation = pick.one(_RELATIONS)
    found.child = pick.one(_CHILDREN, options.child)
    if found.child is None and found.parent is not None:
        children = [c for c in pick.free if pick.words[c][:1] == ["child"]]
        children = [c for c in children if pick.words[c][-1] not in ("type", "count")]
        found.child = next(iter(pick.take(children[:1])), None)
    ends = pick.matching(_SOURCES), pick.matching(_TARGETS)
    if found.parent is None and found.relation is not None and all(ends):
        found.child, found.parent = pick.take([ends[0][0], ends[1][0]])


def _levels(pick: _Picker) -> list[int]:
    is_staircase = all(sum(map(bool, row.cells)) == 1 for row in pick.table.sample)
    if is_staircase and len(pick.free) > 1 and not pick.table.has_header:
        return pick.take(pick.free)
    numbered: dict[int, int] = {}
    for column in pick.free:
        match = _LEVEL.fullmatch(pick.key(column))
        if match and match[2] in ("", "name", "label", "title", "category", "description"):
            numbered.setdefault(int(match[1]), column)
    if len(numbered) > 1:
        pick.take([column for column in pick.free if _LEVEL.fullmatch(pick.key(column))])
        return [numbered[level] for level in sorted(numbered)]
    stems = {c: re.sub(r"^(sub)+|(name|title)$", "", pick.key(c)) for c in pick.free}
    ranks = [column for column, stem in stems.items() if stem in _RANKS]
    if len(ranks) < 2:
        return []
    # Whichever way round the columns stand, a lower level has more names.
    counts = [len(set(pick.cells(column))) for column in ranks]
    is_reversed = "sub" in pick.key(ranks[0]) or (
        counts[0] > counts[-1] and len(pick.cells(ranks[-1])) == len(pick.table.sample)
    )
    return pick.take(ranks[::-1] if is_reversed else ranks)


def _find_texts(pick: _Picker, options: Options, found: Columns) -> None:
    def every(usual: list[str], chosen: str | None) -> list[tuple[int, str]]:
        if chosen is not None:
            return [(pick.table.require((), chosen, "", ""), "")]
        numbered = [c for c in pick.free if pick.key(c).rstrip("0123456789") in usual]
        ranked = sorted(numbered, key=lambda c: usual.index(pick.key(c).rstrip("0123456789")))
        return [(column, "") for column in pick.take(ranked)] + pick.translated(usual)

    synonyms = every(SYNONYMS, options.synonyms)
    found.definitions = every(DEFINITIONS, options.definition)
    labels = [] if options.label else pick.translated(LABELS)
    endings = () if labels else ("name", "title", "label", "term")
    if (label := pick.one(LABELS, options.label, *endings)) is not None:
        labels.insert(0, (label, ""))
    found.names = [(column, LABEL, tag) for column, tag in labels]
    found.names += [(column, SYNONYM, tag) for column, tag in synonyms]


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
    has_key = (found.id, found.code, found.child, found.parent) != (None,) * 4
    if found.label is None and found.path is None and not found.levels and has_key:
        texts = [c for c in pick.free if any(re.search(r"[^\W\d]", x) for x in pick.cells(c))]
        if found.child is None and len(texts) == 1:
            found.names.insert(0, (texts[0], LABEL, ""))
        elif found.child is None and found.definitions and (found.id, found.code) != (None, None):
            found.names.insert(0, (found.definitions.pop(0)[0], LABEL, ""))
        elif (found.id, found.code, found.child) == (None,) * 3 and len(pick.free) == 1:
            found.child = pick.free[0]
    if found.path is not None and not pick.table.has_header and len(pick.free) == 1:
        found.id = pick.free[0] if found.id is None else found.id


def _has_prefixes(codes: list[str]) -> bool:
    """Tells tree numbers from prices."""
    known = {code.rstrip(".") for code in codes}
    return 3 * sum(code.rpartition(".")[0] in known for code in known) >= len(known)


def items_in(cell: str, separators: str = "\n|;") -> list[str]:
    """The items of a cell that holds a list, as JSON or between separators."""
    if cell.startswith('["') and cell.endswith('"]'):
        try:
            return [item for item in json.loads(cell) if isinstance(item, str) and item.strip()]
        except (ValueError, RecursionError):
            pass
    items = next((cell.split(mark) for mark in separators if mark in cell), [cell])
    return [item.strip() for item in items if item.strip()]
