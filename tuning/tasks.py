"""What `blend` is fitted to. Each task has a figure, and higher is better."""

import csv
import gzip
import random
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import pearsonr, spearmanr

from benchmarks import cases
from benchmarks.harness import data, pairs
from benchmarks.peers import MINILM
from semkin.engine.arrays.tables import Floats
from semkin.engine.data.inputs import Input
from semkin.engine.measures.blend.parameters import Parameters
from tuning.pairs import ScoredPairs, store

WORD_SETS = "simlex999-third", "simverb3500-third", "men3000-third", "semeval17-en", "mturk287"
SENTENCE_SETS = "stsb-train", "stsb-dev", "sick-train", "sick-dev", "semrel-en-train", "msrp-train"
SHORTLIST, K = 16, 10
"""A trial ranks again only the hits that a search with the fitted numbers puts first."""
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
def news(**options: str) -> tuple[ScoredPairs, Floats]:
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


def _search(
    name: str, collection: str, queries: Sequence[Input], answers: Sequence[set[str]],
    figure: Callable[[Floats, Floats], Floats], label: str | None = None, listing: int = SHORTLIST,
) -> Task:  # fmt: skip
    """`figure` is given whether each of each query's hits is right, and its number of answers."""
    found = store().search_many(queries, collection, listing)
    listed = [(row, at, hit) for row, hits in enumerate(found) for at, hit in enumerate(hits)]
    if label:  # A query that is also an item would be right for nothing.
        listed = [(row, at, hit) for row, at, hit in listed if hit.input != queries[row]]
    rows, places, hits = zip(*listed, strict=True)
    lefts, rights = [queries[row] for row in rows], [hit.input for hit in hits]
    scores, is_right = (
        ScoredPairs(lefts, rights, **found[0].settings),
        np.zeros((len(found), listing)),
    )
    is_right[rows, places] = [
        (hit.columns[label] if label else hit.id) in answers[row] for row, _, hit in listed
    ]
    counts = np.array([*map(len, answers)], float)

    def measured(fit: Parameters) -> float:
        table = np.zeros(is_right.shape)
        table[rows, places] = scores(fit).round(9)
        order = np.argsort(-table, axis=1, kind="stable")[:, :K]
        return float(figure(np.take_along_axis(is_right * (table > 0), order, 1), counts).mean())

    return Task(name, measured)


def _first(right: Floats, _: Floats) -> Floats:
    return right[:, 0]


def _precision(right: Floats, _: Floats) -> Floats:
    return np.asarray(right.mean(axis=1))


def _reciprocal_rank(right: Floats, _: Floats) -> Floats:
    return np.asarray(right.max(axis=1) / (right.argmax(axis=1) + 1))


def _ndcg(right: Floats, counts: Floats) -> Floats:
    gains = 1 / np.log2(np.arange(K) + 2)
    return np.asarray(right @ gains / gains.cumsum()[counts.clip(1, K).astype(int) - 1])


def _tuning_rows(path: str) -> tuple[list[dict[str, str]], list[set[str]]]:
    """The even rows, and their answers. The odd ones are kept for reporting."""
    with data(f"jobs/{path}").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))[::2]
    return rows, [set(row["answers"].split("|")) for row in rows]


def _job(job: str, collection: str, figure: Any, label: str | None = None) -> Task:
    rows, answers = _tuning_rows(f"{job}/queries.csv")
    return _search(job, collection, [row["text"] for row in rows], answers, figure, label)


def _searches() -> Iterator[Task]:
    for job in ("abt-buy", "amazon-google", "dblp-acm", "cranfield", "banking77"):
        items = loaded("collection", job, data(f"jobs/{job}/items.csv"))
        figure = _ndcg if job == "cranfield" else _first
        yield _job(job, items, figure, "label" if job == "banking77" else None)

    hpo = loaded("ontology", "hpo", data("ontologies/hp.obo.gz"))
    ontology = store().scoring(ontology=hpo).resources.ontology.whole
    terms = {id: id for id in ontology.ids}
    yield _job("gsc", loaded("collection", "terms", items=terms, ontology=hpo), _first)
    labels = {id: ontology.label(concept) for concept, id in enumerate(ontology.ids)}
    yield _job("lay-terms", loaded("collection", "labels", items=labels), _first)

    annotations = loaded("collection", "hpoa", data("ontologies/phenotype.hpoa.gz"), ontology=hpo)
    diseases = store().scoring(ontology=hpo, collection=annotations).resources.collection
    assert diseases is not None
    omim = {item.id: item.input for item in diseases.whole if item.id.startswith("OMIM:")}
    rows, answers = _tuning_rows("patients/patients.csv")
    patients = [
        tuple(id for id in row["present"].split("|") if id in terms)
        + tuple(f"no {labels[id]}" for id in row["absent"].split("|")[:3] if id in terms)
        for row in rows
    ]
    collection = loaded("collection", "omim", items=omim, ontology=hpo)
    yield _search("patients", collection, patients, answers, _reciprocal_rank)

    articles = cases.articles(tuning=True)
    topics = [str(min(same)) for same in articles.answers]
    items = [
        {"text": text, "topic": topic} for text, topic in zip(articles.items, topics, strict=True)
    ]
    step = len(items) // ARTICLES
    queries, answers = articles.queries[::step], [{topic} for topic in topics[::step]]
    collection = loaded("collection", "articles", items=items)
    yield _search("bbc-search", collection, queries, answers, _precision, "topic", ARTICLES)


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

    for name in ("simlex999-third", "men3000-third", "semeval17-en"):
        yield _correlation(f"{name}+model", spearmanr, *rated(name, model=MINILM))
    for name, step in (("stsb-dev", 1), ("sick-train", 3), ("msrp-train", 5)):
        yield _correlation(f"{name}+model", pearsonr, *rated(name, step, model=MINILM))
    yield _correlation("bbc-passages+model", pearsonr, *news(model=MINILM))
    yield from _searches()
