"""Texts as wholes: the sums of their words' embeddings, and a sentence model's vectors."""

from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, kernel, long
from semkin.engine.arrays.keys import slot_of
from semkin.engine.arrays.tables import Floats, Longs, Singles
from semkin.engine.knowledge.pretrained import DIMENSIONS
from semkin.engine.measures.blend.embeddings import (
    EMBEDDING,
    FEW_NEIGHBOURS,
    add_embedding,
    clear,
    embedding_of,
    product,
)
from semkin.engine.measures.blend.evidence import Profiles, profile_of
from semkin.engine.measures.blend.likeness import BlendTables, rise
from semkin.engine.measures.blend.parameters import Parameters
from semkin.engine.measures.blend.profiles import RecordArray
from semkin.engine.measures.blend.words import (
    CODE,
    FUNCTION,
    IN_FIGURE,
    IS_DENIED,
    TERM,
    table_size,
)

BY_ONTOLOGY, BY_VECTORS, BY_MODEL = range(3)
MODEL_WORDS = 100
"""About as many content words as a sentence model reads. Of more, it knows only that part."""


class Sums(NamedTuple):
    """By text."""

    vectors: Singles
    """Of length 1: what it states, and then what it denies, on axes of its own."""
    counts: Floats
    """Its summed words that are `left_to_vectors`, its distinct summed ones, and content words."""


@inner
def pull_of(word: Any, embedding: Any) -> float:
    """A word's weight in its text's sum. Codes and quantities are compared by their values."""
    return (
        0.0 if word.flags & (CODE | IN_FIGURE) or embedding.scale == 0 else float(embedding.length)
    )


@inner
def left_to_vectors(word: Any) -> bool:
    """The user's ontology knows its terms better, and their corpus its jargon."""
    return not (word.flags & TERM or (word.context and word.row == 0))


@inner
def _share(fit: Parameters, share: float, score: float) -> float:
    """Where the ontology shows that two texts say the same, it has the last word."""
    return float(share * (1 - score**fit.ontology_deference))


@inner
def mixed(
    fit: Parameters, score: float, by_vectors: float, vector_share: float, by_model: float,
    model_share: float, parts: Floats,
) -> float:  # fmt: skip
    """Move the ontology's score towards the others. `parts` gets what each adds to the result."""
    vector_share = _share(fit, vector_share, score) if vector_share else 0.0
    model_share = _share(fit, model_share, score) if model_share else 0.0
    parts[BY_ONTOLOGY] = (1 - model_share) * (1 - vector_share) * score
    parts[BY_VECTORS] = (1 - model_share) * vector_share * by_vectors
    parts[BY_MODEL] = model_share * by_model
    return float(parts[BY_ONTOLOGY] + parts[BY_VECTORS] + parts[BY_MODEL])


@kernel
def parts_of_product(
    tables: BlendTables, lefts: RecordArray, rights: RecordArray, profiles: Profiles,
    is_document: bool,
) -> Floats:  # fmt: skip
    """What each left word adds to the product of two texts' sums."""
    parts, fit = np.zeros(len(lefts)), tables.parameters[0]
    most = long(0 if is_document else FEW_NEIGHBOURS)
    work, spare = np.empty((2, DIMENSIONS), np.float32), np.empty(1, EMBEDDING)
    halves = np.zeros((2, DIMENSIONS), np.float32)
    for at in range(-len(rights), len(lefts)):
        word = rights[at] if at < 0 else lefts[at]
        profile, half = profile_of(profiles, word), long(is_document and word.flags & IS_DENIED > 0)
        embedding = embedding_of(fit, tables.embeddings, word, profile, most, work, spare[0])
        if at < 0:
            add_embedding(embedding, pull_of(word, embedding), halves, half)
        else:
            clear(work, long(0))
            add_embedding(embedding, pull_of(word, embedding), work, long(0))
            parts[at] = product(work, long(0), halves, half)
    return parts


@kernel
def fill_sums(
    tables: BlendTables, offsets: Longs, words: RecordArray, profiles: Profiles, chosen: Longs,
    sums: Sums,
) -> None:  # fmt: skip
    """Of plain vectors, as documents' centroids already hold all that a wordnet could add."""
    fit, most = tables.parameters[0], long(0)
    work, spare = np.empty((2, DIMENSIONS), np.float32), np.empty(1, EMBEDDING)
    for text in chosen:
        halves, summed, distinct, content = np.zeros((2, DIMENSIONS), np.float32), 0, 0, 0
        lemmas = np.zeros(table_size(offsets[text + 1] - offsets[text]), np.int64)
        for at in range(offsets[text], offsets[text + 1]):
            word = words[at]
            content += not word.flags & FUNCTION
            if not len(tables.embeddings.stored):
                continue
            profile = profile_of(profiles, word)
            embedding = embedding_of(fit, tables.embeddings, word, profile, most, work, spare[0])
            pull = pull_of(word, embedding)
            if pull:
                add_embedding(embedding, pull, halves, long(word.flags & IS_DENIED > 0))
                slot = slot_of(lemmas, word.lemma)
                summed, distinct = summed + left_to_vectors(word), distinct + (lemmas[slot] == 0)
                lemmas[slot] = word.lemma
        squares = 1e-30
        for value in halves.flat:
            squares += np.float64(value) * value
        for axis, value in enumerate(halves.flat):
            sums.vectors[text, axis] = value / np.sqrt(squares)
        sums.counts[text, 0], sums.counts[text, 1] = summed, distinct
        sums.counts[text, 2] = max(1, content)  # Last, as it tells other threads that all is done.


@kernel
def row_products(lefts: Singles, rights: Singles, left: Longs, right: Longs) -> Floats:
    products = np.zeros(len(left))
    for pair in range(len(left)):
        a, b = lefts[left[pair]], rights[right[pair]]
        for axis in range(len(a)):
            products[pair] += np.float64(a[axis]) * b[axis]
    return products


@kernel
def mixed_documents(
    parameters: RecordArray, scores: Floats, cosines: Floats, lefts: Floats, rights: Floats,
    by_model: Floats,
) -> Floats:  # fmt: skip
    """For each pair, what each kind of evidence adds. `lefts` and `rights` are `Sums.counts`."""
    fit, parts = parameters[0], np.empty((len(scores), 3))
    for pair in range(len(scores)):
        (a_summed, a, a_content), (b_summed, b, b_content) = lefts[pair], rights[pair]
        # The more words are summed, the more any two sums point one way.
        chance = np.sqrt(
            a / (a + fit.pretrained_half_words) * (b / (b + fit.pretrained_half_words))
        )
        by_vectors = rise(cosines[pair], chance)
        known = (a_summed + b_summed) / (a_content + b_content) if a * b else 0.0
        share = fit.pretrained_document_share * known * (1 - chance)
        read = min(1.0, MODEL_WORDS / max(a_content, b_content, 1.0))
        model_share = fit.model_document_share * read if len(by_model) else 0.0
        modelled = rise(by_model[pair], fit.model_floor) if len(by_model) else 0.0
        mixed(fit, scores[pair], by_vectors, share, modelled, model_share, parts[pair])
    return parts
