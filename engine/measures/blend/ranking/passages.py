"""Inputs as terms. A text or a set is one *passage*; a concept has one for each name."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.tables import (
    Bytes,
    Ints,
    Longs,
    Singles,
)
from semkin.engine.data.inputs import Input
from semkin.engine.data.ontology import Ontology
from semkin.engine.knowledge.ontologies import Knowledge
from semkin.engine.measures.blend.ranking.vocabulary import (
    Vocabulary,
)
from semkin.engine.text.mentions import IS_ID

LABEL, SYNONYM, DEFINITION, PARENT = range(4)
"""What a passage is to its input. A text or a set is its own label."""
SLOTS = 3
"""A word stands for up to three terms: itself, a phrase that it is in, and a concept. An id has
only the first."""
UNSTATED = -1.0

_MEMBER = re.compile(r"(?i:(?P<no>no) )?(?P<name>.+?)(?: \((?P<percent>\d+(?:\.\d+)?)%\))?", re.S)
_LONGEST_DEFINITION = 400

Bundle = Sequence[tuple[int, Input]]
"""An input's passages, with their roles. The label is first."""


class Passages(NamedTuple):
    inputs: Longs
    """Input i has passages `inputs[i]` to `inputs[i + 1]`."""
    roles: Bytes
    keys: Longs
    """Equal for passages that are the same but for case and punctuation, or a set's order."""
    offsets: Longs
    """Passage p has words `offsets[p]` to `offsets[p + 1]`."""
    terms: Ints
    """By word and slot."""
    frequencies: Singles
    """By word: that of a set's member, or `UNSTATED`."""


class Texts(NamedTuple):
    passages: Passages
    vocabulary: Vocabulary


def member_text(member: str, frequency: float | None) -> str:
    """A set's member, as a query would give it with its frequency."""
    if frequency is None:
        return member
    return (
        f"{member} ({100 * frequency:.1f}%)".replace(".0%)", "%)") if frequency else f"no {member}"
    )


def ids_among(knowledge: Knowledge, inputs: Sequence[Input]) -> list[tuple[int, int]]:
    """The places of the inputs that are a concept's id, each with its concept."""
    places = [at for at, given in enumerate(inputs) if isinstance(given, str)]
    if not places:
        return []
    reading = knowledge.matcher.read([inputs[at] for at in places], longest=1)
    firsts = reading.offsets[:-1]
    is_id = (reading.mentions.flags[firsts] & IS_ID > 0) & (np.diff(reading.offsets) == 1)
    concepts = reading.mentions.concepts[reading.mentions.senses[firsts[is_id]]]
    return list(zip(np.array(places)[is_id].tolist(), concepts.tolist(), strict=True))


def names_of(ontology: Ontology, concept: int) -> Iterator[str]:
    first, end = ontology.names.offsets[concept : concept + 2].tolist()
    return map(ontology.names.texts.__getitem__, range(first, end))


def bundle_of(ontology: Ontology, concept: int) -> Bundle:
    label, *synonyms = dict.fromkeys(names_of(ontology, concept))
    bundle = [(LABEL, label), *((SYNONYM, name) for name in synonyms)]
    bundle += [(PARENT, ontology.label(above)) for above in ontology.parents.row(concept).tolist()]
    definition = ontology.definitions[concept][:_LONGEST_DEFINITION]
    return [*bundle, (DEFINITION, definition)] if definition else bundle


def member_of(text: str) -> tuple[str, float]:
    """Undoes `member_text`. The matcher finds denial by itself, but reads an id only alone."""
    if " " not in text or not (parts := _MEMBER.fullmatch(text.strip())):
        return text, UNSTATED
    if parts["no"] and " " not in parts["name"]:
        return parts["name"], 0
    if parts["percent"] and not parts["no"]:
        return parts["name"], min(1, float(parts["percent"]) / 100)
    return text, UNSTATED
