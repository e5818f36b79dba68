"""The default measure: spread each word over the ontology, then align the words of two texts."""

from semkin.engine.measures.blend.scorer import scorer_of
from semkin.engine.scoring.measure import Measure, Setting

MEASURES = (
    Measure(
        "blend",
        "Words, sentences, documents and concept sets, by all that the ontology knows of them",
        scorer_of,
        (
            Setting(
                "combine",
                "best-match",
                "best-match; relevance, as search ranks the right input for the left; mutual, the "
                "lesser relevance both ways; or one-way, how much of the left is covered",
                choices=("best-match", "relevance", "mutual", "one-way"),
            ),
            Setting("vectors", True, "Whether pretrained word vectors count, in English"),
        ),
        takes_model=True,
    ),
)
