"""Datasets as format 1 stored them, in each store. Every later release must score them the same."""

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


def rows_of(name):
    return list(map(json.loads, (FOLDER / name).read_text().splitlines()))


def test_format_1_opens_and_scores_the_same(kin, home, request):
    if "://" in kin.store.address:
        server = request.getfixturevalue("neo4j_server")
        server.query(RESTORE, nodes=rows_of("nodes.jsonl"), edges=rows_of("edges.jsonl"))
    else:
        shutil.copytree(FOLDER / "datasets", home / "datasets")
    assert [kin.info(name)["format"] for name in NAMES] == [1, 1, 1]
    expected = json.loads((FOLDER / "answers.json").read_text())
    assert all(expected.values())
    assert answers(kin) == pytest.approx(expected, abs=1e-6)
    before = [kin.item(id, COLLECTION) for id in "12"]
    assert kin.add_items(COLLECTION, ["A pet bird"])["format"] == FORMAT
    assert [kin.item(id, COLLECTION) for id in "12"] == before
    assert kin.item("3", COLLECTION).input == "A pet bird"
