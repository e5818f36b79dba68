"""Score and match on a Dask cluster, whose workers open the datasets for themselves."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, Generic, TypeVar

import numpy as np

from semkin.api.matches import MatchedPart
from semkin.api.matching import Prepared
from semkin.api.scoring import Provenance, Scoring, scoring_for
from semkin.engine.arrays.threads import Result
from semkin.engine.data.inputs import Input
from semkin.engine.errors import InputError, StoreError
from semkin.engine.matching.fields import Cells
from semkin.engine.matching.matcher import RowMatcher
from semkin.engine.matching.reasons import grounds_of
from semkin.engine.messages import Option
from semkin.engine.progress import report
from semkin.engine.scoring.bound import Given, Scores, paired
from semkin.loaders.cluster import open_cluster

Tool = TypeVar("Tool")
Pairs = tuple[list[Input], list[Input]]

PAIRS_A_PARTITION = 10_000
_SHARE_A_WORKER = 0.25


class _Recipe(Generic[Tool]):
    """Travels in place of a scorer or a matcher. Each worker makes its own, once."""

    def __init__(self, scoring: Scoring, make: Callable[[], Tool]) -> None:
        self._session, self._datasets, self._make = scoring.session, scoring.datasets, make

    @cached_property
    def made(self) -> Tool:
        self._check_versions()  # A worker that sees an empty folder must not fill it with WordNet.
        made = self._make()
        self._check_versions()
        return made

    def _check_versions(self) -> None:
        store = self._session.store
        for dataset in self._datasets:
            if store.find(dataset.name, fresh=True) != dataset:
                raise StoreError(
                    f"A Dask worker does not find this version of {dataset.name!r} in "
                    f"{store.address}. Use a store that every worker reaches at that address, "
                    "and change none of its datasets as the run starts."
                )

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "made"}


def on_cluster(
    scheduler: str,
    scoring: Scoring,
    make: Callable[[], Tool],
    work: Callable[[Tool, Any], Result],
    partitions: Iterable[Any],
) -> Iterator[Result]:
    """`work(make(), partition)` for each partition in order, on the versions of `scoring`."""
    if "snippets_from" in scoring.options:
        raise InputError(
            "A search service is asked one thing at a time. Leave out ", Option("scheduler"), "."
        )
    with open_cluster(scheduler) as cluster:
        yield from cluster.map(partial(_apply, work), partitions, _Recipe(scoring, make))


def _apply(work: Callable[[Tool, Any], Result], partition: Any, recipe: _Recipe[Tool]) -> Result:
    return work(recipe.made, partition)


def scores_by_partition(
    scheduler: str, scoring: Scoring, partitions: Iterable[tuple[Any, Any]], details: bool = True
) -> Iterator[Scores]:
    make = partial(scoring_for, scoring.session, scoring.measure.name, scoring.options)
    return on_cluster(scheduler, scoring, make, partial(_score, details), partitions)


def _score(details: bool, scoring: Scoring, pairs: Pairs) -> Scores:
    alone = replace(scoring, threads=1)  # Dask gives each core a partition.
    return alone.score_in_detail(*pairs) if details else Scores(alone.score(*pairs), [])


def score(
    scheduler: str, scoring: Scoring, lefts: Iterable[Given], rights: Iterable[Given], details: bool
) -> Scores:
    inputs, left, right = paired(lefts, rights)

    def partitions() -> Iterator[Pairs]:
        for start in range(0, len(left), PAIRS_A_PARTITION):
            report("Scoring", start, len(left))
            own = slice(start, start + PAIRS_A_PARTITION)
            yield [inputs[i] for i in left[own].tolist()], [inputs[i] for i in right[own].tolist()]

    parts = list(scores_by_partition(scheduler, scoring, partitions(), details))
    scores = np.concatenate([np.empty(0), *(part.scores for part in parts)])
    return Scores(scores, [words for part in parts for words in part.unknown])


def matched_parts(
    scheduler: str, prepared: Prepared, rows: Iterable[Cells], total: int | None
) -> Iterator[MatchedPart]:
    """One to one, rows are only ranked on the workers, since they must be judged together."""
    matcher, source = prepared.matcher, Provenance(prepared.scoring)

    def partitions() -> Iterator[list[Cells]]:
        done = 0
        for partition in matcher.partitions(rows, _SHARE_A_WORKER):
            report("Matching", done, total)
            done += len(partition)
            yield partition

    on_workers = partial(on_cluster, scheduler, prepared.scoring, prepared.remake)
    if matcher.one_to_one:
        for verdicts in matcher.verdicts(on_workers(_shortlisted, partitions())):
            yield MatchedPart(matcher, verdicts, source)
        return
    for verdicts, grounds in on_workers(_judged, partitions()):
        part = MatchedPart(matcher, verdicts, source)
        part.grounds = grounds
        yield part


def _shortlisted(matcher: RowMatcher, rows: list[Cells]) -> Any:
    return rows, matcher.shortlist(rows)


def _judged(matcher: RowMatcher, rows: list[Cells]) -> Any:
    verdicts = matcher.judge(rows, matcher.shortlist(rows))
    return verdicts, grounds_of(matcher, verdicts)
