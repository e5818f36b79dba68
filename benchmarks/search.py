"""`search`, `nearest` and `duplicates`. No query is asked twice, or is in its collection."""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from benchmarks import cases, peers
from benchmarks.cases import store
from benchmarks.harness import (
    SEMKIN,
    Row,
    process,
    scratch,
    seconds,
    sentences,
    wordllama,
    wordnet_store,
)
from semkin.api import Semkin
from tests.stores import link_wordnet

PAIRED, TEXTS, MANY_TEXTS = 50_000, 100_000, 1_000_000
_ROWS_A_BLOCK = 1000
_FEW_WORDS = 4
_ROUNDS = 5


def run() -> Iterator[Row]:
    yield from _diseases()
    yield from _nearest()
    yield from _texts()
    yield from _whole_collections()


def _milliseconds(
    ours: Callable[[Any], object], peer: Callable[[Any], object], queries: Sequence[Any], every: int
) -> tuple[float, float]:
    """The mean time of a query, after one that builds any index. The two take turns, and the peer
    is given one query in `every`."""
    ours(queries[0])
    peer(queries[0])
    times = np.zeros(2)
    for turn in range(1, _ROUNDS + 1):
        own = queries[turn::_ROUNDS]
        for side, (job, asked) in enumerate([(ours, own), (peer, own[::every])]):
            times[side] += sum(seconds(partial(job, query)) for query in asked) / len(asked)
    return tuple(1000 * times / _ROUNDS)


def _diseases() -> Iterator[Row]:
    case = cases.patients(500, seed=2)
    name, queries = case.loaded(), [query for query in case.queries if len(query) == 5]
    for measure in ("blend", "lin"):
        ours, peer = _milliseconds(
            partial(store().search, collection=name, measure=measure),
            lambda terms: np.argsort(cases.hpo3_scores(terms, "lin", "BMA")),
            queries,
            every=20,
        )
        job = f"`{measure}`, the best 10 of {len(case.items):,} OMIM diseases for 5 terms"
        yield Row(job, ours, "ms", "hpo3", peer, "lower", 50, in_manual=measure == "blend")


def _nearest() -> Iterator[Row]:
    """NLTK scans the nouns for a word's first sense. Semkin searches every part of speech."""
    wordnet = peers.nltk_wordnet()
    nouns, counts = list(wordnet.all_synsets("n")), peers.nltk_counts()
    words = [word for word in cases.words(300) if wordnet.synsets(word, "n")]

    def scan(word: str) -> object:
        sense = wordnet.synsets(word, "n")[0]
        return np.argsort([sense.lin_similarity(noun, counts) for noun in nouns])[-20:]

    first = 1000 * seconds(lambda: scan(words[0]))
    for measure in ("blend", "lin"):
        nearest = partial(store().nearest, k=20, measure=measure)
        ours, later = _milliseconds(nearest, scan, words, every=100)
        job = f"`{measure}`, the 20 WordNet concepts nearest to a word"
        yield Row(job, ours, "ms", "NLTK's first Lin scan", first, "lower", 200)
        yield Row("The same", ours, "ms", "its later scans, with ancestors cached", later, "lower")


def _texts() -> Iterator[Row]:
    case = cases.wikipedia(TEXTS)
    name, vectors = case.loaded(), wordllama().embed(list(case.items), norm=True)

    def closest(query: str) -> object:
        cosines = vectors @ wordllama().embed(query, norm=True)[0]
        best = np.argpartition(cosines, -10)[-10:]
        return best[np.argsort(-cosines[best])]

    phrases = [" ".join(str(query).split()[-_FEW_WORDS:]) for query in case.queries[1::2]]
    for kind, queries in {"a sentence": case.queries[::2], "four words": phrases}.items():
        ours, peer = _milliseconds(lambda text: store().search(text, name), closest, queries, 1)
        job = f"The best 10 of {TEXTS:,} sentences for {kind}"
        yield Row(
            job, ours, "ms", "wordllama and NumPy", peer, "lower", 2, in_manual=kind == "a sentence"
        )


def _duplicates_by_vectors(texts: list[str]) -> None:
    vectors = wordllama().embed(texts, norm=True)
    for start in range(0, len(texts), _ROWS_A_BLOCK):
        np.nonzero(vectors[start : start + _ROWS_A_BLOCK] @ vectors[start:].T > 0.9)


def _templated(texts: list[str]) -> list[str]:
    """A third are one text, a third differ only in a number, and the rest share an opening."""
    kinds = (
        "Thank you for your order",
        "Order {at} has been sent to your address",
        "A customer wrote to us that {text}",
    )
    return [kinds[at % 3].format(at=at, text=text) for at, text in enumerate(texts)]


def _whole_collections() -> Iterator[Row]:
    texts = sentences(TEXTS + 1)
    with scratch() as folder:
        link_wordnet(wordnet_store(), folder)
        kin = Semkin(folder, threads=1)

        def indexing(items: list[str], job: Callable[[str], object], **options: bool) -> float:
            return seconds(
                lambda: job(kin.load_collection(items=items, name="texts", **options)["name"])
            )

        def pairing(items: list[str]) -> float:
            return indexing(items, kin.duplicates, replace=True)

        pairing([*_templated(texts[-300:]), f"{texts[-1]} too", texts[-1]])
        some, peer = texts[:PAIRED], "wordllama with BLAS"
        plain, by_vectors = pairing(some), seconds(partial(_duplicates_by_vectors, some))
        job = f"Duplicates among {PAIRED:,} sentences, loading and indexing included"
        yield Row(job, plain, "s", peer, by_vectors, "lower", 2, in_manual=True)
        few, many = (pairing(_templated(texts[:size])) for size in (TEXTS // 10, TEXTS))
        job = f"Duplicates among {TEXTS:,} templated and identical texts"
        yield Row(job, many, "s", "ten times a tenth of them", 10 * few, "lower", 0.7)

        search = partial(kin.search, "a cheap violin")
        whole = indexing(texts[:TEXTS], search, replace=True)
        added = indexing(texts[TEXTS:], search, append=True)
        job = f"Add one item to {TEXTS:,}, then search"
        yield Row(job, added, "s", "loading and indexing all", whole, "lower", 10, in_manual=True)

        (folder / "many.txt").write_text("\n".join(cases.snippets(MANY_TEXTS)), "utf-8")
        load = [SEMKIN, "load", "collection", folder / "many.txt", "--name", "many"]
        ask = [SEMKIN, "search", "a cheap violin", "--collection", "many"]
        stored, indexed, again = (process([*c, "--store", folder]) for c in (load, ask, ask))
        job, peak = f"{MANY_TEXTS:,} texts, loaded and indexed", max(stored[1], indexed[1])
        yield Row(job, stored[0] + indexed[0], "s", better="lower", in_manual=True)
        yield Row("Its peak memory", peak, "MB", better="lower", target=4000, in_manual=True)
        yield Row("A new process's first search of those", again[0], "s", better="lower")
        program = (
            f"from semkin.api import Semkin; Semkin({str(folder)!r}, threads=1).duplicates('many')"
        )
        elapsed, peak = process([sys.executable, "-c", program])
    linear = f"{MANY_TEXTS // PAIRED} times {PAIRED:,}", MANY_TEXTS / PAIRED * plain
    yield Row("Their duplicates", elapsed, "s", *linear, "lower", 0.7, in_manual=True)
    yield Row("Its peak memory", peak, "MB", better="lower", in_manual=True)
