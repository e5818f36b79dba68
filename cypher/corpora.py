"""A corpus as snippets, the terms that they mention, and counted edges between terms."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import numpy as np

from semkin.cypher.versions import BATCH_ROWS, Facts, VersionReader, VersionWriter
from semkin.engine.arrays.tables import Ints, Longs, Ragged, Strings, offsets_of, owners_of
from semkin.engine.data.corpus import Cooccurrences, Corpus, Snippet, Sources, cited
from semkin.engine.data.snippets import SnippetTerms
from semkin.engine.measures.snippets.finders import BatchCache

_TERMS_A_PAGE = 2000
_POSTINGS_A_FETCH = 500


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
    """Implements `CorpusRows`. Each term's key and count is fetched once, and takes 16 bytes."""

    def __init__(self, reader: VersionReader) -> None:
        self._reader = reader
        terms = int(reader.dataset.summary["terms"])
        self._keys, self._counts = np.zeros(terms, np.int64), np.zeros(terms, np.int64)
        self._postings = BatchCache(self._fetch_postings, len)

    def postings(self, keys: Longs) -> list[Ints]:
        return self._postings(keys.tolist())

    def mentions(self, snippets: Ints) -> SnippetTerms:
        distinct, rows = np.unique(snippets, return_inverse=True)
        table = _joined(self._pages("mentions", distinct))
        terms = np.unique(table.values)
        lacking = terms[self._counts[terms] == 0]
        found = np.array(self._all("terms", lacking), np.int64).reshape(-1, 2)
        self._keys[lacking] = found[:, 0]
        self._counts[lacking] = found[:, 1]  # Last, as it tells other threads that the key is in.
        return SnippetTerms(table, rows.astype(np.int32), self._keys, self._counts)

    def snippets(self, snippets: Ints) -> list[Snippet]:
        return list(map(Snippet._make, self._all("snippets", snippets)))

    def words(self, keys: Longs) -> list[str]:
        return [word for [word] in self._all("words", keys)]

    def _fetch_postings(self, keys: list[int]) -> list[Ints]:
        pages = self._pages("postings", np.array(keys), _POSTINGS_A_FETCH)
        return [np.sort(np.array(row, np.int32)) for page in pages for row in page]

    def _all(self, name: str, wanted: Ints | Longs) -> list[list[Any]]:
        return list(chain.from_iterable(self._pages(name, wanted, 5 * BATCH_ROWS)))

    def _pages(
        self, name: str, wanted: Ints | Longs, page: int = BATCH_ROWS
    ) -> Iterator[list[list[Any]]]:
        """One row for each wanted number or key, in the same order."""
        for start in range(0, len(wanted), page):
            asked = wanted[start : start + page].tolist()
            rows = self._reader.fetch(f"corpus/{name}", wanted=asked)
            self._reader.check_count(f"of the {name} asked for", len(rows), len(asked))
            yield rows
