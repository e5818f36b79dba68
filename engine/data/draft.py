"""An ontology as a loader found it, before it is checked, ordered and numbered."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


class Name(NamedTuple):
    text: str
    language: str = ""
    """A lower-case primary tag such as "de", where it differs from the ontology's language."""
    tagged: int = 0
    """How often a sense-tagged corpus used this name for this concept."""
    rank: int = 0
    """This concept's place among the name's senses, from 1; 0 where the source has no order."""


@dataclass(slots=True)
class Concept:
    id: str
    names: list[Name]
    """The label first, then synonyms. With none, the id serves as the label."""
    definition: str = ""
    examples: list[str] = field(default_factory=list)
    part_of_speech: str = ""
    """In wordnets only: "n", "v", "a" or "r"."""
    category: str = ""
    """A broad field, such as WordNet's "noun.animal"."""


class Irregular(NamedTuple):
    """An inflected form that no suffix rule undoes, such as geese for goose."""

    form: str
    base: str
    part_of_speech: str


@dataclass
class Draft:
    concepts: list[Concept] = field(default_factory=list)
    """Live concepts, each id once."""
    is_a: list[tuple[str, str]] = field(default_factory=list)
    """Child id and parent id. Repeats, cycles and ids that name no concept are allowed."""
    relations: list[tuple[str, str, str]] = field(default_factory=list)
    """Source id, relation and target id, in one direction only: ("wheel", "part_of", "car")."""
    aliases: dict[str, str | None] = field(default_factory=dict)
    """Alternative and obsolete ids, each to the id that it means (perhaps an alias), or to None."""
    irregular: list[Irregular] = field(default_factory=list)
    language: str = "en"
    notes: list[str] = field(default_factory=list)
    """What was skipped or looks wrong, each with its file and line where those are known."""
    used: list[str] = field(default_factory=list)
    """For each source, how it was read and which of its columns or statements were used."""
    outside_parents: list[tuple[str, str]] = field(default_factory=list)
    """Child id, and the id of its parent in another ontology."""


def is_portable(id: str) -> bool:
    """Whether an id could mean the same in two ontologies, as a bare number does not."""
    return any(map(str.isalpha, id))


def resolved(aliases: Mapping[str, str | None], live: Container[str]) -> dict[str, str | None]:
    """The live id at the end of each alias's chain, or None."""
    ends: dict[str, str | None] = {}
    for alias in aliases:
        chain: dict[str, None] = {}
        at: str | None = alias
        while at is not None and at not in live and at not in ends and at not in chain:
            chain[at] = None
            at = aliases.get(at)
        ends |= dict.fromkeys(chain, at if at is None or at in live else ends.get(at))
    return ends
