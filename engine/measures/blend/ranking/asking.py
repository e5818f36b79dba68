"""Choose the words by which queries ask."""

import numpy as np

from semkin.engine.arrays.tables import Ints, Longs, Ragged, offsets_of, owners_of, spans
from semkin.engine.measures.blend.ranking.coverage import MOST_ASKED, Asking, Offer
from semkin.engine.measures.blend.ranking.vocabulary import NO_TERM


def asking_of(offer: Offer, chosen: Longs) -> Asking:
    """A concept asks by its label."""
    passages = offer.passages
    own = passages.inputs[chosen]
    offsets, places = spans(passages.offsets[own], passages.offsets[own + 1])
    lengths, owners = np.diff(offsets), owners_of(offsets)
    weights = offer.weights[places].astype(np.float64)
    if lengths.max() > MOST_ASKED:
        # In a long query, a word is asked once, and its repeats count for less and less.
        keys = owners.astype(np.int64) << 32 | passages.terms[places, 0]
        keys = np.where(lengths[owners] > MOST_ASKED, keys, ~np.arange(len(keys)))
        _, firsts, repeats = np.unique(keys, return_index=True, return_inverse=True)
        totals = np.sqrt(np.bincount(repeats, weights**2))
        order = np.lexsort((firsts, -totals, owners[firsts]))
        ranked = owners[firsts[order]]
        order = order[np.arange(len(order)) - ranked.searchsorted(ranked) < MOST_ASKED]
        order = order[np.argsort(firsts[order])]
        places, owners, weights = places[firsts[order]], owners[firsts[order]], totals[order]
        offsets = offsets_of(np.bincount(owners, minlength=len(chosen)))
    weights /= np.bincount(owners, weights)[owners].clip(1e-30)
    terms = passages.terms[places]
    directions = offer.directions.take(own)
    flags = offer.flags[terms[:, 0]]
    return Asking(offsets, places, terms, weights, flags, lengths, passages.keys[own], directions)


def slots_of(asking: Asking) -> tuple[Ragged, Ints]:
    """Each query's terms; and by word and slot, the place of its term among all those. An empty
    slot has the place after the last."""
    is_filled = asking.terms != NO_TERM
    offsets = offsets_of(is_filled.sum(axis=1))[asking.offsets]
    rows = np.where(is_filled, is_filled.cumsum().reshape(is_filled.shape) - 1, offsets[-1])
    return Ragged(offsets, asking.terms[is_filled]), rows.astype(np.int32)
