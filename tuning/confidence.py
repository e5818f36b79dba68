"""Fit the numbers of `match`'s confidence again: `make calibrate`, after the ranking changes.

Each job's tuning rows are matched to its whole target, to one that lacks half of the right
answers, and to a few small ones. One to one, they also meet a target that holds only their own
answers. The same numbers must serve them all.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from benchmarks.cases import store
from benchmarks.real_jobs import JOBS, TUNING, Job
from semkin.engine.arrays.tables import Bools, Floats
from semkin.engine.knowledge.browsing import lineage_of
from semkin.engine.matching.assignment import assigned, contest_signs, contested
from semkin.engine.matching.broader import shared_ancestors
from semkin.engine.matching.confidence import (
    NUMBERS,
    Calibration,
    Shortlist,
    calibration_of,
    chance,
    logistic_fit,
)
from semkin.engine.matching.matcher import RowMatcher
from semkin.engine.matching.targets import ConceptTarget, ItemTarget, Target, VoteTarget
from semkin.engine.measures.blend.ranking.ranker import Ranker
from semkin.engine.scoring.grading import SURE

VOTES = {"banking77": "label"}
UNUSED = ("cranfield",)
"""Its queries have many right items each, and so no one match."""
NOISY = ("job-titles",)
"""Many of its answers are wrong, so it counts for less, and is not held to `WANTED`."""
WANTED, FEWEST_SURE, STEP = 0.92, 20, 0.1
"""The share of sure rows that must be right, with a margin for rows that were not tuned on."""
MOST_ROWS, MOST_NOISY_ROWS = 600, 200
SMALL_TARGETS, SMALL_ANSWERS, SMALL_ROWS = 4, 20, 40


Outcomes = tuple[Floats, Bools]
"""Hits' confidences, and whether each is right."""


class Case(NamedTuple):
    job: str
    condition: str
    target: Target
    size: int
    shortlist: Shortlist
    truths: list[list[int]]
    """By row: its right answers, whether or not they are still in the target."""

    @property
    def is_right(self) -> Bools:
        rows = zip(self.shortlist.answers, self.truths, strict=True)
        return np.array([np.isin(answers, truths) for answers, truths in rows])


def _target(job: Job) -> Target:
    ranker = store().scoring(combine="relevance", **job.options()).scorer
    assert isinstance(ranker, Ranker)
    assert ranker.catalogue is not None
    if job.ontology:
        return ConceptTarget(ranker)
    if job.name in VOTES:
        return VoteTarget(ranker, ranker.catalogue.searchable, VOTES[job.name])
    return ItemTarget(ranker, ranker.catalogue.searchable)


def cases_of(job: Job, one_to_one: bool = False) -> Iterator[Case]:
    target, random = _target(job), np.random.default_rng(0)
    texts, answers = (
        own[: MOST_NOISY_ROWS if job.name in NOISY else MOST_ROWS] for own in job.queries(TUNING)
    )
    truths = [
        [at for id in sorted(own) if (at := target.with_id(id)) is not None] for own in answers
    ]
    wanted, whole, every = np.unique(np.concatenate(truths)), target.allowed, range(len(texts))

    def case(condition: str, kept: Bools, rows: range | list[int]) -> Case:
        target.allowed = allowed = whole & kept
        matcher = RowMatcher(target, one_to_one=one_to_one)
        found = matcher.shortlist([(str(texts[row]),) for row in rows])
        target.allowed, own = whole, [truths[row] for row in rows]
        return Case(job.name, condition, target, int(allowed.sum()), found, own)

    yield case("whole", whole, every)
    yield case("half", ~np.isin(target.answers, random.permutation(wanted)[::2]), every)
    if one_to_one:
        yield case("full", np.isin(target.answers, wanted), every)
    for _ in range(SMALL_TARGETS):
        kept = random.permutation(wanted)[:SMALL_ANSWERS]
        has_answer = np.array([np.isin(own, kept).any() for own in truths])
        inside = np.flatnonzero(has_answer)[:SMALL_ROWS]
        outside = random.permutation(np.flatnonzero(~has_answer))[: len(inside) // 2]
        yield case("small", np.isin(target.answers, kept), [*inside, *outside])


def _firsts(case: Case, calibration: Calibration) -> Outcomes:
    confidences = calibration.confidences(case.shortlist)
    cells = np.arange(len(confidences)), confidences.argmax(axis=1)
    return confidences[cells], case.is_right[cells]


def _assignments(case: Case, calibration: Calibration) -> tuple[Floats, Bools]:
    alone = calibration.confidences(case.shortlist)
    together = contested(case.shortlist.answers, alone, case.size)
    ranks = assigned(case.shortlist.answers, together)
    cells = np.flatnonzero(ranks >= 0), ranks[ranks >= 0]
    return contest_signs(alone[cells], together[cells]), case.is_right[cells]


def _ancestors(case: Case, calibration: Calibration) -> tuple[Floats, Bools]:
    target = case.target
    assert isinstance(target, ConceptTarget)
    confidences, knowledge = calibration.confidences(case.shortlist), target.ranker.knowledge
    rows = np.flatnonzero(confidences.max(axis=1) < SURE).astype(np.int32)
    found = shared_ancestors(target, case.shortlist.answers, confidences, rows)
    are_above = [
        any(ancestor in lineage_of(knowledge, truth) for truth in case.truths[row])
        for row, ancestor in zip(found.rows, found.concepts, strict=True)
    ]
    return found.signs, np.array(are_above, np.bool_)


def _figures(cases: list[Case], outcomes: list[Outcomes]) -> Iterator[tuple[str, str, list[float]]]:
    """The shares of rows that are right, expected to be, and sure; and of those that are right."""
    for key in dict.fromkeys(case[:2] for case in cases):
        own = [(case, *out) for case, out in zip(cases, outcomes, strict=True) if case[:2] == key]
        confidences, are_right = (np.concatenate([out[at] for out in own]) for at in (1, 2))
        rows, is_sure = sum(len(case.truths) for case, _, _ in own), confidences >= SURE
        shares = [float(some.sum() / rows) for some in (are_right, confidences, is_sure)]
        yield *key, [*shares, are_right[is_sure].mean() if is_sure.sum() >= FEWEST_SURE else np.nan]


def _cautious(
    way: str, cases: list[Case], weights: Floats, outcomes: Callable[[Floats], list[Outcomes]]
) -> Floats:
    """Lower the intercept until sure rows are right often enough on every job, not just in all."""
    weights, lowered = weights.copy(), 0.0
    while True:
        table = list(_figures(cases, outcomes(weights)))
        if not any(figures[-1] < WANTED for job, _, figures in table if job not in NOISY):
            break
        weights[0], lowered = weights[0] - STEP, lowered + STEP
    print(f"{way}, lowered by {lowered:.1f}".ljust(26), "   right expected     sure of those")
    for job, condition, figures in table:
        print(f"  {job:16}{condition:8}", *(f"{figure:8.3f}" for figure in figures))
    return weights


def _logistic(way: str, cases: list[Case], found: list[tuple[Floats, Bools]]) -> Floats:
    signs, are_right = map(np.concatenate, zip(*found, strict=True))
    weights = logistic_fit(signs, are_right, np.zeros(signs.shape[1]))
    return _cautious(way, cases, weights, lambda own: [(chance(s @ own), r) for s, r in found])


def _calibration(cases: list[Case]) -> Calibration:
    shortlist = Shortlist(*map(np.vstack, zip(*(case.shortlist for case in cases), strict=True)))
    is_right, kind = np.vstack([case.is_right for case in cases]), cases[0].target.kind
    start = Calibration(*map(np.zeros_like, calibration_of(kind)))
    sharing, presence = start.refitted(shortlist, is_right, trust=0)

    def outcomes(own: Floats) -> list[Outcomes]:
        return [_firsts(case, Calibration(sharing, own)) for case in cases]

    return Calibration(sharing, _cautious(kind, cases, presence, outcomes))


def fitted_numbers() -> dict[str, Floats]:
    jobs, numbers = [job for job in JOBS if job.name not in UNUSED], {}
    every = [case for job in jobs for case in cases_of(job)]
    for kind in dict.fromkeys(case.target.kind for case in every):
        cases = [case for case in every if case.target.kind == kind]
        calibration = _calibration(cases)
        numbers |= {f"{kind} {part}": weights for part, weights in calibration._asdict().items()}
        if kind == ItemTarget.kind:
            linking = [job for job in jobs if any(case.job == job.name for case in cases)]
            cases = [case for job in linking for case in cases_of(job, one_to_one=True)]
            found = [_assignments(case, calibration) for case in cases]
            numbers["assigned"] = _logistic("assigned", cases, found)
        elif kind == ConceptTarget.kind:
            cases = [case for case in cases if case.condition != "small"]
            found = [_ancestors(case, calibration) for case in cases]
            numbers["broader"] = _logistic("broader", cases, found)
    return numbers


def save(numbers: dict[str, Floats]) -> None:
    rows = ([name, *(f"{weight:.4g}" for weight in own)] for name, own in numbers.items())
    NUMBERS.write_text("".join("\t".join(row) + "\n" for row in rows))


if __name__ == "__main__":
    save(fitted_numbers())
