"""`blend` as a `Scorer`. docs/blend.md describes the measure."""

from collections.abc import Sequence
from typing import Any

from semkin.engine.arrays.tables import Floats, Longs
from semkin.engine.data.inputs import Input
from semkin.engine.knowledge.resources import Resources
from semkin.engine.measures.blend.encoder import BlendEncoding, Blender
from semkin.engine.measures.blend.explanation import explain_best_match
from semkin.engine.measures.blend.words import UNKNOWN
from semkin.engine.scoring.measure import Explanation, Scorer, Settings


class BlendScorer:
    def __init__(self, resources: Resources, settings: Settings) -> None:
        self.resources, self.settings = resources, settings
        pretrained = resources.english_vectors() if settings["vectors"] else None
        self.blender = Blender(resources.ontology, resources.corpus, pretrained, resources.model)

    def encode(self, inputs: Sequence[Input]) -> BlendEncoding:
        return self.blender.encode(inputs)

    def score(
        self, lefts: BlendEncoding, rights: BlendEncoding, left: Longs, right: Longs
    ) -> Floats:
        return self.blender.score(lefts, rights, left, right)

    def unknown(self, encoded: BlendEncoding) -> list[list[str]]:
        assert encoded.reading is not None
        return encoded.reading.written((encoded.lists.words["flags"] & UNKNOWN).nonzero()[0])

    def explain(self, a: Input, b: Input) -> Explanation:
        return explain_best_match(self.blender, a, b)


def scorer_of(resources: Resources, settings: Settings) -> Scorer[Any]:
    if settings["combine"] == "best-match":
        return BlendScorer(resources, settings)
    from semkin.engine.measures.blend.ranking.ranker import Ranker

    return Ranker(resources, settings)
