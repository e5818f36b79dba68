"""A word's profile: the nodes that its weight spreads to, and its close kin in the ontology."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semkin.engine.arrays.kernels import inner, monomorphic_kernel, prefetch
from semkin.engine.arrays.keys import first_slot, slot_of
from semkin.engine.arrays.tables import Bools, Ints, Longs, Singles
from semkin.engine.data.ontology import ADVERB
from semkin.engine.measures.blend.graph import MOST_EDGES, Graph
from semkin.engine.measures.blend.kinship import MOST_MARKS, Kinship, add_marks
from semkin.engine.measures.blend.parameters import Parameters
from semkin.engine.measures.blend.usage import form_of
from semkin.engine.text.mentions import MOST_SENSES, Mentions
from semkin.engine.text.terms import PART_OF_SPEECH

RecordArray = NDArray[Any]

MAIN_ENTRIES, FULL_ENTRIES = 128, 640
"""Texts use a word's main vector. Two single words use full ones, which tell weak ties apart."""
STEPS = 3, 3
LEAST_SPREAD = 0.015, 0.003
"""For the main vector, and then on to the full: the steps, and the weight that a node must hold
before it passes any on."""
TRICKLE = 0.015
"""An edge that would carry less than this part of that weight carries none."""

PROFILE = np.dtype(
    [
        ("weight", np.float32),
        ("size", np.int32),
        ("scale", np.float32),  # Makes the entries a vector of length 1.
        ("full_size", np.int32),
        ("full_scale", np.float32),
        ("mark_count", np.int32),
        ("marks", np.uint32, MOST_MARKS),
        ("entries", np.uint32, MAIN_ENTRIES),  # A node, then eight bits of value.
        ("full", np.uint32, FULL_ENTRIES),
    ]
)

BRIEF_PROFILE = np.dtype(
    [(name, (np.uint32, 1) if name == "full" else PROFILE[name]) for name in PROFILE.names or ()]
)
"""A profile without the full vector, which is its last field and most of its size."""

_BRIEF_WORDS = BRIEF_PROFILE.itemsize // 4
_MOST_TOUCHED = int(sum(STEPS) * MOST_EDGES / min(LEAST_SPREAD)) + MOST_SENSES + 3
_BISECTIONS = 14


class Spreading(NamedTuple):
    """One thread's working space."""

    places: Ints
    """By node: its place in `nodes`, or 0. All 0 between uses."""
    nodes: Ints
    amounts: Singles
    """By place: the weight that has arrived, what is still to pass on, and a spare row."""
    forms: Longs
    recent: NDArray[np.uint32]
    """By slot: the form of a word that was lately spread, and its `BRIEF_PROFILE`."""


def spreading_space(nodes: int, remembered: int = 1) -> Spreading:
    """For one graph and one set of parameters. `remembered` is a power of two."""
    amounts = np.empty((3, _MOST_TOUCHED), np.float32)
    recent = np.zeros(remembered, np.int64), np.empty((remembered, _BRIEF_WORDS), np.uint32)
    return Spreading(np.zeros(nodes, np.int32), np.empty(_MOST_TOUCHED, np.int32), amounts, *recent)


@inner
def own_node(graph: Graph, mentions: Mentions, mention: int) -> int:
    """The node that stands for a word, or -1."""
    first = mentions.senses[mention]
    if mentions.senses[mention + 1] == first + 1:
        return int(mentions.concepts[first])
    return int(graph.word_nodes[slot_of(graph.lemmas, mentions.lemmas[mention])])


@inner
def _pour(space: Spreading, count: int, node: int, amount: float) -> int:
    """Add weight to a node. Returns the new number of places in use."""
    # Whether a node is new cannot be predicted, so no branch depends on it.
    space.nodes[count] = node
    space.amounts[0, count] = space.amounts[1, count] = 0
    is_new = int(space.places[node] == 0)
    place = space.places[node] = space.places[node] + is_new * count
    space.amounts[0, place] += amount
    space.amounts[1, place] += amount
    return count + is_new


@inner
def _start(
    fit: Parameters, graph: Graph, mentions: Mentions, mention: int, space: Spreading
) -> int:
    """Put a word's weight on its own node and its senses, from place 1. Returns the next place."""
    first, end = mentions.senses[mention], mentions.senses[mention + 1]
    own, count, total = own_node(graph, mentions, mention), 1, 0.0
    own_share = 0.0 if own < 0 else fit.own_share if end > first else 1.0
    for row in range(first, end):
        total += np.sqrt(mentions.weights[row])
    for row in range(first - (own >= 0), end):
        is_own = row < first
        share = own_share if is_own else (1 - own_share) * np.sqrt(mentions.weights[row]) / total
        count = _pour(space, count, own if is_own else mentions.concepts[row], share)
    return count


@inner
def _step(graph: Graph, space: Spreading, count: int, least: float) -> int:
    """Pass on the weight of each node that has enough waiting."""
    waiting, moving, sources = space.amounts[1], space.amounts[2], count
    for place in range(1, sources):
        moving[place] = waiting[place] if waiting[place] > least else 0
        waiting[place] -= moving[place]
        if moving[place] > 0:
            first = graph.offsets[space.nodes[place]]
            prefetch(graph.targets, first)
            prefetch(graph.shares, first)
    for place in range(1, sources):
        if moving[place] > 0:
            node = space.nodes[place]
            for edge in range(graph.offsets[node], graph.offsets[node + 1]):
                amount = moving[place] * graph.shares[edge]
                if amount < TRICKLE * least:
                    break
                count = _pour(space, count, graph.targets[edge], amount)
    return count


@inner
def least_kept(values: Singles, most: int) -> float:
    """A bound that at most `most` of these positive values are above, and not many fewer."""
    if len(values) <= most:
        return 0.0
    low, high = np.float32(1e-7), np.float32(1e5)
    for _ in range(_BISECTIONS):
        middle, above = np.sqrt(low * high), 0
        for at in range(len(values)):
            above += values[at] > middle
        low, high = (middle, high) if above > most else (low, middle)
    return float(high)


@inner
def _keep_largest(
    fit: Parameters, graph: Graph, space: Spreading, count: int, entries: Any
) -> tuple[int, float]:
    """Fill a vector's entries. Returns their number and their scale."""
    arrived, values = space.amounts[0], space.amounts[2]
    floor, size, largest = least_kept(arrived[1:count], len(entries)), 0, 0.0
    for place in range(1, count):
        if arrived[place] > floor:
            node = space.nodes[place]
            values[size] = (arrived[place] * graph.discounts[node]) ** np.float32(fit.flattening)
            largest = max(largest, values[size])
            entries[size] = node << 8
            size += 1
    squares = 0
    for at in range(size):
        value = max(1, int(values[at] / largest * 255 + 0.5))
        entries[at] |= value
        squares += value * value
    return size, 1 / np.sqrt(max(1, squares))


@inner
def _concreteness(kinship: Kinship, mentions: Mentions, mention: int) -> float:
    """The mean over a word's senses, by their use."""
    total, concreteness = 1e-9, 0.0
    for row in range(mentions.senses[mention], mentions.senses[mention + 1]):
        total += mentions.weights[row]
        concreteness += mentions.weights[row] * kinship.concreteness[mentions.concepts[row]]
    return concreteness / total


@inner
def _weight(
    fit: Parameters, graph: Graph, kinship: Kinship, mentions: Mentions, mention: int
) -> float:
    """How much a word counts in a text: more if it is rare, concrete or specific."""
    total = adverbs = 0.0
    first = mentions.senses[mention]
    for row in range(first, mentions.senses[mention + 1]):
        weight, part = mentions.weights[row], mentions.traits[row] & PART_OF_SPEECH
        total += weight
        adverbs += weight * (part == ADVERB)
    if total > 0 and not mentions.traits[first] & PART_OF_SPEECH:
        return float(np.exp(fit.term_specificity * kinship.information[mentions.concepts[first]]))
    own = own_node(graph, mentions, mention)
    reach = np.log(graph.discounts[own]) / -fit.hub_discount if own >= 0 else 0.0
    by_kind = _concreteness(kinship, mentions, mention) - fit.adverb_penalty * adverbs / max(
        total, 1e-9
    )
    return float(np.exp(by_kind - fit.commonness_penalty * (reach + np.log1p(total))))


@monomorphic_kernel
def profiles_of(
    graph: Graph, kinship: Kinship, mentions: Mentions, chosen: Longs, in_full: Bools,
    space: Spreading, parameters: RecordArray,
) -> RecordArray:  # fmt: skip
    """The profiles of some mentions, of which only those `in_full` get their full vectors."""
    profiles, fit = np.zeros(len(chosen), PROFILE), parameters[0]
    cells = profiles.view(np.uint32)
    for index, mention in enumerate(chosen):
        form, start = form_of(mentions, mention), index * (len(cells) // len(chosen))
        slot = first_slot(space.forms, form)
        if space.forms[slot] == form and not in_full[index]:
            for at in range(_BRIEF_WORDS):
                cells[start + at] = space.recent[slot, at]
            continue
        profile, count = profiles[index], _start(fit, graph, mentions, mention, space)
        for is_full in range(1 + in_full[index]):
            for _ in range(STEPS[is_full]):
                count = _step(graph, space, count, LEAST_SPREAD[is_full])
            entries = profile.full[:] if is_full else profile.entries[:]
            size, scale = _keep_largest(fit, graph, space, count, entries)
            if is_full:
                profile.full_size, profile.full_scale = size, scale
            else:
                profile.size, profile.scale = size, scale
        for place in range(1, count):
            space.places[space.nodes[place]] = 0
        profile.full_scale *= 1 - fit.concrete_overlap * _concreteness(kinship, mentions, mention)
        add_marks(fit, kinship, mentions, mention, profile)
        profile.weight = _weight(fit, graph, kinship, mentions, mention)
        if not in_full[index]:
            space.forms[slot] = form
            for at in range(_BRIEF_WORDS):
                space.recent[slot, at] = cells[start + at]
    return profiles
