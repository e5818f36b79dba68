"""How two concepts' names differ, and how much of that difference can be explained."""

import math
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from semkin.engine.knowledge.ontologies import Knowledge
from semkin.engine.matching.alignment.candidates import AlignedOntology
from semkin.engine.matching.alignment.names import Bag, Naming
from semkin.engine.matching.alignment.substitutions import (
    LONGEST_SUBSTITUTION,
    Precedents,
    Substitutions,
    Thesaurus,
)
from semkin.engine.text.function_words import function_words

_NAME_PAIRS_WEIGHED = 3
_IN_WORDNET, _IN_CONTEXT = 0.85, 0.6
"""How far a word is explained by a synonym, and by the other concept's parents or other names."""
_CONTEXT_STEPS, _FEW_CONCEPTS = 3, 200
_LEAST_SPELLING, _SHARED_START = 0.75, 4


class Wording(NamedTuple):
    """Of the two names that agree best. Each figure is from 0 to 1."""

    same_label: float = 0
    same_name: float = 0
    by_synonyms: float = 0
    least_cover: float = 1
    most_cover: float = 1
    """The share of a name's words, by rarity, that the other name has or explains."""
    one_unexplained: float = 0
    both_unexplained: float = 0
    """The word that is least explained: in either name, and in each of them."""
    implied: float = 0
    """Whether each word is explained, or is among the other concept's ancestors and other names."""
    contained: float = 0
    rare_core: float = 0
    """How few other concepts are named by the words that the two share, and one more."""
    same_before: float = 0
    distinct_before: float = 0
    unpaired_before: float = 0
    """The `Precedents` of the words that differ."""


class Wordings:
    def __init__(
        self, source: AlignedOntology, target: AlignedOntology, anchors: dict[int, int],
        english: Knowledge | None,
    ) -> None:  # fmt: skip
        self._source, self._target = source, target
        self._denials = {"non", *function_words(target.ontology.language).negations}
        self._substitutions = Substitutions(source.namings, target.namings, anchors)
        every = [*source.namings, *target.namings]
        self._thesaurus = Thesaurus(english, (t for own in every for p in own for t in _parts(p)))
        self._fullness = len(every) / (len(every) + _FEW_CONCEPTS)
        """Among a few concepts, all words are rare."""
        uses = Counter(stem for own in every for stem in {s for p in own for s in p.stems})
        self._rarity = {stem: math.log(2 + len(every) / count) for stem, count in uses.items()}

    def of(self, left: int, right: int) -> tuple[Wording, str] | None:
        """The figures, and the same in words. None if the closest names contradict each other."""
        here, there = self._source.namings[left], self._target.namings[right]
        pairs = [
            ((i > 0) / 2 + (j > 0) / 2, a, b)
            for (i, a), (j, b) in product(enumerate(here), enumerate(there))
        ]
        if same := [pair for pair in pairs if _are_equal(*pair[1:])]:
            synonyms, a, b = min(same, key=lambda pair: pair[0])
            if synonyms:
                return Wording(0, 1, synonyms), f'both are named "{a.text}"'
            return Wording(1, 1), "same label" if a.letters == b.letters else "same words"
        pairs.sort(key=lambda pair: -self._overlap(*pair[1:]))
        if self._contradict(*pairs[0][1:]):
            return None
        contexts = _context(self._source, left), _context(self._target, right)
        _, a, b = pairs[0]
        if self._adds_head(a, b, contexts[1]) or self._adds_head(b, a, contexts[0]):
            return None
        return max(
            (self._weighed(*pair, *contexts) for pair in pairs[:_NAME_PAIRS_WEIGHED]),
            key=lambda found: found[0].least_cover + found[0].most_cover,
        )

    def _overlap(self, a: Naming, b: Naming) -> float:
        if self._thesaurus.are_alike(" ".join(a.words), " ".join(b.words)):
            return 1
        return len(a.bag & b.bag) / len(a.bag | b.bag)

    def _contradict(self, a: Naming, b: Naming) -> bool:
        """By their numbers, by a denial, or by opposite words."""
        if all(any(stem[:1].isdigit() for stem in own) for own in (a.bag - b.bag, b.bag - a.bag)):
            return True
        these, those = _extra(a, b).values(), _extra(b, a).values()
        if not (these and those):
            return not self._denials.isdisjoint([*these, *those])
        return any(self._thesaurus.are_opposed(*words) for words in product(these, those))

    def _adds_head(self, longer: Naming, shorter: Naming, around: set[str]) -> bool:
        """Whether added words make another thing, as "filter" does after "coffee machine".

        Not if the new head is around the shorter name, or is a word that names often leave out.
        """
        if _extra(shorter, longer):
            return False
        added, head = _extra(longer, shorter), longer.head()
        if head not in (added[stem] for stem in added.keys() - around):
            return False
        before = self._precedents(frozenset(added), frozenset(), frozenset(shorter.stems))
        is_habit = before.same + before.unpaired > before.distinct
        return not is_habit and self._thesaurus.are_other_things(head, shorter.head())

    def _weighed(
        self, synonyms: float, a: Naming, b: Naming, around_a: set[str], around_b: set[str]
    ) -> tuple[Wording, str]:
        these, those = _extra(a, b), _extra(b, a)
        this, that = " ".join(these.values()), " ".join(those.values())
        shared = frozenset(a.stems).intersection(b.stems)
        before = self._precedents(frozenset(these), frozenset(those), shared)
        are_alike = self._thesaurus.are_alike
        in_wordnet = are_alike(this, that) or are_alike(" ".join(a.words), " ".join(b.words))
        whole = max(before.same, _IN_WORDNET * in_wordnet * (1 - before.distinct))
        if this and this.replace(" ", "") == that.replace(" ", ""):
            whole = 1
        covers, worst, is_implied = [], [], True
        sides = (a, these, those, around_b), (b, those, these, around_a)
        for naming, own, others, around in sides:
            doubts = {
                stem: 1 - max(whole, self._explained(stem, word, others))
                for stem, word in own.items()
            }
            is_implied &= all(doubt < 0.5 or stem in around for stem, doubt in doubts.items())
            doubts |= {stem: min(doubts[stem], 1 - _IN_CONTEXT) for stem in own.keys() & around}
            lost = sum(self._rarity[stem] * doubt for stem, doubt in doubts.items())
            covers.append(1 - lost / sum(map(self._rarity.__getitem__, naming.stems)))
            worst.append(max(doubts.values(), default=0))
        wording = Wording(
            by_synonyms=synonyms,
            least_cover=min(covers),
            most_cover=max(covers),
            one_unexplained=max(worst),
            both_unexplained=min(worst),
            implied=is_implied,
            contained=not (this and that),
            rare_core=self._fullness * bool(shared) / max(1, self._substitutions.crowd(shared) - 1),
            same_before=before.same,
            distinct_before=before.distinct,
            unpaired_before=before.unpaired,
        )
        if not (this or that):
            return wording, "same words, but for a repeat"
        only = f'only the {"source" if this else "target"} has "{this or that}"'
        return wording, f"{this} ~ {that}" if this and that else only

    def _precedents(self, these: Bag, those: Bag, shared: Bag) -> Precedents:
        """Beside one word, a change may be harmless that elsewhere is not."""
        if these == those:
            return Precedents()
        changes = [(these, those)]
        if max(len(these), len(those)) < LONGEST_SUBSTITUTION:
            changes += [(these | {stem}, those | {stem}) for stem in sorted(shared)]
        found = (self._substitutions.precedents(*change) for change in changes)
        return max(
            filter(any, found), key=lambda p: p.same + p.unpaired - p.distinct, default=Precedents()
        )

    def _explained(self, stem: str, word: str, others: dict[str, str]) -> float:
        """By a word that only the other name has, or as one that is often left out."""
        own, precedents = frozenset([stem]), self._substitutions.precedents
        best = precedents(own, frozenset()).same
        for other, written in others.items():
            before = precedents(own, frozenset([other])) if other != stem else Precedents()
            likeness = max(
                _spelling(word, written), _IN_WORDNET * self._thesaurus.are_alike(word, written)
            )
            best = max(best, before.same, likeness * (1 - before.distinct))
        return best


def _are_equal(a: Naming, b: Naming) -> bool:
    return a.letters == b.letters or a.bag == b.bag


def _parts(naming: Naming) -> Iterator[str]:
    words = naming.words
    yield " ".join(words)
    for start, size in product(range(len(words)), range(1, LONGEST_SUBSTITUTION + 1)):
        yield " ".join(words[start : start + size])


def _extra(naming: Naming, other: Naming) -> dict[str, str]:
    """The stems that the other lacks, each with its word. Two lone words differ as wholes."""
    shared = other.stems if len(naming.stems) + len(other.stems) > 2 else ()
    return {s: word for s, word in zip(naming.stems, naming.words, strict=True) if s not in shared}


def _context(side: AlignedOntology, concept: int) -> set[str]:
    above = [
        side.namings[other][0]
        for other, n in side.outline.above[concept].items()
        if n <= _CONTEXT_STEPS
    ]
    return {stem for naming in (*side.namings[concept], *above) for stem in naming.stems}


@lru_cache(1 << 16)
def _spelling(a: str, b: str) -> float:
    """Only for words that start alike: a prefix more often turns the meaning than not."""
    shorter = min(len(a), len(b))
    if a[0] != b[0] or a[0].isdigit():
        return 0
    if shorter < _SHARED_START:
        return _LEAST_SPELLING * (shorter == 1)  # An initial
    likeness = SequenceMatcher(None, a, b).ratio()
    start = max(_SHARED_START, shorter - 2)
    if a[:start] == b[:start]:
        return max(likeness, _LEAST_SPELLING)
    return likeness if likeness >= _LEAST_SPELLING else 0
