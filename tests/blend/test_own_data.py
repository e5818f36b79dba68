"""`blend` on small ontologies, on a union with WordNet, and with a corpus."""

import numpy as np
import pytest
from hypothesis import given, settings

from semkin.api import Semkin
from tests.blend.conftest import FINDING_NAMES, FINDINGS, MENU, MENU_NAMES
from tests.samples import draft_of, hierarchies, knowledge_of, load, scorer_of

SNIPPETS = [
    *(f"A {dish} is served with rice and hot sauce." for dish in ("zorblat", "quenta") * 20),
    *(f"The {tool} cuts steel in the workshop." for tool in ("grindix", "fraser") * 20),
]


def test_scores_fall_with_distance_in_a_small_taxonomy(small):
    others = ["espresso", "coffee", "cappuccino", "tea", "lemonade", "muffin"]
    scores = small.score(["espresso"] * len(others), others, ontology="menu").tolist()
    assert scores == sorted(set(scores), reverse=True)
    assert scores[0] == 1
    assert scores[-1] < 0.1


def test_synonyms_and_inflections_name_the_same_concept(small):
    assert small.score(
        ["OJ", "muffins"], ["orange juice", "Muffin"], ontology="menu"
    ) == pytest.approx(1)


def test_a_misspelt_term_scores_a_little_under_the_term(small):
    typed, meant = small.score(["capuccino", "cappuccino"], ["an espresso"] * 2, ontology="menu")
    assert 0.8 * meant < typed < meant


def test_opposite_terms_score_under_other_siblings(small):
    opposite, sibling = small.score(
        ["hypertension."] * 2, ["hypotension.", "arrhythmia."], ontology="findings"
    )
    assert opposite < 0.8 * sibling


def test_denying_a_finding_does_not_state_its_opposite(small):
    assert small.compare("no tall stature", "short stature", ontology="findings").score < 0.3


def test_sets_score_by_how_much_they_share(small):
    sets = [["fever", "cough", "rash"], ["fever", "cough"], ["fever"], ["tall"]]
    scores = small.score([sets[0]] * len(sets), sets, ontology="findings").tolist()
    assert scores == sorted(set(scores), reverse=True)


def test_a_term_keeps_the_adjectives_of_the_wordnet_noun_that_it_hides(wordnet_home):
    kin = Semkin()
    load(kin, "findings", FINDINGS, FINDING_NAMES)
    others = ["is febrile", "is afebrile", "has no fever"]
    near, *far = kin.score(["has a fever"] * 3, others, ontology=["findings", "wordnet"])
    assert near > 0.75
    assert max(far) < 0.5


@settings(max_examples=15)
@given(hierarchies())
def test_any_hierarchy_gives_a_symmetric_matrix_with_ones_on_its_diagonal(edges):
    knowledge = knowledge_of(draft_of(edges))
    scorer, size = scorer_of(knowledge, "blend"), len(knowledge.whole)
    encoded = scorer.encode(list(knowledge.whole.ids))
    left, right = np.divmod(np.arange(size * size), size)
    matrix = scorer.score(encoded, encoded, left, right).reshape(size, size)
    assert matrix == pytest.approx(matrix.T, abs=1e-6)
    assert matrix.diagonal() == pytest.approx(1)
    assert ((matrix >= 0) & (matrix <= 1)).all()


@pytest.fixture
def with_corpus(local):
    load(local, "menu", MENU, MENU_NAMES)
    local.load_corpus(
        texts=[f"{text} {at}" for at, text in enumerate(SNIPPETS)], name="notes", split="rows"
    )
    return lambda a, b: local.compare(a, b, ontology="menu", corpus="notes")


def test_a_corpus_relates_words_that_the_ontology_lacks(with_corpus, local):
    result = with_corpus("zorblat", "quenta")
    assert local.compare("zorblat", "quenta", ontology="menu").score == 0
    assert result.score > 0.3 > with_corpus("zorblat", "grindix").score
    assert result.unknown == []
    assert result.matches[0].relation == "used in like contexts"


def test_a_corpus_leaves_alone_the_words_that_it_lacks(with_corpus, local):
    alone = local.compare("espresso", "tea", ontology="menu").score
    assert with_corpus("espresso", "tea").score == alone


def test_a_corpus_relates_long_texts_with_no_word_in_common(with_corpus):
    dishes, others, tools = ("zorblat " * 50, "quenta " * 50, "grindix " * 50)
    result = with_corpus(dishes, others)
    assert result.score > with_corpus(dishes, tools).score + 0.2
    assert sum(match.share for match in result.matches) == pytest.approx(result.score)
    assert with_corpus(dishes, dishes).score == pytest.approx(1)


def test_wordnet_spreads_what_a_corpus_knows_to_near_words(wordnet_home):
    """Otters and weasels never share a context here, but each shares one with their kin."""
    kin = Semkin()
    lines = ["otter river", "weasel burrow", "mink river", "ferret burrow", "violin concert"]
    kin.load_corpus(
        texts=[f"{line} {at}" for at, line in enumerate(lines * 30)], name="notes", split="rows"
    )
    blender = kin.scoring(corpus="notes").scorer.blender
    rows = blender.encode(["otter", "weasel", "violin"]).lists.words["context"]
    contexts = blender.tables.contexts
    otter, weasel, violin = contexts.vectors[rows] * contexts.scales[rows, None]
    assert otter @ weasel > otter @ violin + 0.1
