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
from semkin.loaders.ontologies.common.naming import relation_name, short_id

_SYNONYM_TAGS = {"synonym", "exact_synonym", "narrow_synonym", "broad_synonym", "related_synonym"}
_WANTED = {"id", "name", "def", "is_a", "relationship", "intersection_of", "namespace", "alt_id"}
_WANTED |= {"is_obsolete", "replaced_by", "import", *_SYNONYM_TAGS}
_QUOTED = re.compile(r'"((?:[^"\\]++|\\.)*+)"\s*(\w*)')
_TRAILER = re.compile(r'(?:^|\s)(?:!(?:\s|$)|\{[\w:/#.-]+=")')
_ESCAPE = re.compile(r"\\(.)")
_CUT_SHORT = "The file seems cut short; get a whole copy."


@dataclass(slots=True)
class _Stanza:
    kind: str
    line: int
    clauses: list[tuple[str, str, int]] = field(default_factory=list)

    def values(self, wanted: str) -> list[str]:
        return [_plain(value) for tag, value, _ in self.clauses if tag == wanted]


def read_obo(text: str, path: str, into: Collector) -> None:
    lines = text.split("\n")
    first_edge = len(into.edges)
    relations: dict[str, str] = {}
    terms: dict[str, int] = {}
    for stanza in _stanzas(track(lines, "Reading OBO", every=50_000), path, into):
        ids = stanza.values("id")
        if stanza.kind == "":
            for _, value, line in (clause for clause in stanza.clauses if clause[0] == "import"):
                into.note_import(Place(path, "line", line), _plain(value))
        elif len(ids) != 1 or not ids[0]:
            raise malformed(f"{path}, line {stanza.line}", "a stanza needs exactly one id")
        elif stanza.kind == "typedef":
            # Names such as part_of are their own ids; RO:0002100 needs its name.
            names = stanza.values("name") if ":" in ids[0] else []
            relations[ids[0]] = relation_name((names or ids)[0])
        elif stanza.kind == "term":
            id = _id(ids[0])
            if terms.setdefault(id, stanza.line) != stanza.line:
                message = f"{id} is also defined on line {terms[id]}; the two are merged."
                into.note(Place(path, "line", stanza.line), message, "repeated ids")
            _read_term(id, stanza, path, into)
    edges = into.edges[first_edge:]
    into.edges[first_edge:] = [
        (source, relations.get(relation) or relation_name(relation), target, place)
        for source, relation, target, place in edges
    ]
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
        if tag in _WANTED and colon:
            stanza.clauses.append((tag, value.strip(), number))
        elif tag.startswith("[") and "]" in tag:
            yield stanza
            stanza = _Stanza(tag[1 : tag.index("]")].strip(), number)
        elif tag and not colon and not tag.startswith(("!", "#")):
            unreadable = number
            message = f"{line.strip()[:40]!r} is not 'tag: value', and is skipped."
            into.note(Place(path, "line", number), message, "unreadable lines")
    if unreadable == number:
        raise InputError(f"{path}, line {number}: the last line is not 'tag: value'. {_CUT_SHORT}")
    yield stanza


def _read_term(id: str, stanza: _Stanza, path: str, into: Collector) -> None:
    entry = into.entries[id]
    for tag, value, line in stanza.clauses:
        if tag == "name":
            entry.name(_plain(value))
        elif tag == "def":
            entry.define(_quoted(value, path, line)[0])
        elif tag in _SYNONYM_TAGS:
            text, scope = _quoted(value, path, line)
            is_exact = scope == "EXACT" or tag == "exact_synonym"
            entry.name(text, EXACT if is_exact else LOOSE)
        elif tag == "namespace":
            entry.category = _plain(value)
        elif tag == "is_obsolete":
            if _plain(value).lower() == "true":
                into.retire(id, list(map(_id, filter(None, stanza.values("replaced_by")))))
        elif tag != "id":
            _read_link(id, tag, _plain(value).split(), Place(path, "line", line), into)


def _read_link(id: str, tag: str, words: list[str], place: Place, into: Collector) -> None:
    match tag, words:
        case "is_a", [parent, *_]:
            into.edges.append((id, "is_a", _id(parent), place))
        case "relationship", [relation, target, *_]:
            into.edges.append((id, relation, _id(target), place))
        case "intersection_of", [genus]:
            into.genera.append((id, _id(genus), place))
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


def _plain(value: str) -> str:
    """Without the comment and the qualifiers that may follow."""
    if ("!" in value or "{" in value) and (trailer := _TRAILER.search(value)):
        value = value[: trailer.start()].rstrip()
    return _unescaped(value)


def _quoted(value: str, path: str, line: int) -> tuple[str, str]:
    """The quoted text, and the word after it."""
    if match := _QUOTED.match(value):
        return _unescaped(match[1]), match[2]
    if value.startswith('"'):
        raise malformed(f"{path}, line {line}", "a quotation mark is not closed")
    return _plain(value), ""


def _unescaped(text: str) -> str:
    if "\\" not in text:
        return text
    return _ESCAPE.sub(lambda match: " " if match[1] in "nWt" else match[1], text)
