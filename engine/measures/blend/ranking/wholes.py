"""Evidence on texts as wholes: each is a direction, and two are as alike as their cosine."""

from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import kernel
from semkin.engine.arrays.sparse import Sparse
from semkin.engine.arrays.tables import Floats, Ints, Longs, Singles, places_in
from semkin.engine.measures.blend.ranking.links import cosine_of, fetch_direction
from semkin.engine.measures.blend.ranking.passages import Passages
from semkin.engine.measures.blend.ranking.vocabulary import (
    MINOR,
    Directions,
    Vocabulary,
    directions_of,
)

FINE_TOPICS, BROAD_TOPICS = 128, 20
_MOST_SAMPLED = 20_000
_ROWS_A_STEP = 20_000
_ITEMS_A_TOPIC = 4
_FETCHED_AHEAD = 6


@kernel
def _sums(offsets: Longs, rows: Ints, weights: Singles, vectors: Directions) -> Singles:
    """Of each run of words. A word that recurs counts by the root of its uses."""
    sums = np.zeros((len(offsets) - 1, vectors.codes.shape[1]), np.float32)
    uses = np.zeros(len(vectors.scales), np.float32)
    for run in range(len(sums)):
        total = sums[run]
        for word in range(offsets[run], offsets[run + 1]):
            uses[rows[word]] += 1
        for word in range(offsets[run], offsets[run + 1]):
            codes = vectors.codes[rows[word]]
            weight = weights[word] * vectors.scales[rows[word]] / np.sqrt(uses[rows[word]])
            for at in range(len(total) if weight > 0 else 0):
                total[at] += weight * np.float32(codes[at])
        for word in range(offsets[run], offsets[run + 1]):
            uses[rows[word]] = 0
    return sums


def summed(
    offsets: Longs, rows: Ints, weights: Singles | Floats, vectors: Directions
) -> Directions:
    """For each run of words, the direction of the weighted sum of their rows of `vectors`."""
    rows, weights = np.ascontiguousarray(rows, np.int32), weights.astype(np.float32)
    parts = [
        directions_of(_sums(offsets[start : start + _ROWS_A_STEP + 1], rows, weights, vectors))
        for start in range(0, len(offsets) - 1, _ROWS_A_STEP)
    ]
    return Directions.stacked(parts)


@kernel
def cosines_of(lefts: Directions, rights: Directions, left: Longs, right: Ints) -> Floats:
    """From 0 to 1."""
    cosines = np.empty(len(left))
    for pair in range(len(left)):
        fetch_direction(rights, right[min(pair + _FETCHED_AHEAD, len(left) - 1)])
        cosines[pair] = min(1.0, max(0.0, cosine_of(lefts, left[pair], rights, right[pair])))
    return cosines


class LatentTopics(NamedTuple):
    """From latent semantic analysis (Deerwester et al. 1990) of a collection's texts.

    An ontology cannot know that "striker" and "injury" go together here. The collection shows it.
    """

    stems: Longs
    """Sorted."""
    axes: Directions
    lengths: Singles
    """By stem: how far it goes along each topic. A last row is for all other words."""

    def directions(
        self, passages: Passages, vocabulary: Vocabulary, weights: Singles
    ) -> Directions:
        rows = (places_in(self.stems, vocabulary.stems) % len(self.lengths))[passages.terms[:, 0]]
        offsets = passages.offsets[passages.inputs]
        return summed(offsets, rows.astype(np.int32), weights * self.lengths[rows], self.axes)


class TopicSpaces(NamedTuple):
    fine: LatentTopics
    broad: LatentTopics
    """The few strongest."""


def topics_of(passages: Passages, vocabulary: Vocabulary, weights: Singles) -> TopicSpaces:
    """`weights` are by word."""
    from scipy.sparse.linalg import norm

    stems, numbers = vocabulary.numbered_stems()
    terms, offsets = passages.terms[:, 0], passages.offsets[passages.inputs]
    squares = weights**2 * (vocabulary.flags[terms] & MINOR == 0)
    table = Sparse(offsets, numbers[terms], squares).scipy(len(stems))
    table = table[:: len(offsets) // _MOST_SAMPLED + 1]
    table.sum_duplicates()
    table.eliminate_zeros()
    table = table.sqrt()
    is_shared = np.bincount(table.indices, minlength=len(stems)) > 1
    table = table.multiply(1 / norm(table, axis=1).clip(1e-30)[:, None]).tocsr()[:, is_shared]
    axes, strengths = _strongest(table, max(2, min(FINE_TOPICS, table.shape[0] // _ITEMS_A_TOPIC)))

    def topics(own: Floats) -> LatentTopics:
        rows = np.pad(own, ((0, 1), (0, 1))).astype(np.float32)
        return LatentTopics(stems[is_shared], directions_of(rows), np.linalg.norm(rows, axis=1))

    # The strongest direction is what all the texts share, so it tells none apart.
    return TopicSpaces(topics(axes[:, 1:]), topics((axes * strengths)[:, 1 : BROAD_TOPICS + 1]))


def _strongest(table: Any, count: int) -> tuple[Floats, Floats]:
    """Right singular vectors as columns, and their values (Halko et al. 2011)."""
    basis = np.random.default_rng(0).standard_normal((table.shape[0], count + 16))
    for _ in range(4):
        basis = np.linalg.qr(table @ (table.T @ basis))[0]
    axes, strengths, _ = np.linalg.svd(table.T @ basis, full_matrices=False)
    return axes[:, :count], strengths[:count]
