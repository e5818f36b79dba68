"""`hct` from raw text, the use of two cores, streaming, starting cold, and room on disk."""

import csv
import sys
import venv
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness import (
    SEMKIN,
    Row,
    nltk_data,
    process,
    scratch,
    seconds,
    sentences,
    wordllama_scores,
    wordnet_store,
)
from semkin.api import Semkin

ROOT = Path(__file__).parent.parent
PAIRS = 10_000
PAIR = ("A man is playing the guitar.", "Someone strums a musical instrument.")
NLTK_FIRST_ANSWER = """
from nltk.corpus.reader.wordnet import WordNetCorpusReader
WordNetCorpusReader.map_wn = lambda self: None
from nltk.corpus import wordnet
print(wordnet.synsets("car")[0].path_similarity(wordnet.synsets("bicycle")[0]))
"""


def run() -> Iterator[Row]:
    yield from _throughput()
    yield from _two_cores()
    yield from _streaming()
    yield from _start_up()
    yield from _first_run()
    yield from _installed()


def _throughput() -> Iterator[Row]:
    texts = sentences(2 * PAIRS + 2)
    lefts, rights = texts[2::2], texts[3::2]
    kin = Semkin(wordnet_store(), threads=1)
    kin.compare(texts[0], texts[1], "hct")
    wordllama_scores(texts[:1], texts[1:2])
    peer = PAIRS / seconds(lambda: wordllama_scores(lefts, rights))
    ours = PAIRS / seconds(lambda: kin.score(lefts, rights, "hct"))
    yield Row("`hct`, unseen sentence pairs", ours, "pairs/s", "wordllama", peer, target=4)


def _two_cores() -> Iterator[Row]:
    texts = sentences(20 * PAIRS)
    for measure in ("blend", "hct", "lin"):
        rates: dict[int, list[float]] = {1: [], 2: []}
        for threads in (1, 2) * 3:
            kin = Semkin(wordnet_store(), threads=threads)
            kin.score(texts[:100], texts[100:200], measure)
            job = partial(kin.score, texts[::2], texts[1::2], measure)
            rates[threads].append(10 * PAIRS / seconds(job))
        title = f"`{measure}`, {10 * PAIRS:,} pairs on two cores"
        yield Row(title, max(rates[2]), "pairs/s", "one core", max(rates[1]), target=1.7)


def _streaming() -> Iterator[Row]:
    texts, peaks = sentences(20 * PAIRS), []
    with scratch() as folder:
        for rounds in (1, 10):
            with (folder / "pairs.csv").open("w", encoding="utf-8", newline="") as file:
                table = csv.writer(file)
                table.writerow("ab")
                for shift in range(rounds):
                    table.writerows(zip(texts[shift::2], texts[::-2], strict=False))
            command = [SEMKIN, "score", folder / "pairs.csv", "--store", wordnet_store()]
            elapsed, megabytes = process(command)
            peaks.append(megabytes)
    yield Row(
        "`semkin score`, a million pairs, two cores", elapsed, "s", better="lower", in_manual=True
    )
    yield Row(
        "Its peak memory",
        peaks[1],
        "MB",
        "a tenth of the file",
        peaks[0],
        "lower",
        0.9,
        in_manual=True,
    )


def _start_up() -> Iterator[Row]:
    def best(*command: object, **environment: str) -> tuple[float, float]:
        return min(process(command, **environment) for _ in range(4))

    peer, _ = best(sys.executable, "-c", NLTK_FIRST_ANSWER, NLTK_DATA=str(nltk_data()))
    store = ("--store", wordnet_store())
    for measure in ("hct", "blend"):
        elapsed, megabytes = best(SEMKIN, "compare", *PAIR, "--measure", measure, *store)
        yield Row(
            f"New process to first answer, `{measure}`",
            elapsed,
            "s",
            "NLTK",
            peer,
            "lower",
            4,
            in_manual=measure == "blend",
        )
        yield Row(
            f"Its peak memory, `{measure}`",
            megabytes,
            "MB",
            better="lower",
            target=250,
            in_manual=measure == "blend",
        )
    yield Row("`semkin --help`", best(SEMKIN, "--help")[0], "s", better="lower")
    yield Row("`semkin list`", best(SEMKIN, "list", *store)[0], "s", better="lower")


def _first_run() -> Iterator[Row]:
    row = partial(Row, better="lower", in_manual=True)
    with scratch() as folder:
        empty = {"SEMKIN_HOME": str(folder / "home"), "NUMBA_CACHE_DIR": str(folder / "kernels")}
        elapsed, megabytes = process([SEMKIN, "compare", *PAIR], **empty)
        yield row("First run ever, two cores: tables and compilation", elapsed, "s", target=15)
        yield row("Peak memory of the larger of its two processes", megabytes, "MB")
        for title, query in (
            ("WordNet's caches after `compare`, and `nearest` to a word", "dog"),
            ("The same after `nearest` to a text, which indexes every concept", PAIR[0]),
        ):
            process([SEMKIN, "nearest", query], **empty)
            yield row(title, _megabytes(folder / "home" / "cache"), "MB", target=300)


def _installed() -> Iterator[Row]:
    with scratch() as folder:
        venv.create(folder, symlinks=True)
        install = ["install", "--constraint", ROOT / "constraints.txt", ROOT]
        process([sys.executable, "-m", "pip", "--python", folder, *install])
        size = _megabytes(folder)
    yield Row(
        "Installed, with its libraries", size, "MB", better="lower", target=650, in_manual=True
    )


def _megabytes(folder: Path) -> float:
    return sum(path.lstat().st_size for path in folder.rglob("*")) / 1e6
