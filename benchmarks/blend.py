"""`blend` on sentences, rare names and documents that the process has not seen, and on words."""

import gzip
import random
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice

from benchmarks import peers
from benchmarks.harness import (
    Row,
    data,
    pairs,
    seconds,
    sentences,
    wordllama,
    wordllama_scores,
    wordnet_store,
)
from semkin.api import Semkin

ROUNDS = 5
BATCH, CALLS, RARE_PAIRS, SIDE = 4000, 1000, 4000, 1000
LENGTHS = (1000, 10_000, 100_000)
WORD_SETS = ("simlex999", "simverb3500", "men3000")
_PAIRS_FOR_NLTK_WUP = 100

System = Callable[[Sequence[str], Sequence[str]], object]


def run() -> Iterator[Row]:
    kin = Semkin(wordnet_store(), threads=1)
    kin.score(["A qwzx is in the aardwolf's den.", "cat " * 100], ["No dog barks.", "dog " * 100])
    yield from _sentences(kin)
    yield from _matrix(kin)
    yield from _words(kin)
    yield from _documents(kin)


def _rates(texts: Sequence[str], *systems: System) -> list[float]:
    """Each system's best pairs a second, over rounds that take turns on new texts."""
    size = len(texts) // (2 * ROUNDS)
    best = [0.0] * len(systems)
    for start in range(0, 2 * size * ROUNDS, 2 * size):
        lefts, rights = texts[start : start + 2 * size : 2], texts[start + 1 : start + 2 * size : 2]
        for at, system in enumerate(systems):
            best[at] = max(best[at], size / seconds(lambda: system(lefts, rights)))  # noqa: B023
    return best


def _one_by_one(compare: Callable[[str, str], object]) -> System:
    return lambda lefts, rights: list(map(compare, lefts, rights))


def _sentences(kin: Semkin) -> Iterator[Row]:
    texts = sentences(2 * ROUNDS * (BATCH + CALLS))
    batches, calls = texts[: 2 * ROUNDS * BATCH], texts[2 * ROUNDS * BATCH :]
    ours, peer = _rates(batches, kin.score, wordllama_scores)
    yield Row(
        "`blend`, sentence pairs in batches",
        ours,
        "pairs/s",
        "wordllama",
        peer,
        target=2,
        in_manual=True,
    )
    ours, peer = _rates(calls, _one_by_one(kin.compare), _one_by_one(wordllama().similarity))
    yield Row(
        "`blend`, one sentence pair a call",
        ours,
        "pairs/s",
        "wordllama",
        peer,
        target=2,
        in_manual=True,
    )


def _matrix(kin: Semkin) -> Iterator[Row]:
    texts = sentences(2 * SIDE, part=7)
    sides = texts[:SIDE], texts[SIDE:]

    def by_vectors() -> object:
        rows, columns = (wordllama().embed(side, norm=True) for side in sides)
        return rows @ columns.T

    ours, peer = seconds(lambda: kin.matrix(*sides)), seconds(by_vectors)
    job = f"`blend`, a matrix of {SIDE:,} by {SIDE:,} sentences"
    yield Row(job, ours, "s", "wordllama", peer, "lower", 0.2, in_manual=True)


def _words(kin: Semkin) -> Iterator[Row]:
    """NLTK is timed with its caches warm. Semkin keeps nothing between calls."""
    rows = [row for name in WORD_SETS for row in zip(*pairs(f"report/{name}.tsv"), strict=True)]
    random.Random(0).shuffle(rows)
    lefts, rights, _ = zip(*rows, strict=True)
    ours = len(rows) / min(seconds(lambda: kin.score(lefts, rights)) for _ in range(ROUNDS))
    for name, peer, count, target in (
        ("lin", peers.nltk_lin, len(rows), 20),
        ("wup", peers.nltk_wup, ROUNDS * _PAIRS_FOR_NLTK_WUP, 500),
    ):
        best = min(seconds(lambda: peer(lefts[:count], rights[:count])) for _ in range(3))  # noqa: B023
        job = "`blend`, word pairs"
        yield Row(
            job,
            ours,
            "pairs/s",
            f"NLTK `{name}`",
            count / best,
            target=target,
            in_manual=name == "lin",
        )

    # About half of WordNet's names are too rare to have their profiles stored.
    names = sorted(set(kin.scoring().resources.ontology.whole.names.texts))
    rare = random.Random(0).sample(names, 2 * ROUNDS * RARE_PAIRS)
    ours, peer = _rates(rare, kin.score, peers.nltk_lin)
    yield Row(
        "`blend`, pairs of WordNet's names, each new",
        ours,
        "pairs/s",
        "NLTK `lin`",
        peer,
        in_manual=True,
    )


def _documents(kin: Semkin) -> Iterator[Row]:
    with gzip.open(data("corpora/wikipedia-08.txt.gz"), "rt") as lines:
        words = chain.from_iterable(map(str.split, lines))
        rates = []
        for length in LENGTHS:
            texts = [" ".join(islice(words, length)) for _ in range(2 * ROUNDS)]
            rates.append(2 * length * _rates(texts, kin.score)[0])
            yield Row(
                f"`blend`, two documents of {length:,} words",
                rates[-1],
                "words/s",
                in_manual=length == LENGTHS[-1],
            )
    job = f"Time a word at {LENGTHS[-1]:,} words, over that at {LENGTHS[0]:,}"
    yield Row(job, rates[0] / rates[-1], "times", better="lower", target=1.5)
