"""Score words and phrases by the snippets that hold them, as Chen et al. do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from semkin.engine.arrays.tables import Floats, Longs
from semkin.engine.data.inputs import Input
from semkin.engine.errors import InputError
from semkin.engine.knowledge.resources import Resources
from semkin.engine.measures.snippets.association import features_of
from semkin.engine.measures.snippets.evidence import (
    SAME_WORDS,
    as_word,
    feature_table,
    scarcity_notes,
    shortened,
    snippet_table,
)
from semkin.engine.measures.snippets.finders import Finder, LiveFinder, QueryPair
from semkin.engine.measures.snippets.queries import Query, identity_of, queries_of
from semkin.engine.measures.snippets.remote import finder_of
from semkin.engine.measures.snippets.samples import QuerySnippets
from semkin.engine.messages import Option
from semkin.engine.scoring.measure import Explanation, Match, Settings

Sides = tuple[QuerySnippets, QuerySnippets]

_MOST_RECURRING = 1000
"""More pairs than this, among fewer inputs, are scored as a matrix is."""


class SnippetScorer(ABC):
    """Scores a pair from the snippets that hold each side as a phrase."""

    least_snippets = 1
    """An input in fewer is reported as unknown."""
    sample_size = 0

    def __init__(self, resources: Resources, settings: Settings) -> None:
        self.finder: Finder
        if resources.snippets and resources.corpus:
            raise InputError(
                "Snippets come from one place. Give ",
                Option("corpus"),
                " or ",
                Option("snippets_from"),
                ".",
            )
        if resources.snippets:
            self.finder = LiveFinder(resources.snippets, int(settings["snippets"]))
        elif resources.corpus:
            self.finder = finder_of(resources.corpus)
        self.fetches_pairs = self.finder.is_remote

    @abstractmethod
    def similarities(self, finder: Finder, pairs: Sequence[QueryPair]) -> Iterable[float]: ...

    @abstractmethod
    def give_reasons(self, pair: QueryPair, sides: Sides, explanation: Explanation) -> str:
        """Add tables and notes, and say in a few words how the two are joined."""

    def encode(self, inputs: Sequence[Input]) -> list[Query]:
        return queries_of(inputs, self.finder.language)

    def score(self, lefts: list[Query], rights: list[Query], left: Longs, right: Longs) -> Floats:
        scores, unlike = np.ones(len(left)), []
        for index, (i, j) in enumerate(zip(left.tolist(), right.tolist(), strict=True)):
            a, b = identity_of(lefts[i]), identity_of(rights[j])
            if a != b:  # One order for both ways round, so that even the rounding is the same.
                unlike.append((index, (lefts[i], rights[j]) if a < b else (rights[j], lefts[i])))
        places, pairs = [index for index, _ in unlike], [pair for _, pair in unlike]
        is_matrix = lefts is not rights or len(pairs) > max(_MOST_RECURRING, len(lefts))
        finder = self.finder.for_matrices() if is_matrix else self.finder
        scores[places] = list(self.similarities(finder, pairs))
        return scores

    def unknown(self, queries: list[Query], /) -> list[list[str]]:
        phrases = list(dict.fromkeys(phrase for query in queries for phrase in query))
        found = zip(phrases, self.finder.sizes(phrases), strict=True)
        scarce = {phrase for phrase, size in found if size < self.least_snippets}
        return [[shortened(p.text) for p in query if p in scarce] for query in queries]

    def explain(self, a: Input, b: Input) -> Explanation:
        first, second = queries_of([a, b], self.finder.language)
        pair = (first, second)
        [sides] = self.finder.sides([pair], self.sample_size)
        explanation = Explanation([as_word(a)], [as_word(b)], notes=scarcity_notes((a, b), sides))
        if identity_of(first) == identity_of(second):
            score, relation = 1.0, SAME_WORDS
        elif all(len(side.holders) for side in sides):
            [score] = self.similarities(self.finder, [pair])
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

    def similarities(self, finder: Finder, pairs: Sequence[QueryPair]) -> Iterable[float]:
        for supports in finder.supports(pairs, self.sample_size):
            yield features_of(supports, self._min_support).similarity()

    def give_reasons(self, pair: QueryPair, sides: Sides, explanation: Explanation) -> str:
        [supports] = self.finder.supports([pair], self.sample_size)
        features = features_of(supports, self._min_support)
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


class CountScorer(SnippetScorer):
    """The paper's baselines, from the snippets that hold a, b and both."""

    def __init__(
        self, formula: Callable[[int, int, int], float], resources: Resources, settings: Settings
    ) -> None:
        super().__init__(resources, settings)
        self._formula = formula

    def similarities(self, finder: Finder, pairs: Sequence[QueryPair]) -> Iterable[float]:
        return (self._formula(a, b, both) if both else 0.0 for a, b, both in finder.counts(pairs))

    def give_reasons(self, pair: QueryPair, sides: Sides, explanation: Explanation) -> str:
        [(a, b, both)] = self.finder.counts([pair])
        explanation.evidence["counts"] = [{"a": a, "b": b, "both": both}]
        if not both:
            explanation.notes.append(
                "No snippet holds both, which is too little evidence that they are unalike. "
                "The measures association and cooccurrence do not need them to meet."
            )
        return f"snippets in common: {both:,}"
