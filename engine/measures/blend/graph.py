"""The graph that weight spreads over. Its nodes are the concepts, and after them the words.

A word with one sense needs no node: that concept stands for it.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.keys import claim_slots, empty_slots
from semkin.engine.arrays.tables import Floats, Ints, Longs, Singles, offsets_of, owners_of
from semkin.engine.data.ontology import VERB, Ontology
from semkin.engine.measures.blend.kinship import ANTONYM
from semkin.engine.measures.blend.usage import Usage, Uses

PULL = {
    "is_a": (2.0, 0.125),
    "verb_is_a": (2.0, 0.5),
    "definition": (3.3, 0.6),
    "example": (0.7, 0.12),
    "name": (1.0, 1.0),
    "name_part": (0.8, 0.15),
    "label_part": (3.0, 0.5),
    "same_root": (1.5, 1.5),
    "derived_from": (2.2, 2.2),
    "pertains_to": (2.7, 2.7),
    "participle_of": (2.7, 2.7),
    "similar_to": (1.0, 1.0),
    "verb_group": (1.0, 1.0),
    "part_of": (0.25, 0.5),
    "member_of": (0.25, 0.5),
    "substance_of": (0.25, 0.5),
    "in_topic": (0.5, 0.2),
    "other": (0.3, 0.3),
    **dict.fromkeys([ANTONYM, "instance_of", "in_region", "in_usage", "disjoint_with"], (0.0, 0.0)),
}
"""How strongly each kind of edge draws weight, along it and against it."""
SENSE_POWER = 0.5
"""Flattens the counts of a word's senses."""
LATENESS = 0.25
"""A definition's nth word pulls less, by this power of n, as the first ones say the most."""
CROWDING = 0.15
"""A node's n edges of one kind each pull less, by this power of n."""
FAMILIARITY = 0.27
"""Against an edge, weight prefers well-known concepts, by this power of their use."""
COMPANY = 0.12
"""The part of a word's weight that goes to the words which it is often used with."""
MOST_EDGES, MOST_COMPANIONS = 80, 16
HUB_DISCOUNT = 0.75
"""A node that much weight reaches says less, by this power of that weight."""
_MOST_WORDS = 100


class Graph(NamedTuple):
    offsets: Longs
    targets: Ints
    shares: Singles
    """The part of a node's weight that goes along each of its edges, the largest first."""
    discounts: Singles
    """By node: less for one that gets much weight when all words spread theirs."""
    lemmas: Longs
    word_nodes: Ints
    """A hash table from a lemma to its node, or to -1."""


class _Edges(NamedTuple):
    sources: Ints
    targets: Ints
    pulls: Floats


def graph_of(ontology: Ontology, usage: Usage) -> Graph:
    concepts = len(ontology)
    texts = (usage.definitions, usage.examples, usage.names, usage.name_parts)
    lemmas = np.unique(np.concatenate([uses.lemmas[uses.only_senses < 0] for uses in texts]))
    size = concepts + len(lemmas)

    def links(uses: Uses) -> tuple[Ints, Ints]:
        words = concepts + lemmas.searchsorted(uses.lemmas)
        return uses.owners, np.where(uses.only_senses < 0, words, uses.only_senses).astype(np.int32)

    defined, shown, named, parts = map(links, texts)
    is_plain = ontology.parts_of_speech[parts[0]] == 0
    used = np.bincount(np.concatenate([defined[1], shown[1], parts[1][is_plain]]), minlength=size)
    rarity = np.clip(1 - np.log1p(used) / np.log(concepts + 100), 0.05, 1)
    children = owners_of(ontology.parents.offsets)
    tagged = np.bincount(owners_of(ontology.names.offsets), ontology.names.tagged, size)
    degree = np.bincount(np.concatenate([ontology.parents.values, defined[0]]), minlength=size)
    familiarity = (1 + tagged + degree / 10) ** FAMILIARITY

    def both_ways(kind: str, sources: Ints, targets: Ints, is_word: bool) -> Iterator[_Edges]:
        along, against = PULL.get(kind, PULL["other"])
        specific = rarity[targets] ** 2 if is_word else np.ones(len(targets))
        if kind == "definition":
            specific /= (1 + np.arange(len(sources)) - sources.searchsorted(sources)) ** LATENESS
        yield _crowded(sources, targets, along * specific)
        yield _crowded(targets, sources, against * _relative(targets, familiarity[sources]))

    parents = ontology.parents.values
    is_verb = ontology.parts_of_speech[children] == VERB
    relations = ontology.relations
    senses = _relative(named[1], usage.name_weights.astype(np.float64) ** SENSE_POWER)
    edges = [
        *both_ways("is_a", children[~is_verb], parents[~is_verb], False),
        *both_ways("verb_is_a", children[is_verb], parents[is_verb], False),
        *both_ways("definition", *defined, True),
        *both_ways("example", *shown, True),
        *both_ways("name_part", parts[0][~is_plain], parts[1][~is_plain], True),
        *both_ways("label_part", parts[0][is_plain], parts[1][is_plain], True),
        *both_ways("same_root", *_families(named[1], usage.name_roots), False),
        _crowded(named[0], named[1], np.full(len(senses), PULL["name"][0])),
        _crowded(named[1], named[0], PULL["name"][1] * senses),
    ]
    for kind, name in enumerate(relations.names):
        chosen = relations.kinds == kind
        edges += both_ways(name, relations.sources[chosen], relations.targets[chosen], False)

    slots = empty_slots(len(lemmas))
    nodes = np.full(len(slots), -1, np.int32)
    nodes[claim_slots(slots, lemmas)] = np.arange(concepts, size)
    owners, words = map(np.concatenate, zip(defined, shown, named, parts, strict=True))
    strongest = _strongest(_joined(edges), MOST_EDGES - MOST_COMPANIONS)
    sources, targets, shares = _with_company(strongest, _company(owners, words, concepts))
    wave = np.sqrt(used + tagged)
    reach = wave + 0.1
    for _ in range(4):
        wave = np.bincount(targets, wave[sources] * shares, size)
        reach = reach + wave
    offsets = offsets_of(np.bincount(sources, minlength=size))
    discounts = (reach**-HUB_DISCOUNT).astype(np.float32)
    return Graph(offsets, targets, shares.astype(np.float32), discounts, slots, nodes)


def _families(words: Ints, roots: Longs) -> tuple[Ints, Ints]:
    """Edges from each word to the one with the most senses of those that have its root."""
    words, firsts, senses = np.unique(words, return_index=True, return_counts=True)
    order = np.argsort(-senses, kind="stable")
    _, heads, families = np.unique(roots[firsts[order]], return_index=True, return_inverse=True)
    return words[order], words[order][heads[families]]


def _relative(groups: Ints, values: Floats) -> Floats:
    """Each value over the mean of its group."""
    return values * np.bincount(groups)[groups] / np.bincount(groups, values)[groups]


def _crowded(sources: Ints, targets: Ints, pulls: Floats) -> _Edges:
    kept = (sources != targets) & (pulls > 0)
    sources = sources[kept]
    crowding = np.maximum(np.bincount(sources), 1) ** CROWDING
    return _Edges(sources, targets[kept], pulls[kept] / crowding[sources])


def _joined(edges: Iterable[_Edges]) -> _Edges:
    return _Edges(*map(np.concatenate, zip(*edges, strict=True)))


def _company(owners: Ints, words: Ints, concepts: int) -> _Edges:
    """Edges between words that the same concepts use, more than once and more than by chance."""
    from scipy.sparse import csr_array

    size = int(words.max(initial=0)) + 1
    uses = csr_array((np.ones(len(words), np.float32), (owners, words)), shape=(concepts, size))
    uses.data[:] = 1
    # Pairs grow with the square of a concept's words, and say little in a very long text.
    uses = uses[np.diff(uses.indptr) <= _MOST_WORDS]
    pairs, counts = (uses.T @ uses).tocoo(), uses.sum(axis=0).astype(np.float64)
    repeated = (pairs.data > 1) & (pairs.row != pairs.col)
    sources, targets, together = pairs.row[repeated], pairs.col[repeated], pairs.data[repeated]
    surprise = np.log(together * concepts / (counts[sources] * counts[targets]))
    kept = surprise > 0
    pulls = np.sqrt((together - 1)[kept] * surprise[kept] / counts[targets[kept]] ** 0.35)
    edges = _Edges(sources[kept].astype(np.int32), targets[kept].astype(np.int32), pulls)
    # The second round shares all of a word's weight among the companions that it keeps.
    return _strongest(_strongest(edges, MOST_COMPANIONS), MOST_COMPANIONS)


def _with_company(edges: _Edges, company: _Edges) -> _Edges:
    kept = 1 - COMPANY * np.isin(edges.sources, company.sources)
    both = _joined(
        [edges._replace(pulls=edges.pulls * kept), company._replace(pulls=company.pulls * COMPANY)]
    )
    order = np.argsort(both.sources - both.pulls / 2, kind="stable")
    return _Edges(both.sources[order], both.targets[order], both.pulls[order])


def _strongest(edges: _Edges, most: int) -> _Edges:
    """Share out each node's weight among its edges, and keep those that get the most, in order."""
    shares = edges.pulls / np.bincount(edges.sources, edges.pulls)[edges.sources]
    order = np.argsort(edges.sources - shares / 2, kind="stable")
    sources = edges.sources[order]
    kept = order[np.arange(len(order)) - offsets_of(np.bincount(sources))[sources] < most]
    return _Edges(edges.sources[kept], edges.targets[kept], shares[kept])
