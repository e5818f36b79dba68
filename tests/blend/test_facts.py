"""One differing fact matters, and how a fact is spelled does not."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semkin.engine.measures import MEASURES
from tests.blend.behaviours import SAME
from tests.blend.facts import AGREEING, DIFFERENT, ONE_FACT, SPELLINGS
from tests.blend.texts import HARBOUR


def difference(result):
    return next((note for note in result.notes if note.startswith("They differ")), "")


@pytest.mark.parametrize(
    ("fact", "a", "b"), [(fact, *pair) for fact, pairs in DIFFERENT.items() for pair in pairs]
)
def test_texts_that_differ_in_one_fact_are_not_the_same(wordnet, fact, a, b):
    there, back = wordnet.compare(a, b), wordnet.compare(b, a)
    assert there.score == pytest.approx(back.score)
    assert there.score < SAME
    assert f"{fact} (" in difference(there)
    assert f"{fact} (" in difference(back)
    assert sum(match.share for match in there.matches) == pytest.approx(there.score)


@pytest.mark.parametrize(("a", "b"), SPELLINGS)
def test_two_spellings_of_one_fact_are_the_same(wordnet, a, b):
    assert wordnet.compare(a, b).score >= ONE_FACT


@pytest.mark.parametrize(("a", "b"), SPELLINGS + AGREEING)
def test_no_difference_is_invented(wordnet, a, b):
    assert not difference(wordnet.compare(a, b))


@pytest.mark.parametrize(
    ("a", "b", "named"),
    [
        ("a tip of $20 each", "a tip of 20 euros each", "quantity ('$20' / '20 euros')"),
        ("weight ≥ 40 kg", "weight ≤ 40 kg", "sign ('≥ 40 kg' / '≤ 40 kg')"),
        ("a bus to the port", "a bus from the port", "direction ('to the port' / 'from the port')"),
        ("The door locks", "The door never locks", "denial ('locks' / 'locks', denied)"),
    ],
)
def test_the_difference_is_quoted_as_written(wordnet, a, b, named):
    assert named in difference(wordnet.compare(a, b))


PIECES = "5 5 7 mg g $ > over May X1 X-2 A + from to on off up not no the lamp desk before after ,"
TEXTS = st.lists(st.sampled_from(PIECES.split()), min_size=1, max_size=9).map(" ".join)


@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=10, max_size=30))
def test_facts_keep_a_score_symmetric_and_a_text_like_itself(wordnet, pairs):
    lefts, rights = zip(*pairs, strict=True)
    assert wordnet.score(lefts, rights) == pytest.approx(wordnet.score(rights, lefts), abs=1e-6)
    assert wordnet.score(lefts, lefts) == pytest.approx(1, abs=1e-6)


def test_facts_count_with_any_ontology(small):
    same, other = small.score(["250 ml tea"] * 2, ["0,25 l tea", "250 l tea"], ontology="menu")
    assert same >= ONE_FACT
    assert other < SAME


def test_a_code_is_nearer_to_its_variant_than_to_another(wordnet):
    variant, other = wordnet.score(["WX-220"] * 2, ["WX220B", "KD-550"])
    assert other + 0.2 < variant < SAME


def test_any_score_can_be_lowered_and_keeps_its_order(wordnet):
    blender, scores = wordnet.scoring("blend").scorer.blender, np.linspace(0, 1, 50)
    encoded, first = blender.encode(["take 5 mg", "take 5 g"]), np.zeros(len(scores), int)
    lowered = scores * blender.differences(encoded, encoded, first, first + 1, scores).factors
    assert (np.diff(lowered) > 0).all()
    assert lowered[-1] < SAME
    assert lowered[:20] == pytest.approx(scores[:20], abs=0.02)


def test_one_fact_is_little_of_a_document(wordnet):
    assert wordnet.compare(f"{HARBOUR} It cost $5.", f"{HARBOUR} It cost $9.").score > ONE_FACT


@pytest.mark.parametrize("measure", MEASURES)
def test_a_measure_heeds_denial_or_says_that_it_does_not(small, measure):
    small.load_corpus(texts=["a rash", "no rash", "a rash and a fever"], name="notes", replace=True)
    datasets = {"ontology": "findings"} if MEASURES[measure].needs == "ontology" else {}
    stated, denied = (
        small.compare("rash", other, measure, **(datasets or {"corpus": "notes"}))
        for other in ("a rash", "no rash")
    )
    assert not any("ignores denial" in note for note in stated.notes)
    if not any("ignores denial" in note for note in denied.notes):
        assert denied.score < stated.score / 2
