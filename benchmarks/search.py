"""`search`, `nearest` and `duplicates`. No query is asked twice, or is in its collection."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from benchmarks import cases, peers
from benchmarks.cases import store
from benchmarks.harness import SEMKIN, Row, process, scratch, seconds, wordllama
from semkin.api import Semkin

TEXTS, MANY_TEXTS = 100_000, 1_000_000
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

    store().search(" ".join(map(str, case.items[:9])), name)  # The first long query adds sketches.
    phrases = [" ".join(str(query).split()[-_FEW_WORDS:]) for query in case.queries[1::2]]
    for kind, queries in {"a sentence": case.queries[::2], "four words": phrases}.items():
        ours, peer = _milliseconds(lambda text: store().search(text, name), closest, queries, 1)
        job = f"The best 10 of {TEXTS:,} sentences for {kind}"
        yield Row(
            job, ours, "ms", "wordllama and NumPy", peer, "lower", 2, in_manual=kind == "a sentence"
        )


def _whole_collections() -> Iterator[Row]:
    texts = list(map(str, cases.wikipedia(TEXTS).items))
    with scratch() as folder:
        with Semkin(folder, threads=1) as kin:
            kin.load_collection(items=texts[:100], name="few")
            kin.duplicates("few")
            kin.load_collection(items=texts, name="texts")
            elapsed = seconds(lambda: kin.duplicates("texts"))
        job = f"Duplicates among {TEXTS:,} sentences, indexing included"
        yield Row(job, elapsed, "s", better="lower", target=60, in_manual=True)

        (folder / "many.txt").write_text("\n".join(cases.snippets(MANY_TEXTS)), "utf-8")
        load = [SEMKIN, "load", "collection", folder / "many.txt", "--name", "many"]
        search = [SEMKIN, "search", "a cheap violin", "--collection", "many"]
        stored, indexed, again = (process([*c, "--store", folder]) for c in (load, search, search))
    job = f"{MANY_TEXTS:,} texts, loaded and indexed"
    yield Row(job, stored[0] + indexed[0], "s", better="lower", in_manual=True)
    yield Row(
        "Its peak memory",
        max(stored[1], indexed[1]),
        "MB",
        better="lower",
        target=4000,
        in_manual=True,
    )
    yield Row("A new process's first search of those", again[0], "s", better="lower")
