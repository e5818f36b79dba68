"""Gathers what readers find, in any order and from several files, into one `Draft`."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from semkin.engine.data.draft import Concept, Draft, Irregular, Name
from semkin.engine.errors import InputError, offer
from semkin.engine.messages import Message
from semkin.loaders.ontologies.common.naming import primary_language

LABEL, EXACT, LOOSE = range(3)
"""Kinds of name. A loose synonym is broader, narrower or related, and gives way to the others."""
_NOTES_OF_A_KIND = 10


class Place(NamedTuple):
    source: str
    unit: str = "line"
    number: int = 0

    def __str__(self) -> str:
        return f"{self.source}, {self.unit} {self.number}" if self.number else self.source


class GivenName(NamedTuple):
    """A name as a file gave it."""

    kind: int
    text: str
    language: str = ""
    tagged: int = 0
    rank: int = 0


@dataclass(slots=True)
class Entry:
    """A concept whose names and definitions are still in every language."""

    names: list[GivenName] = field(default_factory=list)
    definitions: tuple[tuple[str, str], ...] = ()
    """Language and text, the best first."""
    examples: tuple[str, ...] = ()
    part_of_speech: str = ""
    category: str = ""

    def name(self, text: str, kind: int = LABEL, language: str = "") -> None:
        if text := " ".join(text.split()):
            self.names.append(GivenName(kind, text, language and primary_language(language)))

    def define(self, text: str, language: str = "") -> None:
        if text := text.strip():
            self.definitions += ((primary_language(language), text),)


class Collector:
    def __init__(self) -> None:
        self.entries: defaultdict[str, Entry] = defaultdict(Entry)
        self.edges: list[tuple[str, str, str, Place]] = []
        """Source, relation and target. The relation "is_a" leads from child to parent."""
        self.genera: list[tuple[str, str, Place]] = []
        """A class, and a class that its logical definition narrows."""
        self.aliases: dict[str, str] = {}
        self.retired: dict[str, str | None] = {}
        self.irregular: list[Irregular] = []
        self.language: str | None = None
        """Set by a file that states its main language."""
        self._notes: list[str] = []
        self._noted: Counter[str] = Counter()

    def note(self, place: Place, message: str, kind: str = "") -> None:
        """Notes of one `kind`, a plural such as "repeated ids", are cut off after the first few."""
        self._noted[kind] += 1
        if not kind or self._noted[kind] <= _NOTES_OF_A_KIND:
            self._notes.append(Message(f"{place}: ", message))

    def note_import(self, place: Place, address: str) -> None:
        message = f"the import of {address} was not followed. To include it, load its file too."
        self.note(place, message, "imports not followed")

    def retire(self, id: str, replacements: list[str]) -> None:
        self.retired[id] = min(replacements, default=None)

    def draft(self, language: str | None = None) -> Draft:
        """With a `language`, only a concept that has no name in it keeps a name in another."""
        for id in self.retired:
            self.entries.pop(id, None)
        draft = Draft(irregular=self.irregular, language=self._main_language(language))
        draft.concepts = list(self._concepts(draft.language, only=language is not None))
        replaced = {id: new for id, new in self.retired.items() if new}
        aliases = self.retired | self.aliases | replaced
        draft.aliases = {alias: id for alias, id in aliases.items() if alias not in self.entries}
        self._link(draft)
        draft.notes = self._notes + [
            f"{count - _NOTES_OF_A_KIND:,} more {kind} are not listed."
            for kind, count in self._noted.items()
            if kind and count > _NOTES_OF_A_KIND
        ]
        return draft

    def _main_language(self, chosen: str | None) -> str:
        reach: Counter[str] = Counter()
        for entry in self.entries.values():
            for tag in {name.language for name in entry.names}:
                reach[tag] += 1
        if chosen is not None:
            tag = primary_language(chosen)
            if not (tag.isascii() and tag.isalpha() and len(tag) in (2, 3)):
                raise InputError(f"{chosen!r} is not a language code. Give one such as de or fr.")
            if reach and not reach[tag] and not reach[""]:
                raise InputError(f"No name is in {chosen!r}. {offer(tag, sorted(reach))}")
            return tag
        untagged = reach.pop("", 0)
        commonest = max(sorted(reach), key=reach.__getitem__, default="en")
        has_english = 2 * (reach["en"] + untagged) >= reach[commonest]
        return self.language or ("en" if has_english else commonest)

    def _concepts(self, main: str, only: bool) -> Iterator[Concept]:
        exact = {
            name.text.casefold()
            for entry in self.entries.values()
            for name in entry.names
            if name.kind != LOOSE
        }

        def order(tag: str) -> tuple[bool, bool, str]:
            is_main = tag == main or not (tag or only)
            return (False, False, "") if is_main else (True, tag not in ("", "en"), tag)

        untranslated = 0
        for id, entry in self.entries.items():
            found = entry.names
            if len(found) > 1:
                found = [n for n in found if n.kind != LOOSE or n.text.casefold() not in exact]
                found.sort(key=lambda name: (order(name.language), name.kind))
            if only and found:
                untranslated += found[0].language not in ("", main)
                found = [name for name in found if name.language in ("", main)] or found[:1]
            names = [Name(n.text, "" if n.language == main else n.language, *n[3:]) for n in found]
            _, text = min(entry.definitions, key=lambda d: order(d[0]), default=("", ""))
            distinct = list(dict.fromkeys(names))
            yield Concept(
                id, distinct, text, list(entry.examples), entry.part_of_speech, entry.category
            )
        if untranslated:
            self._notes.append(f"{untranslated:,} concepts have no name in {main!r} and keep one.")

    def _link(self, draft: Draft) -> None:
        live, strays = self.entries, 0
        for source, relation, target, place in self.edges:
            if source in self.retired:
                continue
            if source == target and relation == "is_a":
                message = f"{source!r} is its own parent; the edge is skipped."
                self.note(place, message, "concepts that are their own parent")
            elif source in live and (target in live or draft.aliases.get(target)):
                if relation == "is_a":
                    draft.is_a.append((source, target))
                else:
                    draft.relations.append((source, relation, target))
            elif relation != "is_a":
                strays += 1
            elif source in live:
                fault = "is obsolete" if target in self.retired else "appears nowhere else"
                message = f"the parent {target!r} of {source!r} {fault}; the edge is skipped."
                self.note(place, message, "missing parents")
            else:
                message = f"the child {source!r} appears nowhere else; the edge is skipped."
                self.note(place, message, "missing children")
        if strays:
            self._notes.append(f"{strays:,} other relations lead outside the file and are skipped.")
        placed = {child for child, _ in draft.is_a} if self.genera else set()
        implied = [g for g in self.genera if g[0] not in placed and g[0] in live and g[1] in live]
        if implied:
            draft.is_a += [(child, parent) for child, parent, _ in implied]
            count = len({edge[:2] for edge in implied})
            message = f"{count:,} is-a edges come from the definitions of classes with no parent."
            self.note(Place(implied[0][2].source), message)
