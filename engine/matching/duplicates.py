"""Groups of items that are joined by scores above a threshold."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.tables import Bools, Floats, Longs, owners_of
from semkin.engine.arrays.threads import in_threads
from semkin.engine.data.inputs import Input
from semkin.engine.errors import LimitError
from semkin.engine.messages import Option
from semkin.engine.progress import track
from semkin.engine.search.best_match_index import BestMatchIndex
from semkin.engine.search.blend_index import BlendIndex
from semkin.engine.search.postings import Limits
from semkin.engine.search.ranking import Index, Ranking, Wanted, tracked

MOST_UNINDEXED = 20_000
"""Past this many items, taking each against all the others needs `exhaustive`."""
_NEIGHBOURS, _LISTED = 4, 8
_VISITS_IN_ALL, _FEWEST_VISITS, _MOST_PASSED_OVER = 100_000_000, 1000, 10
"""An item leads to fewer items as there are more of them, which keeps the work about linear."""
_ITEMS_A_ROUND = 8192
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
    if isinstance(index, BlendIndex) and not exhaustive:
        steps = _by_neighbours(index, forest, threads)
    elif isinstance(index, BestMatchIndex) and not exhaustive:
        steps = _by_ranking(index, Wanted(len(allowed), least, allowed), threads)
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


def _by_neighbours(
    index: BlendIndex, forest: _Forest, threads: int
) -> Iterator[tuple[Longs, Longs, Floats]]:
    """Each item looks for a few neighbours outside its group, and again if it finds them all."""
    asking, keys = np.flatnonzero(forest.groups >= 0), index.items.passages.keys
    _, firsts, repeats = np.unique(keys[asking], return_index=True, return_inverse=True)
    copies = np.flatnonzero(firsts[repeats] != np.arange(len(asking)))
    yield asking[firsts[repeats[copies]]], asking[copies], np.ones(len(copies))

    asking, is_first = asking[np.sort(firsts)], np.zeros(len(keys), np.bool_)
    is_first[asking] = True
    near, wanted = (
        index.neighbours(index.items, threads),
        Wanted(_NEIGHBOURS, forest.least, is_first),
    )
    visits = max(_FEWEST_VISITS, _VISITS_IN_ALL // len(keys)) * min(
        _MOST_PASSED_OVER, len(keys) // max(1, len(asking))
    )
    while len(asking):
        again = []
        for start in tracked(range(0, len(asking), _ITEMS_A_ROUND), "Pairing items"):
            own, groups = (
                asking[start : start + _ITEMS_A_ROUND],
                np.where(is_first, forest.groups, -1),
            )
            limits = Limits(_LISTED, visits, groups, groups[own])
            found = index.rank_encoded(index.items, own, near, wanted, limits, threads)
            again.append(own[np.diff(found.offsets) == _NEIGHBOURS])
            yield _pairs(own, found)
        asking = np.concatenate(again)


def _by_ranking(
    index: Index, wanted: Wanted, threads: int
) -> Iterator[tuple[Longs, Longs, Floats]]:
    """Each item's best few neighbours. Copies ask only once, and are not offered."""
    firsts: dict[Input, int] = {}
    items = np.flatnonzero(wanted.allowed)
    originals = np.array(
        [firsts.setdefault(index.item(item), item) for item in items.tolist()], np.int64
    )
    yield (
        originals[originals != items],
        items[originals != items],
        np.ones((originals != items).sum()),
    )
    if firsts:
        allowed = np.bincount(originals, minlength=len(wanted.allowed)) > 0
        found = index.rank(
            list(firsts), wanted._replace(k=3 * _NEIGHBOURS, allowed=allowed), threads
        )
        yield _pairs(np.array(list(firsts.values())), found)


def _pairs(asked: Longs, found: Ranking) -> tuple[Longs, Longs, Floats]:
    ends = asked[owners_of(found.offsets)], found.items
    return np.minimum(*ends), np.maximum(*ends), found.scores


def _by_search(index: Index, wanted: Wanted, threads: int) -> Iterator[tuple[Longs, Longs, Floats]]:
    def earlier(item: int) -> tuple[Longs, Longs, Floats]:
        query, allowed = index.scorer.encode([index.item(item)]), wanted.allowed.copy()
        allowed[item:] = False
        others, scores = index.scan(query, wanted._replace(allowed=allowed))
        kept = scores >= wanted.least
        return others[kept], np.full(kept.sum(), item), scores[kept]

    items = np.flatnonzero(wanted.allowed).tolist()
    for start in track(range(0, len(items), _ITEMS_A_STEP), "Pairing items", every=1):
        found = in_threads(earlier, items[start : start + _ITEMS_A_STEP], threads)
        lefts, rights, scores = map(np.concatenate, zip(*found, strict=True))
        yield lefts, rights, scores
