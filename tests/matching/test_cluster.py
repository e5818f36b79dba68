"""`score` and `match` on two Dask workers give what one machine gives."""

import os
import signal
from itertools import cycle, islice, product
from pathlib import Path

import numpy as np
import pytest

from semkin.api import cluster
from semkin.engine.errors import StoreError
from semkin.engine.matching import matcher
from tests.matching.samples import PRODUCTS, TRADES, write
from tests.samples import THINGS, load
from tests.servers.service import PATIENCE_SECONDS, eventually

NAMES = [names[0] for names in TRADES.values()]
TITLES = [f"{rank} {name}" for rank, name in product(["senior", "night", "zzqx"], NAMES)] + [""]


@pytest.fixture(scope="module")
def dask():
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with (
        distributed.LocalCluster(n_workers=2, **options) as workers,
        distributed.Client(workers, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def scheduler(dask, monkeypatch):
    monkeypatch.setattr("semkin.loaders.cluster.WAIT_SECONDS", PATIENCE_SECONDS)
    monkeypatch.setattr(cluster, "PAIRS_A_PARTITION", 7)
    monkeypatch.setattr(matcher, "_CHARACTERS_A_PARTITION", 40)
    return dask.scheduler.address


def test_scores_are_equal_from_either_store(kin, dask, scheduler):
    login = {name: value for name, value in os.environ.items() if name.startswith("NEO4J_")}
    dask.run(lambda: os.environ.update(login))
    load(kin, "things", THINGS)
    lefts, rights = zip(*product(["cook", "dog", "zzqx", ["cook", "dog"]], repeat=2), strict=True)
    options = {"measure": "lin", "ontology": "things", "details": True}
    there = kin.score(lefts, rights, scheduler=scheduler, **options)
    here = kin.score(lefts, rights, **options)
    np.testing.assert_array_equal(there.scores, here.scores)
    assert there.unknown == here.unknown
    assert len(set(here.scores)) > 2


def test_a_worker_refuses_another_version(local, scheduler):
    load(local, "things", THINGS)
    scoring = local.scoring("lin", ontology="things")
    local.drop("things")
    load(local, "things", THINGS)
    with pytest.raises(StoreError, match="this version of 'things'"):
        list(cluster.scores_by_partition(scheduler, scoring, [(["cook"], ["dog"])]))


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        (
            TITLES,
            {"to": "trades", "k": 2, "min_confidence": 0.5, "examples": {"zzqx doctor": "T3"}},
        ),
        (TITLES, {"to": NAMES, "one_to_one": True}),
        (["late parcel", "a wrong charge"] * 9, {"to": "tickets", "vote": "team"}),
        (PRODUCTS * 3, {"to": PRODUCTS, "text": ["title", "brand"], "to_id": "id"}),
    ],
)
def test_matches_are_equal(trades, scheduler, rows, options):
    there = trades.match(rows, scheduler=scheduler, **options)
    assert there.as_dict() == trades.match(rows, **options).as_dict()
    assert any(there)


@pytest.mark.parametrize("command", [["score"], ["match", "--to", "trades", "--text", "a"]])
def test_a_command_outlives_a_worker(semkin, dask, scheduler, monkeypatch, command):
    pairs = islice(zip(cycle(TITLES), cycle(NAMES)), 120)
    command = [*command, write("rows.csv", [{"a": a, "b": b} for a, b in pairs])]
    assert semkin(*command, "-o", "here.csv").code == 0
    dask.wait_for_workers(2)
    (address, victim), _ = dask.run(os.getpid).items()
    plain, drawn = cluster.on_cluster, []

    def killing(partitions):
        for partition in partitions:
            drawn.append(partition)
            if len(drawn) == 9:
                os.kill(victim, signal.SIGKILL)
            yield partition

    monkeypatch.setattr(cluster, "on_cluster", lambda *given: plain(*given[:4], killing(given[4])))
    outcome = semkin(*command, "-o", "there.csv", "--scheduler", scheduler)
    eventually(lambda: address not in dask.nthreads())  # The next test must not count on it.
    assert outcome.code == 0, outcome.err
    assert len(drawn) > 12
    assert Path("there.csv").read_bytes() == Path("here.csv").read_bytes()
