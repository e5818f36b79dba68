from dataclasses import astuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semkin.engine.data.build import build
from semkin.engine.errors import NotFoundError
from semkin.engine.knowledge.subgraph import IS_A, edges_along
from tests.samples import THINGS, draft_of, hierarchies, load


def test_a_route_to_an_ancestor_takes_the_fewest_edges(kin):
    load(kin, "things", THINGS)
    graph = kin.subgraph([["cook", "thing"], ["organism", "pilot"]], "things")
    assert {(edge.source, edge.target) for edge in graph.edges} == {
        ("cook", "person"),
        ("person", "agent"),
        ("agent", "thing"),
        ("pilot", "person"),
        ("person", "organism"),
    }
    ids = sorted(concept.id for concept in graph.concepts)
    assert ids == ["agent", "cook", "organism", "person", "pilot", "thing"]


def test_other_links_keep_their_name_and_direction(wordnet):
    graph = wordnet.subgraph([["car.n.01", "air_bag.n.01", "cat.n.01"]])
    named, indirect = map(astuple, graph.edges)
    assert named == ("air_bag.n.01", "part_of", "car.n.01")
    assert indirect[1] == "related"


def test_an_unknown_id_is_named(local):
    load(local, "things", THINGS)
    with pytest.raises(NotFoundError, match="'unicorn'"):
        local.subgraph([["cook", "unicorn"]], "things")


@given(hierarchies(), st.data())
def test_links_are_real_edges_and_join_the_whole_route(edges, data):
    ontology = build(draft_of(edges))
    route = data.draw(st.lists(st.integers(0, len(ontology) - 1), min_size=1, max_size=4))
    links = edges_along(ontology, [route])
    assert all(b in ontology.parents.row(a) for a, relation, b in links if relation == IS_A)
    reached = {route[0]}
    for _ in links:
        reached |= {end for a, _, b in links if {a, b} & reached for end in (a, b)}
    assert reached >= set(route)
