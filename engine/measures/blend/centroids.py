"""A long text's centroid: the sum of its words' vectors, less what all texts have in common."""

from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, kernel
from semkin.engine.arrays.keys import scrambled, slot_of
from semkin.engine.arrays.tables import Floats, Ints, Longs, Singles
from semkin.engine.measures.blend.alignment import WordLists
from semkin.engine.measures.blend.evidence import Profiles, profile_of
from semkin.engine.measures.blend.likeness import BlendTables
from semkin.engine.measures.blend.parameters import Parameters
from semkin.engine.measures.blend.profiles import RecordArray, least_kept
from semkin.engine.measures.blend.words import FUNCTION, IS_DENIED, NUMERIC, table_size

MOST_NODES = 4096
LITERAL_NODES = 1 << 18
"""A denied word, or one with no vector, has an entry on one of these further nodes."""


class Centroids(NamedTuple):
    """Sparse vectors. Each has length 1 once its `usual` part is taken away."""

    offsets: Longs
    nodes: Ints
    values: Singles
    usual: Floats
    """How far each runs along the background."""
    lengths: Floats
    """What each was divided by."""


class Summing(NamedTuple):
    """One thread's working space, which would take longer to make than a centroid does."""

    sums: Floats
    """By node. All 0 between uses."""
    touched: Ints
    found: Singles


def summing_space(nodes: int) -> Summing:
    size = nodes + LITERAL_NODES
    return Summing(np.zeros(size), np.empty(size + 1, np.int32), np.empty(size, np.float32))


@inner
def _entry(fit: Parameters, word: Any, profile: Any, nodes: int) -> tuple[int, float, float]:
    """A word's own node, after those of the graph; its value there; and its vector's scale."""
    is_denied = word.flags & IS_DENIED
    own = nodes + (scrambled(word.lemma ^ is_denied) & LITERAL_NODES - 1)
    if is_denied:
        return own, 1.0, fit.denied_vector * profile.scale
    return own, 0.0 if profile.size else 1.0, np.float64(profile.scale)


@kernel
def centroid_weights(words: RecordArray, profiles: Profiles, parameters: RecordArray) -> Floats:
    """What each word of one text adds to its centroid."""
    size, fit = table_size(len(words)), parameters[0]
    lemmas, counts, weights = np.zeros(size, np.int64), np.zeros(size), np.zeros(len(words))
    for at in range(len(words)):
        word = words[at]
        slot = slot_of(lemmas, word.lemma)
        lemmas[slot] = word.lemma
        counts[slot] += 1
    for at in range(len(words)):
        word = words[at]
        weight = word.weight * profile_of(profiles, word).weight
        weight *= fit.centroid_minor_weight if word.flags & (FUNCTION | NUMERIC) else 1
        weights[at] = weight * counts[slot_of(lemmas, word.lemma)] ** (fit.repetition_power - 1)
    return weights


@inner
def _add(sums: Floats, touched: Ints, count: int, node: int, amount: float) -> int:
    touched[count] = node
    count += int(sums[node] == 0)
    sums[node] += amount
    return count


@kernel
def centroids_of(
    tables: BlendTables, lists: WordLists, chosen: Longs, background: Singles, space: Summing
) -> Centroids:
    sums, touched, found = space
    profiles, room = Profiles(tables.stored, lists.fresh), len(chosen) * MOST_NODES
    out = Centroids(
        np.zeros(len(chosen) + 1, np.int64),
        np.empty(room, np.int32),
        np.empty(room, np.float32),
        np.empty(len(chosen)),
        np.empty(len(chosen)),
    )
    for index, text in enumerate(chosen):
        words, count = lists.words[lists.offsets[text] : lists.offsets[text + 1]], 0
        for at, weight in enumerate(centroid_weights(words, profiles, tables.parameters)):
            profile = profile_of(profiles, words[at])
            own, literal, scale = _entry(tables.parameters[0], words[at], profile, len(background))
            if literal:
                count = _add(sums, touched, count, own, weight * literal)
            for entry in profile.entries[: profile.size]:
                count = _add(sums, touched, count, entry >> 8, weight * scale * (entry & 255))
        for at in range(count):
            found[at], sums[touched[at]] = sums[touched[at]], 0
        bound, first = least_kept(found[:count], MOST_NODES), out.offsets[index]
        end, usual, squares = first, 0.0, 1e-30
        for at in range(count):
            if found[at] > bound:
                node, value = touched[at], np.float64(found[at])
                out.nodes[end], out.values[end] = node, value
                usual += value * background[node] if node < len(background) else 0
                end, squares = end + 1, squares + value * value
        length = np.sqrt(squares - usual * usual)
        for at in range(first, end):
            out.values[at] /= length
        out.offsets[index + 1], out.usual[index], out.lengths[index] = end, usual / length, length
    return out


@kernel
def centroid_cosines(
    lefts: Centroids, rights: Centroids, left: Longs, right: Longs, space: Summing
) -> Floats:
    dense, cosines = space.sums, np.empty(len(left))
    for pair in range(len(left)):
        a, b = left[pair], right[pair]
        for at in range(lefts.offsets[a], lefts.offsets[a + 1]):
            dense[lefts.nodes[at]] = lefts.values[at]
        dot = 0.0
        for at in range(rights.offsets[b], rights.offsets[b + 1]):
            dot += dense[rights.nodes[at]] * rights.values[at]
        for at in range(lefts.offsets[a], lefts.offsets[a + 1]):
            dense[lefts.nodes[at]] = 0
        cosines[pair] = dot - lefts.usual[a] * rights.usual[b]
    return cosines


@kernel
def corpus_centroids(tables: BlendTables, lists: WordLists, chosen: Longs) -> Floats:
    """For each text, the sum of its words' corpus vectors, less what is usual.

    Its squared length is the share of the text's weight that the corpus can be trusted on.
    """
    contexts = tables.contexts
    sums = np.zeros((len(chosen), len(contexts.usual)))
    for index, text in enumerate(chosen):
        words, summed = lists.words[lists.offsets[text] : lists.offsets[text + 1]], sums[index]
        total = trusted = squares = 1e-30
        for at, weight in enumerate(
            centroid_weights(words, Profiles(tables.stored, lists.fresh), tables.parameters)
        ):
            row = words[at].context
            share, scale = weight * contexts.trust[row], contexts.scales[row]
            total, trusted = total + weight, trusted + share
            for axis, value in enumerate(contexts.vectors[row]):
                summed[axis] += share * (scale * value - contexts.usual[axis])
        for value in summed:
            squares += value * value
        for axis in range(len(summed)):
            summed[axis] *= np.sqrt(trusted / total / squares)
    return sums


@kernel
def add_corpus(
    cosines: Floats, lefts: Floats, rights: Floats, left: Longs, right: Longs, share: float
) -> None:
    """Move cosines towards those of the texts' corpus centroids."""
    for pair in range(len(cosines)):
        dot = first = second = 0.0
        for axis in range(lefts.shape[1]):
            a, b = lefts[left[pair], axis], rights[right[pair], axis]
            dot, first, second = dot + a * b, first + a * a, second + b * b
        cosines[pair] += share * (dot - np.sqrt(first * second) * cosines[pair])


def centroid_scores(fit: Parameters, cosines: Floats) -> Floats:
    """Texts on one subject have small cosines, so a score is mostly an S-shaped curve of them."""
    # Rounding must not keep a text from scoring 1 against itself.
    cosines = np.clip(cosines / (1 - 1e-5), 0, 1)
    rise, half = cosines**fit.document_steepness, fit.document_half_cosine**fit.document_steepness
    curve = 1 - half * (1 - rise) / (rise + half)
    return np.asarray(curve + fit.linear_share * (cosines - curve))


@kernel
def centroid_parts(
    tables: BlendTables, words: RecordArray, profiles: Profiles, other: Floats
) -> Floats:
    """The dot product of a dense vector with what each word of one text adds to its centroid."""
    parts = centroid_weights(words, profiles, tables.parameters)
    for at in range(len(words)):
        profile = profile_of(profiles, words[at])
        own, literal, scale = _entry(
            tables.parameters[0], words[at], profile, len(other) - LITERAL_NODES
        )
        dot = other[own] * literal
        for entry in profile.entries[: profile.size]:
            dot += other[entry >> 8] * scale * (entry & 255)
        parts[at] *= dot
    return parts
