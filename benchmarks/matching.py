"""`match` on the real jobs and on a large table, beside the usual ways to match strings in bulk.

On the large table each runs in a process of its own, and reads the same files. The rows are other
sentences than the items, but every second one is an item with a word dropped and one mistyped.
"""

import csv
import os
import random
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.harness import (
    SEMKIN,
    Row,
    data,
    process,
    scratch,
    seconds,
    sentences,
    wordllama,
    wordnet_store,
)

ROWS = int(os.environ.get("SEMKIN_MATCH_ROWS", "100000"))
K = 10
"""`match` weighs so many candidates, so the peers keep as many."""
_ROWS_A_BLOCK = 500
_IN_MANUAL = "abt-buy", "banking77", "job-titles"


def _lines(path: str) -> list[str]:
    return Path(path).read_text("utf-8").splitlines()


def characters(rows: str, items: str) -> None:
    _by_characters(_lines(rows), _lines(items))


def _by_characters(rows: Sequence[str], items: Sequence[str]) -> None:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sparse_dot_topn import sp_matmul_topn

    model = TfidfVectorizer(
        analyzer="char_wb", ngram_range=(3, 4), sublinear_tf=True, dtype=np.float32
    )
    indexed = model.fit_transform(items).T.tocsr()
    sp_matmul_topn(model.transform(rows), indexed, top_n=K, sort=True)


def vectors(rows: str, items: str) -> None:
    asked, indexed = (wordllama().embed(_lines(path), norm=True) for path in (rows, items))
    for start in range(0, len(asked), _ROWS_A_BLOCK):
        np.argpartition(asked[start : start + _ROWS_A_BLOCK] @ indexed.T, -K)[:, -K:]


def python(rows: str, items: str) -> None:
    from semkin.api import Semkin

    Semkin(wordnet_store(), threads=1).match(_lines(rows), to=_lines(items))


def table(rows: str, items: str) -> None:
    from semkin.api import Semkin

    Semkin(wordnet_store(), threads=1).match_file(rows, items, f"{rows}.csv")


def _mangled(text: str, chooser: random.Random) -> str:
    words = text.split()
    del words[chooser.randrange(len(words))]
    at = chooser.randrange(len(words))
    words[at] = words[at][:1] + words[at][2:]
    return " ".join(words)


def run() -> Iterator[Row]:
    yield from _real_jobs()
    yield from _large_table()


def _real_jobs() -> Iterator[Row]:
    """An ontology is loaded beforehand, as the peer is handed its names. Its index is not."""
    from benchmarks.real_jobs import JOBS
    from semkin.api import Semkin
    from tests.stores import link_wordnet

    with scratch() as folder:
        link_wordnet(wordnet_store(), folder)
        kin, few = Semkin(folder, threads=1), sentences(300)
        kin.load_ontology(data("ontologies/mesh-tree-numbers.tsv"), name="first")
        for target in ("first", few, [". ".join(few[at:][:9]) for at in range(200)]):
            kin.match(["Fever 3-4", *few], target)  # Kernels and libraries are loaded.
        _by_characters(few, few)
        for job in JOBS:
            rows = list(map(str, job.queries(slice(None))[0]))
            to = items = [name for names in job.items()[1] for name in names]
            if job.ontology:
                to = kin.load_ontology([*map(data, job.ontology)], name=job.name)["name"]
            ours, peer = (
                seconds(partial(kin.match, rows, to)),
                seconds(partial(_by_characters, rows, items)),
            )
            title = (
                f"{job.name}: {len(rows):,} rows against {len(items):,} texts, indexing included"
            )
            yield Row(
                title, ours, "s", "character TF-IDF", peer, "lower", 1, job.name in _IN_MANUAL
            )


def _large_table() -> Iterator[Row]:
    texts, chooser = sentences(ROWS + ROWS // 2), random.Random(0)
    items = texts[:ROWS]
    rows = [texts[ROWS + at // 2] if at % 2 else _mangled(items[at], chooser) for at in range(ROWS)]
    with scratch() as folder:
        paths = folder / "rows.txt", folder / "items.txt"
        for path, own in zip(paths, (rows, items), strict=True):
            path.write_text("\n".join(own), "utf-8")
        (few := folder / "few.txt").write_text("\n".join(rows[:100]), "utf-8")
        process([SEMKIN, "match", few, "--to", few, "--store", wordnet_store()])  # It compiles.

        def cost(way: Callable[[str, str], None], own: Path = paths[0]) -> tuple[float, float]:
            return process([sys.executable, "-m", __spec__.name, way.__name__, own, paths[1]])

        (ours, memory), (filed, filed_memory), (by_vectors, _) = map(cost, (python, table, vectors))
        # This peer takes many minutes, and as long for each row, so it is timed on a tenth of them.
        (tenth := folder / "tenth.txt").write_text("\n".join(rows[: 100 + ROWS // 10]), "utf-8")
        indexing, some = (cost(characters, own)[0] for own in (few, tenth))
        with Path(f"{paths[0]}.csv").open(encoding="utf-8", newline="") as file:
            found = [row["match_id"] for row in csv.DictReader(file)]
    job = f"{ROWS:,} rows against {ROWS:,} items, indexing included"
    by_characters = indexing + 10 * (some - indexing)
    yield Row(job, ours, "s", "wordllama with BLAS", by_vectors, "lower", 2, in_manual=True)
    yield Row(
        job, ours, "s", "character TF-IDF, from a tenth of the rows", by_characters, "lower", 2
    )
    job, quicker = (
        "The same from file to file, with a reason for each row",
        min(by_vectors, by_characters),
    )
    yield Row(job, filed, "s", "the quicker peer", quicker, "lower", 2, in_manual=True)
    peak = max(memory, filed_memory)
    yield Row("Its peak memory", peak, "MB", better="lower", target=4000, in_manual=True)
    right = np.mean([found[at] == str(at + 1) for at in range(0, ROWS, 2)])
    yield Row("Altered items that find their own", 100 * right, "%")


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
