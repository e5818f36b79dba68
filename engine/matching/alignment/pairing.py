"""Weigh the evidence on each candidate pair, and choose among them one to one.

A pair's chance is a logistic function of its signs. It is worked out in rounds, each of which
judges relatives and rivals by the last. `tuning/alignment.py` fits the numbers in `weights.tsv`.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.tables import ABSENT, Floats, Longs, offsets_of
from semkin.engine.knowledge.resources import Resources
from semkin.engine.matching.alignment.candidates import (
    AlignedOntology,
    anchors_of,
    candidates_of,
    one_way_scores,
)
from semkin.engine.matching.alignment.structure import Places, consistent, places_of
from semkin.engine.matching.alignment.wording import Wording, Wordings
from semkin.engine.matching.assignment import assigned
from semkin.engine.matching.confidence import MOST_CONFIDENCE, chance
from semkin.engine.measures.blend.ranking.ranker import INEXACT
from semkin.engine.progress import report, track
from semkin.engine.text.function_words import base_language
from semkin.engine.text.stems import Stems

WEIGHTS = Path(__file__).with_name("weights.tsv")
ROUNDS = 3
SIGNS = (
    *("constant", "overlap", "lower_score", "higher_score", "lower_lead", "higher_lead"),
    *Wording._fields,
    *Places._fields,
    *("weaker_rival", "stronger_rival", "habit"),
)
_MOST_RIVALS = 12
_CLEAR_LEAD, _USUAL_RIVAL = 0.3, 0.5
"""A pair does not lead by much merely because an ontology is too small to offer a rival."""
_PRIOR_CONCEPTS = 40
"""Small ontologies tell little of their overlap, so so many concepts at one half are added."""


class Chosen(NamedTuple):
    left: int
    right: int
    score: float
    confidence: float
    why: str


@cache
def fitted_weights() -> Floats:
    """By round and sign."""
    rows = {name: own for name, *own in map(str.split, WEIGHTS.read_text().splitlines())}
    return np.array([rows[name] for name in SIGNS], float).T


class Pairing:
    """The candidate pairs of two ontologies, in order, and what their names say of each."""

    def __init__(self, source: Resources, target: Resources, threads: int = 1) -> None:
        report("Reading names")
        language = base_language(target.ontology.whole.language)
        english = target.english() if target.english and language == "en" else None
        stems = Stems(language, (english or target.ontology).whole.irregular)
        self.source, self.target = sides = [AlignedOntology(own, stems) for own in (source, target)]
        anchors = anchors_of(sides[0], sides[1], None)
        pairs = candidates_of(self.source, self.target, anchors, threads)
        wordings = Wordings(self.source, self.target, anchors, english)
        worded = {p: own for p in track(pairs, "Comparing names") if (own := wordings.of(*p))}
        pairs, found = list(worded), worded.values()
        self.lefts, self.rights = np.array(pairs, np.int64).reshape(-1, 2).T
        self.anchored = np.array([anchors.get(left) == right for left, right in pairs], float)
        self._reasons = [reason for _, reason in found]
        numbers: dict[str, int] = {}
        self._changes = np.array([numbers.setdefault(r, len(numbers)) for r in self._reasons], int)
        figures = np.array([own for own, _ in found], float).reshape(-1, len(Wording._fields))
        by_name = dict(zip(Wording._fields, figures.T, strict=True))
        both_ways = np.tile(np.where(by_name["same_label"], 1, INEXACT), (2, 1))
        self._is_inexact = by_name["same_name"] == 0
        inexact = np.flatnonzero(self._is_inexact)
        lefts, rights = self.lefts[inexact], self.rights[inexact]
        both_ways[0, inexact] = one_way_scores(self.source, self.target, lefts, rights)
        both_ways[1, inexact] = one_way_scores(self.target, self.source, rights, lefts)
        self.scores = both_ways.mean(axis=0)
        merits = (self.scores + by_name["least_cover"]) / 2
        rivals = self._rivals(merits).clip(_USUAL_RIVAL)
        leads = (merits - rivals).clip(-_CLEAR_LEAD, _CLEAR_LEAD) / _CLEAR_LEAD
        # Between ontologies of different subjects, names that are merely alike mean little.
        overlap = (len(anchors) + _PRIOR_CONCEPTS / 2) / (min(map(len, sides)) + _PRIOR_CONCEPTS)
        priors = np.ones(len(pairs)), self._is_inexact * np.log(overlap)
        self._named = np.vstack([*priors, *np.sort(both_ways, 0), *np.sort(leads, 0), *figures.T])

    def signs(self, beliefs: Floats) -> Floats:
        """By pair, in the order of `SIGNS`, given how likely each pair was last thought to be."""
        outlines = self.source.outline, self.target.outline
        places = places_of(*outlines, self.lefts, self.rights, beliefs)
        rivals = np.sort(self._rivals(beliefs), axis=0)
        return np.vstack([self._named, *places, rivals, self._habits(beliefs)]).T

    def chosen(self, least: float, weights: Floats | None = None) -> list[Chosen]:
        """The pairs with a confidence of `least` or more, the surest first."""
        if not len(self.lefts):
            return []
        beliefs = self.anchored
        for own in track(fitted_weights() if weights is None else weights, "Pairing", every=1):
            beliefs = chance(self.signs(beliefs) @ own)
        # Where rivals are as good as each other, their chances cannot all be high.
        totals = [np.bincount(side, beliefs)[side] for side in (self.lefts, self.rights)]
        beliefs = beliefs / np.maximum(totals[0], totals[1]).clip(1)
        kept = self._one_to_one(beliefs, least)
        kept = kept[np.argsort(-beliefs[kept].round(9), kind="stable")]
        pairs = zip(self.lefts[kept].tolist(), self.rights[kept].tolist(), strict=True)
        kept = kept[np.fromiter(consistent(self.source.outline, self.target.outline, pairs), bool)]
        partners = dict(zip(self.lefts[kept].tolist(), self.rights[kept].tolist(), strict=True))
        return [
            Chosen(
                left,
                right,
                round(float(self.scores[at]), 6),
                round(min(float(beliefs[at]), MOST_CONFIDENCE), 6),
                "; ".join([self._reasons[at], *self._agreeing(left, right, partners)]),
            )
            for at, (left, right) in zip(kept.tolist(), partners.items(), strict=True)
        ]

    def _rivals(self, values: Floats) -> Floats:
        """For each side and pair, the highest value of another pair of the same concept."""
        return np.stack([_best_other(side, values) for side in (self.lefts, self.rights)])

    def _habits(self, beliefs: Floats) -> Floats:
        """How well the other pairs do whose names differ in the same words."""
        believed = np.bincount(self._changes, beliefs)[self._changes] - beliefs
        return np.asarray(self._is_inexact * believed / np.bincount(self._changes)[self._changes])

    def _one_to_one(self, beliefs: Floats, least: float) -> Longs:
        order = np.lexsort((-beliefs, self.lefts))
        ranks = np.arange(len(order)) - offsets_of(np.bincount(self.lefts))[self.lefts[order]]
        is_listed = (ranks < _MOST_RIVALS) & (beliefs[order] >= least)
        table = np.full((len(self.source), _MOST_RIVALS), ABSENT)
        table[self.lefts[order[is_listed]], ranks[is_listed]] = order[is_listed]
        picks = assigned(self.rights[table].astype(np.int32), beliefs[table] * (table != ABSENT))
        rows = np.flatnonzero(picks != ABSENT)
        return np.asarray(table[rows, picks[rows]])

    def _agreeing(self, left: int, right: int, partners: dict[int, int]) -> list[str]:
        here, there = self.source.outline, self.target.outline
        children = sum(
            right in there.parents[partners[child]]
            for child in here.children[left]
            if child in partners
        )
        found = []
        if any(partners.get(parent) in there.parents[right] for parent in here.parents[left]):
            found.append("parents agree")
        elif any(partners.get(above) in there.above[right] for above in here.above[left]):
            found.append("ancestors agree")
        if children:
            found.append(f"{children:,} children agree" if children > 1 else "1 child agrees")
        return found


def _best_other(groups: Longs, values: Floats) -> Floats:
    order = np.lexsort((-values, groups))
    grouped, ranked = groups[order], values[order]
    firsts = grouped.searchsorted(grouped)
    seconds = np.append(ranked[1:] * (np.diff(grouped) == 0), 0)[: len(order)]
    found = np.empty(len(order))
    found[order] = np.where(firsts == np.arange(len(order)), seconds, ranked[firsts])
    return found
