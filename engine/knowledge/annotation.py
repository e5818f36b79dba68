"""The concepts that a text mentions, and where."""

from dataclasses import dataclass

import numpy as np

from semkin.engine.data.inputs import ConceptRef
from semkin.engine.data.records import Record
from semkin.engine.knowledge.ontologies import Taxonomy

_MOST_OTHER_SENSES = 9


@dataclass(frozen=True)
class Annotation(Record):
    text: str
    start: int
    end: int
    id: str
    label: str
    """The commonest sense."""
    denied: bool
    other_senses: tuple[ConceptRef, ...]


def annotations_of(taxonomy: Taxonomy, text: str) -> list[Annotation]:
    reading = taxonomy.matcher.read([text])
    mentions = reading.mentions
    is_named = np.diff(mentions.senses) > 0
    taxonomy.tree_above(mentions.concepts.astype(np.int64))  # One fetch, where rows are remote.
    refs = {concept: taxonomy.ref(concept) for concept in set(mentions.concepts.tolist())}
    found = []
    for mention in np.flatnonzero(is_named & reading.is_content()).tolist():
        word = reading.word(mention)
        first, *others = (refs[c] for c in reading.senses(mention).tolist())
        senses = tuple(others[:_MOST_OTHER_SENSES])
        found.append(
            Annotation(word.text, word.start, word.end, first.id, first.label, word.denied, senses)
        )
    return found
