"""Pretrained vectors of parts of words. A word is the sum of its pieces, and a text of its words.

They are wordllama's, whose vocabulary is cut by byte-pair encoding (Sennrich et al. 2016).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semkin.engine.arrays.kernels import inner, kernel, long
from semkin.engine.arrays.keys import Codes, claim_slots, empty_slots, key_of, keys_of, slot_of
from semkin.engine.arrays.tables import Ints, Longs, Ragged, Singles
from semkin.engine.text.tokens import Tokens, tokenize

DIMENSIONS = 256
MOST_LETTERS = 48
"""Of a longer word only the start is read, as cutting it takes quadratic time."""

_OPENING, _LAST_LATIN = "▁", ord("z")
_NO_PIECE = 2**31 - 1


class PretrainedVectors(NamedTuple):
    slots: Longs
    pieces: Ints
    """A hash table of pieces, numbered in the order in which they merge. One that opens a word has
    its letters' key plus 1."""
    rows: NDArray[np.int8]
    scales: Singles
    """A piece's vector is its row times its scale. Pieces that say little have short vectors."""

    @classmethod
    def of(
        cls, vocabulary: list[str], rows: NDArray[np.int8], scales: Singles
    ) -> "PretrainedVectors":
        keys = keys_of([piece.removeprefix(_OPENING) for piece in vocabulary])
        keys += np.array([piece.startswith(_OPENING) for piece in vocabulary])
        slots = empty_slots(len(keys))
        pieces = np.full(len(slots), _NO_PIECE, np.int32)
        pieces[claim_slots(slots, keys)] = np.arange(len(keys))
        return cls(slots, pieces, rows, scales)

    def of_spans(self, tokens: Tokens, offsets: Longs, weights: Singles | None = None) -> Singles:
        """Row i is the sum of tokens `offsets[i]` to `offsets[i + 1]`, each times its weight.

        `tokens.offsets` gives texts, and a reading's `mentions.tokens` gives its words.
        """
        weights = np.ones(len(tokens.keys), np.float32) if weights is None else weights
        return _sums(self, pieces_of(self, tokens), offsets, weights)

    def of_texts(self, texts: Sequence[str]) -> Singles:
        tokens = tokenize(texts)
        return self.of_spans(tokens, tokens.offsets)


NO_VECTORS = PretrainedVectors(
    empty_slots(0),
    np.full(16, _NO_PIECE, np.int32),
    np.zeros((0, DIMENSIONS), np.int8),
    np.zeros(0, np.float32),
)


@inner
def _piece(vectors: PretrainedVectors, letters: Codes, word: int, start: int, end: int) -> int:
    """The piece with these letters. The place before `word` stands for the mark that opens it."""
    key = key_of(letters, max(start, word), end) + (start < word)
    return long(vectors.pieces[slot_of(vectors.slots, key)])


@inner
def _merge(vectors: PretrainedVectors, letters: Codes, word: int, end: int, cuts: Longs) -> int:
    """Join a word's letters into pieces, the earliest piece first. Returns how many are left.

    Piece i runs from `cuts[0, i]` to `cuts[0, i + 1]`, and would make `cuts[1, i]` with the next.
    """
    count = end - word + 1
    for at in range(count + 1):
        cuts[0, at] = word - 1 + at
    for at in range(count - 1):
        cuts[1, at] = _piece(vectors, letters, word, cuts[0, at], cuts[0, at + 2])
    while count > 1:
        best = 0
        for at in range(1, count - 1):
            best = at if cuts[1, at] < cuts[1, best] else best
        if cuts[1, best] == _NO_PIECE:
            break
        count -= 1
        for at in range(best + 1, count + 1):
            cuts[0, at], cuts[1, at] = cuts[0, at + 1], cuts[1, at + 1]
        for at in range(max(best - 1, 0), min(best + 1, count - 1)):
            cuts[1, at] = _piece(vectors, letters, word, cuts[0, at], cuts[0, at + 2])
    return count


@inner
def cut_token(
    vectors: PretrainedVectors, tokens: Tokens, token: int, cuts: Longs, pieces: Ints, size: int
) -> int:
    """Append a token's pieces, and return their new number. Unknown characters have none."""
    if tokens.letters[tokens.spellings[token]] > _LAST_LATIN:
        return size  # The vectors are English, and find all the words of another script alike.
    pieces[size] = vectors.pieces[slot_of(vectors.slots, tokens.keys[token] + 1)]
    if pieces[size] != _NO_PIECE:
        return size + 1
    word = tokens.spellings[token]
    end = min(tokens.spellings[token + 1] - 1, word + MOST_LETTERS)
    for at in range(_merge(vectors, tokens.letters, word, end, cuts)):
        pieces[size] = _piece(vectors, tokens.letters, word, cuts[0, at], cuts[0, at + 1])
        size += pieces[size] != _NO_PIECE
    return size


@kernel
def pieces_of(vectors: PretrainedVectors, tokens: Tokens) -> Ragged:
    offsets, cuts = (
        np.zeros(len(tokens.keys) + 1, np.int64),
        np.empty((2, MOST_LETTERS + 2), np.int64),
    )
    pieces = np.empty(len(tokens.letters), np.int32)
    for token in range(len(tokens.keys)):
        offsets[token + 1] = cut_token(vectors, tokens, token, cuts, pieces, offsets[token])
    return Ragged(offsets, pieces[: offsets[-1]])


@inner
def add_piece(
    vectors: PretrainedVectors, piece: int, weight: float, sums: Singles, row: int
) -> None:
    scale = np.float32(weight * vectors.scales[piece])
    for axis in range(DIMENSIONS):
        sums[row, axis] += scale * np.float32(vectors.rows[piece, axis])


@kernel
def _sums(vectors: PretrainedVectors, pieces: Ragged, offsets: Longs, weights: Singles) -> Singles:
    sums = np.zeros((len(offsets) - 1, DIMENSIONS), np.float32)
    for row in range(len(sums)):
        for token in range(offsets[row], offsets[row + 1]):
            for at in range(pieces.offsets[token], pieces.offsets[token + 1]):
                add_piece(vectors, long(pieces.values[at]), weights[token], sums, row)
    return sums
