"""Small corpora for tests."""

from hypothesis import strategies as st

from semkin.engine.knowledge.corpora.build import CorpusBuilder
from semkin.engine.knowledge.corpora.cutting import Document

PAPER = [
    "1 4 5 6 9 13",
    "1 2 5 6 7 8",
    "2 3 7 8 11 14",
    "1 2 3 5 9 14",
    "1 4 5 6 9 12",
    "1 4 5 9 10 11",
    "2 3 7 8 10 13",
]
"""Table 1 of Chen et al."""
KITCHEN = [
    *(f"The {pet} is fed meat in a bowl." for pet in ("cat", "dog", "cats", "dog", "cat")),
    *(f"A {vehicle} needs fuel and a road." for vehicle in ("car", "truck", "car", "truck")),
    "Ice cream melts in the sun.",
    "Ice-Cream is sweet and cold.",
    "Sorbet is sweet and cold, and melts.",
    "Sorbet has no cream in its ice.",
    "Add ice, cream and sugar.",
]
WORDS = ["ant", "bee", "cow", "dog", "eel", "fox", "gnu", "hen", "the", "of"]
LINES = st.lists(st.sampled_from(WORDS), min_size=1, max_size=6).map(" ".join)
TEXTS = st.lists(LINES, min_size=1, max_size=25)


def corpus_of(texts, split="rows", **options):
    builder = CorpusBuilder(**options)
    builder.add([Document("", enumerate(texts, 1))], split)
    return builder.build()


def pair_counts(corpus):
    (partners, counts), terms = corpus.pairs, list(corpus.terms)
    return {
        frozenset((term, terms[partners.values[at]])): int(counts[at])
        for row, term in enumerate(terms)
        for at in range(*partners.offsets[row : row + 2])
    }


def whole(kin, name):
    return kin.scoring("jaccard", corpus=name).resources.corpus.whole
