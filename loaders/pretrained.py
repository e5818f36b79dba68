"""The word vectors that setup.py packs."""

import json
from functools import cache
from pathlib import Path

import numpy as np

from semkin.engine.knowledge.pretrained import PretrainedVectors

_FOLDER = Path(__file__).parent


@cache
def word_vectors() -> PretrainedVectors:
    vocabulary = json.loads((_FOLDER / "wordllama.pieces.json").read_bytes())
    # A private, writable mapping gives kernels the same array types as fresh arrays have.
    rows = np.load(_FOLDER / "wordllama.rows.npy", mmap_mode="c")
    return PretrainedVectors.of(
        vocabulary, np.asarray(rows), np.load(_FOLDER / "wordllama.scales.npy")
    )
