"""Check, order and number a draft. The result does not depend on the order of the source."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semkin.engine.arrays.tables import Ints, Ragged, Strings, offsets_of
from semkin.engine.data.draft import Concept, Draft, Name, resolved
from semkin.engine.data.ontology import (
    CYCLIC_IS_A,
    NO_CONCEPT,
    PARTS_OF_SPEECH,
    Aliases,
    Names,
    Ontology,
    OutsideParents,
    Relations,
    Tree,
)
from semkin.engine.errors import InputError
from semkin.engine.progress import report

EdgeRows = NDArray[np.int32]
"""Rows of source and target."""

_EXAMPLES_IN_A_NOTE = 5


def build(draft: Draft) -> Ontology:
    """Make the ontology, and add to `draft.notes` whatever had to be left out or changed."""
    if not draft.concepts:
        raise InputError("There are no concepts to load. Check that this is the right file.")
    report("Ordering concepts")
    # Until the tree is numbered, a concept is known by its place in this order, which breaks ties.
    concepts = sorted(draft.concepts, key=lambda concept: (_names(concept)[0].text, concept.id))
    place = {concept.id: index for index, concept in enumerate(concepts)}
    meant = sorted(resolved(draft.aliases, place).items())
    aliases = {alias: NO_CONCEPT if id is None else place[id] for alias, id in meant}
    place |= {alias: target for alias, target in aliases.items() if target != NO_CONCEPT}

    is_a = _edges(draft.is_a, place, "is-a", draft.notes)
    is_a, cyclic, order = _break_cycles(is_a, concepts, draft.notes)
    number, depth, tree = _number_tree(
        Ragged.from_pairs(is_a[:, 0], is_a[:, 1], len(concepts)), order
    )
    concepts = [concepts[index] for index in np.argsort(number).tolist()]

    by_relation: dict[str, list[tuple[str, str]]] = {}
    for source, relation, target in draft.relations:
        by_relation.setdefault(relation, []).append((source, target))
    related = {name: _edges(pairs, place, name, draft.notes) for name, pairs in by_relation.items()}
    related[CYCLIC_IS_A] = cyclic
    outside = sorted({(int(number[place[child]]), id) for child, id in draft.outside_parents})
    report("Packing concepts")
    return Ontology(
        ids=Strings.of(concept.id for concept in concepts),
        names=_pack_names([_names(concept) for concept in concepts]),
        definitions=Strings.of(concept.definition for concept in concepts),
        examples=Strings.of("\n".join(concept.examples) for concept in concepts),
        parts_of_speech=np.array([PARTS_OF_SPEECH[c.part_of_speech] for c in concepts], np.uint8),
        categories=Strings.of(concept.category for concept in concepts),
        parents=Ragged.from_pairs(number[is_a[:, 0]], number[is_a[:, 1]], len(concepts)),
        depth=depth,
        tree=tree,
        relations=_pack_relations({name: number[edges] for name, edges in related.items()}),
        aliases=Aliases(Strings.of(aliases), renumbered(list(aliases.values()), number)),
        irregular=Strings.of(sorted({"\t".join(row) for row in draft.irregular})),
        language=draft.language,
        outside_parents=OutsideParents.of(outside),
    )


def _names(concept: Concept) -> list[Name]:
    return concept.names or [Name(concept.id)]


def renumbered(places: list[int] | Ints, number: Ints) -> Ints:
    return np.append(number, np.int32(NO_CONCEPT))[np.array(places, np.int64)]


def _edges(
    pairs: list[tuple[str, str]], place: dict[str, int], kind: str, notes: list[str]
) -> EdgeRows:
    """Distinct edges between live concepts."""
    ends = (place.get(end, NO_CONCEPT) for pair in pairs for end in pair)
    edges = np.fromiter(ends, np.int64, 2 * len(pairs)).reshape(-1, 2)
    dangling = (edges == NO_CONCEPT).any(axis=1)
    if dangling.any():
        missing = sorted({end for pair in pairs for end in pair if end not in place})
        notes.append(
            f"Skipped {dangling.sum():,} {kind} edge(s) to ids that are not live concepts here: "
            f"{_some(missing)}."
        )
    packed = np.unique(edges[~dangling, 0] << 32 | edges[~dangling, 1])
    return np.stack([packed >> 32, packed & 0xFFFFFFFF], axis=1).astype(np.int32)


def _some(names: Iterable[str]) -> str:
    listed = list(names)
    more = len(listed) - _EXAMPLES_IN_A_NOTE
    return ", ".join(listed[:_EXAMPLES_IN_A_NOTE]) + (f" and {more:,} more" if more > 0 else "")


def _break_cycles(
    is_a: EdgeRows, concepts: list[Concept], notes: list[str]
) -> tuple[EdgeRows, EdgeRows, list[int]]:
    """The edges kept, those set aside, and the concepts with parents before children."""
    order = _downwards(is_a, len(concepts))
    if len(order) == len(concepts):
        return is_a, is_a[:0], order

    import networkx as nx

    # Only what lies in or under a cycle is still unordered.
    stuck = ~np.isin(is_a[:, 0], order)
    graph: Any = nx.DiGraph(list(map(tuple, is_a[stuck, ::-1].tolist())))
    # Walk down each tangle from where the hierarchy enters it; the edges that lead back up go.
    tangle, rank = np.arange(len(concepts)), np.zeros(len(concepts), np.int64)
    components = [sorted(members) for members in nx.strongly_connected_components(graph)]
    for members in sorted(components):
        top = members[0]
        if len(members) == 1 and not graph.has_edge(top, top):
            continue
        inside = set(members)
        top = next((member for member in members if not inside >= set(graph.pred[member])), top)
        links = sorted((p, c) for p in members for c in graph.succ[p] if c in inside)
        upwards = list(nx.dfs_postorder_nodes(nx.DiGraph(links), top))
        tangle[upwards], rank[upwards] = top, np.arange(len(upwards))
        notes.append(
            f"A cycle joins {_some(concepts[member].id for member in members)}; "
            f"{concepts[top].id} is taken as its top."
        )
    children, parents = is_a.T
    leads_up = (tangle[children] == tangle[parents]) & (rank[children] >= rank[parents])
    return is_a[~leads_up], is_a[leads_up], _downwards(is_a[~leads_up], len(concepts))


def _downwards(is_a: EdgeRows, size: int) -> list[int]:
    """The concepts with parents before children, as far as cycles allow."""
    children = Ragged.from_pairs(is_a[:, 1], is_a[:, 0], size)
    offsets, values = children.offsets.tolist(), children.values.tolist()
    unplaced_parents = np.bincount(is_a[:, 0], minlength=size).tolist()
    order = [concept for concept in range(size) if not unplaced_parents[concept]]
    for concept in order:
        for child in values[offsets[concept] : offsets[concept + 1]]:
            unplaced_parents[child] -= 1
            if not unplaced_parents[child]:
                order.append(child)
    return order


def _number_tree(parents: Ragged, order: list[int]) -> tuple[Ints, Ints, Tree]:
    """Each concept's number in pre-order; then, by number, the depths and the tree.

    A concept hangs from its deepest parent, and of equals from the first by label.
    """
    size = len(order)
    offsets, values = parents.offsets.tolist(), parents.values.tolist()
    # The extra last entry stands for the place above the roots, which NO_CONCEPT indexes.
    depth, parent = [0] * (size + 1), [NO_CONCEPT] * size
    for concept in order:
        candidates = values[offsets[concept] : offsets[concept + 1]]
        parent[concept] = max(candidates, key=depth.__getitem__, default=NO_CONCEPT)
        depth[concept] = depth[parent[concept]] + 1
    extent, height = [1] * (size + 1), [0] * (size + 1)
    for concept in reversed(order):
        extent[parent[concept]] += extent[concept]
        height[parent[concept]] = max(height[parent[concept]], height[concept] + 1)
    first, free = [0] * size, [0] * (size + 1)
    for concept in sorted(range(size), key=depth.__getitem__):
        first[concept] = free[parent[concept]]
        free[parent[concept]] += extent[concept]
        free[concept] = first[concept] + 1

    number = np.array(first, np.int32)
    by_number = np.argsort(number)
    last = number + np.array(extent[:size], np.int32) - 1
    tree = Tree(
        renumbered(parent, number)[by_number],
        last[by_number],
        np.array(height, np.int32)[by_number],
    )
    return number, np.array(depth, np.int32)[by_number], tree


def _pack_names(by_concept: list[list[Name]]) -> Names:
    # Synonyms are sorted, since RDF and tables keep no order.
    rows = [[label, *sorted(set(rest) - {label})] for label, *rest in by_concept]
    texts, languages, tagged, ranks = zip(*(name for row in rows for name in row), strict=True)
    return Names(
        offsets_of(map(len, rows)),
        Strings.of(texts),
        Strings.of(languages),
        np.array(tagged, np.int32),
        np.array(ranks, np.int32),
    )


def _pack_relations(related: dict[str, EdgeRows]) -> Relations:
    names = sorted(name for name, edges in related.items() if len(edges))
    sources, targets = np.concatenate(
        [*map(related.__getitem__, names), np.empty((0, 2), np.int32)]
    ).T
    kinds = np.repeat(np.arange(len(names), dtype=np.int32), [len(related[name]) for name in names])
    order = np.lexsort((targets, kinds, sources))
    return Relations(names, sources[order], kinds[order], targets[order])
