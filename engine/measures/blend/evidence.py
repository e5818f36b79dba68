"""Compare one word with every word of a text at once, through an index of that text's profiles."""

from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, long, prefetch
from semkin.engine.arrays.tables import Ints
from semkin.engine.measures.blend.kinship import EVIDENCE, FULL, KINDS_OF_EVIDENCE, SHARED
from semkin.engine.measures.blend.profiles import MAIN_ENTRIES, RecordArray

_ENTRIES_A_LINE = 16


class Profiles(NamedTuple):
    stored: RecordArray
    fresh: RecordArray


class NodeIndex(NamedTuple):
    """For each node, a linked list of the words that have it. Link 0 ends a list."""

    heads: Ints
    """Row 0 is for vectors and row 1 for marks. All 0 between uses."""
    links: Ints
    """The next link; and a word's place in its text, then the low byte of its entry or mark."""
    evidence: Ints
    """By place: each kind of evidence on that word and the one that was last gathered."""
    hits: Ints
    """The same as `links`, for the entries of that word."""


@inner
def profile_of(profiles: Profiles, word: Any) -> Any:
    return profiles.stored[word.row] if word.row >= 0 else profiles.fresh[-1 - word.row]


@inner
def fetch_profile(profile: Any) -> None:
    """Ask ahead for the parts of a profile that texts use."""
    prefetch(profile.marks[:], 0)
    prefetch(profile.marks[:], _ENTRIES_A_LINE)
    for at in range(0, MAIN_ENTRIES + 1, _ENTRIES_A_LINE):
        prefetch(profile.entries[:], at)


@inner
def fetch_profiles(profiles: Profiles, words: RecordArray) -> None:
    for place in range(len(words)):
        fetch_profile(profile_of(profiles, words[place]))


@inner
def vector_of(profile: Any, is_full: bool) -> tuple[Any, float]:
    """A profile's entries, and their scale."""
    if is_full:
        return profile.full[: profile.full_size], np.float64(profile.full_scale)
    return profile.entries[: profile.size], np.float64(profile.scale)


@inner
def _link(heads: Ints, links: Ints, used: int, place: int, entries: Any) -> int:
    for at in range(len(entries)):
        entry, link = entries[at], np.uint32(used + at)
        links[link, 0], links[link, 1] = heads[entry >> 8], place << 8 | entry & 255
        heads[entry >> 8] = link
    return used + len(entries)


@inner
def index_words(index: NodeIndex, words: RecordArray, profiles: Profiles, is_full: bool) -> None:
    used = 1
    for place in range(len(words)):
        profile = profile_of(profiles, words[place])
        used = _link(index.heads[0], index.links, used, place, vector_of(profile, is_full)[0])
        used = _link(index.heads[1], index.links, used, place, profile.marks[: profile.mark_count])


@inner
def forget_words(index: NodeIndex, words: RecordArray, profiles: Profiles, is_full: bool) -> None:
    for place in range(len(words)):
        profile = profile_of(profiles, words[place])
        for entry in vector_of(profile, is_full)[0]:
            index.heads[0, entry >> 8] = 0
        for at in range(profile.mark_count):
            index.heads[1, profile.marks[at] >> 8] = 0


@inner
def add_evidence(evidence: Ints, row: int, left: int, right: int) -> None:
    """Note what two marks on one concept show. Of each kind of evidence, the strongest counts."""
    kind = EVIDENCE[left >> 5 & 7, right >> 5 & 7]
    evidence[row, kind] = max(evidence[row, kind], (left & FULL) * (right & FULL))


@inner
def _find(heads: Ints, entries: Any, hits: Ints) -> int:
    """List the entries whose nodes are indexed, with no branch, as it could not be predicted."""
    count = np.uint64(0)
    for at in range(len(entries)):
        hits[count, 0] = link = heads[entries[at] >> 8]
        hits[count, 1] = entries[at]
        count += np.uint64(link != 0)
    return long(count)


@inner
def gather(index: NodeIndex, count: int, profile: Any, is_full: bool) -> None:
    """Fill in the evidence on a profile and each of the `count` indexed words."""
    heads, links, evidence, hits = index
    for place in range(count):
        for kind in range(KINDS_OF_EVIDENCE):
            evidence[place, kind] = 0
    for hit in range(_find(heads[0], vector_of(profile, is_full)[0], hits)):
        link, value = np.uint32(hits[hit, 0]), hits[hit, 1] & 255
        while link:
            other = np.uint32(links[link, 1])
            evidence[other >> 8, SHARED] += (other & 255) * value
            link = np.uint32(links[link, 0])
    for hit in range(_find(heads[1], profile.marks[: profile.mark_count], hits)):
        link = np.uint32(hits[hit, 0])
        while link:
            add_evidence(evidence, links[link, 1] >> 8, links[link, 1], hits[hit, 1])
            link = np.uint32(links[link, 0])
