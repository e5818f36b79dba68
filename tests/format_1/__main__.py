"""Write this folder's datasets. Once format 1 is released, they must never be written again."""

import json
import os
import shutil
from tempfile import TemporaryDirectory

from semkin.api import Semkin
from semkin.engine.data.build import build
from semkin.engine.data.draft import Concept, Draft, Irregular, Name
from semkin.engine.data.store import FORMAT
from tests.servers.neo4j import running
from tests.test_format_1 import FOLDER, NAMES, answers

ANIMALS = Draft(
    concepts=[
        Concept("A:1", [Name("Animal")], "A living thing that moves"),
        Concept("A:2", [Name("Bird")], "An animal with feathers"),
        Concept("A:3", [Name("Pet")], "An animal kept for company"),
        Concept("A:4", [Name("Farm goose"), Name("Gänse", "de")], "A bird that honks"),
        Concept("A:5", [Name("Guide dog"), Name("GD")], "A pet that leads the blind"),
    ],
    is_a=[("A:2", "A:1"), ("A:3", "A:1"), ("A:4", "A:2"), ("A:4", "A:3"), ("A:5", "A:3")],
    relations=[("A:5", "guards", "A:4")],
    aliases={"A:9": "A:4"},
    irregular=[Irregular("geese", "goose", "n")],
)
SNIPPETS = [
    "The goose honks on the farm.",
    "A dog barks on the farm.",
    "The dog chases the goose.",
    "A goose honks at a dog that barks.",
    "Every farm has a dog and a goose.",
]
ITEMS = [
    {"id": "1", "text": "Two farm geese for sale", "town": "York"},
    {"id": "2", "text": "Training dogs to guide", "town": "Köln"},
]
NODES = "MATCH (n) RETURN id(n) AS id, labels(n) AS labels, properties(n) AS properties"
EDGES = """MATCH (a)-[edge]->(b)
    RETURN id(a) AS source, type(edge) AS type, id(b) AS target, properties(edge) AS properties"""


def write_lines(name, rows):
    (FOLDER / name).write_text("".join(f"{json.dumps(row, default=str)}\n" for row in rows))


def main(scratch):
    assert FORMAT == 1
    ontology, corpus, collection = NAMES
    local = Semkin(scratch)
    local.store.publish(ontology, build(ANIMALS), replacing=None)
    local.load_corpus(texts=SNIPPETS, name=corpus)
    local.load_collection(items=ITEMS, name=collection, ontology=ontology)
    (FOLDER / "answers.json").write_text(json.dumps(answers(local), indent=2) + "\n")
    shutil.rmtree(FOLDER / "datasets", ignore_errors=True)
    shutil.copytree(local.store.folder / "datasets", FOLDER / "datasets")
    with running() as server:
        os.environ.update(server.environment)
        for name in NAMES:
            local.copy(name, server.url)
        write_lines("nodes.jsonl", server.query(NODES))
        write_lines("edges.jsonl", server.query(EDGES))


with TemporaryDirectory() as folder:
    main(folder)
