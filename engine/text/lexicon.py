"""A hash table from terms to their senses, which can be filled at once or a batch at a time."""

from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, kernel, prefetch
from semkin.engine.arrays.keys import (
    claim_slots,
    empty_slots,
    extended,
    first_slot,
    joined,
    key_of,
    keys_of,
    scrambled,
    slot_of,
)
from semkin.engine.arrays.tables import Bools, Ints, Longs, Singles, offsets_of
from semkin.engine.data.ontology import PARTS_OF_SPEECH
from semkin.engine.data.terms import LexiconHeader, Terms
from semkin.engine.text.english import SUFFIX_RULES
from semkin.engine.text.ids import shared_keys
from semkin.engine.text.terms import ID, PART_OF_SPEECH, PUNCTUATED, STEMS, WORDS
from semkin.engine.text.tokens import Tokens

MOST_FORMS = 8

_S = ord("s")
_ENDINGS = np.array([[*map(ord, ending.ljust(4, "\0"))] for ending, _, _ in SUFFIX_RULES])
_BASE_ENDINGS = np.array([[*map(ord, base.ljust(4, "\0"))] for _, base, _ in SUFFIX_RULES])
_ENDING_LENGTHS = np.array([len(ending) for ending, _, _ in SUFFIX_RULES])
_LAST_LETTERS = tuple(sorted({ord(ending[-1]) for ending, _, _ in SUFFIX_RULES}))
_RULE_PARTS = np.array([parts for _, _, parts in SUFFIX_RULES])


class Senses(NamedTuple):
    """The fields of `Terms`. One term's rows are together, the commonest first."""

    concepts: Ints
    weights: Singles
    traits: Ints


class Irregulars(NamedTuple):
    """Keys of irregular forms, sorted, and of their bases, between two blank rows."""

    forms: Longs
    bases: Longs
    parts_of_speech: Ints


class Lexicon(NamedTuple):
    slots: Longs
    starts: Ints
    counts: Ints
    """By slot: the rows of `senses` for that key."""
    continues: Bools
    """By slot: whether a longer name starts with these words."""
    irregular_rows: Ints
    senses: Senses
    irregulars: Irregulars


@inner
def with_stem(bag: int, stem: int) -> int:
    """The key of a bag of stems with one more. Addition ignores their order."""
    return (bag & 0x3FFFFFFFFFFFFFFF) + (scrambled(stem ^ STEMS) & 0xFFFFFFFFFFFFFF)


@inner
def _id_key(text_key: int) -> int:
    return scrambled(text_key ^ ID)


@inner
def slot_of_id(lexicon: Lexicon, tokens: Tokens, text: int) -> int:
    """The slot of the id that a whole text is. It has no senses if the text is no id."""
    slot = slot_of(lexicon.slots, _id_key(tokens.text_keys[text]))
    if lexicon.counts[slot] or tokens.id_keys[text] == tokens.text_keys[text]:
        return slot
    return slot_of(lexicon.slots, _id_key(tokens.id_keys[text]))


@inner
def fetch_ahead(lexicon: Lexicon, keys: Longs) -> None:
    """Matching waits mostly for memory, so ask at once for all that some words will need."""
    for at in range(len(keys)):
        slot = first_slot(lexicon.slots, keys[at])
        prefetch(lexicon.slots, slot)
        prefetch(lexicon.starts, slot)
        prefetch(lexicon.counts, slot)
        prefetch(lexicon.continues, slot)
        prefetch(lexicon.irregular_rows, slot)
        prefetch(lexicon.slots, first_slot(lexicon.slots, joined(keys[at - 1], keys[at])))
    for at in range(len(keys)):
        row = lexicon.starts[slot_of(lexicon.slots, keys[at])]
        prefetch(lexicon.senses.concepts, row)
        prefetch(lexicon.senses.weights, row)
        prefetch(lexicon.senses.traits, row)


@inner
def base_forms(lexicon: Lexicon, tokens: Tokens, token: int, keys: Longs, parts: Longs) -> int:
    """List a word as written, then each word that it may be an inflection of, and count them.

    `parts` gets the parts of speech that inflect so, and 0 for the word as written.
    """
    keys[0], parts[0] = tokens.keys[token], 0
    count, listed = 1, 0
    irregulars = lexicon.irregulars
    row = lexicon.irregular_rows[slot_of(lexicon.slots, keys[0])]
    while irregulars.forms[row] == keys[0] and count < MOST_FORMS:
        keys[count], parts[count] = irregulars.bases[row], irregulars.parts_of_speech[row]
        listed |= parts[count]
        count += keys[count] != keys[0]
        row += 1

    letters, start, end = tokens.letters, tokens.spellings[token], tokens.spellings[token + 1] - 1
    for rule in range(len(_ENDINGS) if letters[end - 1] in _LAST_LETTERS else 0):
        cut = end - _ENDING_LENGTHS[rule]
        at = cut
        while start + 2 <= at < end and letters[at] == _ENDINGS[rule, at - cut]:
            at += 1
        if at < end or count == MOST_FORMS or (cut == end - 1 and letters[cut - 1] == _S):
            continue
        key = key_of(letters, start, cut)
        for at in range(_BASE_ENDINGS.shape[1]):
            if _BASE_ENDINGS[rule, at]:
                key = extended(key, _BASE_ENDINGS[rule, at])
        # A listed exception replaces the rules, which would make "bed" the past of "be".
        keys[count], parts[count] = key, _RULE_PARTS[rule] & ~listed
        count += parts[count] != 0
    return count


@kernel
def _claim_terms(lexicon: Lexicon, words: Longs, offsets: Longs, forms: Ints) -> Longs:
    """Give each term a slot, and mark the first words of longer names."""
    places = np.empty(len(forms), np.int64)
    for term, form in enumerate(forms):
        key = words[offsets[term]]
        if form != WORDS:
            key = _id_key(key) if form == ID else with_stem(0, key)
        for at in range(offsets[term] + 1, offsets[term + 1]):
            if form == WORDS:
                slot = slot_of(lexicon.slots, key)
                lexicon.slots[slot], lexicon.continues[slot] = key, True
            key = joined(key, words[at]) if form == WORDS else with_stem(key, words[at])
        places[term] = slot_of(lexicon.slots, key)
        lexicon.slots[places[term]] = key
    return places


def empty_lexicon(header: LexiconHeader) -> Lexicon:
    """Room for all of an ontology's terms."""
    rows = [row.split("\t") for row in header.irregular]
    forms, bases = (keys_of([row[field] for row in rows]) for field in (0, 1))
    parts = np.array([PARTS_OF_SPEECH[row[2]] for row in rows], np.int32)
    order = np.argsort(forms, kind="stable")
    irregulars = Irregulars(
        np.pad(forms[order], 1), np.pad(bases[order], 1), np.pad(parts[order], 1)
    )

    slots = empty_slots(header.words + len(rows))
    starts, counts, irregular_rows = (np.zeros(len(slots), np.int32) for _ in range(3))
    distinct, first_rows = np.unique(forms[order], return_index=True)
    irregular_rows[claim_slots(slots, distinct)] = first_rows + 1
    senses = Senses(
        np.zeros(header.rows, np.int32),
        np.zeros(header.rows, np.float32),
        np.zeros(header.rows, np.int32),
    )
    continues = np.zeros(len(slots), np.bool_)
    return Lexicon(slots, starts, counts, continues, irregular_rows, senses, irregulars)


def _id_keys(ids: list[str]) -> Longs:
    """Ids that differ only as one id's spellings do must each be written exactly."""
    exact, shared = keys_of(ids), shared_keys(ids)
    _, firsts, groups = np.unique(shared, return_index=True, return_inverse=True)
    return np.where(np.isin(groups, groups[exact != exact[firsts[groups]]]), exact, shared)


def add_terms(lexicon: Lexicon, terms: Terms, used: int) -> None:
    """Add all the terms of some heads, after the `used` rows of those added before.

    Nothing moves, so other threads may go on matching the heads that are already there.
    """
    forms = terms.forms.tolist()
    pieces = [
        [text] if form == ID else text.split(" ")
        for text, form in zip(terms.texts, forms, strict=True)
    ]
    words = keys_of([word for piece in pieces for word in piece])
    offsets, ids = offsets_of(map(len, pieces)), np.flatnonzero(terms.forms == ID)
    words[offsets[ids]] = _id_keys([terms.texts[row] for row in ids.tolist()])
    places = _claim_terms(lexicon, words, offsets, terms.forms)
    # A concept may spell one term in several ways. The plainest stands for them all.
    order = np.lexsort((terms.traits ^ PUNCTUATED, terms.concepts, places))
    senses = places[order] << 32 | terms.concepts[order].astype(np.uint32)
    firsts = np.flatnonzero(np.diff(senses, prepend=-1))
    weights = np.maximum.reduceat(terms.weights[order], firsts)
    kept = order[firsts]
    places, concepts, traits = places[kept], terms.concepts[kept], terms.traits[kept]

    order = np.lexsort((concepts, traits & PART_OF_SPEECH, -weights, places))
    rows = slice(used, used + len(order))
    lexicon.senses.concepts[rows] = concepts[order]
    lexicon.senses.weights[rows] = weights[order]
    lexicon.senses.traits[rows] = traits[order]
    slots, starts, counts = np.unique(places[order], return_index=True, return_counts=True)
    lexicon.starts[slots] = used + starts
    lexicon.counts[slots] = counts
