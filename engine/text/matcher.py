"""From raw inputs to the concepts that they mention."""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple, cast

import numpy as np

from semkin.engine.arrays.kernels import kernel
from semkin.engine.arrays.keys import keys_of
from semkin.engine.arrays.tables import Bools, Ints, Longs, offsets_of
from semkin.engine.data.inputs import ConceptRef, Input, Word, members_of
from semkin.engine.data.terms import LexiconHeader
from semkin.engine.errors import InputError
from semkin.engine.text.context.cues import CueTrie, cue_trie
from semkin.engine.text.context.layout import read_layout
from semkin.engine.text.context.marking import mark_context, status_of
from semkin.engine.text.ids import listed_ids
from semkin.engine.text.lexicon import Lexicon
from semkin.engine.text.longest_names import find_mentions
from semkin.engine.text.mentions import (
    DENIAL,
    DENIED,
    IS_ID,
    WHOLE_TEXT,
    Mentions,
    StemKeys,
)
from semkin.engine.text.stems import Stems
from semkin.engine.text.tokens import NUMBER, STOP_WORD, Tokens, tokenize
from semkin.engine.text.word_cache import WordCache

LONGEST_NAME = 64

_END = 1 << 62
_NO_STEMS = StemKeys(np.empty(0, np.int64), np.empty(0, np.int64))


class Reading(NamedTuple):
    """A batch of inputs, read. A set counts as one text for each of its members."""

    texts: Sequence[str]
    members: Longs | None
    """Input i has texts `members[i]` to `members[i + 1]`. None when no input is a set."""
    tokens: Tokens
    marks: Ints
    """By token, as from `read_layout`."""
    mentions: Mentions
    offsets: Longs
    """Input i has mentions `offsets[i]` to `offsets[i + 1]`."""

    def senses(self, mention: int) -> Ints:
        rows = self.mentions.senses
        return self.mentions.concepts[rows[mention] : rows[mention + 1]]

    def word(self, mention: int, concepts: tuple[ConceptRef, ...] = ()) -> Word:
        """A mention as it was written, with its span in its input."""
        [(_, index, start, end, shift)] = self._runs(np.array([mention]), np.array([mention]))
        text, flags = self.texts[index][start:end], int(self.mentions.flags[mention])
        denied = flags & DENIED > 0
        return Word(text, start + shift, end + shift, concepts, denied, status_of(flags))

    def spans(self, firsts: Longs, lasts: Longs) -> list[tuple[int, int, int]]:
        """The input and characters of each run of mentions."""
        runs = self._runs(firsts, lasts)
        return [(given, start + shift, end + shift) for given, _, start, end, shift in runs]

    def _runs(self, firsts: Longs, lasts: Longs) -> Iterator[tuple[int, int, int, int, int]]:
        """Each one's input, its text, its span there, and where that text starts in the input."""
        members = self.members
        starts = None if members is None else offsets_of(self.tokens.source.lengths + 1)
        for (given, index, start, _), (*_, end) in zip(
            self._places(firsts), self._places(lasts), strict=True
        ):
            if end == _END:
                text = self.texts[index]
                start, end = len(text) - len(text.lstrip()), len(text.rstrip())
            if starts is None or members is None:
                yield given, index, start, end, 0
            else:
                yield given, index, start, end, int(starts[index] - starts[members[given]])

    def written(self, mentions: Longs) -> list[list[str]]:
        """For each input, those of these mentions that are in it, as written and each once."""
        found: list[dict[str, None]] = [{} for _ in range(len(self.offsets) - 1)]
        if len(mentions):
            for given, text, start, end in self._places(mentions):
                found[given][self.texts[text][start:end].strip()] = None
        return [list(words) for words in found]

    def _places(self, mentions: Longs) -> list[list[int]]:
        found, tokens = self.mentions, self.tokens
        spans = (found.flags, found.tokens, tokens.starts, tokens.ends)
        return cast(
            list[list[int]], _places(mentions, self.offsets, found.offsets, *spans).tolist()
        )

    def unknown(self) -> list[list[str]]:
        """For each input, the words that name no concept, less function words."""
        is_unknown = self.mentions.senses[1:] == self.mentions.senses[:-1]
        return self.written(np.flatnonzero(is_unknown & self.is_content()))

    def are_ids(self) -> Bools:
        """For each text."""
        return self.mentions.flags[self.mentions.offsets[:-1]] & IS_ID > 0

    def is_content(self) -> Bools:
        return ~(self.mentions.flags & (STOP_WORD | DENIAL)).astype(np.bool_)


@kernel
def _places(
    mentions: Longs, inputs: Longs, texts: Longs, flags: Ints, tokens: Longs, starts: Ints,
    ends: Ints,
) -> Longs:  # fmt: skip
    """Each mention's input, its text, and its first and last character there."""
    places = np.empty((len(mentions), 4), np.int64)
    for row, mention in enumerate(mentions):
        is_whole = flags[mention] & WHOLE_TEXT
        places[row, 0] = np.searchsorted(inputs, mention, "right") - 1
        places[row, 1] = np.searchsorted(texts, mention, "right") - 1
        places[row, 2] = 0 if is_whole else starts[tokens[mention]]
        places[row, 3] = _END if is_whole else ends[tokens[mention + 1] - 1]
    return places


class Matcher:
    def __init__(self, lexicon: Lexicon, header: LexiconHeader) -> None:
        self.lexicon = lexicon
        self.language = header.language
        self._stems = None
        if header.stemmed:
            stems = Stems(header.language, header.irregular)
            # A number is its own stem.
            self._stems = WordCache(lambda words: _stem_rows(stems, words), NUMBER)

    def read(self, inputs: Sequence[Input], longest: int = LONGEST_NAME) -> Reading:
        """Match names of up to `longest` words. A text that lists ids is read as their set."""
        cues = cue_trie(self.language)
        reading = self.find_names(inputs, cues, longest)
        found = reading.mentions
        mark_context(cues, reading.tokens, reading.marks, found.offsets, found.tokens, found.flags)
        return reading

    def find_names(
        self, inputs: Sequence[Input], cues: CueTrie, longest: int = LONGEST_NAME
    ) -> Reading:
        """As `read`, but no mention has a status yet."""
        reading = self._read(inputs, cues, longest)
        if not len(reading.tokens.id_lists) or not (sets := self._listed_sets(reading, cues)):
            return reading
        return self._read([_with_sets(given, sets) for given in inputs], cues, longest)

    def _listed_sets(self, reading: Reading, cues: CueTrie) -> dict[str, tuple[str, ...]]:
        """Lists that have a known id, and nothing else but ids that may be mistyped."""
        places = reading.tokens.id_lists
        texts = [reading.texts[at] for at in places[~reading.are_ids()[places]].tolist()]
        lists = {text: listed_ids(text) for text in texts}
        members = list({member for members in lists.values() for member in members})
        known = set(compress(members, self._read(members, cues, 1).are_ids()))
        return {
            text: own
            for text, own in lists.items()
            if known.intersection(own) and all(id in known or ":" in id or "_" in id for id in own)
        }

    def _read(self, inputs: Sequence[Input], cues: CueTrie, longest: int) -> Reading:
        texts, members = _flattened(inputs)
        tokens = tokenize(texts, self.language)
        marks, stems = read_layout(tokens), self._stem_keys(tokens)
        self._prepare(texts, tokens, stems)
        mentions, obsolete = find_mentions(self.lexicon, tokens, stems, cues, longest)
        if obsolete >= 0:
            raise InputError(
                f"{texts[obsolete].strip()} is obsolete and has no replacement. Use a current id."
            )
        offsets = mentions.offsets if members is None else mentions.offsets[members]
        return Reading(texts, members, tokens, marks, mentions, offsets)

    def _prepare(self, texts: Sequence[str], tokens: Tokens, stems: StemKeys) -> None:
        """A chance to add the terms that a batch needs."""

    def _stem_keys(self, tokens: Tokens) -> StemKeys:
        if self._stems is None:
            return _NO_STEMS
        keys = self._stems.of(tokens)
        return StemKeys(keys[0], keys[1])


def _stem_rows(stems: Stems, words: list[str]) -> Longs:
    inside, alone = stems.of(words)
    return keys_of(inside + alone).reshape(2, -1).T


def _with_sets(given: Input, sets: dict[str, tuple[str, ...]]) -> Input:
    return tuple(member for text in members_of(given) for member in sets.get(text, (text,)))


def _flattened(inputs: Sequence[Input]) -> tuple[Sequence[str], Longs | None]:
    if tuple not in map(type, inputs):
        return cast(Sequence[str], inputs), None
    sets = [(given,) if isinstance(given, str) else given for given in inputs]
    return [member for members in sets for member in members], offsets_of(map(len, sets))
