"""The latent topics of a collection's texts, by latent semantic analysis (Deerwester et al. 1990).

An ontology cannot know that "striker" and "injury" go together here. The collection shows it.
"""

from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.sparse import Sparse
from semkin.engine.arrays.tables import (
    ABSENT,
    Bools,
    Floats,
    Longs,
    Singles,
    places_in,
    spans,
    unit_rows,
)
from semkin.engine.measures.blend.alignment import WordLists
from semkin.engine.measures.blend.parameters import Parameters
from semkin.engine.measures.blend.profiles import RecordArray
from semkin.engine.measures.blend.vocabulary import Vocabulary
from semkin.engine.measures.blend.words import FUNCTION, NUMERIC

TOPICS = 20
_MOST_SAMPLED = 20_000
_DECIMALS = 6


class LatentTopics(NamedTuple):
    lemmas: Longs
    """Sorted."""
    axes: Singles
    """By lemma: how far it goes along each topic, times its rarity."""
    items: Singles
    """By item: its direction among the topics."""

    def directions(self, lists: WordLists, wanted: Longs) -> Floats:
        """Of these inputs, among the topics. All zeros for one with no word of the collection."""
        distinct, repeats = np.unique(wanted, return_inverse=True)
        offsets, places = spans(lists.offsets[distinct], lists.offsets[distinct + 1])
        rows = places_in(self.lemmas, lists.words["lemma"][places])
        counted = _is_topical(lists.words["flags"][places]) & (rows != ABSENT)
        used, columns = np.unique(rows, return_inverse=True)
        counts = _counts(offsets, columns, counted, len(used))
        return unit_rows(counts @ self.axes[used].astype(np.float64))[repeats]

    def factors(self, fit: Parameters, a: Any, b: Any) -> Floats:
        """What scores are multiplied by, given two lists of directions."""
        # Rounding keeps it 1 for a text and itself.
        cosines = np.where(a.any(axis=1) & b.any(axis=1), np.vecdot(a, b).round(_DECIMALS), 1)
        agreement: Floats = (1 + cosines.astype(np.float64).clip(-1)) / 2
        trust = len(self.items) / (len(self.items) + fit.topics_half_trust)
        return np.asarray(agreement ** (fit.topics_power * trust))


def _is_topical(flags: RecordArray) -> Bools:
    return np.asarray(flags & (FUNCTION | NUMERIC) == 0)


def _counts(offsets: Longs, columns: Any, counted: Bools, width: int) -> Any:
    """A matrix with a row for each text, in which repeats count for less and less."""
    matrix = Sparse(offsets, columns, counted.astype(np.float32)).scipy(width)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    matrix.data = 1 + np.log(matrix.data)
    return matrix


def topics_of(vocabulary: Vocabulary) -> LatentTopics:
    from scipy.sparse.linalg import norm, svds

    words, (offsets, terms) = vocabulary.words, vocabulary.terms
    lemmas, rows = np.unique(words["lemma"], return_inverse=True)
    size = len(offsets) - 1
    counts = _counts(offsets, rows[terms], _is_topical(words["flags"])[terms], len(lemmas))
    holders = np.bincount(counts.indices, minlength=len(lemmas))
    rarity = np.log((size + 1) / holders.clip(1))
    sample = counts[:: size // _MOST_SAMPLED + 1].multiply(rarity).tocsr()
    sample = sample.multiply(1 / norm(sample, axis=1).clip(1e-30)[:, None]).multiply(holders > 1)
    count = min(TOPICS + 1, size // 4, int((holders > 1).sum()) - 1)
    axes = np.zeros((len(lemmas), 1), np.float32)
    if count > 2 and sample.count_nonzero():
        start = np.random.default_rng(0).random(min(sample.shape))
        _, strengths, found = svds(sample.tocsr(), count, v0=start)
        # The strongest direction is what all the texts share, so it tells none apart.
        kept = np.argsort(strengths)[:-1]
        axes = np.ascontiguousarray(found[kept].T * strengths[kept] * rarity[:, None], np.float32)
    return LatentTopics(lemmas, axes, unit_rows(counts @ axes).astype(np.float32))
