"""The packed word vectors, against a plain byte-pair encoder."""

import json
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import semkin.loaders
from semkin.engine.arrays.tables import unit_rows
from semkin.engine.knowledge.pretrained import MOST_LETTERS, pieces_of
from semkin.engine.text.tokens import tokenize
from semkin.loaders.pretrained import word_vectors


@cache
def vocabulary():
    pieces = Path(semkin.loaders.__file__).with_name("wordllama.pieces.json").read_bytes()
    return {piece: number for number, piece in enumerate(json.loads(pieces))}


def plain_pieces(word):
    if not word[0].isascii():
        return []
    known = vocabulary()
    parts = ["▁" + word] if "▁" + word in known else ["▁", *word[:MOST_LETTERS]]
    while merges := [
        (known[a + b], at) for at, (a, b) in enumerate(pairwise(parts)) if a + b in known
    ]:
        _, at = min(merges)
        parts[at : at + 2] = [parts[at] + parts[at + 1]]
    return [known[part] for part in parts if part in known]


@given(st.text("aeinrst lo1ж猫🦓", max_size=80) | st.text("aeinrst", min_size=40, max_size=80))
def test_words_are_cut_as_byte_pair_encoding_cuts_them(text):
    tokens = tokenize([text])
    pieces = pieces_of(word_vectors(), tokens)
    found = [pieces.row(token).tolist() for token in range(len(tokens.keys))]
    assert found == [plain_pieces(word) for word in tokens.words()]


def test_a_text_is_the_weighted_sum_of_its_words():
    vectors, tokens = word_vectors(), tokenize(["Unfoldable phones, cheap", ""])
    words = vectors.of_texts(["unfoldable", "phones", "cheap"])
    weights = np.array([1, 2, 0.5], np.float32)
    text, empty = vectors.of_spans(tokens, tokens.offsets, weights)
    assert np.allclose(text, weights @ words, atol=1e-4)
    assert not empty.any()


def test_they_know_words_that_wordnet_lacks():
    word, near, far = unit_rows(word_vectors().of_texts(["smartphone", "mobile phone", "carrot"]))
    assert word @ near > 0.5 > 0.1 > word @ far
