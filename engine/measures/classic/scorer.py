"""A classic measure for words, texts and sets, with its reasons."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.tables import Floats, Ints, Longs
from semkin.engine.data.inputs import ConceptRef, Input, Word, members_of
from semkin.engine.knowledge.information import model_for
from semkin.engine.knowledge.lineages import fetched_hierarchy
from semkin.engine.knowledge.ontologies import Knowledge, Taxonomy
from semkin.engine.knowledge.resources import Resources
from semkin.engine.measures.classic.concepts import ConceptMeasure, uses_information
from semkin.engine.measures.classic.partners import best_partners
from semkin.engine.measures.classic.words import (
    BEST_MATCH,
    COMBINATIONS,
    MAX,
    MEAN,
    ClassicModel,
    Partners,
    combined,
    score_inputs,
)
from semkin.engine.scoring.measure import Explanation, Match, Settings
from semkin.engine.text.content_words import ContentWords, content_words
from semkin.engine.text.matcher import Reading

_MOST_PAIRS_OF_WORDS = 10_000
"""Past this, searching for each word's partner is quicker than trying every pair."""
_MOST_CHARACTERS_FETCHED = 20_000


class ClassicEncoding(NamedTuple):
    words: ContentWords
    longest: int
    """The most words in any one input."""
    are_concepts: bool
    """Every input is one concept, so input i is `words.concepts[i]`."""
    reading: Reading


class ClassicScorer:
    def __init__(self, kind: int, resources: Resources, settings: Settings) -> None:
        self._kind, self._resources, self._settings = kind, resources, settings
        self._knowledge = resources.ontology
        # An index encodes while it holds this lock, so a second one could deadlock.
        self._lock = self._knowledge.lock
        self.combination = COMBINATIONS.index(str(settings["combine"]))
        self._tables: Knowledge | None = None
        # Of all that information content may count, a store keeps only descendants.
        if uses_information(kind) and model_for(resources, str(settings["ic"])) != "seco":
            self._use(self._knowledge)

    @property
    def concepts(self) -> ConceptMeasure:
        """Over the whole ontology."""
        if self._tables is not self._knowledge:
            with self._lock:
                self._use(self._knowledge)
        return self._measure

    def _use(self, tables: Knowledge) -> None:
        if tables is not self._tables:
            resources = replace(self._resources, knowledge=tables)
            self._measure = measure = ConceptMeasure(self._kind, resources, self._settings)
            self._model = ClassicModel(
                measure.hierarchy, measure.formula, self.combination, measure.ceiling
            )
            self._tables = tables

    def _read(self, inputs: Sequence[Input]) -> tuple[Taxonomy, Reading, ContentWords]:
        """A small batch fetches its own ancestors, where the whole ontology is not at hand."""
        knowledge = self._knowledge
        if self._tables is not knowledge:
            with self._lock:
                size = sum(len(text) for given in inputs for text in members_of(given))
                may_fetch = self._tables is not knowledge and size <= _MOST_CHARACTERS_FETCHED
                if may_fetch and (fetched := fetched_hierarchy(knowledge)):
                    reading = knowledge.taxonomy.matcher.read(inputs)
                    words = content_words(reading)
                    self._use(fetched.above(words.concepts))
                    return knowledge.taxonomy, reading, words
                self._use(knowledge)
        reading = knowledge.matcher.read(inputs)
        return knowledge, reading, content_words(reading)

    def encode(self, inputs: Sequence[Input]) -> ClassicEncoding:
        _, reading, words = self._read(inputs)
        longest = int((words.offsets[1:] - words.offsets[:-1]).max(initial=0))
        are_concepts = longest == 1 and len(words.concepts) == len(inputs)
        are_concepts = are_concepts and bool(((words.starts < words.ends) & ~words.denied).all())
        return ClassicEncoding(words, longest, are_concepts, reading)

    def score(
        self, lefts: ClassicEncoding, rights: ClassicEncoding, left: Longs, right: Longs
    ) -> Floats:
        if lefts.are_concepts and rights.are_concepts:
            return self._measure.score(lefts.words.concepts[left], rights.words.concepts[right])
        if not self._is_long(lefts.longest * rights.longest):
            return self._score_short(lefts, rights, left, right)
        sizes = np.diff(lefts.words.offsets)[left]
        is_long = self._is_long(sizes * np.diff(rights.words.offsets)[right])
        scores = np.empty(len(left))
        scores[~is_long] = self._score_short(lefts, rights, left[~is_long], right[~is_long])
        for pair in np.flatnonzero(is_long).tolist():
            found = self._partners(lefts.words, left[pair], rights.words, right[pair])
            scores[pair] = combined(self._model.combination, found, sizes[pair])
        return scores

    def _is_long(self, pairs_of_words: Any) -> Any:
        """A mean needs every pair of words, however many they are."""
        return (pairs_of_words > _MOST_PAIRS_OF_WORDS) & (self._model.combination != MEAN)

    def _score_short(
        self, lefts: ClassicEncoding, rights: ClassicEncoding, left: Longs, right: Longs
    ) -> Floats:
        found, marks = Partners.room_for(lefts.longest + rights.longest), self._measure.marks
        return score_inputs(self._model, marks, lefts.words, rights.words, left, right, found)

    def _partners(
        self, lefts: ContentWords, left: int, rights: ContentWords, right: int
    ) -> Partners:
        model, marks = self._model, self._measure.marks
        ours, theirs = np.arange(*lefts.offsets[left:][:2]), np.arange(*rights.offsets[right:][:2])
        size, found = len(ours), Partners.room_for(len(ours) + len(theirs))
        if self._is_long(size * len(theirs)):
            found.best[:size], partners = best_partners(model, marks, lefts, ours, rights, theirs)
            found.partner[:size] = partners - theirs[0] + size
            found.best[size:], partners = best_partners(model, marks, rights, theirs, lefts, ours)
            found.partner[size:] = partners - ours[0]
        else:
            score_inputs(model, marks, lefts, rights, np.array([left]), np.array([right]), found)
        return found

    def unknown(self, encoded: ClassicEncoding) -> list[list[str]]:
        return encoded.reading.unknown()

    def explain(self, a: Input, b: Input) -> Explanation:
        taxonomy, reading, words = self._read([a, b])
        lefts, found = int(words.offsets[1]), self._partners(words, 0, words, 1)
        written = [
            replace(
                reading.word(mention, tuple(map(taxonomy.ref, words.senses(w).tolist()))),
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
            Match(
                written[left],
                written[right],
                share,
                *self._join(taxonomy, words, left, right),
                best,
            )
            for (left, right), (share, best) in shares.items()
        ]
        notes = [] if matches else ["The two share no concept, so there is nothing to go on."]
        notes += self._notes(words, written)
        matches.sort(key=lambda match: -match.share)
        return Explanation(written[:lefts], written[lefts:], matches, notes)

    def _shares(self, found: Partners, lefts: int) -> Floats:
        """The part of the score that each word and its best partner carry."""
        combination, rights = self._model.combination, len(found.best) - lefts
        shares = np.zeros(len(found.best))
        if combination == BEST_MATCH:
            shares[:] = found.best / np.repeat([2 * lefts, 2 * rights], [lefts, rights])
        elif combination == MAX:
            shares[found.best.argmax()] = found.best.max()
        else:
            by_word = found.total / rights if combination == MEAN else found.best
            shares[:lefts] = by_word[:lefts] / lefts
        return shares

    def _join(
        self, taxonomy: Taxonomy, words: ContentWords, left: int, right: int
    ) -> tuple[str, tuple[ConceptRef, ...]]:
        """How two words are related, and their best senses with the ancestor between them."""
        lefts, rights = words.senses(left), words.senses(right)
        if not len(lefts):
            return "same word", ()
        x, y = self._best_senses(lefts, rights)
        ancestor, up, down = self._measure.joint(x, y) or (x, 0, 0)
        relation = f"shared ancestor, {up} and {down} steps up"
        if ancestor == self._measure.virtual_root:
            relation = "only the root above all concepts"
        elif x == y:
            relation = "same concept"
        elif not (up and down):
            relation = "one is a kind of the other"
        route = (c for c in dict.fromkeys((x, ancestor, y)) if c != self._measure.virtual_root)
        return relation, tuple(map(taxonomy.ref, route))

    def _best_senses(self, lefts: Ints, rights: Ints) -> tuple[int, int]:
        """Of pairs that score the same, the one with the commonest senses."""
        left, right = np.divmod(np.arange(len(lefts) * len(rights)), len(rights))
        best = np.lexsort((left + right, -self._measure.score(lefts[left], rights[right])))[0]
        return int(lefts[left[best]]), int(rights[right[best]])

    def _notes(self, words: ContentWords, written: list[Word]) -> list[str]:
        outside = self._measure.hierarchy.outside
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
