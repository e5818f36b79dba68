"""`match` on a large table, beside the two usual ways to match strings in bulk.

Each runs in a process of its own, on one thread, and reads the same files. The rows are other
sentences than the items, but every second one is an item with a word dropped and one mistyped.
"""

import csv
import os
import random
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.harness import SEMKIN, Row, process, scratch, sentences, wordllama, wordnet_store

ROWS = int(os.environ.get("SEMKIN_MATCH_ROWS", "100000"))
K = 10
"""`match` weighs so many candidates, so the peers keep as many."""
_ROWS_A_BLOCK = 500


def _lines(path: str) -> list[str]:
    return Path(path).read_text("utf-8").splitlines()


def characters(rows: str, items: str) -> None:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sparse_dot_topn import sp_matmul_topn

    model = TfidfVectorizer(
        analyzer="char_wb", ngram_range=(3, 4), sublinear_tf=True, dtype=np.float32
    )
    indexed = model.fit_transform(_lines(items)).T.tocsr()
    sp_matmul_topn(model.transform(_lines(rows)), indexed, top_n=K, sort=True)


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
    texts, chooser = sentences(ROWS + ROWS // 2), random.Random(0)
    items = texts[:ROWS]
    rows = [texts[ROWS + at // 2] if at % 2 else _mangled(items[at], chooser) for at in range(ROWS)]
    with scratch() as folder:
        paths = folder / "rows.txt", folder / "items.txt"
        for path, own in zip(paths, (rows, items), strict=True):
            path.write_text("\n".join(own), "utf-8")
        (few := folder / "few.txt").write_text("\n".join(rows[:100]), "utf-8")
        process([SEMKIN, "match", few, "--to", few, "--store", wordnet_store()])  # It compiles.
        measured = {
            way.__name__: process([sys.executable, "-m", __spec__.name, way.__name__, *paths])
            for way in (python, table, characters, vectors)
        }
        with Path(f"{paths[0]}.csv").open(encoding="utf-8", newline="") as file:
            found = [row["match_id"] for row in csv.DictReader(file)]
    job, (seconds, _) = (
        f"{ROWS:,} rows against {ROWS:,} items, indexing included",
        measured["python"],
    )
    peers = {
        "characters": "character TF-IDF with sparse_dot_topn",
        "vectors": "wordllama with BLAS",
    }
    for name, peer in peers.items():
        yield Row(job, seconds, "s", peer, measured[name][0], "lower", 2, in_manual=True)
    quicker = min(measured[name][0] for name in peers)
    job = "The same from file to file, with a reason for each row"
    yield Row(job, measured["table"][0], "s", "the quicker peer", quicker, "lower", 2)
    peak = max(measured["python"][1], measured["table"][1])
    yield Row("Its peak memory", peak, "MB", better="lower", target=4000, in_manual=True)
    right = np.mean([found[at] == str(at + 1) for at in range(0, ROWS, 2)])
    yield Row("Altered items that find their own", 100 * right, "%")


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
