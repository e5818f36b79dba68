"""The tables that `blend` derives from an ontology, once a version."""

from dataclasses import dataclass

import numpy as np

from semkin.engine.arrays.keys import claim_slots, empty_slots
from semkin.engine.arrays.tables import Bools, Bytes, Ints, Longs, Singles, Strings
from semkin.engine.knowledge.ontologies import Knowledge
from semkin.engine.measures.blend.graph import Graph, graph_of
from semkin.engine.measures.blend.kinship import Kinship, kinship_of
from semkin.engine.measures.blend.parameters import FITTED, Parameters
from semkin.engine.measures.blend.profiles import PROFILE, RecordArray, profiles_of, spreading_space
from semkin.engine.measures.blend.spelling import Speller, speller_of
from semkin.engine.measures.blend.usage import Usage, as_text, forms_of, usage_of
from semkin.engine.progress import track
from semkin.engine.text.mentions import IS_ID, Mentions
from semkin.engine.text.terms import PART_OF_SPEECH, PROPER

MOST_STORED = 65_000
"""The commonest words have their profiles worked out ahead. Others take tens of microseconds."""
_MOST_CHANCE = 0.8
"""The highest cosine that is put down to chance."""
_SAMPLE = 100
_STORED_NUMBERS = 32
"""Definitions are read without their numbers, but a wordnet knows these and texts use them."""
_FORMS_A_BATCH = 5000
_BACKGROUND_FORMS = 10_000


@dataclass(frozen=True, eq=False)
class BlendModel:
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
    def profiles(self) -> RecordArray:
        return self.profile_bytes.view(PROFILE)


def model_of(knowledge: Knowledge) -> BlendModel:
    return knowledge.derived("blend", BlendModel, lambda: ModelBuilder(knowledge).build(FITTED))


class ModelBuilder:
    """Reads an ontology's words once, to make a model for any parameters."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge, ontology = knowledge, knowledge.whole
        self._usage = usage_of(ontology, knowledge.matcher)
        spellings, counts = _commonest(self._usage)
        plain = np.flatnonzero(ontology.parts_of_speech == 0)[: MOST_STORED - len(spellings)]
        ids = [ontology.ids[concept] for concept in plain.tolist()]
        spellings += map(str, range(_STORED_NUMBERS if ontology.parts_of_speech.any() else 0))
        reading = knowledge.matcher.read([*map(as_text, spellings), *ids])
        spellings += ids
        counts = np.pad(counts, (0, len(spellings) - len(counts)), constant_values=1)
        mentions, tokens = reading.mentions, reading.tokens
        firsts = mentions.offsets[:-1]
        forms, examples, rows = np.unique(forms_of(mentions)[firsts], True, True)
        # Rows go by use, which keeps the pages that are read together and ranks spelling guesses.
        examples, row_of = np.sort(examples), np.argsort(np.argsort(examples)) + 1
        self._mentions, self._chosen, self._counts = mentions, firsts[examples], counts[examples]
        self._slots = empty_slots(len(forms))
        self._rows = np.zeros(len(self._slots), np.int32)
        self._rows[claim_slots(self._slots, forms)] = row_of
        has_senses = np.diff(mentions.senses)[firsts] > 0
        traits = np.append(mentions.traits, 0)[mentions.senses[firsts]]
        is_name = has_senses & (traits & PROPER > 0) | (mentions.flags[firsts] & IS_ID > 0)
        words = np.flatnonzero((np.diff(tokens.offsets) == 1) & ~is_name)
        self._spellings = Strings.of(["", *(spellings[at] for at in examples.tolist())])
        self._is_term = np.append(False, (has_senses & (traits & PART_OF_SPEECH == 0))[examples])
        self._speller = speller_of(tokens, tokens.offsets[words], row_of[rows[words]])

    def graph(self, fit: Parameters) -> Graph:
        return graph_of(self._knowledge.whole, self._usage, fit)

    def build(
        self, fit: Parameters, graph: Graph | None = None, in_full: Bools | None = None
    ) -> BlendModel:
        """Fitting saves time by giving a graph that still holds, and the rows to spread in full."""
        ontology = self._knowledge.whole
        graph, kinship = graph or self.graph(fit), kinship_of(ontology, fit)
        space = spreading_space(len(graph.discounts))

        def spread(mentions: Mentions, chosen: Longs, in_full: Bools) -> RecordArray:
            return profiles_of(graph, kinship, mentions, chosen, in_full, space, fit.array)

        profiles = np.zeros(len(self._chosen) + 1, PROFILE)
        profiles["weight"][0] = 1
        in_full = np.ones(len(profiles), np.bool_) if in_full is None else in_full
        for start in track(range(0, len(self._chosen), _FORMS_A_BATCH), "Spreading words", every=1):
            batch = slice(start, start + _FORMS_A_BATCH)
            profiles[1:][batch] = spread(self._mentions, self._chosen[batch], in_full[1:][batch])
        sample = np.unique(np.linspace(0, len(ontology) - 1, _SAMPLE).astype(int)).tolist()
        ids = self._knowledge.matcher.read([ontology.ids[concept] for concept in sample]).mentions
        return BlendModel(
            graph,
            kinship,
            self._slots,
            self._rows,
            profiles.view(np.uint8),
            self._spellings,
            self._is_term,
            self._speller,
            _sharpness(spread(ids, ids.offsets[:-1], np.ones(len(sample), np.bool_)), fit),
            _background(profiles[1:], self._counts, len(graph.discounts)),
        )


def _commonest(usage: Usage) -> tuple[list[str], Longs]:
    """Each way to write the forms that are worth storing, and how often its form is used."""
    texts = (usage.definitions, usage.examples, usage.name_parts, usage.names)
    forms, counts = np.unique(np.concatenate([uses.forms for uses in texts]), return_counts=True)
    uses = dict(zip(forms.tolist(), counts.tolist(), strict=True))
    ranked = sorted((-uses[form], len(text), text) for text, form in usage.spellings.values())
    kept = ranked[:MOST_STORED]
    return [text for *_, text in kept], -np.array([count for count, *_ in kept], np.int64)


def _sharpness(profiles: RecordArray, fit: Parameters) -> list[float]:
    """In a small ontology weight reaches every node, so a sample of concepts has high cosines."""
    powers = []
    for entries, scales in (("entries", "scale"), ("full", "full_scale")):
        rows, _ = used = profiles[entries].nonzero()
        nodes, columns = np.unique(profiles[entries][used] >> 8, return_inverse=True)
        vectors = np.zeros((len(profiles), len(nodes)))
        vectors[rows, columns] = profiles[entries][used] & 255
        cosines = vectors @ vectors.T * np.outer(profiles[scales], profiles[scales])
        chance = np.clip(np.median(cosines), fit.chance_cosine, _MOST_CHANCE)
        powers.append(float(np.log(fit.chance_cosine) / np.log(chance)))
    return powers


def _background(profiles: RecordArray, counts: Longs, nodes: int) -> Singles:
    common = profiles[:_BACKGROUND_FORMS]
    weights = common["scale"] * common["weight"] * counts[: len(common)]
    values = (common["entries"] & 255) * weights[:, None]
    background = np.bincount((common["entries"] >> 8).ravel(), values.ravel(), nodes)
    length = max(float(np.sqrt((background**2).sum())), 1e-9)
    return (background / length).astype(np.float32)
