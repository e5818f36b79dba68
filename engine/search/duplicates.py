"""Pairs of items above a threshold, and the groups that they form."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from semkin.engine.search.ranking import Index
from semkin.engine.tables import Bools, Floats, Longs

Link = tuple[int, int, float]


class Pairs(NamedTuple):
    lefts: Longs
    rights: Longs
    scores: Floats


def similar_pairs(
    index: Index, least: float, allowed: Bools, exhaustive: bool, threads: int
) -> Pairs:
    numbers = np.flatnonzero(allowed)
    encoded, places = index.encoded(numbers)
    left, right = np.triu_indices(len(numbers), 1)
    scores = index.scorer.score(encoded, encoded, places[left], places[right])
    kept = scores >= least
    return Pairs(numbers[left[kept]], numbers[right[kept]], scores[kept])


def groups_of(pairs: Pairs) -> list[tuple[list[int], list[Link]]]:
    """Each group's items, and the best pairs that join them (Kruskal). Tightest group first."""
    leaders: dict[int, int] = {}

    def leader_of(item: int) -> int:
        while (leader := leaders.get(item, item)) != item:
            leaders[item] = item = leaders.get(leader, leader)
        return item

    order = np.lexsort((pairs.rights, pairs.lefts, -pairs.scores))
    links = []
    for a, b, score in zip(*(column[order].tolist() for column in pairs), strict=True):
        first, second = sorted((leader_of(a), leader_of(b)))
        if first != second:
            leaders[second] = first
            links.append((a, b, score))
    by_leader: dict[int, list[Link]] = defaultdict(list)
    for link in links:
        by_leader[leader_of(link[0])].append(link)
    groups = [(sorted({n for a, b, _ in own for n in (a, b)}), own) for own in by_leader.values()]
    return sorted(groups, key=lambda group: (-group[1][-1][2], -len(group[0]), group[0][0]))
