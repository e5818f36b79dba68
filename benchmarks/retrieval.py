"""`python -m benchmarks.retrieval [TABLE...]` prints search's tables, and rewrites the manual's."""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import combinations
from typing import Any

import numpy as np

from benchmarks import cases, real_jobs
from benchmarks.cases import Case, store
from benchmarks.peers import MINILM
from benchmarks.quality import header, row
from benchmarks.real_jobs import JOBS, OMIM, REPORTED, Job, K
from benchmarks.report import Aside, echo, put_table
from benchmarks.rivals import RIVALS, best_by
from semkin.engine.arrays.tables import Floats, owners_of
from semkin.engine.data.inputs import Input
from semkin.engine.knowledge.catalogue import concepts_of, items_of
from semkin.engine.search.indexes import index_of
from semkin.engine.search.ranking import Wanted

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


def _rival(name: str) -> System:
    def rank(case: Case) -> list[list[int]]:
        names = [[text] for text in _as_texts(case.items)]
        return best_by(RIVALS[name], _as_texts(case.queries), names, K + 1)

    return rank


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
    for label, system in (
        systems | {name: _rival(name) for name in ("bm25s", "wordllama")}
    ).items():
        found, lead = figures(marks(system, case)), ""
        if default is None:
            default = found[columns[-1]]
        else:
            ahead = default - found[columns[-1]]
            lead = f"{ahead.mean():+.3f} ± {1.96 * ahead.std() / len(ahead) ** 0.5:.3f}"
        yield row(label, [*(f"{found[column].mean():.3f}" for column in columns), lead])


_RANKS = "First", "In the top 10", "Mean reciprocal rank"
_DEFAULT = {"`blend`, the default": semkin()}


def partners() -> Iterator[str]:
    """Each sentence of an `stsb-test` pair rated 4 or more seeks its partner among them all."""
    return _compared(
        cases.partners(), _DEFAULT | {"`combine=best-match`": semkin(combine="best-match")}, *_RANKS
    )


def topics() -> Iterator[str]:
    """A BBC article seeks others on its topic (Greene and Cunningham 2006).

    The ranking was fitted on every third article, and those are no queries here. But `blend`'s
    numbers for long texts were fitted on them all, so its figures lean optimistic.
    """
    return _compared(cases.articles(), _DEFAULT, "Precision at 10")


def _best_answers(job: Job, queries: list[Input], **options: Any) -> list[list[str]]:
    own = job.options() | options
    if job.ontology:
        return [[near.id for near in store().nearest(query, K, **own)] for query in queries]
    answers = store().search_many(queries, k=K, **own)
    return [[hit.columns.get("label", hit.id) for hit in hits] for hits in answers]


def jobs() -> Iterator[str]:
    yield from header(["Queries", "Semkin", *RIVALS, "Semkin with MiniLM"])
    table = []
    for job in JOBS:
        (queries, answers), (labels, names) = job.queries(REPORTED), job.items()
        found = [_best_answers(job, queries)]
        for rival in RIVALS.values():
            best = best_by(rival, [*map(str, queries)], names, K)
            found.append([[labels[at] for at in own] for own in best])
        found.append(_best_answers(job, queries, model=MINILM))
        table.append([job.figures(hits, answers).mean() for hits in found])
        yield row(job.name, [f"{len(queries):,}", *(f"{own:.3f}" for own in table[-1])])
    yield Aside(row("Mean", ["", *(f"{own:.3f}" for own in np.mean(table, axis=0))]))


def diseases() -> Iterator[str]:
    yield from header(list(_RANKS))
    (everything, answers), (present, _) = (
        real_jobs.patients(REPORTED, own) for own in (True, False)
    )
    name, ids = real_jobs.diseases(), list(cases.omim())

    def ours(queries: list[Input], measure: str = "blend", **options: Any) -> list[list[str]]:
        found = store().search_many(queries, name, K, measure, where=OMIM, **options)
        return [[hit.id for hit in hits] for hits in found]

    def theirs(system: System) -> list[list[str]]:
        case = Case("omim", list(cases.omim().values()), present, [], [], "hpo")
        return [[ids[at] for at in places[:K]] for places in system(case)]

    for label, found in {
        "`blend`, the default": ours(everything),
        "The same, without the patients' absent findings": ours(present),
        "`resnik` with `ic=collection`": ours(present, "resnik", ic="collection"),
        "hpo3: Lin, BMA": theirs(hpo3("lin", "BMA")),
        "bm25s": theirs(_rival("bm25s")),
    }.items():
        right = np.zeros((len(found), K))
        for at, own in enumerate(found):
            right[at, : len(own)] = [id in answers[at] for id in own]
        yield row(label, [f"{figures(right)[column].mean():.3f}" for column in _RANKS])


def search_recall(queries: Sequence[Input], count: int, **options: Any) -> float:
    """The share of the best K of all scores that the index finds. Either of a tie will do."""
    scoring = store().scoring(**{"combine": "relevance"} | options)
    knowledge, collection = scoring.resources.ontology, scoring.resources.collection
    catalogue = items_of(collection, knowledge) if collection else concepts_of(knowledge)
    index, chosen = index_of(scoring.scorer, catalogue), queries[:: len(queries) // count][:count]
    found, best = (
        index.rank(chosen, Wanted(K, 0, catalogue.searchable, own)) for own in (False, True)
    )
    bars = best.scores[best.offsets[1:] - 1] - _TIE
    return float((found.scores >= bars[owners_of(found.offsets)]).sum() / len(best.scores))


def pair_recall(case: Case, thresholds: Sequence[float]) -> Iterator[tuple[float, int, float]]:
    """For each threshold, the links from scoring every pair, and the share within one group."""
    everything = store().duplicates(case.loaded(), min(thresholds), exhaustive=True)
    links = [pair for group in everything for pair in group.pairs]
    for threshold in thresholds:
        found = store().duplicates(case.loaded(), threshold)
        groups = {id: number for number, group in enumerate(found) for id in group.ids}
        kept = [groups.get(p.a, -1) == groups.get(p.b, -2) for p in links if p.score >= threshold]
        yield threshold, len(kept), float(np.mean(kept))


def pooled() -> Iterator[str]:
    """Both sides of abt-buy as one collection. Every two items of a group count as a pair."""
    job = JOBS[0]
    (queries, answers), (ids, texts) = job.queries(slice(None)), job.items()
    items = {f"q{at}": text for at, text in enumerate(queries)}
    name = real_jobs.loaded(
        "collection",
        "pooled",
        items=items | {id: own for id, [own] in zip(ids, texts, strict=True)},
    )
    true = {frozenset((f"q{at}", id)) for at, own in enumerate(answers) for id in own}
    yield from header(["Precision", "Recall"])
    for threshold in (0.9, 0.8, 0.7):
        groups = store().duplicates(name, threshold)
        found = {frozenset(pair) for group in groups for pair in combinations(group.ids, 2)}
        yield row(
            f"At {threshold}", [f"{len(found & true) / len(own):.3f}" for own in (found, true)]
        )


def nearest_recall(words: Sequence[str], k: int) -> float:
    """For each word's commonest sense, as a word's own list leaves out rare senses on purpose."""
    ids = list(store().scoring().resources.ontology.whole.ids)
    senses = [found[0].id for found in map(store().annotate, words) if found]
    bars = np.sort(store().matrix(senses, ids))[:, -k - 1] - _TIE
    found = zip((store().nearest(sense, k) for sense in senses), bars, strict=True)
    return sum(one.score >= bar for near, bar in found for one in near) / (k * len(senses))


def recall() -> Iterator[str]:
    yield from header(["Queries", "Recall"])
    searches = {job.name: (job.queries(REPORTED)[0], 50, job.options()) for job in JOBS}
    of_diseases = {"collection": real_jobs.diseases(), "ontology": "hpo"}
    searches["patients"] = real_jobs.patients(REPORTED)[0], 30, of_diseases
    for label, case, count, options in (
        ("`stsb-test`", cases.partners(), 100, {}),
        ("`stsb-test`, `best-match`", cases.partners(), 100, {"combine": "best-match"}),
        ("BBC articles", cases.articles(), 20, {}),
        (f"{TEXTS:,} Wikipedia sentences", cases.wikipedia(TEXTS), 30, {}),
    ):
        searches[label] = [*case.queries], count, {"collection": case.loaded(), **options}
    of_jobs = []
    for label, (queries, count, options) in searches.items():
        share = search_recall(queries, count, **options)
        line = row(f"Top 10: {label}", [count, f"{share:.3f}"])
        if is_job := label in {job.name for job in JOBS}:
            of_jobs.append((share, count))
        yield Aside(line) if is_job else line
    share, count = min(of_jobs)
    yield row("Top 10: the worst of the real jobs", [count, f"{share:.3f}"])
    yield row(
        "20 nearest to a WordNet concept", ["20", f"{nearest_recall(cases.words(20), 20):.3f}"]
    )
    for threshold, links, found in pair_recall(cases.partners(), (0.8, 0.7)):
        yield row(f"Duplicates in `stsb-test` at {threshold}", [f"{links:,} links", f"{found:.3f}"])


if __name__ == "__main__":
    tables = {table.__name__: table for table in (jobs, pooled, partners, topics, diseases, recall)}
    for name in sys.argv[1:] or tables:
        if tables[name] in (partners, topics):
            echo(tables[name]())
        else:
            put_table(name, tables[name]())
