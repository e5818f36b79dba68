"""What `blend` is fitted to. Each task has a figure, and higher is better."""

import gzip
import random
from collections.abc import Callable, Iterator
from functools import cache
from itertools import combinations, starmap
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import pearsonr, spearmanr

from benchmarks import cases
from benchmarks.harness import data, pairs
from benchmarks.peers import MINILM
from semkin.engine.arrays.tables import Floats
from semkin.engine.measures.blend.parameters import Parameters
from tuning.pairs import ScoredPairs, store
from tuning.searches import searches

WORD_SETS = "simlex999-third", "simverb3500-third", "men3000-third", "semeval17-en", "mturk287"
SENTENCE_SETS = "stsb-train", "stsb-dev", "sick-train", "sick-dev", "semrel-en-train", "msrp-train"
ARTICLES = 100


class Task(NamedTuple):
    name: str
    figure: Callable[[Parameters], float]


def loaded(kind: str, name: str, *source: Any, **options: Any) -> str:
    if name not in {info["name"] for info in store().datasets()}:
        getattr(store(), f"load_{kind}")(*source, name=name, **options)
    return name


@cache
def rated(name: str, step: int = 1, **options: object) -> tuple[ScoredPairs, Floats]:
    lefts, rights, ratings = (column[::step] for column in pairs(f"tune/{name}.tsv"))
    return ScoredPairs(lefts, rights, **options), np.array(ratings)


@cache
def news(**options: object) -> tuple[ScoredPairs, Floats]:
    """Passages of 30 to 110 words: 0 if on two topics, 1 if on one, and 2 if of one article."""
    articles, chance = cases.articles(tuning=True), random.Random(0)
    passages = []
    for place in chance.sample(range(len(articles.items)), 3 * ARTICLES):
        words, length = str(articles.items[place]).split(), chance.randint(30, 110)
        length = min(length, len(words) // 2)
        passages.append((place, " ".join(words[:length]), " ".join(words[length : 2 * length])))
    rows = [(first, second, 2) for _, first, second in passages]
    for (a, first, _), (b, _, second) in chance.sample([*combinations(passages, 2)], 30 * ARTICLES):
        rows.append((first, second, int(b in articles.answers[a])))
    lefts, rights, ratings = zip(*rows, strict=True)
    return ScoredPairs(lefts, rights, **options), np.array(ratings, float)


def _correlation(name: str, method: Any, scores: ScoredPairs, ratings: Floats) -> Task:
    return Task(name, lambda fit: float(method(scores(fit), ratings).statistic))


def tasks() -> Iterator[Task]:
    for name in (*WORD_SETS, "ws353-rel"):
        yield _correlation(name, spearmanr, *rated(name))
    for name in SENTENCE_SETS:
        yield _correlation(name, pearsonr, *rated(name))
    yield _correlation("bbc-passages", pearsonr, *news())

    mesh = loaded("ontology", "mesh", data("ontologies/mesh-tree-numbers.tsv"))
    rows = data("tune/hliaoutakis36-mesh.tsv").read_text("utf-8").splitlines()[1:]
    *_, ratings, lefts, rights = zip(*(row.split("\t") for row in rows), strict=True)
    scores = ScoredPairs(lefts, rights, ontology=mesh)
    yield _correlation("mesh", pearsonr, scores, np.array(ratings, float))

    with gzip.open(data("corpora/wikipedia-00.txt.gz"), "rt", encoding="utf-8") as lines:
        corpus = loaded("corpus", "wikipedia", texts=lines)
    for name in ("men3000-third", "simlex999-third", "mturk287", "ws353-rel"):
        yield _correlation(f"{name}+corpus", spearmanr, *rated(name, corpus=corpus))
    yield _correlation("bbc-passages+corpus", pearsonr, *news(corpus=corpus))

    # Other languages have no pretrained vectors, so these stand for them.
    yield _correlation("men3000-third-vectors", spearmanr, *rated("men3000-third", vectors=False))
    for name in ("stsb-dev", "sick-dev"):
        yield _correlation(f"{name}-vectors", pearsonr, *rated(name, vectors=False))
    yield _correlation("bbc-passages-vectors", pearsonr, *news(vectors=False))

    for name in ("simlex999-third", "men3000-third", "semeval17-en"):
        yield _correlation(f"{name}+model", spearmanr, *rated(name, model=MINILM))
    for name, step in (("stsb-dev", 1), ("sick-train", 3), ("msrp-train", 5)):
        yield _correlation(f"{name}+model", pearsonr, *rated(name, step, model=MINILM))
    yield _correlation("bbc-passages+model", pearsonr, *news(model=MINILM))


def ranking_tasks() -> Iterator[Task]:
    return starmap(Task, searches())
