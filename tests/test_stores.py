"""What every store promises, asked of the local store and of a real Neo4j alike."""

import dataclasses
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from threading import Barrier
from uuid import uuid4

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from semkin.api.session import open_store
from semkin.engine.data.build import build
from semkin.engine.data.collection import Collection, ItemLayout, StoredItem
from semkin.engine.data.draft import Concept, Draft, Name
from semkin.engine.data.ontology import Ontology
from semkin.engine.data.store import FORMAT
from semkin.engine.errors import ConflictError, StoreError, SweptError
from tests.stores import ROOT, awkward, chain, flattened, kill_a_load


@pytest.fixture(params=["local", "neo4j"])
def address(request, tmp_path):
    if request.param == "local":
        return str(tmp_path / "store")
    return request.getfixturevalue("neo4j_server").url


@pytest.fixture
def store(address):
    with closing(open_store(address)) as opened:
        yield opened


@pytest.fixture
def name(store):
    unique = f"t{uuid4().hex[:8]}"
    yield unique
    store.drop(unique)


@pytest.fixture
def versions_kept(request, address, name):
    """Counts the versions of the dataset, whole or partial, that take up room."""

    def count():
        if "://" not in address:
            files = Path(address, "datasets", name).glob("*")
            return sum(file.name != "current.json" for file in files)
        return len(
            request.getfixturevalue("neo4j_server").query(
                "MATCH (node:Semkin {dataset: $name}) RETURN DISTINCT node.version", name=name
            )
        )

    return count


def holds(store, name, ontology):
    return flattened(store.read(store.find(name, fresh=True), Ontology)) == flattened(ontology)


@pytest.mark.parametrize("make", [awkward, lambda: chain(1)], ids=["awkward", "one concept"])
def test_reads_back_what_was_published(store, name, make):
    dataset = store.publish(name, make(), replacing=None)
    assert (dataset.name, dataset.kind, dataset.format) == (name, "ontology", FORMAT)
    assert dataset.summary.items() >= make().summary().items()
    assert store.find(name) == dataset
    assert dataset in store.datasets()
    assert holds(store, name, make())


def test_a_collection_keeps_frequencies_fields_and_its_layout(store, name):
    items = [
        StoredItem("a", ("C:1", "C:2"), {"absent": "no"}, {"C:2": 0.25, "C:3": 0.0}),
        StoredItem("7", "Café\nis shut", {"absent": ""}, {}, {"s": (0, 4), "b": (5, 12)}, True),
        StoredItem("b", ("C:2",), {"absent": ""}, {"C:1": 0.0}),
    ]
    collection = Collection.of(
        items, ["none"], ItemLayout("no", "chosen", ["s", "b"]), 9, [2**62 + 1]
    )
    found = store.read(store.publish(name, collection, replacing=None), Collection)
    assert flattened(found) == flattened(collection)
    assert list(found.stored()) == items
    assert (found.input(0), found.fields_of(1)) == (("C:1", "C:2"), {"s": "Café", "b": "is shut"})


@st.composite
def drafts(draw):
    texts = st.text(max_size=8)
    ids = draw(st.lists(st.text(min_size=1, max_size=4), min_size=1, max_size=8, unique=True))
    names = st.builds(Name, texts, st.sampled_from(["", "de"]), *[st.integers(0, 3)] * 2)
    one = st.sampled_from(ids)
    return Draft(
        [
            Concept(id_, draw(st.lists(names, max_size=3)), draw(texts), [draw(texts)])
            for id_ in ids
        ],
        draw(st.lists(st.tuples(one, one), max_size=12)),
        draw(st.lists(st.tuples(one, texts, one), max_size=3)),
        draw(st.dictionaries(st.text(min_size=5, max_size=6), st.none() | one, max_size=3)),
    )


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(draft=drafts())
def test_any_ontology_reads_back_equal(store, name, draft):
    ontology, current = build(draft), store.find(name)
    store.publish(name, ontology, replacing=current and current.version)
    assert holds(store, name, ontology)


def test_replacing_sweeps_the_old_version(store, name, versions_kept):
    old = store.publish(name, chain(3), replacing=None)
    new = store.publish(name, chain(4), replacing=old.version)
    assert store.find(name) == new != old
    assert holds(store, name, chain(4))
    assert versions_kept() == 1
    with pytest.raises(SweptError, match=name):
        store.read(old, Ontology)


def test_dropping_leaves_nothing_and_spares_other_datasets(store, name, versions_kept):
    dataset = store.publish(name, chain(3), replacing=None)
    store.publish(f"{name}-2", chain(4), replacing=None)
    store.drop(name)
    assert store.find(name) is None
    assert versions_kept() == 0
    with pytest.raises(SweptError):
        store.read(dataset, Ontology)
    assert holds(store, f"{name}-2", chain(4))
    store.drop(f"{name}-2")


@pytest.mark.parametrize("replacing", [None, "an older version"])
def test_a_load_that_was_overtaken_changes_nothing(store, name, versions_kept, replacing):
    store.publish(name, chain(3), replacing=None)
    with pytest.raises(ConflictError, match=name):
        store.publish(name, chain(4), replacing=replacing)
    assert holds(store, name, chain(3))
    assert versions_kept() == 1


def test_a_load_does_not_bring_back_a_dropped_name(store, name, versions_kept):
    old = store.publish(name, chain(3), replacing=None)
    store.drop(name)
    with pytest.raises(ConflictError):
        store.publish(name, chain(4), replacing=old.version)
    assert store.find(name) is None
    assert versions_kept() == 0


def test_of_loads_at_once_exactly_one_wins(address, store, name, versions_kept):
    ontologies = [chain(size) for size in range(2, 6)]
    together = Barrier(len(ontologies))

    def load(ontology):
        with closing(open_store(address)) as own, suppress(ConflictError):
            together.wait()
            own.publish(name, ontology, replacing=None)
            return ontology

    with ThreadPoolExecutor(len(ontologies)) as pool:
        [winner] = filter(None, pool.map(load, ontologies))
    assert holds(store, name, winner)
    assert versions_kept() == 1


def test_another_process_sees_a_new_version(address, store, name):
    old = store.publish(name, chain(2), replacing=None)
    with closing(open_store(address)) as other:
        assert other.find(name) == old
        new = store.publish(name, chain(3), replacing=old.version)
        time.sleep(other.lag)
        assert other.find(name) == new


def test_readers_get_a_whole_version_or_are_told_to_start_again(address, store, name):
    ontologies = {size: chain(size) for size in (300, 301)}
    store.publish(name, ontologies[300], replacing=None)

    def keep_replacing():
        with closing(open_store(address)) as own:
            for size in (301, 300) * 3:
                own.publish(name, ontologies[size], replacing=own.find(name).version)

    with ThreadPoolExecutor(1) as pool:
        replacing = pool.submit(keep_replacing)
        while not replacing.done():
            dataset = store.find(name, fresh=True)
            with suppress(SweptError):
                found = store.read(dataset, Ontology)
                assert flattened(found) == flattened(ontologies[dataset.summary["concepts"]])
        replacing.result()
    assert holds(store, name, ontologies[300])


def test_a_newer_format_is_refused_by_name(store, name):
    dataset = store.publish(name, chain(2), replacing=None)
    with pytest.raises(StoreError, match=f"{name}.*format {FORMAT + 1}.*Upgrade"):
        store.read(dataclasses.replace(dataset, format=FORMAT + 1), Ontology)


def test_a_killed_load_leaves_the_dataset_whole_and_is_swept(address, store, name, versions_kept):
    old = store.publish(name, chain(3), replacing=None)
    kill_a_load(store, name)
    assert versions_kept() == 2
    assert store.find(name, fresh=True) == old
    assert holds(store, name, chain(3))
    store.publish(name, chain(4), replacing=old.version)
    assert versions_kept() == 1


FIRST_RUN = """
import sys
from semkin.api import Semkin, session
from semkin.loaders.ontologies.wordnet import database as wordnet
from tests.stores import chain
from semkin.engine.data.build import build

def small_wordnet():
    input("found none\\n")
    return build(chain(50).draft())

address, session.WORDNET = sys.argv[1:]
wordnet.packaged_wordnet = small_wordnet
print(Semkin(address).info(session.WORDNET)["version"])
"""


def test_two_first_runs_at_once_both_succeed(address, store, name, versions_kept):
    command = [sys.executable, "-c", FIRST_RUN, address, name]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    runs = [subprocess.Popen(command, cwd=ROOT, **pipes) for _ in range(2)]
    assert [run.stdout.readline() for run in runs] == ["found none\n"] * 2
    for run in runs:
        print(file=run.stdin, flush=True)
    assert [run.communicate()[0].strip() for run in runs] == [store.find(name).version] * 2
    assert holds(store, name, chain(50))
    assert versions_kept() == 1
