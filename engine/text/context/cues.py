"""Cue words, such as "denies" and "mother has": their tables, and a trie that kernels can walk.

docs/annotate.md describes a table's columns. Each language has one in `languages/`.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise, product
from math import prod
from pathlib import Path
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, kernel
from semkin.engine.arrays.keys import empty_slots, joined, slot_of
from semkin.engine.arrays.tables import Ints, Longs
from semkin.engine.errors import InputError, LimitError, offer
from semkin.engine.text.context.layout import AFTER_HYPHEN, BEFORE_COLON, POSSESSIVE
from semkin.engine.text.function_words import base_language
from semkin.engine.text.tokens import NEGATION, STOP_WORD, tokenize

DENIES, DOUBTS, ATTRIBUTES, AFFIRMS, ENDS, CLAUSE, SHIELDS, COPULA, OBSERVATION, PSEUDO = (
    1 << 32 + bit for bit in range(10)
)
FORWARD, BACKWARD, ONE_NAME, ONE_PHRASE, SENTENCE = (1 << 42 + bit for bit in range(5))
"""A cue's role. It lies above a token's flags, so that one integer can hold both."""
SETS_STATUS = DENIES | DOUBTS | ATTRIBUTES
FILLER, CONTINUES, MARKED, TRIGGER = 1, 2, 4, 8
"""In the trie only: a word that a cue may skip; the start of a longer cue; one that needs a mark;
and a word without which a text has no need of the trie."""

EFFECTS = {
    "denied": DENIES,
    "uncertain": DOUBTS,
    "other person": ATTRIBUTES,
    "stated": AFFIRMS,
    "nothing": PSEUDO,
    "end": ENDS,
    "clause": CLAUSE,
    "shield": SHIELDS,
    "copula": COPULA,
    "observation": OBSERVATION,
    "filler": FILLER,
}
DIRECTIONS = {"forward": FORWARD, "backward": BACKWARD, "either": FORWARD | BACKWARD, "answer": 0}
SCOPES = {"list": 0, "name": ONE_NAME, "phrase": ONE_PHRASE, "sentence": SENTENCE}
MOST_PHRASES, LONGEST_CUE = 100_000, 12

_GROUP = re.compile(r"<\w{1,40}>")


class Cue(NamedTuple):
    """A row of a table."""

    cue: str
    effect: str
    direction: str = ""
    scope: str = ""
    place: str = ""
    """Where it was written, for errors."""


class CueTrie(NamedTuple):
    slots: Longs
    """The key of each cue and of its first words. One that needs a mark has that added."""
    roles: Longs


@inner
def role_of(trie: CueTrie, key: int) -> int:
    return int(trie.roles[slot_of(trie.slots, key)])


@inner
def denial_at(trie: CueTrie, keys: Longs, flags: Ints, first: int, end: int) -> tuple[int, int]:
    """The role of a denial that starts with a content word, and the token after it; or role 0."""
    key, found, after = keys[first], 0, first + 1
    for token in range(first, first if flags[first] & STOP_WORD else end):
        key = key if token == first else joined(key, keys[token])
        role = role_of(trie, key)
        if role >= DENIES:
            found, after = role * (role & DENIES > 0), token + 1
        if not role & CONTINUES:
            break
    return found, after


def _choice(cue: Cue, column: str, choices: dict[str, int]) -> int:
    given = " ".join(getattr(cue, column).lower().replace("_", " ").split())
    if given in choices or (not given and column != "effect"):
        return choices[given or next(iter(choices))]
    raise InputError(f"{cue.place}: {given[:40]!r} is no {column}. {offer(given, choices)}")


def _role(cue: Cue) -> int:
    effect = _choice(cue, "effect", EFFECTS)
    reach = _choice(cue, "direction", DIRECTIONS) | _choice(cue, "scope", SCOPES)
    return effect | reach if effect & SETS_STATUS else effect


def _is_group(effect: str) -> bool:
    return _GROUP.fullmatch(effect) is not None


def _members(word: str, cue: Cue, groups: dict[str, list[str]]) -> list[str]:
    if not (group := _GROUP.match(word)):
        return [word]
    if (name := group[0]) not in groups:
        raise InputError(f"{cue.place}: no row has the effect {name}. {offer(name, groups)}")
    return [member + word[group.end() :] for member in groups[name]]


def _phrases(cue: Cue, groups: dict[str, list[str]], room: int) -> list[str]:
    """A cue with each of its alternatives, as in "denies|denied any", and its groups' members."""
    choices = [
        [
            member
            for word in dict.fromkeys(part.split("|"))
            for member in _members(word, cue, groups)
        ]
        for part in cue.cue.lower().split()
    ]
    if prod(map(len, choices)) > room:
        raise LimitError(f"{cue.place}: that makes over {MOST_PHRASES:,} cues. Give fewer.")
    return [" ".join(words) for words in product(*choices)]


def _expanded(cues: Sequence[Cue]) -> list[tuple[str, int, Cue]]:
    groups: dict[str, list[str]] = {}
    rows: list[tuple[str, int, Cue]] = []
    room = MOST_PHRASES
    for cue in sorted(cues, key=lambda cue: not _is_group(cue.effect)):
        phrases = _phrases(cue, groups, room)
        room -= len(phrases)
        if _is_group(cue.effect):
            groups.setdefault(cue.effect.lower(), []).extend(phrases)
        else:
            role = _role(cue)
            rows += [(phrase, role, cue) for phrase in phrases]
    return rows


def _mark(phrase: str) -> int:
    if phrase.endswith(("'s", "’s")):
        return POSSESSIVE
    return BEFORE_COLON if phrase.endswith(":") else AFTER_HYPHEN * phrase.startswith("-")


@kernel
def _fill(
    trie: CueTrie, offsets: Longs, keys: Longs, triggers: Longs, roles: Longs, marks: Longs
) -> None:
    for cue, role in enumerate(roles):
        key = keys[offsets[cue]]
        for token in range(offsets[cue] + 1, offsets[cue + 1] + (marks[cue] != 0)):
            is_mark, slot = token == offsets[cue + 1], slot_of(trie.slots, key)
            trie.slots[slot] = key
            trie.roles[slot] |= MARKED if is_mark else CONTINUES
            key = joined(key, marks[cue] if is_mark else keys[token])
        slot = slot_of(trie.slots, key)
        trie.slots[slot] = key
        # A later row replaces an earlier one, but any word may be a filler too.
        trie.roles[slot] = trie.roles[slot] & (-1 if role == FILLER else DENIES - 1) | role
    for key in triggers:
        slot = slot_of(trie.slots, key)
        trie.slots[slot] = key
        trie.roles[slot] |= TRIGGER


def built_in_cues(language: str) -> Iterable[Cue]:
    for path in Path(__file__).with_name("languages").glob("*.tsv"):
        if path.stem == base_language(language):
            for number, line in enumerate(path.read_text("utf-8").splitlines()[1:], 2):
                if line and not line.startswith("#"):
                    yield Cue(*line.split("\t"))._replace(place=f"{path.name}, row {number}")


@lru_cache(maxsize=16)
def cue_trie(language: str, own: tuple[Cue, ...] = ()) -> CueTrie:
    """A language's cues, and a user's own, which win over them."""
    rows = _expanded([*built_in_cues(language), *own])
    tokens = tokenize([phrase.lstrip("-") for phrase, _, _ in rows], language)
    is_telling = (tokens.flags & (STOP_WORD | NEGATION) != STOP_WORD).tolist()
    triggers = []
    for (_, role, cue), (start, end) in zip(rows, pairwise(tokens.offsets.tolist()), strict=True):
        if not 0 < end - start <= LONGEST_CUE:
            raise InputError(f"{cue.place}: a cue needs 1 to {LONGEST_CUE} words.")
        if role & SETS_STATUS:
            triggers.append(next((at for at in range(start, end) if is_telling[at]), start))
    slots = empty_slots(2 * len(tokens.keys) + len(rows))
    trie = CueTrie(slots, np.zeros_like(slots))
    roles = np.array([role for _, role, _ in rows], np.int64)
    marks = np.array([_mark(phrase) for phrase, _, _ in rows], np.int64)
    _fill(trie, tokens.offsets, tokens.keys, tokens.keys[triggers], roles, marks)
    return trie
