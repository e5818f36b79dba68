"""`python -m benchmarks.annotation` rewrites its table in docs/quality.md, from the odd rows.

With `tune`, it scores the even rows instead, under each setting that was tried.
"""

import csv
import json
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import product
from typing import Any

from benchmarks.harness import data, wordnet_store
from benchmarks.report import put_table
from semkin.api import Annotation, Semkin
from semkin.engine.knowledge.annotation import Annotator
from semkin.engine.knowledge.browsing import branches_of
from semkin.engine.knowledge.ontologies import Knowledge
from semkin.engine.text.loose.names import Evidence, loose_names_of

Annotate = Callable[[Sequence[str]], list[list[Annotation]]]

TUNING, REPORTED = slice(0, None, 2), slice(1, None, 2)
PHENOTYPES = "HP:0000118"


@cache
def store() -> Semkin:
    kin = Semkin(wordnet_store())
    if "hpo" not in {info["name"] for info in kin.datasets()}:
        kin.load_ontology(data("ontologies/hp.obo.gz"), name="hpo")
    return kin


def hpo() -> Knowledge:
    return store().scoring("hct", ontology="hpo").resources.ontology


def _figures(found: set[Any], right: set[Any]) -> str:
    both = len(found & right)
    figures = both / len(found), both / len(right), 2 * both / (len(found) + len(right))
    return " | ".join(f"{figure:.3f}" for figure in figures)


def _sentences(rows: slice) -> list[dict[str, str]]:
    with data("jobs/negex/sentences.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))[rows]


def _span(sentence: dict[str, str]) -> slice:
    return slice(int(sentence["start"]), int(sentence["end"]))


def negex(annotate: Annotate, rows: slice) -> str:
    """Whether a span is negated, by the last concept that overlaps it."""
    sentences, denied = _sentences(rows), set()
    for at, found in enumerate(annotate([sentence["text"] for sentence in sentences])):
        span = _span(sentences[at])
        inside = [one for one in found if one.start < span.stop and one.end > span.start]
        if inside and inside[-1].denied:
            denied.add(at)
    return _figures(denied, {at for at, row in enumerate(sentences) if row["status"] == "negated"})


def _spans_as_ontology() -> str:
    """NegEx is told which phrase to judge. This tells Semkin the same."""
    names = sorted({row["text"][_span(row)].lower() for row in _sentences(slice(None))})
    path = wordnet_store() / "negex-spans.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = ((f"S:{at}", name) for at, name in enumerate(names))
        csv.writer(file).writerows([("id", "label"), *rows])
    return str(store().load_ontology(path, name="spans", flat=True, replace=True)["name"])


def abstracts(annotate: Annotate, rows: slice) -> str:
    """Each abstract's set of phenotypes, pooled."""
    lines = data("jobs/gsc/abstracts.jsonl").read_text("utf-8").splitlines()
    papers, ontology = list(map(json.loads, lines[rows])), hpo().whole
    numbers = dict(zip(ontology.aliases.ids, ontology.aliases.concepts.tolist(), strict=True))
    numbers |= {id: number for number, id in enumerate(ontology.ids)}
    is_phenotype = branches_of(hpo(), (PHENOTYPES,))

    def pooled(ids: Iterator[tuple[int, str]]) -> set[tuple[int, int]]:
        pairs = {(at, numbers.get(id, -1)) for at, id in ids}
        return {(at, concept) for at, concept in pairs if concept >= 0 and is_phenotype[concept]}

    found = annotate([paper["text"] for paper in papers])
    return _figures(
        pooled((at, one.id) for at, own in enumerate(found) for one in own),
        pooled((at, one["id"]) for at, paper in enumerate(papers) for one in paper["mentions"]),
    )


def quality(rows: slice) -> Iterator[str]:
    annotate = store().annotate_many
    yield "| Data | Ontology and options | Precision | Recall | F1 |\n|---|---|---|---|---|"
    yield f"| NegEx | WordNet | {negex(annotate, rows)} |"
    spans = partial(annotate, ontology=_spans_as_ontology())
    yield f"| NegEx | The test kit's own phrases | {negex(spans, rows)} |"
    for options, nested in (("HPO", False), ("HPO, `--nested`", True)):
        phenotypes = partial(annotate, ontology="hpo", under=PHENOTYPES, nested=nested)
        yield f"| GSC+ | {options} | {abstracts(phenotypes, rows)} |"


def tune() -> None:
    print(*quality(TUNING), sep="\n")
    for evidence in map(Evidence._make, product((3, 5), (0.7, 0.9), (0.05, 0.1, 0.2))):
        annotator = Annotator(hpo(), loose_names_of(hpo().whole, evidence))
        print(evidence, abstracts(partial(annotator.annotate, nested=True), TUNING))


if __name__ == "__main__":
    if sys.argv[1:] == ["tune"]:
        tune()
    else:
        put_table("annotation", quality(REPORTED))
