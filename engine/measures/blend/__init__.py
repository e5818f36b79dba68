"""The default measure: spread each word over the ontology, then align the words of two texts."""

from semkin.engine.measures.blend.scorer import BlendScorer
from semkin.engine.scoring.measure import Measure, Setting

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
            Setting("vectors", True, "Whether pretrained word vectors count, in English"),
        ),
        takes_model=True,
    ),
)
