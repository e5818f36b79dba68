"""A catalogue as `blend` reads it: each distinct word once, and the items that have it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semkin.engine.arrays.kernels import kernel, long
from semkin.engine.arrays.keys import Numbering, joined
from semkin.engine.arrays.sparse import Sparse
from semkin.engine.arrays.tables import (
    Bytes,
    Ints,
    Longs,
    Ragged,
    Singles,
    offsets_of,
    owners_of,
)
from semkin.engine.data.corpus import Corpus
from semkin.engine.data.ontology import NO_CONCEPT
from semkin.engine.knowledge.catalogue import Catalogue, stamp_of
from semkin.engine.knowledge.opened import Opened
from semkin.engine.measures.blend.alignment import WordLists, centroid_share, survey
from semkin.engine.measures.blend.encoder import BlendEncoding, Blender
from semkin.engine.measures.blend.evidence import Profiles, profile_of
from semkin.engine.measures.blend.profiles import PROFILE, RecordArray
from semkin.engine.measures.blend.words import FUNCTION, ID, TERM, WORD


class Outlines(NamedTuple):
    """For each text: its content words, the part of a score that centroids give, and its flags."""

    sizes: Ints
    by_centroid: Singles
    flags: Ints


@dataclass(frozen=True, eq=False)
class Vocabulary:
    word_bytes: Bytes
    fresh_bytes: Bytes
    """A record for each term, and the profiles that the model does not store."""
    terms: Ragged
    """By item: its words, in order."""
    postings: Sparse
    """By term: the items that have it, and its share of each one's weight."""
    outlines: Outlines
    concepts: Ints
    """By term, as from `weighed`."""

    @cached_property
    def words(self) -> RecordArray:
        return self.word_bytes.view(WORD)

    @cached_property
    def fresh(self) -> RecordArray:
        return self.fresh_bytes.view(PROFILE)

    def encoded(self, items: Longs) -> BlendEncoding:
        """What the scorer would make of these items, without reading them again."""
        offsets, terms = self.terms.take(items)
        return BlendEncoding(WordLists(offsets, self.words.take(terms), self.fresh))


@kernel
def outlines_of(lists: WordLists, parameters: RecordArray) -> Outlines:
    count, fit = len(lists.offsets) - 1, parameters[0]
    out = Outlines(
        np.empty(count, np.int32), np.empty(count, np.float32), np.empty(count, np.int32)
    )
    for text in range(count):
        size, length, flags = survey(
            fit, lists.words[lists.offsets[text] : lists.offsets[text + 1]]
        )
        out.sizes[text], out.by_centroid[text], out.flags[text] = (
            size,
            centroid_share(fit, length),
            flags,
        )
    return out


@kernel
def weighed(words: RecordArray, profiles: Profiles) -> tuple[Singles, Ints]:
    """Each word's weight, and its concept if it is an id or a term from outside a wordnet."""
    weights, concepts = np.empty(len(words), np.float32), np.empty(len(words), np.int32)
    for at in range(len(words)):
        word, profile = words[at], profile_of(profiles, words[at])
        weights[at] = word.weight * profile.weight
        is_concept = word.flags & (ID | TERM) and not word.flags & FUNCTION and profile.mark_count
        concepts[at] = profile.marks[0] >> 8 if is_concept else NO_CONCEPT
    return weights, concepts


@kernel
def _digests(rows: NDArray[np.uint32]) -> Longs:
    keys = np.ones(len(rows), np.int64)
    for row in range(len(rows)):
        for value in rows[row]:
            keys[row] = joined(keys[row], long(value))
    return keys


def keys_of_records(records: RecordArray) -> Longs:
    """Equal for records with the same bytes."""
    return _digests(records.view(np.uint32).reshape(len(records), records.itemsize // 4))


def vocabulary_of(
    catalogue: Catalogue, blender: Blender, corpus: Opened[Corpus] | None
) -> Vocabulary:
    return catalogue.derived(
        f"words {stamp_of(corpus)}", Vocabulary, lambda: _read(catalogue, blender)
    )


def _read(catalogue: Catalogue, blender: Blender) -> Vocabulary:
    of_profiles, of_words = Numbering(), Numbering()
    profiles, records, terms, lengths, outlines = bytearray(), bytearray(), [], [], []
    for inputs in catalogue.batches("Indexing"):
        offsets, words, fresh = lists = blender.encode(inputs).lists
        outlines.append(outlines_of(lists, blender.fit.array))
        rows, new = of_profiles.add(keys_of_records(fresh))
        profiles += fresh[new].tobytes()
        is_fresh = words["row"] < 0
        words["row"][is_fresh] = -1 - rows[-1 - words["row"][is_fresh]]
        numbers, new = of_words.add(keys_of_records(words))
        records += words[new].tobytes()
        terms.append(numbers)
        lengths.append(np.diff(offsets))
    words, fresh = np.frombuffer(records, WORD), np.frombuffer(profiles, PROFILE)
    by_item = Ragged(offsets_of(np.concatenate(lengths)), np.concatenate(terms))
    weights, concepts = weighed(words, Profiles(blender.stored, fresh))
    shares = weights[by_item.values]
    shares /= np.add.reduceat(shares, by_item.offsets[:-1])[owners_of(by_item.offsets)]
    postings = Sparse(*by_item, shares).transposed(len(words))
    whole = Outlines(*map(np.concatenate, zip(*outlines, strict=True)))
    return Vocabulary(
        words.view(np.uint8), fresh.view(np.uint8), by_item, postings, whole, concepts
    )
