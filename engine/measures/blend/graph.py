"""The graph that weight spreads over. Its nodes are the concepts, and after them the words.

A word with one sense needs no node: that concept stands for it.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.keys import claim_slots, empty_slots
from semkin.engine.arrays.tables import Floats, Ints, Longs, Singles, offsets_of, owners_of
from semkin.engine.data.ontology import VERB, Ontology
from semkin.engine.measures.blend.kinship import ANTONYM, DERIVATIONS
from semkin.engine.measures.blend.parameters import Parameters
from semkin.engine.measures.blend.usage import Usage, Uses

_UNFOLLOWED = ANTONYM, "instance_of", "in_region", "in_usage", "disjoint_with"
MOST_EDGES, MOST_COOCCURRING = 80, 16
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


class _Arcs(NamedTuple):
    sources: Ints
    targets: Ints
    weights: Floats


def graph_of(ontology: Ontology, usage: Usage, fit: Parameters) -> Graph:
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
    rarity = 1 - np.log1p(used) / np.log(concepts + used + 100)
    children = owners_of(ontology.parents.offsets)
    tagged = np.bincount(owners_of(ontology.names.offsets), ontology.names.tagged, size)
    degree = np.bincount(np.concatenate([ontology.parents.values, defined[0]]), minlength=size)
    familiarity = (1 + tagged + degree * fit.familiarity_degree) ** fit.familiarity_power

    def damped(sources: Ints, targets: Ints, weights: Floats) -> _Arcs:
        kept = (sources != targets) & (weights > 0)
        sources = sources[kept]
        damping = np.maximum(np.bincount(sources), 1) ** fit.edge_decay
        return _Arcs(sources, targets[kept], weights[kept] / damping[sources])

    def both_ways(kind: str, sources: Ints, targets: Ints, is_word: bool) -> Iterator[_Arcs]:
        along, against = _weights(kind, fit)
        specific = rarity[targets] ** 2 if is_word else np.ones(len(targets))
        if kind == "definition":
            specific /= (
                1 + np.arange(len(sources)) - sources.searchsorted(sources)
            ) ** fit.edge_decay
        yield damped(sources, targets, along * specific)
        yield damped(targets, sources, against * _relative(targets, familiarity[sources]))

    parents = ontology.parents.values
    is_verb = ontology.parts_of_speech[children] == VERB
    relations = ontology.relations
    senses = _relative(named[1], np.sqrt(usage.name_weights, dtype=np.float64))
    edges = [
        *both_ways("is_a", children[~is_verb], parents[~is_verb], False),
        *both_ways("verb_is_a", children[is_verb], parents[is_verb], False),
        *both_ways("definition", *defined, True),
        *both_ways("example", *shown, True),
        *both_ways("name_part", parts[0][~is_plain], parts[1][~is_plain], True),
        *both_ways("label_part", parts[0][is_plain], parts[1][is_plain], True),
        *both_ways("same_root", *_families(named[1], usage.name_roots), False),
        damped(named[0], named[1], np.ones(len(senses))),
        damped(named[1], named[0], senses),
    ]
    for kind, name in enumerate(relations.names):
        chosen = relations.kinds == kind
        edges += both_ways(name, relations.sources[chosen], relations.targets[chosen], False)

    slots = empty_slots(len(lemmas))
    nodes = np.full(len(slots), -1, np.int32)
    nodes[claim_slots(slots, lemmas)] = np.arange(concepts, size)
    owners, words = map(np.concatenate, zip(defined, shown, named, parts, strict=True))
    strongest = _strongest(_joined(edges), MOST_EDGES - MOST_COOCCURRING)
    sources, targets, shares = _mixed(
        strongest, _cooccurring(owners, words, concepts, fit), fit.cooccurrence_share
    )
    wave = np.sqrt(used + tagged)
    reach = wave + fit.reach_prior
    for _ in range(4):
        wave = np.bincount(targets, wave[sources] * shares, size)
        reach = reach + wave
    offsets = offsets_of(np.bincount(sources, minlength=size))
    discounts = (reach**-fit.hub_discount).astype(np.float32)
    return Graph(offsets, targets, shares.astype(np.float32), discounts, slots, nodes)


def _weights(kind: str, fit: Parameters) -> tuple[float, float]:
    """How strongly a kind of edge draws weight, along it and against it."""
    if kind in ("is_a", "verb_is_a"):
        return fit.parent_edge, fit.child_edge if kind == "is_a" else fit.verb_child_edge
    if kind in ("definition", "label_part", "example", "name_part"):
        along = fit.definition_edge if kind in ("definition", "label_part") else fit.example_edge
        return along, along * fit.backward_share
    weights = {"similar_to": 1.0, "verb_group": 1.0, "same_root": fit.stem_edge}
    weights |= dict.fromkeys(DERIVATIONS, fit.derivation_edge) | dict.fromkeys(_UNFOLLOWED, 0.0)
    return (weights.get(kind, fit.other_edge),) * 2


def _families(words: Ints, roots: Longs) -> tuple[Ints, Ints]:
    """Edges from each word to the one with the most senses of those that have its root."""
    words, firsts, senses = np.unique(words, return_index=True, return_counts=True)
    order = np.argsort(-senses, kind="stable")
    _, heads, families = np.unique(roots[firsts[order]], return_index=True, return_inverse=True)
    return words[order], words[order][heads[families]]


def _relative(groups: Ints, values: Floats) -> Floats:
    """Each value over the mean of its group."""
    return values * np.bincount(groups)[groups] / np.bincount(groups, values)[groups]


def _joined(edges: Iterable[_Arcs]) -> _Arcs:
    return _Arcs(*map(np.concatenate, zip(*edges, strict=True)))


def _cooccurring(owners: Ints, words: Ints, concepts: int, fit: Parameters) -> _Arcs:
    """Edges between words that the same concepts use, more than once and more than by chance."""
    from scipy.sparse import csr_array

    size = int(words.max(initial=0)) + 1
    uses = csr_array((np.ones(len(words), np.float32), (owners, words)), shape=(concepts, size))
    uses.sum_duplicates()  # SciPy 1.13.0 leaves them, and a repeated word would count again.
    uses.data[:] = 1
    # Pairs grow with the square of a concept's words, and say little in a very long text.
    uses = uses[np.diff(uses.indptr) <= _MOST_WORDS]
    # Ties keep this order, and SciPy promises none for a product.
    pairs = (uses.T @ uses).tocsr().sorted_indices().tocoo()
    counts = uses.sum(axis=0).astype(np.float64)
    repeated = (pairs.data > 1) & (pairs.row != pairs.col)
    sources, targets, together = pairs.row[repeated], pairs.col[repeated], pairs.data[repeated]
    surprise = np.log(together * concepts / (counts[sources] * counts[targets]))
    kept = surprise > 0
    weights = np.sqrt(
        (together - 1)[kept] * surprise[kept] / counts[targets[kept]] ** fit.cooccurrence_damping
    )
    edges = _Arcs(sources[kept].astype(np.int32), targets[kept].astype(np.int32), weights)
    # The second round shares all of a word's weight among the edges that it keeps.
    return _strongest(_strongest(edges, MOST_COOCCURRING), MOST_COOCCURRING)


def _mixed(edges: _Arcs, others: _Arcs, share: float) -> _Arcs:
    """A node that has other edges gives them a share of its weight."""
    kept = 1 - share * np.isin(edges.sources, others.sources)
    both = _joined(
        [
            edges._replace(weights=edges.weights * kept),
            others._replace(weights=others.weights * share),
        ]
    )
    order = np.argsort(both.sources - both.weights / 2, kind="stable")
    return _Arcs(both.sources[order], both.targets[order], both.weights[order])


def _strongest(edges: _Arcs, most: int) -> _Arcs:
    """Share out each node's weight among its edges, and keep those that get the most, in order."""
    shares = edges.weights / np.bincount(edges.sources, edges.weights)[edges.sources]
    order = np.argsort(edges.sources - shares / 2, kind="stable")
    sources = edges.sources[order]
    kept = order[np.arange(len(order)) - offsets_of(np.bincount(sources))[sources] < most]
    return _Arcs(edges.sources[kept], edges.targets[kept], shares[kept])
