"""Cutting text into snippets, and counting words and pairs on threads or on Dask."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semkin.api import SemkinError
from semkin.engine.arrays.threads import Threads
from semkin.engine.knowledge.corpora import build, counting
from semkin.engine.knowledge.corpora.cutting import LONGEST_SENTENCE, sentences
from semkin.loaders import cluster
from tests.corpus.samples import KITCHEN, TEXTS, corpus_of, pair_counts, whole
from tests.stores import flattened


@pytest.mark.parametrize(
    "marked",
    [
        "One. |Two! |Three? |four",
        "Dr. Smith met J. R. Doe, e.g. at No. 10 in St. Ives. |He said no. |Then he left.",
        "It costs 3.50 at example.org; that is cheap. |Buy it.",
        '"Why?" she asked. |"Because." |(He lied.) |Done',
        "A heading\n|a line",
        "猫が好き。|犬も好き！|はい",
    ],
)
def test_sentences_end_where_a_reader_would_end_them(marked):
    found = sentences(marked.replace("|", ""))
    assert found == list(map(str.strip, marked.split("|")))


@given(st.text('ab .!"\n\r猫。', max_size=40), st.integers(1, 100))
def test_cutting_loses_nothing_and_bounds_each_sentence(text, times):
    pieces = sentences(text * times)
    assert "".join("".join(pieces).split()) == "".join((text * times).split())
    assert all(len(piece) <= LONGEST_SENTENCE for piece in pieces)


def test_text_with_no_full_stop_is_cut_between_words():
    pieces = sentences("abcdef " * 1000)
    assert len(pieces) == 7
    assert {word for piece in pieces for word in piece.split()} == {"abcdef"}


@given(TEXTS)
def test_counts_equal_plain_counting(texts):
    corpus, sets = corpus_of(texts), [set(text.split()) for text in texts]
    pairs = Counter(frozenset(p) for words in sets for p in combinations(words - {"the", "of"}, 2))
    assert pair_counts(corpus) == {pair: count for pair, count in pairs.items() if count > 1}
    counts = {term: len(corpus.postings.row(at)) for at, term in enumerate(corpus.terms)}
    assert counts == Counter(word for words in sets for word in words)
    assert [{corpus.terms[t] for t in corpus.mentions.row(s)} for s in range(len(sets))] == sets


def test_more_pairs_than_terms_are_all_kept():
    text = " ".join(f"w{number}" for number in range(60))
    assert list(pair_counts(corpus_of([text] * 3)).values()) == [3] * (60 * 59 // 2)


def test_function_words_are_those_of_the_corpuss_language():
    texts = ["die Katze", "die Katze schläft"]
    assert pair_counts(corpus_of(texts)) == {frozenset(("die", "katze")): 2}
    assert pair_counts(corpus_of(texts, language="de")) == {}


@pytest.fixture
def many_partitions(monkeypatch):
    """Texts, and their corpus as counted in one partition; from now on there are dozens."""
    random = np.random.default_rng(0)
    texts = [" ".join(f"w{n}" for n in random.zipf(1.3, 12)) for _ in range(1000)] + KITCHEN
    expected = flattened(corpus_of(texts))
    monkeypatch.setattr(build, "_CHARACTERS_A_PARTITION", 4000)
    monkeypatch.setattr(counting, "_MENTIONS_A_PARTITION", 300)
    return texts, expected


def test_partitions_and_threads_change_no_count(many_partitions):
    texts, expected = many_partitions
    assert flattened(corpus_of(texts, workers=Threads(3))) == expected


def test_two_dask_workers_give_equal_counts(local, many_partitions, monkeypatch):
    distributed = pytest.importorskip("distributed")
    texts, expected = many_partitions
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=2, **options) as dask:
        address = dask.scheduler_address
        local.load_corpus(texts=texts, name="c", split="rows", scheduler=address)
        assert flattened(whole(local, "c")) == expected
        with distributed.Client(address) as client:
            done = client.run(lambda dask_worker: dask_worker.state.executed_count)
        assert len(done) == 2
        assert min(done.values()) > 0

        def while_the_workers_leave():
            dask.scale(0)
            dask.sync(dask._correct_state)
            yield from texts

        monkeypatch.setattr(cluster, "WAIT_SECONDS", 0.5)
        with pytest.raises(SemkinError, match="Dask cluster"):
            local.load_corpus(
                texts=while_the_workers_leave(), name="c", append=True, scheduler=address
            )
    with pytest.raises(SemkinError, match="Cannot reach Dask"):
        local.load_corpus(texts=texts, name="c", replace=True, scheduler=address)
    assert flattened(whole(local, "c")) == expected
