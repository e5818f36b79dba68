"""An ontology's names and ids, normalised into the rows that text is matched against."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from semkin.engine.arrays.keys import keys_of
from semkin.engine.arrays.tables import Ints, Longs, Singles, owners_of
from semkin.engine.data.ontology import Ontology
from semkin.engine.data.terms import LexiconHeader, Terms
from semkin.engine.text.cutting.codes import respellings
from semkin.engine.text.ids import shared_keys
from semkin.engine.text.stems import Stems
from semkin.engine.text.tokens import (
    AFTER_BREAK,
    ALL_CAPS,
    CAPITAL,
    CONJUNCTION,
    NEGATION,
    STOP_WORD,
    Tokens,
    tokenize,
)

WORDS, STEMS, ID = 0, 1, 2
"""A term's form: words in order; stems of its content words in any order; or an id."""

PART_OF_SPEECH, ACRONYM, PUNCTUATED, PROPER = 15, 16, 32, 64
"""Traits: the concept's part of speech, and how the name is written."""
LAYER = 256
"""Traits count, in multiples of this, the ontologies that were named before the term's own."""

MOST_STEMS = 8
_LONGEST_ACRONYM = 8
_NUMERAL = re.compile(r"\d|\b[IVXivx]+[a-c]?\b")
_SYNONYM_WEIGHT, _TRANSLATION_WEIGHT = 0.5, 0.25


def is_stemmed(ontology: Ontology) -> bool:
    """A wordnet lists its derived words itself, so stems would only blur it."""
    return ontology.language != "en" or not ontology.parts_of_speech.all()


def header_of(ontology: Ontology, terms: Terms) -> LexiconHeader:
    words = sum(text.count(" ") + 1 for text in terms.texts)
    irregular = list(ontology.irregular)
    return LexiconHeader(
        ontology.language, is_stemmed(ontology), irregular, len(terms.texts), words
    )


def terms_of(ontology: Ontology) -> Terms:
    names = ontology.names
    written = list(names.texts)
    others = _respelled(written, ontology.language)
    sources = np.array([*range(len(written)), *(name for name, _ in others)], np.int64)
    tokens = tokenize(written + [other for _, other in others], ontology.language)
    words = tokens.words()
    owners = owners_of(names.offsets)[sources]
    traits = _traits(tokens, words, ontology.parts_of_speech[owners].astype(np.int32))
    weights = name_weights(ontology)[sources]

    rows = [(name, WORDS, text) for name, text in enumerate(_spelled(tokens, words)) if text]
    if is_stemmed(ontology):
        rows += _stemmed(tokens, words, traits, Stems(ontology.language, ontology.irregular))
    # A respelling never takes a term from a name, nor repeats one.
    taken = {(form, text) for name, form, text in rows if name < len(written)}
    rows = [row for row in rows if row[0] < len(written) or row[1:] not in taken]
    named = np.array([name for name, _, _ in rows], np.int64)
    ids = [*ontology.ids, *ontology.aliases.ids]
    texts, id_heads = [text for _, _, text in rows], _id_heads(ids, ontology.language)
    return Terms(
        texts + ids,
        np.array([form for _, form, _ in rows] + [ID] * len(ids), np.int32),
        np.concatenate([keys_of([text.partition(" ")[0] for text in texts]), id_heads]),
        np.concatenate([owners[named], np.arange(len(ontology)), ontology.aliases.concepts]).astype(
            np.int32
        ),
        np.concatenate([weights[named], np.ones(len(ids), np.float32)]),
        np.concatenate([traits[named], np.zeros(len(ids), np.int32)]),
    )


def _spelled(tokens: Tokens, words: list[str]) -> list[str]:
    return [" ".join(words[start:end]) for start, end in pairwise(tokens.offsets.tolist())]


def _respelled(names: list[str], language: str) -> list[tuple[int, str]]:
    """Other ways to type the names that have numbers, each with its name's place."""
    places = [name for name, text in enumerate(names) if _NUMERAL.search(text)]
    tokens = tokenize([names[name] for name in places], language)
    found: dict[tuple[int, str], tuple[int, str]] = {}
    for name, spelled in zip(places, _spelled(tokens, tokens.words()), strict=True):
        for other in (*respellings(names[name]), *respellings(spelled)):
            found.setdefault((name, other.lower()), (name, other))
    return list(found.values())


def name_weights(ontology: Ontology) -> Singles:
    names = ontology.names
    unranked = np.full(len(names.ranks), _SYNONYM_WEIGHT)
    unranked[np.diff(names.languages.offsets) > 0] = _TRANSLATION_WEIGHT
    unranked[names.offsets[:-1]] = 1
    by_rank = np.where(names.ranks > 0, 1 / np.maximum(names.ranks, 1), unranked)
    return (names.tagged + by_rank).astype(np.float32)


def _traits(tokens: Tokens, words: list[str], traits: Ints) -> Ints:
    owners, lengths = owners_of(tokens.offsets), np.diff(tokens.offsets)
    is_first = np.arange(len(owners)) == tokens.offsets[owners]
    traits[owners[~is_first & (tokens.flags & AFTER_BREAK > 0)]] |= PUNCTUATED
    traits[
        owners[is_first & (tokens.flags & CAPITAL > 0) & (traits[owners] & PART_OF_SPEECH > 0)]
    ] |= PROPER
    is_short = np.diff(tokens.spellings) - 1 <= _LONGEST_ACRONYM
    in_capitals = tokens.flags & ALL_CAPS > 0
    capitals = np.flatnonzero(in_capitals).tolist()
    in_capitals[capitals] = [words[at].isalpha() for at in capitals]  # HER2 is no word in any case.
    # Where a whole taxonomy is typed in capitals, they mark no acronym.
    if in_capitals.sum() <= 0.8 * len(in_capitals):
        traits[owners[in_capitals & is_short & (lengths[owners] == 1)]] |= ACRONYM
    return traits


def _stemmed(
    tokens: Tokens, words: list[str], traits: Ints, stems: Stems
) -> Iterator[tuple[int, int, str]]:
    distinct = list(dict.fromkeys(words))
    inside, alone = (dict(zip(distinct, kind, strict=True)) for kind in stems.of(distinct))
    flags = tokens.flags.tolist()
    # Dropping "without", "or", ">" or the A of "vitamin A" would make it another name.
    is_letter = (np.diff(tokens.spellings) == 2) & (tokens.flags & STOP_WORD > 0)
    is_letter &= ~np.isin(tokens.keys, keys_of(["%", "°"]))
    exact_only = traits & ACRONYM > 0
    exact_only[
        owners_of(tokens.offsets)[is_letter | (tokens.flags & (NEGATION | CONJUNCTION) > 0)]
    ] = True
    for name, (start, end) in enumerate(pairwise(tokens.offsets.tolist())):
        if exact_only[name]:
            continue
        content = [inside[words[at]] for at in range(start, end) if not flags[at] & STOP_WORD]
        if len(content) == end - start == 1:
            yield name, STEMS, alone[words[start]]
        elif 1 < len(content) <= MOST_STEMS:
            yield name, STEMS, " ".join(sorted(content))


def _id_heads(ids: list[str], language: str) -> Longs:
    """An id with spaces goes under its first word, so that no sentence need be looked up whole."""
    heads = shared_keys(ids)
    spaced = np.flatnonzero([" " in text for text in ids])
    tokens = tokenize([ids[index] for index in spaced], language)
    worded = np.diff(tokens.offsets) > 0
    heads[spaced[worded]] = tokens.keys[tokens.offsets[:-1][worded]]
    return heads
