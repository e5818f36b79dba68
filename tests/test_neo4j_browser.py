"""The guide's queries, links to subgraphs, and both in the real Neo4j Browser."""

import json
import shutil
import subprocess
import sys
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from semkin.api import Semkin
from semkin.cypher.browser import MOST_LINKED, guide_queries, link, subgraph_query
from semkin.engine.data.ontology import Ontology
from tests.samples import PAPER, load
from tests.stores import AWKWARD_IDS, awkward, with_wordnet

SHOWN = {
    "The datasets": "wordnet",
    "A word's senses": "depository_financial_institution.n.01",
    "Synonyms": "automobile",
    "A concept's ancestors": "domestic_animal.n.01",
    "A relevancy set": "coyote.n.01",
    "The route between two concepts": "waterfowl.n.01",
    "What two concepts have in common": "wheeled_vehicle.n.01",
    "Beyond is-a": "handlebar.n.01",
    "The widest concepts": "entity.n.01",
    "A co-occurrence neighbourhood": "instruments",
    "The snippets behind an edge": "a bow used in playing the violin",
    "What two words are both seen with": "cup",
    "What lies under a branch": "claw hammer",
    "The least sure matches": "rye bread",
    "An alignment": "stock",
}


@pytest.fixture(scope="module")
def remote(neo4j_server, wordnet):
    """A facade on Neo4j, with WordNet, a few of its definitions and an awkward ontology."""
    ontology = wordnet.store.read(wordnet.store.find("wordnet"), Ontology)
    words = {"violin", "coffee", "tea"}
    texts = [text for text in ontology.definitions if words.intersection(text.split())]
    with Semkin(with_wordnet(neo4j_server, wordnet)) as kin:
        kin.load_corpus(texts=texts, name="definitions")
        kin.store.publish("odd", awkward(), replacing=None)
        yield kin
        kin.drop("definitions")
        kin.drop("odd")


@pytest.fixture(scope="module")
def written(remote):
    """What a match has stored, beside an alignment."""
    for name in ("aisles", "stock"):
        load(remote, name, "hammer>Tools saw>Tools Tools>goods bread>goods")
    remote.load_collection(items=["claw hammer", "rye bread"], name="wares", ontology="aisles")
    remote.align("aisles", "stock", write="SAME_AS")
    yield remote.match("wares", "aisles", write="IN & #1").written
    for name in ("wares", "aisles", "stock"):
        remote.drop(name, force=True)


def parameters_of(url):
    return {name: value for name, [value] in parse_qs(urlsplit(url).query).items()}


def graph_of(server, cypher):
    """The concepts and edges that Browser would draw."""
    with server.driver() as driver:
        graph = driver.execute_query(cypher, result_transformer_=lambda result: result.graph())
    edges = {(edge.start_node["id"], edge.end_node["id"]) for edge in graph.relationships}
    return {node["id"] for node in graph.nodes}, edges


@pytest.mark.parametrize("query", guide_queries(), ids=lambda query: query.title)
def test_each_query_of_the_guide_shows_what_it_says(neo4j_server, written, query):
    assert repr(SHOWN[query.title]) in repr(neo4j_server.query(query.cypher))


def test_the_listed_relevancy_set_is_the_one_that_scoring_fetches(neo4j_server, remote):
    [twin] = (query for query in guide_queries() if query.title == "A relevancy set")
    listed = [row["concept"]["first"] for row in neo4j_server.query(twin.cypher)]
    rows = remote.store.ontology_rows(remote.store.find("wordnet"))
    fetched = rows.relevancy(listed[-1:])
    wolf = next(row for row in fetched if row.id == "wolf.n.01")
    ancestors = sorted(row.first for row in fetched if row.first < wolf.first)
    assert listed == [*ancestors, *range(wolf.first, wolf.last + 1)]


def test_a_subgraph_stops_where_its_concepts_join(neo4j_server, remote):
    load(remote, "joined", PAPER)
    _, edges = graph_of(neo4j_server, subgraph_query(["joined"], ["C9", "C8"]))
    assert edges == {("C9", "C7"), ("C7", "C3"), ("C8", "C3")}
    assert graph_of(neo4j_server, subgraph_query(["joined"], ["C9"])) == ({"C9"}, set())
    remote.drop("joined")


@pytest.mark.parametrize("measure", ["blend", "hct", "wup"])
def test_an_explanation_links_to_its_subgraph(neo4j_server, remote, wordnet, measure):
    comparison = wordnet.compare("dog.n.01", "cat.n.01", measure)
    parameters = parameters_of(remote.browser_link(comparison))
    assert parameters["dbms"] == neo4j_server.url
    assert {"dog.n.01", "cat.n.01", "carnivore.n.01"} <= graph_of(neo4j_server, parameters["arg"])[
        0
    ]
    assert wordnet.browser_link(comparison) is None


@pytest.mark.parametrize("concept", AWKWARD_IDS)
def test_an_id_stays_text_in_a_link(neo4j_server, remote, concept):
    cypher = parameters_of(link(neo4j_server.url, subgraph_query(["odd"], [concept])))["arg"]
    assert not set("&#;") & set(cypher)
    assert graph_of(neo4j_server, cypher)[0] == {concept}


def test_a_link_is_of_bounded_length():
    assert subgraph_query(["a"], (f"C:{n}" for n in range(999))).count("C:") == MOST_LINKED


@pytest.mark.parametrize(
    ("address", "browser", "expected"),
    [
        ("bolt://db:7687", "", "http://db:7474/browser/?dbms=bolt%3A%2F%2Fdb%3A7687"),
        ("neo4j+s://db/x", "", "https://db:7473/browser/?dbms=neo4j%2Bs%3A%2F%2Fdb&db=x"),
        ("bolt://[::1]", "", "http://[::1]:7474/browser/?dbms=bolt%3A%2F%2F%5B%3A%3A1%5D"),
        ("bolt://db", "http://b/?dbms=bolt://c", "http://b/?dbms=bolt%3A%2F%2Fc"),
    ],
)
def test_where_a_link_leads(monkeypatch, address, browser, expected):
    monkeypatch.setenv("SEMKIN_BROWSER", browser)
    assert link(address, "RETURN 1") == f"{expected}&cmd=edit&arg=RETURN%201"


@pytest.fixture
def service_port(home):
    command = [sys.executable, "-c", "from semkin.api.cli import main; main()", "serve", "--port=0"]
    with subprocess.Popen([*command, "--json"], stdout=subprocess.PIPE, text=True) as service:
        try:
            told = json.loads("".join(service.stdout.readline() for _ in range(3)))
            yield urlsplit(told["url"]).port
        finally:
            service.terminate()
            service.communicate()


@pytest.fixture
def page(neo4j_server, service_port):
    """A page that can reach only our servers, for Browser also calls on fonts and analytics."""
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not on PATH")
    ours = [f"127.0.0.1:{port}" for port in (neo4j_server.bolt_port, neo4j_server.http_port)]
    rules = [f"MAP {address} {address}" for address in ours]
    rules += [f"MAP localhost:{service_port} 127.0.0.1:{service_port}", "MAP * ~NOTFOUND"]
    with sync_playwright() as playwright:
        arguments = [f"--host-resolver-rules={', '.join(rules)}", "--no-proxy-server"]
        yield playwright.chromium.launch(executable_path=chromium, args=arguments).new_page()


def test_a_link_and_the_guide_work_in_neo4j_browser(
    neo4j_server, written, service_port, page, monkeypatch
):
    def run_and_wait_for(selector, text):
        page.get_by_test_id("editor-Run").click()
        found = page.get_by_test_id("frame").first.locator(selector, has_text=text).first
        found.wait_for()
        return found

    monkeypatch.setenv("SEMKIN_BROWSER", f"{neo4j_server.http_url}/browser/")
    page.goto(link(neo4j_server.url, subgraph_query(["odd"], [*AWKWARD_IDS, "goose"])))
    page.get_by_test_id("username").fill(neo4j_server.username)
    page.get_by_test_id("password").fill(neo4j_server.password)
    page.get_by_test_id("connect").click()
    page.get_by_text("Try Neo4j with live data").wait_for()
    run_and_wait_for("g.node", "")
    expect(page.locator("g.node")).to_have_count(len(AWKWARD_IDS) + 4)

    page.get_by_test_id("activeEditor").locator("textarea").focus()
    page.keyboard.insert_text(f":play http://localhost:{service_port}/guide")
    run_and_wait_for("pre.runnable", ":style").click()
    page.get_by_test_id("editor-Run").click()
    expect(page.locator("g.node circle.b-outline").first).to_have_attribute("fill", "#4C8EDA")

    for _ in range(2):
        page.get_by_test_id("nextSlide").first.click()
    page.locator("pre.runnable", has_text="'bank'").click()
    run_and_wait_for("td", "depository_financial_institution.n.01")

    for _ in range(len(guide_queries()) - 3):
        page.get_by_test_id("nextSlide").first.click()
    page.locator("pre.runnable", has_text="ORDER BY confidence").click()
    run_and_wait_for("td", "rye bread")

    page.goto(link(neo4j_server.url, parameters_of(written.browser_link)["arg"]))
    page.get_by_text("Try Neo4j with live data").wait_for()
    run_and_wait_for("g.relationship", "")
    # Browser also draws the ABOUT edges between the same nodes.
    expect(page.locator("g.relationship", has_text="IN")).to_have_count(written.relationships)
