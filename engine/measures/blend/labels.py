"""What labels show and their ontology does not say. Edges are the columns of an array."""

import re

import numpy as np

from semkin.engine.arrays.tables import Bools, Ints, Longs
from semkin.engine.data.ontology import NOUN, Ontology
from semkin.engine.text.english import OPPOSED_PREFIXES

_OPPOSED = [(re.compile(rf"\b{a}"), b) for a, b in map(str.split, OPPOSED_PREFIXES.split(","))]


def labels_of(ontology: Ontology) -> list[str]:
    names = list(ontology.names.texts)
    return [names[first].lower() for first in ontology.names.offsets[:-1].tolist()]


def opposed_terms(ontology: Ontology, labels: list[str]) -> Ints:
    """Edges both ways between terms such as "Hypertension" and "Hypotension"."""
    terms = {labels[term]: term for term in np.flatnonzero(ontology.parts_of_speech == 0).tolist()}
    pairs = [
        (term, terms[other])
        for prefix, opposite in _OPPOSED
        for label, term in terms.items()
        if (other := prefix.sub(opposite, label, count=1)) != label and other in terms
    ]
    return np.array(pairs + [pair[::-1] for pair in pairs], np.int32).reshape(-1, 2).T


def namesakes(ontology: Ontology, labels: list[str]) -> Longs:
    """For a wordnet's noun, the term of another ontology that takes its label from it, or -1."""
    parts, names = ontology.parts_of_speech, ontology.names
    terms = {labels[term]: term for term in np.flatnonzero(parts == 0)[::-1].tolist()}
    found = np.full(len(labels), -1)
    nouns = np.flatnonzero((parts == NOUN) & (names.ranks[names.offsets[:-1]] == 1))
    found[nouns] = [terms.get(labels[noun], -1) for noun in nouns.tolist()]
    return found


def is_privative(labels: list[str], antonyms: Ints, derived: Ints) -> Bools:
    """Which derivations deny their root, as "afebrile" does "fever", the root of "febrile" too."""
    positives = np.full(len(labels), -1)
    for concept, other in antonyms.T.tolist():
        if labels[concept][1:].endswith(labels[other]):
            positives[concept] = other
    edges = derived[0].astype(np.int64) << 32 | derived[1]
    return np.asarray(np.isin(positives[derived] << 32 | derived[::-1], edges).any(axis=0))
