"""Your own nodes go in, and what Semkin finds comes out as relationships."""

import json
import re
from urllib.parse import parse_qs, urlsplit

import pytest

from semkin.api import Semkin
from semkin.engine.errors import ConflictError, InputError
from tests.servers.service import Service
from tests.stores import AWKWARD_IDS, ROOT

AISLES = """id,label,parent
all,Goods,
tools,Tools,all
hammers,Hammers,tools
saws,Saws,tools
food,Food,all
bread,Bread,food
"""
SHOP = """CREATE (:Product {sku: 1, name: 'claw hammer', price: 9.5, added: date('2020-02-03')}),
    (:Product {sku: 2, name: 'Claw hammers', tags: ['steel', 'new'], vector: [0.1, 0.2]}),
    (:Product {sku: 3, name: 'hand saw'}), (:Product {sku: 4, name: 'rye bread'}),
    (:Product {sku: 5})"""


@pytest.fixture
def aisles(tmp_path):
    def load(kin, table=AISLES, name="aisles", **options):
        (path := tmp_path / "aisles.csv").write_text(table)
        return kin.load_ontology(path, name=name, replace=True, **options)

    return load


@pytest.fixture
def shop(neo4j_server, home, aisles):
    neo4j_server.query(SHOP)
    with Semkin(neo4j_server.url) as kin:
        before = {info["name"] for info in kin.datasets()}
        aisles(kin)
        yield kin
        neo4j_server.query("MATCH (product:Product) DETACH DELETE product")
        for name in {info["name"] for info in kin.datasets()} - before:
            kin.drop(name, force=True)


@pytest.fixture
def edges(neo4j_server):
    cypher = """MATCH (a)-[edge]->(b) WHERE type(edge) = $kind
        RETURN toString(coalesce(a.sku, a.id)) + '>' + coalesce(b.sku, b.id) AS ends"""
    return lambda kind: sorted(row["ends"] for row in neo4j_server.query(cypher, kind=kind))


def load_products(kin, url, **options):
    return kin.load_collection(
        url, node_label="Product", text="name", name="products", ontology="aisles", **options
    )


def test_your_nodes_are_a_collection_in_either_store(shop, neo4j_server, local, aisles, cli):
    aisles(local)
    options = "--node-label", "product", "--text", "name", "--ontology", "aisles"
    loaded = cli("load", "collection", neo4j_server.url, "--name", "products", *options)
    assert (loaded.out, "Skipped 1" in loaded.err) == ("Loaded products: 4 items.\n", True)
    load_products(shop, neo4j_server.url)
    for kin in (local, shop):
        assert kin.search("saws", "products", measure="wup")[0].id == "3"
        assert kin.item("1", "products").columns == {
            "added": "2020-02-03",
            "price": "9.5",
            "tags": "",
        }
    neo4j_server.query("MATCH (saw:Product {sku: 3}) SET saw.name = 'bow saw'")
    assert load_products(shop, neo4j_server.url, append=True)["items"] == 4
    assert shop.item("3", "products").input == "bow saw"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "node_label"),
        ({"node_label": "Prodct"}, "Product"),
        ({"node_label": "Product) DETACH DELETE node //"}, "no node label"),
        ({"node_label": "Concept"}, "of your own"),
        ({"node_label": "Product", "text": "nam"}, "name"),
        ({"node_label": "Product", "id": "skew"}, "sku"),
    ],
)
def test_a_mistake_about_nodes_names_its_fix(shop, neo4j_server, options, message):
    with pytest.raises(InputError, match=message):
        shop.load_collection(neo4j_server.url, name="products", ontology="aisles", **options)


@pytest.mark.parametrize("has_ids", [True, False])
def test_duplicates_join_the_nodes_that_items_came_from(shop, neo4j_server, has_ids):
    if not has_ids:
        neo4j_server.query("MATCH (product:Product) REMOVE product.sku")
    load_products(shop, neo4j_server.url)
    cypher = "MATCH (a:Product)-[edge]->(b:Product) RETURN a.name, b.name, properties(edge) AS edge"
    [group] = shop.duplicates("products", 0.99, "wup")
    assert neo4j_server.query(cypher) == []
    assert shop.duplicates("products", 0.99, "wup", write="SAME_AS").written.relationships == 1
    [row] = neo4j_server.query(cypher)
    assert {row["a.name"], row["b.name"]} == {"claw hammer", "Claw hammers"}
    assert (row["edge"]["score"], row["edge"]["why"]) == (group.score, group.reason)


@pytest.fixture
def notes(shop):
    items = {"a": "a saw", "b": "saws", "c": "bread", "d": "Bread", "e": "a hammer"}
    shop.load_collection(items=items, name="notes", ontology="aisles")
    return lambda least=0.99, **options: shop.duplicates("notes", least, "wup", **options)


def test_a_second_run_replaces_only_what_the_first_wrote(shop, notes, edges, neo4j_server):
    neo4j_server.query("MATCH (a:Item {id: 'a'}), (e:Item {id: 'e'}) CREATE (e)-[:LIKE]->(a)")
    shop.load_collection(items={"x": "saw", "y": "saw"}, name="others", ontology="aisles")
    shop.duplicates("others", 0.99, "wup", write="LIKE")
    notes(write="OTHER")
    assert notes(0.1, write="LIKE").written.relationships == 3
    assert len(notes(write=":LIKE", k=1)) == 1
    assert edges("LIKE") == ["a>b", "c>d", "e>a", "x>y"]
    assert edges("OTHER") == ["a>b", "c>d"]


def test_a_failed_run_leaves_the_earlier_relationships(notes, edges, monkeypatch):
    def fail_after_a_batch(rows):
        yield [next(rows)]
        raise KeyboardInterrupt

    notes(write="LIKE")
    monkeypatch.setattr("semkin.cypher.links.batches", fail_after_a_batch)
    with pytest.raises(KeyboardInterrupt):
        notes(0.1, write="LIKE")
    assert edges("LIKE") == ["a>b", "c>d"]


def test_found_relationships_follow_their_items_and_stop_no_edit(shop, notes, edges):
    notes(write="LIKE")
    shop.remove_items("notes", "d")
    assert edges("LIKE") == ["a>b"]
    shop.load_collection(
        items={"b": "saw", "a": "saw"}, name="notes", ontology="aisles", replace=True
    )
    assert edges("LIKE") == ["a>b"]
    shop.drop("notes")


@pytest.mark.parametrize("kind", [*AWKWARD_IDS[:-1], "X]->(b) DETACH DELETE b //`"])
def test_a_type_stays_text(notes, edges, neo4j_server, kind):
    link = notes(write=kind).written.browser_link
    assert edges(kind) == ["a>b", "c>d"]
    assert len(neo4j_server.query(parse_qs(urlsplit(link).query)["arg"][0])) == 2


def test_writing_needs_neo4j_and_a_type(notes, local, aisles):
    aisles(local)
    local.load_collection(items=["saw"], name="notes", ontology="aisles")
    with pytest.raises(InputError, match="in Neo4j"):
        local.duplicates("notes", measure="wup", write="LIKE")
    for kind in ("", " ", "a\0b", "x" * 999, True):
        with pytest.raises(InputError, match="type"):
            notes(write=kind)


def test_the_command_ends_with_a_link(notes, cli, neo4j_server):
    command = "duplicates", "--collection", "notes", "-m", "wup", "--store", neo4j_server.url
    told = cli(*command, "--write", "LIKE").err.splitlines()
    assert told[-2].startswith("Wrote 2 LIKE")
    assert "/browser/?" in told[-1]
    assert json.loads(cli(*command, "--write", "LIKE", "--json").out)["written"]["type"] == "LIKE"


def under_tools(server):
    """The manual's own query."""
    manual = (ROOT / "docs/neo4j.md").read_text()
    [cypher] = re.findall(r"```cypher\n(MATCH \(product:Product\).*?)```", manual, re.DOTALL)
    return [row["name"] for row in server.query(cypher)]


TOOLS = ["Claw hammers", "claw hammer", "hand saw"]


def test_which_products_lie_under_tools(shop, neo4j_server, aisles, cli, edges):
    def products():
        return neo4j_server.query(
            "MATCH (p:Product) RETURN labels(p), properties(p) ORDER BY p.sku"
        )

    url, before = neo4j_server.url, products()
    command = "match", url, "--node-label", "Product", "--text", "name", "--to", "aisles"
    assert "hammers" in cli(*command, "--store", url).out
    assert neo4j_server.query("MATCH (:Product)-[edge]-() RETURN edge") == []
    told = cli(*command, "--store", url, "--write", "IN_AISLE").err.splitlines()
    assert (told[-2], "/browser/?" in told[-1]) == ("Wrote 4 IN_AISLE relationships.", True)
    assert under_tools(neo4j_server) == TOOLS
    assert products() == before

    aisles(shop, AISLES + "drills,Drills,tools\n")
    assert under_tools(neo4j_server) == TOOLS
    with pytest.raises(ConflictError, match="IN_AISLE at Concept 'saws'"):
        aisles(shop, AISLES.replace("saws,Saws,tools\n", ""))

    neo4j_server.query("MATCH (saw:Product {sku: 3}) SET saw.name = 'white bread'")
    found = shop.match(url, "aisles", node_label="Product", text="name", write="IN_AISLE")
    assert edges("IN_AISLE") == ["1>hammers", "2>hammers", "3>bread", "4>bread"]
    [hit] = found[[row["sku"] for row in found.to_records()].index(4)]
    [row] = neo4j_server.query(
        "MATCH (:Product {sku: 4})-[edge]->() RETURN properties(edge) AS edge"
    )
    stored = {"score": hit.score, "confidence": hit.confidence, "why": hit.why}
    assert row["edge"] == stored | {"semkin": "match :Product aisles"}


def test_a_collection_is_matched_by_its_name(shop, notes, edges):
    assert shop.match("notes", "aisles", write="IN").written.relationships == 5
    assert edges("IN") == ["a>saws", "b>saws", "c>bread", "d>bread", "e>hammers"]
    for rows, to in [(["saw"], "aisles"), ("notes", ["saw"])]:
        with pytest.raises(InputError, match="load_collection"):
            shop.match(rows, to, write="IN")
    with pytest.raises(InputError, match="vote"):
        shop.match("notes", "notes", vote="id", write="IN")


def test_http_writes_too(notes, edges, neo4j_server):
    with Service(neo4j_server.url) as service:
        found = service.ask("duplicates", collection="notes", measure="wup", write="LIKE")
        assert service.ask("match", rows="notes", to="aisles", write="IN")["summary"]["rows"] == 5
        assert service.post("match", rows=neo4j_server.url, to="aisles").is_client_error
    assert len(edges("IN")) == 5
    assert (found["written"]["relationships"], edges("LIKE")) == (2, ["a>b", "c>d"])


def test_an_alignment_joins_concepts_and_outlives_both_ontologies(
    shop, aisles, edges, cli, tmp_path
):
    other = AISLES.replace("saws,Saws", "s,Saw").replace("bread,Bread,food\n", "")
    aisles(shop, other, name="stock")
    told = cli("align", "aisles", "stock", "--write", "IS_A", "--store", shop.store.address).err
    assert "/browser/?" in told.splitlines()[-1]
    found = shop.align("aisles", "stock", write="SAME")
    pairs = sorted(f"{pair.source_id}>{pair.target_id}" for pair in found)
    assert "saws>s" in pairs
    aisles(shop)
    aisles(shop, other, name="stock")
    assert edges("SAME") == pairs
    assert [parent.id for parent in shop.concept("saws", "aisles").ancestors] == ["tools", "all"]
    with pytest.raises(InputError, match="load_ontology"):
        shop.align("aisles", tmp_path / "aisles.csv", write="SAME")
