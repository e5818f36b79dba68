"""Score fixed pairs under any parameters, redoing only the stages that a change spoils."""

from collections.abc import Callable, Hashable, Sequence
from functools import cache
from typing import Any, TypeVar

import numpy as np

from benchmarks.harness import wordnet_store
from semkin.api import Semkin
from semkin.engine.arrays.tables import Floats, owners_of
from semkin.engine.data.inputs import Input
from semkin.engine.knowledge.corpora.vectors import vectors_of
from semkin.engine.knowledge.ontologies import Knowledge
from semkin.engine.knowledge.pretrained import PretrainedVectors
from semkin.engine.measures.blend.contexts import NO_CONTEXTS, Contexts, build_contexts
from semkin.engine.measures.blend.embeddings import (
    NO_EMBEDDINGS,
    Embeddings,
    build_embeddings,
    embeddings_of,
)
from semkin.engine.measures.blend.model import BlendModel, ModelBuilder, model_of
from semkin.engine.measures.blend.parameters import FITTED, Parameters
from semkin.engine.measures.blend.scorer import BlendScorer
from semkin.engine.measures.blend.words import FUNCTION
from semkin.engine.scoring.batches import numbered
from tuning.table import STAGES, values_in

Made = TypeVar("Made")


@cache
def store() -> Semkin:
    return Semkin(wordnet_store() / "tuning", threads=1)


class Latest:
    """Keeps the last thing that was made under each name."""

    def __init__(self) -> None:
        self._made: dict[Hashable, tuple[Hashable, Any]] = {}

    def get(self, name: Hashable, key: Hashable, make: Callable[[], Made]) -> Made:
        if name not in self._made or self._made[name][0] != key:
            self._made[name] = key, make()
        made: Made = self._made[name][1]
        return made


class _Models:
    """One ontology's tables under any parameters."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge, self._latest, self._fitted = knowledge, Latest(), model_of(knowledge)
        self.in_full = np.zeros(len(self._fitted.profiles), np.bool_)
        """Full vectors are slow to make, so only the words that need them get them."""

    def model(self, fit: Parameters) -> BlendModel:
        if (key := values_in(fit, *STAGES[:2])) == values_in(FITTED, *STAGES[:2]):
            return self._fitted
        builder = self._latest.get("builder", None, lambda: ModelBuilder(self._knowledge))
        graph = self._latest.get("graph", values_in(fit, "graph"), lambda: builder.graph(fit))
        return self._latest.get(
            "model", (key, self.in_full.sum()), lambda: builder.build(fit, graph, self.in_full)
        )

    def contexts(self, fit: Parameters, corpus: Any) -> Contexts:
        if corpus is None:
            return NO_CONTEXTS
        key, words = values_in(fit, *STAGES[:3]), vectors_of(corpus)
        return self._latest.get(corpus, key, lambda: build_contexts(words, self.model(fit), fit))

    def embeddings(self, fit: Parameters, pretrained: PretrainedVectors) -> Embeddings:
        model, knowledge = self.model(fit), self._knowledge

        def build() -> Embeddings:
            if model is self._fitted:
                return embeddings_of(knowledge, model, pretrained)
            return Embeddings.of(
                pretrained, build_embeddings(knowledge.whole, model, pretrained, fit)
            )

        return self._latest.get("embeddings", values_in(fit, *STAGES[:2]), build)


_models_of = cache(_Models)


class ScoredPairs:
    """Called with parameters, it gives what `Semkin.score` would if they were the fitted ones."""

    def __init__(self, lefts: Sequence[Input], rights: Sequence[Input], **options: Any) -> None:
        scoring = store().scoring("blend", **options)
        self._scorer = BlendScorer(scoring.resources, scoring.options)
        self._models, self._latest = _models_of(scoring.resources.ontology), Latest()
        inputs, self._places = numbered(lefts=lefts, rights=rights)
        self._reading = self._scorer.blender.matcher.read(inputs)
        words, owners = (
            self._scorer.blender.words(self._reading)[0],
            owners_of(self._reading.offsets),
        )
        is_alone = np.bincount(owners, words["flags"] & FUNCTION == 0)[owners] == 1
        self._models.in_full[words["row"][is_alone].clip(0)] = True

    def __call__(self, fit: Parameters) -> Floats:
        return self._latest.get("scores", fit, lambda: self._score(fit))

    def _score(self, fit: Parameters) -> Floats:
        blender, corpus = self._scorer.blender, self._scorer.resources.corpus
        models, embeddings = self._models, blender.tables.embeddings
        if embeddings is not NO_EMBEDDINGS:
            embeddings = models.embeddings(fit, embeddings.pretrained)
        blender.use(fit, models.model(fit), models.contexts(fit, corpus), embeddings)
        key = values_in(fit, "graph", "profiles", "words")
        encoded = self._latest.get("words", key, lambda: blender.encode_reading(self._reading))
        encoded.centroids = encoded.sums = None
        return self._scorer.score(encoded, encoded, *self._places)
