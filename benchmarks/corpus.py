"""Loading, counting and scoring the Wikipedia sample, beside scikit-learn, and into Neo4j."""

import gzip
import os
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from benchmarks.harness import Row, data, pairs, process, scratch, seconds
from semkin.api import Semkin
from semkin.engine.measures.snippets import MEASURES
from semkin.engine.measures.snippets.queries import queries_of
from semkin.engine.measures.snippets.remote import finder_of
from semkin.engine.measures.snippets.samples import SNIPPETS
from tests.servers.neo4j import running

PAIRS_TIMED = 40
LOAD = (
    "import sys; from semkin.api import Semkin; "
    "Semkin(sys.argv[1], threads=1).load_corpus(sys.argv[2:], name='wiki', replace=True)"
)
VECTORS = (
    "import sys; from semkin.api import Semkin; "
    "Semkin(sys.argv[1], threads=1).compare('car', 'bus', 'cooccurrence', corpus='wiki')"
)
PEER = """
import gzip, sys
from sklearn.feature_extraction.text import CountVectorizer
lines = (line for path in sys.argv[1:] for line in gzip.open(path, "rt", encoding="utf-8"))
sentences = (sentence for line in lines for sentence in line.split(". "))
X = CountVectorizer(binary=True, stop_words="english", dtype="int32").fit_transform(sentences)
X.T @ X
"""
PEER_NAME = "CountVectorizer + X.T @ X"


def run() -> Iterator[Row]:
    parts = [data(f"corpora/wikipedia-0{part}.txt.gz") for part in range(10)]
    with scratch() as folder:
        os.environ["SEMKIN_HOME"] = str(folder / "home")
        _compile(folder / "small", parts[0])
        yield from _loading(folder / "store", parts)
        kin = Semkin(folder / "store", threads=1)
        for snippets in (SNIPPETS, 1000):
            yield _one_pair(kin, snippets)
        yield from _neo4j(folder, parts[0])


def _compile(store: Path, part: Path) -> None:
    with Semkin(store) as kin, gzip.open(part, "rt", encoding="utf-8") as lines:
        kin.load_corpus(texts=lines.readlines(100_000), name="small")
        for measure in MEASURES:
            kin.compare("the", "state", measure.name, corpus="small")


def _loading(store: Path, parts: list[Path]) -> Iterator[Row]:
    """Each figure is of a whole process, from its start to the corpus being on disk."""
    one, _ = process([sys.executable, "-c", LOAD, store, parts[0]])
    ten, memory = process([sys.executable, "-c", LOAD, store, *parts])
    peer, peer_memory = process([sys.executable, "-c", PEER, *parts])
    yield Row(
        "Load and count 21M words", ten, "s", PEER_NAME, peer, "lower", target=1, in_manual=True
    )
    yield Row("Its peak memory", memory, "MB", better="lower", target=2000, in_manual=True)
    yield Row("Its peak memory, beside the peer", memory, "MB", PEER_NAME, peer_memory, "lower")
    yield Row("Ten parts over one part", ten / one, "times", better="lower", target=12)
    elapsed, memory = process([sys.executable, "-c", VECTORS, store])
    yield Row(
        "Word vectors (PPMI and SVD), once a version", elapsed, "s", better="lower", in_manual=True
    )
    yield Row("Their peak memory", memory, "MB", better="lower", target=2000)


def _word_pairs(kin: Semkin, least: int) -> list[tuple[str, str]]:
    """Pairs of words that each fill a sample. No word comes twice, so no cache can help."""
    corpus = kin.scoring("jaccard", corpus="wiki").resources.corpus
    assert corpus is not None
    counts = np.diff(corpus.whole.postings.offsets)
    terms = np.flatnonzero(counts >= least)
    chosen = np.random.default_rng(least).choice(terms, (PAIRS_TIMED, 2), replace=False)
    return [(corpus.whole.terms[a], corpus.whole.terms[b]) for a, b in chosen.tolist()]


def _peer_counts(texts: Iterable[str]) -> Any:
    from sklearn.feature_extraction.text import CountVectorizer

    matrix = CountVectorizer(binary=True).fit_transform(texts)
    return matrix.T @ matrix


def _one_pair(kin: Semkin, snippets: int) -> Row:
    """Semkin also finds and chooses the snippets. The peer is handed them."""
    scoring = kin.scoring("association", corpus="wiki", snippets=snippets)
    assert scoring.resources.corpus is not None
    finder = finder_of(scoring.resources.corpus)
    chosen = _word_pairs(kin, snippets)
    compare = partial(kin.compare, measure="association", corpus="wiki", snippets=snippets)
    ours = [seconds(partial(compare, a, b)) for a, b in chosen]
    theirs = []
    for a, b in chosen:
        first, second = queries_of([a, b], "en")
        [sides] = finder.sides([(first, second)], snippets)
        sample = np.union1d(*(side.sample.snippets for side in sides))
        texts = [snippet.text for snippet in finder.snippets((first, second), sample)]
        theirs.append(seconds(partial(_peer_counts, texts)))
    job = f"One new association pair, {snippets:,} snippets a side"
    return Row(job, 1000 * median(ours), "ms", PEER_NAME, 1000 * median(theirs), "lower", 10)


def _neo4j(folder: Path, part: Path) -> Iterator[Row]:
    with running() as server:
        os.environ |= server.environment
        with Semkin(server.url, threads=1) as kin:
            elapsed = seconds(partial(kin.load_corpus, part, name="wiki"))
            info = kin.info("wiki")
            edges = int(info["mentions"]) + int(info["pairs"])
            yield Row("2.1M words into Neo4j, 2 GB heap", elapsed, "s", better="lower", target=120)
            yield Row(f"Its {edges:,} edges", edges / elapsed, "edges/s")

            local = Semkin(folder / "part", threads=1)
            local.load_corpus(part, name="wiki")
            lefts, rights, _ = pairs("report/ws353-sim.tsv")
            for measure in ("association", "cooccurrence"):
                score = partial(kin.score, lefts, rights, measure, corpus="wiki")
                job = f"{measure} from Neo4j, {len(lefts)} pairs"
                yield Row(f"{job}, cold", seconds(score), "s", better="lower")
                gap = abs(score() - local.score(lefts, rights, measure, corpus="wiki")).max()
                yield Row(f"{job}, gap to local", float(gap), "", better="lower", target=1e-6)
