"""The plain baseline: the cosine of word counts, each weighed by its word's rarity."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import kernel
from semkin.engine.arrays.keys import keys_of
from semkin.engine.arrays.tables import Floats, Longs, offsets_of, owners_of, places_in
from semkin.engine.data.inputs import Input, Word
from semkin.engine.data.ontology import Ontology
from semkin.engine.knowledge.information import batches_of
from semkin.engine.knowledge.resources import Resources
from semkin.engine.scoring.measure import Explanation, Match, Measure, Setting, Settings
from semkin.engine.text.matcher import Reading
from semkin.engine.text.mentions import IS_ID
from semkin.engine.text.stems import Stems
from semkin.engine.text.tokens import Tokens, tokenize


class Frequencies(NamedTuple):
    keys: Longs
    """Sorted."""
    counts: Longs
    """How many documents have each word, and then 0, which `ABSENT` picks."""
    documents: int


class TfidfVectors(NamedTuple):
    """Vector i has entries `offsets[i]` to `offsets[i + 1]`, sorted by key. Its length is 1."""

    offsets: Longs
    keys: Longs
    weights: Floats


class _TfidfEncoding(NamedTuple):
    vectors: TfidfVectors
    reading: Reading


class _Occurrences(NamedTuple):
    """Every word of some inputs, with its input and the token that it was written as."""

    keys: Longs
    inputs: Longs
    tokens: Longs
    """-1 where the whole text stands for the word: an id, or a text with no words."""
    texts: Longs


@kernel
def _cosines(lefts: TfidfVectors, rights: TfidfVectors, left: Longs, right: Longs) -> Floats:
    scores = np.empty(len(left))
    for pair in range(len(left)):
        i, j, total = lefts.offsets[left[pair]], rights.offsets[right[pair]], 0.0
        left_end, right_end = lefts.offsets[left[pair] + 1], rights.offsets[right[pair] + 1]
        while i < left_end and j < right_end:
            a, b = lefts.keys[i], rights.keys[j]
            if a == b:
                total += lefts.weights[i] * rights.weights[j]
            i, j = i + (a <= b), j + (b <= a)
        scores[pair] = 1.0 if total > 1 - 1e-12 else total
    return scores


def _tally(keys: Longs, owners: Longs) -> tuple[Longs, Longs]:
    """The first place of each owner's distinct keys, in order, and how often each comes."""
    order = np.lexsort((keys, owners))
    is_first = np.ones(len(order) + 1, np.bool_)
    is_first[1:-1] = (np.diff(keys[order]) != 0) | (np.diff(owners[order]) != 0)
    starts = np.flatnonzero(is_first)
    return order[starts[:-1]], np.diff(starts)


def _descriptions(ontology: Ontology) -> Iterator[str]:
    """A concept with no definition is described by its label."""
    return (text or ontology.label(c) for c, text in enumerate(ontology.definitions))


class TfidfScorer:
    def __init__(self, resources: Resources, settings: Settings) -> None:
        self._knowledge, corpus = resources.ontology, resources.corpus
        self._language = language = str(self._knowledge.summary["language"])
        self._stems = Stems(language, ()) if settings["stem"] else None

        def count() -> Frequencies:
            return self._count(
                corpus.whole.snippets if corpus else _descriptions(self._knowledge.whole)
            )

        recipe = f"tfidf {language} {settings['stem']}"
        self._frequencies = (corpus or self._knowledge).derived(recipe, Frequencies, count)

    def _keys(self, tokens: Tokens) -> Longs:
        if self._stems is None:
            return tokens.keys
        _, firsts, repeats = np.unique(tokens.keys, return_index=True, return_inverse=True)
        words = tokens.words()
        stems, _ = self._stems.of([words[token] for token in firsts.tolist()])
        return keys_of(stems)[repeats]

    def _count(self, documents: Iterable[str]) -> Frequencies:
        parts, total = [], 0
        for batch in batches_of(documents, "Counting words"):
            tokens = tokenize(batch, self._language)
            keys = self._keys(tokens)
            firsts, _ = _tally(keys, owners_of(tokens.offsets).astype(np.int64))
            parts.append(np.unique(keys[firsts], return_counts=True))
            total += len(batch)
        keys, counts = map(np.concatenate, zip(*parts, strict=True))
        distinct, places = np.unique(keys, return_inverse=True)
        return Frequencies(
            distinct, np.bincount(places, counts, len(distinct) + 1).astype(np.int64), total
        )

    def _documents_with(self, keys: Longs) -> Longs:
        return self._frequencies.counts[places_in(self._frequencies.keys, keys)]

    def _terms(self, reading: Reading) -> _Occurrences:
        """An id stands for its concept's label. A text with no words is a word of its own."""
        tokens, mentions, members = reading.tokens, reading.mentions, reading.members
        firsts = mentions.offsets[:-1]
        is_id = mentions.flags[firsts] & IS_ID > 0
        if is_id.any():
            texts = list(reading.texts)
            for text in np.flatnonzero(is_id).tolist():
                texts[text] = self._knowledge.whole.label(reading.senses(firsts[text])[0])
            tokens = tokenize(texts, self._language)
        owners = owners_of(tokens.offsets)
        places = np.arange(len(owners)) - tokens.offsets[owners] + reading.tokens.offsets[owners]
        wordless = np.flatnonzero(np.diff(tokens.offsets) == 0)
        of_text = np.concatenate([owners, wordless], dtype=np.int64)
        return _Occurrences(
            np.append(self._keys(tokens), tokens.text_keys[wordless]),
            of_text if members is None else members.searchsorted(of_text, "right") - 1,
            np.append(np.where(is_id[owners], -1, places), np.full(len(wordless), -1)),
            of_text,
        )

    def _vectors(self, terms: _Occurrences, inputs: int) -> tuple[TfidfVectors, Longs]:
        firsts, counts = _tally(terms.keys, terms.inputs)
        keys, owners = terms.keys[firsts], terms.inputs[firsts]
        rarity = 1 + np.log((1 + self._frequencies.documents) / (1 + self._documents_with(keys)))
        weights = (1 + np.log(counts)) * rarity
        weights /= np.sqrt(np.bincount(owners, weights**2))[owners]
        return TfidfVectors(
            offsets_of(np.bincount(owners, minlength=inputs)), keys, weights
        ), firsts

    def encode(self, inputs: Sequence[Input]) -> _TfidfEncoding:
        reading = self._knowledge.matcher.read(inputs)
        return _TfidfEncoding(self._vectors(self._terms(reading), len(inputs))[0], reading)

    def score(
        self, lefts: _TfidfEncoding, rights: _TfidfEncoding, left: Longs, right: Longs
    ) -> Floats:
        return _cosines(lefts.vectors, rights.vectors, left, right)

    def unknown(self, encoded: _TfidfEncoding) -> list[list[str]]:
        """The words that name no concept and are in none of the documents."""
        reading, mentions = encoded.reading, encoded.reading.mentions
        is_counted = np.append(self._documents_with(self._keys(reading.tokens)) > 0, False)
        is_known = is_counted[mentions.tokens[:-1]] & (np.diff(mentions.tokens) > 0)
        is_known |= np.diff(mentions.senses) > 0
        return reading.written(np.flatnonzero(~is_known & reading.is_content()))

    def explain(self, a: Input, b: Input) -> Explanation:
        reading = self._knowledge.matcher.read([a, b])
        terms = self._terms(reading)
        (offsets, keys, weights), firsts = self._vectors(terms, 2)
        words = [_written(reading, terms.texts[term], terms.tokens[term]) for term in firsts]
        middle = int(offsets[1])
        _, lefts, rights = np.intersect1d(keys[:middle], keys[middle:], True, return_indices=True)
        matches = [
            Match(words[left], words[right], float(weights[left] * weights[right]), "same word")
            for left, right in zip(lefts.tolist(), (rights + middle).tolist(), strict=True)
        ]
        left, right = (
            sorted(set(side), key=lambda word: word.start)
            for side in (words[:middle], words[middle:])
        )
        notes = [] if matches else ["The two share no word, so there is nothing to go on."]
        return Explanation(left, right, sorted(matches, key=lambda match: -match.share), notes)


def _written(reading: Reading, text: int, token: int) -> Word:
    """One token, or the whole text, with its span in its input."""
    whole = reading.word(int(reading.mentions.offsets[text]))
    if token < 0:
        return whole
    starts, ends = reading.tokens.starts, reading.tokens.ends
    shift = whole.start - int(starts[reading.tokens.offsets[text]])
    start, end = int(starts[token]), int(ends[token])
    return Word(reading.texts[text][start:end], start + shift, end + shift)


MEASURES = (
    Measure(
        "tfidf",
        "The plain baseline: shared words, the rarer weighing more",
        TfidfScorer,
        (Setting("stem", True, "Whether words with the same stem are one word"),),
        heeds_denial=False,
    ),
)
