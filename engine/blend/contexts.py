"""What a corpus adds: words that are used in the same contexts are related."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semkin.engine.corpus.model import Corpus
from semkin.engine.corpus.vectors import WordVectors, vectors_of
from semkin.engine.kernels import inner
from semkin.engine.opened import Opened
from semkin.engine.tables import Singles

HALF_TRUSTED = 10
"""A vector that stands on this many snippets counts half."""
MIX, DEFERENCE = 0.5, 1.4
"""The corpus's part in the likeness of two words, and how fast that falls as the ontology's rises."""
LOOSE, LOOSE_POWER, CLOSE, CLOSE_POWER = 0.25, 0.65, 0.5, 4
"""Likeness from a cosine. Sharing contexts shows a topic; only sharing nearly all shows a meaning."""


class Contexts(NamedTuple):
    """The `cooccurrence` vectors as bytes, whose dot products are quick and exact. Row 0 is empty."""

    vectors: NDArray[np.int8]
    scales: Singles
    trust: Singles


NO_CONTEXTS = Contexts(np.zeros((1, 0), np.int8), np.zeros(1, np.float32), np.zeros(1, np.float32))


def contexts_of(corpus: Opened[Corpus]) -> Contexts:
    return corpus.derived("blend contexts", Contexts, lambda: _rounded(vectors_of(corpus)))


def _rounded(words: WordVectors) -> Contexts:
    matrix, counts = np.roll(words.matrix, 1, axis=0), np.roll(words.counts, 1)
    matrix *= 127 / np.abs(matrix).max(axis=1, initial=1e-9, keepdims=True)
    np.rint(matrix, out=matrix)
    scales = 1 / np.sqrt(np.maximum(np.einsum("ij,ij->i", matrix, matrix), 1))
    trust = counts / (counts + HALF_TRUSTED)
    return Contexts(matrix.astype(np.int8), scales, trust.astype(np.float32))


@inner
def with_contexts(contexts: Contexts, a: Any, b: Any, alike: float) -> float:
    """Move the ontology's likeness of two words towards the corpus's."""
    share = 1.0 if a.row == 0 or b.row == 0 else MIX
    share *= min(contexts.trust[a.context], contexts.trust[b.context]) * (1 - DEFERENCE * alike)
    if share <= 0:
        return alike
    first, second, dot = contexts.vectors[a.context], contexts.vectors[b.context], 0
    for at in range(len(first)):
        dot += np.int32(first[at]) * np.int32(second[at])
    cosine = max(0, dot) * (np.float64(contexts.scales[a.context]) * contexts.scales[b.context])
    return float(
        alike + share * (LOOSE * cosine**LOOSE_POWER + CLOSE * cosine**CLOSE_POWER - alike)
    )
