"""The embeddings of two texts that are being aligned, word by word and summed."""

from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, long, prefetch
from semkin.engine.arrays.tables import Floats, Ints, Longs, Singles
from semkin.engine.knowledge.pretrained import DIMENSIONS
from semkin.engine.measures.blend.embeddings import (
    EMBEDDING,
    FEW_NEIGHBOURS,
    add_embedding,
    clear,
    cosine_between,
    embedding_of,
    has_stored_embedding,
    is_doubtful,
    product,
)
from semkin.engine.measures.blend.evidence import Profiles, profile_of
from semkin.engine.measures.blend.kinship import PRETRAINED, PRETRAINED_ALONE
from semkin.engine.measures.blend.likeness import COSINE_STEPS, BlendTables, rise
from semkin.engine.measures.blend.parameters import Parameters
from semkin.engine.measures.blend.profiles import MAIN_ENTRIES, RecordArray
from semkin.engine.measures.blend.wholes import left_to_vectors, mixed, pull_of
from semkin.engine.measures.blend.words import CODE, FUNCTION, IN_FIGURE

_FIRST_SUM = 2
_AXES_A_LINE = 64


class Embedded(NamedTuple):
    """One thread's working space."""

    words: RecordArray
    """Each left word's embedding, and then a spare."""
    sums: Singles
    """Two rows to make an embedding in, and then each side's sum."""
    counts: Longs
    """The words in each side's sum that are `left_to_vectors`."""
    parts: Floats
    """What alignment, pretrained vectors and a model added to the last score."""


def embedding_space(words: int) -> Embedded:
    sums = np.empty((_FIRST_SUM + 2, DIMENSIONS), np.float32)
    return Embedded(np.empty(words + 1, EMBEDDING), sums, np.zeros(2, np.int64), np.zeros(3))


@inner
def fetch_embeddings(tables: BlendTables, words: RecordArray) -> None:
    for place in range(len(words)):
        if has_stored_embedding(words[place]):
            for at in range(0, DIMENSIONS + 1, _AXES_A_LINE):
                prefetch(tables.embeddings.stored[words[place].row].axes[:], at)


@inner
def start_side(space: Embedded, side: int) -> None:
    clear(space.sums, _FIRST_SUM + side)
    space.counts[side] = 0


@inner
def add_word(
    tables: BlendTables, word: Any, profile: Any, side: int, is_full: bool, space: Embedded
) -> Any:
    """Add a word to its side's sum, and return its embedding."""
    fit, most = tables.parameters[0], long(MAIN_ENTRIES if is_full else FEW_NEIGHBOURS)
    embedding = embedding_of(
        fit, tables.embeddings, word, profile, most, space.sums, space.words[-1]
    )
    pull = pull_of(word, embedding)
    if pull:
        add_embedding(embedding, pull, space.sums, _FIRST_SUM + side)
        space.counts[side] += left_to_vectors(word)
    return embedding


@inner
def embed_left(
    tables: BlendTables, words: RecordArray, profiles: Profiles, is_full: bool, space: Embedded
) -> None:
    start_side(space, long(0))
    for place in range(len(words)):
        if not words[place].flags & FUNCTION:
            profile = profile_of(profiles, words[place])
            space.words[place] = add_word(tables, words[place], profile, long(0), is_full, space)


@inner
def note_cosine(a: Any, b: Any, first: Any, second: Any, has_senses: bool, evidence: Ints) -> None:
    """Add to the evidence on two words that of their embeddings."""
    if first.scale * second.scale > 0 and not a.flags & b.flags & (CODE | IN_FIGURE):
        is_alone = not has_senses or is_doubtful(a) or is_doubtful(b)
        steps = max(1, int(cosine_between(first, second) * COSINE_STEPS))
        evidence[PRETRAINED_ALONE if is_alone else PRETRAINED] = steps


@inner
def with_wholes(
    fit: Parameters, aligned: float, opposed: float, modelled: float, mode: Any, space: Embedded
) -> float:
    """Mix in the cosines of the two texts as wholes, to which opposites look alike.

    `modelled` is the cosine by a sentence model, and under 0 if there is none.
    """
    kept, summed = 1 - opposed, space.counts[0] + space.counts[1]
    by_vectors = share = model_share = 0.0
    if mode.is_prose and summed and not mode.is_full:
        sums, left, right = space.sums, long(_FIRST_SUM), long(_FIRST_SUM + 1)
        squares = product(sums, left, sums, left) * product(sums, right, sums, right)
        cosine = product(sums, left, sums, right) / np.sqrt(squares + 1e-30)
        by_vectors = kept * rise(cosine, fit.pretrained_text_floor)
        share = fit.pretrained_text_share * summed / (2 * mode.size) * (squares > 0)
        share *= 1 - fit.pretrained_short_loss / mode.size
    if mode.is_prose and modelled >= 0:
        model_share = fit.model_word_share if mode.is_full else fit.model_text_share
    by_model = kept * rise(modelled, fit.model_floor)
    return mixed(fit, aligned, by_vectors, share, by_model, model_share, space.parts)
