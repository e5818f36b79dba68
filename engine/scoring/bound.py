"""A measure bound to its settings and datasets."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.tables import Floats, Longs
from semkin.engine.data.inputs import Input, members_of
from semkin.engine.errors import InputError, LimitError
from semkin.engine.knowledge.resources import Resources
from semkin.engine.scoring.batches import as_side, batches_of, numbered, score_pairs
from semkin.engine.scoring.measure import Explanation, Measure, Scorer, Value
from semkin.engine.text.mentions import DENIAL, DENIED
from semkin.engine.text.tokens import NEGATION, tokenize

Given = str | Sequence[str]
"""A text, a concept's id, or a list of those, which is a set."""
Keywords = dict[str, Value | list[str]]
"""Those that give the same scores again: the datasets' names and every setting."""

_FIRST, _SECOND = np.array([0]), np.array([1])
MOST_EXPLAINED = 4_000_000
"""Characters over both sides. An explanation holds an object for every word."""


class Scores(NamedTuple):
    scores: Floats
    """NaN for a pair with a blank side."""
    unknown: list[list[str]]
    """For each pair, the words that the datasets do not know."""


@dataclass
class BoundMeasure:
    measure: Measure
    options: dict[str, Any]
    """Its `Keywords`."""
    resources: Resources
    scorer: Scorer[Any]
    threads: int

    def score_pair(self, a: Input, b: Input) -> tuple[float, Any]:
        """The score, and the two inputs as the scorer encodes them."""
        encoded = self.scorer.encode((a, b))
        return self.scorer.score(encoded, encoded, _FIRST, _SECOND).item(), encoded

    def explain(self, a: Input, b: Input) -> Explanation:
        check_explainable(a, b)
        explanation = self.scorer.explain(a, b)
        if self.measure.heeds_denial or not self._has_denial(a, b):
            return explanation
        note = (
            f'{self.measure.name} ignores denial, and there is one here: "no fever" counts much '
            'as "fever" does. Use blend to tell them apart.'
        )
        return replace(explanation, notes=[*explanation.notes, note])

    def _has_denial(self, *inputs: Input) -> bool:
        if self.measure.needs == "ontology":
            mentions = self.resources.ontology.taxonomy.matcher.read(inputs).mentions
            return bool((mentions.flags & (DENIED | DENIAL)).any())
        corpus = self.resources.corpus
        summary = corpus.origin.dataset.summary if corpus and corpus.origin else {}
        texts = [text for given in inputs for text in members_of(given)]
        return bool((tokenize(texts, str(summary.get("language", "en"))).flags & NEGATION).any())

    def score(self, lefts: Iterable[Given], rights: Iterable[Given]) -> Floats:
        return self._score(*paired(lefts, rights))

    def score_in_detail(self, lefts: Iterable[Given], rights: Iterable[Given]) -> Scores:
        inputs, left, right = paired(lefts, rights)
        unknown: dict[int, list[str]] = defaultdict(list)
        scores = self._score(inputs, left, right, unknown)
        pairs = zip(left.tolist(), right.tolist(), strict=True)
        words = [merged(unknown[i], unknown[j]) for i, j in pairs]
        for place in np.flatnonzero(np.isnan(scores)).tolist():
            words[place] = []
        return Scores(scores, words)

    def _score(
        self,
        inputs: list[Input],
        left: Longs,
        right: Longs,
        unknown: dict[int, list[str]] | None = None,
    ) -> Floats:
        if "" not in inputs:
            return score_pairs(self.scorer, inputs, left, right, self.threads, unknown)
        blank = inputs.index("")
        is_whole = (left != blank) & (right != blank)
        scores = np.full(len(left), np.nan)
        if is_whole.any():
            # No pair that is scored uses the blank's place, so any input can hold it.
            inputs[blank] = inputs[left[is_whole][0]]
            scores[is_whole] = self._score(inputs, left[is_whole], right[is_whole], unknown)
        return scores

    def unknown(self, inputs: Sequence[Input]) -> list[list[str]]:
        """For each input, the words that the datasets do not know."""
        batches = map(self.scorer.encode, filter(None, batches_of(inputs)))
        return [words for encoded in batches for words in self.scorer.unknown(encoded)]


def is_explainable(*sides: Given) -> bool:
    return sum(len(s) if isinstance(s, str) else sum(map(len, s)) for s in sides) <= MOST_EXPLAINED


def check_explainable(*sides: Given) -> None:
    if not is_explainable(*sides):
        raise LimitError(
            f"The two sides have over {MOST_EXPLAINED:,} characters, too many to explain. "
            "Ask for the score alone, or compare them in parts."
        )


def paired(lefts: Iterable[Given], rights: Iterable[Given]) -> tuple[list[Input], Longs, Longs]:
    inputs, (left, right) = numbered(as_side, lefts=lefts, rights=rights)
    if len(left) != len(right):
        raise InputError(
            f"There are {len(left):,} lefts and {len(right):,} rights. Give one of each a pair."
        )
    return inputs, left, right


def unscored_notes(scores: Floats) -> list[str]:
    blank = np.flatnonzero(np.isnan(scores))
    if not len(blank):
        return []
    return [
        f"{len(blank):,} of {len(scores):,} pairs are left without a score for an empty side. "
        f"The first is pair {blank[0] + 1:,}."
    ]


def merged(first: list[str], second: list[str]) -> list[str]:
    return list(dict.fromkeys(first + second)) if first and second else first + second
