"""An index of names as bags of roots, and what the ontology's own synonyms teach about words.

Where many concepts have two names that differ only in "renal" and "kidney", and few pairs of
concepts differ so, either word can stand for the other in any name. In the same way, a word that
synonyms often just leave out can be left out of any name.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, kernel
from semkin.engine.arrays.keys import empty_slots, scrambled, slot_of
from semkin.engine.arrays.tables import ABSENT, Ints, Longs, Ragged, offsets_of, owners_of
from semkin.engine.data.ontology import Ontology
from semkin.engine.text.loose.vocabulary import NameWords, Vocabulary, may_be_mistyped, roots_of
from semkin.engine.text.loose.word_table import WordTable, word_table
from semkin.engine.text.stems import Stems
from semkin.engine.text.terms import MOST_STEMS, name_weights
from semkin.engine.text.tokens import ALL_CAPS, CONJUNCTION, NEGATION, STOP_WORD, tokenize

Bag = tuple[int, ...]
"""A name's roots, by number and sorted."""

_MOST_RIVALS = 8
_LONGEST_ACRONYM = 6
_NOTHING = -1
_OPTIONAL_COST = 3
"""To drop a word takes more evidence than to swap it, since a bare "lip" is no finding."""


class Evidence(NamedTuple):
    """What it takes to believe that two words are one. `benchmarks.annotation` tries others."""

    least_concepts: int = 5
    least_share: float = 0.7
    """Of the pairs of names that differ only in the two, those that name one concept."""
    least_coverage: float = 0.2
    """Of the concepts that are named with the rarer word, those that have both names."""


class BagTable(NamedTuple):
    slots: Longs
    concepts: Ints
    """By slot."""
    equivalents: Ragged
    """By root: those that can stand for it, the best attested first."""


class LooseNames(NamedTuple):
    words: NameWords
    known: WordTable
    bags: BagTable


@inner
def _named(table: BagTable, key: int) -> int:
    slot = slot_of(table.slots, key)
    return int(table.concepts[slot]) if table.slots[slot] else ABSENT


@inner
def concept_of(table: BagTable, roots: Longs) -> int:
    """The concept that has a name of these roots, or else of all but one and its equivalent."""
    key = 0
    for root in roots:
        if root == ABSENT:
            return ABSENT
        key += scrambled(root + 1)
    found = _named(table, key)
    offsets, equivalents = table.equivalents
    for root in roots:
        for at in range(offsets[root], offsets[root + 1]):
            if found != ABSENT:
                return found
            found = _named(table, key - scrambled(root + 1) + scrambled(equivalents[at] + 1))
    return found


@kernel
def _fill(table: BagTable, offsets: Longs, roots: Longs, concepts: Longs) -> None:
    for bag, concept in enumerate(concepts):
        key = 0
        for at in range(offsets[bag], offsets[bag + 1]):
            key += scrambled(roots[at] + 1)
        slot = slot_of(table.slots, key)
        table.slots[slot], table.concepts[slot] = key, concept


def _without_each(bag: Bag) -> Iterator[tuple[int, Bag]]:
    return ((root, bag[:at] + bag[at + 1 :]) for at, root in enumerate(bag))


def _equivalent_pairs(bags: dict[Bag, int], evidence: Evidence) -> list[tuple[int, int]]:
    """The best attested first. A word that can be left out is paired with `_NOTHING`."""
    settings: dict[int, dict[Bag, int]] = defaultdict(dict, {_NOTHING: bags})
    rivals: dict[tuple[int, Bag], list[int]] = defaultdict(list)
    for bag, concept in bags.items():
        for root, rest in _without_each(bag):
            settings[root][rest] = concept
            rivals[concept, rest].append(root)
    attested: set[tuple[tuple[int, ...], int]] = set()
    for (concept, rest), roots in rivals.items():
        roots = roots[:_MOST_RIVALS] + [_NOTHING] * (bags.get(rest) == concept)
        attested.update((pair, concept) for pair in combinations(sorted(roots), 2))
    pairs = []
    for (a, b), count in sorted(Counter(p for p, _ in attested).items(), key=lambda p: (-p[1], p)):
        if count < evidence.least_concepts:
            break
        few, many = sorted((settings[a], settings[b]), key=len)
        agree = [concept == many[rest] for rest, concept in few.items() if rest in many]
        coverage = count / len({*few.values()})
        is_common = coverage >= evidence.least_coverage * (_OPTIONAL_COST if a == _NOTHING else 1)
        if is_common and sum(agree) >= evidence.least_share * len(agree):
            pairs.append((a, b))
    return pairs


def _table(bags: dict[Bag, int], size: int, evidence: Evidence) -> BagTable:
    pairs = _equivalent_pairs(bags, evidence)
    optional = {root for other, root in pairs if other == _NOTHING}
    shortened = {
        rest: concept
        for bag, concept in reversed(bags.items())
        for root, rest in _without_each(bag)
        if root in optional
    }
    named = {bag: concept for bag, concept in (shortened | bags).items() if len(bag) > 1}
    rows: list[list[int]] = [[] for _ in range(size)]
    for a, b in pairs:
        if a != _NOTHING:
            rows[a].append(b)
            rows[b].append(a)
    equivalents = np.array([root for row in rows for root in row], np.int32)
    slots = empty_slots(2 * len(named))
    table = BagTable(
        slots,
        np.full(len(slots), ABSENT, np.int32),
        Ragged(offsets_of(map(len, rows)), equivalents),
    )
    roots = np.array([root for bag in named for root in bag], np.int64)
    _fill(table, offsets_of(map(len, named)), roots, np.array([*named.values()], np.int64))
    return table


def _content_words(ontology: Ontology) -> Iterator[tuple[list[str], int]]:
    """Each name's, and its concept; labels first. A wordnet lists its own derived words."""
    owners = owners_of(ontology.names.offsets)
    order = np.argsort(-name_weights(ontology), kind="stable")
    order = order[ontology.parts_of_speech[owners[order]] == 0]
    tokens = tokenize([ontology.names.texts[name] for name in order.tolist()], ontology.language)
    words, flags = tokens.words(), tokens.flags.tolist()
    spans = pairwise(tokens.offsets.tolist())
    for (start, end), concept in zip(spans, owners[order].tolist(), strict=True):
        content = [words[at] for at in range(start, end) if not flags[at] & STOP_WORD]
        # Dropping "without", "or" or the A of "vitamin A" would make it another name.
        is_exact = any(
            flags[at] & (NEGATION | CONJUNCTION) or (flags[at] & STOP_WORD and len(words[at]) == 1)
            for at in range(start, end)
        )
        is_acronym = (
            len(content) == 1 and flags[start] & ALL_CAPS and len(content[0]) <= _LONGEST_ACRONYM
        )
        if 0 < len(content) <= MOST_STEMS and not (is_exact or is_acronym):
            yield (content if len(content) > 1 or end - start == 1 else []), concept


def loose_names_of(ontology: Ontology, evidence: Evidence = Evidence()) -> LooseNames:  # noqa: B008
    names = [name for name in _content_words(ontology) if name[0]]
    words = sorted({word for content, _ in names for word in content})
    stems = Stems(ontology.language, ontology.irregular)
    roots = roots_of(words, stems)
    numbers = {root: number for number, root in enumerate(dict.fromkeys(roots))}
    root_of = {word: numbers[root] for word, root in zip(words, roots, strict=True)}
    bags: dict[Bag, int] = {}
    alone: dict[str, int] = {}
    for content, concept in names:
        bags.setdefault(tuple(sorted(root_of[word] for word in content)), concept)
        if len(content) == 1:
            alone.setdefault(content[0], concept)
    defining = {*tokenize([*ontology.definitions], ontology.language).words()} if names else set()
    name_words = NameWords([*numbers], [*filter(may_be_mistyped, words)], alone)
    vocabulary = Vocabulary(name_words, stems, defining.union(words))
    known = word_table(vocabulary, words, stems.of(words)[0], [*defining])
    return LooseNames(name_words, known, _table(bags, len(numbers), evidence))
