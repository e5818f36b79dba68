"""The score of an item for a query: a weighted mean of a few parts, less what they differ in."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.tables import Floats, Longs, Ragged, offsets_of, owners_of
from semkin.engine.data.inputs import Input
from semkin.engine.measures.blend.profiles import RecordArray
from semkin.engine.measures.blend.ranking import coverage
from semkin.engine.measures.blend.ranking.coverage import Partners
from semkin.engine.measures.blend.ranking.encoding import Queries, RankEncoding
from semkin.engine.measures.blend.ranking.linker import Linked, Linker
from semkin.engine.measures.blend.ranking.modelled import LEAST_COSINE
from semkin.engine.measures.blend.ranking.passages import (
    LABEL,
)
from semkin.engine.measures.blend.ranking.weigher import MUTUAL, ONE_WAY, Weigher
from semkin.engine.measures.blend.ranking.wholes import cosines_of
from semkin.engine.measures.blend.ranking.worth import Links
from semkin.engine.scoring.measure import Explanation

INEXACT = 0.99
"""The most that a text scores, unless it is the query itself."""
EXACT_SYNONYM = 0.992
"""The least that a concept scores when the query is one of its synonyms. Its label gets 1."""
_UNLIKE = 0.4
"""A differing fact takes nothing off a score as low as this."""
_PAIRS_A_STEP = 4000


class Scored(NamedTuple):
    """By pair."""

    scores: Floats
    parts: Floats
    """What each part adds. Any more is for being the query itself."""
    kept: Floats
    """What was left of every part after contradictions, codes and denial."""
    covers: RecordArray


class Ranker(Weigher):
    """A `Scorer`."""

    @cached_property
    def linker(self) -> Linker:
        return Linker(self.fit, self.blender, self.substitutes, self.ancestry, self.is_naming)

    def all_links(self, queries: Queries, items: RankEncoding, candidates: Ragged) -> Linked:
        """Those between queries and their candidates, which need not be the catalogue's."""
        own = items if items.catalogue or self.catalogue is None else self.indexed
        return self.linker.between(queries, items, candidates, own if own.catalogue else None)

    def scored(
        self, queries: Queries, items: RankEncoding, candidates: Ragged,
        linked: Linked | None = None,
    ) -> Scored:  # fmt: skip
        """Each query's candidates. `linked` saves finding the links."""
        fit, owners = self.fit, owners_of(candidates.offsets)
        rows, links, _ = linked or self.all_links(queries, items, candidates)
        offer = self.offer(items)
        covers, _ = coverage.covers_of(
            fit.array, queries.asking, rows, links, offer, candidates, queries.shares
        )
        parts = queries.shares[owners]
        parts[:, : coverage.PARTS] *= covers["parts"]
        for at, whole in enumerate(self.wholes, coverage.PARTS):
            sides = self.directions(whole, queries.encoded), self.directions(whole, items)
            cosines = cosines_of(*sides, queries.chosen[owners], candidates.values)
            parts[:, at] *= cosines
            covers["is_hit"] |= whole.is_model & (cosines > LEAST_COSINE)
        kept = (1 - covers["conflict"]).clip(0) ** fit.conflict_power * covers["is_hit"]
        kept *= (1 - fit.clash_loss * covers["clash"]) * (1 - fit.denial_loss * covers["denial"])
        if self.combine == ONE_WAY:
            parts *= kept[:, None]
            return Scored(parts.sum(axis=1).round(12).clip(0, 1), parts, kept, covers)
        is_label = offer.passages.roles[covers["passage"]] == LABEL
        parts *= (kept * INEXACT * np.where(is_label, 1, 1 - fit.synonym_loss))[:, None]
        scores = parts.sum(axis=1)
        exact = np.where(is_label, 1, EXACT_SYNONYM + (1 - EXACT_SYNONYM) * scores)
        return Scored(np.where(covers["exact"], exact, scores), parts, kept, covers)

    def partners(
        self, queries: Queries, items: RankEncoding, candidates: Ragged, linked: Linked
    ) -> tuple[Longs, Partners]:
        """For one candidate a query: its passage that does best, and the partners in that."""
        offer, known = self.offer(items), (self.fit.array, queries.asking, *linked[:2])
        covers, partners = coverage.covers_of(*known, offer, candidates, queries.shares)
        best, count = covers["passage"], len(offer.passages.roles)
        if count > len(items):
            apart = offer._replace(passages=offer.passages._replace(inputs=np.arange(count + 1)))
            names = candidates._replace(values=best.astype(np.int32))
            _, partners = coverage.covers_of(*known, apart, names, queries.shares)
        return best, partners

    def score(self, lefts: RankEncoding, rights: RankEncoding, left: Longs, right: Longs) -> Floats:
        scores = self.score_one_way(lefts, rights, left, right)
        return self.mutual(lefts, rights, left, right, scores) if self.combine == MUTUAL else scores

    def mutual(
        self, lefts: RankEncoding, rights: RankEncoding, left: Longs, right: Longs, forward: Floats,
        near: Links | None = None,
    ) -> Floats:  # fmt: skip
        """The lesser score of the two directions, and less again where a fact differs."""
        scores = np.minimum(forward, self.score_one_way(rights, lefts, right, left, near))
        close = np.flatnonzero((scores > _UNLIKE) & (scores < EXACT_SYNONYM))
        for pairs in _steps(close):
            sides = [
                (own, *np.unique(at[pairs], return_inverse=True))
                for own, at in ((lefts, left), (rights, right))
            ]
            a, b = (
                self.blender.encode([_prose(own.input(at)) for at in used.tolist()])
                for own, used, _ in sides
            )
            scores[pairs] *= self.blender.differences(
                a, b, sides[0][2], sides[1][2], scores[pairs]
            ).factors
        return scores

    def score_one_way(
        self, lefts: RankEncoding, rights: RankEncoding, left: Longs, right: Longs,
        near: Links | None = None,
    ) -> Floats:  # fmt: skip
        """`near` has the neighbours of the left terms among the right ones, if they are known."""
        order, scores = np.argsort(left, kind="stable"), np.empty(len(left))
        for pairs in _steps(order):
            chosen, counts = np.unique(left[pairs], return_counts=True)
            candidates = Ragged(offsets_of(counts), right[pairs].astype(np.int32))
            queries = self.queries(lefts, chosen)
            linked = near and Linked(queries.asking.terms, near)
            scores[pairs] = self.scored(queries, rights, candidates, linked).scores
        return scores

    def unknown(self, encoded: RankEncoding) -> list[list[str]]:
        """The words that neither the user's ontology knows, nor the one that helps to read."""
        inputs = [*map(encoded.input, range(len(encoded)))]
        return self.reader.unknown(inputs)

    def explain(self, a: Input, b: Input) -> Explanation:
        from semkin.engine.measures.blend.ranking.reasons import explanation_of

        return explanation_of(self, a, b)


def _prose(given: Input) -> str:
    """Sets and ids state no facts."""
    return given if isinstance(given, str) and " " in given.strip() else "."


def _steps(pairs: Longs) -> Iterator[Longs]:
    return (pairs[at : at + _PAIRS_A_STEP] for at in range(0, len(pairs), _PAIRS_A_STEP))
