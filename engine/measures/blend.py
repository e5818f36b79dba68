"""The default measure. docs/blend.md describes it, and `engine.blend` has its parts."""

from collections.abc import Callable, Sequence

from semkin.engine.blend.encoder import Blender, Encoded
from semkin.engine.blend.explanation import Explainer
from semkin.engine.blend.words import UNKNOWN
from semkin.engine.measure import Explanation, Input, Measure, Setting, Settings
from semkin.engine.resources import Resources
from semkin.engine.tables import Floats, Longs


class BlendScorer:
    def __init__(self, resources: Resources, settings: Settings) -> None:
        self.resources = resources
        self._one_way = settings["combine"] == "one-way"
        self.blender: Blender
        if self._one_way:
            from semkin.engine.search.one_way import OneWay

            self.blender = one_way = OneWay(resources)
            self._explain: Callable[[Input, Input], Explanation] = one_way.explain
        else:
            self.blender = Blender(resources.ontology, resources.corpus)
            self._explain = lambda a, b: Explainer(self.blender, a, b, False).explanation()

    def encode(self, inputs: Sequence[Input]) -> Encoded:
        return self.blender.encode(inputs)

    def score(self, lefts: Encoded, rights: Encoded, left: Longs, right: Longs) -> Floats:
        return self.blender.score(lefts, rights, left, right, self._one_way)

    def unknown(self, encoded: Encoded) -> list[list[str]]:
        assert encoded.reading is not None
        return encoded.reading.written((encoded.side.words["flags"] & UNKNOWN).nonzero()[0])

    def explain(self, a: Input, b: Input) -> Explanation:
        return self._explain(a, b)


MEASURES = (
    Measure(
        "blend",
        "Words, sentences, documents and concept sets, by all that the ontology knows of them",
        BlendScorer,
        (
            Setting(
                "combine",
                "best-match",
                "best-match, or one-way for how well the right input covers the left",
                choices=("best-match", "one-way"),
            ),
        ),
    ),
)
