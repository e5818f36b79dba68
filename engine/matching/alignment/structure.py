"""Whether two concepts have the same place. A whole is above its parts, as a parent is."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.tables import Floats, Longs, owners_of
from semkin.engine.data.ontology import Ontology

_MOST_STEPS, _MOST_ABOVE = 5, 24
"""Only the nearest ancestors count, so that a deep hierarchy costs no more than a wide one."""
_MOST_PARENTS = 8
_FADING = 0.6

ConceptPair = tuple[int, int]


class Outline:
    def __init__(self, ontology: Ontology) -> None:
        edges = ontology.relations
        is_part = np.isin(edges.kinds, [k for k, n in enumerate(edges.names) if n == "part_of"])
        lower = np.append(owners_of(ontology.parents.offsets), edges.sources[is_part])
        upper = np.append(ontology.parents.values, edges.targets[is_part])
        self.parents: list[list[int]] = [[] for _ in range(len(ontology))]
        self.children: list[list[int]] = [[] for _ in range(len(ontology))]
        for child, parent in dict.fromkeys(zip(lower.tolist(), upper.tolist(), strict=True)):
            if child != parent and len(self.parents[child]) < _MOST_PARENTS:
                self.parents[child].append(parent)
                self.children[parent].append(child)
        self.above = [self._above(concept) for concept in range(len(ontology))]
        """By concept, the steps to each of its nearest ancestors."""

    def _above(self, concept: int) -> dict[int, int]:
        steps, queue = {concept: 0}, [concept]
        for at in queue:
            for parent in self.parents[at] if steps[at] < _MOST_STEPS else ():
                if parent not in steps and len(steps) <= _MOST_ABOVE:
                    steps[parent] = steps[at] + 1
                    queue.append(parent)
        del steps[concept]
        return steps

    @cached_property
    def ancestors(self) -> Any:
        """A sparse matrix. An ancestor weighs less the further it is, and the more it covers."""
        nearness = self._matrix(_MOST_STEPS)
        covered = np.bincount(nearness.indices, minlength=len(self.above))
        return nearness.multiply(1 / np.log2(2 + covered)).tocsr()

    @cached_property
    def direct(self) -> Any:
        return self._matrix(1)

    def _matrix(self, most: int) -> Any:
        from scipy.sparse import csr_array

        cells = [(c, a, n) for c, own in enumerate(self.above) for a, n in own.items() if n <= most]
        rows, columns, steps = np.array(cells, np.int64).reshape(-1, 3).T
        return csr_array((_FADING ** (steps - 1.0), (rows, columns)), (len(self.above),) * 2)


class Places(NamedTuple):
    """By pair, how the relatives that have a partner agree."""

    ancestors_agree: Floats
    ancestors_differ: Floats
    """The rest of 1, where both concepts have such ancestors."""
    parents_agree: Floats
    children_agree: Floats
    children_differ: Floats


def places_of(
    source: Outline, target: Outline, lefts: Longs, rights: Longs, beliefs: Floats
) -> Places:
    """`beliefs` says how likely each pair is to be right."""
    from scipy.sparse import csr_array

    held = np.flatnonzero(beliefs > 0.1)
    shape = len(source.above), len(target.above)
    paired = csr_array((beliefs[held], (lefts[held], rights[held])), shape)
    has_left, has_right = paired.sum(axis=1), paired.sum(axis=0)

    def shared_above(left: Any, right: Any) -> Floats:
        return np.asarray((left @ paired)[lefts].multiply(right[rights]).sum(axis=1))

    most = np.sqrt(
        (source.ancestors.power(2) @ has_left)[lefts]
        * (target.ancestors.power(2) @ has_right)[rights]
    )
    agreement = shared_above(source.ancestors, target.ancestors) / most.clip(1e-9)
    children = (source.direct.T @ paired @ target.direct).tocsr()[lefts, rights]
    fewest = np.minimum((source.direct.T @ has_left)[lefts], (target.direct.T @ has_right)[rights])
    return Places(
        agreement,
        (most > 0) * (1 - agreement) ** 4,
        shared_above(source.direct, target.direct).clip(0, 1),
        np.log1p(children),
        np.log1p((fewest - children).clip(0)),
    )


def consistent(source: Outline, target: Outline, pairs: Iterable[ConceptPair]) -> Iterator[bool]:
    """Whether each pair can stay: it is not above an earlier one here and below it there."""
    listed = list(pairs)
    places = {left: at for at, (left, _) in enumerate(listed)}
    rivals: list[list[int]] = [[] for _ in listed]
    for at, (left, right) in enumerate(listed):
        for other in (places[above] for above in source.above[left] if above in places):
            upper, partner = listed[other]
            is_cycle = left in source.above[upper] or partner in target.above[right]
            if right in target.above[partner] and not is_cycle:
                rivals[max(at, other)].append(min(at, other))
    stays: list[bool] = []
    for earlier in rivals:
        stays.append(not any(stays[other] for other in earlier))
        yield stays[-1]
