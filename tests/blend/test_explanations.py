"""An explanation accounts for the whole score, and says truly what joins two words."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semkin.api import Semkin
from tests.blend.texts import BUDGET, FERRY, HARBOUR, TEXTS


@given(TEXTS, TEXTS)
def test_scores_keep_their_promises_at_any_length(wordnet, a, b):
    score, backwards, same = wordnet.score([a, b, a], [b, a, a])
    assert 0 <= score <= 1
    assert backwards == pytest.approx(score, abs=1e-6)
    assert same == pytest.approx(1, abs=1e-6)
    assert wordnet.compare(a, b).score == pytest.approx(score, abs=1e-6)


@given(TEXTS, TEXTS, st.sampled_from(["best-match", "one-way"]))
def test_shares_add_up_and_point_at_the_words_as_written(wordnet, a, b, combine):
    result = wordnet.compare(a, b, combine=combine)
    shares = [match.share for match in result.matches]
    assert sum(shares) == pytest.approx(result.score, abs=1e-6)
    assert shares == sorted(shares, reverse=True)
    for match in result.matches:
        for text, word in ((a, match.left), (b, match.right)):
            assert word is None or text[word.start : word.end] == word.text


def test_shares_add_up_where_latent_topics_have_a_part(wordnet_home):
    kin, texts = Semkin(), (HARBOUR, FERRY, BUDGET)
    items = [" ".join(text.split()[start:]) for text in texts for start in range(12)]
    kin.load_collection(items=items, name="news")
    result = kin.compare(HARBOUR, FERRY, combine="relevance", collection="news")
    assert sum(match.share for match in result.matches) == pytest.approx(result.score, abs=1e-6)
    [hit] = kin.search(HARBOUR, "news", 1)
    assert "close in the collection's broad topics" in {match.relation for match in hit.matches}


@pytest.mark.parametrize(
    ("a", "b", "relation", "via"),
    [
        ("sofa", "couch", "same concept", ["sofa.n.01"]),
        ("oak", "tree", "is a kind of", ["oak.n.02", "tree.n.01"]),
        ("tree", "oak", "is more general than", ["tree.n.01", "oak.n.02"]),
        (
            "trout",
            "salmon",
            "are kinds of one thing",
            ["trout.n.02", "food_fish.n.01", "salmon.n.01"],
        ),
        ("cheap", "expensive", "opposites", None),
        ("decide", "decision", "same root", None),
        ("a rash", "no rash", "same word, but one is denied", None),
        ("100", "101", "different numbers", []),
        ("elepant", "elephant", "likely misspelling", []),
    ],
)
def test_a_match_names_its_relation(wordnet, a, b, relation, via):
    match = wordnet.compare(a, b).matches[0]
    assert match.relation == relation
    assert via is None or [concept.id for concept in match.via] == via


def test_shared_concepts_run_from_left_to_right(wordnet):
    there, back = (
        wordnet.compare(*pair).matches[0] for pair in (("bee", "honey"), ("honey", "bee"))
    )
    assert there.relation == "related through"
    assert there.via == back.via[::-1]


def test_a_capital_picks_the_name_among_a_words_senses(wordnet):
    [name], [bird] = (
        wordnet.compare(f"in {word}", word).matches[0].via for word in ("Turkey", "turkey")
    )
    assert (name.id, bird.id) == ("turkey.n.02", "turkey.n.01")


@pytest.mark.parametrize(
    ("a", "b", "note"),
    [
        ("The shop is open", "The shop is not open", "denies"),
        ("She has 3 sons", "She has 8 sons", "Numbers"),
        ("He sold a piano", "He sold a goat", "on the right: goat"),
        ("Cats chase mice", "Mice chase cats", "changed places"),
        ("an elepant", "a mammal", "Read 'elepant' as 'elephant'"),
        (HARBOUR, FERRY, "topics"),
    ],
    ids=lambda text: text[:20],
)
def test_notes_say_what_else_moved_the_score(wordnet, a, b, note):
    assert note in " ".join(wordnet.compare(a, b).notes)
