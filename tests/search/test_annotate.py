"""Concepts in a text: their spans and other forms, cues of one's own, branches and tables."""

import csv
import io
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from semkin.api import InputError, NotFoundError
from semkin.engine.text.loose.vocabulary import is_typo
from tests.samples import load

ORGANS = ["cyst", "stone", "pain", "failure", "scar"]
SIGNS = [
    "palmar pits", "plantar pits", "cleft lip", "cleft palate", "ataxia", "diarrhoea", "seizure",
    "absence seizure", "atresia of the bowel", "enlarged liver", "hearing loss", "aura",
    "profound hearing loss", "migraine without aura", "microcephaly", "renal tumor", "short neck",
    "short stature", "neck pain", "Chewing|mouthing", "Septal defect|ASD", "speech absence",
    *(f"renal {what}|kidney {what}" for what in ORGANS),
]  # fmt: skip
SKILLS = ["R", "Go", "Java"]


def load_names(kin, name, names):
    listed = {f"N:{at}": text.split("|") for at, text in enumerate(names)}
    load(kin, name, " ".join(listed), listed)


@pytest.fixture
def signs(local):
    load_names(local, "signs", SIGNS)
    return local


def shown(found):
    return ", ".join(a.label + ("" if a.status == "stated" else f" ({a.status})") for a in found)


def test_both_stores_give_spans_and_statuses(clinic):
    text = "Naïve child: the spleen is enlarged. No Focal Seizures. Mum has a rash, itchy. ?wheeze"
    found = clinic.annotate(text, "findings")
    assert [(a.id, a.text, a.status, a.denied) for a in found] == [
        ("F:6", "spleen is enlarged", "stated", False),
        ("F:3", "Focal Seizures", "denied", True),
        ("F:12", "rash, itchy", "other person", False),
        ("F:11", "wheeze", "uncertain", False),
    ]
    assert all(text[a.start : a.end] == a.text and a.exact for a in found)
    loose = clinic.annotate("haedache, enlarged liver and spleen", "findings")
    assert shown(loose) == "headache, enlarged spleen, enlarged liver"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("palmar and plantar pits", "palmar pits, plantar pits"),
        ("no palmar or plantar pits", "palmar pits (denied), plantar pits (denied)"),
        ("cleft lip and palate", "cleft palate, cleft lip"),
        ("renal cysts, stones or scars", "renal scar, renal stone, renal cyst"),
        ("short stature and neck pain", "short stature, neck pain"),
        ("the lesions were palmar. And plantar pits", "plantar pits"),
        ("she is not ataxic", "ataxia (denied)"),
        ("an atretic bowel", "atresia of the bowel"),
        ("the liver is not markedly enlarged", "enlarged liver (denied)"),
        ("diarrhea, siezures and microcephally", "diarrhoea, seizure, microcephaly"),
        ("macrocephaly", ""),
        ("a kidney tumour", "renal tumor"),
        ("an absence of seizures", "seizure (denied)"),
        ("the absence of any siezures or ataxia", "seizure (denied), ataxia (denied)"),
        ("absence seizures; seizures of absence", "absence seizure, absence seizure"),
        ("absence of speech", "speech absence"),
        ("seizures are absent", "seizure (denied)"),
        ("a dry mouth", ""),
        ("he mouths toys", "Chewing"),
        ("autism spectrum disorder (ASD). The ASD is mild", ""),
        ("a small hole (ASD)", "Septal defect"),
    ],
)
def test_names_in_other_forms(signs, text, expected):
    assert shown(signs.annotate(text, "signs")) == expected


def test_a_name_in_another_order_swallows_no_denial(local):
    load_names(local, "diet", ["sugar", "free sugar", "salt", "reduced salt", "salt lack"])
    found = local.annotate("sugar free. lack of salt. salt reduced", "diet")
    assert shown(found) == "sugar (denied), salt (denied), reduced salt"
    own = local.annotate("salt reduced", "diet", cues=[("reduced", "denied", "backward")])
    assert shown(own) == "salt (denied)"
    assert local.compare("lack of salt", "no salt", "lin", ontology="diet").score == 1


def test_a_shared_name_spans_its_list_and_is_not_exact(signs):
    found = signs.annotate("has palmar and plantar pits.", "signs")
    assert [(a.text, a.exact) for a in found] == [
        ("palmar and plantar pits", False),
        ("plantar pits", True),
    ]


@pytest.mark.parametrize(
    ("typed", "word", "expected"),
    [
        ("scoliosus", "scoliosis", True),
        ("hydrocepalus", "hydrocephalus", True),
        ("shopping", "shipping", False),
        ("spelling", "swelling", False),
        ("interviewee", "interviewer", False),
    ],
)
def test_a_typo_is_no_other_word(typed, word, expected):
    assert is_typo(typed, word) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("R&D costs will go up", ""),
        ("it is going well in Java", "Java"),
        ("We use Go and R", "Go, R"),
        ("java, go and r", "Java, Go, R"),
        ("go", "Go"),
    ],
)
def test_a_very_short_name_needs_its_capital_or_a_list(local, text, expected):
    load_names(local, "skills", SKILLS)
    assert shown(local.annotate(text, "skills")) == expected


def test_nested_names_are_an_option(signs, wordnet):
    text = "No profound hearing loss. Migraine without aura."
    assert shown(signs.annotate(text, "signs")) == (
        "profound hearing loss (denied), migraine without aura"
    )
    assert shown(signs.annotate(text, "signs", nested=True)) == (
        "profound hearing loss (denied), hearing loss (denied), migraine without aura, "
        "aura (denied)"
    )
    found = wordnet.annotate("a hot dog", nested=True)
    assert [a.text for a in found] == ["hot dog", "hot", "dog"]


def test_under_keeps_to_branches_and_picks_the_sense_there(local_clinic, wordnet):
    text = "fever, headache and splenomegaly"
    assert shown(local_clinic.annotate(text, "findings", under="F:1")) == "headache"
    both = local_clinic.annotate(text, "findings", under=["F:9", "F:5"])
    assert shown(both) == "fever, enlarged spleen"
    assert [a.id for a in wordnet.annotate("a crane by the river", under="bird.n.01")] == [
        "crane.n.05"
    ]
    with pytest.raises(NotFoundError, match="no concept 'F:99'"):
        local_clinic.annotate(text, "findings", under="F:99")


def test_own_cues_extend_and_replace_the_table(local_clinic, tmp_path):
    path = tmp_path / "cues.csv"
    path.write_text(
        "Cue,Status,Direction\n# Ours\nhas settled,denied,backward\nstepfather,<relative>,\n"
        "possible,nothing,\n"
    )
    text = "The cough has settled. Her stepfather has fits. Possible fever."
    assert shown(local_clinic.annotate(text, "findings", cues=path)) == (
        "cough (denied), seizure (other person), fever"
    )
    assert shown(local_clinic.annotate(text, "findings")) == "cough, seizure, fever (uncertain)"
    rows = [("sans", "denied"), {"cue": "qry", "effect": "uncertain", "scope": "name"}]
    assert shown(local_clinic.annotate("sans fever; qry cough wheeze", "findings", cues=rows)) == (
        "fever (denied), cough (uncertain), wheeze"
    )


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("sans,deny", r"cues\.csv, row 3: 'deny' is no effect. Did you mean 'denied'"),
        ("sans,denied,up", "row 3: 'up' is no direction"),
        ("...,denied", "row 3: a cue needs 1 to 12 words"),
        ("<pet> has,other person", "row 3: no row has the effect <pet>"),
        ("<relative> <relative> <relative> <relative>,denied", "row 3: that makes over"),
    ],
)
def test_a_bad_cue_is_named_by_its_row(local_clinic, tmp_path, row, message):
    path = tmp_path / "cues.csv"
    path.write_text(f"cue,effect,direction\nnix,denied,forward\n{row}\n")
    with pytest.raises(InputError, match=message):
        local_clinic.annotate("fever", "findings", cues=path)


def test_neutral_findings_count_neither_way_in_the_classic_measures(local_clinic):
    def scores(query):
        hits = local_clinic.search(query, "diseases", measure="lin")
        return {hit.id: hit.score for hit in hits}

    assert scores("headache. ?fever") == scores("headache") != scores("headache. fever")
    assert "epilepsy" not in scores("cough. Her mother has focal seizures")
    assert "epilepsy" in scores("cough. She has focal seizures")


def test_a_table_of_texts_gives_a_table(local_clinic, cli, tmp_path):
    notes, out = tmp_path / "notes.csv", tmp_path / "found.json"
    notes.write_text('id,note,ward\n7,"No fever, cough or rash",B\n8,,B\n9,a fit,C\n')
    options = "--table", notes, "--text", "note", "--ontology", "findings"
    assert list(csv.reader(io.StringIO(cli("annotate", *options).out))) == [
        ["id", "ward", "row", "start", "end", "mention", "concept_id", "concept_label", "status"],
        ["7", "B", "2", "3", "8", "fever", "F:9", "fever", "denied"],
        ["7", "B", "2", "10", "15", "cough", "F:10", "cough", "denied"],
        ["8", "B", "3", "", "", "", "", "", ""],
        ["9", "C", "4", "2", "5", "fit", "F:2", "seizure", "stated"],
    ]
    cli("annotate", *options, "--under", "F:1", "-o", out)
    assert [row["concept_id"] for row in json.loads(out.read_text())] == [None, None, "F:2"]


def test_a_list_of_ids_keeps_its_spans(local_clinic):
    found = local_clinic.annotate_many(["a fit", "F:9,  F:10", None], "findings")
    assert [[(a.start, a.text) for a in own] for own in found] == [
        [(2, "fit")],
        [(0, "F:9"), (6, "F:10")],
        [],
    ]


WORDS = ["no", "or", "and", "palmar", "plantar pits", "cleft lip", "palate", "renal", "cyst", ","]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.lists(st.sampled_from(WORDS) | st.text(max_size=4)).map(" ".join), max_size=3),
    st.booleans(),
)
def test_spans_are_in_order_and_the_same_in_any_batch(signs, texts, nested):
    texts = [f"{text}. Ataxia" for text in texts]
    for text, found in zip(texts, signs.annotate_many(texts, "signs", nested=nested), strict=True):
        assert found == signs.annotate(text, "signs", nested=nested)
        assert [a.start for a in found] == sorted(a.start for a in found)
        assert all(text[a.start : a.end] == a.text for a in found)
        assert found[-1].label == "ataxia"


def test_a_word_gives_its_commonest_sense_and_lists_the_others(wordnet):
    [dog] = wordnet.annotate("the dogs")
    assert dog.id == "dog.n.01"
    assert "pawl.n.01" in [sense.id for sense in dog.other_senses]
