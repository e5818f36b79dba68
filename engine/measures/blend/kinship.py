"""What spreading blurs: that two words share a sense, are opposites, or one is a kind of another.

Each word marks a few concepts. Two marks on one concept say how their words are related.
"""

from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner
from semkin.engine.arrays.tables import Ints, Longs, Ragged, Singles, owners_of
from semkin.engine.data.ontology import Ontology
from semkin.engine.measures.blend.labels import is_privative, labels_of, namesakes, opposed_terms
from semkin.engine.measures.blend.parameters import Parameters
from semkin.engine.text.mentions import Mentions

SENSE, ANCESTOR, DERIVED, POLE, OPPOSITE = range(5)
"""A marked concept is one of the word's senses, above one, or of the same root. Or it is the end of
a scale at which the word lies, as "large" is for "huge"; or else that scale's other end."""

SHARED, SYNONYM, NARROWER, BROADER, COUSIN, COGNATE, OPPOSED, SAME_POLE, _NOTHING = range(9)
PRETRAINED, PRETRAINED_ALONE, KINDS_OF_EVIDENCE = range(9, 12)
"""Kinds of evidence on a left and a right word. `SHARED` is the dot product of their vectors.
`PRETRAINED` is the cosine of their embeddings; it stands alone if either has no sense."""

EVIDENCE = np.full((5, 5), _NOTHING)
"""By the left word's mark and the right word's."""
EVIDENCE[SENSE, SENSE] = SYNONYM
EVIDENCE[ANCESTOR, SENSE], EVIDENCE[SENSE, ANCESTOR] = NARROWER, BROADER
EVIDENCE[ANCESTOR, ANCESTOR] = COUSIN
EVIDENCE[DERIVED, SENSE] = EVIDENCE[SENSE, DERIVED] = COGNATE
EVIDENCE[POLE, [SENSE, POLE]] = EVIDENCE[SENSE, POLE] = SAME_POLE
EVIDENCE[OPPOSITE, [SENSE, POLE]] = EVIDENCE[[SENSE, POLE], OPPOSITE] = OPPOSED

MOST_MARKS = 48
FULL = 31
"""A mark is a concept, three bits of kind and five of strength."""
MOST_MARKED_SENSES = 12

ANTONYM = "antonym_of"
DERIVATIONS = ("derived_from", "pertains_to", "participle_of")
_CONCRETE = ("artifact", "body", "food", "object", "plant", "substance")


class Kinship(NamedTuple):
    offsets: Longs
    links: Ints
    """Concept c has `links[offsets[c]:offsets[c + 1]]`: each a concept, then three bits of kind."""
    information: Singles
    """Seco's information content in the concept tree: 1 for a leaf, and near 0 for the root."""
    concreteness: Singles
    """What a concept's category adds to the logarithm of its weight in a text."""


def kinship_of(ontology: Ontology, fit: Parameters) -> Kinship:
    size, relations = len(ontology), ontology.relations

    def related(*names: str) -> Ints:
        kinds = [kind for kind, name in enumerate(relations.names) if name in names]
        edges = np.stack([relations.sources, relations.targets])[:, np.isin(relations.kinds, kinds)]
        return np.concatenate([edges, edges[::-1]], axis=1)

    parents = np.stack([owners_of(ontology.parents.offsets), ontology.parents.values])
    labels, antonyms, derived = labels_of(ontology), related(ANTONYM), related(*DERIVATIONS)
    derived = derived[:, ~is_privative(labels, antonyms, derived)]
    # A term hides the wordnet's noun of the same name, so it takes over that noun's derivations.
    heirs = np.stack([namesakes(ontology, labels)[derived[0]], derived[1]])
    derived = np.concatenate([derived, heirs[:, heirs[0] >= 0]], axis=1)
    antonyms = np.concatenate([antonyms, opposed_terms(ontology, labels)], axis=1)
    near = np.concatenate([related("similar_to"), derived, parents], axis=1)
    poles = near[:, np.isin(near[1], antonyms[0])]
    kinds = {ANCESTOR: parents, DERIVED: derived, POLE: poles, OPPOSITE: antonyms}
    links = Ragged.from_pairs(
        np.concatenate([edges[0] for edges in kinds.values()]),
        np.concatenate([edges[1] << 3 | kind for kind, edges in kinds.items()]),
        size,
    )
    below = ontology.tree.last - np.arange(size) + 1
    information = 1 - np.log(below) / np.log(size + 1)
    by_category = {f"noun.{kind}": fit.object_concreteness for kind in _CONCRETE}
    by_category["noun.animal"] = fit.animal_concreteness
    concreteness = np.array([by_category.get(kind, 0) for kind in ontology.categories], np.float32)
    return Kinship(links.offsets, links.values, information.astype(np.float32), concreteness)


@inner
def _mark(fit: Parameters, profile: Any, concept: int, kind: int, strength: float) -> None:
    """Add a mark or strengthen it. When the profile is full, its weakest mark gives way."""
    mark, marks = concept << 8 | kind << 5 | int(strength * FULL + 0.5), profile.marks
    place = weakest = 0
    while place < profile.mark_count and marks[place] >> 5 != mark >> 5:
        weakest = place if marks[place] & FULL < marks[weakest] & FULL else weakest
        place += 1
    if place == MOST_MARKS:
        place = weakest
    if strength >= fit.weakest_mark and mark & FULL > marks[place] & FULL:
        marks[place] = mark
        profile.mark_count = max(profile.mark_count, place + 1)


@inner
def add_marks(
    fit: Parameters, kinship: Kinship, mentions: Mentions, mention: int, profile: Any
) -> None:
    """Mark a word's senses, and then whatever each mark leads to. `profile` starts as zeros."""
    first = mentions.senses[mention]
    for row in range(first, min(mentions.senses[mention + 1], first + MOST_MARKED_SENSES)):
        strength = (mentions.weights[row] / mentions.weights[first]) ** fit.sense_fade
        _mark(fit, profile, mentions.concepts[row], SENSE, strength)
    place = 0
    while place < profile.mark_count:
        mark = profile.marks[place]
        concept, kind, strength = mark >> 8, mark >> 5 & 7, (mark & FULL) / FULL
        for at in range(kinship.offsets[concept], kinship.offsets[concept + 1]):
            other, link = kinship.links[at] >> 3, kinship.links[at] & 7
            factor = fit.indirect_pole if link == POLE else 1.0
            if link == ANCESTOR:
                kept = min(1.0, kinship.information[other] / kinship.information[concept])
                factor = kept**fit.ancestor_generality
            if kind == SENSE or kind == link == ANCESTOR or (kind == POLE and link == OPPOSITE):
                _mark(fit, profile, other, link, strength * factor)
        place += 1
