"""Groups of items that are joined by scores above a threshold."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.tables import Bools, Floats, Longs
from semkin.engine.arrays.threads import in_threads
from semkin.engine.errors import LimitError
from semkin.engine.messages import Option
from semkin.engine.progress import report, track
from semkin.engine.search.postings import Overlaps, overlapping
from semkin.engine.search.ranking import Index, Wanted

MOST_UNINDEXED = 20_000
"""Past this many items, taking each against all the others needs `exhaustive`."""
_PAIRS_A_STEP, _PAIRS_A_JOB = 20_000, 1000
_ITEMS_A_STEP = 64

ScoredPair = tuple[int, int, float]


class Component(NamedTuple):
    items: list[int]
    links: list[ScoredPair]
    """The fewest pairs that join the items, best first."""


class _Forest:
    """Keeps only the pairs that join two groups (Kruskal), so memory grows with the items alone."""

    def __init__(self, allowed: Bools, least: float) -> None:
        self.groups = np.where(allowed, np.arange(len(allowed)), -1).astype(np.int32)
        self.least = least
        self._members: dict[int, list[int]] = {}
        self._links: list[ScoredPair] = []

    def add(self, lefts: Longs, rights: Longs, scores: Floats) -> None:
        kept = np.flatnonzero((scores >= self.least) & (self.groups[lefts] != self.groups[rights]))
        kept = kept[np.lexsort((rights[kept], lefts[kept], -scores[kept].round(9)))]
        for link in zip(*(side[kept].tolist() for side in (lefts, rights, scores)), strict=True):
            ends = [int(self.groups[item]) for item in link[:2]]
            if ends[0] != ends[1]:
                fewer, more = sorted((self._members.pop(end, [end]) for end in ends), key=len)
                self.groups[fewer] = group = self.groups[more[0]]
                more += fewer
                self._members[int(group)] = more
                self._links.append(link)

    def found(self) -> list[Component]:
        links = defaultdict(list)
        for link in sorted(self._links, key=lambda link: -link[2]):
            links[int(self.groups[link[0]])].append(link)
        groups = [Component(sorted(self._members[group]), own) for group, own in links.items()]
        return sorted(groups, key=lambda g: (-round(g.links[-1][2], 9), -len(g.items), g.items[0]))


def groups_of(
    index: Index, least: float, allowed: Bools, exhaustive: bool, threads: int
) -> list[Component]:
    """The tightest group first."""
    forest = _Forest(allowed, least)
    if not exhaustive and (overlaps := index.overlaps(least, threads)):
        steps = _by_overlap(index, overlaps, forest, threads)
    elif exhaustive or allowed.sum() <= MOST_UNINDEXED:
        steps = _by_search(index, Wanted(len(allowed), least, allowed, exhaustive), threads)
    else:
        raise LimitError(
            f"This measure takes each item against all the others, so it stops at "
            f"{MOST_UNINDEXED:,}. Use blend, narrow them with ",
            Option("where"),
            ", or add ",
            Option("exhaustive", True),
            ".",
        )
    for step in steps:
        forest.add(*step)
    return forest.found()


def _by_overlap(
    index: Index, overlaps: Overlaps, forest: _Forest, threads: int
) -> Iterator[tuple[Longs, Longs, Floats]]:
    def score(pairs: Longs) -> Floats:
        items, places = np.unique(pairs.ravel(), return_inverse=True)
        encoded, own = index.encoded(items)
        return index.scorer.score(encoded, encoded, own[places[::2]], own[places[1::2]])

    item, size = 0, len(forest.groups)
    while item < size:
        report("Pairing items", item, size)
        pairs, item = overlapping(overlaps, forest.groups, item, _PAIRS_A_STEP)
        pairs = pairs[index.within_reach(pairs, forest.least)]
        # One member of a group is tried first. If that joins them, the others need no score.
        _, firsts = np.unique(pairs[:, 1] * size + forest.groups[pairs[:, 0]], return_index=True)
        for tried in (pairs[firsts], np.delete(pairs, firsts, axis=0)):
            apart = tried[forest.groups[tried[:, 0]] != forest.groups[tried[:, 1]]]
            if jobs := [apart[at : at + _PAIRS_A_JOB] for at in range(0, len(apart), _PAIRS_A_JOB)]:
                yield apart[:, 0], apart[:, 1], np.concatenate(in_threads(score, jobs, threads))


def _by_search(index: Index, wanted: Wanted, threads: int) -> Iterator[tuple[Longs, Longs, Floats]]:
    def earlier(item: int) -> tuple[Longs, Longs, Floats]:
        query, allowed = index.scorer.encode([index.catalogue.input(item)]), wanted.allowed.copy()
        allowed[item:] = False
        others, scores = np.flatnonzero(allowed), None
        if not wanted.exhaustive:
            others, scores, _ = index.candidates(query, wanted._replace(allowed=allowed))
        scores = index.scores(query, others) if scores is None else scores
        kept = scores >= wanted.least
        return others[kept], np.full(kept.sum(), item), scores[kept]

    items = np.flatnonzero(wanted.allowed).tolist()
    for start in track(range(0, len(items), _ITEMS_A_STEP), "Pairing items", every=1):
        found = in_threads(earlier, items[start : start + _ITEMS_A_STEP], threads)
        lefts, rights, scores = map(np.concatenate, zip(*found, strict=True))
        yield lefts, rights, scores
