"""`match` on the real jobs' reported rows: how often it is right, and how often when it is sure."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from benchmarks.cases import store
from benchmarks.real_jobs import JOBS, REPORTED, Job, K, rows_of
from benchmarks.report import Aside, put_table
from semkin.api.matching import MatchOptions, prepare
from semkin.engine.scoring.grading import SURE
from semkin.loaders.tables.reader import table_of

WAYS: dict[str, dict[str, dict[str, Any]]] = {
    "abt-buy": {"one to one": {"one_to_one": True}},
    "amazon-google": {"one to one": {"one_to_one": True}},
    "dblp-acm": {"one to one": {"one_to_one": True}},
    "banking77": {"by vote": {"vote": "label"}},
}
ASIDES = ("dblp-acm", "dblp-acm, one to one", "banking77", "cranfield", "lay-terms")

Found = list[list[tuple[str, float]]]
"""By row: each hit's answer and confidence."""


def _found(job: Job, texts: list[Any], removed: set[str], options: dict[str, Any]) -> Found:
    """Items are taken out of the target. Concepts are only ruled out, as others hang from them."""
    if job.ontology:
        to = MatchOptions(job.options()["ontology"], K)
        matcher = prepare(store()._session, table_of([{"text": "a"}], "rows"), to).matcher
        target = matcher.target
        target.allowed &= [target.id(at) not in removed for at in range(len(target))]
        return [
            [(target.id(answer), own) for answer, own in zip(*row, strict=True) if own]
            for part in matcher.run((text,) for text in texts)
            for row in zip(part.shortlist.answers, part.confidences, strict=True)
        ]
    items = [i for i in rows_of(f"{job.name}/items.csv") if i.get("label", i["id"]) not in removed]
    labels = {item["id"]: item["label"] for item in items if "label" in item}
    found = store().match(texts, items, K, **options)
    return [[(labels.get(hit.id, hit.id), hit.confidence) for hit in hits] for hits in found]


def _sure(found: Found, answers: list[set[str]]) -> str:
    rows = zip(found, answers, strict=True)
    are_right = [hits[0][0] in own for hits, own in rows if hits and hits[0][1] >= SURE]
    precision = f"{np.mean(are_right):.3f}" if are_right else ""
    return f"{len(are_right) / len(found):.1%} | {precision}"


def lines() -> Iterator[str]:
    yield "| Job | Figure | Sure | Right of those | Sure, with half removed | Right of those |"
    yield "|---|---:|---:|---:|---:|---:|"
    for job in JOBS:
        texts, answers = job.queries(REPORTED)
        partners = sorted(set().union(*answers))
        removed = set(np.random.default_rng(0).permutation(partners)[::2])
        for way, options in ({"": {}} | WAYS.get(job.name, {})).items():
            if options.get("one_to_one"):  # The whole table competes.
                every = job.queries(slice(None))[0]
                whole, half = (
                    _found(job, every, own, options)[REPORTED] for own in (set(), removed)
                )
            else:
                whole, half = (_found(job, texts, own, options) for own in (set(), removed))
            figure = job.figures([[id for id, _ in hits] for hits in whole], answers).mean()
            name = f"{job.name}, {way}" if way else job.name
            line = f"| {name} | {figure:.3f} | {_sure(whole, answers)} | {_sure(half, answers)} |"
            yield Aside(line) if name in ASIDES else line


if __name__ == "__main__":
    put_table("confidence", lines())
