"""Word vectors: positive pointwise mutual information (PPMI) of the pair counts, reduced by SVD.

They are derived from the counts and not stored. The start is seeded, the steps are fixed and the
arithmetic is double, so every store and machine gets the same cosines.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from semkin.engine.arrays.kernels import kernel
from semkin.engine.arrays.tables import (
    ABSENT,
    Floats,
    Ints,
    Longs,
    Ragged,
    Singles,
    Strings,
    offsets_of,
    owners_of,
    places_in,
    unit_rows,
)
from semkin.engine.data.corpus import Corpus
from semkin.engine.knowledge.corpora.counting import is_content
from semkin.engine.knowledge.opened import Opened
from semkin.engine.progress import track
from semkin.engine.text.stems import Stems
from semkin.engine.text.tokens import Tokens, tokenize

DIMENSIONS = 256
PMI_STEPS = 16
_LEAST_LISTED_PMI = 0.5
_MOST_CONTEXTS = 20_000
_CONTEXT_POWER = 0.75
_SINGULAR_VALUE_POWER = 0.25
_HALF_TRUSTED_COUNT = 2
_ITERATIONS = 2
_ROWS_A_BLOCK = 10_000
_MOST_ROWS_FITTED = 30_000


@dataclass(frozen=True, eq=False)
class WordVectors:
    """The inflections of a word share a row. Rows go from the best attested to the least."""

    keys: Longs
    rows: Ints
    matrix: Singles
    """Unit rows, and then a row of zeros, which `ABSENT` picks."""
    words: Strings
    """Each row's commonest form."""
    counts: Longs
    """How many snippets hold each row's forms, and then 0."""
    associates: Ragged
    """By row: each earlier row that it occurs with, then eight bits of their PMI in `PMI_STEPS`."""
    snippets: int
    language: str

    def rows_of(self, keys: Longs) -> Longs:
        """Each word's row, or `ABSENT`."""
        places = places_in(self.keys, keys)
        rows = np.full(len(keys), ABSENT)
        rows[places != ABSENT] = self.rows[places[places != ABSENT]]
        return rows

    def shares(self, tokens: Tokens) -> Floats:
        """The weight of each token's vector in its text's, which is its rarity."""
        rows = self.rows_of(tokens.keys)
        return np.where(rows == ABSENT, 0, np.log1p(self.snippets / self.counts[rows].clip(1)))

    def of_texts(self, tokens: Tokens) -> Floats:
        """A unit vector for each text, or zeros where no word has one."""
        rows, weights = self.rows_of(tokens.keys), self.shares(tokens)
        sums = np.zeros((len(tokens.offsets) - 1, self.matrix.shape[1]))
        _add_rows(self.matrix, rows, weights, tokens.offsets, sums)
        return unit_rows(sums)

    def closest(self, text: str, k: int, least_count: int = 5) -> list[tuple[str, float]]:
        """The k other words most like a text, with their `cooccurrence` scores.

        Words in fewer than `least_count` snippets have noisy vectors, so they are left out if
        there are enough others.
        """
        tokens = tokenize([text], self.language)
        [vector] = self.of_texts(tokens)
        cosines = self.matrix @ vector.astype(np.float32)
        cosines[self.rows_of(tokens.keys)] = 0
        alike = cosines > 1e-6
        attested = alike & (self.counts >= least_count)
        rows = np.flatnonzero(attested if attested.sum() >= k else alike)
        rows = rows[np.argsort(-cosines[rows], kind="stable")[:k]]
        scores = np.minimum(self.matrix[rows] @ vector, 1)
        return list(zip(map(self.words.__getitem__, rows.tolist()), scores.tolist(), strict=True))


@kernel
def _add_rows(matrix: Singles, rows: Longs, weights: Floats, offsets: Longs, sums: Floats) -> None:
    for text in range(len(sums)):
        for token in range(offsets[text], offsets[text + 1]):
            row, weight = matrix[rows[token]], weights[token]
            for dimension in range(len(row)):
                sums[text, dimension] += weight * row[dimension]


def vectors_of(corpus: Opened[Corpus]) -> WordVectors:
    return corpus.derived("word vectors", WordVectors, lambda: word_vectors(corpus.whole))


def word_vectors(corpus: Corpus) -> WordVectors:
    words, counts = list(corpus.terms), np.diff(corpus.postings.offsets)
    lemmas = _lemmas(corpus, words)
    information, order, columns = _ppmi(corpus, lemmas)
    row_of_lemma = np.full(len(words), ABSENT, np.int32)
    row_of_lemma[order] = np.arange(len(order))
    rows = row_of_lemma[lemmas]
    terms = np.flatnonzero((rows != ABSENT) & is_content(corpus.keys, corpus.language))
    by_count = terms[np.argsort(-counts[terms], kind="stable")]
    _, commonest = np.unique(rows[by_count], return_index=True)
    return WordVectors(
        keys=corpus.keys[terms],
        rows=rows[terms],
        matrix=_reduced(information),
        words=Strings.of(words[term] for term in by_count[commonest].tolist()),
        counts=np.bincount(rows[terms], counts[terms], len(order) + 1).astype(np.int64),
        associates=_associates(information, row_of_lemma[columns]),
        snippets=len(corpus),
        language=corpus.language,
    )


def _lemmas(corpus: Corpus, words: list[str]) -> Ints:
    """For each term, a number that its inflections share."""
    numbers: dict[str, int] = {}
    _, bases = Stems(corpus.language, ()).of(words)
    return np.array([numbers.setdefault(base, len(numbers)) for base in bases], np.int32)


def _ppmi(corpus: Corpus, lemmas: Ints) -> tuple[Any, Longs, Longs]:
    """A sparse matrix of lemmas by the commonest lemmas, and each row's and column's lemma."""
    from scipy.sparse import csr_array

    partners, counts = corpus.pairs
    lower, higher = lemmas[owners_of(partners.offsets)], lemmas[partners.values]
    size = len(lemmas)
    together = csr_array((counts * (lower != higher), (lower, higher)), shape=(size, size))
    del lower, higher
    together = together + together.T
    totals = together.sum(axis=1, dtype=np.int64)
    order = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]
    matrix = together[order][:, order[:_MOST_CONTEXTS]].astype(np.float64)
    del together
    context_shares = totals[order] ** _CONTEXT_POWER / (totals**_CONTEXT_POWER).sum()
    trust = matrix.data / (matrix.data + _HALF_TRUSTED_COUNT)  # PMI overrates rare pairs.
    matrix.data /= np.repeat(totals[order], np.diff(matrix.indptr))
    matrix.data /= context_shares[matrix.indices]
    np.log(np.maximum(matrix.data, 1, out=matrix.data), out=matrix.data)
    matrix.data *= trust
    matrix.eliminate_zeros()
    informative = np.diff(matrix.indptr) > 0
    return matrix[informative], order[informative], order[:_MOST_CONTEXTS]


def _associates(matrix: Any, rows_of_columns: Ints) -> Ragged:
    rows, others = owners_of(matrix.indptr), rows_of_columns[matrix.indices]
    kept = (others != ABSENT) & (others < rows) & (matrix.data >= _LEAST_LISTED_PMI)
    steps = np.minimum(matrix.data[kept] * PMI_STEPS, 255).astype(np.int32)
    entries = np.sort(rows[kept].astype(np.int64) << 32 | others[kept] << 8 | steps)
    sizes = np.bincount(rows[kept], minlength=matrix.shape[0])
    return Ragged(offsets_of(sizes), entries.astype(np.int32))


def _reduced(matrix: Any) -> Singles:
    """Truncated SVD by subspace iteration.

    The axes are fitted to the commoner words, as the rest add only noise. The whole subspace is
    kept, so nothing hangs on the order of two near singular values.
    """
    size, contexts = matrix.shape
    dimensions = min(DIMENSIONS, contexts)
    vectors = np.zeros((size + 1, dimensions), np.float32)
    if not size:
        return vectors
    fitted = matrix[:_MOST_ROWS_FITTED]
    basis = np.random.RandomState(0).standard_normal((contexts, dimensions))
    for step in track(range(_ITERATIONS + 1), "Making word vectors", every=1):
        basis = np.linalg.qr(basis).Q
        product = fitted.T @ (fitted @ basis)
        if step < _ITERATIONS:
            basis = product
    squares, axes = np.linalg.eigh(basis.T @ product)
    # Evening out the axes helps where most were cut. Where none were, cosines stay as they are.
    power = (_SINGULAR_VALUE_POWER - 1) / 2 * (1 - dimensions / contexts)
    basis = basis @ (axes * np.maximum(squares, squares[-1] * 1e-6) ** power)
    for start in range(0, size, _ROWS_A_BLOCK):
        block = slice(start, min(start + _ROWS_A_BLOCK, size))
        vectors[block] = unit_rows(matrix[block] @ basis)
    return vectors
