"""The Neo4j store beside the local one, on a throwaway server with a 2 GB heap."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import cast

from benchmarks.harness import SEMKIN, Row, process, scratch, seconds, sentences, wordnet_store
from semkin.api import Semkin
from semkin.cypher.store import Neo4jStore
from semkin.engine.data.ontology import Ontology
from tests.servers.neo4j import running

PAIRS = 5_000
BATCHES = 9


def run() -> Iterator[Row]:
    local = Semkin(wordnet_store(), threads=1)
    for measure in (None, "hct"):  # Compiling is no part of any row here.
        local.compare("cat", "dog", measure)
    with running() as server, scratch() as folder:
        os.environ |= server.environment | {"SEMKIN_HOME": str(folder / "home")}
        elapsed, _ = process([SEMKIN, "info", "wordnet", "--store", server.url])
        yield Row("WordNet into Neo4j, from its files", elapsed, "s", better="lower", target=90)
        yield from _batches(local, server.url)
        yield from _whole_graph(server.url, folder)


def _batches(local: Semkin, url: str) -> Iterator[Row]:
    texts = sentences(2 * PAIRS * (BATCHES + 1))
    cold, *batches = (
        (texts[start : start + PAIRS], texts[start + PAIRS : start + 2 * PAIRS])
        for start in range(0, len(texts), 2 * PAIRS)
    )
    with Semkin(url, threads=1) as warming:
        warming.score(*batches[-1], "hct")
    local.score(*cold, "hct")

    with Semkin(url, threads=1) as kin:
        store = cast(Neo4jStore, kin.store)
        elapsed = seconds(lambda: kin.score(*cold, "hct"))
        yield Row("hct, cold batch", store.round_trips, "round trips", better="lower", target=4)
        yield Row(f"hct, cold batch of {PAIRS:,} pairs", elapsed, "s", better="lower")

        def rates(batches: list[tuple[list[str], list[str]]]) -> tuple[float, float]:
            times = [
                [seconds(partial(one.score, *batch, "hct")) for one in (kin, local)]
                for batch in batches
            ]
            ours, theirs = (PAIRS / median(column) for column in zip(*times, strict=True))
            return ours, theirs

        ours, theirs = rates(batches)
        yield Row("hct, new text with some new words", ours, "pairs/s", "local store", theirs)
        # The words' rows are now at hand, but no text has been scored in this form.
        ours, theirs = rates([(rights, [f"So {t}" for t in lefts]) for lefts, rights in batches])
        yield Row("hct, warm", ours, "pairs/s", "local store", theirs, target=1 / 1.25)


def _whole_graph(url: str, folder: Path) -> Iterator[Row]:
    with Semkin(url) as kin:
        dataset = kin.store.find("wordnet")
        assert dataset is not None
        elapsed = seconds(lambda: kin.store.read(dataset, Ontology))
    yield Row("Reading all of WordNet from Neo4j", elapsed, "s", better="lower")
    command = [SEMKIN, "compare", "a cat sleeps", "the dog naps", "--store", url]
    for job, options in [
        ("New process, hct, empty data folder", ["--measure", "hct"]),
        ("New process, default measure, empty data folder", []),
        ("New process, default measure, graph kept on disk", []),
    ]:
        elapsed, _ = process([*command, *options], SEMKIN_HOME=str(folder / "empty"))
        yield Row(job, elapsed, "s", better="lower")
