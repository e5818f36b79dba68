"""`hct` from raw text, start-up, and the use of two cores."""

import sys
from collections.abc import Iterator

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
    yield from _start_up()
    yield from _first_run()


def _throughput() -> Iterator[Row]:
    texts = sentences(2 * PAIRS + 2)
    lefts, rights = texts[2::2], texts[3::2]
    kin = Semkin(wordnet_store(), threads=1)
    kin.compare(texts[0], texts[1], "hct")
    wordllama_scores(texts[:1], texts[1:2])
    peer = PAIRS / seconds(lambda: wordllama_scores(lefts, rights))
    ours = PAIRS / seconds(lambda: kin.score(lefts, rights, "hct"))
    yield Row("`hct`, unseen sentence pairs", ours, "pairs/s", "wordllama", peer, target=4)


def _start_up() -> Iterator[Row]:
    def best(*command: object, **environment: str) -> tuple[float, float]:
        return min(process(command, **environment) for _ in range(4))

    peer, _ = best(sys.executable, "-c", NLTK_FIRST_ANSWER, NLTK_DATA=str(nltk_data()))
    store = ("--store", wordnet_store())
    for measure in ("hct", "blend"):
        elapsed, megabytes = best(SEMKIN, "compare", *PAIR, "--measure", measure, *store)
        yield Row(
            f"New process to first answer, `{measure}`", elapsed, "s", "NLTK", peer, "lower", 4
        )
        yield Row(f"Its peak memory, `{measure}`", megabytes, "MB", better="lower", target=250)
    yield Row("`semkin --help`", best(SEMKIN, "--help")[0], "s", better="lower")
    yield Row("`semkin list`", best(SEMKIN, "list", *store)[0], "s", better="lower")


def _first_run() -> Iterator[Row]:
    with scratch() as folder:
        empty = {"SEMKIN_HOME": str(folder / "home"), "NUMBA_CACHE_DIR": str(folder / "kernels")}
        elapsed, megabytes = process([SEMKIN, "compare", *PAIR], **empty)
    yield Row("First run ever: WordNet and compilation", elapsed, "s", better="lower", target=40)
    yield Row("Its peak memory", megabytes, "MB", better="lower")
