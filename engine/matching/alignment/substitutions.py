"""Whether some words can stand for others, by the two ontologies' own usage and by WordNet."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence, Set
from typing import NamedTuple

import numpy as np

from semkin.engine.data.ontology import NOUN, Ontology, Relations
from semkin.engine.knowledge.ontologies import Knowledge
from semkin.engine.matching.alignment.names import Bag, Naming
from semkin.engine.progress import track

LONGEST_SUBSTITUTION, _LONGEST_LEARNED = 2, 10
_SOURCE, _TARGET = 1, 2
_SAME_IDEA, _OPPOSED = ("pertains_to", "derived_from"), ("antonym_of",)
_THING = "physical entity"
_MOST_SENSES = 6
_TEXTS_A_STEP = 20_000


class Precedents(NamedTuple):
    """Of the pairs of names that differ in just some words, the shares that name..."""

    same: float = 0
    """One concept, as "car door" and "auto door" may."""
    distinct: float = 0
    """Two concepts of one ontology, as "red wine" and "white wine" do."""
    unpaired: float = 0
    """A concept of each ontology, both still free. Many of those suggest a habit of naming."""


class Substitutions:
    """Unlike the ranking's substitutes, these count the cases against, and words left out."""

    def __init__(
        self,
        source: Sequence[list[Naming]],
        target: Sequence[list[Naming]],
        anchors: dict[int, int],
    ) -> None:
        partners = {len(source) + right: left for left, right in anchors.items()}
        self._sides = [_SOURCE | _TARGET * (left in anchors) for left in range(len(source))]
        self._sides += [_TARGET] * len(target)
        self._frames: dict[Bag, dict[int, tuple[int, ...]]] = defaultdict(dict)
        """For some words, the hash of the rest of each name that has them, and its concepts."""
        self._crowds: Counter[int] = Counter()
        self._known: dict[tuple[Bag, Bag], Precedents] = {}
        for number, namings in enumerate(track([*source, *target], "Learning substitutions")):
            for naming in namings:
                if len(naming.stems) <= _LONGEST_LEARNED:
                    self._learn(naming.stems, partners.get(number, number))

    def _learn(self, stems: tuple[str, ...], concept: int) -> None:
        whole, sizes = frozenset(stems), range(LONGEST_SUBSTITUTION + 1)
        for part in {frozenset(stems[at : at + n]) for n in sizes for at in range(len(stems))}:
            if rest := whole - part:
                frames, frame = self._frames[part], hash(rest)
                if concept not in (known := frames.get(frame, ())):
                    frames[frame] = (*known[:3], concept)
                    self._crowds[frame] += len(part) < 2

    def crowd(self, shared: Bag) -> int:
        """About how many concepts are named by these words and at most one more."""
        return self._crowds[hash(shared)]

    def precedents(self, these: Bag, those: Bag) -> Precedents:
        if these not in self._frames or those not in self._frames:
            return Precedents()
        if (these, those) not in self._known:
            here, there = self._frames[these], self._frames[those]
            same = distinct = unpaired = 0
            for frame in here.keys() & there.keys():
                lefts, rights = here[frame], there[frame]
                if any(concept in rights for concept in lefts):
                    same += 1
                elif any(self._sides[a] & self._sides[b] for a in lefts for b in rights):
                    distinct += 1
                else:
                    unpaired += 1
            decided, others = same + distinct + 1, max(0, unpaired - 1)
            found = Precedents(same / decided, distinct / decided, others / (others + distinct + 2))
            self._known[these, those] = found
        return self._known[these, those]


class Thesaurus:
    """WordNet's senses of some words and phrases."""

    def __init__(self, english: Knowledge | None, texts: Iterable[str]) -> None:
        self._senses: dict[str, Set[int]] = {}
        """The commonest first."""
        self._english = english
        self._same_idea, self._antonyms = _links(english, _SAME_IDEA), _links(english, _OPPOSED)
        if english is None:
            return
        listed = sorted({_THING, *filter(str.strip, texts)})
        for start in track(range(0, len(listed), _TEXTS_A_STEP), "Reading names", every=1):
            step = listed[start : start + _TEXTS_A_STEP]
            reading = english.matcher.read(step)
            for at in np.flatnonzero(np.diff(reading.offsets) == 1).tolist():
                if senses := reading.senses(reading.offsets[at])[:_MOST_SENSES].tolist():
                    self._senses[step[at]] = dict.fromkeys(senses).keys()

    def are_alike(self, this: str, that: str) -> bool:
        """Synonyms, or one idea in two parts of speech, as "solar" and "sun" are."""
        here, there = self._senses.get(this), self._senses.get(that)
        return bool(here and there and (here & there or _joins(self._same_idea, here, there)))

    def are_opposed(self, this: str, that: str) -> bool:
        here, there = self._senses.get(this), self._senses.get(that)
        return bool(here and there and not here & there and _joins(self._antonyms, here, there))

    def are_other_things(self, this: str, that: str) -> bool:
        """Two physical things, of which neither is a kind of the other, as a femur is of bone."""
        here, there = self._senses.get(this), self._senses.get(that)
        if not (self._english and here and there):
            return False
        whole = self._english.whole
        for senses in (here, there):
            nouns = [sense for sense in senses if whole.parts_of_speech[sense] & NOUN]
            if _kinds(whole, nouns[:1]).isdisjoint(self._senses.get(_THING, ())):
                return False
        return not (_kinds(whole, here) & there or _kinds(whole, there) & here)


def _kinds(english: Ontology, senses: Iterable[int]) -> set[int]:
    """The senses and their ancestors."""
    found, new = set(senses), set(senses)
    while new := {up for own in new for up in english.parents.row(own).tolist()} - found:
        found |= new
    return found


def _links(english: Knowledge | None, relations: tuple[str, ...]) -> dict[int, list[int]]:
    """By concept, those that these relations join it to, either way."""

    def collect(edges: Relations) -> dict[int, list[int]]:
        kept = np.isin(edges.kinds, [k for k, name in enumerate(edges.names) if name in relations])
        links = defaultdict(list)
        for a, b in zip(edges.sources[kept].tolist(), edges.targets[kept].tolist(), strict=True):
            links[a].append(b)
            links[b].append(a)
        return dict(links)

    if english is None:
        return {}
    return english.once(f"links {relations}", lambda: collect(english.whole.relations))


def _joins(links: dict[int, list[int]], here: Set[int], there: Set[int]) -> bool:
    return any(not there.isdisjoint(links.get(sense, ())) for sense in here)
