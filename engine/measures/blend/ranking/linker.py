"""Find and weigh the links between two sides' terms."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.tables import (
    Bools,
    Ints,
    Longs,
    Ragged,
    Singles,
    offsets_of,
    owners_of,
    places_in,
    stacked_offsets,
)
from semkin.engine.arrays.threads import in_threads
from semkin.engine.measures.blend.encoder import Blender
from semkin.engine.measures.blend.parameters import Parameters
from semkin.engine.measures.blend.profiles import RecordArray
from semkin.engine.measures.blend.ranking.asking import slots_of
from semkin.engine.measures.blend.ranking.coverage import terms_in
from semkin.engine.measures.blend.ranking.encoding import Queries, RankEncoding
from semkin.engine.measures.blend.ranking.links import (
    EVIDENCE,
    Ancestry,
    Evidence,
    evidence_between,
)
from semkin.engine.measures.blend.ranking.lookup import (
    Lookup,
    lookup_of,
    nearest_terms,
)
from semkin.engine.measures.blend.ranking.substitutes import Substitutes
from semkin.engine.measures.blend.ranking.vocabulary import CONCEPT, NO_TERM
from semkin.engine.measures.blend.ranking.worth import Links, weigh_links

_RELATIVES_OF_A_NAME, _RELATIVES_OF_A_FINDING = 300, 2000
"""Beside a concept's kinds and ancestors. A distant one is evidence, but never the name sought."""
_TERMS_A_JOB, _CONCEPT_PAIRS_A_JOB = 2000, 4_000_000


class Linked(NamedTuple):
    """Some queries' links."""

    rows: Ints
    """By asked word and slot: its row of the links."""
    links: Links
    evidence: RecordArray = np.empty(0, EVIDENCE)
    """By link, where it was kept."""


@dataclass(frozen=True)
class Linker:
    fit: Parameters
    blender: Blender
    substitutes: Substitutes
    ancestry: Ancestry
    is_naming: bool

    def weigh(
        self, left: RankEncoding, right: RankEncoding, evidence: RecordArray
    ) -> tuple[RecordArray, Singles]:
        information = self.ancestry.information
        return weigh_links(self.fit.array, information, left.side, right.side, evidence)

    def neighbours(self, encoded: RankEncoding, catalogue: RankEncoding, threads: int) -> Links:
        """For each term, all its links to a catalogue's."""

        def find(terms: Ints) -> Links:
            asked = Ragged(np.arange(len(terms) + 1), terms)
            offered = self._nearest(encoded, terms, catalogue)
            offsets, evidence = self._evidence(encoded, catalogue, asked, offered)
            links, _ = self.weigh(encoded, catalogue, evidence)
            kept = links["forward"] + links["backward"] + links["conflict"] > 0
            return Links(offsets_of(kept)[offsets], links.compress(kept))

        jobs = self._jobs(encoded, np.arange(len(encoded.vocabulary.flags)), catalogue)
        offsets, links = zip(*in_threads(find, jobs, threads), strict=True)
        return Links(stacked_offsets(offsets), np.concatenate(links))

    def between(
        self, queries: Queries, items: RankEncoding, candidates: Ragged,
        catalogue: RankEncoding | None,
    ) -> Linked:  # fmt: skip
        """A term that the catalogue has is linked only as a neighbour, just as in a search."""
        asked, rows = slots_of(queries.asking)
        offered = terms_in(items.passages, candidates, len(items.vocabulary.flags))
        offsets, evidence = self._evidence(queries.encoded, items, asked, offered)
        if catalogue:
            kept = self._are_allowed(queries.encoded, items, evidence, catalogue)
            offsets, evidence = offsets_of(kept)[offsets], evidence.compress(kept)
        links, _ = self.weigh(queries.encoded, items, evidence)
        return Linked(rows, Links(np.append(offsets, offsets[-1]), links), evidence)

    def _are_allowed(
        self, left: RankEncoding, right: RankEncoding, evidence: RecordArray,
        catalogue: RankEncoding,
    ) -> Bools:  # fmt: skip
        terms = evidence["asked"].astype(np.int64)
        theirs = self._lookup(catalogue).numbers(right.vocabulary)[evidence["found"]]
        is_kept, pairs = theirs == NO_TERM, [terms[:0]]
        for own in self._jobs(left, np.unique(terms[~is_kept]), catalogue):
            near = self._nearest(left, own, catalogue)
            pairs.append(np.sort(own[owners_of(near.offsets)].astype(np.int64) << 32 | near.values))
        return np.asarray(is_kept | (places_in(np.concatenate(pairs), terms << 32 | theirs) >= 0))

    def _evidence(
        self, left: RankEncoding, right: RankEncoding, asked: Ragged, offered: Ragged
    ) -> Evidence:
        known = self.blender.tables, self.substitutes, self.ancestry
        index = self.blender.workspace.lookup
        return evidence_between(*known, left.side, right.side, asked, offered, index)

    def _lookup(self, catalogue: RankEncoding) -> Lookup:
        parents = self.ancestry.parents
        return catalogue.table(
            "lookup", Lookup, lambda: lookup_of(catalogue.passages, catalogue.side, parents)
        )

    def _nearest(self, encoded: RankEncoding, terms: Ints, catalogue: RankEncoding) -> Ragged:
        relatives = _RELATIVES_OF_A_NAME if self.is_naming else _RELATIVES_OF_A_FINDING
        known = self._lookup(catalogue), catalogue.vocabulary, self.substitutes, self.ancestry
        return nearest_terms(*known, relatives, encoded.side, terms)

    def _jobs(self, encoded: RankEncoding, terms: Longs, catalogue: RankEncoding) -> list[Ints]:
        """Runs of terms whose links take little memory. A concept may have one to every other."""
        concepts = len(self._lookup(catalogue).branches.terms.values)
        costs = (encoded.vocabulary.flags[terms] & CONCEPT > 0) * concepts / _CONCEPT_PAIRS_A_JOB
        jobs = np.cumsum(costs + 1 / _TERMS_A_JOB).astype(np.int64)
        return np.split(terms.astype(np.int32), np.flatnonzero(np.diff(jobs)) + 1)
