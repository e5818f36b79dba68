"""Small ontologies and helpers for the tests of stores."""

import dataclasses
import os
import shutil
import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np

from semkin.api.session import open_store
from semkin.cypher.files import query
from semkin.cypher.store import Neo4jStore
from semkin.engine.data.build import build
from semkin.engine.data.draft import Concept, Draft, Irregular, Name
from tests.servers.service import eventually

ROOT = Path(__file__).parent.parent
AWKWARD_IDS = [
    'it\'s "quoted"',
    "R&D #1; 50% a+b",
    "') DETACH DELETE concept //",
    "back\\slash \\u0027 `tick` $ids",
    "<b>naïve</b> 猫 🐈\nline",
]


def chain(size):
    concepts = [Concept(f"C:{at}", [Name(f"level {at}")]) for at in range(size)]
    return build(Draft(concepts, [(f"C:{at}", f"C:{at - 1}") for at in range(1, size)]))


def awkward():
    """Several roots and parents, a cycle, aliases, clashing relations, and text like code."""
    plain = [Concept(word, [Name(word)]) for word in ("thing", "animal", "pet", "yin", "yang")]
    goose = Concept(
        "goose",
        [Name("goose", "", 3, 1), Name("Goose"), Name("Gans", "de"), Name("farm goose", "", 0, 2)],
        "A long-necked bird. " * 1000,
        ["the goose honked", "a\tgaggle"],
        "n",
        "noun.animal",
    )
    odd = [Concept(id_, [Name(id_), Name("long" * 3000)]) for id_ in AWKWARD_IDS]
    is_a = [("animal", "thing"), ("pet", "thing"), ("goose", "animal"), ("goose", "pet")]
    is_a += [("yin", "yang"), ("yang", "yin"), *((id_, "pet") for id_ in AWKWARD_IDS)]
    relations = ["part_of", "Part of", "is_a", "names", "]->(x) DELETE x //`"]
    return build(
        Draft(
            [*plain, goose, *odd],
            is_a,
            [("goose", relation, "thing") for relation in relations] + [("pet", "part_of", "pet")],
            {"X:old": "goose", "X:gone": None},
            [Irregular("geese", "goose", "n")],
        )
    )


def flattened(table):
    """A table as plain values, which are equal only if types and contents are."""
    if isinstance(table, np.ndarray):
        return table.dtype, table.shape, table.flags.c_contiguous, table.tobytes()
    if dataclasses.is_dataclass(table):
        return {name: flattened(value) for name, value in vars(table).items()}
    return list(map(flattened, table)) if isinstance(table, tuple) else table


def link_wordnet(source, target):
    """Give a local store WordNet and its derived tables, without copying them."""

    def link(file, place):
        (os.symlink if file.endswith(".tables") else shutil.copy)(file, place)

    for part in ("datasets/wordnet", "cache/derived/wordnet"):
        shutil.copytree(source / part, target / part, copy_function=link)


def with_wordnet(server, local_wordnet):
    """The server's URL, once it holds WordNet. Only the first call of a test run copies it."""
    with closing(open_store(server.url)) as store:
        if store.find("wordnet") is None:
            local_wordnet.copy("wordnet", server.url)
    return server.url


KILLED_LOAD = """
import os, signal, sys
from semkin.api.session import open_store
from semkin.engine.progress import reporting_to
from tests.stores import chain

address, name = sys.argv[1:]
store = open_store(address)
current = store.find(name)
os.fsync = die = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
with reporting_to(lambda stage, *_: "Term" in stage and die()):
    store.publish(name, chain(50), replacing=current and current.version)
"""


def kill_a_load(store, name):
    """A server takes a moment to see that its client is dead, and to end the load."""
    killed = subprocess.run([sys.executable, "-c", KILLED_LOAD, store.address, name], cwd=ROOT)
    assert killed.returncode == -signal.SIGKILL
    if isinstance(store, Neo4jStore):
        eventually(lambda: not store.connection.write(query("store/running_loads")))
