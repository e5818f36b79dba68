"""The words that an ontology's own synonyms put in each other's place.

If "absent thumb" is "aplasia of the thumb", and so on for other parts, then "absent" is "aplasia".
"""

from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, kernel
from semkin.engine.arrays.keys import claim_slots, empty_slots, joined, slot_of
from semkin.engine.arrays.sparse import Sparse
from semkin.engine.arrays.tables import Longs, Singles, owners_of, spans
from semkin.engine.measures.blend.ranking.passages import SYNONYM, Passages
from semkin.engine.measures.blend.ranking.vocabulary import MINOR, Vocabulary

_MOST_NAMES = 16
"""Of one concept, as their pairs grow with the square."""
_DOUBT = 1.0
"""Added to the times that a word is replaced, so that one case proves little."""
_WEAKEST = 0.06


class Substitutes(NamedTuple):
    stems: Longs
    others: Longs
    """Each pair of stems both ways round, sorted by the first."""
    slots: Longs
    strengths: Singles
    """A hash table of the same pairs: the cosine of the places where each is replaced."""

    def of(self, stems: Longs) -> tuple[Longs, Longs]:
        """Where each stem's substitutes start, and the substitutes."""
        offsets, rows = spans(*(self.stems.searchsorted(stems, side) for side in ("left", "right")))
        return offsets, self.others[rows]


NO_SUBSTITUTES = Substitutes(
    np.empty(0, np.int64),
    np.empty(0, np.int64),
    empty_slots(0),
    np.zeros(len(empty_slots(0)), np.float32),
)


@inner
def substitution(substitutes: Substitutes, stem: int, other: int) -> float:
    return float(substitutes.strengths[slot_of(substitutes.slots, joined(stem, other))])


@kernel
def _pair_keys(stems: Longs, others: Longs) -> Longs:
    keys = np.empty_like(stems)
    for at in range(len(keys)):
        keys[at] = joined(stems[at], others[at])
    return keys


def substitutes_of(passages: Passages, vocabulary: Vocabulary) -> Substitutes:
    stems, numbers = vocabulary.numbered_stems()
    terms, owners = passages.terms[:, 0], owners_of(passages.inputs)
    is_content = (vocabulary.flags[terms] & MINOR == 0).astype(np.float32)
    words = Sparse(passages.offsets, numbers[terms], is_content).scipy(len(stems))
    words.sum_duplicates()
    words = words.sign()
    counts = np.bincount(owners, passages.roles <= SYNONYM).astype(np.int64).clip(0, _MOST_NAMES)
    _, names = spans(passages.inputs[:-1], passages.inputs[:-1] + counts)
    offsets, earlier = spans(passages.inputs[owners[names]], names)
    later = names[owners_of(offsets)]
    changes = words[later] - words[earlier]
    added, dropped = changes.maximum(0), (-changes).maximum(0)
    sizes = added.sum(axis=1), dropped.sum(axis=1)
    weights = (np.minimum(*sizes) > 0) / (np.maximum(*sizes).clip(1) * counts[owners[later]] / 2)
    together = added.multiply(weights[:, None]).T @ dropped
    together = (together + together.T).tocoo()
    replaced = (added + dropped).T @ weights + _DOUBT
    strengths = together.data / np.sqrt(replaced[together.row] * replaced[together.col])
    kept = np.flatnonzero(strengths > _WEAKEST)
    kept = kept[np.argsort(together.row[kept], kind="stable")]
    pairs, slots = (stems[together.row[kept]], stems[together.col[kept]]), empty_slots(len(kept))
    values = np.zeros(len(slots), np.float32)
    values[claim_slots(slots, _pair_keys(*pairs))] = strengths[kept]
    return Substitutes(*pairs, slots, values)
