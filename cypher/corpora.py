"""A corpus as snippets, the terms that they mention, and counted edges between terms."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np

from semkin.cypher.versions import BATCH_ROWS, Facts, VersionReader, VersionWriter
from semkin.engine.arrays.tables import Ints, Longs, Ragged, Strings, offsets_of, owners_of
from semkin.engine.data.corpus import Cooccurrences, Corpus, Snippet, Sources, cited
from semkin.engine.data.snippets import (
    Company,
    PairCounts,
    SnippetTerms,
    Sought,
    Supports,
    WithWords,
)
from semkin.engine.measures.snippets.finders import BatchCache

_TERMS_A_PAGE = 2000
_POSTINGS_A_FETCH = 500
_PHRASES_A_FETCH = 5000
_LEAST_TEXTS = 100
_EVERY_SNIPPET = 0
"""No word has this key."""


def write(corpus: Corpus, writer: VersionWriter) -> Facts:
    sources = corpus.sources
    writer.nodes(
        "Source",
        len(sources.names),
        name=sources.names,
        digest=sources.digests,
        snippets=np.diff(sources.offsets),
    )
    names, places = list(sources.names), corpus.places.tolist()
    snippets = writer.nodes(
        "Snippet",
        len(corpus),
        text=corpus.snippets,
        source=map(cited, map(names.__getitem__, owners_of(sources.offsets).tolist()), places),
        place=places,
    )
    terms = writer.nodes(
        "Term",
        len(corpus.terms),
        text=corpus.terms,
        key=corpus.keys,
        snippets=np.diff(corpus.postings.offsets),
    )
    mentions, (partners, counts) = corpus.mentions, corpus.pairs
    writer.edges("MENTIONS", snippets[owners_of(mentions.offsets)], terms[mentions.values])
    lower, higher = terms[owners_of(partners.offsets)], terms[partners.values]
    writer.edges("CO_OCCURS", lower, higher, count=counts)
    return {}


def read(reader: VersionReader) -> Corpus:
    summary = reader.dataset.summary
    size, terms, sources, mentions, pairs = (
        int(summary[key]) for key in ("snippets", "terms", "sources", "mentions", "pairs")
    )
    names, digests, lengths = reader.nodes("Source", sources, ["name", "digest", "snippets"])
    texts, places = reader.nodes("Snippet", size, ["text", "place"])
    words, keys = reader.nodes("Term", terms, ["text", "key"])
    mentioned = _joined(reader.pages("corpus/all_mentions", size))
    reader.check_count("MENTIONS edges", len(mentioned.values), mentions)
    # Each row is a term's partners and counts by turns.
    counted = _joined(reader.pages("corpus/pairs", terms, page=_TERMS_A_PAGE))
    reader.check_count("CO_OCCURS edges", len(counted.values) // 2, pairs)
    offsets, partners, counts = counted.offsets // 2, counted.values[::2], counted.values[1::2]
    order = np.lexsort((partners, owners_of(offsets)))
    postings = mentioned.transposed(terms)
    return Corpus(
        snippets=Strings.of(texts),
        places=np.array(places, np.int32),
        sources=Sources(Strings.of(names), np.array(digests, np.int64), offsets_of(lengths)),
        terms=Strings.of(words),
        keys=np.array(keys, np.int64),
        mentions=postings.transposed(size),
        postings=postings,
        pairs=Cooccurrences(Ragged(offsets, partners[order]), counts[order]),
        language=str(summary["language"]),
    )


def _joined(pages: Iterable[list[list[int]]]) -> Ragged:
    lengths: list[int] = []
    values = [np.empty(0, np.int32)]
    for rows in pages:
        lengths += map(len, rows)
        values.append(np.fromiter(chain.from_iterable(rows), np.int32))
    return Ragged(offsets_of(lengths), np.concatenate(values))


class StoredCorpus:
    """Implements `CountingRows`. Each term's key and count is fetched once, and takes 16 bytes."""

    def __init__(self, reader: VersionReader) -> None:
        self._reader = reader
        terms = int(reader.dataset.summary["terms"])
        self._keys, self._counts = np.zeros(terms, np.int64), np.zeros(terms, np.int64)
        self._postings = BatchCache(self._fetch_postings, len)

    def postings(self, keys: Longs) -> list[Ints]:
        return self._postings(keys.tolist())

    def mentions(self, snippets: Ints) -> SnippetTerms:
        distinct, rows = np.unique(snippets, return_inverse=True)
        table = _joined(self._pages("mentions", distinct.tolist()))
        terms = np.unique(table.values)
        lacking = terms[self._counts[terms] == 0]
        found = np.array(self._all("terms", lacking), np.int64).reshape(-1, 2)
        self._keys[lacking] = found[:, 0]
        self._counts[lacking] = found[:, 1]  # Last, as it tells other threads that the key is in.
        return SnippetTerms(table, rows.astype(np.int32), self._keys, self._counts)

    def snippets(self, snippets: Ints) -> list[Snippet]:
        return list(map(Snippet._make, self._all("snippets", snippets)))

    def company(self, sought: Sought, least: int) -> Company:
        [(size, rows)] = self._reader.fetch("corpus/company", sought=_side(sought), least=least)
        keys, together, counts = np.array([row[:3] for row in rows], np.int64).reshape(-1, 3).T
        return Company(size, keys, together, counts, lambda at: rows[at][3])

    def look_up(self, phrases: Sequence[Sequence[int]]) -> list[WithWords]:
        share = 2 * BATCH_ROWS // (1 + sum(len(keys) > 1 for keys in phrases))
        pages = self._pages("lookup", phrases, _PHRASES_A_FETCH, texts=max(share, _LEAST_TEXTS))
        return [
            WithWords(size, np.array(snippets, np.int64), texts)
            for size, snippets, texts in chain.from_iterable(pages)
        ]

    def counts(self, sides: Sequence[Sought], pairs: Sequence[tuple[int, int]]) -> list[PairCounts]:
        rows = self._reader.fetch("corpus/counts", sides=list(map(_side, sides)), pairs=pairs)
        self._reader.check_count("of the counts asked for", len(rows), len(pairs))
        return list(map(PairCounts._make, rows))

    def pools(self, sides: Sequence[Sought], most: int) -> list[Ints]:
        pages = self._pages("pools", list(map(_side, sides)), most=most)
        return [np.array(row, np.int32) for row in chain.from_iterable(pages)]

    def supports(self, samples: Sequence[tuple[Longs, Sought, Sought]]) -> list[Supports]:
        wanted = [
            [
                chosen.tolist(),
                *([keys, np.intersect1d(held, chosen).tolist()] for keys, held in sides),
            ]
            for chosen, *sides in samples
        ]
        pages = self._pages("supports", wanted, every=_EVERY_SNIPPET)
        return list(map(_supports, chain.from_iterable(pages)))

    def _fetch_postings(self, keys: list[int]) -> list[Ints]:
        pages = self._pages("postings", keys, _POSTINGS_A_FETCH)
        return [np.sort(np.array(row, np.int32)) for page in pages for row in page]

    def _all(self, name: str, wanted: Ints | Longs) -> list[list[Any]]:
        return list(chain.from_iterable(self._pages(name, wanted.tolist(), 5 * BATCH_ROWS)))

    def _pages(
        self, name: str, wanted: Sequence[Any], page: int = BATCH_ROWS, **parameters: Any
    ) -> Iterator[list[list[Any]]]:
        """One row for each that is wanted, in the same order."""
        for start in range(0, len(wanted), page):
            asked = wanted[start : start + page]
            rows = self._reader.fetch(f"corpus/{name}", wanted=asked, **parameters)
            self._reader.check_count(f"of the {name} asked for", len(rows), len(asked))
            yield rows


def _side(sought: Sought) -> list[list[int]]:
    return [sought.keys, sought.snippets.tolist()]


def _supports(groups: list[list[int]]) -> Supports:
    """A group is three supports, and then the keys of the words that have them."""
    keys = np.array([key for group in groups for key in group[3:]], np.int64)
    counts = np.array([group[:3] for group in groups], np.int32).reshape(-1, 3)
    counts = counts.repeat([len(group) - 3 for group in groups], axis=0)
    order = np.argsort(keys)  # The server's order may vary, and rounding with it.
    words = order[keys[order] != _EVERY_SNIPPET]
    return Supports(keys[words], counts[words].T, counts[keys == _EVERY_SNIPPET].sum(axis=0))
