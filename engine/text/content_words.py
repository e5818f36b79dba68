"""Texts and sets as their distinct content words."""

from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, kernel
from semkin.engine.arrays.keys import scrambled, slot_of
from semkin.engine.arrays.tables import Bools, Ints, Longs, Ragged, owners_of, spans
from semkin.engine.text.matcher import Reading
from semkin.engine.text.mentions import DENIAL, DENIED, Mentions, is_neutral
from semkin.engine.text.tokens import STOP_WORD

_FUNCTION_WORD = STOP_WORD | DENIAL


class ContentWords(NamedTuple):
    """Each input's content words. Words with the same senses count once.

    Uncertain findings and those of other people are left out, unless there is nothing else.
    """

    offsets: Longs
    """Input i has words `offsets[i]` to `offsets[i + 1]`, and at least one."""
    mentions: Longs
    """The first mention of each word."""
    keys: Longs
    """Equal for words that are the same, known or not."""
    denied: Bools
    neutral: Bools
    starts: Longs
    ends: Longs
    """Word w has senses `concepts[starts[w]:ends[w]]`."""
    concepts: Ints

    def senses(self, word: int) -> Ints:
        return self.concepts[self.starts[word] : self.ends[word]]

    def stated(self) -> tuple[Longs, Ints]:
        """For each known word that is stated, its input and its commonest sense."""
        present = (self.starts < self.ends) & ~(self.denied | self.neutral)
        inputs = owners_of(self.offsets)[present].astype(np.int64)
        return inputs, self.concepts[self.starts[present]]

    def senses_of(self, chosen: Longs) -> Ragged:
        offsets, places = spans(self.starts[chosen], self.ends[chosen])
        return Ragged(offsets, self.concepts[places])


def content_words(reading: Reading) -> ContentWords:
    return _distinct_words(reading.mentions, reading.offsets)


@inner
def _word_key(mentions: Mentions, mention: int) -> int:
    first, end = mentions.senses[mention], mentions.senses[mention + 1]
    key = mentions.keys[mention] if first == end else 0
    for row in range(first, end):
        key += scrambled(scrambled(mentions.concepts[row] + 1))
    return int(key + (mentions.flags[mention] & DENIED)) or 1


@inner
def _worth(mentions: Mentions, mention: int) -> int:
    if mentions.flags[mention] & _FUNCTION_WORD:
        return 0
    return 1 if is_neutral(mentions, mention) else 2


@kernel
def _distinct_words(mentions: Mentions, offsets: Longs) -> ContentWords:
    inputs, most = len(offsets) - 1, len(mentions.keys)
    table, truths = np.empty((5, most + 1), np.int64), np.empty((2, most), np.bool_)
    out = ContentWords(
        table[0, : inputs + 1], table[1], table[2], truths[0], truths[1], table[3], table[4],
        mentions.concepts,
    )  # fmt: skip
    room = np.empty(4 * most + 4, np.int64)
    out.offsets[0] = size = 0
    for index in range(inputs):
        first, end, slots = offsets[index], offsets[index + 1], 2
        while slots <= 2 * (end - first):
            slots *= 2
        seen = room[:slots]
        seen[:] = 0
        # An input of function words alone keeps them, so that it still equals itself.
        most_worth = 0
        for mention in range(first, end):
            most_worth = max(most_worth, _worth(mentions, mention))
        for mention in range(first, end):
            key, flags = _word_key(mentions, mention), mentions.flags[mention]
            slot = slot_of(seen, key)
            if not seen[slot] and _worth(mentions, mention) == most_worth:
                seen[slot] = out.keys[size] = key
                out.mentions[size], out.denied[size] = mention, flags & DENIED > 0
                out.neutral[size] = is_neutral(mentions, mention)
                out.starts[size] = mentions.senses[mention]
                out.ends[size] = mentions.senses[mention + 1]
                size += 1
        out.offsets[index + 1] = size
    return ContentWords(
        out.offsets, out.mentions[:size], out.keys[:size], out.denied[:size], out.neutral[:size],
        out.starts[:size], out.ends[:size], out.concepts,
    )  # fmt: skip
