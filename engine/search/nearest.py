"""The concepts closest to a word, a concept or a text."""

from typing import Any

from semkin.engine.measure import Input, Scorer
from semkin.engine.resources import Resources
from semkin.engine.search.catalogue import concepts_of
from semkin.engine.search.indexes import index_of
from semkin.engine.search.ranking import Wanted, ranked


def nearest_concepts(
    scorer: Scorer[Any], resources: Resources, query: Input, k: int
) -> list[tuple[Input, int, float]]:
    """For each of the best: what the query was taken to mean, the concept, and their score."""
    concepts = concepts_of(resources.ontology)
    found = ranked(index_of(scorer, concepts), query, Wanted(k, 0, concepts.searchable))
    return [(query, concept, score) for concept, score in found]
