"""From inputs to words and their profiles, and from those to scores."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from semkin.engine.arrays.tables import Bools, Floats, Longs, owners_of
from semkin.engine.data.corpus import Corpus
from semkin.engine.data.inputs import Input
from semkin.engine.knowledge.corpora.vectors import vectors_of
from semkin.engine.knowledge.ontologies import Knowledge
from semkin.engine.knowledge.opened import Opened
from semkin.engine.measures.blend import alignment, centroids, words
from semkin.engine.measures.blend.alignment import WordLists, Workspace, align
from semkin.engine.measures.blend.centroids import Centroids
from semkin.engine.measures.blend.contexts import NO_CONTEXTS, Contexts, contexts_of
from semkin.engine.measures.blend.facts import Differences, differing_facts
from semkin.engine.measures.blend.likeness import BlendTables
from semkin.engine.measures.blend.model import BlendModel, model_of
from semkin.engine.measures.blend.parameters import FITTED, Parameters
from semkin.engine.measures.blend.profiles import PROFILE, RecordArray, profiles_of, spreading_space
from semkin.engine.text.matcher import Reading
from semkin.engine.text.units import QuantityTable, quantity_table

_NO_PROFILES = np.empty(0, PROFILE)


@dataclass(slots=True)
class BlendEncoding:
    lists: WordLists
    centroids: Centroids | None = None
    """Every input's, once many have been needed."""
    reading: Reading | None = None
    """The inputs as written, unless the words came from an index."""


class _Spaces(threading.local):
    def __init__(self, nodes: int) -> None:
        self.spreading = spreading_space(nodes)
        self.aligning = alignment.workspace(nodes)
        self.summing = centroids.summing_space(nodes)


class Blender:
    """Safe to share between threads."""

    def __init__(self, knowledge: Knowledge, corpus: Opened[Corpus] | None = None) -> None:
        self.knowledge = knowledge
        self.matcher = knowledge.matcher
        self._corpus_words = corpus and vectors_of(corpus)
        model = model_of(knowledge)
        make = partial(quantity_table, self.matcher.language)
        self._quantities = knowledge.derived("quantities", QuantityTable, make)
        self.nodes = len(model.background)
        self._spaces = knowledge.once("blend spaces", lambda: _Spaces(self.nodes))
        self.use(FITTED, model, contexts_of(corpus, model) if corpus else NO_CONTEXTS)

    def use(self, fit: Parameters, model: BlendModel, contexts: Contexts) -> None:
        """Score by these parameters, and the tables that were made with them."""
        self.fit, self.model, self.stored = fit, model, model.profiles
        sharpness = model.sharpness[0], model.sharpness[1]
        self.tables = BlendTables(self.stored, sharpness, contexts, fit.array)
        has_wordnet = bool(self.knowledge.whole.parts_of_speech.any())
        self._dictionary = words.Dictionary(
            *words.small_words(self.matcher.language),
            self._quantities,
            model.graph.lemmas,
            model.forms,
            model.rows,
            model.is_term,
            model.speller,
            words.SHORTEST_GUESS if has_wordnet else words.SHORTEST_BLIND_GUESS,
            fit.array,
        )

    @property
    def workspace(self) -> Workspace:
        """The calling thread's."""
        return self._spaces.aligning

    def words(self, reading: Reading) -> tuple[RecordArray, Longs, Bools]:
        """As `words_of`, with what the corpus knows."""
        found, unstored, in_full = words.words_of(
            self._dictionary, reading.tokens, reading.mentions, reading.offsets
        )
        if self._corpus_words:
            found["context"] = self._corpus_words.rows_of(reading.mentions.keys) + 1
            found["flags"][found["context"] > 0] &= ~words.UNKNOWN
        return found, unstored, in_full

    def encode(self, inputs: Sequence[Input]) -> BlendEncoding:
        return self.encode_reading(self.matcher.read(inputs))

    def encode_reading(self, reading: Reading) -> BlendEncoding:
        found, unstored, in_full = self.words(reading)
        fresh = _NO_PROFILES
        if len(unstored):
            graph, kinship, space = self.model.graph, self.model.kinship, self._spaces.spreading
            fresh = profiles_of(
                graph, kinship, reading.mentions, unstored, in_full, space, self.fit.array
            )
        if reading.members is not None:
            in_set = (np.diff(reading.members) > 1)[owners_of(reading.offsets)]
            found["flags"][in_set] |= words.UNORDERED
        return BlendEncoding(WordLists(reading.offsets, found, fresh), reading=reading)

    def parts(
        self, lefts: BlendEncoding, rights: BlendEncoding, left: Longs, right: Longs, one_way: bool
    ) -> Floats:
        """The rows of `align`."""
        left, right = np.ascontiguousarray(left, np.int64), np.ascontiguousarray(right, np.int64)
        return align(self.tables, lefts.lists, rights.lists, left, right, one_way, self.workspace)

    def score(
        self, lefts: BlendEncoding, rights: BlendEncoding, left: Longs, right: Longs, one_way: bool
    ) -> Floats:
        parts = self.parts(lefts, rights, left, right, one_way)
        scores, long = parts[0], parts[1].nonzero()[0]
        if len(long):
            by_centroid = centroids.centroid_scores(
                self.fit, self.cosines(lefts, rights, left[long], right[long])
            )
            scores[long] += parts[1, long] * (by_centroid - scores[long])
        if not one_way:
            scores *= self.differences(lefts, rights, left, right, scores).factors
        return np.asarray(scores)

    def differences(
        self, lefts: BlendEncoding, rights: BlendEncoding, left: Longs, right: Longs, scores: Floats
    ) -> Differences:
        """Which facts differ in each pair, and how that lowers its score, however it was made."""
        left, right = np.ascontiguousarray(left, np.int64), np.ascontiguousarray(right, np.int64)
        scores = np.ascontiguousarray(scores, np.float64)
        return differing_facts(lefts.lists, rights.lists, left, right, scores, self.fit.array)

    def cosines(
        self, lefts: BlendEncoding, rights: BlendEncoding, left: Longs, right: Longs
    ) -> Floats:
        (a, in_a), (b, in_b) = self.centroids(lefts, left), self.centroids(rights, right)
        cosines = centroids.centroid_cosines(a, b, in_a, in_b, self._spaces.summing)
        if self._corpus_words:
            (of_left, in_a), (of_right, in_b) = (np.unique(at, False, True) for at in (left, right))
            first = centroids.corpus_centroids(self.tables, lefts.lists, of_left)
            second = centroids.corpus_centroids(self.tables, rights.lists, of_right)
            centroids.add_corpus(cosines, first, second, in_a, in_b, self.fit.corpus_centroid_share)
        return cosines

    def centroids(self, encoded: BlendEncoding, wanted: Longs) -> tuple[Centroids, Longs]:
        """Centroids that include those of these inputs, and where in them each one is."""
        if encoded.centroids is not None:
            return encoded.centroids, wanted
        lists, count = encoded.lists, len(encoded.lists.offsets) - 1
        distinct, places = np.unique(wanted, return_inverse=True)
        are_few = 3 * len(distinct) < count and len(wanted) < 4 * len(distinct) + 64
        chosen, space = distinct if are_few else np.arange(count), self._spaces.summing
        found = centroids.centroids_of(self.tables, lists, chosen, self.model.background, space)
        if are_few:
            return found, places
        encoded.centroids = found
        return found, wanted
