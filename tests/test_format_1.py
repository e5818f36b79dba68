"""Datasets as format 1 stored them, in each store. Every later release must score them the same.

Version 0.1.0 wrote these files, and they must never be written again.
"""

import json
import shutil
from pathlib import Path

import pytest

from semkin.engine.data.store import FORMAT

FOLDER = Path(__file__).with_name("format_1")
NAMES = ONTOLOGY, CORPUS, COLLECTION = "old-ontology", "old-corpus", "old-collection"
RESTORE = """
UNWIND $nodes AS row
CREATE (node:$(row.labels)) SET node = row.properties
WITH collect({id: row.id, node: node}) AS made
UNWIND $edges AS row
WITH row,
  [one IN made WHERE one.id = row.source | one.node][0] AS source,
  [one IN made WHERE one.id = row.target | one.node][0] AS target
CREATE (source)-[edge:$(row.type)]->(target) SET edge = row.properties
"""


def answers(kin):
    """Only from measures that a paper defines, since the others may be tuned again."""
    found = {}
    for measure in ("hct", "wup", "lin"):
        for text in ("geese on farms", "A:9", "Gänse", "GD"):
            found[f"{measure}: {text}"] = kin.compare(
                text, "Guide-dogs", measure, ontology=ONTOLOGY
            )
    for measure in ("association", "jaccard"):
        found[measure] = kin.compare("honks", "Dog", measure, corpus=CORPUS)
    for hit in kin.search("pet", COLLECTION, measure="wup"):
        found[f"search: {hit.id} {hit.columns['town']}"] = hit
    return {name: result.score for name, result in found.items()}


def restore(folder, kin, home, request):
    if "://" in kin.store.address:
        nodes, edges = (
            list(map(json.loads, (folder / name).read_text().splitlines()))
            for name in ("nodes.jsonl", "edges.jsonl")
        )
        request.getfixturevalue("neo4j_server").query(RESTORE, nodes=nodes, edges=edges)
    else:
        shutil.copytree(folder / "datasets", home / "datasets")


def test_format_1_opens_and_scores_the_same(kin, home, request):
    restore(FOLDER, kin, home, request)
    assert [kin.info(name)["format"] for name in NAMES] == [1, 1, 1]
    expected = json.loads((FOLDER / "answers.json").read_text())
    assert all(expected.values())
    assert answers(kin) == pytest.approx(expected, abs=1e-6)
    before = [kin.item(id, COLLECTION) for id in "12"]
    assert [info["name"] for info in kin.upgrade()][-1] == COLLECTION
    assert answers(kin) == pytest.approx(expected, abs=1e-6)
    assert kin.add_items(COLLECTION, ["A pet bird"])["format"] == FORMAT
    assert [kin.item(id, COLLECTION) for id in "12"] == before
    assert kin.item("3", COLLECTION).input == "A pet bird"


def term_answers(kin, age):
    """Scores that hang on how codes, quantities, signs and function words were cut."""
    names = ["PSLX350H turntable", "0.5 l bottle", "HER2- tumour", "type 2 diabetes"]
    ids = ["P:2", "P:3", "P:6", "P:7"]
    words = ["PS-LX350H", "500ml", "$100", "belt", "water"], ["Hund", "Katze", "die", "Milch"]
    found = [kin.matrix(names, ids, m, ontology=f"{age}-parts") for m in ("hct", "lin")]
    for corpus, terms in zip(("orders", "bestellungen"), words, strict=True):
        for measure in ("association", "jaccard", "cooccurrence"):
            found.append(kin.matrix(terms, measure=measure, corpus=f"{age}-{corpus}"))
    return [score for matrix in found for score in matrix.ravel().tolist()]


def test_old_terms_score_as_a_fresh_load_does(kin, home, request, cli):
    files = FOLDER / "terms"
    restore(files, kin, home, request)
    kin.load_ontology(files / "parts.csv", name="new-parts")
    kin.load_corpus(files / "orders.txt", name="new-orders")
    kin.load_corpus(files / "bestellungen.txt", name="new-bestellungen", language="de")
    fresh, stored = pytest.approx(term_answers(kin, "new"), abs=1e-6), kin.datasets()

    assert term_answers(kin, "old") == fresh
    assert kin.datasets() == stored, "A reader must not write to the store."

    upgraded = cli("upgrade", "--store", kin.store.address)
    assert upgraded.out == "Upgraded old-bestellungen, old-orders, old-parts.\n"
    assert kin.upgrade() == []
    assert term_answers(kin, "old") == fresh
    for name in ("parts", "orders", "bestellungen"):
        old, new = (kin.info(f"{age}-{name}") | {"name": 0, "version": 0} for age in ("old", "new"))
        assert old == new


def test_old_terms_are_rebuilt_where_nothing_can_be_written(local, home, request):
    restore(FOLDER / "terms", local, home, request)
    for name in ("cache", "locks"):
        (home / name).touch()  # Unlike permissions, a file in a folder's place stops root too.
    assert local.compare("PSLX350H", "PS-LX350H", "jaccard", corpus="old-orders").score == 1


def test_an_old_corpus_is_recounted_before_it_grows(kin, home, request):
    restore(FOLDER / "terms", kin, home, request)
    kin.load_corpus(texts=["PS-LX350H sold."], name="old-orders", append=True)
    assert kin.compare("PSLX350H", "belt", "overlap", corpus="old-orders").score == 2 / 3
