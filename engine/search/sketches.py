"""Every item's centroid in a kilobyte, for a rough cosine with a long text: a count sketch."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semkin.engine.arrays.kernels import inner, kernel, long
from semkin.engine.arrays.keys import scrambled
from semkin.engine.arrays.tables import Floats, Longs, Singles
from semkin.engine.measures.blend.centroids import Centroids
from semkin.engine.measures.blend.encoder import BlendEncoding, Blender
from semkin.engine.measures.blend.vocabulary import Vocabulary
from semkin.engine.progress import track

WIDTH = 1024
ERROR = WIDTH**-0.5
"""The standard error of a cosine."""
_ITEMS_A_BATCH = 2000


class Sketches(NamedTuple):
    rows: NDArray[np.int8]
    scales: Singles
    """Each makes its row a vector of length 1."""


@inner
def _add(sketch: Singles, node: int, value: float) -> None:
    key = scrambled(node + 1)
    sketch[key & WIDTH - 1] += value if key & WIDTH else -value


@kernel
def _sketched(centroids: Centroids, background: Singles) -> Singles:
    usual, rows = np.zeros(WIDTH, np.float32), np.zeros((len(centroids.usual), WIDTH), np.float32)
    for node in range(len(background)):
        _add(usual, node, background[node])
    for text, row in enumerate(rows):
        for at in range(centroids.offsets[text], centroids.offsets[text + 1]):
            _add(row, long(centroids.nodes[at]), centroids.values[at])
        for at in range(WIDTH):
            row[at] -= centroids.usual[text] * usual[at]
    return rows


def sketches_of(blender: Blender, encoded: BlendEncoding) -> Sketches:
    centroids, _ = blender.centroids(encoded, np.arange(len(encoded.lists.offsets) - 1))
    rows = _sketched(centroids, blender.model.background)
    rows = np.rint(rows * 127 / np.abs(rows).max(axis=1, keepdims=True, initial=1e-9))
    return Sketches(rows.astype(np.int8), 1 / np.linalg.norm(rows, axis=1).clip(1))


def sketches_of_items(blender: Blender, vocabulary: Vocabulary) -> Sketches:
    size = len(vocabulary.terms.offsets) - 1
    out = Sketches(np.empty((size, WIDTH), np.int8), np.empty(size, np.float32))
    for start in track(range(0, size, _ITEMS_A_BATCH), "Sketching topics", every=1):
        items = np.arange(start, min(size, start + _ITEMS_A_BATCH))
        out.rows[items], out.scales[items] = sketches_of(blender, vocabulary.encoded(items))
    return out


@kernel
def rough_cosines(lefts: Sketches, rights: Sketches, left: Longs, right: Longs) -> Floats:
    cosines = np.empty(len(left))
    for pair in range(len(left)):
        a, b, dot = lefts.rows[left[pair]], rights.rows[right[pair]], np.int32(0)
        for at in range(WIDTH):
            dot = np.int32(dot + np.int32(a[at]) * np.int32(b[at]))
        cosines[pair] = dot * lefts.scales[left[pair]] * rights.scales[right[pair]]
    return cosines
