"""The ways in: Python, the command line and HTTP."""

from semkin.api.aligning import Alignment, Correspondence
from semkin.api.facade import Semkin
from semkin.api.matches import MatchHit, Matching
from semkin.api.results import Group, Groups, Hit, Hits, Nearest, Neighbour, Pair
from semkin.api.scoring import Comparison, Scoring
from semkin.engine.data.collection import Item
from semkin.engine.data.inputs import ConceptRef, Word
from semkin.engine.data.links import Written
from semkin.engine.errors import (
    ConflictError,
    InputError,
    LimitError,
    NotFoundError,
    SemkinError,
    StoreError,
)
from semkin.engine.knowledge.annotation import Annotation
from semkin.engine.knowledge.browsing import ConceptDetails, FoundConcept, RelatedConcept
from semkin.engine.knowledge.subgraph import Edge, Subgraph
from semkin.engine.measures.snippets.association import Rule
from semkin.engine.scoring.agreement import Evaluation
from semkin.engine.scoring.bound import Scores
from semkin.engine.scoring.grading import MatchEvaluation
from semkin.engine.scoring.matrix import Matrix
from semkin.engine.scoring.measure import Explanation, Match, Measure, Setting

__all__ = [
    "Alignment", "Annotation", "Comparison", "ConceptDetails", "ConceptRef", "ConflictError",
    "Correspondence", "Edge", "Evaluation", "Explanation", "FoundConcept", "Group", "Groups", "Hit",
    "Hits", "InputError", "Item", "LimitError", "Match", "MatchEvaluation", "MatchHit", "Matching",
    "Matrix", "Measure", "Nearest", "Neighbour", "NotFoundError", "Pair", "RelatedConcept", "Rule",
    "Scores", "Scoring", "Semkin", "SemkinError", "Setting", "StoreError", "Subgraph", "Word",
    "Written",
]  # fmt: skip
