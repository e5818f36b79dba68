import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semkin.engine.data.build import build
from semkin.engine.data.draft import Draft
from semkin.engine.errors import InputError
from semkin.engine.knowledge.union import joined
from tests.samples import THINGS, draft_of, hierarchies

TANGLES = st.lists(st.tuples(*[st.sampled_from("abcdef")] * 2).map(">".join), min_size=1)


def tree_parents(ontology):
    ids = list(ontology.ids)
    return {ids[c]: ids[parent] for c, parent in enumerate(ontology.tree.parent) if parent >= 0}


def assert_numbered_in_preorder(ontology):
    tree = nx.DiGraph((parent, child) for child, parent in enumerate(ontology.tree.parent))
    for concept, last in enumerate(ontology.tree.last):
        assert nx.descendants(tree, concept) == set(range(concept + 1, last + 1))
        assert all(parent < len(ontology) for parent in ontology.parents.row(concept))


def test_a_concept_hangs_from_its_deepest_parent():
    ontology = build(draft_of(THINGS))
    assert tree_parents(ontology)["person"] == "organism"
    assert dict(zip(ontology.ids, ontology.depth, strict=True))["cook"] == 6
    assert ontology.summary()["is_a"] == 9


@given(hierarchies(), hierarchies())
def test_descendants_are_one_interval_also_in_a_union(first, second):
    parts = [build(draft_of(edges)) for edges in (first, second)]
    assert_numbered_in_preorder(parts[0])
    assert_numbered_in_preorder(joined(parts).ontology)


@given(TANGLES, st.randoms())
def test_any_graph_loads_the_same_in_any_order_and_keeps_its_edges(edges, random):
    first = build(draft_of(" ".join(edges)))
    second = build(draft_of(" ".join(random.sample(edges, len(edges)))))
    assert first.draft() == second.draft() == build(first.draft()).draft()
    assert tree_parents(first) == tree_parents(second)
    assert {">".join(edge) for edge in first.draft().is_a} == set(edges)
    assert_numbered_in_preorder(first)


def test_a_cycle_and_a_dangling_edge_are_named():
    draft = draft_of("a>b b>a c>a")
    draft.is_a.append(("c", "nowhere"))
    assert tree_parents(build(draft)) == {"b": "a", "c": "a"}
    assert "nowhere" in draft.notes[0]
    assert "a, b" in draft.notes[1]


def test_a_very_deep_chain_needs_no_recursion():
    edges = " ".join(f"n{level + 1}>n{level}" for level in range(5000))
    assert build(draft_of(edges)).summary()["depth"] == 5001


def test_nothing_is_refused():
    with pytest.raises(InputError, match="no concepts"):
        build(Draft())
