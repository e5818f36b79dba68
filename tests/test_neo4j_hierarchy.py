"""Reading a hierarchy that already lives in the user's Neo4j."""

import pytest

from semkin.cypher.hierarchy import read_hierarchy
from semkin.engine.data.build import build
from semkin.engine.errors import InputError
from semkin.loaders.ontologies.common.options import OntologyOptions

SHOP = """CREATE
    (food:Category {categoryId: 1, name: 'Food', description: 'What is eaten'}),
    (fruit:Category {categoryId: 2, name: 'Fruit', altLabels: ['Fruits', 'Obst'], fr: 'Fruit'}),
    (bread:Category {categoryId: 3, name: ' Bread ', altLabels: 'Loaf | Roll', fr: 'Pain'}),
    (:Category {colour: 'red'})-[:UNDER]->(food), (:Product {name: 'Pear'})-[:UNDER]->(fruit),
    (fruit)-[:UNDER]->(food), (bread)-[:UNDER]->(food),
    (food)-[:OVER]->(fruit), (food)-[:OVER]->(bread),
    (food)-[:HAS_SUBCATEGORY]->(fruit), (fruit)-[:SUBCATEGORY_OF]->(food), (fruit)-[:NEAR]->(bread),
    (:Topic {title: 'Other'})-[:IS_A]->(:Topic {title: 'Art'}),
    (:Topic {title: 'Other'})-[:IS_A]->(:Topic {title: 'Science'}),
    (loop:Ring {name: 'sea   ice'})-[:IS_A]->(loop), (loop)-[:IS_A]->(:Ring {name: 'ice'}),
    (:Twin {id: 'a'})-[:IS_A]->(:Twin {id: 'a'}),
    (:`Odd``) DELETE node //` {name: 'low'})-[:`is a``]`]->(:`Odd``) DELETE node //` {name: 'top'})
"""


@pytest.fixture(scope="module")
def url(neo4j_server):
    neo4j_server.query(SHOP)
    yield neo4j_server.url
    neo4j_server.query(
        "MATCH (node:Category|Product|Topic|Ring|Twin|`Odd``) DELETE node //`) DETACH DELETE node"
    )


def read(url, node_label, relationship, **options):
    return read_hierarchy(
        url, OntologyOptions(node_label=node_label, relationship=relationship, **options)
    )


def test_usual_properties_are_recognised(url):
    draft = read(url, "Category", "UNDER")
    assert {c.id: ([name.text for name in c.names], c.definition) for c in draft.concepts} == {
        "1": (["Food"], "What is eaten"),
        "2": (["Fruit", "Fruits", "Obst"], ""),
        "3": (["Bread", "Loaf", "Roll"], ""),
    }
    assert sorted(draft.is_a) == [("2", "1"), ("3", "1")]
    assert draft.notes == [
        f"{url}: skipped 1 node(s) with no id and no name.",
        f"{url}: not used: 'colour', 'fr'.",
    ]


@pytest.mark.parametrize("relationship", ["OVER", "HAS_SUBCATEGORY", "SUBCATEGORY_OF", ":under"])
def test_the_direction_is_found_from_the_name_or_the_shape(url, relationship):
    assert ("2", "1") in read(url, "category", relationship).is_a


def test_options_settle_properties_and_direction(url):
    draft = read(url, "Category", "NEAR", id="name", label="fr", direction="down")
    assert draft.is_a == [("Bread", "Fruit")]
    assert sorted(concept.names[0].text for concept in draft.concepts) == ["Food", "Fruit", "Pain"]


def test_nodes_that_share_a_name_stay_apart(url):
    draft = read(url, "Topic", "IS_A")
    assert "'Other'" in draft.notes[0]
    summary = build(draft).summary()
    assert (summary["concepts"], summary["is_a"], summary["roots"]) == (4, 2, 2)


def test_names_and_edges_are_tidied_as_those_of_a_file_are(url):
    draft = read(url, "Ring", "IS_A", language="en-GB")
    assert sorted(concept.names[0].text for concept in draft.concepts) == ["ice", "sea ice"]
    assert (len(draft.is_a), draft.language) == (1, "en")
    assert "is its own parent" in draft.notes[0]


def test_labels_and_types_are_never_read_as_cypher(url):
    assert read(url, "Odd`) DELETE node //", "is a`]").is_a == [("low", "top")]


@pytest.mark.parametrize(
    ("label", "relationship", "options", "message"),
    [
        (None, "UNDER", {}, "give node_label=... and relationship=..."),
        ("Categry", "UNDER", {}, "no node label 'Categry'.*Category"),
        ("Category", "BELOW", {}, "no relationship type 'BELOW'.*UNDER"),
        ("Category", "UNDER", {"label": "nam"}, "property 'nam'. Did you mean 'name'"),
        ("Category", "NEAR", {}, "direction='up'"),
        ("Category", "NEAR", {"direction": "left"}, "Choose from: up, down"),
        ("Product", "UNDER", {}, "No UNDER relationship joins two Product nodes"),
        ("Twin", "IS_A", {}, "2 nodes have the id 'a'"),
    ],
)
def test_mistakes_are_named(url, label, relationship, options, message):
    with pytest.raises(InputError, match=message):
        read(url, label, relationship, **options)
