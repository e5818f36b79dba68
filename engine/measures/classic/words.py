"""Texts and sets as their distinct words, and how the words' scores combine."""

from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, kernel, long
from semkin.engine.arrays.tables import Floats, Longs
from semkin.engine.knowledge.hierarchy import Hierarchy
from semkin.engine.measures.classic.formulas import Formula, Marks, against_marked, mark
from semkin.engine.text.content_words import (
    ContentWords,
)

COMBINATIONS = ("best-match", "one-way", "max", "mean")
BEST_MATCH, ONE_WAY, MAX, MEAN = range(4)


class Partners(NamedTuple):
    """For the words of a pair of inputs, the left one's first."""

    best: Floats
    partner: Longs
    """The place here of the word that gave the best score."""
    total: Floats
    """The sum of the word's scores against every word of the other input."""

    @classmethod
    def room_for(cls, words: int) -> "Partners":
        return cls(np.empty(words), np.empty(words, np.int64), np.zeros(words))


class ClassicModel(NamedTuple):
    hierarchy: Hierarchy
    formula: Formula
    combination: int
    ceiling: float
    """The score of an unknown word with itself."""


@inner
def _score_word(
    model: ClassicModel,
    marks: Marks,
    lefts: ContentWords,
    word: int,
    rights: ContentWords,
    right: int,
    row: Floats,
) -> None:
    """Fill `row` with one word's score against each word of an input, by their best senses."""
    first, end = rights.offsets[right], rights.offsets[right + 1]
    is_unknown = lefts.starts[word] == lefts.ends[word]
    for other in range(first, end):
        is_same = is_unknown and lefts.keys[word] == rights.keys[other]
        row[other - first] = model.ceiling if is_same else 0.0
    for sense in range(lefts.starts[word], lefts.ends[word]):
        x = long(lefts.concepts[sense])
        mark(model.hierarchy, marks, x)
        for other in range(first, end):
            if lefts.denied[word] == rights.denied[other]:
                for other_sense in range(rights.starts[other], rights.ends[other]):
                    y = long(rights.concepts[other_sense])
                    score = against_marked(model.hierarchy, model.formula, marks, x, y)
                    row[other - first] = max(row[other - first], score)


@kernel
def combined(combination: int, found: Partners, lefts: int) -> float:
    """The score of two inputs whose words fill `found`, given how many are the left one's."""
    return _combined(combination, found, lefts, len(found.best) - lefts)


@inner
def _combined(combination: int, found: Partners, lefts: int, rights: int) -> float:
    forwards = backwards = total = best = 0.0
    for word in range(lefts):
        forwards += found.best[word]
        total += found.total[word]
        best = max(best, found.best[word])
    for word in range(lefts, lefts + rights):
        backwards += found.best[word]
    if combination == BEST_MATCH:
        return (forwards / lefts + backwards / rights) / 2
    if combination == ONE_WAY:
        return forwards / lefts
    return best if combination == MAX else total / (lefts * rights)


@inner
def _score_inputs(
    model: ClassicModel, marks: Marks, lefts: ContentWords, left: int, rights: ContentWords,
    right: int,
    found: Partners, row: Floats,
) -> float:  # fmt: skip
    first = lefts.offsets[left]
    size, others = (
        lefts.offsets[left + 1] - first,
        rights.offsets[right + 1] - rights.offsets[right],
    )
    for word in range(size + others):
        found.best[word], found.total[word] = -1.0, 0.0
    for word in range(size):
        _score_word(model, marks, lefts, first + word, rights, right, row)
        for other in range(size, size + others):
            score = row[other - size]
            found.total[word] += score
            if score > found.best[word]:
                found.best[word], found.partner[word] = score, other
            if score > found.best[other]:
                found.best[other], found.partner[other] = score, word
    return _combined(model.combination, found, size, others)


@kernel
def score_inputs(
    model: ClassicModel, marks: Marks, lefts: ContentWords, rights: ContentWords, left: Longs,
    right: Longs,
    found: Partners,
) -> Floats:  # fmt: skip
    """The score of each pair. `found` is left holding the partners of the last pair."""
    scores, row = np.empty(len(left)), np.empty(len(found.best))
    for pair in range(len(left)):
        i, j = left[pair], right[pair]
        scores[pair] = _score_inputs(model, marks, lefts, i, rights, j, found, row)
    return scores
