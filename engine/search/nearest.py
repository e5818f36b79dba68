"""The concepts, or a corpus's terms, closest to a word, a concept or a text."""

from typing import Any

import numpy as np

from semkin.engine.data.inputs import Input, members_of
from semkin.engine.errors import InputError
from semkin.engine.knowledge.catalogue import concepts_of
from semkin.engine.knowledge.corpora.vectors import vectors_of
from semkin.engine.knowledge.ontologies import Knowledge
from semkin.engine.messages import Option
from semkin.engine.scoring.bound import BoundMeasure
from semkin.engine.scoring.measure import Scorer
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
    if len(senses) < 2:
        allowed[senses] = not reading.mentions.flags[0] & IS_ID
        return ranked(index, query, Wanted(k, 0, allowed))
    # A word scores well by any sense, however rare, so its common senses choose the candidates.
    weights = reading.mentions.weights[: len(senses)]
    is_common = weights >= COMMON_SHARE * weights.max()
    allowed[senses[~is_common]] = False
    wanted, common = Wanted(k, 0, allowed), senses[is_common][:_MOST_SENSES].tolist()
    near = (found for sense in common for found, _ in ranked(index, concepts.input(sense), wanted))
    chosen = np.array(list(dict.fromkeys([*common, *near])))
    scores = index.scores(scorer.encode([query]), chosen)
    best = np.argsort(-scores.round(9), kind="stable")[:k]
    best = best[scores[best] > 0]
    return list(zip(chosen[best].tolist(), scores[best].tolist(), strict=True))


def nearest_terms(scoring: BoundMeasure, query: Input, k: int) -> list[tuple[str, float]]:
    """A corpus's word vectors find the candidates, whichever measure then ranks them."""
    if scoring.resources.corpus is None:
        raise InputError(
            "The nearest terms come from a stored corpus. Name one with ", Option("corpus"), "."
        )
    wanted = k if scoring.measure.name == "cooccurrence" else 5 * k + 100
    close = vectors_of(scoring.resources.corpus).closest(" ".join(members_of(query)), wanted)
    terms = [term for term, _ in close]
    scores = scoring.score([query] * len(terms), terms)
    best = [(terms[at], float(scores[at])) for at in np.argsort(-scores, kind="stable")[:k]]
    return [(term, score) for term, score in best if score > 0]
