"""`blend`'s index: posting lists of similar words estimate alignment, and sketches centroids."""

from functools import cached_property, partial

import numpy as np

from semkin.engine.arrays.kernels import kernel
from semkin.engine.arrays.sparse import Sparse
from semkin.engine.arrays.tables import Bools, Floats, Ints, Longs, Singles, owners_of
from semkin.engine.data.ontology import NO_CONCEPT
from semkin.engine.knowledge.catalogue import Catalogue, stamp_of
from semkin.engine.knowledge.hierarchy import related_to
from semkin.engine.measures.blend.alignment import WordLists, strictness
from semkin.engine.measures.blend.centroids import centroid_scores
from semkin.engine.measures.blend.encoder import BlendEncoding
from semkin.engine.measures.blend.evidence import Profiles
from semkin.engine.measures.blend.one_way import OneWay, paraphrase_scores, sentence_pairs
from semkin.engine.measures.blend.profiles import RecordArray
from semkin.engine.measures.blend.scorer import BlendScorer
from semkin.engine.measures.blend.vocabulary import outlines_of, vocabulary_of, weighed
from semkin.engine.measures.blend.word_pairs import asked_share
from semkin.engine.measures.blend.words import FUNCTION, ID, TERM, UNORDERED
from semkin.engine.search.neighbours import Aim, Lookup, SimilarWords, lookup_of
from semkin.engine.search.postings import Coverages, Overlaps, coverages_of
from semkin.engine.search.ranking import Candidates, Index, Wanted
from semkin.engine.search.sketches import (
    ERROR,
    Sketches,
    rough_cosines,
    sketches_of,
    sketches_of_items,
)

CLOSE_SAMPLE, PARAPHRASE_SAMPLE, BOTH_WAYS_SAMPLE, TOPIC_SAMPLE = 10, 50, 250, 50
"""The rougher an estimate, the larger its `sample`."""
CHANCE = 0.45
"""The usual likeness of a partner that is under the floor, as a share of the floor."""
BOTH_WAYS_FLOOR = 0.1
"""Best-match counts every likeness, but an item with none above this is no hit."""
CANDIDATES_A_HIT = 100
"""One way, only so many of the items that cover the query best are candidates."""
PAIR_FLOOR = 0.65
"""For duplicates, the floor as a share of the coverage that most items need."""
LOOSEST_TOPIC = 0.4
"""Two long texts may share their centroid with only this part of the usual overlap of words."""

_ITEMS_A_STEP = 2000
_SELF = np.zeros(1, np.int64)


@kernel
def _powers(parameters: RecordArray, is_technical: bool) -> Singles:
    """What coverage is raised to, by the content words of two texts together."""
    powers = np.empty(int(2 * parameters[0].many_words) + 2, np.float32)
    for words in range(len(powers)):
        powers[words] = strictness(parameters[0], max(1.0, words / 2), is_technical)
    return powers


@kernel
def _asked(parameters: RecordArray, words: RecordArray, weights: Singles) -> Singles:
    """The most that each word can add to coverage."""
    most, total = np.empty_like(weights), 0.0
    for at in range(len(words)):
        most[at] = weights[at] * asked_share(parameters[0], words[at], 1.0)
        total += weights[at] * asked_share(parameters[0], words[at], 0.0)
    for at in range(len(words)):
        most[at] /= total + most[at] - weights[at] * asked_share(parameters[0], words[at], 0.0)
    return most


class BlendIndex(Index):
    def __init__(self, scorer: BlendScorer, catalogue: Catalogue) -> None:
        super().__init__(scorer, catalogue)
        self._blender, self._resources = scorer.blender, scorer.resources
        self._one_way = isinstance(self._blender, OneWay)
        self._vocabulary = vocabulary_of(catalogue, self._blender, self._resources.corpus)
        self._has_long_items = bool(self._vocabulary.outlines.by_centroid.any())
        self._is_prose = self._vocabulary.outlines.flags & (ID | UNORDERED) == 0
        self._fit = fit = self._blender.fit
        self._powers = _powers(fit.array, False), _powers(fit.array, True)
        self._floor = fit.coverage_floor if self._one_way else BOTH_WAYS_FLOOR

    @cached_property
    def _lookup(self) -> Lookup:
        return self.catalogue.derived(
            f"lookup {stamp_of(self._resources.corpus)}",
            Lookup,
            lambda: lookup_of(self._vocabulary, self._blender.stored, self._blender.nodes),
        )

    def encoded(self, items: Longs) -> tuple[BlendEncoding, Longs]:
        return self._vocabulary.encoded(items), np.arange(len(items))

    def scores(self, query: BlendEncoding, items: Longs) -> Floats:
        parts = [np.empty(0)]
        for start in range(0, len(items), _ITEMS_A_STEP):
            encoded, places = self.encoded(items[start : start + _ITEMS_A_STEP])
            parts.append(self.scorer.score(query, encoded, np.zeros_like(places), places))
        return np.concatenate(parts)

    def candidates(self, query: BlendEncoding, wanted: Wanted) -> Candidates:
        _, (by_centroid,), (flags,) = outlines_of(query.lists, self._fit.array)
        if self._one_way:
            by_centroid = 0 if flags & (ID | UNORDERED) else by_centroid
            shares = by_centroid * self._is_prose if by_centroid else None
        else:
            is_long = by_centroid or self._has_long_items
            shares = (
                np.maximum(by_centroid, self._vocabulary.outlines.by_centroid) if is_long else None
            )
        if shares is None or not shares.any():
            return self._by_alignment(query.lists, wanted)
        estimates, is_hit = shares * self._by_topic(query), wanted.allowed & (shares > 0)
        if (is_aligned := wanted.allowed & (shares < 1)).any():
            every = wanted._replace(allowed=is_aligned, exhaustive=True)
            items, aligned, _ = self._by_alignment(query.lists, every)
            estimates[items] += (1 - shares[items]) * aligned
            is_hit[items] = True
        return Candidates(np.flatnonzero(is_hit), estimates[is_hit], TOPIC_SAMPLE)

    @cached_property
    def _sketches(self) -> Sketches:
        make = partial(sketches_of_items, self._blender, self._vocabulary)
        return self.catalogue.derived("sketches", Sketches, make)

    def _by_topic(self, query: BlendEncoding) -> Floats:
        blender, items = self._blender, np.arange(len(self.catalogue))
        cosines = rough_cosines(sketches_of(blender, query), self._sketches, 0 * items, items)
        scores = centroid_scores(self._fit, cosines + 3 * ERROR)
        if isinstance(blender, OneWay) and (topics := blender.topics):
            direction = topics.directions(query.lists, _SELF).astype(np.float32)
            scores *= topics.factors(self._fit, direction, topics.items)
        return scores

    def _by_alignment(self, query: WordLists, wanted: Wanted) -> Candidates:
        (size,), _, (flags,) = outlines_of(query, self._fit.array)
        powers = self._powers[bool(flags & TERM)]
        items, forward, backward = self._coverages(query, wanted)

        def best_match(chosen: Longs | slice) -> Floats:
            chance, sizes = CHANCE * self._floor, self._vocabulary.outlines.sizes[items[chosen]]
            coverage = chance + (1 - chance) / 2 * (forward[chosen] + backward[chosen])
            return np.asarray(coverage ** powers.take(size + sizes, mode="clip"))

        if not self._one_way:
            return Candidates(items, best_match(slice(None)), BOTH_WAYS_SAMPLE)
        coverage = np.minimum(forward, 1.0, dtype=np.float64) ** powers.take(2 * size, mode="clip")
        sizes = (
            sentence_pairs(query, query, _SELF, _SELF, self._fit.array)[0] * self._is_prose[items]
        )
        estimates, parts = paraphrase_scores(self._fit, coverage, sizes, sizes > 0, best_match)
        return Candidates(
            items, estimates, min(PARAPHRASE_SAMPLE, CLOSE_SAMPLE + (parts > 0).sum())
        )

    def _coverages(self, query: WordLists, wanted: Wanted) -> Coverages:
        if isinstance(self._blender, OneWay):
            query = self._blender.asking(query)
        words, allowed, most = query.words, wanted.allowed, len(wanted.allowed)
        weights, concepts = weighed(words, Profiles(self._blender.stored, query.fresh))
        # A wordnet joins concepts in many ways besides is-a, so its root rules none out.
        concepts[self._blender.knowledge.whole.parts_of_speech[concepts] > 0] = NO_CONCEPT
        is_minor = words["flags"] & FUNCTION > 0
        is_minor &= not is_minor.all()
        if self._one_way:
            # Function words have the longest postings, and add next to nothing here.
            kept = np.flatnonzero(~is_minor)
            words, concepts, is_minor = words.take(kept), concepts[kept], is_minor[kept]
            weights = _asked(self._fit.array, words, weights[kept])
        else:
            weights /= weights.sum()
        near = Sparse.of(self._neighbours.of_words(words, query.fresh))
        postings = self._vocabulary.postings
        if (qualifying := self._qualifying(near, concepts, is_minor)) is not None:
            reached = coverages_of(postings, qualifying, weights, allowed, most).items
            allowed = np.bincount(reached, minlength=len(allowed)) > 0
        if self._one_way and not wanted.exhaustive:
            most = CANDIDATES_A_HIT * max(10, wanted.k)
        return coverages_of(postings, near, weights, allowed, most)

    def _qualifying(self, near: Sparse, concepts: Ints, is_minor: Bools) -> Sparse | None:
        """The matches that make a hit, unless all do. Those of function words do not, and nor do
        concepts that share only a root."""
        if not (len(asked := concepts[concepts != NO_CONCEPT]) or is_minor.any()):
            return None
        words = owners_of(near.offsets)
        qualifies = ~is_minor[words]
        if len(asked):
            is_related = np.append(related_to(self._blender.knowledge, asked), True)
            is_plain = concepts[words] == NO_CONCEPT
            qualifies &= is_plain | is_related[self._vocabulary.concepts[near.columns]]
        return None if qualifies.all() else near.where(qualifies)

    @cached_property
    def _neighbours(self) -> SimilarWords:
        found = self._above(self._floor)
        if self._one_way and self._resources.corpus is None:
            found.prepare(self.catalogue)
        return found

    def _above(self, floor: float) -> SimilarWords:
        aim = Aim(floor, self._one_way, self._resources.corpus is not None)
        return SimilarWords(self._blender, self._vocabulary, self._lookup, aim)

    def overlaps(self, least: float, threads: int) -> Overlaps:
        """Words under the floor add at most that to coverage. Overlap must make up the rest."""
        vocabulary = self._vocabulary
        sizes, by_centroid, flags = vocabulary.outlines
        powers = np.where(
            flags & TERM, *(own.take(2 * sizes, mode="clip") for own in self._powers[::-1])
        )
        coverages = least ** (1 / powers)
        floor = PAIR_FLOOR * float(np.quantile(coverages, 0.1))
        needed = (coverages - floor) / (1 - floor) * (1 - (1 - LOOSEST_TOPIC) * by_centroid)
        # Two single words are compared by fuller vectors than the index has.
        needed[sizes == 1] = 0
        near = self._above(floor).of_terms(range(len(vocabulary.words)), threads)
        shares = vocabulary.postings.transposed(len(sizes))
        # Function words are taken to match, unless an item has nothing else.
        is_minor = vocabulary.words["flags"][shares.columns] & FUNCTION > 0
        is_minor &= ~np.logical_and.reduceat(is_minor, shares.offsets[:-1])[
            owners_of(shares.offsets)
        ]
        needed -= np.add.reduceat(shares.values * is_minor, shares.offsets[:-1])
        return Overlaps(
            shares.where(~is_minor), vocabulary.postings, near, needed.astype(np.float32)
        )

    def within_reach(self, pairs: Longs, least: float) -> Bools:
        """Long texts share many words by chance, and are slow to score, so sketches sift them."""
        by_centroid = self._vocabulary.outlines.by_centroid[pairs].max(axis=1)
        kept = by_centroid <= 1 - least
        if len(long := np.flatnonzero(~kept)):
            cosines = rough_cosines(self._sketches, self._sketches, pairs[long, 0], pairs[long, 1])
            slack = 3 * ERROR + (self._fit.corpus_centroid_share if self._resources.corpus else 0)
            kept[long] = (
                by_centroid[long] * (1 - centroid_scores(self._fit, cosines + slack)) <= 1 - least
            )
        return np.asarray(kept)
