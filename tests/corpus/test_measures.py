"""association, cooccurrence, jaccard, dice, overlap and rules."""

import gzip
import json
import math
from itertools import combinations, islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semkin.api import Semkin
from semkin.engine.errors import NotFoundError
from semkin.engine.knowledge.corpora import vectors
from semkin.engine.knowledge.opened import Opened
from semkin.engine.knowledge.resources import Resources
from semkin.engine.measures.snippets import MEASURES, finders
from semkin.engine.text.tokens import tokenize
from tests.corpus.samples import KITCHEN, LINES, PAPER, TEXTS, WORDS, corpus_of, pair_counts, whole
from tests.stores import flattened

BY_NAME = {measure.name: measure for measure in MEASURES}
WORD = st.sampled_from([*WORDS, "qwzx"])
INPUTS = WORD | LINES | st.lists(WORD, min_size=1, max_size=3).map(tuple) | st.text(min_size=1)


def scorer_of(texts, measure, **given):
    corpus, measure = corpus_of(texts), BY_NAME[measure]
    return measure.scorer(Resources(corpus=Opened(lambda: corpus)), measure.resolve(given))


def score_of(scorer, a, b):
    encoded = scorer.encode([a, b])
    return scorer.score(encoded, encoded, np.array([0]), np.array([1])).item()


def plain_association(sample, a, b, min_support):
    def support(*words):
        return sum(set(words) <= snippet for snippet in sample)

    count = min_support if min_support >= 1 else min_support * len(sample)
    threshold = min(count, support(a), support(b))
    features = [f for f in set().union(*sample) - {a, b} if support(f) >= threshold]
    va, vb = ([support(f, term) / support(f) for f in features] for term in (a, b))
    lengths = math.hypot(*va) * math.hypot(*vb)
    return np.dot(va, vb) / lengths if lengths else 0


def test_the_papers_example(kin):
    kin.load_corpus(texts=PAPER, name="paper")
    result = kin.compare("1", "2", "association", corpus="paper", min_support=3)
    assert round(result.score, 4) == 0.5218
    features = sorted(result.explanation.evidence["features"], key=lambda row: row["feature"])
    assert [(row["feature"], row["support"]) for row in features] == list(
        zip("3456789", (3, 3, 5, 3, 3, 3, 4), strict=True)
    )
    assert [row["confidence_a"] for row in features] == [1 / 3, 1, 1, 1, 1 / 3, 1 / 3, 1]
    assert [row["confidence_b"] for row in features] == [1, 0, 2 / 5, 1 / 3, 1, 1, 1 / 4]
    assert sum(row["share"] for row in features) == pytest.approx(result.score)
    example = {"holds": "both", "text": PAPER[1], "source": "text:2"}
    assert result.explanation.evidence["snippets"][0] == example
    for measure, score in {"jaccard": 2 / 7, "dice": 4 / 9, "overlap": 2 / 4}.items():
        assert kin.compare("1", "2", measure, corpus="paper").score == score


@given(TEXTS, st.permutations(WORDS), st.sampled_from([1, 2, 3, 50, 0.25, 0.5]))
def test_association_equals_its_definition(texts, words, min_support):
    a, b = words[:2]
    sample = [snippet for snippet in map(set, map(str.split, texts)) if snippet & {a, b}]
    scorer = scorer_of(texts, "association", min_support=min_support)
    assert score_of(scorer, a, b) == pytest.approx(plain_association(sample, a, b, min_support))


@given(TEXTS, st.integers(1, 4))
def test_a_capped_sample_is_each_terms_most_typical_snippets(texts, most):
    sets = [set(text.split()) for text in texts]

    def chosen(term):
        holders = [number for number, words in enumerate(sets) if term in words]
        size = min(len(holders), 3 * most)
        pool = [holders[place * len(holders) // size] for place in range(size)]

        def weight(word):
            others = sum(word in sets[number] for number in pool) - 1
            lift = others * len(sets) / (size * sum(word in words for words in sets))
            return 0 if others == size - 1 or lift < 1 else int(math.log(lift) * 1024)

        return sorted(pool, key=lambda n: -(sum(map(weight, sets[n])) // len(sets[n])))[:most]

    sample = [sets[number] for number in {*chosen("ant"), *chosen("bee")}]
    score = score_of(scorer_of(texts, "association", snippets=most), "ant", "bee")
    assert score == pytest.approx(plain_association(sample, "ant", "bee", 1))


@pytest.mark.parametrize("measure", BY_NAME)
@settings(max_examples=40)
@given(texts=TEXTS, pairs=st.lists(st.tuples(INPUTS, INPUTS), min_size=1, max_size=3))
def test_promises(measure, texts, pairs):
    scorer = scorer_of(texts, measure)
    lefts, rights = map(scorer.encode, zip(*pairs, strict=True))
    places = np.arange(len(pairs))
    scores = scorer.score(lefts, rights, places, places)
    assert ((scores >= 0) & (scores <= 1)).all()
    assert (scorer.score(rights, lefts, places, places) == scores).all()
    assert (scorer.score(lefts, lefts, places, places) == 1).all()
    for (a, b), score in zip(pairs, scores, strict=True):
        assert score_of(scorer, a, b) == pytest.approx(score)
        explanation = scorer.explain(a, b)
        assert sum(match.share for match in explanation.matches) == pytest.approx(score)
        assert score or explanation.notes


@pytest.mark.parametrize("measure", BY_NAME)
def test_too_little_evidence_is_said(local, measure):
    local.load_corpus(texts=KITCHEN, name="c")
    result = local.compare("dog", "Qwzx", measure, corpus="c")
    assert (result.score, result.unknown) == (0, ["Qwzx"])
    assert any("Too little evidence" in note and "Qwzx" in note for note in result.notes)
    assert local.compare("qwzx", "Qwzx", measure, corpus="c").score == 1
    assert local.compare("?", "!", measure, corpus="c").unknown == ["?", "!"]
    seen_once = local.compare("dog", "sugar", measure, corpus="c")
    assert seen_once.unknown == ["sugar"] * (measure in ("association", "cooccurrence"))
    assert any("Too little evidence" in note and "sugar" in note for note in seen_once.notes)


def test_a_document_is_not_quoted_whole(local):
    local.load_corpus(texts=KITCHEN, name="c")
    result = local.compare("the dog is fed " * 100, "dog", "association", corpus="c")
    assert len(result.unknown[0]) < 110
    assert any("use cooccurrence" in note for note in result.notes)


def test_a_phrase_needs_its_words_in_a_row(kin, monkeypatch):
    monkeypatch.setattr(finders, "_SNIPPETS_A_FETCH", 3)
    kin.load_corpus(texts=KITCHEN, name="c")
    lefts = ["ICE CREAM", "cream ice", "ice, cream and", ["ice cream", "sorbet"]]
    scores, unknown = kin.score(lefts, ["ice"] * 4, "jaccard", corpus="c", details=True)
    assert scores.tolist() == [2 / 4, 0, 1 / 4, 3 / 5]
    assert unknown == [[], ["cream ice"], [], []]
    result = kin.compare("ice cream", "sorbet", "association", corpus="c")
    features = [row["feature"] for row in result.explanation.evidence["features"]]
    assert set(features[:3]) == {"melts", "sweet", "cold"}
    assert not {"ice", "cream", "sorbet"} & set(features)


def test_cooccurrence_finds_words_that_never_meet(local):
    local.load_corpus(texts=KITCHEN, name="c")
    pairs = [("cat", "dog"), ("car", "truck"), ("cats", "cat"), ("cat", "truck")]
    scores = local.score(*zip(*pairs, strict=True), "cooccurrence", corpus="c")
    assert scores == pytest.approx([1, 1, 1, 0], abs=0.01)
    result = local.compare("the cat and a car", "dog", "cooccurrence", corpus="c")
    assert 0.3 < result.score < 0.9
    assert (result.matches[0].left.text, result.matches[0].right.text) == ("cat", "dog")
    assert "meat" in [row["feature"] for row in result.explanation.evidence["features"]]
    [(word, score)] = vectors.word_vectors(whole(local, "c")).closest("truck", 1)
    assert (word, score) == ("car", pytest.approx(1))


@given(TEXTS)
def test_a_small_corpus_gives_the_plain_cosine_of_ppmi(texts):
    corpus = corpus_of(texts)
    pairs = pair_counts(corpus)
    words = sorted(set().union(*pairs))
    counts = np.array([[pairs.get(frozenset((a, b)), 0) for b in words] for a in words])
    found = vectors.word_vectors(corpus).of_texts(tokenize(words))
    for a, b in combinations(range(len(words)), 2):
        totals = counts.sum(axis=1)
        ppmi = np.log(np.maximum(1, counts / totals[:, None] * sum(totals**0.75) / totals**0.75))
        ppmi *= counts / (counts + 2)
        cosine = ppmi[a] @ ppmi[b] / (math.hypot(*ppmi[a]) * math.hypot(*ppmi[b]) or 1)
        assert found[a] @ found[b] == pytest.approx(cosine, abs=1e-6)


def test_rules(kin):
    kin.load_corpus(texts=PAPER, name="paper")
    first, second, *_ = rules = kin.rules("2", "paper")
    assert {rule.feature for rule in rules} == {"3", "7", "8", "14", "1", "5"}
    assert (first.support, first.confidence, first.converse, first.lift) == (3, 1, 3 / 4, 7 / 4)
    assert kin.rules("2", "paper", k=2) == [first, second]
    assert len(kin.rules("2", "paper", min_confidence=0.9)) == 4
    assert len(kin.rules("2", "paper", min_support=0.4)) == 3
    assert {rule.feature for rule in kin.rules("12", "paper")} == set("14569")
    with pytest.raises(NotFoundError, match="No snippet holds '99'"):
        kin.rules("99", "paper")


def test_commands(cli, tmp_path):
    (tmp_path / "paper.txt").write_text("\n".join(PAPER))
    loaded = cli("load", "corpus", tmp_path / "paper.txt", "--name", "paper")
    assert loaded.out == "Loaded paper: 7 snippets, 14 terms.\n"
    compare = ("compare", 1, 2, "--corpus", "paper", "-m", "association", "--set", "min_support=3")
    assert cli(*compare).out == "0.5218\n"
    assert "paper.txt:2" in cli(*compare, "--explain").out
    assert len(json.loads(cli(*compare, "--explain", "--json").out)["evidence"]["features"]) == 7
    assert json.loads(cli("rules", 1, "--corpus", "paper", "--json").out)[0]["feature"] == "5"
    assert "confidence" in cli("rules", 1, "--corpus", "paper").out
    assert (
        "Too little"
        in cli(
            "rules", 14, "--corpus", "paper", "--min-confidence", 1.0, "--min-support", 2, "-k", 1
        ).err
    )
    assert cli("rules", 1, "--corpus", "paper", "-k", 0).code == 2


@pytest.fixture(scope="module")
def wikipedia(shared_data, tmp_path_factory):
    with gzip.open(shared_data / "corpora/wikipedia-00.txt.gz", "rt", encoding="utf-8") as lines:
        kin = Semkin(tmp_path_factory.mktemp("wikipedia"))
        kin.load_corpus(texts=islice(lines, 500), name="wiki")
    return kin


def test_supports_and_confidences_agree_with_mlxtend(wikipedia):
    import pandas as pd
    from mlxtend.frequent_patterns import apriori, association_rules
    from mlxtend.preprocessing import TransactionEncoder

    def mined(snippets, least):
        encoder = TransactionEncoder().fit(snippets)
        table = pd.DataFrame(encoder.transform(snippets), columns=encoder.columns_)
        table = table.loc[:, table.sum() >= least]
        sets = apriori(table, 0.5 / len(snippets), use_colnames=True, max_len=2, low_memory=True)
        rules = association_rules(sets, len(snippets), min_threshold=0)
        found = zip(rules.antecedents, rules.consequents, rules.itertuples(), strict=True)
        return table.sum(), {(*feature, *term): rule for feature, term, rule in found}

    snippets = [tokenize([text]).words() for text in whole(wikipedia, "wiki").snippets]
    sample = [words for words in snippets if {"war", "state"} & set(words)]
    supports, rules = mined(sample, 3)
    result = wikipedia.compare("war", "state", "association", corpus="wiki", min_support=3)
    features = result.explanation.evidence["features"]
    assert len(features) > 50
    assert {r["feature"]: r["support"] for r in features} == dict(supports.drop(["war", "state"]))
    for row in features:
        for term, confidence in (("war", row["confidence_a"]), ("state", row["confidence_b"])):
            rule = rules.get((row["feature"], term))
            assert confidence == pytest.approx(rule.confidence if rule else 0)

    ours = wikipedia.rules("war", "wiki", min_support=3)
    named = {"war", *(rule.feature for rule in ours)}
    _, rules = mined([list(named.intersection(words)) for words in snippets], 1)
    assert len(ours) > 10
    for rule in ours:
        theirs = rules[rule.feature, "war"]
        expected = theirs.support * len(snippets), theirs.confidence, theirs.lift
        assert (rule.support, rule.confidence, rule.lift) == pytest.approx(expected)


def test_vectors_do_not_hang_on_rounding(wikipedia, monkeypatch):
    """Another machine's linear algebra rounds otherwise, as if each input were a little off."""
    corpus = whole(wikipedia, "wiki")
    first = vectors.word_vectors(corpus).matrix[::7].astype(float)
    qr, random = np.linalg.qr, np.random.default_rng(0)
    monkeypatch.setattr(np.linalg, "qr", lambda a: qr(a * random.normal(1, 1e-13, a.shape)))
    second = vectors.word_vectors(corpus).matrix[::7].astype(float)
    assert first.shape[1] == vectors.DIMENSIONS
    assert abs(first @ first.T - second @ second.T).max() < 2e-7


def test_neo4j_gives_the_local_answers_a_batch_at_a_time(wikipedia, neo4j_server, home):
    wikipedia.copy("wiki", neo4j_server.url)
    words = [*list(whole(wikipedia, "wiki").terms)[:60], "war", "the", "united states", "qwzx"]
    lefts, rights = words * 2, ["state"] * len(words) + words[::-1]
    with Semkin(neo4j_server.url) as remote:
        for measure in ("association", "jaccard", "dice", "overlap", "cooccurrence"):
            before = remote.store.round_trips
            ours, theirs = (
                kin.score(lefts, rights, measure, corpus="wiki", details=True)
                for kin in (wikipedia, remote)
            )
            assert np.count_nonzero(ours.scores) > 5
            assert theirs.scores == pytest.approx(ours.scores, abs=1e-6)
            assert theirs.unknown == ours.unknown
            if measure != "cooccurrence":
                assert remote.store.round_trips - before <= 7
                assert not list((home / "cache").rglob("*.tables"))
        for measure in BY_NAME:
            ours, theirs = (
                kin.compare("war", "state", measure, corpus="wiki") for kin in (wikipedia, remote)
            )
            assert theirs.explanation.evidence == {
                name: list(map(pytest.approx, rows))
                for name, rows in ours.explanation.evidence.items()
            }
        assert remote.rules("war", "wiki") == wikipedia.rules("war", "wiki")
        assert flattened(whole(remote, "wiki")) == flattened(whole(wikipedia, "wiki"))
        remote.drop("wiki")


def test_the_graph_is_as_documented(neo4j_server, home):
    with Semkin(neo4j_server.url) as kin:
        version = kin.load_corpus(texts=PAPER, name="paper")["version"]
        pairs = neo4j_server.query(
            "MATCH (a:Term {version: $version})-[pair:CO_OCCURS]->(b:Term) "
            "RETURN a.text AS a, b.text AS b, pair.count AS count, "
            "COUNT { (a)<-[:MENTIONS]-(:Snippet)-[:MENTIONS]->(b) } AS snippets",
            version=version,
        )
        kin.drop("paper")
    expected = pair_counts(corpus_of(PAPER))
    assert len(pairs) == len(expected)
    for row in pairs:
        assert row["count"] == row["snippets"] == expected[frozenset((row["a"], row["b"]))]


def test_a_reader_whose_corpus_is_replaced_starts_again(neo4j_server, home):
    with Semkin(neo4j_server.url) as reader, Semkin(neo4j_server.url) as writer:
        writer.load_corpus(texts=KITCHEN, name="moving")
        assert reader.compare("cat", "meat", "overlap", corpus="moving").score == 1
        writer.load_corpus(texts=PAPER, name="moving", replace=True)
        assert reader.compare("1", "2", "overlap", corpus="moving").score == 0.5
        writer.drop("moving")
