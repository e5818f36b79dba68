"""The pairs that are worth weighing: equal names, relatives of those, and the ranking's best."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from semkin.engine.arrays.tables import Bools, Floats, Longs, offsets_of, owners_of, spans
from semkin.engine.knowledge.catalogue import concepts_of
from semkin.engine.knowledge.resources import Resources
from semkin.engine.matching.alignment.names import by_key, namings_of
from semkin.engine.matching.alignment.structure import ConceptPair, Outline
from semkin.engine.measures import measure_named
from semkin.engine.measures.blend.ranking.ranker import Ranker
from semkin.engine.measures.blend.ranking.weigher import RELEVANCE
from semkin.engine.progress import track
from semkin.engine.search.blend_index import BlendIndex
from semkin.engine.search.ranking import Wanted
from semkin.engine.text.stems import Stems

_MOST_PAIRS = 36
"""Of the concepts that share one name, or of the relatives of one anchor."""
_NAMES_ASKED, _HITS_A_NAME, _LEAST_HIT = 3, 4, 0.2
_PAIRS_A_STEP = 20_000


class AlignedOntology:
    """One of the two, with all that is worked out from it alone."""

    def __init__(self, resources: Resources, stems: Stems) -> None:
        self.ontology = resources.ontology.whole
        self.namings = namings_of(self.ontology, stems)
        self.outline = Outline(self.ontology)
        ranker = Ranker(resources, measure_named("blend").resolve({"combine": RELEVANCE}))
        self.index = BlendIndex(ranker, concepts_of(resources.ontology))

    def __len__(self) -> int:
        return len(self.ontology)

    def asked(self, concepts: Longs) -> tuple[Longs, list[str]]:
        """The names by which these are sought, and where each concept's start."""
        names = [self.namings[concept][:_NAMES_ASKED] for concept in concepts.tolist()]
        return offsets_of(map(len, names)), [naming.text for own in names for naming in own]


def _namesakes(
    source: AlignedOntology, target: AlignedOntology, form: str, most: int | None,
    lefts: list[int], rights: list[int],
) -> Iterator[tuple[list[int], list[int]]]:  # fmt: skip
    """Among these concepts, the groups that have one `form` of one of their first names."""
    here, there = (
        by_key((getattr(naming, form), c) for c in concepts for naming in side.namings[c][:most])
        for side, concepts in ((source, lefts), (target, rights))
    )
    return ((own, there[key]) for key, own in here.items() if key in there)


def anchors_of(
    source: AlignedOntology, target: AlignedOntology, most: int | None
) -> dict[int, int]:
    """Pairs that alone share a name, among each concept's first `most`. Labels go first.

    A label that is repeated, such as "Other", need only be alone among the children of an anchor.
    """
    anchors: dict[int, int] = {}
    taken: set[int] = set()

    def settle(lefts: list[int], rights: list[int], most: int | None) -> Iterator[ConceptPair]:
        for form in ("letters", "bag"):
            free = [c for c in lefts if c not in anchors], [c for c in rights if c not in taken]
            for here, there in _namesakes(source, target, form, most, *free):
                if len(here) == len(there) == 1 and not (here[0] in anchors or there[0] in taken):
                    anchors[here[0]] = there[0]
                    taken.add(there[0])
                    yield here[0], there[0]

    for names in dict.fromkeys((1, most)):
        queue = list(settle(list(range(len(source))), list(range(len(target))), names))
        for left, right in queue:
            queue += settle(source.outline.children[left], target.outline.children[right], 1)
    return anchors


def candidates_of(
    source: AlignedOntology, target: AlignedOntology, anchors: dict[int, int], threads: int
) -> list[ConceptPair]:
    """Concepts that their labels anchor have no other candidates."""
    settled = anchors_of(source, target, 1)
    is_left, is_right = np.ones(len(source), np.bool_), np.ones(len(target), np.bool_)
    is_left[list(settled)] = is_right[list(settled.values())] = False
    free = np.flatnonzero(is_left).tolist(), np.flatnonzero(is_right).tolist()
    groups = [
        own for form in ("letters", "bag") for own in _namesakes(source, target, form, None, *free)
    ]
    for left, right in anchors.items():
        for here, there in (
            (source.outline.children[left], target.outline.children[right]),
            (source.outline.parents[left], target.outline.parents[right]),
        ):
            groups.append(([c for c in here if is_left[c]], [c for c in there if is_right[c]]))
    pairs = set(anchors.items())
    for here, there in groups:
        if len(here) * len(there) <= _MOST_PAIRS:
            pairs.update(product(here, there))
    pairs.update(_ranked(source, target, is_left, is_right, threads))
    pairs.update(pair[::-1] for pair in _ranked(target, source, is_right, is_left, threads))
    return sorted(pairs)


def _ranked(
    asking: AlignedOntology, other: AlignedOntology, is_asked: Bools, allowed: Bools, threads: int
) -> Iterator[ConceptPair]:
    if is_asked.any() and allowed.any():
        concepts = np.flatnonzero(is_asked)
        offsets, texts = asking.asked(concepts)
        found = other.index.rank(texts, Wanted(_HITS_A_NAME, _LEAST_HIT, allowed), threads)
        owners = concepts[owners_of(offsets)[owners_of(found.offsets)]]
        yield from zip(owners.tolist(), found.items.tolist(), strict=True)


def one_way_scores(
    asking: AlignedOntology, other: AlignedOntology, lefts: Longs, rights: Longs
) -> Floats:
    """By pair, the ranking's score of the right concept for the best name of the left."""
    ranker, scores, order = other.index.scorer, np.empty(len(lefts)), np.argsort(lefts)
    for start in track(range(0, len(order), _PAIRS_A_STEP), "Scoring pairs", every=1):
        step = order[start : start + _PAIRS_A_STEP]
        concepts, places = np.unique(lefts[step], return_inverse=True)
        offsets, texts = asking.asked(concepts)
        starts, names = spans(offsets[places], offsets[places + 1])
        items = rights[step][owners_of(starts)]
        by_name = ranker.score(ranker.encode(texts), other.index.items, names, items)
        scores[step] = np.maximum.reduceat(by_name, starts[:-1])
    return scores
