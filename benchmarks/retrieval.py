"""`python -m benchmarks.retrieval [TABLE...]` rewrites the tables in docs/search.md."""

import logging
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from benchmarks import cases
from benchmarks.cases import Case, store
from benchmarks.harness import wordllama
from benchmarks.quality import header, rewrite, row
from benchmarks.report import DOCS
from semkin.engine.arrays.tables import Floats
from semkin.engine.data.inputs import Input

K = 10
PATIENTS, REPORTED_SEED = 500, 1
"""Settings were chosen on the patients of seed 0."""
TEXTS = 100_000
_TIE = 1e-6

System = Callable[[Case], list[list[int]]]
"""For each of a case's queries, the places of the K + 1 best items."""


def semkin(measure: str = "blend", **options: Any) -> System:
    def rank(case: Case) -> list[list[int]]:
        answers = store().search_many(case.queries, case.loaded(), K + 1, measure, **options)
        return [[int(hit.id) for hit in hits] for hits in answers]

    return rank


def _best(scores: Any) -> list[int]:
    return np.argsort(-np.asarray(scores), kind="stable")[: K + 1].tolist()


@cache
def _label(term: str) -> str:
    return store().concept(term, "hpo").label


def _as_texts(inputs: Sequence[Input]) -> list[str]:
    """Systems that know no ontology are given the terms' labels."""
    return [given if isinstance(given, str) else ". ".join(map(_label, given)) for given in inputs]


def bm25(case: Case) -> list[list[int]]:
    import bm25s
    from Stemmer import Stemmer

    logging.getLogger("bm25s").setLevel(logging.WARNING)
    words = partial(
        bm25s.tokenize, stemmer=Stemmer("english"), return_ids=False, show_progress=False
    )
    index = bm25s.BM25()
    index.index(words(_as_texts(case.items)), show_progress=False)
    return [_best(index.get_scores(query or [""])) for query in words(_as_texts(case.queries))]


def embeddings(case: Case) -> list[list[int]]:
    items, queries = (
        wordllama().embed(_as_texts(s), norm=True) for s in (case.items, case.queries)
    )
    return list(map(_best, queries @ items.T))


def hpo3(method: str, combine: str) -> System:
    return lambda case: [_best(cases.hpo3_scores(query, method, combine)) for query in case.queries]


def marks(system: System, case: Case) -> Floats:
    """For each query and each of its K best items, 1 if that is a right answer."""
    found = np.zeros((len(case.queries), K))
    for query, places in enumerate(system(case)):
        right = [place in case.answers[query] for place in places if place != case.selves[query]]
        found[query, : len(right)] = right[:K]
    return found


def figures(found: Floats) -> dict[str, Floats]:
    return {
        "First": found[:, 0],
        "In the top 10": found.max(axis=1),
        "Mean reciprocal rank": found.max(axis=1) / (found.argmax(axis=1) + 1),
        "Precision at 10": found.mean(axis=1),
    }


def _compared(case: Case, systems: dict[str, System], *columns: str) -> Iterator[str]:
    """The last column has a 95% interval for how far the first system is ahead, query by query."""
    yield from header([*columns, "The default's lead"])
    default = None
    for label, system in (systems | {"bm25s": bm25, "wordllama": embeddings}).items():
        found, lead = figures(marks(system, case)), ""
        if default is None:
            default = found[columns[-1]]
        else:
            ahead = default - found[columns[-1]]
            lead = f"{ahead.mean():+.3f} ± {1.96 * ahead.std() / len(ahead) ** 0.5:.3f}"
        yield row(label, [*(f"{found[column].mean():.3f}" for column in columns), lead])


_RANKS = "First", "In the top 10", "Mean reciprocal rank"
_BLENDS = {"`blend`, the default": semkin(), "`combine=best-match`": semkin(combine="best-match")}


def partners() -> Iterator[str]:
    return _compared(cases.partners(), _BLENDS, *_RANKS)


def topics() -> Iterator[str]:
    return _compared(cases.articles(), _BLENDS, "Precision at 10")


def diseases() -> Iterator[str]:
    systems = {
        "`blend`, the default": semkin(),
        "`lin`": semkin("lin"),
        "`resnik` with `ic=collection`": semkin("resnik", ic="collection"),
        "hpo3, its default: GraphIC, funSimAvg": hpo3("graphic", "funSimAvg"),
        "hpo3, its best in tuning: Lin, BMA": hpo3("lin", "BMA"),
    }
    return _compared(cases.patients(PATIENTS, REPORTED_SEED), systems, *_RANKS)


def search_recall(case: Case, count: int, **options: Any) -> float:
    """The share of the best K of all scores that the index finds. Either of a tie will do."""
    queries = case.queries[:: len(case.queries) // count][:count]
    answers = store().search_many(queries, case.loaded(), K, **options)
    everything = store().matrix(queries, case.items, **answers[0].settings)
    found = wanted = 0
    for hits, scores in zip(answers, everything, strict=True):
        best = np.sort(scores[scores > 0])[-K:]
        wanted += len(best)
        found += sum(hit.score >= best[0] - _TIE for hit in hits)
    return found / wanted


def pair_recall(case: Case, thresholds: Sequence[float]) -> Iterator[tuple[float, int, float]]:
    """For each threshold, the pairs that reach it and the share of them that are in one group."""
    everything = np.triu(store().matrix(case.items), 1)
    for threshold in thresholds:
        groups = -1 - np.arange(len(case.items))
        for number, group in enumerate(store().duplicates(case.loaded(), threshold)):
            groups[list(map(int, group.ids))] = number
        lefts, rights = np.nonzero(everything >= threshold)
        yield threshold, len(lefts), float(np.mean(groups[lefts] == groups[rights]))


def nearest_recall(words: Sequence[str], k: int) -> float:
    """For each word's commonest sense, as a word's own list leaves out rare senses on purpose."""
    ids = list(store().scoring().resources.ontology.whole.ids)
    senses = [found[0].id for found in map(store().annotate, words) if found]
    bars = np.sort(store().matrix(senses, ids))[:, -k - 1] - _TIE
    found = zip((store().nearest(sense, k) for sense in senses), bars, strict=True)
    return sum(one.score >= bar for near, bar in found for one in near) / (k * len(senses))


def recall() -> Iterator[str]:
    yield from header(["Out of", "Recall"])
    texts, news = cases.wikipedia(TEXTS), cases.articles()
    searches = {
        "100,000 Wikipedia sentences": (texts, 100),
        "`stsb-test` sentences": (cases.partners(), 300),
        "BBC articles": (news, 100),
        "OMIM diseases": (cases.patients(PATIENTS, REPORTED_SEED), 200),
    }
    for label, (case, count) in searches.items():
        for combine in ("one-way", "best-match"):
            found = search_recall(case, count, combine=combine)
            yield row(f"Top 10 of {label}, `{combine}`", [f"{count * K:,} hits", f"{found:.3f}"])
    words = cases.words(100)
    yield row("20 nearest to a WordNet concept", ["100 lists", f"{nearest_recall(words, 20):.3f}"])
    for label, case in {"`stsb-test` sentences": cases.partners(), "BBC articles": news}.items():
        for threshold, pairs, found in pair_recall(case, (0.9, 0.8, 0.7)):
            yield row(f"Duplicate {label} at {threshold}", [f"{pairs:,} pairs", f"{found:.3f}"])


if __name__ == "__main__":
    tables = {table.__name__: table for table in (partners, topics, diseases, recall)}
    rewrite(DOCS / "search.md", *(tables[name] for name in sys.argv[1:] or tables))
