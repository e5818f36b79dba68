"""The concepts, or a corpus's terms, closest to a word, a concept or a text."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from semkin.engine.arrays.tables import Bools, Ints, Singles, owners_of
from semkin.engine.data.inputs import Input, members_of
from semkin.engine.errors import InputError
from semkin.engine.knowledge.catalogue import concepts_of
from semkin.engine.knowledge.corpora.vectors import vectors_of
from semkin.engine.knowledge.ontologies import Knowledge
from semkin.engine.measures.blend.ranking.ranker import Ranker
from semkin.engine.measures.blend.scorer import BlendScorer
from semkin.engine.messages import Option
from semkin.engine.scoring.bound import BoundMeasure
from semkin.engine.scoring.measure import Scorer
from semkin.engine.search.indexes import index_of
from semkin.engine.search.ranking import Index, Wanted
from semkin.engine.text.matcher import Reading
from semkin.engine.text.mentions import IS_ID

COMMON_SHARE = 0.25
"""A sense is common if it is used at least this often, as a share of the word's commonest."""
_MOST_SENSES = 4
_MOST_SCANNED, _FEWEST_PARENTS = 30_000, 10


def names_concepts(knowledge: Knowledge, query: Input) -> bool:
    """Whether a query stands for concepts: it is ids, or one word of the wordnet that is asked."""
    reading = knowledge.matcher.read([query])
    senses, _ = _own_senses(knowledge, reading)
    return bool(reading.are_ids().all() or knowledge.whole.parts_of_speech[senses].any())


def _own_senses(knowledge: Knowledge, reading: Reading) -> tuple[Ints, Singles]:
    """Of a query that is one name: its senses in the first ontology, and how common they are."""
    senses = reading.senses(0) if len(reading.mentions.keys) == 1 else reading.senses(0)[:0]
    is_own = np.append(concepts_of(knowledge).searchable, False).take(senses, mode="clip")
    return senses[is_own], reading.mentions.weights[: len(senses)][is_own]


def nearest_concepts(
    scorer: Scorer[Any], knowledge: Knowledge, query: Input, k: int
) -> list[tuple[int, float]]:
    """The best concepts of the first ontology, and the query's score against each."""
    concepts, reading = concepts_of(knowledge), knowledge.matcher.read([query])
    index, allowed = index_of(scorer, concepts), concepts.searchable.copy()
    senses, weights = _own_senses(knowledge, reading)
    if len(senses) < 2 or isinstance(scorer, Ranker):
        allowed[senses] = not reading.mentions.flags[0] & IS_ID
        return _ranked(index, knowledge, query, Wanted(k, 0, allowed))
    # A word scores well by any sense, however rare, so its common senses choose the candidates.
    is_common = weights >= COMMON_SHARE * weights.max()
    allowed[senses[~is_common]] = False
    wanted, common = Wanted(k, 0, allowed), senses[is_common][:_MOST_SENSES].tolist()
    near = (
        found
        for sense in common
        for found, _ in _ranked(index, knowledge, concepts.input(sense), wanted)
    )
    chosen = np.array(list(dict.fromkeys([*common, *near])))
    scores = index.scores(scorer.encode([query]), chosen)
    best = np.argsort(-scores.round(9), kind="stable")[:k]
    best = best[scores[best] > 0]
    return list(zip(chosen[best].tolist(), scores[best].tolist(), strict=True))


def _ranked(
    index: Index, knowledge: Knowledge, query: Input, wanted: Wanted
) -> list[tuple[int, float]]:
    """`best-match` looks for a concept's neighbours where its weight spreads, not among names."""
    if isinstance(scorer := index.scorer, BlendScorer) and names_concepts(knowledge, query):
        allowed = wanted.allowed
        if len(allowed) > _MOST_SCANNED:
            allowed = allowed & _reached(scorer, members_of(query), wanted.k)[: len(allowed)]
        wanted = wanted._replace(allowed=allowed, exhaustive=True)
    return index.rank([query], wanted).row(0)


def _reached(scorer: BlendScorer, words: Sequence[str], k: int) -> Bools:
    """By node: whether these words spread to it, or spread much to its parent."""
    lists, parents = scorer.encode(words).lists, scorer.resources.ontology.whole.parents
    is_reached, is_near = np.zeros((2, scorer.blender.nodes), np.bool_)
    for row in lists.words["row"].tolist():
        profile = scorer.blender.stored[row] if row >= 0 else lists.fresh[-1 - row]
        entries = profile["full"][: profile["full_size"]]
        is_reached[entries >> 8] = True
        is_near[entries[np.argsort(entries & 255, kind="stable")[-_FEWEST_PARENTS - k :]] >> 8] = (
            True
        )
    is_reached[owners_of(parents.offsets)[is_near[parents.values]]] = True
    return np.asarray(is_reached)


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
