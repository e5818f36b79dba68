"""A word's embedding: its pretrained vector, steadied by those of its neighbours in a wordnet.

Pieces of words say little of a rare word such as "madhouse". Its senses' definitions say more.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semkin.engine.arrays.kernels import inner, kernel, long, monomorphic_kernel
from semkin.engine.arrays.tables import Bools, Bytes, Longs, Singles, unit_rows
from semkin.engine.data.ontology import Ontology
from semkin.engine.knowledge.ontologies import Knowledge
from semkin.engine.knowledge.pretrained import (
    DIMENSIONS,
    MOST_LETTERS,
    NO_VECTORS,
    PretrainedVectors,
    add_piece,
    cut_token,
)
from semkin.engine.measures.blend.model import BlendModel
from semkin.engine.measures.blend.parameters import FITTED, Parameters
from semkin.engine.measures.blend.profiles import MAIN_ENTRIES, RecordArray
from semkin.engine.measures.blend.words import (
    FUNCTION,
    GUESSED,
    ID,
    MOST_PIECES,
    NUMERIC,
    TERM,
    WORD,
)
from semkin.engine.progress import track
from semkin.engine.text.tokens import Tokens, tokenize

EMBEDDING = np.dtype(
    [
        ("scale", np.float32),  # Makes the axes a vector of length 1. It is 0 where there is none.
        ("length", np.float32),  # Of the pretrained vector. A word that says more has a longer one.
        ("axes", np.int8, DIMENSIONS),
    ]
)
FEW_NEIGHBOURS = 6
"""Those that steady a rare word in a text, where all of them would take too long."""
_ROWS_A_BATCH = 10_000
_SAMPLE = 2000


class EmbeddingTables(NamedTuple):
    concepts: Bytes
    stored: Bytes
    pieces: NDArray[np.int16]
    """By row of the model's profiles."""
    in_wordnet: Bools
    """By concept."""


class Embeddings(NamedTuple):
    """The same, as kernels read it."""

    pretrained: PretrainedVectors
    concepts: RecordArray
    stored: RecordArray
    pieces: NDArray[np.int16]
    in_wordnet: Bools

    @classmethod
    def of(cls, pretrained: PretrainedVectors, tables: EmbeddingTables) -> "Embeddings":
        concepts, stored = tables.concepts.view(EMBEDDING), tables.stored.view(EMBEDDING)
        return cls(pretrained, concepts, stored, tables.pieces, tables.in_wordnet)


_NONE = np.zeros(0, EMBEDDING)
NO_EMBEDDINGS = Embeddings(
    NO_VECTORS, _NONE, _NONE, np.zeros((0, MOST_PIECES), np.int16), np.zeros(0, np.bool_)
)


def embeddings_of(
    knowledge: Knowledge, model: BlendModel, pretrained: PretrainedVectors
) -> Embeddings:
    def build() -> EmbeddingTables:
        return build_embeddings(knowledge.whole, model, pretrained, FITTED)

    return Embeddings.of(pretrained, knowledge.derived("blend embeddings", EmbeddingTables, build))


def build_embeddings(
    ontology: Ontology, model: BlendModel, pretrained: PretrainedVectors, fit: Parameters
) -> EmbeddingTables:
    names, definitions = list(ontology.names.texts), list(ontology.definitions)
    offsets, in_wordnet = ontology.names.offsets.tolist(), ontology.parts_of_speech > 0

    def described(chosen: list[int]) -> tuple[Singles, Singles]:
        """Directions, by names and definition; and lengths, by the first name."""
        own = [names[offsets[concept] : offsets[concept + 1]] for concept in chosen]
        named = unit_rows(pretrained.of_texts([", ".join(texts) for texts in own]))
        defined = unit_rows(pretrained.of_texts([definitions[concept] for concept in chosen]))
        labels = pretrained.of_texts(["".join(texts[:1]) for texts in own])
        directions = unit_rows(named + np.float32(fit.pretrained_definition_weight) * defined)
        return directions, np.linalg.norm(labels, axis=1)

    # Summed over a word's neighbours, what all definitions share would drown the rest.
    sample = np.flatnonzero(in_wordnet)[:: in_wordnet.sum() // _SAMPLE + 1].tolist()
    usual = described(sample)[0].sum(axis=0) / max(len(sample), _SAMPLE // 2)
    concepts = np.zeros(len(ontology), EMBEDDING)
    for start in track(range(0, len(concepts), _ROWS_A_BATCH), "Embedding concepts", every=1):
        batch = slice(start, start + _ROWS_A_BATCH)
        directions, lengths = described([*range(len(concepts))[batch]])
        directions[in_wordnet[batch]] -= usual
        _round_all(directions, lengths, concepts[batch])

    spellings, stored = list(model.spellings), np.zeros(len(model.profiles), EMBEDDING)
    tokens, spelled = tokenize(spellings), np.zeros(len(stored), WORD)
    note_pieces(pretrained, tokens, tokens.offsets, spelled)
    pieces = spelled["pieces"].copy()
    known = Embeddings(pretrained, concepts, stored, pieces, in_wordnet)
    for start in range(0, len(stored), _ROWS_A_BATCH):
        batch = slice(start, start + _ROWS_A_BATCH)
        own, profiles = pretrained.of_texts(spellings[batch]), model.profiles[batch]
        _steady_all(fit.array, known, own, profiles, model.is_term[batch], stored[batch])
    return EmbeddingTables(concepts.view(np.uint8), stored.view(np.uint8), pieces, in_wordnet)


@inner
def add_embedding(embedding: Any, weight: float, sums: Singles, row: int) -> None:
    scale = np.float32(weight * embedding.scale)
    for axis in range(DIMENSIONS):
        sums[row, axis] += scale * np.float32(embedding.axes[axis])


@inner
def clear(sums: Singles, row: int) -> None:
    for axis in range(DIMENSIONS):
        sums[row, axis] = 0


@inner
def product(a: Singles, row: int, b: Singles, other: int) -> float:
    """Of two rows. Four running sums keep each addition from waiting on the last."""
    first = second = third = fourth = np.float32(0)
    for axis in range(0, DIMENSIONS, 4):
        first += a[row, axis] * b[other, axis]
        second += a[row, axis + 1] * b[other, axis + 1]
        third += a[row, axis + 2] * b[other, axis + 2]
        fourth += a[row, axis + 3] * b[other, axis + 3]
    return float(np.float64(first + second) + (third + fourth))


@inner
def _whole_product(a: Any, b: Any) -> int:
    total = np.int32(0)
    for axis in range(DIMENSIONS):
        total = np.int32(total + np.int32(a.axes[axis]) * np.int32(b.axes[axis]))
    return long(total)


@inner
def cosine_between(a: Any, b: Any) -> float:
    return float(_whole_product(a, b) * (np.float64(a.scale) * b.scale))


@inner
def _round(vectors: Singles, row: int, norm: float, length: float, embedding: Any) -> None:
    """A vector of length 1 has about 1/16 on each axis, so a byte holds up to a third."""
    steps = np.float32(380 / max(norm, 1e-9))
    for axis in range(DIMENSIONS):
        value = np.int32(np.rint(vectors[row, axis] * steps))
        embedding.axes[axis] = min(np.int32(127), max(np.int32(-127), value))
    squares = _whole_product(embedding, embedding)
    embedding.scale, embedding.length = 1 / np.sqrt(squares) if squares else 0.0, length


@inner
def _norm(vectors: Singles, row: int) -> float:
    return float(np.sqrt(product(vectors, row, vectors, row)))


@kernel
def _round_all(vectors: Singles, lengths: Singles, embeddings: RecordArray) -> None:
    for row in range(len(vectors)):
        _round(vectors, row, _norm(vectors, row), np.float64(lengths[row]), embeddings[row])


@inner
def _steady(
    fit: Parameters, known: Embeddings, profile: Any, most: int, sums: Singles, embedding: Any
) -> None:
    """From a word's own vector in the first row of `sums`, and its `most` nearest concepts."""
    own, near, found = long(0), long(1), 0
    length = norm = _norm(sums, own)
    for at in range(profile.size if profile.mark_count else 0):
        node = profile.entries[at] >> 8
        if found < most and node < len(known.concepts) and known.in_wordnet[node]:
            if not found:
                clear(sums, near)
                length = length or np.float64(known.concepts[node].length)
            add_embedding(known.concepts[node], np.float64(profile.entries[at] & 255), sums, near)
            found += 1
    if found:
        mine = np.float32(fit.pretrained_own_weight / max(norm, 1e-9))
        theirs = np.float32(1 / max(_norm(sums, near), 1e-9))
        for axis in range(DIMENSIONS):
            sums[own, axis] = mine * sums[own, axis] + theirs * sums[near, axis]
        norm = _norm(sums, own)
    _round(sums, own, norm, length, embedding)


@kernel
def _steady_all(
    parameters: RecordArray, known: Embeddings, own: Singles, profiles: RecordArray,
    is_term: Bools, embeddings: RecordArray,
) -> None:  # fmt: skip
    sums = np.empty((2, DIMENSIONS), np.float32)
    for row in range(len(own)):
        if is_term[row]:
            embeddings[row] = known.concepts[profiles[row].marks[0] >> 8]
            continue
        for axis in range(DIMENSIONS):
            sums[0, axis] = own[row, axis]
        _steady(parameters[0], known, profiles[row], long(MAIN_ENTRIES), sums, embeddings[row])


@inner
def is_embedded(word: Any) -> bool:
    """Vectors of digits would make all numbers alike."""
    return not word.flags & (FUNCTION | NUMERIC)


@inner
def is_doubtful(word: Any) -> bool:
    """A wordnet is so large that a guess at a spelling may be wrong: "covid" is no "corvid"."""
    return bool(word.flags & (GUESSED | TERM) == GUESSED)


@inner
def has_stored_embedding(word: Any) -> bool:
    return bool(word.row > 0 and not is_doubtful(word))


@monomorphic_kernel
def note_pieces(
    pretrained: PretrainedVectors, tokens: Tokens, firsts: Longs, words: RecordArray
) -> None:
    """Give its pieces to each word with no stored embedding. `firsts` are their first tokens."""
    cuts, pieces = np.empty((2, MOST_LETTERS + 2), np.int64), np.empty(MOST_LETTERS + 1, np.int32)
    for at in range(len(words)):
        word, size = words[at], 0
        if is_embedded(word) and not has_stored_embedding(word) and not word.flags & ID:
            for token in range(firsts[at], firsts[at + 1]):
                count = cut_token(pretrained, tokens, token, cuts, pieces, long(0))
                for piece in range(min(count, MOST_PIECES - size)):
                    word.pieces[size] = pieces[piece]
                    size += 1


@inner
def embedding_of(
    fit: Parameters, known: Embeddings, word: Any, profile: Any, most: int, sums: Singles,
    spare: Any,
) -> Any:  # fmt: skip
    """One that is not stored is made in `spare`, by way of the first two rows of `sums`.

    With `most` at 0, a word has its plain pretrained vector.
    """
    is_stored = has_stored_embedding(word)
    if not is_embedded(word):
        return known.stored[0]
    if is_stored and (most or word.flags & (TERM | ID)):
        return known.stored[word.row]
    if word.row < 0 and word.flags & TERM:
        return known.concepts[profile.marks[0] >> 8]
    clear(sums, long(0))
    for at in range(MOST_PIECES):
        if piece := known.pieces[word.row, at] if is_stored else word.pieces[at]:
            add_piece(known.pretrained, long(piece), 1.0, sums, long(0))
    most = max(most, FEW_NEIGHBOURS) if word.flags & ID else most
    _steady(fit, known, profile, most * (word.row < 0), sums, spare)
    return spare
