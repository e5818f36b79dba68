"""What a catalogue shows of words: which are rare in it, and which are boilerplate."""

from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import kernel
from semkin.engine.arrays.keys import joined
from semkin.engine.arrays.sparse import Sparse
from semkin.engine.arrays.tables import (
    ABSENT,
    Bools,
    Floats,
    Longs,
    Ragged,
    Singles,
    owners_of,
    places_in,
)
from semkin.engine.knowledge.hierarchy import hierarchy_of, tops_of, totals_below, totals_of_groups
from semkin.engine.knowledge.information import by_concept
from semkin.engine.knowledge.ontologies import Knowledge
from semkin.engine.measures.blend.parameters import Parameters
from semkin.engine.measures.blend.ranking.passages import SYNONYM, Passages
from semkin.engine.measures.blend.ranking.vocabulary import (
    ABSENT_FINDING,
    CONCEPT,
    FIGURES,
    HEDGED,
    LETTERS,
    MINOR,
    NO_TERM,
    Vocabulary,
)
from semkin.engine.text.figures.joints import FEWEST_SERIAL_DIGITS

SHORTEST_BOILERPLATE, FEWEST_SHARERS, OWN_WORDS = 16, 3, 3
"""Boilerplate is a run of so many words that opens or closes so many texts, which then differ
within so many words."""
LAST_RESORT = 1e-3
"""What is left of the weight of boilerplate or a hedged finding, for a query of nothing else."""
_USUAL_LENGTH = 12
"""Of a word's pretrained vector."""


class Census(NamedTuple):
    items: int
    mean_length: float
    """In words, of an item's label."""
    stems: Longs
    """Sorted."""
    holders: Singles
    """By stem: how many items have it."""
    concept_holders: Floats
    """By concept: how many items state it, or a kind of it. Empty if none states any."""
    boilerplate: Longs
    """The sorted keys of its runs."""


NO_CENSUS = Census(
    0, 1.0, np.empty(0, np.int64), np.empty(0, np.float32), np.empty(0), np.empty(0, np.int64)
)


def census_of(passages: Passages, vocabulary: Vocabulary, knowledge: Knowledge) -> Census:
    offsets, size = passages.offsets[passages.inputs], len(passages.inputs) - 1
    is_name = (passages.roles <= SYNONYM)[owners_of(passages.offsets)]
    stems, numbers = vocabulary.numbered_stems()
    uses = Sparse(offsets, numbers[passages.terms[:, 0]], is_name.astype(np.float32))
    holders = np.diff(uses.transposed(len(stems)).offsets).astype(np.float32)

    is_stated = vocabulary.flags & (CONCEPT | ABSENT_FINDING | HEDGED) == CONCEPT
    concept_holders = np.empty(0)
    if is_stated.any():
        terms = np.where(is_stated[passages.terms[:, 0]], *passages.terms.T[::2])
        counted = (is_stated[terms] & is_name).astype(np.float32)
        stated = Sparse(offsets, vocabulary.concepts[terms].clip(0), counted)
        distinct = stated.transposed(len(knowledge.whole)).transposed(size)
        groups = Ragged(distinct.offsets, distinct.columns)
        concept_holders = totals_of_groups(hierarchy_of(knowledge), groups, np.ones(size))
    mean_length = float(np.diff(passages.offsets)[passages.inputs[:-1]].mean())
    return Census(
        size, mean_length, stems, holders, concept_holders, _boilerplate(passages, vocabulary)
    )


@kernel
def _runs(offsets: Longs, keys: Longs) -> tuple[Longs, Longs, Longs, Bools]:
    """Each run that opens or closes a passage and is long enough: its key, the key that it has
    with a few more words, its innermost word, and whether it closes."""
    count = 2 * np.maximum(0, np.diff(offsets) - SHORTEST_BOILERPLATE - OWN_WORDS + 1).sum()
    runs, longer, ends = (
        np.empty(count, np.int64),
        np.empty(count, np.int64),
        np.empty(count, np.int64),
    )
    closes, made = np.empty(count, np.bool_), 0
    for passage in range(len(offsets) - 1):
        first, last = offsets[passage], offsets[passage + 1] - 1
        count = last - first + 2 - SHORTEST_BOILERPLATE - OWN_WORDS
        for side in range(2 if count > 0 else 0):
            key = side + 1
            for step in range(last - first + 1):
                word, run = last - step if side else first + step, step + 1 - SHORTEST_BOILERPLATE
                key = joined(key, keys[word])
                if 0 <= run < count:
                    runs[made + run], ends[made + run], closes[made + run] = key, word, side
                if run >= OWN_WORDS:
                    longer[made + run - OWN_WORDS] = key
            made += count
    return runs, longer, ends, closes


def _boilerplate(passages: Passages, vocabulary: Vocabulary) -> Longs:
    runs, longer, _, _ = _runs(passages.offsets, vocabulary.stems[passages.terms[:, 0]])
    ascending = np.sort(runs)
    shared = ascending[FEWEST_SHARERS - 1 :][
        ascending[FEWEST_SHARERS - 1 :] == ascending[: 1 - FEWEST_SHARERS]
    ]
    is_shared = places_in(np.unique(shared), runs) != ABSENT
    _, firsts = np.unique(longer[is_shared], return_index=True)
    keys, sequels = np.unique(runs[is_shared][firsts], return_counts=True)
    return np.asarray(keys[sequels >= FEWEST_SHARERS])


def is_boilerplate(census: Census, passages: Passages, vocabulary: Vocabulary) -> Bools:
    """By word. A set has no order, but nor would its members make such runs by chance."""
    changes = np.zeros(len(passages.terms) + 1, np.int32)
    if len(census.boilerplate):
        runs, _, ends, closes = _runs(passages.offsets, vocabulary.stems[passages.terms[:, 0]])
        found = places_in(census.boilerplate, runs) != ABSENT
        ends, closes = ends[found], closes[found]
        owners = passages.offsets.searchsorted(ends, "right") - 1
        np.add.at(changes, np.where(closes, ends, passages.offsets[owners]), 1)
        np.add.at(changes, np.where(closes, passages.offsets[owners + 1], ends + 1), -1)
    return np.asarray(changes.cumsum()[:-1] > 0)


def information_of(fit: Parameters, census: Census, knowledge: Knowledge) -> Floats:
    """By concept: its information content, by the ontology's shape and the items that have it."""

    def intrinsic() -> Floats:
        below = totals_below(hierarchy, np.ones(len(hierarchy.depth)))
        return np.asarray(1 - np.log(below) / np.log(len(below) + 1))

    hierarchy = hierarchy_of(knowledge)
    content = by_concept(knowledge, "ranking information", intrinsic)
    if len(census.concept_holders):
        counted = 1 - np.log1p(census.concept_holders) / np.log(census.items + 2)
        content = content + fit.counted_information * (counted - content)
    return np.where(tops_of(knowledge), 0, content)


def term_weights(
    fit: Parameters, census: Census, vocabulary: Vocabulary, information: Floats
) -> Singles:
    flags, places = vocabulary.flags, places_in(census.stems, vocabulary.stems)
    holders = np.append(census.holders, 0)[places].astype(np.float64)
    holders[holders == 0] = 1 + fit.unseen_share * census.items
    items = census.items + fit.rarity_smoothing + fit.fewest_holders
    rarity = np.log(items / holders.clip(fit.fewest_holders)) / np.log(items / fit.fewest_holders)
    weights = rarity**fit.rarity_power
    usual = vocabulary.profiles["weight"][vocabulary.profile_rows] * vocabulary.words["weight"]
    is_word = flags & (FIGURES | LETTERS | MINOR) == LETTERS
    weights *= np.where(is_word, usual.astype(np.float64) ** fit.usual_weight_power, 1)
    lengths = vocabulary.vector_lengths[vocabulary.vector_rows].astype(np.float64) / _USUAL_LENGTH
    weights *= np.where(lengths > 0, lengths, 1) ** fit.vector_length_power
    weights *= np.where(flags & MINOR, fit.minor_word_weight, 1)
    is_code = (flags & LETTERS > 0) | (
        np.diff(vocabulary.spellings.offsets) >= FEWEST_SERIAL_DIGITS
    )
    weights *= np.where(flags & FIGURES, np.where(is_code, fit.code_weight, fit.figure_weight), 1)
    concepts = np.flatnonzero(flags & CONCEPT)
    content = information[vocabulary.concepts[concepts]]
    weights[concepts] = content + fit.least_content
    weights *= np.where(flags & ABSENT_FINDING, fit.absent_finding_weight, 1)
    weights *= np.where(flags & HEDGED, LAST_RESORT, 1)
    weights[NO_TERM] = 0
    return np.asarray(weights, np.float32)
