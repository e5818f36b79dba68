"""`blend` as a `Scorer`. docs/blend.md describes the measure."""

from collections.abc import Callable, Sequence
from functools import partial

from semkin.engine.arrays.tables import Floats, Longs
from semkin.engine.data.inputs import Input
from semkin.engine.knowledge.resources import Resources
from semkin.engine.measures.blend.encoder import BlendEncoding, Blender
from semkin.engine.measures.blend.explanation import explain_best_match
from semkin.engine.measures.blend.words import UNKNOWN
from semkin.engine.scoring.measure import Explanation, Settings


class BlendScorer:
    def __init__(self, resources: Resources, settings: Settings) -> None:
        self.resources = resources
        self._one_way = settings["combine"] == "one-way"
        self.blender: Blender
        if self._one_way:
            from semkin.engine.measures.blend.one_way import OneWay

            self.blender = one_way = OneWay(resources)
            self._explain: Callable[[Input, Input], Explanation] = one_way.explain
        else:
            pretrained = resources.english_vectors() if settings["vectors"] else None
            self.blender = Blender(
                resources.ontology, resources.corpus, pretrained, resources.model
            )
            self._explain = partial(explain_best_match, self.blender)

    def encode(self, inputs: Sequence[Input]) -> BlendEncoding:
        return self.blender.encode(inputs)

    def score(
        self, lefts: BlendEncoding, rights: BlendEncoding, left: Longs, right: Longs
    ) -> Floats:
        return self.blender.score(lefts, rights, left, right, self._one_way)

    def unknown(self, encoded: BlendEncoding) -> list[list[str]]:
        assert encoded.reading is not None
        return encoded.reading.written((encoded.lists.words["flags"] & UNKNOWN).nonzero()[0])

    def explain(self, a: Input, b: Input) -> Explanation:
        return self._explain(a, b)
