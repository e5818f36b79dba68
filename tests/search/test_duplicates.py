"""`duplicates`, against the groups that all pairs would give."""

import networkx as nx
import numpy as np
import pytest

from semkin.engine.errors import InputError, LimitError
from semkin.engine.matching import duplicates
from semkin.engine.measures.blend.ranking.ranker import Ranker
from tests.search.samples import SENTENCES


def components(scores, threshold):
    graph = nx.from_numpy_array(np.triu(scores >= threshold, 1))
    return {
        frozenset(map(str, group)) for group in nx.connected_components(graph) if len(group) > 1
    }


def as_sets(groups):
    return {frozenset(group.ids) for group in groups}


def test_a_group_has_its_items_score_and_reason(english):
    [group] = groups = english.duplicates("sentences")
    assert group.ids == ["guitar", "guitar again"]
    assert "guitar" in group.reason
    a, b = (item.input for item in group.items)
    assert group.score == english.compare(a, b, groups.measure, **groups.settings).score


@pytest.mark.parametrize("threshold", [0.9, 0.7, 0.55])
def test_the_index_loses_no_group_of_sentences(english, examples, threshold):
    texts = examples[:300] + [text.partition(" ")[2] for text in examples[:60]]
    english.load_collection(items=dict(enumerate(texts)), name="twins", replace=True)
    expected = components(
        english.matrix(texts, collection="twins", combine="mutual", columns=texts), threshold
    )
    assert len(expected) > 20
    assert as_sets(english.duplicates("twins", threshold)) == expected


def test_long_texts_are_paired_too(english, examples):
    texts = [". ".join(examples[at : at + 40]) for at in (0, 5, 100, 200, 204, 300)]
    english.load_collection(items=dict(enumerate(texts)), name="long")
    assert [sorted(group.ids) for group in english.duplicates("long")] in (
        [["0", "1"], ["3", "4"]],
        [["3", "4"], ["0", "1"]],
    )


def test_every_measure_groups_sets_as_all_pairs_would(clinic):
    sets = [
        ["F:2"],
        ["F:3"],
        ["F:6", "F:7"],
        ["F:7", "F:6"],
        ["F:9", "F:10", "F:11"],
        ["F:9", "F:10"],
    ]
    clinic.load_collection(items=dict(enumerate(sets)), name="sets", ontology="findings")
    for measure in ("blend", "lin", "hct", "tfidf"):
        own = clinic.duplicates("sets", 0.7, measure).settings
        expected = components(clinic.matrix(sets, sets, measure, **own), 0.7)
        assert frozenset("23") in expected
        for exhaustive in (False, True):
            assert (
                as_sets(clinic.duplicates("sets", 0.7, measure, exhaustive=exhaustive)) == expected
            )


@pytest.mark.parametrize("numbered", [False, True])
def test_copies_and_templates_do_not_cost_all_their_pairs(english, monkeypatch, numbered):
    texts = [f"parcel {at * numbered} is late" for at in range(3000)]
    english.load_collection(items=[*texts, "a red fox"], name="copies", replace=True)
    scored, pairs = Ranker.scored, []
    monkeypatch.setattr(
        Ranker, "scored", lambda *given: pairs.append(len(given[3].values)) or scored(*given)
    )
    groups = english.duplicates("copies")
    expected = [] if numbered else [(3000, 2999, "identical")]
    assert [(len(group.ids), len(group.pairs), group.reason) for group in groups] == expected
    assert sum(pairs) < 3000 * 60


def test_filters_and_k_narrow_the_groups(local_clinic):
    rows = [("fever", "a"), ("fever", "a"), ("fever", "b"), ("cough", "a"), ("cough", "a")]
    items = [{"text": text, "ward": ward} for text, ward in rows]
    local_clinic.load_collection(items=items, name="notes", ontology="findings")
    groups = local_clinic.duplicates("notes", 0.99, k=1)
    assert ([group.ids for group in groups], groups.notes) == (
        [["1", "2", "3"]],
        ["There are 2 groups in all."],
    )
    found = local_clinic.duplicates("notes", 0.99, where={"ward": "a"})
    assert [group.ids for group in found] == [["1", "2"], ["4", "5"]]


def test_a_measure_with_no_index_refuses_a_big_collection(local_clinic, monkeypatch):
    monkeypatch.setattr(duplicates, "MOST_UNINDEXED", 4)
    with pytest.raises(LimitError, match="stops at 4"):
        local_clinic.duplicates("diseases", measure="hct")
    assert local_clinic.duplicates("diseases", 0.01, "hct", exhaustive=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"threshold": 80}, "No score is above 1"), ({"combine": "one-way"}, "both ways")],
)
def test_mistakes_are_named(local_clinic, options, message):
    with pytest.raises(InputError, match=message):
        local_clinic.duplicates("diseases", **options)


def test_one_shared_code_makes_no_duplicates(english):
    faults = "has a paper jam in its second tray", "drops off the wireless network every hour"
    items = [*(f"Printer QX4500 {fault}" for fault in faults), *SENTENCES.values()]
    english.load_collection(items=items, name="faults", replace=True)
    assert not any({"1", "2"} <= set(group.ids) for group in english.duplicates("faults", 0.7))
