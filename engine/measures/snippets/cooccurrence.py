"""Score texts by the company that their words keep."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.tables import ABSENT, Floats, Longs
from semkin.engine.data.inputs import Input, Word
from semkin.engine.errors import InputError
from semkin.engine.knowledge.corpora.vectors import vectors_of
from semkin.engine.knowledge.resources import Resources
from semkin.engine.measures.snippets.association import features_of
from semkin.engine.measures.snippets.evidence import (
    SAME_WORDS,
    as_text,
    as_word,
    feature_table,
    scarcity_notes,
    snippet_table,
)
from semkin.engine.measures.snippets.queries import identity_of, own_words, queries_of
from semkin.engine.measures.snippets.remote import finder_of
from semkin.engine.measures.snippets.samples import SNIPPETS, supports
from semkin.engine.messages import Call, Option
from semkin.engine.scoring.measure import Explanation, Match, Settings
from semkin.engine.text.tokens import STOP_WORD, Tokens, tokenize

_PAIRS_A_PRODUCT = 4096
_MOST_WORDS_EXPLAINED = 1000


class _TextVectors(NamedTuple):
    vectors: Floats
    identities: Longs
    inputs: Sequence[Input]
    tokens: Tokens


class CooccurrenceScorer:
    """The cosine of word vectors. A longer text's vector is the sum of its words'."""

    def __init__(self, resources: Resources, settings: Settings) -> None:
        if resources.corpus is None or resources.snippets:
            raise InputError(
                "cooccurrence needs a whole corpus, not live snippets. Make one with ",
                Call("load_corpus", Option("snippets_from")),
                ", or use ",
                Option("measure", "association"),
                ".",
            )
        self._corpus = resources.corpus
        self._vectors = vectors_of(resources.corpus)

    def encode(self, inputs: Sequence[Input]) -> _TextVectors:
        queries = queries_of(inputs, self._vectors.language)
        identities = [hash(tuple(identity_of(query))) for query in queries]
        tokens = self._tokens(inputs)
        return _TextVectors(self._vectors.of_texts(tokens), np.array(identities), inputs, tokens)

    def score(self, lefts: _TextVectors, rights: _TextVectors, left: Longs, right: Longs) -> Floats:
        cosines = np.empty(len(left))
        for start in range(0, len(left), _PAIRS_A_PRODUCT):
            part = slice(start, start + _PAIRS_A_PRODUCT)
            a, b = lefts.vectors[left[part]], rights.vectors[right[part]]
            cosines[part] = np.einsum("ij,ij->i", a, b)
        cosines[cosines < 1e-7] = 0  # Single-precision vectors that are at right angles.
        cosines[(cosines > 1) | (lefts.identities[left] == rights.identities[right])] = 1
        return cosines

    def unknown(self, encoded: _TextVectors) -> list[list[str]]:
        inputs, tokens = encoded.inputs, encoded.tokens
        known = self._vectors.rows_of(tokens.keys) != ABSENT
        is_content = tokens.flags & STOP_WORD == 0
        unknown = []
        for given, span in zip(inputs, pairwise(tokens.offsets.tolist()), strict=True):
            own, text = np.arange(*span), as_text(given)
            if is_content[own].any():
                own = own[is_content[own] & ~known[own]]
            words = (_word(text, tokens, token).text for token in own.tolist())
            unknown.append(list(dict.fromkeys(words)) if span[0] < span[1] else [text])
        return unknown

    def explain(self, a: Input, b: Input) -> Explanation:
        encoded = self.encode([a, b])
        [score] = self.score(encoded, encoded, np.array([0]), np.array([1])).tolist()
        (lefts, weights, left_vectors), (rights, _, right_vectors) = map(self._known_words, (a, b))
        explanation = Explanation(lefts, rights)
        if unknown := [word for words in self.unknown(self.encode([a, b])) for word in words]:
            explanation.notes.append(
                f"Too little evidence for a vector: {', '.join(dict.fromkeys(unknown[:20]))}. "
                "It takes a content word that meets another in two snippets or more."
            )
        if encoded.identities[0] == encoded.identities[1]:
            explanation.matches.append(Match(as_word(a), as_word(b), 1.0, SAME_WORDS))
        elif score:
            shares = weights * (left_vectors @ encoded.vectors[1])
            shares *= score / shares.sum()
            partners = right_vectors[:_MOST_WORDS_EXPLAINED]
            for index in np.argsort(-shares, kind="stable").tolist():
                cosines = partners @ left_vectors[index]
                partner, best = rights[cosines.argmax()], float(cosines.max().clip(0, 1))
                share = float(shares[index])
                explanation.matches.append(
                    Match(lefts[index], partner, share, "keep the same company", similarity=best)
                )
        elif lefts and rights:
            explanation.notes.append("The two keep different company.")
        if explanation.matches and (first := explanation.matches[0]).left and first.right:
            self._add_evidence(first.left, first.right, explanation)
        return explanation

    def _add_evidence(self, a: Word, b: Word, explanation: Explanation) -> None:
        """The snippets of the strongest match, and the words that both sides are seen with."""
        finder = finder_of(self._corpus)
        first, second = queries_of([a.text, b.text], finder.language)
        pair = (first, second)
        [sides] = finder.sides([pair], SNIPPETS)
        shared = features_of(supports(*sides, own_words(*pair)), 1)
        features = feature_table(finder, pair, sides, shared)
        explanation.evidence["features"] = [row for row in features if row.pop("share")]
        explanation.evidence["snippets"] = snippet_table(finder, pair, sides)
        if all(len(side.holders) for side in sides):
            explanation.notes.extend(scarcity_notes((a.text, b.text), sides))

    def _known_words(self, given: Input) -> tuple[list[Word], Floats, Floats]:
        """Each word that has a vector, at its first place, with its whole weight and its vector."""
        tokens, text = self._tokens([given]), as_text(given)
        rows = self._vectors.rows_of(tokens.keys)
        distinct, firsts, places = np.unique(rows, return_index=True, return_inverse=True)
        weights = np.bincount(places, self._vectors.shares(tokens))
        order = np.argsort(firsts)
        order = order[distinct[order] != ABSENT]
        words = [_word(text, tokens, token) for token in firsts[order].tolist()]
        return words, weights[order], self._vectors.matrix[distinct[order]].astype(np.float64)

    def _tokens(self, inputs: Sequence[Input]) -> Tokens:
        return tokenize(list(map(as_text, inputs)), self._vectors.language)


def _word(text: str, tokens: Tokens, token: int) -> Word:
    start, end = int(tokens.starts[token]), int(tokens.ends[token])
    return Word(text[start:end], start, end)
