"""Measures that need snippets and no ontology (Chen et al., and PPMI vectors)."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from semkin.engine.corpus.association import Features, features_of, own_words
from semkin.engine.corpus.evidence import (
    as_text,
    as_word,
    feature_table,
    scarcity_notes,
    snippet_table,
)
from semkin.engine.corpus.finders import Finder, LiveFinder, Pair, finder_of, in_both
from semkin.engine.corpus.model import ABSENT
from semkin.engine.corpus.queries import Query, identity_of, queries_of
from semkin.engine.corpus.samples import Side
from semkin.engine.corpus.vectors import vectors_of
from semkin.engine.errors import InputError
from semkin.engine.measure import Explanation, Input, Match, Measure, Setting, Settings, Word
from semkin.engine.resources import Resources
from semkin.engine.tables import Floats, Longs
from semkin.engine.text.tokens import STOP_WORD, Tokens, tokenize

Sides = tuple[Side, Side]

SNIPPETS = 100
MOST_SNIPPETS = 1_000_000
_SNIPPETS_A_BATCH = 25_000
_PAIRS_A_PRODUCT = 4096
_MOST_WORDS_EXPLAINED = 1000
_SAME = "the same words"


class SnippetScorer(ABC):
    """Scores a pair from the snippets that hold each side as a phrase."""

    least_snippets = 1
    """An input in fewer is reported as unknown."""
    sample_size = 0

    def __init__(self, resources: Resources, settings: Settings) -> None:
        self.finder: Finder
        if resources.snippets and resources.corpus:
            raise InputError("Snippets come from one place. Give --corpus or --snippets-from.")
        if resources.snippets:
            self.finder = LiveFinder(resources.snippets, int(settings["snippets"]))
        elif resources.corpus:
            self.finder = finder_of(resources.corpus)

    @abstractmethod
    def similarity(self, pair: Pair, sides: Sides) -> float: ...

    @abstractmethod
    def give_reasons(self, pair: Pair, sides: Sides, explanation: Explanation) -> str:
        """Add tables and notes, and say in a few words how the two are joined."""

    def encode(self, inputs: Sequence[Input]) -> list[Query]:
        return queries_of(inputs)

    def score(self, lefts: list[Query], rights: list[Query], left: Longs, right: Longs) -> Floats:
        scores, unlike = np.ones(len(left)), []
        for index, (i, j) in enumerate(zip(left.tolist(), right.tolist(), strict=True)):
            a, b = identity_of(lefts[i]), identity_of(rights[j])
            if a != b:  # One order for both ways round, so that even the rounding is the same.
                unlike.append((index, (lefts[i], rights[j]) if a < b else (rights[j], lefts[i])))
        step = max(1, _SNIPPETS_A_BATCH // max(self.sample_size, SNIPPETS))
        for start in range(0, len(unlike), step):
            batch = unlike[start : start + step]
            found = self.finder.sides([pair for _, pair in batch], self.sample_size)
            for (index, pair), sides in zip(batch, found, strict=True):
                scores[index] = self.similarity(pair, sides)
        return scores

    def unknown(self, inputs: Sequence[Input]) -> list[list[str]]:
        queries = queries_of(inputs)
        phrases = list(dict.fromkeys(phrase for query in queries for phrase in query))
        found = zip(phrases, self.finder.holders([(phrase,) for phrase in phrases]), strict=True)
        scarce = {phrase for phrase, holders in found if len(holders) < self.least_snippets}
        return [[phrase.text for phrase in query if phrase in scarce] for query in queries]

    def explain(self, a: Input, b: Input) -> Explanation:
        first, second = queries_of([a, b])
        pair = (first, second)
        [sides] = self.finder.sides([pair], self.sample_size)
        explanation = Explanation([as_word(a)], [as_word(b)], notes=scarcity_notes((a, b), sides))
        if identity_of(first) == identity_of(second):
            score, relation = 1.0, _SAME
        elif all(len(side.holders) for side in sides):
            score = self.similarity(pair, sides)
            relation = self.give_reasons(pair, sides, explanation)
        else:
            score, relation = 0.0, ""
        if score:
            explanation.matches.append(Match(as_word(a), as_word(b), score, relation))
        explanation.evidence["snippets"] = snippet_table(self.finder, pair, sides)
        return explanation


class AssociationScorer(SnippetScorer):
    least_snippets = 2

    def __init__(self, resources: Resources, settings: Settings) -> None:
        super().__init__(resources, settings)
        self.sample_size = int(settings["snippets"])
        self._min_support = float(settings["min_support"])

    def similarity(self, pair: Pair, sides: Sides) -> float:
        return self._features(pair, sides).similarity()

    def give_reasons(self, pair: Pair, sides: Sides, explanation: Explanation) -> str:
        features = self._features(pair, sides)
        explanation.evidence["features"] = feature_table(self.finder, pair, sides, features)
        explanation.notes.append(
            f"The sample has {features.snippets:,} snippets, and {len(features.words):,} features "
            f"with a support of {features.threshold:,} or more."
        )
        shared = np.count_nonzero(features.a * features.b)
        if not features.lengths():
            explanation.notes.append(
                "Too little evidence: a side has no feature. Lower min_support, or add snippets."
            )
        elif not shared:
            explanation.notes.append("No feature occurs with both.")
        return f"features in common: {shared:,}"

    def _features(self, pair: Pair, sides: Sides) -> Features:
        return features_of(*sides, own_words(*pair), self._min_support)


class CountScorer(SnippetScorer):
    """The paper's baselines, from the snippets that hold a, b and both."""

    def __init__(
        self, formula: Callable[[int, int, int], float], resources: Resources, settings: Settings
    ) -> None:
        super().__init__(resources, settings)
        self._formula = formula

    def similarity(self, pair: Pair, sides: Sides) -> float:
        a, b, both = self._counts(sides)
        return self._formula(a, b, both) if both else 0.0

    def give_reasons(self, pair: Pair, sides: Sides, explanation: Explanation) -> str:
        a, b, both = self._counts(sides)
        explanation.evidence["counts"] = [{"a": a, "b": b, "both": both}]
        if not both:
            explanation.notes.append(
                "No snippet holds both, which is too little evidence that they are unalike. "
                "The measures association and cooccurrence do not need them to meet."
            )
        return f"snippets in common: {both:,}"

    @staticmethod
    def _counts(sides: Sides) -> tuple[int, int, int]:
        a, b = (side.holders for side in sides)
        return len(a), len(b), len(in_both(a, b))


class _Vectors(NamedTuple):
    vectors: Floats
    identities: Longs


class CooccurrenceScorer:
    """The cosine of word vectors. A longer text's vector is the sum of its words'."""

    def __init__(self, resources: Resources, settings: Settings) -> None:
        if resources.corpus is None or resources.snippets:
            raise InputError(
                "cooccurrence needs a whole corpus, not live snippets. Make one with "
                "`semkin load corpus --snippets-from`, or use --measure association."
            )
        self._corpus = resources.corpus
        self._vectors = vectors_of(resources.corpus)

    def encode(self, inputs: Sequence[Input]) -> _Vectors:
        identities = [hash(tuple(identity_of(query))) for query in queries_of(inputs)]
        return _Vectors(self._vectors.of_texts(self._tokens(inputs)), np.array(identities))

    def score(self, lefts: _Vectors, rights: _Vectors, left: Longs, right: Longs) -> Floats:
        cosines = np.empty(len(left))
        for start in range(0, len(left), _PAIRS_A_PRODUCT):
            part = slice(start, start + _PAIRS_A_PRODUCT)
            a, b = lefts.vectors[left[part]], rights.vectors[right[part]]
            cosines[part] = np.einsum("ij,ij->i", a, b)
        cosines[cosines < 1e-7] = 0  # Single-precision vectors that are at right angles.
        cosines[(cosines > 1) | (lefts.identities[left] == rights.identities[right])] = 1
        return cosines

    def unknown(self, inputs: Sequence[Input]) -> list[list[str]]:
        tokens = self._tokens(inputs)
        known = self._vectors.rows_of(tokens.keys) != ABSENT
        is_content = tokens.flags & STOP_WORD == 0
        unknown = []
        for given, span in zip(inputs, pairwise(tokens.offsets.tolist()), strict=True):
            own, text = np.arange(*span), as_text(given)
            if is_content[own].any():
                own = own[is_content[own] & ~known[own]]
            words = (_word(text, tokens, token).text for token in own.tolist())
            unknown.append(list(dict.fromkeys(words)) if span[0] < span[1] else [text])
        return unknown

    def explain(self, a: Input, b: Input) -> Explanation:
        encoded = self.encode([a, b])
        [score] = self.score(encoded, encoded, np.array([0]), np.array([1])).tolist()
        (lefts, weights, left_vectors), (rights, _, right_vectors) = map(self._known_words, (a, b))
        explanation = Explanation(lefts, rights)
        if unknown := [word for words in self.unknown([a, b]) for word in words]:
            explanation.notes.append(
                f"Too little evidence for a vector: {', '.join(dict.fromkeys(unknown[:20]))}. "
                "It takes a content word that meets another in two snippets or more."
            )
        if encoded.identities[0] == encoded.identities[1]:
            explanation.matches.append(Match(as_word(a), as_word(b), 1.0, _SAME))
        elif score:
            shares = weights * (left_vectors @ encoded.vectors[1])
            shares *= score / shares.sum()
            partners = right_vectors[:_MOST_WORDS_EXPLAINED]
            for index in np.argsort(-shares, kind="stable").tolist():
                cosines = partners @ left_vectors[index]
                partner, best = rights[cosines.argmax()], float(cosines.max().clip(0, 1))
                share = float(shares[index])
                explanation.matches.append(
                    Match(lefts[index], partner, share, "keep the same company", similarity=best)
                )
        elif lefts and rights:
            explanation.notes.append("The two keep different company.")
        if explanation.matches and (first := explanation.matches[0]).left and first.right:
            self._add_evidence(first.left, first.right, explanation)
        return explanation

    def _add_evidence(self, a: Word, b: Word, explanation: Explanation) -> None:
        """The snippets of the strongest match, and the words that both sides are seen with."""
        finder, (first, second) = finder_of(self._corpus), queries_of([a.text, b.text])
        pair = (first, second)
        [sides] = finder.sides([pair], SNIPPETS)
        features = feature_table(finder, pair, sides, features_of(*sides, own_words(*pair), 1))
        explanation.evidence["features"] = [row for row in features if row.pop("share")]
        explanation.evidence["snippets"] = snippet_table(finder, pair, sides)
        if all(len(side.holders) for side in sides):
            explanation.notes.extend(scarcity_notes((a.text, b.text), sides))

    def _known_words(self, given: Input) -> tuple[list[Word], Floats, Floats]:
        """Each word that has a vector, at its first place, with its whole weight and its vector."""
        tokens, text = self._tokens([given]), as_text(given)
        rows = self._vectors.rows_of(tokens.keys)
        distinct, firsts, places = np.unique(rows, return_index=True, return_inverse=True)
        weights = np.bincount(places, self._vectors.shares(tokens))
        order = np.argsort(firsts)
        order = order[distinct[order] != ABSENT]
        words = [_word(text, tokens, token) for token in firsts[order].tolist()]
        return words, weights[order], self._vectors.matrix[distinct[order]].astype(np.float64)

    def _tokens(self, inputs: Sequence[Input]) -> Tokens:
        return tokenize(list(map(as_text, inputs)), self._vectors.language)


def _word(text: str, tokens: Tokens, token: int) -> Word:
    start, end = int(tokens.starts[token]), int(tokens.ends[token])
    return Word(text[start:end], start, end)


def _snippets_setting(meaning: str) -> Setting:
    return Setting("snippets", SNIPPETS, meaning, low=1, high=MOST_SNIPPETS)


def _baseline(name: str, summary: str, formula: Callable[[int, int, int], float]) -> Measure:
    settings = (_snippets_setting("With live snippets, the results to fetch for each side"),)
    return Measure(name, summary, partial(CountScorer, formula), settings, needs="corpus")


MEASURES = (
    Measure(
        "association",
        "Chen et al.'s cosine of association rules' confidences, for words and phrases",
        AssociationScorer,
        (
            _snippets_setting("The most snippets to take for each side"),
            Setting("min_support", 1.0, "A feature's least snippets, or below 1 its least share"),
        ),
        needs="corpus",
    ),
    Measure(
        "cooccurrence",
        "The cosine of word vectors made from co-occurrence counts",
        CooccurrenceScorer,
        needs="corpus",
    ),
    _baseline(
        "jaccard", "Snippets with both, over those with either", lambda a, b, n: n / (a + b - n)
    ),
    _baseline(
        "dice", "Snippets with both, over the mean of each side's", lambda a, b, n: 2 * n / (a + b)
    ),
    _baseline(
        "overlap", "Snippets with both, over the rarer side's", lambda a, b, n: n / min(a, b)
    ),
)
