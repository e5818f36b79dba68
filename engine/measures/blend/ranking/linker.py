"""Find and weigh the links between two sides' terms."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.tables import (
    ABSENT,
    Floats,
    Ints,
    Longs,
    Ragged,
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
from semkin.engine.measures.blend.ranking.links import Ancestry, Links, links_between
from semkin.engine.measures.blend.ranking.lookup import (
    MOST_RELATIVES,
    Lookup,
    lookup_of,
    nearest_terms,
)
from semkin.engine.measures.blend.ranking.substitutes import Substitutes
from semkin.engine.measures.blend.ranking.vocabulary import CONCEPT, NO_TERM
from semkin.engine.measures.blend.ranking.worth import weigh_links

_TERMS_A_JOB, _CONCEPT_PAIRS_A_JOB = 2000, 4_000_000


class Linked(NamedTuple):
    rows: Ints
    """By asked word and slot: its row of the links."""
    links: Links


@dataclass(frozen=True)
class Linker:
    fit: Parameters
    blender: Blender
    substitutes: Substitutes
    ancestry: Ancestry
    is_naming: bool

    def weigh(self, left: RankEncoding, right: RankEncoding, links: RecordArray) -> Floats:
        return weigh_links(self.fit.array, self.ancestry.information, left.side, right.side, links)

    def neighbours(self, encoded: RankEncoding, catalogue: RankEncoding, threads: int) -> Links:
        """For each term, all its links to a catalogue's."""

        def find(terms: Ints) -> Links:
            asked = Ragged(np.arange(len(terms) + 1), terms)
            links = self._links(encoded, catalogue, asked, self._nearest(encoded, terms, catalogue))
            worth = links.records
            return links.where(worth["forward"] + worth["backward"] + worth["conflict"] > 0)

        jobs = self._jobs(encoded, np.arange(len(encoded.vocabulary.flags)), catalogue)
        offsets, links = zip(*in_threads(find, jobs, threads), strict=True)
        # Joining records field by field would take ten times as long.
        joined = np.concatenate([own.view(np.uint8) for own in links]).view(links[0].dtype)
        return Links(stacked_offsets(offsets), joined)

    def between(
        self, queries: Queries, items: RankEncoding, candidates: Ragged,
        catalogue: RankEncoding | None,
    ) -> Linked:  # fmt: skip
        """A term that the catalogue has is linked only as a neighbour, just as in a search."""
        asked, rows = slots_of(queries.asking)
        offered = terms_in(items.passages, candidates, len(items.vocabulary.flags))
        links = self._links(queries.encoded, items, asked, offered)
        if catalogue:
            terms = links.records["asked"].astype(np.int64)
            theirs = self._lookup(catalogue).numbers(items.vocabulary)[links.records["found"]]
            is_kept = theirs == NO_TERM
            for own in self._jobs(queries.encoded, np.unique(terms[~is_kept]), catalogue):
                near = self._nearest(queries.encoded, own, catalogue)
                pairs = np.sort(own[owners_of(near.offsets)].astype(np.int64) << 32 | near.values)
                is_kept |= places_in(pairs, terms << 32 | theirs) != ABSENT
            links = links.where(is_kept)
        return Linked(rows, links._replace(offsets=np.append(links.offsets, links.offsets[-1])))

    def _links(
        self, left: RankEncoding, right: RankEncoding, asked: Ragged, offered: Ragged
    ) -> Links:
        """Between each row's asked terms and its offered ones."""
        known = self.blender.tables, self.substitutes, self.ancestry
        index = self.blender.workspace.lookup
        links = links_between(*known, left.side, right.side, asked, offered, index)
        self.weigh(left, right, links.records)
        return links

    def _lookup(self, catalogue: RankEncoding) -> Lookup:
        parents = self.ancestry.parents
        return catalogue.table(
            "lookup", Lookup, lambda: lookup_of(catalogue.passages, catalogue.side, parents)
        )

    def _nearest(self, encoded: RankEncoding, terms: Ints, catalogue: RankEncoding) -> Ragged:
        # Among findings even a distant relative is evidence, but no name for a concept.
        relatives = MOST_RELATIVES if self.is_naming else len(self.ancestry.information)
        known = self._lookup(catalogue), catalogue.vocabulary, self.substitutes, self.ancestry
        return nearest_terms(*known, relatives, encoded.side, terms)

    def _jobs(self, encoded: RankEncoding, terms: Longs, catalogue: RankEncoding) -> list[Ints]:
        """Runs of terms whose links take little memory. A concept may have one to every other."""
        concepts = len(self._lookup(catalogue).branches.terms.values)
        costs = (encoded.vocabulary.flags[terms] & CONCEPT > 0) * concepts / _CONCEPT_PAIRS_A_JOB
        jobs = np.cumsum(costs + 1 / _TERMS_A_JOB).astype(np.int64)
        return np.split(terms.astype(np.int32), np.flatnonzero(np.diff(jobs)) + 1)
