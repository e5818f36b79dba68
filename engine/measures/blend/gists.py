"""A long text's gist: the sum of its words' vectors, less what all texts have in common."""

from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, kernel
from semkin.engine.arrays.keys import scrambled, slot_of
from semkin.engine.arrays.tables import Floats, Ints, Longs, Singles
from semkin.engine.measures.blend.alignment import Side
from semkin.engine.measures.blend.contexts import Contexts
from semkin.engine.measures.blend.evidence import Profiles, profile_of
from semkin.engine.measures.blend.profiles import Records, least_kept
from semkin.engine.measures.blend.words import (
    DENIED_WEIGHT,
    FUNCTION,
    IS_DENIED,
    NUMERIC,
    THING,
    table_size,
)

MOST_NODES = 4096
LITERAL = 0.25
"""Beside its vector, each word has an entry of this size for its own lemma."""
LITERAL_NODES = 1 << 18
DENIED_VECTOR = 0.25
"""A denied word keeps this much of its vector, and counts mostly as a word of its own."""
REPETITION = 0.8
"""A word that is used n times counts n to this power."""
FUNCTION_WEIGHT, NUMBER_WEIGHT, THING_WEIGHT = 0.1, 0.5, 1.25
"""How much these say of a topic, beside what they say in a sentence."""
TOPIC_SHARE = 0.2
"""A corpus's part in the cosine of two texts, if it knows all their words well."""
HALF_COSINE, STEEPNESS, LINEAR_SHARE = 0.2, 1.3, 0.3
"""Texts on one subject have small cosines, so a score is mostly an S-shaped curve of the cosine."""


class Gists(NamedTuple):
    """Sparse vectors. Each has length 1 once its `usual` part is taken away."""

    offsets: Longs
    nodes: Ints
    values: Singles
    usual: Floats
    """How far each runs along the background."""


class Summing(NamedTuple):
    """One thread's working space, which would take longer to make than a gist does."""

    sums: Floats
    """By node. All 0 between uses."""
    touched: Ints
    found: Singles


def summing_space(nodes: int) -> Summing:
    size = nodes + LITERAL_NODES
    return Summing(np.zeros(size), np.empty(size + 1, np.int32), np.empty(size, np.float32))


@inner
def _entry(word: Any, profile: Any, nodes: int) -> tuple[int, float, float]:
    """A word's own node, after those of the graph; its value there; and its vector's scale."""
    is_denied = word.flags & IS_DENIED
    own = nodes + (scrambled(word.lemma ^ is_denied) & LITERAL_NODES - 1)
    if is_denied:
        return own, 1.0, DENIED_VECTOR * profile.scale
    return own, LITERAL if profile.size else 1.0, np.float64(profile.scale)


@kernel
def gist_weights(words: Records, profiles: Profiles) -> Floats:
    """What each word of one text adds to its gist."""
    size = table_size(len(words))
    lemmas, counts, weights = np.zeros(size, np.int64), np.zeros(size), np.zeros(len(words))
    for at in range(len(words)):
        word = words[at]
        slot = slot_of(lemmas, word.lemma)
        lemmas[slot] = word.lemma
        counts[slot] += 1
    for at in range(len(words)):
        word = words[at]
        weight = word.weight * profile_of(profiles, word).weight
        weight *= FUNCTION_WEIGHT if word.flags & FUNCTION else 1
        weight *= NUMBER_WEIGHT if word.flags & NUMERIC else 1
        weight *= THING_WEIGHT if word.flags & THING else 1
        weight /= DENIED_WEIGHT if word.flags & IS_DENIED else 1
        weights[at] = weight * counts[slot_of(lemmas, word.lemma)] ** (REPETITION - 1)
    return weights


@inner
def _add(sums: Floats, touched: Ints, count: int, node: int, amount: float) -> int:
    touched[count] = node
    count += int(sums[node] == 0)
    sums[node] += amount
    return count


@kernel
def gists_of(
    stored: Records, side: Side, chosen: Longs, background: Singles, space: Summing
) -> Gists:
    sums, touched, found = space
    profiles, room = Profiles(stored, side.fresh), len(chosen) * MOST_NODES
    out = Gists(
        np.zeros(len(chosen) + 1, np.int64),
        np.empty(room, np.int32),
        np.empty(room, np.float32),
        np.empty(len(chosen)),
    )
    for index, text in enumerate(chosen):
        words, count = side.words[side.offsets[text] : side.offsets[text + 1]], 0
        for at, weight in enumerate(gist_weights(words, profiles)):
            profile = profile_of(profiles, words[at])
            own, literal, scale = _entry(words[at], profile, len(background))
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
        out.offsets[index + 1], out.usual[index] = end, usual / length
    return out


@kernel
def gist_cosines(lefts: Gists, rights: Gists, left: Longs, right: Longs, space: Summing) -> Floats:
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
def topics_of(contexts: Contexts, stored: Records, side: Side, chosen: Longs) -> Floats:
    """For each text, the sum of its words' corpus vectors, less what is usual.

    Its squared length is the share of the text's weight that the corpus can be trusted on.
    """
    topics = np.zeros((len(chosen), len(contexts.usual)))
    for index, text in enumerate(chosen):
        words, topic = side.words[side.offsets[text] : side.offsets[text + 1]], topics[index]
        total = trusted = squares = 1e-30
        for at, weight in enumerate(gist_weights(words, Profiles(stored, side.fresh))):
            row = words[at].context
            share, scale = weight * contexts.trust[row], contexts.scales[row]
            total, trusted = total + weight, trusted + share
            for axis, value in enumerate(contexts.vectors[row]):
                topic[axis] += share * (scale * value - contexts.usual[axis])
        for value in topic:
            squares += value * value
        for axis in range(len(topic)):
            topic[axis] *= np.sqrt(trusted / total / squares)
    return topics


@kernel
def with_topics(cosines: Floats, lefts: Floats, rights: Floats, left: Longs, right: Longs) -> None:
    """Move the cosines of gists towards those of their texts' topics."""
    for pair in range(len(cosines)):
        dot = first = second = 0.0
        for axis in range(lefts.shape[1]):
            a, b = lefts[left[pair], axis], rights[right[pair], axis]
            dot, first, second = dot + a * b, first + a * a, second + b * b
        cosines[pair] += TOPIC_SHARE * (dot - np.sqrt(first * second) * cosines[pair])


def gist_scores(cosines: Floats) -> Floats:
    # Rounding must not keep a text from scoring 1 against itself.
    cosines = np.clip(cosines / (1 - 1e-5), 0, 1)
    rise, half = cosines**STEEPNESS, HALF_COSINE**STEEPNESS
    curve = 1 - half * (1 - rise) / (rise + half)
    return np.asarray(curve + LINEAR_SHARE * (cosines - curve))


@kernel
def gist_parts(words: Records, profiles: Profiles, other: Floats) -> Floats:
    """The dot product of a dense vector with what each word of one text adds to its gist."""
    parts = gist_weights(words, profiles)
    for at in range(len(words)):
        profile = profile_of(profiles, words[at])
        own, literal, scale = _entry(words[at], profile, len(other) - LITERAL_NODES)
        dot = other[own] * literal
        for entry in profile.entries[: profile.size]:
            dot += other[entry >> 8] * scale * (entry & 255)
        parts[at] *= dot
    return parts
