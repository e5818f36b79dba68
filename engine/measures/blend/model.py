"""The tables that `blend` derives from an ontology, once a version."""

from dataclasses import dataclass

import numpy as np

from semkin.engine.arrays.keys import claim_slots, empty_slots
from semkin.engine.arrays.tables import Bools, Bytes, Ints, Longs, Singles, Strings
from semkin.engine.knowledge.ontologies import Knowledge
from semkin.engine.measures.blend.graph import Graph, graph_of
from semkin.engine.measures.blend.kinship import Kinship, kinship_of
from semkin.engine.measures.blend.profiles import PROFILE, Records, profiles_of, spreading_space
from semkin.engine.measures.blend.spelling import Speller, speller_of
from semkin.engine.measures.blend.usage import Usage, as_text, forms_of, usage_of
from semkin.engine.progress import track
from semkin.engine.text.mentions import IS_ID, Mentions
from semkin.engine.text.terms import PART_OF_SPEECH, PROPER

MOST_STORED = 65_000
"""The commonest words have their profiles worked out ahead. Others take tens of microseconds."""
CHANCE, MOST_CHANCE = 0.003, 0.8
"""The cosine that two concepts at random should have, and the most that is put down to chance."""
_SAMPLE = 100
_STORED_NUMBERS = 32
"""Definitions are read without their numbers, but a wordnet knows these and texts use them."""
_FORMS_A_BATCH = 5000
_BACKGROUND_FORMS = 10_000


@dataclass(frozen=True, eq=False)
class Model:
    graph: Graph
    kinship: Kinship
    forms: Longs
    rows: Ints
    """A hash table from a stored form to its row. Row 0 is the empty profile."""
    profile_bytes: Bytes
    spellings: Strings
    is_term: Bools
    """By row."""
    speller: Speller
    sharpness: list[float]
    """The powers that bring unrelated concepts' cosines near 0: by main entries, and by all."""
    background: Singles
    """By node: the direction, of length 1, in which any long text's words add up."""

    @property
    def profiles(self) -> Records:
        return self.profile_bytes.view(PROFILE)


def model_of(knowledge: Knowledge) -> Model:
    return knowledge.derived("blend", Model, lambda: _derive(knowledge))


def _derive(knowledge: Knowledge) -> Model:
    usage = usage_of(knowledge.whole, knowledge.matcher)
    graph, kinship = graph_of(knowledge.whole, usage), kinship_of(knowledge.whole)
    spellings, counts = _commonest(usage)
    plain = np.flatnonzero(knowledge.whole.parts_of_speech == 0)[: MOST_STORED - len(spellings)]
    ids = [knowledge.whole.ids[concept] for concept in plain.tolist()]
    spellings += map(str, range(_STORED_NUMBERS if knowledge.whole.parts_of_speech.any() else 0))
    reading = knowledge.matcher.read([*map(as_text, spellings), *ids])
    spellings += ids
    counts = np.pad(counts, (0, len(spellings) - len(counts)), constant_values=1)
    mentions, tokens = reading.mentions, reading.tokens
    firsts = mentions.offsets[:-1]
    forms, examples, rows = np.unique(
        forms_of(mentions)[firsts], return_index=True, return_inverse=True
    )
    # Rows go by use, which keeps the pages that are read together and ranks spelling guesses.
    order = np.argsort(examples)
    row_of = np.argsort(order) + 1

    profiles = np.zeros(len(forms) + 1, PROFILE)
    profiles["weight"][0] = 1
    for start in track(range(0, len(forms), _FORMS_A_BATCH), "Spreading words", every=1):
        chosen = firsts[examples[order[start : start + _FORMS_A_BATCH]]]
        profiles[start + 1 :][: len(chosen)] = _in_full(graph, kinship, mentions, chosen)

    slots = empty_slots(len(forms))
    stored = np.zeros(len(slots), np.int32)
    stored[claim_slots(slots, forms)] = row_of
    has_senses = np.diff(mentions.senses)[firsts] > 0
    traits = np.append(mentions.traits, 0)[mentions.senses[firsts]]
    is_proper, is_term = (
        has_senses & (traits & PROPER > 0),
        has_senses & (traits & PART_OF_SPEECH == 0),
    )
    is_id = mentions.flags[firsts] & IS_ID > 0
    words = np.flatnonzero((np.diff(tokens.offsets) == 1) & ~is_proper & ~is_id)
    return Model(
        graph,
        kinship,
        slots,
        stored,
        profiles.view(np.uint8),
        Strings.of(["", *(spellings[at] for at in examples[order].tolist())]),
        np.append(False, is_term[examples[order]]),
        speller_of(tokens, tokens.offsets[words], row_of[rows[words]]),
        _sharpness(knowledge, graph, kinship),
        _background(profiles[1:], counts[examples[order]], len(graph.discounts)),
    )


def _in_full(graph: Graph, kinship: Kinship, mentions: Mentions, chosen: Longs) -> Records:
    space = spreading_space(len(graph.discounts))
    return profiles_of(graph, kinship, mentions, chosen, np.ones(len(chosen), np.bool_), space)


def _commonest(usage: Usage) -> tuple[list[str], Longs]:
    """Each way to write the forms that are worth storing, and how often its form is used."""
    texts = (usage.definitions, usage.examples, usage.name_parts, usage.names)
    forms, counts = np.unique(np.concatenate([uses.forms for uses in texts]), return_counts=True)
    uses = dict(zip(forms.tolist(), counts.tolist(), strict=True))
    ranked = sorted((-uses[form], len(text), text) for text, form in usage.spellings.values())
    kept = ranked[:MOST_STORED]
    return [text for *_, text in kept], -np.array([count for count, *_ in kept], np.int64)


def _sharpness(knowledge: Knowledge, graph: Graph, kinship: Kinship) -> list[float]:
    """In a small ontology weight reaches every node, so all concepts have high cosines."""
    ontology = knowledge.whole
    sample = np.unique(np.linspace(0, len(ontology) - 1, _SAMPLE).astype(int)).tolist()
    mentions = knowledge.matcher.read([ontology.ids[concept] for concept in sample]).mentions
    profiles = _in_full(graph, kinship, mentions, mentions.offsets[:-1])
    powers = []
    for entries, scales in (("entries", "scale"), ("full", "full_scale")):
        rows, _ = used = profiles[entries].nonzero()
        nodes, columns = np.unique(profiles[entries][used] >> 8, return_inverse=True)
        vectors = np.zeros((len(sample), len(nodes)))
        vectors[rows, columns] = profiles[entries][used] & 255
        cosines = vectors @ vectors.T * np.outer(profiles[scales], profiles[scales])
        chance = np.clip(np.median(cosines), CHANCE, MOST_CHANCE)
        powers.append(float(np.log(CHANCE) / np.log(chance)))
    return powers


def _background(profiles: Records, counts: Longs, nodes: int) -> Singles:
    common = profiles[:_BACKGROUND_FORMS]
    weights = common["scale"] * common["weight"] * counts[: len(common)]
    values = (common["entries"] & 255) * weights[:, None]
    background = np.bincount((common["entries"] >> 8).ravel(), values.ravel(), nodes)
    length = max(float(np.sqrt((background**2).sum())), 1e-9)
    return (background / length).astype(np.float32)
