"""What benchmarks share: the public data, a store, timers, and rows of results.

A benchmark module has `run() -> Iterator[Row]`. `python -m benchmarks NAME...` runs each in a
process of its own, on one thread unless a row says otherwise, and prints one table.
"""

import gzip
import logging
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from semkin.api import Semkin

SEMKIN = str(Path(sys.executable).with_name("semkin"))


@dataclass(frozen=True)
class Row:
    job: str
    value: float
    unit: str
    peer: str = ""
    peer_value: float | None = None
    """The peer's figure for the same job, in the same unit."""
    better: Literal["higher", "lower"] = "higher"
    target: float | None = None
    """With a peer, how many times better Semkin should be. Without, a bound on the value."""
    in_manual: bool = False
    """Whether it helps a user to choose or to size, and so goes into docs/performance.md."""

    @property
    def ratio(self) -> float | None:
        if self.peer_value is None:
            return None
        ratio = self.value / self.peer_value
        return ratio if self.better == "higher" else 1 / ratio

    @property
    def met(self) -> bool | None:
        if self.target is None:
            return None
        if self.ratio is not None:
            return self.ratio >= self.target
        return self.value >= self.target if self.better == "higher" else self.value <= self.target


def data(path: str) -> Path:
    if not (folder := os.environ.get("SEMKIN_TEST_DATA")):
        raise SystemExit("Set SEMKIN_TEST_DATA to the folder of public data.")
    return Path(folder).resolve() / path


def pairs(path: str) -> tuple[list[str], list[str], list[float]]:
    """A rated set, such as "report/msrp-test.tsv"."""
    rows = [line.split("\t") for line in data(path).read_text("utf-8").splitlines()[1:]]
    return [row[0] for row in rows], [row[1] for row in rows], [float(row[2]) for row in rows]


def sentences(count: int, part: int = 9) -> list[str]:
    """Distinct Wikipedia sentences of 5 to 25 words, on which nothing was tuned."""
    found: dict[str, None] = {}
    for number in range(part, part - 10, -1):
        with gzip.open(data(f"corpora/wikipedia-0{number % 10}.txt.gz"), "rt") as lines:
            for line in lines:
                found |= {s: None for s in line.strip().split(". ") if 4 <= s.count(" ") < 25}
                if len(found) >= count:
                    return list(found)[:count]
    raise ValueError(f"The sample has only {len(found):,} such sentences.")


@cache
def wordnet_store() -> Path:
    """A local store with WordNet loaded, kept between runs."""
    folder = Path(os.environ.get("SEMKIN_TEST_STORE") or "build/benchmark-store").resolve()
    Semkin(folder).info("wordnet")
    return folder


@contextmanager
def scratch() -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        yield Path(folder)


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def process(command: Sequence[object], **environment: str) -> tuple[float, float]:
    """Run a program. Returns its seconds, and its peak memory in MB."""
    # A child's peak starts from its parent's size, so a small go-between starts it and reports.
    measure = (
        "import os, subprocess, sys, time; start = time.perf_counter(); "
        "child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL); "
        "_, code, usage = os.wait4(child.pid, 0); "
        "print(time.perf_counter() - start, usage.ru_maxrss / 1024); sys.exit(code > 0)"
    )
    arguments = [sys.executable, "-c", measure, *map(str, command)]
    done = subprocess.run(arguments, env=os.environ | environment, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{command} failed: {done.stderr}")
    elapsed, megabytes = map(float, done.stdout.split())
    return elapsed, megabytes


@cache
def wordllama() -> Any:
    import wordllama

    logging.getLogger().setLevel(logging.WARNING)  # Its import makes every library talk.
    folder = Path(wordllama.__file__).parent
    return wordllama.WordLlama.load(cache_dir=folder, disable_download=True)


def wordllama_scores(lefts: Sequence[str], rights: Sequence[str]) -> Any:
    a, b = (wordllama().embed(list(side), norm=True) for side in (lefts, rights))
    return (a * b).sum(axis=1)


@cache
def nltk_data() -> Path:
    """The packaged WordNet, laid out as NLTK's own download would be."""
    import zipfile

    import semkin.loaders

    folder = wordnet_store() / "nltk_data"
    with zipfile.ZipFile(Path(semkin.loaders.__file__).with_name("wordnet-3.0.zip")) as archive:
        archive.extractall(folder / "corpora" / "wordnet")
    return folder
