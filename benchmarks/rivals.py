"""Other systems' best items for some queries. A concept takes the score of its best name."""

import logging
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from xxhash import xxh3_64_hexdigest

from benchmarks.harness import wordllama, wordnet_store
from benchmarks.peers import minilm_vectors
from semkin.engine.arrays.tables import offsets_of

Rival = Callable[[list[str], list[str]], Iterator[Any]]
"""For each query, every text's score."""
_QUERIES_A_BLOCK = 200


def bm25(queries: list[str], texts: list[str]) -> Iterator[Any]:
    import bm25s
    from Stemmer import Stemmer

    logging.getLogger("bm25s").setLevel(logging.WARNING)
    words = partial(
        bm25s.tokenize, stemmer=Stemmer("english"), return_ids=False, show_progress=False
    )
    index = bm25s.BM25()
    index.index(words(texts), show_progress=False)
    return (index.get_scores(query or [""]) for query in words(queries))


def characters(queries: list[str], texts: list[str]) -> Iterator[Any]:
    from sklearn.feature_extraction.text import TfidfVectorizer

    model = TfidfVectorizer(
        analyzer="char_wb", ngram_range=(3, 4), sublinear_tf=True, dtype=np.float32
    )
    items, asked = model.fit_transform(texts).T.tocsr(), model.transform(queries)
    for start in range(0, len(queries), _QUERIES_A_BLOCK):
        yield from (asked[start : start + _QUERIES_A_BLOCK] @ items).toarray()


def _by_vectors(
    embed: Callable[[list[str]], Any], queries: list[str], texts: list[str]
) -> Iterator[Any]:
    items, asked = embed(texts), embed(queries)
    for start in range(0, len(queries), _QUERIES_A_BLOCK):
        yield from asked[start : start + _QUERIES_A_BLOCK] @ items.T


def _kept_minilm(texts: list[str]) -> Any:
    """It takes minutes, so its vectors are kept between runs."""
    path = wordnet_store() / f"minilm-{xxh3_64_hexdigest(repr(texts).encode())}.npy"
    if not path.exists():
        np.save(path, minilm_vectors(texts))
    return np.load(path)


RIVALS: dict[str, Rival] = {
    "bm25s": bm25,
    "Character TF-IDF": characters,
    "wordllama": partial(
        _by_vectors, lambda texts: wordllama().embed([*map(str.lower, texts)], norm=True)
    ),
    "MiniLM": partial(_by_vectors, _kept_minilm),
}


def best_by(
    rival: Rival, queries: list[str], names: Sequence[Sequence[str]], k: int
) -> list[list[int]]:
    starts, found = offsets_of(map(len, names))[:-1], []
    for row in rival(queries, [name for own in names for name in own]):
        scores = np.nan_to_num(np.maximum.reduceat(row, starts) if len(starts) < len(row) else row)
        top = np.flatnonzero(scores >= np.partition(scores, -k)[-k])
        found.append(top[np.argsort(-scores[top], kind="stable")[:k]].tolist())
    return found
