"""Which index serves which measure."""

from typing import Any

from semkin.engine.knowledge.catalogue import Catalogue
from semkin.engine.measures.blend.ranking.ranker import Ranker
from semkin.engine.measures.blend.scorer import BlendScorer
from semkin.engine.measures.classic.scorer import ClassicScorer
from semkin.engine.scoring.measure import Scorer
from semkin.engine.search.best_match_index import BestMatchIndex
from semkin.engine.search.blend_index import BlendIndex
from semkin.engine.search.classic_index import ClassicIndex
from semkin.engine.search.ranking import Index

_MOST_KEPT = 4


def index_of(scorer: Scorer[Any], catalogue: Catalogue) -> Index:
    """The last few are kept, with what they have learned of words."""
    kept: dict[Scorer[Any], Index] = catalogue.once("indexes", dict)
    if (index := kept.get(scorer)) is None:
        if len(kept) >= _MOST_KEPT:
            kept.clear()
        index = kept[scorer] = _new_index(scorer, catalogue)
    return index


def _new_index(scorer: Scorer[Any], catalogue: Catalogue) -> Index:
    if isinstance(scorer, Ranker):
        return BlendIndex(scorer, catalogue)
    if isinstance(scorer, BlendScorer):
        return BestMatchIndex(scorer, catalogue)
    if isinstance(scorer, ClassicScorer):
        return ClassicIndex(scorer, catalogue)
    return Index(scorer, catalogue)
