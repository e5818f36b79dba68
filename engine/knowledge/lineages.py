"""The part of a remote ontology's is-a graph that lies above the concepts met so far."""

from threading import Lock

import numpy as np

from semkin.engine.arrays.tables import Ints, Ragged
from semkin.engine.data.ontology import OUTSIDE_TREE, PARTS_OF_SPEECH
from semkin.engine.knowledge.excerpt import Excerpt
from semkin.engine.knowledge.hierarchy import Hierarchy, Lineages
from semkin.engine.knowledge.information import ByConcept
from semkin.engine.knowledge.ontologies import Knowledge

_MOST_FETCHED = 20_000
"""Concepts. A process that needs more is better served by the whole ontology."""


class FetchedHierarchy:
    """A concept that is not yet fetched stands outside the hierarchy, at its greatest depth."""

    def __init__(self, knowledge: Knowledge, excerpt: Excerpt) -> None:
        self._knowledge, self._excerpt, self._lock = knowledge, excerpt, Lock()
        size = int(excerpt.summary["concepts"])
        self._is_filled = np.zeros(size, np.bool_)
        self._depth = np.full(size + 1, excerpt.summary["depth"], np.int32)
        self._outside, self._sizes = np.ones(size + 1, np.bool_), np.ones(size + 1)
        self._edges = np.empty((0, 2), np.int32)
        concepts, roots = excerpt.rows.hierarchy_size()
        self._depth[-1], self._outside[-1], self._sizes[-1] = 0, roots <= 1, max(1, concepts)
        self._latest: Knowledge | None = None

    @property
    def is_full(self) -> bool:
        return int(np.count_nonzero(self._is_filled)) > _MOST_FETCHED

    def above(self, concepts: Ints) -> Knowledge:
        """One whose hierarchy and sizes are right for these concepts, and for all earlier ones."""
        with self._lock:
            if len(lacking := concepts[~self._is_filled[concepts]]) or self._latest is None:
                self._fetch(lacking)
                tables = {"hierarchy": self._hierarchy(), "sizes": ByConcept(self._sizes.copy())}
                self._latest = Knowledge(lambda: self._knowledge.whole, made=tables)
            return self._latest

    def _fetch(self, concepts: Ints) -> None:
        virtual_root, edges = len(self._is_filled), []
        for row in self._excerpt.lineages(concepts.tolist()):
            if not self._is_filled[at := row.number]:
                is_alone = not (row.parents or row.descendants)
                self._outside[at] = is_alone and PARTS_OF_SPEECH[row.part_of_speech] & OUTSIDE_TREE
                self._depth[at], self._sizes[at] = row.depth, row.descendants + 1
                is_joined = not (self._outside[at] or self._outside[-1])
                edges += [(at, parent) for parent in row.parents or [virtual_root] * is_joined]
                self._is_filled[at] = True
        self._edges = np.concatenate([self._edges, np.array(edges, np.int32).reshape(-1, 2)])

    def _hierarchy(self) -> Hierarchy:
        size = len(self._depth)
        parents = Ragged.from_pairs(self._edges[:, 0], self._edges[:, 1], size)
        order = np.argsort(self._depth, kind="stable").astype(np.int32)
        walked = Lineages(np.zeros(size + 1, np.int64), *np.empty((2, 0), np.int32))
        return Hierarchy(parents, self._depth.copy(), order, self._outside.copy(), walked)


def fetched_hierarchy(knowledge: Knowledge) -> FetchedHierarchy | None:
    """None where the whole ontology is the better source."""
    if (excerpt := knowledge.excerpt) is None:
        return None
    found = knowledge.once("fetched hierarchy", lambda: FetchedHierarchy(knowledge, excerpt))
    return None if found.is_full else found
