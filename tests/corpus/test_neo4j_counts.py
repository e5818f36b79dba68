"""On Neo4j, Cypher does the counting, and gets the local store's answers."""

from itertools import combinations
from random import Random

import numpy as np
import pytest

from semkin.api import Semkin
from tests.corpus.samples import KITCHEN

WORDS = [f"w{letter}{other}" for letter in "bcdfghjk" for other in "aeiou"] + ["the", "of"]
INPUTS = [
    *WORDS, "qwzx", "?", "wba wbe", "of the", "the the", "wba qwzx", "ice cream", "ice",
    ["wba", "wco"], ["wba wbe", "wbi"], ["qwzx", "wda"], ["of the", "wbe wba"],
]  # fmt: skip


@pytest.fixture
def stores(neo4j_server, local):
    random, weights = Random(0), [1 / rank for rank in range(1, len(WORDS) - 1)] + [1, 1]
    texts = [" ".join(random.choices(WORDS, weights, k=6)) for _ in range(500)] + KITCHEN
    with Semkin(neo4j_server.url, threads=8) as remote:
        for kin in (local, remote):
            kin.load_corpus(texts=texts, name="counted")
        yield local, remote
        remote.drop("counted")


def sides(size):
    return list(zip(*Random(1).sample(list(combinations(INPUTS, 2)), size), strict=True))


def test_a_cold_batch_of_a_thousand_pairs_takes_three_round_trips(stores, neo4j_server):
    local, _ = stores
    with Semkin(neo4j_server.url, threads=8) as cold:
        cold.store.lag = 600
        for measure in ("jaccard", "dice", "overlap"):
            ours, theirs = (
                kin.score(*sides(1000), measure, corpus="counted", details=True)
                for kin in (local, cold)
            )
            assert 300 < np.count_nonzero(ours.scores) < 1000
            assert (theirs.scores.tolist(), theirs.unknown) == (ours.scores.tolist(), ours.unknown)
            assert cold.store.round_trips == 3


def test_single_terms_are_counted_by_their_edge(stores, neo4j_server):
    _, remote = stores
    neo4j_server.query(
        "MATCH (:Term {dataset: 'counted', text: 'cat'})-[pair:CO_OCCURS]-({text: 'meat'}) "
        "SET pair.count = 1"
    )
    assert remote.compare("cat", "meat", "overlap", corpus="counted").score == 1 / 2
    supports = {
        rule.feature: rule.support for rule in remote.rules("cat", "counted", min_support=1)
    }
    assert (supports["meat"], supports["bowl"], supports["is"]) == (1, 2, 2)


@pytest.mark.parametrize("settings", [{}, {"snippets": 7, "min_support": 2}])
def test_association_is_counted_within_the_chosen_snippets(stores, settings):
    ours, theirs = (
        kin.score(*sides(150), "association", corpus="counted", **settings) for kin in stores
    )
    assert np.count_nonzero(ours) > 50
    np.testing.assert_allclose(theirs, ours, rtol=0, atol=1e-12)


def test_rules_for_words_phrases_and_sets(stores):
    local, remote = stores
    for term in ("wba", "the", "sugar", "of the", ["wba wbe", "wbi"]):
        for support in (1, 5, 0.2):
            ours = local.rules(term, "counted", 100, min_support=support)
            assert remote.rules(term, "counted", 100, min_support=support) == ours
            assert ours or support == 0.2


def test_a_matrix_fetches_each_input_once(stores):
    _, remote = stores
    before = remote.store.round_trips
    for measure in ("dice", "association"):
        ours, theirs = (
            kin.matrix(INPUTS, INPUTS[::-1], measure, corpus="counted") for kin in stores
        )
        np.testing.assert_allclose(theirs, ours, rtol=0, atol=1e-12)
    assert remote.store.round_trips - before < 60
