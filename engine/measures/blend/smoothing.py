"""A corpus sees a word only so often. Its neighbours in a wordnet steady its vector."""

import numpy as np

from semkin.engine.arrays.keys import keys_of
from semkin.engine.arrays.tables import ABSENT, Singles, offsets_of, unit_rows
from semkin.engine.knowledge.corpora.vectors import WordVectors
from semkin.engine.measures.blend.model import BlendModel


def smoothed(words: WordVectors, trust: Singles, model: BlendModel, prior: float) -> Singles:
    """Each node takes the mean vector of the words that reach it, and hands it back to them."""
    from scipy.sparse import csr_array

    rows = words.rows_of(keys_of([spelling.lower() for spelling in model.spellings]))
    stored = np.flatnonzero((rows != ABSENT) & ~model.is_term)
    rows, firsts = np.unique(rows[stored], return_index=True)
    matrix = words.matrix.copy()
    if not len(rows):
        return matrix
    entries, sizes, scales = (
        model.profiles[field][stored[firsts]] for field in ("entries", "size", "scale")
    )
    entries = entries[entries > 0]
    values = (entries & 255).astype(np.float32) * scales.repeat(sizes)
    reach = csr_array((values, entries >> 8, offsets_of(sizes)))
    own = (matrix[rows] - np.average(matrix[rows], 0, words.counts[rows] ** 0.5)) * trust[
        rows, None
    ]
    means = reach.T @ own.astype(np.float32)
    means /= (reach.T @ trust[rows] + prior)[:, None]
    around = unit_rows(reach @ means)
    matrix[rows] = unit_rows(matrix[rows] + around)
    return matrix
