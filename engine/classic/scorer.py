"""A classic measure for words, texts and sets, with its reasons."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from semkin.engine.classic.concepts import ConceptMeasure
from semkin.engine.classic.words import (
    BEST_MATCH,
    COMBINATIONS,
    MAX,
    MEAN,
    Model,
    Partners,
    Words,
    score_inputs,
    words_of,
)
from semkin.engine.measure import ConceptRef, Explanation, Input, Match, Settings, Word
from semkin.engine.resources import Resources
from semkin.engine.tables import Floats, Ints, Longs

_FIRST, _SECOND = np.array([0]), np.array([1])


class Encoded(NamedTuple):
    words: Words
    longest: int
    """The most words in any one input."""
    are_concepts: bool
    """Every input is one concept, so input i is `words.concepts[i]`."""


class ClassicScorer:
    def __init__(self, kind: int, resources: Resources, settings: Settings) -> None:
        self.concepts = concepts = ConceptMeasure(kind, resources, settings)
        self._knowledge = resources.ontology
        combination = COMBINATIONS.index(str(settings["combine"]))
        self._model = Model(concepts.hierarchy, concepts.formula, combination, concepts.ceiling)

    def encode(self, inputs: Sequence[Input]) -> Encoded:
        words = words_of(self._knowledge.matcher.read(inputs))
        longest = int((words.offsets[1:] - words.offsets[:-1]).max(initial=0))
        are_concepts = longest == 1 and len(words.concepts) == len(inputs)
        are_concepts = are_concepts and bool(((words.starts < words.ends) & ~words.denied).all())
        return Encoded(words, longest, are_concepts)

    def score(self, lefts: Encoded, rights: Encoded, left: Longs, right: Longs) -> Floats:
        if lefts.are_concepts and rights.are_concepts:
            return self.concepts.score(lefts.words.concepts[left], rights.words.concepts[right])
        found = Partners.room_for(lefts.longest + rights.longest)
        marks = self.concepts.marks
        return score_inputs(self._model, marks, lefts.words, rights.words, left, right, found)

    def unknown(self, inputs: Sequence[Input]) -> list[list[str]]:
        return self._knowledge.matcher.read(inputs).unknown()

    def explain(self, a: Input, b: Input) -> Explanation:
        reading = self._knowledge.matcher.read([a, b])
        words = words_of(reading)
        _, lefts, count = words.offsets.tolist()
        found, marks = Partners.room_for(count), self.concepts.marks
        score = score_inputs(self._model, marks, words, words, _FIRST, _SECOND, found)[0]

        written = [
            replace(
                reading.word(mention, tuple(map(self._knowledge.ref, words.senses(w).tolist()))),
                denied=bool(words.denied[w]),
            )
            for w, mention in enumerate(words.mentions.tolist())
        ]
        shares: dict[tuple[int, int], tuple[float, float]] = {}
        for word, share in enumerate(self._shares(found, lefts).tolist()):
            if share:
                left, right = sorted((word, int(found.partner[word])))
                earlier, _ = shares.get((left, right), (0.0, 0.0))
                shares[left, right] = earlier + share, float(found.best[word])
        matches = [
            Match(written[left], written[right], share, *self._join(words, left, right), best)
            for (left, right), (share, best) in shares.items()
        ]
        notes = [] if score else ["The two share no concept, so there is nothing to go on."]
        notes += self._notes(words, written)
        matches.sort(key=lambda match: -match.share)
        return Explanation(written[:lefts], written[lefts:], matches, notes)

    def _shares(self, found: Partners, lefts: int) -> Floats:
        """The part of the score that each word and its best partner carry."""
        combination, rights = self._model.combination, len(found.best) - lefts
        shares = np.zeros(len(found.best))
        if combination == BEST_MATCH:
            return found.best / np.repeat([2 * lefts, 2 * rights], [lefts, rights])
        if combination == MAX:
            shares[found.best.argmax()] = found.best.max()
        else:
            by_word = found.total / rights if combination == MEAN else found.best
            shares[:lefts] = by_word[:lefts] / lefts
        return shares

    def _join(self, words: Words, left: int, right: int) -> tuple[str, tuple[ConceptRef, ...]]:
        """How two words are related, and their best senses with the ancestor between them."""
        lefts, rights = words.senses(left), words.senses(right)
        if not len(lefts):
            return "same word", ()
        x, y = self._best_senses(lefts, rights)
        ancestor, up, down = self.concepts.joint(x, y) or (x, 0, 0)
        relation = f"shared ancestor, {up} and {down} steps up"
        if ancestor == self.concepts.virtual_root:
            relation = "only the root above all concepts"
        elif x == y:
            relation = "same concept"
        elif not (up and down):
            relation = "one is a kind of the other"
        route = (c for c in dict.fromkeys((x, ancestor, y)) if c != self.concepts.virtual_root)
        return relation, tuple(map(self._knowledge.ref, route))

    def _best_senses(self, lefts: Ints, rights: Ints) -> tuple[int, int]:
        """Of pairs that score the same, the one with the commonest senses."""
        left, right = np.divmod(np.arange(len(lefts) * len(rights)), len(rights))
        best = np.lexsort((left + right, -self.concepts.score(lefts[left], rights[right])))[0]
        return int(lefts[left[best]]), int(rights[right[best]])

    def _notes(self, words: Words, written: list[Word]) -> list[str]:
        outside = self.concepts.hierarchy.outside
        alone = [
            word.text
            for index, word in enumerate(written)
            if word.concepts and outside[words.senses(index)].all()
        ]
        denied = [word.text for word in written if word.denied]
        reasons = {
            "Outside the is-a hierarchy, and so matched only by a synonym": alone,
            "Denied, and so matched only by another denied word": denied,
        }
        notes = [f"{why}: {', '.join(dict.fromkeys(ws))}." for why, ws in reasons.items() if ws]
        if self._model.combination == MEAN and len(written) > 2:
            notes.append("Each share covers all of a word's pairs, of which the best is shown.")
        return notes
