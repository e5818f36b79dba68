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
CLOSENESS = 2.5
"""Related words have modest cosines, so the gap to 1 is raised to this power."""
MIX, DEFERENCE = 0.35, 2.0
"""The corpus's part in the likeness of two words. It falls as the ontology's likeness rises, by this
power, because sharing contexts shows a topic rather than a meaning."""
USUAL_POWER = 0.8
"""Common words weigh less in a text, so the average word goes by this power of their counts."""


class Contexts(NamedTuple):
    """The `cooccurrence` vectors as bytes, whose dot products are quick and exact. Row 0 is empty."""

    vectors: NDArray[np.int8]
    scales: Singles
    trust: Singles
    usual: Singles
    """What the average word of the corpus adds to a text's topic."""


NO_CONTEXTS = Contexts(
    np.zeros((1, 0), np.int8), *(np.zeros(size, np.float32) for size in (1, 1, 0))
)


def contexts_of(corpus: Opened[Corpus]) -> Contexts:
    return corpus.derived("blend contexts", Contexts, lambda: _rounded(vectors_of(corpus)))


def _rounded(words: WordVectors) -> Contexts:
    matrix, counts = np.roll(words.matrix, 1, axis=0), np.roll(words.counts, 1)
    trust = (counts / (counts + HALF_TRUSTED)).astype(np.float32)
    uses = counts**USUAL_POWER * trust
    usual = (uses / max(1, uses.sum())).astype(np.float32) @ matrix
    matrix *= 127 / np.abs(matrix).max(axis=1, initial=1e-9, keepdims=True)
    np.rint(matrix, out=matrix)
    scales = 1 / np.sqrt(np.maximum(np.einsum("ij,ij->i", matrix, matrix), 1))
    return Contexts(matrix.astype(np.int8), scales, trust, usual)


@inner
def with_contexts(contexts: Contexts, a: Any, b: Any, alike: float) -> float:
    """Move the ontology's likeness of two words towards the corpus's."""
    trust = min(contexts.trust[a.context], contexts.trust[b.context])
    if trust == 0:
        return alike
    first, second, dot = contexts.vectors[a.context], contexts.vectors[b.context], 0
    for at in range(len(first)):
        dot += np.int32(first[at]) * np.int32(second[at])
    cosine = max(0, dot) * (np.float64(contexts.scales[a.context]) * contexts.scales[b.context])
    share = trust * (1.0 if a.row == 0 or b.row == 0 else MIX) * (1 - alike) ** DEFERENCE
    return float(alike + share * (1 - max(0.0, 1 - cosine) ** CLOSENESS - alike))
