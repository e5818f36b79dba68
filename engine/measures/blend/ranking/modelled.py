"""A sentence model as evidence on whole texts, and as a source of candidates."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from semkin.engine.arrays.tables import Bools, Longs, Ragged, offsets_of
from semkin.engine.data.inputs import Input
from semkin.engine.knowledge.models import SentenceModel, in_words
from semkin.engine.knowledge.ontologies import Knowledge
from semkin.engine.measures.blend.ranking.passages import SYNONYM, Bundle
from semkin.engine.measures.blend.ranking.vocabulary import Directions, directions_of
from semkin.engine.progress import report

LEAST_COSINE = 0.2
"""With less, an item that has no word like any of the query's is no hit."""
_INPUTS_A_BATCH, _CELLS_A_BLOCK = 1000, 4_000_000


def modelled(
    model: SentenceModel, knowledge: Knowledge, bundles: Callable[[Sequence[Input]], list[Bundle]],
    input_at: Callable[[int], Input], count: int,
) -> Directions:  # fmt: skip
    """Each input's direction. A concept's is that of the sum of its names."""
    parts = []
    for start in range(0, count, _INPUTS_A_BATCH):
        if count > _INPUTS_A_BATCH:
            report("Running the model", start, count)
        batch = bundles([*map(input_at, range(start, min(count, start + _INPUTS_A_BATCH)))])
        names = [[given for role, given in bundle if role <= SYNONYM] for bundle in batch]
        reading = knowledge.matcher.read([name for own in names for name in own], longest=1)
        vectors = model.embed(in_words(knowledge.whole, reading))
        parts.append(directions_of(np.add.reduceat(vectors, offsets_of(map(len, names))[:-1])))
    return Directions.stacked(parts)


def closest(
    queries: Directions, chosen: Longs, items: Directions, allowed: Bools, most: int
) -> Ragged:
    """For each chosen query, the allowed items with the highest cosines."""
    asked, numbers = queries.codes[chosen].astype(np.float32), np.flatnonzero(allowed)
    best, found = np.empty((len(asked), 0), np.float32), np.empty((len(asked), 0), np.int64)
    step = max(most, _CELLS_A_BLOCK // max(len(asked), asked.shape[1]))
    for start, end in pairwise([*range(0, len(numbers), step), len(numbers)]):
        block = numbers[start:end]
        # Whole numbers this small multiply exactly, so threads and processors cannot change a tie.
        products = asked @ items.codes[block].astype(np.float32).T * items.scales[block]
        best = np.hstack([best, products])
        found = np.hstack([found, np.broadcast_to(block, products.shape)])
        if best.shape[1] > most:
            top = np.argpartition(best, -most, axis=1)[:, -most:]
            best, found = np.take_along_axis(best, top, 1), np.take_along_axis(found, top, 1)
    return Ragged(
        np.arange(len(asked) + 1) * found.shape[1], np.sort(found).ravel().astype(np.int32)
    )
