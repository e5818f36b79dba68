"""What `blend` understands with WordNet. No test pins a score that tuning may move."""

import numpy as np
import pytest

from tests.blend.texts import BUDGET, FERRY, HARBOUR

SAME, RELATED = 0.75, 0.3
"""The rules of thumb in docs/blend.md."""

NEARER = {
    "denial": [
        ("has a fever", "is febrile", "has no fever"),
        ("The engine is working", "The motor is working", "The engine is not working"),
        ("I don't like it", "I dislike it", "I like it"),
        ("it doesnt fit", "it does not fit", "it does fit"),
        ("not wet", "dry", "wet"),
    ],
    "opposites": [
        ("big", "huge", "small"),
        ("cheap", "inexpensive", "expensive"),
        ("The river is rising", "The river is climbing", "The river is falling"),
        ("has a fever", "is febrile", "is afebrile"),
        ("before the meal", "until the meal", "after the meal"),
    ],
    "phrases": [
        ("hot dog", "frankfurter", "warm puppy"),
        ("kicked the bucket", "died", "hit the pail"),
        ("videogame", "video game", "video"),
    ],
    "roots": [("decide", "decision", "division"), ("destroy", "destruction", "construction")],
    "kinds": [("sparrow", "bird", "fish"), ("cello", "violin", "trumpet")],
    "numbers": [
        ("She has 3 sons", "She has three sons", "She has 8 sons"),
        ("It weighs 100 tons", "It weighs 101 tons", "It weighs 900 tons"),
        ("a dose of 5 mg", "a dose of 5mg", "a dose of 50 mg"),
        ("They won 3-1", "They won by 3-1", "They won 1-3"),
        ("COVID-19", "covid19", "covid20"),
    ],
    "names": [("She lives in Norway", "She resides in Norway", "She lives in Sweden")],
    "roles": [
        ("The cat chased the mouse", "The mouse was chased by the cat", "The mouse chased the cat"),
        ("Anna loves Peter", "Anna adores Peter", "Peter loves Anna"),
    ],
    "documents": [(HARBOUR, FERRY, BUDGET)],
}


@pytest.mark.parametrize(
    ("text", "near", "far"),
    [
        pytest.param(*case, id=f"{kind}: {case[0][:30]}")
        for kind, cases in NEARER.items()
        for case in cases
    ],
)
def test_the_nearer_meaning_scores_clearly_higher(wordnet, text, near, far):
    assert wordnet.compare(text, near).score > wordnet.compare(text, far).score + 0.05


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("ice cream", "Ice-Creams"),
        ("2 million", "2,000,000"),
        ("twenty-five", "25"),
        ("3.5", "3.50"),
        ("qwzx", "QWZX"),
        ("?!", "?!"),
        ("🙂", "🙂"),
    ],
)
def test_ways_to_write_one_thing_score_1(wordnet, a, b):
    assert wordnet.compare(a, b).score == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(
    ("a", "b", "low", "high"),
    [
        ("sofa", "couch", SAME, 1),
        ("The doctor bought a car", "A physician purchased an automobile", SAME, 1),
        ("cello", "orchestra", RELATED, SAME),
        ("king", "queen", RELATED, SAME),
        ("A boy is riding a horse", "A girl is feeding a pony", RELATED, SAME),
        (HARBOUR, FERRY, RELATED, SAME),
        ("cello", "gravel", 0, RELATED),
        ("A boy is riding a horse", "Interest rates fell again", 0, RELATED),
        (HARBOUR, BUDGET, 0, RELATED),
    ],
    ids=lambda value: str(value)[:20],
)
def test_the_rules_of_thumb_hold_at_every_length(wordnet, a, b, low, high):
    assert low <= wordnet.compare(a, b).score <= high


def test_an_unknown_word_matches_nothing_else_and_is_reported(wordnet):
    result = wordnet.compare("dog", "qwzx")
    assert (result.score, result.unknown) == (0, ["qwzx"])
    assert "nothing to go on" in result.notes[0]


@pytest.mark.parametrize("typed", ["elehpant", "elepant", "elephannt", "elephent"])
def test_each_kind_of_slip_is_mended_and_still_reported(wordnet, typed):
    result = wordnet.compare(typed, "elephant")
    assert SAME < result.score < 1
    assert result.unknown == [typed]
    assert wordnet.compare(typed, "mammoth").score > RELATED


def test_a_long_text_that_denies_everything_is_not_the_same(wordnet):
    findings = ["fever", "cough", "rash", "nausea", "headache", "fatigue", "wheezing", "itching"]
    stated, denied = (
        " ".join(f"She has {cue}{finding}." for finding in findings * 5) for cue in ("", "no ")
    )
    assert wordnet.compare(stated, denied).score < SAME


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
