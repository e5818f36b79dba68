"""The ranking's tasks. A trial scores again only the hits that the fitted numbers put first."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from benchmarks import cases, real_jobs
from benchmarks.peers import MINILM
from benchmarks.real_jobs import JOBS, TUNING, Figure, Job, K
from semkin.engine.arrays.tables import Bools, Floats, Ragged, owners_of
from semkin.engine.data.inputs import Input
from semkin.engine.matching.confidence import chance
from semkin.engine.measures.blend.parameters import Parameters
from semkin.engine.measures.blend.ranking.encoding import RankEncoding
from semkin.engine.measures.blend.ranking.passages import Texts
from semkin.engine.measures.blend.ranking.ranker import Ranker
from semkin.engine.search.indexes import index_of
from semkin.engine.search.ranking import Wanted
from tuning.pairs import Latest
from tuning.table import NUMBERS

JITTER, DRAWS = 0.25, 12
"""A figure is the mean over some draws of noise, of this size beside the spread of the best
scores, so that it changes smoothly and a lucky tie earns little."""
SETTLED = 0.2
"""A query whose only right answer leads by so much is not scored again."""
WITH_A_MODEL = "amazon-google", "banking77", "cranfield", "job-titles"
"""A job of each kind. The model takes too long over all."""
DUPLICATE, SOFTNESS, RECALL_WORTH = 0.8, 0.02, 0.1
"""The default threshold, the width of the step at it, and the square of the F-score's beta."""
_KINDS = "name_", "set_", "long_", "mutual_"


def _trial(fitted: Ranker, fit: Parameters) -> Ranker:
    ranker = Ranker(fitted.resources, fitted.settings, fit)
    ranker.census, ranker.substitutes = fitted.census, fitted.substitutes
    return ranker


def _unweighed(encoded: RankEncoding) -> RankEncoding:
    fresh = RankEncoding(Texts(encoded.passages, encoded.vocabulary), encoded.input)
    fresh.catalogue, fresh.modelled = encoded.catalogue, encoded.modelled
    return fresh


def _own_values(fit: Parameters, *stages: str) -> tuple[float, ...]:
    names = (number.name for number in NUMBERS if number.stage in stages)
    return tuple(fit.values[name] for name in names if not name.startswith(_KINDS))


class Reranking:
    """Called with parameters, it gives a search's figure as if they were the fitted ones."""

    def __init__(
        self, queries: Sequence[Input], answers: Sequence[set[Any]], labels: Sequence[Any],
        figure: Figure, listed: int = 14, allowed: Bools | None = None,
        selves: Sequence[int | None] | None = None, **options: str,
    ) -> None:  # fmt: skip
        """`labels` has the answer that each item gives. A query's own item is no answer."""
        ranker = cases.store().scoring(combine="relevance", **options).scorer
        assert isinstance(ranker, Ranker)
        assert ranker.catalogue is not None
        wanted = Wanted(listed, 0, ranker.catalogue.searchable if allowed is None else allowed)
        found = index_of(ranker, ranker.catalogue).rank(queries, wanted)
        kept, rows, self._settled, self._size = [], [], 0.0, len(queries)
        self._right = np.zeros((len(queries), max(listed, K)))
        self._counts = np.array([*map(len, answers)], float)
        for query in range(len(queries)):
            hits = [hit for hit in found.row(query) if not selves or hit[0] != selves[query]]
            right = [labels[item] in answers[query] for item, _ in hits]
            rival = max(
                (score for (_, score), own in zip(hits, right, strict=True) if not own), default=0
            )
            if (
                any(right[:1])
                and figure in (real_jobs.first, real_jobs.reciprocal_rank)
                and hits[0][1] > rival + SETTLED
            ):
                self._settled += 1
            elif any(right):
                self._right[query, : len(right)] = right
                kept.append(query)
                rows.append([item for item, _ in hits])
        self._right, self._counts = self._right[kept], self._counts[kept]
        self._candidates = Ragged(
            np.cumsum([0, *map(len, rows)]), np.concatenate(rows).astype(np.int32)
        )
        self._ranker, self._figure, self._latest = ranker, figure, Latest()
        self._asked = ranker.encode([queries[query] for query in kept])
        if ranker.model:
            ranker.by_model(self._asked)
        self._noise = np.random.default_rng(0).standard_normal((DRAWS, *self._right.shape))

    def __call__(self, fit: Parameters) -> float:
        ranker = _trial(self._ranker, fit)
        key = _own_values(ranker.fit, "weights", "ranking")
        return self._latest.get("figure", key, lambda: self._measured(self._scores(ranker)))

    def _scores(self, ranker: Ranker) -> Floats:
        sides, key = (self._asked, self._ranker.indexed), _own_values(ranker.fit, "weights")
        asked, ranker.indexed = self._latest.get("weights", key, lambda: [*map(_unweighed, sides)])
        if not ranker.is_naming and any(not whole.is_model for whole in ranker.wholes):
            ranker.topics = self._ranker.topics
        queries = ranker.queries(asked, np.arange(len(asked)))
        pair = queries, ranker.indexed, self._candidates
        linked = self._latest.get(
            "links", queries.asking.terms.tobytes(), lambda: ranker.all_links(*pair)
        )
        linked.links.records[:], _ = ranker.linker.weigh(asked, ranker.indexed, linked.evidence)
        return ranker.scored(*pair, linked).scores

    def _measured(self, scores: Floats) -> float:
        offsets, table = self._candidates.offsets, np.full(self._right.shape, np.nan)
        owners = owners_of(offsets)
        table[owners, np.arange(len(owners)) - offsets[owners]] = scores
        noisy = table + JITTER * np.nanstd(table, axis=1).mean() * self._noise
        order = np.argsort(-noisy, axis=2)[:, :, :K]
        right = np.take_along_axis(self._right[None], order, 2).reshape(-1, K)
        total = self._figure(right, np.tile(self._counts, DRAWS)).sum() / DRAWS
        return float((self._settled + total) / self._size)


class Pooled:
    """Called with parameters, it gives the F-score of the duplicates among a job's two sides."""

    def __init__(self, job: Job) -> None:
        (queries, answers), (ids, texts) = job.queries(TUNING), job.items()
        items = dict(enumerate([*(text for [text] in texts), *queries]))
        name = real_jobs.loaded("collection", f"{job.name}-pooled", items=items)
        ranker = cases.store().scoring(combine="mutual", collection=name).scorer
        assert isinstance(ranker, Ranker)
        assert ranker.catalogue is not None
        wanted = Wanted(6, DUPLICATE / 2, ranker.catalogue.searchable)
        found = index_of(ranker, ranker.catalogue).rank(list(items.values()), wanted)
        ends = np.sort([owners_of(found.offsets), found.items], axis=0).astype(np.int64)
        self._pairs = np.unique(ends[:, ends[0] < ends[1]], axis=1)
        true = {(ids.index(id), at) for at, own in enumerate(answers, len(ids)) for id in own}
        self._is_true = np.array([tuple(pair) in true for pair in self._pairs.T.tolist()])
        self._ranker, self._count, self._latest = ranker, len(true), Latest()

    def __call__(self, fit: Parameters) -> float:
        ranker = _trial(self._ranker, fit)
        key = _own_values(ranker.fit, "weights", "ranking")
        return self._latest.get("figure", key, lambda: self._measured(ranker))

    def _measured(self, ranker: Ranker) -> float:
        items = ranker.indexed = _unweighed(self._ranker.indexed)
        found = chance((ranker.score(items, items, *self._pairs) - DUPLICATE) / SOFTNESS)
        return float(
            (1 + RECALL_WORTH)
            * found[self._is_true].sum()
            / (found.sum() + RECALL_WORTH * self._count)
        )


def searches() -> Iterator[tuple[str, Callable[[Parameters], float]]]:
    for job in JOBS:
        listed = 14 if job.figure is real_jobs.first else 24 if job.ontology else 40
        own = *job.queries(TUNING), job.items()[0], job.figure, listed
        yield job.name, Reranking(*own, **job.options())
        if job.name in WITH_A_MODEL:
            yield f"{job.name}+model", Reranking(*own, **job.options(), model=MINILM)
    yield "duplicates", Pooled(JOBS[0])

    options = {"collection": real_jobs.diseases(), "ontology": "hpo"}
    stored = cases.store().scoring("path", **options).resources.collection
    assert stored is not None
    ids = list(stored.whole.ids)
    is_omim = np.array([id.startswith("OMIM:") for id in ids])
    yield (
        "patients",
        Reranking(
            *real_jobs.patients(TUNING), ids, real_jobs.reciprocal_rank, 50, is_omim, **options
        ),
    )

    for name, case, figure, listed, step in (
        ("paraphrases", cases.partners("tune/stsb-dev"), real_jobs.reciprocal_rank, 14, 1),
        ("bbc-search", cases.articles(tuning=True), real_jobs.precision, 30, 8),
    ):
        asked = case.queries[::step], case.answers[::step], range(len(case.items))
        yield (
            name,
            Reranking(*asked, figure, listed, selves=case.selves[::step], collection=case.loaded()),
        )
