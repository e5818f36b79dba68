"""Make a corpus from documents, or a longer one from a corpus and more documents."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import compress, islice

import numpy as np
from xxhash import xxh3_64

from semkin.engine.arrays.tables import (
    Bools,
    Longs,
    Ragged,
    Strings,
    offsets_of,
)
from semkin.engine.arrays.threads import Threads, Workers
from semkin.engine.data.corpus import Corpus, Sources, cited
from semkin.engine.errors import InputError, LimitError, offer
from semkin.engine.knowledge.corpora.counting import (
    SnippetWords,
    all_pairs,
    count_words,
    is_content,
)
from semkin.engine.knowledge.corpora.cutting import LONGEST_SNIPPET, SPLITS, Document
from semkin.engine.messages import Option
from semkin.engine.progress import track

_CHARACTERS_A_PARTITION = 1_000_000


class CorpusBuilder:
    """Streams documents into flat arrays. Nothing is kept as a Python object for long."""

    def __init__(
        self, language: str = "en", base: Corpus | None = None, workers: Workers | None = None
    ) -> None:
        self.repeated: list[str] = []
        """The sources of which some or all was there already."""
        self.empty: list[str] = []
        self._language, self._base, self._workers = language, base, workers or Threads()
        self._text, self._lengths, self._places = bytearray(), array("q"), array("i")
        self._names: list[str] = []
        self._digests: list[int] = []
        self._offsets = [0]
        self._known = np.empty(0, np.int64)
        self._spellings: dict[int, str] = {}
        self._parts: list[tuple[Longs, Ragged]] = []
        if base:
            self._start_from(base)
            self._learn(SnippetWords(base.keys, " ".join(base.terms), base.mentions))

    @classmethod
    def recounted(cls, corpus: Corpus, workers: Workers) -> Corpus:
        """The same snippets and sources, with the terms that today's tokeniser finds in them."""
        builder, snippets = cls(corpus.language, workers=workers), iter(corpus.snippets)
        builder._start_from(corpus)
        size = _CHARACTERS_A_PARTITION * len(corpus) // len(corpus.snippets.data) + 1
        partitions = iter(lambda: list(islice(snippets, size)), [])
        counted = workers.map(count_words, partitions, corpus.language)
        for words in track(counted, "Counting words again", -(-len(corpus) // size), every=1):
            builder._learn(words)
        return builder.build()

    def add(self, documents: Iterable[Document], split: str = "sentences") -> None:
        if split not in SPLITS:
            raise InputError(f"Text cannot be split into {split!r}. {offer(split, SPLITS)}")
        partitions = self._partitions(documents, split)
        for words in self._workers.map(count_words, partitions, self._language):
            self._learn(words)

    def build(self) -> Corpus:
        """The new corpus, or the base itself if nothing was added."""
        keys = self._known
        if not len(keys):
            place = f" in {self.empty[0]}" if len(self.empty) == 1 else ""
            raise InputError(f"There are no words{place}. Check that this is the right source.")
        mentions = Ragged.stacked([_renumbered(*part, keys) for part in self._parts])
        self._parts.clear()
        snippets = Strings(offsets_of(np.array(self._lengths)), np.frombuffer(self._text, np.uint8))
        kept = self._new_or_old(snippets, np.diff(mentions.offsets) > 0)
        if self._base and not kept[len(self._base) :].any():
            return self._base
        if not kept.all():
            mentions = mentions.take(np.flatnonzero(kept))
            lengths = np.diff(snippets.offsets)
            snippets = Strings(offsets_of(lengths[kept]), snippets.data[np.repeat(kept, lengths)])
        sizes = np.diff(offsets_of(kept)[self._offsets])
        postings = mentions.transposed(len(keys))
        del mentions
        content = is_content(keys, self._language)
        return Corpus(
            snippets=snippets,
            places=np.array(self._places)[kept],
            sources=Sources(
                Strings.of(compress(self._names, sizes)),
                np.array(self._digests)[sizes > 0],
                offsets_of(sizes[sizes > 0]),
            ),
            terms=Strings.of(map(self._spellings.__getitem__, keys.tolist())),
            keys=keys,
            pairs=all_pairs(postings, len(snippets), content, self._workers),
            mentions=postings.transposed(len(snippets)),
            postings=postings,
            language=self._language,
        )

    def _start_from(self, base: Corpus) -> None:
        self._text += base.snippets.data.data
        self._lengths.frombytes(np.diff(base.snippets.offsets).tobytes())
        self._places.frombytes(base.places.tobytes())
        self._names, self._digests = list(base.sources.names), base.sources.digests.tolist()
        self._offsets = base.sources.offsets.tolist()

    def _partitions(self, documents: Iterable[Document], split: str) -> Iterator[list[str]]:
        cut, partition, size = SPLITS[split], [], 0
        for name, passages in documents:
            digest = xxh3_64()
            for place, passage in passages:
                digest.update(f"{passage.strip()} ".encode(errors="replace"))
                snippets = cut(passage)
                if len(passage) > LONGEST_SNIPPET:
                    _check_lengths(snippets, cited(name, place))
                self._places.extend([place] * len(snippets))
                partition += snippets
                size += len(passage)
                if size > _CHARACTERS_A_PARTITION:
                    yield from self._kept(partition, size // _CHARACTERS_A_PARTITION)
                    partition, size = [], 0
            self._names.append(name)
            self._digests.append(digest.intdigest() >> 1)
            self._offsets.append(len(self._places))
        yield from self._kept(partition, 1)

    def _kept(self, snippets: list[str], partitions: int) -> Iterator[list[str]]:
        """Keep the snippets' text, and hand them on. One long line may fill many partitions."""
        step = len(snippets) // partitions + 1
        for start in range(0, len(snippets), step):
            partition = snippets[start : start + step]
            encoded = Strings.of(partition)
            self._text += encoded.data.data
            self._lengths.frombytes(np.diff(encoded.offsets).tobytes())
            yield partition

    def _learn(self, words: SnippetWords) -> None:
        """Spell the words that no partition had before."""
        order = np.argsort(words.keys)
        keys, ranks = words.keys[order], np.empty(len(order), np.int32)
        ranks[order] = np.arange(len(order))
        places = self._known.searchsorted(keys)
        is_new = np.append(self._known, 0)[places] != keys
        spellings = words.spellings.split(" ")
        new = map(spellings.__getitem__, order[is_new].tolist())
        self._spellings.update(zip(keys[is_new].tolist(), new, strict=True))
        self._known = np.insert(self._known, places[is_new], keys[is_new])
        self._parts.append((keys, Ragged(words.mentions.offsets, ranks[words.mentions.values])))

    def _new_or_old(self, snippets: Strings, kept: Bools) -> Bools:
        """Leave out a copy of any source, and what a source that has changed gave before."""
        stored = len(self._base.sources.names) if self._base else 0
        earlier: dict[str, list[range]] = defaultdict(list)
        digests = set()
        for source, (name, digest) in enumerate(zip(self._names, self._digests, strict=True)):
            span = range(*self._offsets[source : source + 2])
            with_words = kept[span.start : span.stop].sum()
            if source < stored:
                earlier[name].append(span)
            elif digest in digests:
                kept[span.start : span.stop] = False
            elif name and name in earlier:
                before = Counter(snippets[number] for old in earlier[name] for number in old)
                for number in span:
                    before[text := snippets[number]] -= 1
                    kept[number] &= before[text] < 0
            if not with_words:
                self.empty.append(name)
            elif kept[span.start : span.stop].sum() < with_words:
                self.repeated.append(name)
            digests.add(digest)
        return kept


def _check_lengths(snippets: list[str], place: str) -> None:
    if max(map(len, snippets), default=0) > LONGEST_SNIPPET:
        raise LimitError(
            f"{place} has over {LONGEST_SNIPPET:,} characters, too many for one snippet. Use ",
            Option("split", "sentences"),
            ".",
        )


def _renumbered(own_keys: Longs, mentions: Ragged, keys: Longs) -> Ragged:
    numbers = keys.searchsorted(own_keys).astype(np.int32)
    return Ragged(mentions.offsets, numbers[mentions.values])
