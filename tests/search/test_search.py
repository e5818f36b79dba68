"""What `search` promises."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from semkin.api import Semkin
from semkin.engine.errors import InputError, NotFoundError
from tests.samples import load
from tests.search.samples import ids, load_clinic

WAYS = [
    ("blend", {}),
    ("blend", {"combine": "one-way"}),
    ("blend", {"combine": "best-match"}),
    ("lin", {}),
    ("resnik", {"ic": "collection"}),
    ("wang", {"combine": "mean"}),
    ("hct", {}),
    ("tfidf", {}),
]


def test_compare_with_a_results_settings_gives_each_score(clinic):
    for measure, settings in WAYS:
        for query in (["F:2", "F:9"], "a fit and a fever, but no cough"):
            hits = clinic.search(query, "diseases", measure=measure, **settings)
            assert hits, measure
            assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
            for hit in hits:
                again = clinic.compare(query, hit.input, hits.measure, **hits.settings)
                assert again.score == pytest.approx(hit.score, abs=1e-9)
            json.dumps(hits.as_dict(explain=True), allow_nan=False)


def test_neo4j_alone_gives_the_local_answers(neo4j_server, local_clinic, tmp_path, monkeypatch):
    with Semkin(neo4j_server.url) as writer:
        load_clinic(writer)
    monkeypatch.setenv("SEMKIN_HOME", str(tmp_path / "empty"))
    with Semkin(neo4j_server.url) as remote:
        found = [
            [kin.search("fever, fit", "diseases", measure=m, **s).as_dict() for m, s in WAYS]
            for kin in (local_clinic, remote)
        ]
        remote.drop("diseases")
        remote.drop("findings")
    assert found[0] == found[1]


@pytest.mark.parametrize("measure", ["blend", "lin"])
def test_an_item_is_not_punished_for_having_more(local_clinic, measure):
    one_way = local_clinic.search("F:4", "diseases", 2, measure, combine="one-way")
    assert [(hit.id, hit.score) for hit in one_way] == [("migraine", 1), ("mono", 1)]
    both_ways = local_clinic.search("F:4", "diseases", 2, measure, combine="best-match")
    assert both_ways[0].score == 1 > both_ways[1].score


def test_a_narrower_finding_answers_a_broader_one_better_than_the_reverse(local_clinic):
    options = {"ontology": "findings", "combine": "one-way"}
    assert local_clinic.compare("seizure", "F:3", **options).score == 1
    assert 0 < local_clinic.compare("focal seizure", "F:2", **options).score < 1


@pytest.mark.parametrize("measure", ["blend", "wup", "path"])
@pytest.mark.parametrize("options", [{}, {"combine": "one-way"}, {"combine": "best-match"}])
def test_sharing_only_the_root_is_no_hit(local_clinic, measure, options):
    hits = local_clinic.search("F:7", "diseases", 9, measure, **options)
    assert ids(hits) == ["storage", "mono"]


@pytest.mark.parametrize("measure", ["blend", "lin"])
def test_a_denied_finding_is_not_present(local_clinic, measure):
    assert ids(local_clinic.search("fever and cough", "diseases", 1, measure)) == ["flu"]
    hits = local_clinic.search("headache, no fever or cough", "diseases", 9, measure)
    assert hits[0].id == "migraine"
    assert "flu" not in ids(hits)
    notes = {"ill": "has a fever", "well": "denies fever"}
    local_clinic.load_collection(items=notes, name="notes", ontology="findings")
    assert ids(local_clinic.search("fever", "notes", measure=measure)) == ["ill"]
    assert ids(local_clinic.search("no fever", "notes", measure=measure)) == ["well"]


def test_exhaustive_scores_even_those_that_share_only_the_root(local_clinic):
    assert len(local_clinic.search("F:7", "diseases", 9, "wup", exhaustive=True)) == 5


def test_a_rare_finding_counts_for_more(local_clinic):
    items = {f"common {at}": ["F:9"] for at in range(9)} | {"rare": ["F:7"]}
    local_clinic.load_collection(items=items, name="skewed", ontology="findings")
    first, second = local_clinic.search(["F:9", "F:7"], "skewed", 2)
    assert first.id == "rare"
    assert first.score > 1.5 * second.score


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ({"onset": "Child"}, {"epilepsy", "flu"}),
        ({"Onset": ["child", "adult"]}, {"epilepsy", "migraine", "mono", "flu"}),
        ({"onset": {"!=": "adult"}}, {"epilepsy", "storage"}),
        ({"onset": None}, {"storage"}),
        ({"cases": 50}, {"epilepsy"}),
        ({"cases": {">": 7, "<=": 900}}, {"epilepsy", "migraine"}),
        ({"id": "m*", "cases": {"<": 100}}, {"mono"}),
        ({"onset": "never"}, set()),
    ],
)
def test_filters_choose_items_before_the_best_are_taken(local_clinic, where, expected):
    found = local_clinic.search(["F:1", "F:5", "F:8"], "diseases", len(expected) or 1, where=where)
    assert set(ids(found)) == expected


def test_dates_are_compared_only_when_they_cannot_be_misread(local_clinic):
    days = ["2024-01-31T18:00", "2024-02-01", "unknown"]
    items = [{"text": "fever", "seen": day, "born": "1/2/1990"} for day in days]
    local_clinic.load_collection(items=items, name="visits", ontology="findings")
    january = local_clinic.search("fever", "visits", where={"seen": {"<=": "2024-01-31"}})
    assert ids(january) == ["1"]
    with pytest.raises(InputError, match="'1/2/1990' cannot be compared"):
        local_clinic.search("fever", "visits", where={"born": {">": "1990-01-15"}})
    with pytest.raises(InputError, match="a number or a date"):
        local_clinic.search("fever", "visits", where={"seen": {">": "31/01/2024"}})


def test_k_and_the_least_score_cut_the_list(local_clinic):
    everything = local_clinic.search(["F:9", "F:10"], "diseases")
    assert ids(everything) == ["flu", "mono"]
    assert ids(local_clinic.search(["F:9", "F:10"], "diseases", k=1)) == ["flu"]
    assert ids(local_clinic.search(["F:9", "F:10"], "diseases", min_score=0.99)) == ["flu"]
    assert everything[0].columns == {"onset": "child|adult", "cases": "1200"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": 0}, "'k' must be a whole number"),
        ({"where": {"onsett": "child"}}, "no column 'onsett'.*onset"),
        ({"where": {"cases": {"~": 1}}}, "no comparison"),
        ({"where": "onset=child"}, "maps columns"),
        ({"query": " "}, "The query is empty"),
        ({"collection": "findings"}, "of kind 'ontology'"),
        ({"collection": "disease"}, "no collection 'disease'.*diseases"),
    ],
)
def test_mistakes_are_named(local_clinic, options, message):
    with pytest.raises((InputError, NotFoundError), match=message):
        local_clinic.search(**{"query": "fever", "collection": "diseases"} | options)


def test_a_replaced_ontology_gives_new_answers_or_a_warning(clinic):
    assert "migraine" not in ids(clinic.search("F:7", "diseases"))
    load(clinic, "findings", "F:4>F:7 F:7>F:0 F:6>F:0 F:9>F:0")
    hits = clinic.search("F:7", "diseases")
    assert "migraine" in ids(hits)
    [note] = hits.notes
    assert "2 of the collection's concepts are not in findings" in note
    assert "F:3, F:10" in note
    assert "1 of its items" in note
    load(clinic, "findings", "cat>animal")
    with pytest.raises(InputError, match="None of the collection's concepts"):
        clinic.search("cat", "diseases")


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("car", "car"),
        ("my car does not start", "car"),
        ("a dog runs outside", "dog"),
        ("chopping vegetables", "onion"),
        ("1182", "invoice"),
        ("invocie", "invoice"),
        ("violin.n.01", "violin"),
        ("of the", "empty"),
    ],
)
def test_texts_are_found_by_meaning(english, query, best):
    hits = english.search(query, "sentences")
    assert hits[0].id == best
    for hit in hits:
        assert sum(match.share for match in hit.matches) == pytest.approx(hit.score)


def test_a_sentence_within_a_longer_text_is_wholly_covered(english):
    [hit] = english.search("A woman is playing the violin", "sentences", 1, combine="one-way")
    assert (hit.id, hit.score) == ("violin", pytest.approx(1))


def test_unknown_words_are_reported_and_find_nothing(english):
    hits = english.search("qwzx", "sentences")
    assert (hits, hits.unknown) == ([], ["qwzx"])


def test_batches_and_threads_give_the_answers_of_single_queries(english, examples):
    queries = [*examples[-40:], examples[-1]]
    alone = [english.search(query, "examples") for query in queries]
    assert english.search_many(queries, "examples") == alone
    with Semkin(english.store.folder) as fresh, ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda query: fresh.search(query, "examples"), queries)) == alone
