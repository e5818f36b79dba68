"""A program that compiles `blend`'s later kernels, while a first run is busy with the earlier."""

import gc

import numpy as np

from semkin.engine.arrays.kernels import awaits_compiling, compile_ahead
from semkin.engine.arrays.keys import pack
from semkin.engine.knowledge.pretrained import NO_VECTORS
from semkin.engine.measures.blend.alignment import align, workspace
from semkin.engine.measures.blend.contexts import NO_CONTEXTS
from semkin.engine.measures.blend.embeddings import NO_EMBEDDINGS, note_pieces
from semkin.engine.measures.blend.facts import differing_facts
from semkin.engine.measures.blend.parameters import FITTED
from semkin.engine.measures.blend.profiles import PROFILE, profiles_of, spreading_space
from semkin.engine.measures.blend.words import WORD, words_of

KERNELS = profiles_of, words_of, note_pieces, align, differing_facts
"""In the order in which they are needed. They take about as long as the rest of a first run."""


def is_first_run() -> bool:
    return awaits_compiling(words_of)


def precompile() -> None:
    profiles = np.empty(0, PROFILE)
    for kernel in KERNELS:
        compile_ahead(
            kernel,
            space=spreading_space(0) if kernel is profiles_of else workspace(0),
            source=pack([]),
            words=np.empty(0, WORD),
            stored=profiles,
            fresh=profiles,
            sharpness=(1.0, 1.0),
            contexts=NO_CONTEXTS,
            pretrained=NO_VECTORS,
            embeddings=NO_EMBEDDINGS,
            parameters=FITTED.array,
        )


if __name__ == "__main__":
    gc.set_threshold(200_000)  # Compiling makes millions of lasting objects.
    precompile()
