"""Concepts in a text: their spans, their other forms, and denial."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st


def found_in(kin, text):
    return " ".join("-" * one.denied + one.label for one in kin.annotate(text, "findings"))


def test_reordered_and_inflected_names_are_found_with_their_spans(clinic):
    text = "Naïve child: the spleen is enlarged, with Focal Seizures."
    assert [(a.id, a.text, text[a.start : a.end]) for a in clinic.annotate(text, "findings")] == [
        ("F:6", "spleen is enlarged", "spleen is enlarged"),
        ("F:3", "Focal Seizures", "Focal Seizures"),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("no fever", "-fever"),
        ("denies cough or wheeze", "-cough -wheeze"),
        ("No fever, cough or wheeze. Headache.", "-fever -cough -wheeze headache"),
        ("no fever, mild cough", "-fever cough"),
        ("no fever but a bad cough", "-fever cough"),
        ("headache without fever", "headache -fever"),
        ("she doesn't have a fever", "-fever"),
        ("fever: none; cough: yes", "-fever cough"),
        ("seizures were ruled out", "-seizure"),
        ("seizures cannot be ruled out", "seizure"),
        ("wheeze was not observed", "-wheeze"),
        ("negative for fever", "-fever"),
        ("the liver is not enlarged", "-enlarged liver"),
    ],
)
def test_denial_reaches_as_far_as_it_should(local_clinic, text, expected):
    assert found_in(local_clinic, text) == expected


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.sampled_from(["no", "or", "fever", "spleen", "enlarged", ","]) | st.text(max_size=4)
    )
)
def test_spans_are_in_order_and_hold_their_text(local_clinic, words):
    text, end = " ".join([*words, "cough"]), 0
    found = local_clinic.annotate(text, "findings")
    for one in found:
        assert end <= one.start < one.end
        assert text[one.start : (end := one.end)] == one.text
    assert found[-1].id == "F:10"


def test_a_word_gives_its_commonest_sense_and_lists_the_others(wordnet):
    [dog] = wordnet.annotate("the dogs")
    assert dog.id == "dog.n.01"
    assert "pawl.n.01" in [sense.id for sense in dog.other_senses]
