"""What `blend` understands with WordNet. No test pins a score that tuning may move."""

import numpy as np
import pytest

from tests.blend.behaviours import BANDS, CLEARLY, NEARER, RELATED, SAME, gibberish
from tests.blend.texts import BUDGET, FERRY, HARBOUR


@pytest.mark.parametrize(
    ("text", "near", "far"),
    [
        pytest.param(*case, id=f"{kind}: {case[0][:30]}")
        for kind, cases in NEARER.items()
        for case in cases
    ],
)
def test_the_nearer_meaning_scores_clearly_higher(wordnet, text, near, far):
    assert wordnet.compare(text, near).score > wordnet.compare(text, far).score + CLEARLY


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("ice cream", "Ice-Creams"),
        ("2 million", "2,000,000"),
        ("twenty-five", "25"),
        ("3.5", "3.50"),
        ("qwzx", "QWZX"),
        ("qwzxvolbrint", "Qwzxvolbrint"),
        ("?!", "?!"),
        ("🙂", "🙂"),
    ],
)
def test_ways_to_write_one_thing_score_1(wordnet, a, b):
    assert wordnet.compare(a, b).score == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(
    ("a", "b", "low", "high"),
    BANDS,
    ids=lambda value: str(value)[:20],
)
def test_the_rules_of_thumb_hold_at_every_length(wordnet, a, b, low, high):
    assert low <= wordnet.compare(a, b).score <= high


@pytest.mark.parametrize("unknown", ["qwzx", "qwzxv", "zorblatt", "qwzxvolbrintaphek"])
def test_an_unknown_word_matches_no_word_spelled_otherwise_and_is_reported(wordnet, unknown):
    result = wordnet.compare("dog", unknown)
    assert (result.score, result.unknown) == (0, [unknown])
    assert "nothing to go on" in result.notes[0]


def test_unknown_words_of_any_length_are_not_related_by_chance(wordnet):
    assert wordnet.score(*gibberish()).max() < RELATED


def test_a_long_unknown_word_matches_one_spelled_like_it(wordnet):
    result = wordnet.compare("zorblattine", "zorblattium")
    assert RELATED < result.score < 1
    assert result.unknown == ["zorblattine", "zorblattium"]
    assert result.matches[0].relation == "similar spelling"


@pytest.mark.parametrize("typed", ["elehpant", "elepant", "elephannt", "elephent"])
def test_each_kind_of_slip_is_corrected_and_still_reported(wordnet, typed):
    result = wordnet.compare(typed, "elephant")
    assert SAME < result.score < 1
    assert result.unknown == [typed]
    assert wordnet.compare(typed, "mammoth").score > RELATED


@pytest.mark.parametrize("other", [FERRY, BUDGET, HARBOUR.replace("the ", "a new ")], ids=len)
def test_scores_do_not_jump_as_texts_grow(wordnet, other):
    """Centroids take over from alignment on the way."""
    a, b = HARBOUR.split() * 2, other.split() * 2
    lengths = range(25, 110)
    lefts, rights = ([" ".join(words[:length]) for length in lengths] for words in (a, b))
    assert np.abs(np.diff(wordnet.score(lefts, rights))).max() < 0.1


def test_a_book_is_judged_as_its_pages_are(wordnet):
    page = wordnet.compare(HARBOUR, FERRY).score
    assert wordnet.compare(f"{HARBOUR} " * 2000, FERRY).score == pytest.approx(page, abs=0.02)


def test_a_set_has_no_order(wordnet):
    members = ["dog.n.01", "violin", "red wine"]
    assert wordnet.compare(members, members[::-1]).score == pytest.approx(1)
