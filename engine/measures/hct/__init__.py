"""Liu and Wang, "Assessing Text Semantic Similarity Using Ontology": concept vectors."""

from semkin.engine.measures.hct.scorer import TreeScorer
from semkin.engine.scoring.measure import Measure, Setting


def _settings(weight: float, descendants: bool) -> tuple[Setting, ...]:
    return (
        Setting("weight", weight, "The entry for an ancestor or descendant", high=1),
        Setting("descendants", descendants, "Whether descendants count, as well as ancestors"),
        Setting("leaves", False, "Whether words outside the tree count, as leaves of their own"),
    )


MEASURES = (
    Measure(
        "hct",
        "Liu and Wang's concept vectors, for sentences",
        TreeScorer,
        _settings(0.6, descendants=True),
        heeds_denial=False,
    ),
    Measure(
        "hct-document",
        "Liu and Wang's concept vectors for documents: specific concepts weigh more",
        TreeScorer,
        (
            *_settings(0.4, descendants=False),
            Setting(
                "decay", 0.85, "A parent's weight, as a share of its child's", low=0.01, high=1
            ),
        ),
        heeds_denial=False,
    ),
)
