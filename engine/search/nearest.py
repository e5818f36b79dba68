"""The concepts closest to a word, a concept or a text."""

from typing import Any

import numpy as np

from semkin.engine.knowledge import Knowledge
from semkin.engine.measure import Input, Scorer
from semkin.engine.measures.blend import BlendScorer
from semkin.engine.search.catalogue import concepts_of
from semkin.engine.search.indexes import index_of
from semkin.engine.search.ranking import Wanted, ranked
from semkin.engine.text.mentions import IS_ID

COMMON_SHARE = 0.25
"""A sense is common if it is used at least this often, as a share of the word's commonest."""
_MOST_SENSES = 4


def nearest_concepts(
    scorer: Scorer[Any], knowledge: Knowledge, query: Input, k: int
) -> list[tuple[int, float]]:
    """The best concepts, and the query's score against each."""
    concepts, reading = concepts_of(knowledge), knowledge.matcher.read([query])
    index, allowed = index_of(scorer, concepts), concepts.searchable.copy()
    senses = reading.senses(0) if len(reading.mentions.keys) == 1 else reading.senses(0)[:0]
    if len(senses) and reading.mentions.flags[0] & IS_ID:
        allowed[senses] = False
    wanted = Wanted(k, 0, allowed)
    # `blend` weighs senses by their use. The others go by a word's best sense, however rare.
    if len(senses) < 2 or isinstance(scorer, BlendScorer):
        return ranked(index, query, wanted)
    weights = reading.mentions.weights[: len(senses)]
    common = senses[weights >= COMMON_SHARE * weights[0]][:_MOST_SENSES].tolist()
    near = [found for sense in common for found in ranked(index, concepts.input(sense), wanted)]
    near.sort(key=lambda found: -found[1])
    chosen = np.array(list(dict.fromkeys(concept for concept, _ in near))[:k], np.int64)
    scores = index.scores(scorer.encode([query]), chosen)
    order = np.argsort(-scores.round(9), kind="stable")
    return list(zip(chosen[order].tolist(), scores[order].tolist(), strict=True))
