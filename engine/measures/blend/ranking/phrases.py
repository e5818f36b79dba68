"""Runs of tokens that make one term: a wordnet's phrase, a code in pieces, or a quantity."""

from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.tables import Longs, offsets_of, owners_of, spans
from semkin.engine.measures.blend.ranking.vocabulary import PHRASE, QUANTITY
from semkin.engine.text.figures.joints import joined_codes
from semkin.engine.text.figures.reader import figures_of
from semkin.engine.text.figures.records import LABEL
from semkin.engine.text.figures.units import QuantityTable
from semkin.engine.text.matcher import Reading


class Phrases(NamedTuple):
    """By token: the run that it is in."""

    firsts: Longs
    afters: Longs
    keys: Longs
    flags: Longs
    """A code has none, so it is the same term as that code in one word."""


def phrases_of(words: Reading, quantities: QuantityTable) -> Phrases:
    bounds, tokens = words.mentions.tokens, words.tokens
    own = owners_of(bounds)
    found = Phrases(
        bounds[own], bounds[own + 1], words.mentions.keys[own], np.full(len(own), PHRASE)
    )

    def put(firsts: Longs, afters: Longs, keys: Longs, flags: int) -> None:
        offsets, places = spans(firsts, afters)
        runs = owners_of(offsets)
        found.firsts[places], found.afters[places] = firsts[runs], afters[runs]
        found.keys[places], found.flags[places] = keys[runs], flags

    if len(codes := joined_codes(tokens)):
        put(codes[:, 0], codes[:, 1], codes[:, 2], 0)
    figures = figures_of(quantities, tokens)
    if len(figures := figures[figures["dimension"] > LABEL]):
        firsts = np.where(figures["bound"], figures["number"], figures["first"])
        sums = offsets_of(tokens.keys)
        put(firsts, figures["after"], sums[figures["after"]] - sums[firsts], PHRASE | QUANTITY)
    return found
