"""`python -m benchmarks.alignment` rewrites its table in docs/quality.md, and prints some times.

With `quality` or `speed`, it does only that.
"""

import csv
import sys
import time
from collections.abc import Iterator
from resource import RUSAGE_SELF, getrusage

from benchmarks.harness import data, scratch, wordnet_store
from benchmarks.report import put_table
from semkin.api import Semkin
from semkin.engine.data.build import build
from semkin.loaders.ontologies.reader import read_ontology

SURE = 0.9
SIZES = (2_000, 8_000, 32_000)


def quality(kin: Semkin) -> Iterator[str]:
    with data("jobs/anatomy/reference.csv").open(encoding="utf-8", newline="") as file:
        right = {(_code(row["mouse"]), _code(row["human"])) for row in csv.DictReader(file)}
    pairs = kin.align(data("jobs/anatomy/mouse.owl.gz"), data("jobs/anatomy/human.owl.gz"))
    pairs = [pair for pair in pairs if int(pair.source_id[-1]) % 2]
    yield "| Pairs | How many | Precision | Recall | F1 |\n|---|---|---|---|---|"
    for title, kept in (
        ("All, by default", pairs),
        (f"Confidence of {SURE} or more", [pair for pair in pairs if pair.confidence >= SURE]),
        ("Those with a name in common", [pair for pair in pairs if pair.score >= 0.99]),
    ):
        both = sum((_code(pair.source_id), _code(pair.target_id)) in right for pair in kept)
        figures = both / len(kept), both / len(right), 2 * both / (len(kept) + len(right))
        yield f"| {title} | {len(kept)} | " + " | ".join(f"{own:.3f}" for own in figures) + " |"


def _code(id: str) -> str:
    return id.rpartition("#")[2].replace(":", "_")


def speed(kin: Semkin) -> Iterator[str]:
    """The Gene Ontology's first concepts, against the same under their last synonyms."""
    whole = build(read_ontology([data("ontologies/go.obo.gz")])).draft()
    yield "| Concepts in each | CPU seconds | Peak MB of the process |\n|---|---|---|"
    with scratch() as folder:
        for size in (50, *SIZES):
            ids = {concept.id for concept in whole.concepts[:size]}
            parents = {child: parent for child, parent in whole.is_a if parent in ids}
            for name, place in (("a.csv", 0), ("b.csv", -1)):
                rows = [
                    (c.id, c.names[place].text, parents.get(c.id)) for c in whole.concepts[:size]
                ]
                with (folder / name).open("w", encoding="utf-8", newline="") as file:
                    csv.writer(file).writerows([("id", "label", "parent"), *rows])
            start = time.process_time()
            kin.align(folder / "a.csv", folder / "b.csv")
            if size in SIZES:  # The first run only warms up.
                seconds, peak = time.process_time() - start, getrusage(RUSAGE_SELF).ru_maxrss
                yield f"| {size:,} | {seconds:.1f} | {peak >> 10:,} |"


if __name__ == "__main__":
    with Semkin(wordnet_store(), threads=1) as semkin:
        if sys.argv[1:] != ["speed"]:
            put_table("alignment", quality(semkin))
        if sys.argv[1:] != ["quality"]:
            print(*speed(semkin), sep="\n")
