"""An exact index for the classic measures. Each word of a query meets each distinct word once."""

from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import kernel
from semkin.engine.arrays.keys import Numbering
from semkin.engine.arrays.tables import Bools, Floats, Longs, Ragged, offsets_of
from semkin.engine.knowledge.catalogue import Catalogue
from semkin.engine.knowledge.hierarchy import related_to
from semkin.engine.measures.classic.scorer import ClassicEncoding, ClassicScorer
from semkin.engine.measures.classic.words import BEST_MATCH, MAX, MEAN
from semkin.engine.search.ranking import Index, Wanted
from semkin.engine.text.content_words import ContentWords


class DistinctWords(NamedTuple):
    """A catalogue's distinct words, with the fields of `ContentWords`."""

    keys: Longs
    denied: Bools
    senses: Ragged
    by_item: Ragged


@kernel
def _best_by_row(rows: Ragged, values: Floats) -> Floats:
    """The highest value among each row's members, or 0."""
    best = np.empty(len(rows.offsets) - 1)
    for row in range(len(best)):
        highest = 0.0
        for at in range(np.uint64(rows.offsets[row]), np.uint64(rows.offsets[row + 1])):
            value = values[np.uint32(rows.values[at])]
            highest = value if value > highest else highest
        best[row] = highest
    return best


class ClassicIndex(Index):
    scorer: ClassicScorer

    def __init__(self, scorer: ClassicScorer, catalogue: Catalogue) -> None:
        super().__init__(scorer, catalogue)
        self._terms = catalogue.derived("classic terms", DistinctWords, self._read)

    def _read(self) -> DistinctWords:
        numbering, parts = Numbering(), []
        for inputs in self.catalogue.batches("Indexing"):
            words = self.scorer.encode(inputs).words
            terms, new = numbering.add(words.keys)
            senses = words.senses_of(new)
            own = words.keys[new], words.denied[new], np.diff(senses.offsets), senses.values
            parts.append((*own, np.diff(words.offsets), terms))
        keys, denied, counts, concepts, lengths, terms = map(
            np.concatenate, zip(*parts, strict=True)
        )
        by_item = Ragged(offsets_of(lengths), terms)
        return DistinctWords(keys, denied, Ragged(offsets_of(counts), concepts), by_item)

    def scan(self, query: ClassicEncoding, wanted: Wanted) -> tuple[Longs, Floats]:
        if wanted.exhaustive:
            return super().scan(query, wanted)
        words, by_item, combination = query.words, self._terms.by_item, self.scorer.combination
        size, forward = len(words.keys), np.zeros(len(self.catalogue))
        best, total = np.zeros((2, len(self._terms.keys)))
        for word in range(size):
            scores = self._against_terms(words, word)
            np.maximum(best, scores, out=best)
            if combination == MEAN:
                total += scores / size
            elif combination != MAX:
                forward += _best_by_row(by_item, scores)
        scores = forward / size
        if combination == BEST_MATCH:
            scores = (scores + self._mean_by_item(best)) / 2
        elif combination == MAX:
            scores = _best_by_row(by_item, best)
        elif combination == MEAN:
            scores = self._mean_by_item(total)
        is_related = _best_by_row(by_item, best * self._related(words)) > 0
        items = np.flatnonzero(is_related & wanted.allowed)
        return items, scores[items]

    def _against_terms(self, words: ContentWords, word: int) -> Floats:
        terms, concepts, senses = self._terms, self.scorer.concepts, words.senses(word)
        if not len(senses):
            return np.where(terms.keys == words.keys[word], concepts.ceiling, 0.0)
        scores = _best_by_row(terms.senses, concepts.against_all(senses))
        scores[terms.denied != words.denied[word]] = 0
        return scores

    def _related(self, words: ContentWords) -> Floats:
        """By term: 1 if it shares more than a root with the query, or has no concept at all."""
        senses = words.senses_of(np.arange(len(words.keys))).values
        related = related_to(self.scorer.concepts.knowledge, senses).astype(np.float64)
        is_unknown = np.diff(self._terms.senses.offsets) == 0
        return np.where(is_unknown, 1, _best_by_row(self._terms.senses, related))

    def _mean_by_item(self, by_term: Floats) -> Floats:
        offsets, terms = self._terms.by_item
        means: Floats = np.add.reduceat(by_term[terms], offsets[:-1]) / np.diff(offsets)
        return means
