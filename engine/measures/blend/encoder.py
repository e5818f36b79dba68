"""From inputs to words and their profiles, and from those to scores."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from semkin.engine.arrays.tables import Bools, Floats, Ints, Longs, Singles, owners_of
from semkin.engine.data.corpus import Corpus
from semkin.engine.data.inputs import Input
from semkin.engine.knowledge.corpora.vectors import vectors_of
from semkin.engine.knowledge.models import SentenceModel, in_words
from semkin.engine.knowledge.ontologies import Knowledge, Union
from semkin.engine.knowledge.opened import Opened
from semkin.engine.knowledge.pretrained import DIMENSIONS, PretrainedVectors
from semkin.engine.measures.blend import alignment, centroids, wholes, words
from semkin.engine.measures.blend.alignment import WordLists, Workspace, align
from semkin.engine.measures.blend.centroids import Centroids
from semkin.engine.measures.blend.contexts import NO_CONTEXTS, Contexts, contexts_of
from semkin.engine.measures.blend.embeddings import (
    NO_EMBEDDINGS,
    Embeddings,
    embeddings_of,
    note_pieces,
)
from semkin.engine.measures.blend.evidence import Profiles
from semkin.engine.measures.blend.facts import Differences, differing_facts
from semkin.engine.measures.blend.likeness import BlendTables
from semkin.engine.measures.blend.model import BlendModel, model_of
from semkin.engine.measures.blend.parameters import FITTED, Parameters
from semkin.engine.measures.blend.profiles import PROFILE, RecordArray, profiles_of, spreading_space
from semkin.engine.text.figures.units import QuantityTable, quantity_table
from semkin.engine.text.matcher import Reading

_NO_PROFILES = np.empty(0, PROFILE)
_NO_COSINES, _NO_KINDS = np.empty(0), np.empty(0, np.int32)
_FEWEST_IN_A_ROW = 16
_REMEMBERED_WORDS = 1 << 14
"""Rare words recur in a batch or a service, so each thread keeps so many of their profiles."""
_UNRELATED = 0.2
"""A differing fact would take under a hundred-billionth off such a score."""


@dataclass(slots=True)
class BlendEncoding:
    lists: WordLists
    centroids: Centroids | None = None
    """Every input's, once many have been needed."""
    reading: Reading | None = None
    """The inputs as written, unless the words came from an index."""
    sums: wholes.Sums | None = None
    """Those of the documents that have been needed."""
    modelled: Singles | None = None
    """Every input's vector by the sentence model, once it has been needed."""
    _kinds: Ints | None = None

    def kinds(self) -> Ints:
        """Words that are the same in every way share a number."""
        if self._kinds is None:
            records = self.lists.words.view(f"V{self.lists.words.itemsize}")
            self._kinds = np.unique(records, return_inverse=True)[1].astype(np.int32)
        return self._kinds


class _Spaces(threading.local):
    def __init__(self, nodes: int) -> None:
        self.spreading = spreading_space(nodes, _REMEMBERED_WORDS)
        self.aligning = alignment.workspace(nodes)
        self.summing = centroids.summing_space(nodes)


class Blender:
    """Safe to share between threads."""

    def __init__(
        self,
        knowledge: Knowledge,
        corpus: Opened[Corpus] | None = None,
        pretrained: PretrainedVectors | None = None,
        sentence_model: SentenceModel | None = None,
    ) -> None:
        self.sentence_model = sentence_model
        self.knowledge = knowledge
        self.matcher = knowledge.matcher
        self._corpus_words = corpus and vectors_of(corpus)
        model = model_of(knowledge)
        make = partial(quantity_table, self.matcher.language)
        self.quantities = knowledge.derived("quantities", QuantityTable, make)
        self.nodes = len(model.background)
        contexts = contexts_of(corpus, model) if corpus else NO_CONTEXTS
        embeddings = embeddings_of(knowledge, model, pretrained) if pretrained else NO_EMBEDDINGS
        self.use(FITTED, model, contexts, embeddings)

    def use(
        self, fit: Parameters, model: BlendModel, contexts: Contexts, embeddings: Embeddings
    ) -> None:
        """Score by these parameters, and the tables that were made with them."""
        make = partial(_Spaces, self.nodes)  # They remember profiles, which depend on the fit.
        self._spaces = self.knowledge.once("blend spaces", make) if fit is FITTED else make()
        self.fit, self.model, self.stored = fit, model, model.profiles
        sharpness = model.sharpness[0], model.sharpness[1]
        self.tables = BlendTables(self.stored, sharpness, contexts, embeddings, fit.array)
        has_wordnet = bool(self.knowledge.whole.parts_of_speech.any())
        self._dictionary = words.Dictionary(
            *words.small_words(self.matcher.language),
            self.quantities,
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
        """As `words_of`, with their pieces and what the corpus knows."""
        found, unstored, in_full = words.words_of(
            self._dictionary, reading.tokens, reading.mentions, reading.offsets
        )
        if len(self.tables.embeddings.stored):
            pretrained = self.tables.embeddings.pretrained
            note_pieces(pretrained, reading.tokens, reading.mentions.tokens, found)
        if isinstance(self.knowledge, Union):
            found["concept"] = self.knowledge.heirs[found["concept"]]
        if self._corpus_words:
            found["context"] = self._corpus_words.rows_of(reading.mentions.keys) + 1
            found["flags"][found["context"] > 0] &= ~words.UNKNOWN
        return found, unstored, in_full

    def encode(self, inputs: Sequence[Input]) -> BlendEncoding:
        return self.encode_reading(self.matcher.read(inputs))

    def encode_reading(self, reading: Reading, briefly: bool = False) -> BlendEncoding:
        """`briefly` makes no full vectors, which only two single words are compared by."""
        found, unstored, in_full = self.words(reading)
        if briefly:
            in_full[:] = False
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
        self, lefts: BlendEncoding, rights: BlendEncoding, left: Longs, right: Longs
    ) -> Floats:
        """The rows of `align`."""
        left, right = np.ascontiguousarray(left, np.int64), np.ascontiguousarray(right, np.int64)
        by_model = self._by_model(lefts, rights, left, right)
        sides = lefts.lists, rights.lists, left, right
        is_matrix = len(left) > _FEWEST_IN_A_ROW and left[0] == left[_FEWEST_IN_A_ROW]
        kinds = rights.kinds() if is_matrix and len(left) > len(rights.lists.offsets) else _NO_KINDS
        return align(self.tables, *sides, by_model, kinds, self.workspace)

    def score(
        self, lefts: BlendEncoding, rights: BlendEncoding, left: Longs, right: Longs
    ) -> Floats:
        parts = self.parts(lefts, rights, left, right)
        scores, long = parts[0], parts[1].nonzero()[0]
        if len(long):
            by_centroid = self.document_parts(lefts, rights, left[long], right[long]).sum(axis=1)
            scores[long] += parts[1, long] * (by_centroid - scores[long])
        close = (scores > _UNRELATED).nonzero()[0]
        if len(close):
            pairs = left[close], right[close], scores[close]
            scores[close] *= self.differences(lefts, rights, *pairs).factors
        return np.asarray(scores)

    def differences(
        self, lefts: BlendEncoding, rights: BlendEncoding, left: Longs, right: Longs, scores: Floats
    ) -> Differences:
        """Which facts differ in each pair, and how that lowers its score, however it was made."""
        left, right = np.ascontiguousarray(left, np.int64), np.ascontiguousarray(right, np.int64)
        scores = np.ascontiguousarray(scores, np.float64)
        return differing_facts(lefts.lists, rights.lists, left, right, scores, self.fit.array)

    def document_parts(
        self, lefts: BlendEncoding, rights: BlendEncoding, left: Longs, right: Longs
    ) -> Floats:
        """For each pair, what centroids, pretrained vectors and a model add to its score."""
        left, right = np.ascontiguousarray(left, np.int64), np.ascontiguousarray(right, np.int64)
        scores = centroids.centroid_scores(self.fit, self.cosines(lefts, rights, left, right))
        a, b = self.sums(lefts, left), self.sums(rights, right)
        cosines = wholes.row_products(a.vectors, b.vectors, left, right)
        by_model = self._by_model(lefts, rights, left, right)
        counts = a.counts[left], b.counts[right]
        return wholes.mixed_documents(self.fit.array, scores, cosines, *counts, by_model)

    def sums(self, encoded: BlendEncoding, wanted: Longs) -> wholes.Sums:
        """Sums that include those of these inputs."""
        lists, count = encoded.lists, len(encoded.lists.offsets) - 1
        sums = encoded.sums = encoded.sums or wholes.Sums(
            np.empty((count, 2 * DIMENSIONS), np.float32), np.zeros((count, 3))
        )
        missing = np.unique(wanted[sums.counts[wanted, 2] == 0])
        profiles = Profiles(self.stored, lists.fresh)
        wholes.fill_sums(self.tables, lists.offsets, lists.words, profiles, missing, sums)
        return sums

    def _by_model(
        self, lefts: BlendEncoding, rights: BlendEncoding, left: Longs, right: Longs
    ) -> Floats:
        if self.sentence_model is None or not len(left):
            return _NO_COSINES
        for encoded in (lefts, rights):
            if encoded.modelled is None:
                assert encoded.reading is not None
                texts = in_words(self.knowledge.whole, encoded.reading)
                encoded.modelled = self.sentence_model.embed(texts)
        assert lefts.modelled is not None
        assert rights.modelled is not None
        return wholes.row_products(lefts.modelled, rights.modelled, left, right)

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
