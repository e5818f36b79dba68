"""`blend`'s index: posting lists of similar words estimate alignment, and sketches gists."""

from functools import cached_property, lru_cache

import numpy as np

from semkin.engine.batches import in_threads
from semkin.engine.blend.alignment import MANY_WORDS, Side, strictness
from semkin.engine.blend.encoder import Encoded
from semkin.engine.blend.evidence import Profiles
from semkin.engine.blend.gists import gist_scores
from semkin.engine.blend.profiles import PROFILE, Records
from semkin.engine.blend.words import ID, IS_DENIED, TERM, UNORDERED, WORD
from semkin.engine.classic.concepts import ConceptMeasure
from semkin.engine.classic.formulas import PATH
from semkin.engine.kernels import kernel
from semkin.engine.measures.blend import BlendScorer
from semkin.engine.ontology import NO_CONCEPT
from semkin.engine.progress import track
from semkin.engine.search.catalogue import Catalogue, stamp_of
from semkin.engine.search.covering import FLOOR
from semkin.engine.search.neighbours import Aim, Lookup, lookup_of, neighbours
from semkin.engine.search.one_way import OneWay, sentence_pairs, sentence_scores
from semkin.engine.search.ranking import Candidates, Index, Wanted
from semkin.engine.search.sketches import Sketches, rough_cosines, sketches_of, sketches_of_items
from semkin.engine.search.sparse import Overlaps, Row, Sparse, Tally, tally
from semkin.engine.search.vocabulary import outlines_of, vocabulary_of, weighed
from semkin.engine.tables import Bools, Floats, Ints, Longs, Singles

CLOSE_SAMPLE, ROUGH_SAMPLE = 4, 40
"""The `sample` of estimates that are nearly the scores, as coverage is, and of the others."""
CHANCE = 0.15
"""The usual likeness of a word's partner, when none is above the floor."""
LOWEST_FLOOR = 0.01
PAIR_FLOOR = 0.65
"""For duplicates, the floor as a share of the coverage that they need."""
LOOSEST_TOPIC = 0.4
"""Two long texts may share their gist with only this part of the usual overlap of words."""

_WORDS_REMEMBERED = 10_000
_TERMS_A_STEP = _ITEMS_A_STEP = 2000
_SELF = np.zeros(1, np.int64)


@kernel
def _powers(is_technical: bool) -> Singles:
    """What coverage is raised to, by the content words of two texts together."""
    powers = np.empty(2 * MANY_WORDS + 1, np.float32)
    for words in range(len(powers)):
        powers[words] = strictness(max(1.0, words / 2), is_technical)
    return powers


class BlendIndex(Index):
    def __init__(self, scorer: BlendScorer, catalogue: Catalogue) -> None:
        super().__init__(scorer, catalogue)
        self._blender, self._resources = scorer.blender, scorer.resources
        self._one_way = isinstance(self._blender, OneWay)
        self._vocabulary = vocabulary_of(catalogue, self._blender, self._resources.corpus)
        self._has_long_items = bool(self._vocabulary.outlines.by_gist.any())
        self._is_prose = self._vocabulary.outlines.flags & (ID | UNORDERED) == 0
        self._remembered = lru_cache(_WORDS_REMEMBERED)(self._neighbours_of_bytes)

    @cached_property
    def _lookup(self) -> Lookup:
        return self.catalogue.derived(
            f"lookup {stamp_of(self._resources.corpus)}",
            Lookup,
            lambda: lookup_of(self._vocabulary, self._blender.stored, self._blender.nodes),
        )

    def encoded(self, items: Longs) -> tuple[Encoded, Longs]:
        return self._vocabulary.encoded(items), np.arange(len(items))

    def scores(self, query: Encoded, items: Longs) -> Floats:
        parts = [np.empty(0)]
        for start in range(0, len(items), _ITEMS_A_STEP):
            encoded, places = self.encoded(items[start : start + _ITEMS_A_STEP])
            parts.append(self.scorer.score(query, encoded, np.zeros_like(places), places))
        return np.concatenate(parts)

    def candidates(self, query: Encoded, wanted: Wanted) -> Candidates:
        _, (by_gist,), (flags,) = outlines_of(query.side)
        if self._one_way:
            by_gist = 0 if flags & (ID | UNORDERED) else by_gist
            shares = by_gist * self._is_prose if by_gist else None
        else:
            is_long = by_gist or self._has_long_items
            shares = np.maximum(by_gist, self._vocabulary.outlines.by_gist) if is_long else None
        if shares is None or not shares.any():
            return self._by_alignment(query.side, wanted.allowed, wanted.k)
        estimates, is_hit = shares * self._by_topic(query), wanted.allowed & (shares > 0)
        if (is_aligned := wanted.allowed & (shares < 1)).any():
            items, aligned, _ = self._by_alignment(query.side, is_aligned, wanted.k)
            estimates[items] += (1 - shares[items]) * aligned
            is_hit[items] = True
        return Candidates(np.flatnonzero(is_hit), estimates[is_hit], ROUGH_SAMPLE)

    def _by_topic(self, query: Encoded) -> Floats:
        blender = self._blender
        sketches = self.catalogue.derived(
            "sketches", Sketches, lambda: sketches_of_items(blender, self._vocabulary)
        )
        scores = gist_scores(rough_cosines(sketches_of(blender, query), sketches))
        if isinstance(blender, OneWay) and (themes := blender.themes):
            direction = themes.directions(query.side, _SELF).astype(np.float32)
            scores *= themes.factors(direction, themes.items)
        return scores

    def _by_alignment(self, query: Side, allowed: Bools, k: int) -> Candidates:
        (size,), _, (flags,) = outlines_of(query)
        floor = FLOOR
        items, forward, backward = self._tally(query, allowed, floor)
        if not self._one_way and len(items) < min(k + ROUGH_SAMPLE, allowed.sum()):
            items, forward, backward = self._tally(query, allowed, floor := LOWEST_FLOOR)
        powers, chance = _powers(bool(flags & TERM)), min(CHANCE, floor)
        if self._one_way:
            coverage = forward.clip(max=1) ** powers.take(2 * size, mode="clip")
            if not sentence_pairs(query, query, _SELF, _SELF)[0, 0]:
                return Candidates(items, coverage, CLOSE_SAMPLE)
        both = chance + (1 - chance) / 2 * (forward + backward)
        both **= powers.take(size + self._vocabulary.outlines.sizes[items], mode="clip")
        if self._one_way:
            both = np.where(self._is_prose[items], sentence_scores(coverage, both), coverage)
        return Candidates(items, both, ROUGH_SAMPLE)

    def _tally(self, query: Side, allowed: Bools, floor: float) -> Tally:
        if isinstance(self._blender, OneWay):
            query = self._blender.asking(query)
        weights, concepts = weighed(query.words, Profiles(self._blender.stored, query.fresh))
        if not weights.any():
            weights[:] = 1
        # What is denied counts only where an item speaks of it, so it may add but never dilutes.
        is_present = query.words["flags"] & IS_DENIED * self._one_way == 0
        weights /= weights[is_present].sum() or weights.min(where=weights > 0, initial=np.inf)
        counted, aim = np.flatnonzero(weights), self._aim(floor)
        rows = [self._near(query, word, aim) for word in counted.tolist()]
        postings = self._vocabulary.postings
        if (related := self._beyond_root(rows, concepts[counted])) is not None:
            reached = tally(postings, Sparse.of(related), weights[counted], allowed).items
            allowed = np.bincount(reached, minlength=len(allowed)) > 0
        return tally(postings, Sparse.of(rows), weights[counted], allowed)

    def _beyond_root(self, rows: list[Row], concepts: Ints) -> list[Row] | None:
        """The rows less any concept that shares only a root with the query, if there is one."""
        if not len(asked := concepts[concepts != NO_CONCEPT]):
            return None
        is_related = np.append(self._hierarchy.related(asked), True)
        kept = [is_related[self._vocabulary.concepts[terms]] for terms, _ in rows]
        # A word that is no concept may be like one in other ways.
        kept = [own | (concept == NO_CONCEPT) for own, concept in zip(kept, concepts, strict=True)]
        if all(own.all() for own in kept):
            return None
        return [
            (terms[own], matches[own]) for (terms, matches), own in zip(rows, kept, strict=True)
        ]

    @cached_property
    def _hierarchy(self) -> ConceptMeasure:
        return ConceptMeasure(PATH, self._resources, {})

    def _aim(self, floor: float) -> Aim:
        return Aim(floor, self._one_way, self._resources.corpus is not None)

    def _near(self, query: Side, place: int, aim: Aim) -> Row:
        """A word's neighbours, which are remembered whatever its weight and place."""
        word = query.words[place : place + 1].copy()
        row = int(word["row"][0])
        word["weight"], word["row"] = 0, max(-1, row)
        profile = query.fresh[-1 - row].tobytes() if row < 0 else b""
        return self._remembered(word.tobytes(), profile, aim)

    def _neighbours_of_bytes(self, word: bytes, profile: bytes, aim: Aim) -> Row:
        words, fresh = (
            np.frombuffer(bytearray(word), WORD),
            np.frombuffer(bytearray(profile), PROFILE),
        )
        return self._neighbours(words, fresh, aim)

    def _neighbours(self, word: Records, fresh: Records, aim: Aim) -> Row:
        tables, terms = self._blender.tables, self._vocabulary.words
        return neighbours(tables, self._lookup, terms, word, fresh, aim)

    def overlaps(self, least: float, threads: int) -> Overlaps:
        """Words under the floor add at most that to coverage. Overlap must make up the rest."""
        vocabulary = self._vocabulary
        sizes, by_gist, flags = vocabulary.outlines
        powers = np.where(
            flags & TERM, *(_powers(kind).take(2 * sizes, mode="clip") for kind in (True, False))
        )
        floor = PAIR_FLOOR * least
        needed = (least ** (1 / powers) - floor) / (1 - floor) * (1 - (1 - LOOSEST_TOPIC) * by_gist)
        aim, postings = self._aim(floor), vocabulary.postings

        def near(term: int) -> Row:
            return self._neighbours(vocabulary.words[term : term + 1], vocabulary.fresh, aim)

        terms, rows = range(len(vocabulary.words)), list[Row]()
        for start in track(terms[::_TERMS_A_STEP], "Matching words", every=1):
            rows += in_threads(near, terms[start : start + _TERMS_A_STEP], threads)
        shares = postings.transposed(len(sizes))
        return Overlaps(shares, postings, Sparse.of(rows), needed.astype(np.float32))
