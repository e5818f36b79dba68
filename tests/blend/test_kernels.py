"""Each kernel against a plain version of what it computes."""

from collections import Counter, defaultdict
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semkin.engine.arrays.kernels import kernel
from semkin.engine.measures.blend import centroids, kinship, profiles, words
from semkin.engine.measures.blend.evidence import Profiles
from semkin.engine.measures.blend.likeness import is_same, likeness, opposition
from semkin.engine.measures.blend.parameters import FITTED
from semkin.engine.measures.blend.profiles import least_kept
from tests.blend.texts import BUDGET, FERRY, HARBOUR

PAIR = np.array([0]), np.array([1])
ADJECTIVES = st.lists(
    st.sampled_from(["huge", "tiny", "enormous", "happy", "sad", "cheerful", "wooden", "rapid"]),
    min_size=2,
    max_size=6,
)


@pytest.fixture(scope="module")
def blender(wordnet):
    return wordnet.scoring("blend", vectors=False).scorer.blender


def profile_of(blender, lists, word):
    return blender.stored[word["row"]] if word["row"] >= 0 else lists.fresh[-1 - word["row"]]


def vector_of(profile):
    entries = profile["entries"][: profile["size"]].tolist()
    return {entry >> 8: (entry & 255) * float(profile["scale"]) for entry in entries}


def dot(a, b):
    return sum(value * b.get(node, 0) for node, value in a.items())


def spread(graph, start):
    arrived, waiting, least = Counter(start), Counter(start), profiles.LEAST_SPREAD[0]
    for _ in range(profiles.STEPS[0]):
        moving = {node: amount for node, amount in waiting.items() if amount > least}
        waiting.subtract(moving)
        for node, amount in moving.items():
            for edge in range(*graph.offsets[node : node + 2]):
                if (passed := amount * float(graph.shares[edge])) >= profiles.TRICKLE * least:
                    arrived[int(graph.targets[edge])] += passed
                    waiting[int(graph.targets[edge])] += passed
    return arrived


@pytest.mark.parametrize("concept", ["dog.n.01", "run.v.01", "huge.s.01", "aardwolf.n.01"])
def test_a_vector_is_the_largest_of_the_weights_that_spread(blender, concept):
    graph, lists = blender.model.graph, blender.encode([concept]).lists
    found = vector_of(profile_of(blender, lists, lists.words[0]))
    arrived = spread(graph, {int(lists.words[0]["concept"]): 1.0})
    expected = {
        node: (amount * graph.discounts[node]) ** FITTED.flattening
        for node, amount in arrived.most_common(len(found))
    }
    assert len(found) > 0.8 * min(len(arrived), profiles.MAIN_ENTRIES)
    assert dot(found, found) == pytest.approx(1)
    assert dot(found, expected) / dot(expected, expected) ** 0.5 > 0.999


def test_stored_profiles_are_those_that_would_be_made_afresh(blender):
    reading = blender.matcher.read(["river", "running", "ice cream", "happily"])
    rows, model = blender.words(reading)[0]["row"], blender.model
    space, chosen = profiles.spreading_space(blender.nodes), np.arange(len(rows))
    fresh = profiles.profiles_of(
        model.graph, model.kinship, reading.mentions, chosen, rows > 0, space, FITTED.array
    )
    assert (rows > 0).all()
    assert fresh.tobytes() == blender.stored[rows].tobytes()


@given(st.lists(st.floats(1e-4, 100), unique=True, max_size=60), st.integers(1, 20))
def test_the_bound_keeps_no_more_than_is_asked_and_is_tight(values, most):
    values = np.array(values, np.float32)
    bound = _least_kept(values, most)
    assert (values > bound).sum() <= most
    assert len(values) <= most or (values > 0.99 * bound).sum() > most


@kernel
def _least_kept(values, most):
    return least_kept(values, most)


@kernel
def _likeness(tables, pair, cosine, evidence):
    if is_same(pair[0], pair[1]):
        return 1.0, 0.0
    return likeness(tables, pair[0], pair[1], cosine, evidence, False), opposition(evidence)


def plain_likeness(blender, lists, i, j):
    """With evidence from every pair of marks, in place of the index."""
    a, b = (profile_of(blender, lists, lists.words[at]) for at in (i, j))
    evidence = np.zeros(kinship.KINDS_OF_EVIDENCE, np.int32)
    for mine, other in product(*(p["marks"][: p["mark_count"]].tolist() for p in (a, b))):
        if mine >> 8 == other >> 8:
            kind = kinship.EVIDENCE[mine >> 5 & 7, other >> 5 & 7]
            evidence[kind] = max(evidence[kind], (mine & kinship.FULL) * (other & kinship.FULL))
    cosine = dot(vector_of(a), vector_of(b))
    alike, opposed = _likeness(blender.tables, lists.words[[i, j]], float(cosine), evidence)
    return alike * (1 - FITTED.opposite_loss * opposed)


@given(ADJECTIVES, ADJECTIVES)
def test_alignment_is_the_weighted_mean_of_each_words_best_match(blender, a, b):
    encoded = blender.encode([" ".join(a), " ".join(b)])
    lists, n, m = encoded.lists, len(a), len(b)
    matches = np.empty((n, m))
    for i, j in np.ndindex(n, m):
        apart = max(0, i / n - (j + 1) / m, j / m - (i + 1) / n)
        matches[i, j] = plain_likeness(blender, lists, i, n + j) * (
            1 - FITTED.displacement_loss * apart
        )
    weights = [word["weight"] * profile_of(blender, lists, word)["weight"] for word in lists.words]
    coverages = []
    for table, own in ((matches, weights[:n]), (matches.T, weights[n:])):
        best = table.max(axis=1)
        is_second = best < table.max(axis=0)[table.argmax(axis=1)] - 1e-9
        best = best * np.where(is_second, FITTED.second_choice, 1)
        in_run = (1 - best) * np.append(0, 1 - best[:-1])
        run = FITTED.run_weight * ((n + m) / 2 / FITTED.many_words) ** 2
        coverages.append(np.average(best, weights=own * (1 + run * in_run)))
    (score,), _ = blender.parts(encoded, encoded, *PAIR)
    assert (blender.workspace.factors[0] if score else 0) == pytest.approx(
        np.mean(coverages), abs=1e-5
    )


def plain_centroid(blender, lists, text):
    own = lists.words[lists.offsets[text] : lists.offsets[text + 1]]
    centroid = defaultdict(float)
    for word, weight in zip(
        own,
        centroids.centroid_weights(own, Profiles(blender.stored, lists.fresh), FITTED.array),
        strict=True,
    ):
        vector = vector_of(profile_of(blender, lists, word))
        centroid["lemma", word["lemma"]] += weight * (not vector)
        for node, value in vector.items():
            centroid[node] += weight * value
    background = dict(enumerate(blender.model.background.tolist()))
    usual = dot(centroid, background)
    return {
        node: centroid.get(node, 0) - usual * background.get(node, 0)
        for node in {*centroid, *background}
    }


@pytest.mark.parametrize("other", [FERRY, BUDGET], ids=["ferry", "budget"])
def test_centroids_are_sums_of_vectors_less_the_background(blender, other):
    encoded = blender.encode([HARBOUR, other])
    a, b = (plain_centroid(blender, encoded.lists, text) for text in (0, 1))
    expected = dot(a, b) / (dot(a, a) * dot(b, b)) ** 0.5
    assert blender.cosines(encoded, encoded, *PAIR)[0] == pytest.approx(expected, abs=1e-3)


def test_a_repeated_word_weighs_less_each_time(blender):
    lists = blender.encode(["violin, violin, violin", "violin"]).lists
    stored = Profiles(blender.stored, lists.fresh)
    thrice, once = (
        centroids.centroid_weights(part, stored, FITTED.array).sum()
        for part in np.split(lists.words, [3])
    )
    assert thrice / once == pytest.approx(3**FITTED.repetition_power)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("-3.25", [-3.25]),
        ("1,200", [1200]),
        ("50mg", [50]),
        ("1.5 billion", [1.5e9, 1.5e9]),
        ("seven hundred thousand", [7e5, 7e5]),
        ("ninety-nine", [99]),
        ("twenty, five", [20, 5]),
        ("20 5", [20, 5]),
    ],
)
def test_numbers_are_read_whole(blender, text, values):
    found = blender.encode([text]).lists.words
    assert (found["flags"] & words.NUMERIC).all()
    assert found["value"].tolist() == values
