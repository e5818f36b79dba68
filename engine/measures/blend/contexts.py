"""What a corpus adds: words that are used in the same contexts are related."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_hexdigest

from semkin.engine.arrays.kernels import inner, long
from semkin.engine.arrays.tables import Ragged, Singles
from semkin.engine.data.corpus import Corpus
from semkin.engine.knowledge.corpora.vectors import PMI_STEPS, WordVectors, vectors_of
from semkin.engine.knowledge.opened import Opened
from semkin.engine.measures.blend.model import BlendModel
from semkin.engine.measures.blend.parameters import FITTED, Parameters
from semkin.engine.measures.blend.smoothing import smoothed


class Contexts(NamedTuple):
    """`cooccurrence` vectors as bytes, whose dot products are quick and exact. Row 0 is empty."""

    vectors: NDArray[np.int8]
    scales: Singles
    trust: Singles
    usual: Singles
    """What the average word of the corpus adds to a text's centroid."""
    associates: Ragged
    """As in `WordVectors`, whose rows are one lower."""


NO_CONTEXTS = Contexts(
    np.zeros((1, 0), np.int8),
    np.zeros(1, np.float32),
    np.zeros(1, np.float32),
    np.zeros(0, np.float32),
    Ragged(np.zeros(1, np.int64), np.zeros(0, np.int32)),
)


def contexts_of(corpus: Opened[Corpus], model: BlendModel) -> Contexts:
    recipe = f"blend contexts {xxh3_64_hexdigest(model.background.data)}"
    return corpus.derived(
        recipe, Contexts, lambda: build_contexts(vectors_of(corpus), model, FITTED)
    )


def build_contexts(words: WordVectors, model: BlendModel, fit: Parameters) -> Contexts:
    trust = (words.counts / (words.counts + fit.corpus_half_trust)).astype(np.float32)
    matrix = np.roll(smoothed(words, trust, model, fit.smoothing_prior), 1, axis=0)
    counts, trust = np.roll(words.counts, 1), np.roll(trust, 1)
    uses = counts**fit.repetition_power * trust
    usual = (uses / max(1, uses.sum())).astype(np.float32) @ matrix
    matrix *= 127 / np.abs(matrix).max(axis=1, initial=1e-9, keepdims=True)
    np.rint(matrix, out=matrix)
    scales = 1 / np.sqrt(np.maximum(np.einsum("ij,ij->i", matrix, matrix), 1))
    return Contexts(matrix.astype(np.int8), scales, trust, usual, words.associates)


@inner
def _association(associates: Ragged, rarer: int, commoner: int) -> float:
    """The pointwise mutual information of two rows, or 0 if it is slight."""
    low, end = associates.offsets[rarer], associates.offsets[rarer + 1]
    high = end
    while low < high:
        middle = (low + high) >> 1
        low, high = (
            (middle + 1, high) if associates.values[middle] >> 8 < commoner else (low, middle)
        )
    is_listed = low < end and associates.values[low] >> 8 == commoner
    return float(associates.values[low] & 255) / PMI_STEPS if is_listed else 0.0


@inner
def with_contexts(fit: Parameters, contexts: Contexts, a: Any, b: Any, alike: float) -> float:
    """Move the ontology's likeness of two words towards the corpus's."""
    trust = min(contexts.trust[a.context], contexts.trust[b.context])
    if trust == 0:
        return alike
    first, second, dot = contexts.vectors[a.context], contexts.vectors[b.context], 0
    for at in range(len(first)):
        dot += long(first[at]) * long(second[at])
    cosine = max(0, dot) * (np.float64(contexts.scales[a.context]) * contexts.scales[b.context])
    rarer, commoner = max(a.context, b.context) - 1, min(a.context, b.context) - 1
    mix = 1.0 if a.row == 0 or b.row == 0 else fit.corpus_share
    pull = mix * (1 - max(0.0, 1 - cosine) ** fit.corpus_curve - alike)
    pull += fit.association_gain * _association(contexts.associates, rarer, commoner) * (1 - pull)
    return float(alike + trust * (1 - alike) ** fit.corpus_deference * min(1.0, pull))
