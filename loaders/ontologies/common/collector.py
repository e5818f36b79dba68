"""Gathers what readers find, in any order and from several files."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from semkin.engine.data.draft import Irregular
from semkin.engine.messages import Message
from semkin.loaders.notes import Notes
from semkin.loaders.ontologies.common.naming import HAS_SUBCLASS, primary_language, tidy
from semkin.loaders.ontologies.common.reading import Reading

LABEL, EXACT, LOOSE = range(3)
"""Kinds of name. A loose synonym is broader, narrower or related, and gives way to the others."""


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
        if text := tidy(text):
            self.names.append(GivenName(kind, text, language and primary_language(language)))

    def define(self, text: str, language: str = "") -> None:
        if text := text.strip():
            self.definitions += ((primary_language(language), text),)

    def absorb(self, other: "Entry") -> None:
        """Take in what is known of the same concept under another id. What is here comes first."""
        known = {(name.text, name.language) for name in self.names if name.kind != LOOSE}
        self.names += [name for name in other.names if (name.text, name.language) not in known]
        self.definitions += other.definitions
        self.examples = tuple(dict.fromkeys(self.examples + other.examples))
        self.part_of_speech = self.part_of_speech or other.part_of_speech
        self.category = self.category or other.category


class Collector:
    def __init__(self) -> None:
        self.entries: defaultdict[str, Entry] = defaultdict(Entry)
        self.edges: list[tuple[str, str, str, Place]] = []
        """Source, relation and target. "is_a" leads to a parent, and `EQUIVALENT` joins two ids."""
        self.implied: list[tuple[str, str]] = []
        """A child and a parent that follow from a definition, and count if both are concepts."""
        self.readings: list[Reading] = []
        self.aliases: dict[str, str] = {}
        self.retired: dict[str, str | None] = {}
        self.irregular: list[Irregular] = []
        self.language: str | None = None
        """Set by a file that states its main language."""
        self.notes = Notes()

    def reading(self, source: str, layout: str, *options: str) -> Reading:
        """Begin the account of a source, whose reader takes these options."""
        self.readings.append(Reading(source, layout, set(options)))
        return self.readings[-1]

    def relate(self, source: str, relation: str, target: str, place: Place) -> None:
        if relation == HAS_SUBCLASS:
            source, relation, target = target, "is_a", source
        self.edges.append((source, relation, target, place))

    def note(self, place: Place | None, message: str, kind: str = "") -> None:
        """Notes of one `kind`, a plural such as "repeated ids", are cut off after the first few."""
        said = Message(f"{place}: " if place else "", message)
        self.notes.add(said, kind or said)

    def note_import(self, place: Place, address: str) -> None:
        message = f"the import of {address} was not followed. To include it, load its file too."
        self.note(place, message, "imports not followed")

    def retire(self, id: str, replacements: list[str]) -> None:
        self.retired[id] = min(replacements, default=None)
