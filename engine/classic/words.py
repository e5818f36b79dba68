"""Texts and sets as their distinct words, and how the words' scores combine."""

from typing import NamedTuple

import numpy as np

from semkin.engine.classic.formulas import Formula, Marks, against_marked, mark
from semkin.engine.classic.hierarchy import Hierarchy
from semkin.engine.kernels import inner, kernel, long
from semkin.engine.tables import Bools, Floats, Ints, Longs, Ragged, owners_of, spans
from semkin.engine.text.keys import scrambled, slot_of
from semkin.engine.text.matcher import Reading
from semkin.engine.text.mentions import DENIAL, DENIED, Mentions
from semkin.engine.text.tokens import STOP_WORD

COMBINATIONS = ("best-match", "one-way", "max", "mean")
BEST_MATCH, ONE_WAY, MAX, MEAN = range(4)

_FUNCTION_WORD = STOP_WORD | DENIAL


class Words(NamedTuple):
    """Each input's content words. Words with the same senses count once."""

    offsets: Longs
    """Input i has words `offsets[i]` to `offsets[i + 1]`, and at least one."""
    mentions: Longs
    """The first mention of each word."""
    keys: Longs
    """Equal for words that are the same, known or not."""
    denied: Bools
    starts: Longs
    ends: Longs
    """Word w has senses `concepts[starts[w]:ends[w]]`."""
    concepts: Ints

    def senses(self, word: int) -> Ints:
        return self.concepts[self.starts[word] : self.ends[word]]

    def stated(self) -> tuple[Longs, Ints]:
        """For each known word that is not denied, its input and its commonest sense."""
        present = (self.starts < self.ends) & ~self.denied
        inputs = owners_of(self.offsets)[present].astype(np.int64)
        return inputs, self.concepts[self.starts[present]]

    def senses_of(self, chosen: Longs) -> Ragged:
        offsets, places = spans(self.starts[chosen], self.ends[chosen])
        return Ragged(offsets, self.concepts[places])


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


class Model(NamedTuple):
    hierarchy: Hierarchy
    formula: Formula
    combination: int
    ceiling: float
    """The score of an unknown word with itself."""


def words_of(reading: Reading) -> Words:
    return _distinct_words(reading.mentions, reading.offsets)


@inner
def _word_key(mentions: Mentions, mention: int) -> int:
    first, end = mentions.senses[mention], mentions.senses[mention + 1]
    key = mentions.keys[mention] if first == end else 0
    for row in range(first, end):
        key += scrambled(scrambled(mentions.concepts[row] + 1))
    return int(key + (mentions.flags[mention] & DENIED)) or 1


@kernel
def _distinct_words(mentions: Mentions, offsets: Longs) -> Words:
    inputs, most = len(offsets) - 1, len(mentions.keys)
    table, denied = np.empty((5, most + 1), np.int64), np.empty(most, np.bool_)
    out = Words(
        table[0, : inputs + 1], table[1], table[2], denied, table[3], table[4], mentions.concepts
    )
    room = np.empty(4 * most + 4, np.int64)
    out.offsets[0] = size = 0
    for index in range(inputs):
        first, end, slots, dropped = offsets[index], offsets[index + 1], 2, 0
        while slots <= 2 * (end - first):
            slots *= 2
        seen = room[:slots]
        seen[:] = 0
        # An input of function words alone keeps them, so that it still equals itself.
        for mention in range(first, end):
            dropped |= 0 if mentions.flags[mention] & _FUNCTION_WORD else _FUNCTION_WORD
        for mention in range(first, end):
            key, flags = _word_key(mentions, mention), mentions.flags[mention]
            slot = slot_of(seen, key)
            if not (seen[slot] or flags & dropped):
                seen[slot] = out.keys[size] = key
                out.mentions[size], out.denied[size] = mention, flags & DENIED > 0
                out.starts[size] = mentions.senses[mention]
                out.ends[size] = mentions.senses[mention + 1]
                size += 1
        out.offsets[index + 1] = size
    return Words(
        out.offsets, out.mentions[:size], out.keys[:size], denied[:size], out.starts[:size],
        out.ends[:size], out.concepts,
    )  # fmt: skip


@inner
def _score_word(
    model: Model, marks: Marks, lefts: Words, word: int, rights: Words, right: int, row: Floats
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
    model: Model, marks: Marks, lefts: Words, left: int, rights: Words, right: int,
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
    model: Model, marks: Marks, lefts: Words, rights: Words, left: Longs, right: Longs,
    found: Partners,
) -> Floats:  # fmt: skip
    """The score of each pair. `found` is left holding the partners of the last pair."""
    scores, row = np.empty(len(left)), np.empty(len(found.best))
    for pair in range(len(left)):
        i, j = left[pair], right[pair]
        scores[pair] = _score_inputs(model, marks, lefts, i, rights, j, found, row)
    return scores
