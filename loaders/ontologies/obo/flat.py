"""OBO flat files, versions 1.0 to 1.4.

Read line by line here, which is several times as fast as a full OBO parser, gives each note its
line, and passes over faults in the clauses that similarity has no use for.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from semkin.engine.errors import InputError
from semkin.engine.progress import track
from semkin.loaders.files import malformed
from semkin.loaders.ontologies.common.collector import EXACT, LOOSE, Collector, Place
from semkin.loaders.ontologies.common.naming import EQUIVALENT, relation_name, short_id
from semkin.loaders.ontologies.common.reading import Reading
from semkin.loaders.ontologies.obo.qualifiers import caveat

_SYNONYM_TAGS = {"synonym", "exact_synonym", "narrow_synonym", "broad_synonym", "related_synonym"}
_LINK_TAGS = {"is_a", "relationship", "intersection_of", "union_of", "equivalent_to", "alt_id"}
_XREF_RULE = "treat-xrefs-as-"
_XREF_KINDS = ("equivalent", "is_a", "has-subclass", "relationship")
_QUOTED = re.compile(r'"((?:[^"\\]++|\\.)*+)"\s*([^\s\[{!]*)\s*([^\s\[{!]*)')
_TRAILER = re.compile(r'^!(?:\s|$)|\s!|(?:^|\s)\{\s*[\w:/#.-]+\s*=(?:\s*"|[^{}]*+\}\s*(?:!|$))')
_IDS_AND_QUALIFIERS = re.compile(r'((?:[^!{\\]++|\\.?)*+)(?:\{((?:[^"}]++|"(?:[^"\\]|\\.)*+")*+))?')
_QUALIFIER = re.compile(r'(?<![^\s,])([^\s=,]++)\s*=\s*(?:"((?:[^"\\]|\\.)*+)"|([^\s,]*))')
_ESCAPE = re.compile(r"\\(.)")
_CUT_SHORT = "The file seems cut short; get a whole copy."


@dataclass(slots=True)
class _Stanza:
    kind: str
    line: int
    clauses: list[tuple[str, str, int]] = field(default_factory=list)

    def values(self, wanted: str) -> list[str]:
        return [_plain(value) for tag, value, _ in self.clauses if tag == wanted]

    def ids(self, wanted: str) -> list[str]:
        named = (_words(value)[0] for tag, value, _ in self.clauses if tag == wanted)
        return [_id(" ".join(words)) for words in named if words]


def read_obo(text: str, path: str, into: Collector) -> None:
    lines = text.split("\n")
    first_edge = len(into.edges)
    reading = into.reading(path, "OBO")
    reader = _TermReader(into, reading)
    relations: dict[str, str] = {}
    terms: dict[str, int] = {}
    for stanza in _stanzas(track(lines, "Reading OBO", every=50_000), path, into):
        ids = stanza.ids("id")
        if stanza.kind == "":
            reader.header(stanza)
        elif len(ids) != 1:
            raise malformed(f"{path}, line {stanza.line}", "a stanza needs exactly one id")
        elif stanza.kind == "typedef":
            # Names such as part_of are their own ids; RO:0002100 needs its name.
            names = stanza.values("name") if ":" in ids[0] else []
            relations[ids[0]] = relation_name((names or ids)[0])
            reading.used["[Typedef] names"] += 1
        elif stanza.kind == "term":
            if terms.setdefault(ids[0], stanza.line) != stanza.line:
                message = f"{ids[0]} is also defined on line {terms[ids[0]]}; the two are merged."
                into.note(Place(path, "line", stanza.line), message, "repeated ids")
            reader.term(ids[0], stanza)
        else:
            reading.left[f"[{stanza.kind.title()}] stanzas"] += 1
    edges = into.edges[first_edge:]
    del into.edges[first_edge:]
    for source, relation, target, place in edges:
        into.relate(source, relations.get(relation) or relation_name(relation), target, place)
    parents = {edge[2] for edge in edges if edge[1] == "is_a"}
    if terms and _is_cut_short(list(terms), parents - into.entries.keys(), lines[-1], into):
        raise InputError(
            f"{path}, line {len(lines)}: terms that it needs are missing. {_CUT_SHORT}"
        )


def _stanzas(lines: Iterable[str], path: str, into: Collector) -> Iterator[_Stanza]:
    stanza, unreadable = _Stanza("", 1), 0
    for number, line in enumerate(lines, 1):
        tag, colon, value = line.partition(":")
        tag = tag.strip().lower()
        if not tag or tag[0] in "!#":
            continue
        if tag[0] == "[" and "]" in tag:
            yield stanza
            stanza = _Stanza(tag[1 : tag.index("]")].strip(), number)
        elif colon:
            stanza.clauses.append((tag, value.strip(), number))
        else:
            unreadable = number
            message = f"{line.strip()[:40]!r} is not 'tag: value', and is skipped."
            into.note(Place(path, "line", number), message, "unreadable lines")
    if unreadable == number:
        raise InputError(f"{path}, line {number}: the last line is not 'tag: value'. {_CUT_SHORT}")
    yield stanza


class _TermReader:
    def __init__(self, into: Collector, reading: Reading) -> None:
        self._into, self._reading, self._path = into, reading, reading.source
        self._scopes: dict[str, str] = {}
        """The scope of each type of synonym that has one."""
        self._xref_rules: dict[str, list[str]] = {}
        """By id prefix, the kind of link that a cross-reference stands for."""

    def header(self, stanza: _Stanza) -> None:
        for tag, value, line in stanza.clauses:
            rule, words = tag.removeprefix(_XREF_RULE), _words(value)[0]
            if tag == "import":
                self._into.note_import(Place(self._path, "line", line), _plain(value))
            elif tag == "synonymtypedef" and words:
                self._scopes[words[0]] = (value.rpartition('"')[2].split() or [""])[0]
            elif tag.startswith(_XREF_RULE) and rule in _XREF_KINDS and words:
                self._xref_rules[words[0]] = [rule, *words[1:]]
                self._reading.used[tag] += 1
            elif tag.startswith(_XREF_RULE) or tag == "owl-axioms":
                self._reading.left[tag] += 1
            elif tag != "format-version":
                self._reading.left["header lines"] += 1

    def term(self, id: str, stanza: _Stanza) -> None:
        entry, used, left = self._into.entries[id], self._reading.used, self._reading.left
        for tag, value, line in stanza.clauses:
            if tag == "name":
                entry.name(_plain(value))
            elif tag == "def":
                entry.define(_quoted(value, self._path, line)[0])
            elif tag in _SYNONYM_TAGS:
                text, scope, kind = _quoted(value, self._path, line)
                scope = self._scopes.get(kind) or self._scopes.get(scope) or scope
                entry.name(text, EXACT if scope == "EXACT" or tag == "exact_synonym" else LOOSE)
            elif tag == "namespace":
                entry.category = _plain(value)
            elif tag == "is_obsolete":
                if [word.lower() for word in _words(value)[0]] == ["true"]:
                    self._into.retire(id, stanza.ids("replaced_by"))
            elif tag in _LINK_TAGS:
                words, qualifiers = _words(value)
                if qualifiers and (reason := caveat(qualifiers)):
                    left[f"{tag} {reason}"] += 1
                    continue
                self._link(id, tag, words, line)
            elif tag == "xref" and (rule := self._xref_rules.get(value.partition(":")[0])):
                self._link(id, _XREF_RULE + rule[0], [*rule[1:], *_words(value)[0][:1]], line)
            elif tag not in ("id", "replaced_by"):
                left[tag] += 1
                continue
            used[tag] += 1

    def _link(self, id: str, tag: str, words: list[str], line: int) -> None:
        into, place = self._into, Place(self._path, "line", line)
        match tag, words:
            case "is_a", [parent, *_]:
                into.relate(id, "is_a", _id(parent), place)
            case "equivalent_to" | "treat-xrefs-as-equivalent", [other, *_]:
                into.relate(id, EQUIVALENT, _id(other), place)
            case "intersection_of" | "treat-xrefs-as-is_a", [genus]:
                into.implied.append((id, _id(genus)))
            case "union_of" | "treat-xrefs-as-has-subclass", [member, *_]:
                into.implied.append((_id(member), id))
            case "relationship" | "intersection_of" | "treat-xrefs-as-relationship", [verb, to, *_]:
                into.edges.append((id, _id(verb), _id(to), place))
            case "alt_id", [alias, *_]:
                into.aliases[_id(alias)] = id
            case "is_a" | "relationship", _:
                raise malformed(place, f"{tag} names no term")


def _is_cut_short(ids: list[str], unknown: set[str], last_line: str, into: Collector) -> bool:
    """OBO has no end mark. But releases are sorted, so a cut one lacks only later parents."""
    last = ids[-1]
    prefix = last.partition(":")[0] + ":"
    missing = [id for id in unknown - into.aliases.keys() if id.startswith(prefix)]
    if last_line.strip() and len(ids) >= 10:
        is_nameless = not into.entries[last].names and bool(into.entries[ids[0]].names)
        return len(missing) >= 3 or is_nameless
    return len(missing) >= 3 and min(missing) > last == max(ids)


def _id(value: str) -> str:
    return short_id(value) if value.startswith("http") else value


def _words(value: str) -> tuple[list[str], dict[str, str]]:
    """The ids of a clause, and its qualifiers. Unlike a name, an id never holds a bare ! or {."""
    parts = _IDS_AND_QUALIFIERS.match(value)
    assert parts
    qualifiers = {key: text or bare for key, text, bare in _QUALIFIER.findall(parts[2] or "")}
    return list(map(_unescaped, parts[1].split())), qualifiers


def _plain(value: str) -> str:
    """Without the comment and the qualifiers that may follow."""
    if ("!" in value or "{" in value) and (trailer := _TRAILER.search(value)):
        value = value[: trailer.start()].rstrip()
    return _unescaped(value)


def _quoted(value: str, path: str, line: int) -> tuple[str, str, str]:
    """The quoted text, and the two words after it."""
    if match := _QUOTED.match(value):
        return _unescaped(match[1]), match[2], match[3]
    if value.startswith('"'):
        raise malformed(f"{path}, line {line}", "a quotation mark is not closed")
    return _plain(value), "", ""


def _unescaped(text: str) -> str:
    if "\\" not in text:
        return text
    return _ESCAPE.sub(lambda match: " " if match[1] in "nWt" else match[1], text)
