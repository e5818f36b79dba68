"""Real work with known answers: products, citations, tickets, abstracts, titles and findings.

Settings are chosen on the even rows of each job's queries, and figures come from the odd ones.
"""

import csv
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from benchmarks.cases import store
from benchmarks.harness import data
from semkin.engine.arrays.tables import Floats
from semkin.engine.data.inputs import Input

K = 10
TUNING, REPORTED = slice(0, None, 2), slice(1, None, 2)

Figure = Callable[[Floats, Floats], Floats]
"""By query, given whether each of its K hits is right, and its number of answers."""


def first(right: Floats, _: Floats) -> Floats:
    return right[:, 0]


def precision(right: Floats, _: Floats) -> Floats:
    return np.asarray(right.mean(axis=1))


def reciprocal_rank(right: Floats, _: Floats) -> Floats:
    return np.asarray(right.max(axis=1) / (right.argmax(axis=1) + 1))


def ndcg(right: Floats, counts: Floats) -> Floats:
    gains = 1 / np.log2(np.arange(K) + 2)
    return np.asarray(right @ gains / gains.cumsum()[counts.clip(1, K).astype(int) - 1])


def rows_of(path: str) -> list[dict[str, str]]:
    with data(f"jobs/{path}").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def loaded(kind: str, name: str, *source: Any, **options: Any) -> str:
    if name not in {info["name"] for info in store().datasets()}:
        getattr(store(), f"load_{kind}")(*source, name=name, **options)
    return name


class Job(NamedTuple):
    name: str
    figure: Figure = first
    ontology: tuple[str, ...] = ()
    """Its files, where queries look for concepts and not for items."""

    def queries(self, rows: slice) -> tuple[list[Input], list[set[str]]]:
        """And each one's answers."""
        chosen = rows_of(f"{self.name}/queries.csv")[rows]
        return [row["text"] for row in chosen], [set(row["answers"].split("|")) for row in chosen]

    def options(self) -> dict[str, str]:
        if self.ontology:
            return {"ontology": loaded("ontology", self.name, [*map(data, self.ontology)])}
        return {"collection": loaded("collection", self.name, data(f"jobs/{self.name}/items.csv"))}

    @cache  # noqa: B019
    def items(self) -> tuple[list[str], list[list[str]]]:
        """For each item or concept, the answer that it gives, and its text or its names."""
        if not self.ontology:
            rows = rows_of(f"{self.name}/items.csv")
            return [row.get("label", row["id"]) for row in rows], [[row["text"]] for row in rows]
        concepts = (
            store().scoring("path", **self.options()).resources.ontology.whole.draft().concepts
        )
        return [c.id for c in concepts], [[name.text for name in c.names] for c in concepts]

    def figures(self, hits: Sequence[Sequence[str]], answers: Sequence[set[str]]) -> Floats:
        right = np.zeros((len(hits), K))
        for row, found in enumerate(hits):
            right[row, : len(found)] = [hit in answers[row] for hit in found[:K]]
        return self.figure(right, np.array([*map(len, answers)], float))


_ESCO = "ISCOGroups", "occupations", "occupations_hierarchy"
JOBS = (
    Job("abt-buy"),
    Job("amazon-google"),
    Job("dblp-acm"),
    Job("banking77"),
    Job("cranfield", ndcg),
    Job("job-titles", reciprocal_rank, tuple(f"ontologies/esco-{part}.csv" for part in _ESCO)),
    Job("gsc", first, ("ontologies/hp.obo.gz",)),
    Job("lay-terms", first, ("jobs/lay-terms/hp-without-lay-terms.obo.gz",)),
)
OMIM = {"id": "OMIM:*"}


def diseases() -> str:
    return loaded("collection", "hpoa", data("ontologies/phenotype.hpoa.gz"), ontology="hpo")


def patients(rows: slice, with_absent: bool = True) -> tuple[list[Input], list[set[str]]]:
    """Published patients' findings, and their diagnoses."""
    known = set(store().scoring("path", ontology="hpo").resources.ontology.whole.ids)
    chosen, queries = rows_of("patients/patients.csv")[rows], list[Input]()
    for row in chosen:
        present, absent = (
            filter(known.__contains__, row[own].split("|")) for own in ("present", "absent")
        )
        queries.append((*present, *(f"no {id}" for id in absent if with_absent)))
    return queries, [set(row["answers"].split("|")) for row in chosen]
