"""Each index against scoring every item."""

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from semkin.engine.measures.blend.ranking.ranker import Ranker
from semkin.engine.measures.classic.words import COMBINATIONS
from tests.samples import hierarchies, load

CLASSIC = ["path", "wup", "lch", "li", "resnik", "lin", "jcn", "zhou", "wang", "simgic"]
WAYS = ["relevance", "one-way", "best-match"]


def recall(kin, queries, collection, items, **options):
    answers = kin.search_many(queries, collection, **options)
    everything = kin.matrix(queries, items, **answers[0].settings)
    found = wanted = 0
    for hits, scores in zip(answers, everything, strict=True):
        assert [hit.score for hit in hits] == pytest.approx([scores[int(hit.id)] for hit in hits])
        best = np.sort(scores[scores > 0.1])[-10:]
        found += sum(hit.score > min(best, default=2) - 1e-6 for hit in hits)
        wanted += len(best)
    return found / wanted


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(hierarchies(), st.sampled_from(CLASSIC), st.sampled_from(COMBINATIONS), st.data())
def test_the_classic_index_is_exact(local, edges, measure, combine, data):
    concepts = sorted({concept for edge in edges.split() for concept in edge.split(">")})
    words = st.sampled_from([*concepts, "qwzx", f"no {concepts[0]}"])
    inputs = st.lists(st.sampled_from(concepts), min_size=1, max_size=4, unique=True)
    inputs |= st.lists(words, min_size=1, max_size=4).map("; ".join)
    items, query = data.draw(st.lists(inputs, min_size=1, max_size=8)), data.draw(inputs)
    # Under two roots, the drawn concepts always share more than the top.
    load(local, "drawn", " ".join([edges, "apart", *(f"{c}>above" for c in concepts)]))
    local.load_collection(items=dict(enumerate(items)), name="c", ontology="drawn", replace=True)
    hits = local.search(query, "c", 8, measure, combine=combine)
    scores = local.score([query] * len(items), items, measure, **hits.settings)
    expected = {str(at): score for at, score in enumerate(scores) if score > 0}
    assert {hit.id: hit.score for hit in hits} == pytest.approx(expected)


@pytest.mark.parametrize("combine", WAYS)
def test_blend_finds_the_best_sentences(english, examples, combine):
    assert recall(english, examples[1500:], "examples", examples[:1500], combine=combine) >= 0.99


@pytest.mark.parametrize("combine", WAYS)
def test_blend_finds_the_best_among_texts_of_every_length(english, examples, combine):
    texts = [". ".join(examples[at : at + 1 + at % 29]) for at in range(0, 1500, 5)]
    english.load_collection(items=dict(enumerate(texts[:280])), name="mixed", replace=True)
    assert recall(english, texts[280:], "mixed", texts[:280], combine=combine) >= 0.99
    for text in texts[3:6]:
        [hit] = english.search(text, "mixed", 1, combine=combine)
        assert hit.score == pytest.approx(1)
        assert sum(match.share for match in hit.matches) == pytest.approx(1)


def test_blend_finds_what_only_a_corpus_joins(english, examples):
    english.load_corpus(texts=examples, name="usage")
    assert recall(english, examples[1560:], "examples", examples[:1500], corpus="usage") >= 0.99


def test_blend_scores_few_of_the_items(english, examples, monkeypatch):
    counts, scored = [], Ranker.scored
    monkeypatch.setattr(
        Ranker, "scored", lambda *given: counts.append(len(given[3].values)) or scored(*given)
    )
    english.search_many(examples[1500:], "examples")
    assert 0 < sum(counts) < 100 * 1500 / 10
    counts.clear()
    english.search(examples[1500], "examples", exhaustive=True)
    assert sum(counts) == 1500


def test_best_match_offers_every_related_item(english, examples):
    queries, options = examples[1500:], {"combine": "best-match", "min_score": 0.4}
    found, best = (
        [[hit.id for hit in hits] for hits in english.search_many(queries, "examples", **own)]
        for own in (options, options | {"exhaustive": True})
    )
    assert found == best
    assert sum(map(len, best)) > 20


def test_only_its_nearest_terms_stand_for_a_word_in_a_search_and_in_compare(english):
    codes = [f"wx{number}kq" for number in range(1000, 1200)]
    english.load_collection(items=dict(enumerate(codes)), name="codes", replace=True)
    hits = english.search("wx1100kq", "codes", 200, exhaustive=True)
    scores = english.score(["wx1100kq"] * len(codes), codes, **hits.settings)
    assert {hit.id: hit.score for hit in hits} == pytest.approx(
        {str(at): score for at, score in enumerate(scores) if score}
    )
    assert hits[0].id == "100"
    assert 5 < len(hits) < 30
    assert english.compare("wx1100kq", "wx1100kz", **hits.settings).score > 0


def test_a_general_word_finds_its_many_kinds(english):
    below, level = [], ["dog.n.01"]
    for _ in range(3):
        kinds = [kind for id in level for kind in english.concept(id).children]
        below, level = below + [kind.label for kind in kinds], [kind.id for kind in kinds]
    breeds = [name for name in dict.fromkeys(below) if "dog" not in name]
    english.load_collection(items=breeds, name="breeds", replace=True)
    assert len(english.search("dog", "breeds", 200)) == len(breeds) > 100
