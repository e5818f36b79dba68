"""The Neo4j store beside the local one, on a throwaway server with a 2 GB heap."""

import os
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from typing import cast

from benchmarks.harness import SEMKIN, Row, process, scratch, seconds, sentences, wordnet_store
from semkin.api import Semkin
from semkin.api.session import Session, open_store
from semkin.api.writing import LinkWriter
from semkin.cypher.store import Neo4jStore
from semkin.engine.data.links import Link
from semkin.engine.data.ontology import Ontology
from tests.servers.neo4j import running

PAIRS = 5_000
BATCHES = 9
ITEMS = 30_000


def run() -> Iterator[Row]:
    local = Semkin(wordnet_store(), threads=1)
    for measure in (None, "hct"):  # Compiling is no part of any row here.
        local.compare("cat", "dog", measure)
    with running() as server, scratch() as folder:
        os.environ |= server.environment | {"SEMKIN_HOME": str(folder / "home")}
        elapsed, _ = process([SEMKIN, "info", "wordnet", "--store", server.url])
        yield Row(
            "WordNet into Neo4j, from its files",
            elapsed,
            "s",
            better="lower",
            target=90,
            in_manual=True,
        )
        yield from _batches(local, server.url)
        yield from _whole_graph(server.url, folder)
        yield from counts_and_edges(server.url)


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
        yield Row(
            "hct, new text with some new words",
            ours,
            "pairs/s",
            "local store",
            theirs,
            in_manual=True,
        )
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
        yield Row(job, elapsed, "s", better="lower", in_manual=not options)


def counts_and_edges(url: str) -> Iterator[Row]:
    """A corpus and a collection of the same sentences, and as many relationships as items."""
    texts = sentences(ITEMS)
    with Semkin(url, threads=1) as kin, scratch() as folder:
        (folder / "tiny.csv").write_text("id,label,parent\n1,thing,\n2,part,1\n")
        kin.load_ontology(folder / "tiny.csv", name="tiny")
        kin.load_corpus(texts=texts[:100], name="warming")
        elapsed = seconds(partial(kin.load_corpus, texts=texts, name="sentences"))
        info = kin.info("sentences")
        loading = (info["mentions"] + info["pairs"]) / elapsed

        words = [word for text in texts[:PAIRS] for word in text.split() if word.isalpha()]
        lefts, rights = (Random(seed).sample(words, 1000) for seed in (0, 1))
        kin.score(lefts[:9], rights[:9], "jaccard", corpus="warming")
        with Semkin(url, threads=1) as cold:
            elapsed = seconds(partial(cold.score, lefts, rights, "jaccard", corpus="sentences"))
            trips = cast(Neo4jStore, cold.store).round_trips
        yield Row("jaccard, cold batch", trips, "round trips", better="lower", target=3)
        yield Row(
            "jaccard, cold batch of 1,000 pairs", elapsed, "s", better="lower", in_manual=True
        )

        kin.load_collection(items=texts, name="items", ontology="tiny")
        items, session = kin.store.find("items"), Session(open_store(url))
        assert items is not None
        links = [
            Link(f"{at}", f"{at + 1}", 0.9, 0.8, text[:40]) for at, text in enumerate(texts[1:], 1)
        ]
        with closing(session):
            writer = LinkWriter(session, "NEXT", "benchmark", items, items)
            for job in ("Writing results as edges", "The same, in place of earlier ones"):
                rate = len(links) / seconds(partial(writer.write, links))
                yield Row(job, rate, "edges/s", "loading a corpus", loading, target=1 / 3)

        edits = (partial(kin.add_items, "items", texts[at : at + 3]) for at in range(BATCHES))
        yield Row(f"Adding 3 items to {ITEMS:,}", median(map(seconds, edits)), "s", better="lower")
