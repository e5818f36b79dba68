"""A job for each feature, as each interface asks for it."""

import csv
import random
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.harness import wordllama, wordllama_scores
from benchmarks.ontologies import write_ontology


class Job(NamedTuple):
    title: str
    method: str
    keywords: dict[str, Any]
    command: list[object]
    file: Path | None = None
    """What a load reads."""
    peer: Callable[[], object] | None = None
    is_served: bool = True


def jobs_of(size: float, texts: list[str], root: Path) -> list[Job]:
    """In the order to run them. A size of 1 is the usual input, which takes 20,000 texts."""
    folder = root / f"size-{size}"
    folder.mkdir()
    return [
        *_comparing(size, texts, folder),
        *_ontologies(size, folder),
        *_corpora(size, texts, folder),
        *_collections(size, texts, folder),
    ]


def _text(path: Path, lines: Iterable[str]) -> Path:
    path.write_text("\n".join(lines), "utf-8")
    return path


def _table(path: Path, **columns: Sequence[object]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
    return path


def _scoring(title: str, pairs: Path, lefts: list[str], rights: list[str], **options: str) -> Job:
    flags = [f"--{name}={value}" for name, value in options.items()]
    command: list[object] = ["score", _table(pairs, a=lefts, b=rights), *flags]
    return Job(title, "score", {"lefts": lefts, "rights": rights, **options}, command)


def _loading(title: str, kind: str, file: Path, name: str) -> Job:
    command: list[object] = ["load", kind, file, "--name", name, "--replace"]
    return Job(title, f"load_{kind}", {"name": name, "replace": True}, command, file)


def _comparing(size: float, texts: list[str], folder: Path) -> Iterable[Job]:
    lefts, rights = texts[::2], texts[1::2]
    a, b = (". ".join(side[: int(60 * size)]) for side in (lefts, rights))
    files = [_text(folder / "a.txt", [a]), _text(folder / "b.txt", [b]), "--files"]
    title, peer = "`compare`, 1,000 → 10,000 words", partial(wordllama_scores, [a], [b])
    yield Job(title, "compare", {"a": a, "b": b}, ["compare", *files], peer=peer)
    explained = {"a": a, "b": b, "explain": True}
    yield Job("The same, explained", "compare", explained, ["compare", *files, "--explain"])
    yield Job(
        "`annotate`, 1,000 → 10,000 words",
        "annotate",
        {"text": a},
        ["annotate", "--file", files[0]],
    )
    for measure in ("blend", "hct", "lin"):
        title = f"`score`, `{measure}`, 10,000 → 100,000 pairs"
        job = _scoring(title, folder / "pairs.csv", lefts, rights, measure=measure)
        yield job._replace(peer=partial(wordllama_scores, lefts, rights))

    count = int(2000 * size)
    ratings = [random.Random(at).random() for at in range(count)]
    rated = _table(folder / "rated.csv", a=rights[:count], b=lefts[-count:], rating=ratings)
    rows = list(zip(rights[:count], lefts[-count:], ratings, strict=True))
    yield Job("`evaluate`, 2,000 → 20,000 pairs", "evaluate", {"pairs": rows}, ["evaluate", rated])

    sides = {"rows": lefts[-int(100 * size) :], "columns": rights[-200:]}
    lists = [_table(folder / f"{name}.csv", text=side) for name, side in sides.items()]

    def peer_matrix() -> object:
        first, second = (wordllama().embed(side, norm=True) for side in sides.values())
        return first @ second.T

    title = "`matrix`, 100 → 1,000 sentences by 200"
    yield Job(title, "matrix", sides, ["matrix", *lists], peer=peer_matrix)
    word, k = random.Random(size).choice(["violin", "harbour", "wheat", "nurse"]), int(20 * size)
    title = "`nearest`, 20 → 200 concepts"
    yield Job(title, "nearest", {"query": word, "k": k}, ["nearest", word, "-k", k])


def _ontologies(size: float, folder: Path) -> Iterable[Job]:
    concepts, table = int(5000 * size), folder / "ontology.csv"
    write_ontology(table, concepts)
    yield _loading("`load ontology`, 5,000 → 50,000 concepts", "ontology", table, "own")
    first = {"a": "C7", "b": "C9", "ontology": "own"}
    yield Job("Its first `compare`", "compare", first, ["compare", "C7", "C9", "--ontology=own"])
    ids = [f"C{at}" for at in random.Random(size).choices(range(concepts), k=4 * concepts)]
    title, pairs = "`score`, `lin`, 10,000 → 100,000 id pairs", folder / "ids.csv"
    yield _scoring(title, pairs, ids[::2], ids[1::2], measure="lin", ontology="own")
    both = {"source": "own", "target": "twin"}
    yield _loading("The same again", "ontology", table, "twin")
    yield Job("Their `align`", "align", both, ["align", *both.values()])
    out, other = folder / "own.ttl", folder / "other"
    keywords: dict[str, Any] = {"name": "own", "path": out}
    yield Job("Its `export`", "export", keywords, ["export", "own", out], is_served=False)
    keywords = {"name": "own", "to": other, "replace": True}
    command: list[object] = ["copy", "own", "--to", other, "--replace"]
    yield Job("Its `copy` to a folder", "copy", keywords, command, is_served=False)


def _corpora(size: float, texts: list[str], folder: Path) -> Iterable[Job]:
    snippets = texts[: int(3000 * size)]
    file = _text(folder / "corpus.txt", (f"{text}." for text in snippets))
    yield _loading("`load corpus`, 3,000 → 30,000 sentences", "corpus", file, "prose")
    words = [max(text.split(), key=len) for text in snippets[: int(200 * size)]]
    for measure in ("association", "cooccurrence"):
        title, pairs = f"`score`, `{measure}`, 100 → 1,000 pairs", folder / "terms.csv"
        yield _scoring(title, pairs, words[::2], words[1::2], measure=measure, corpus="prose")
    rules = {"term": "first", "corpus": "prose"}
    yield Job("Its `rules`", "rules", rules, ["rules", "first", "--corpus=prose"])


def _collections(size: float, texts: list[str], folder: Path) -> Iterable[Job]:
    items = texts[-int(3000 * size) :]
    table = _table(folder / "items.csv", id=range(len(items)), text=items)
    yield _loading("`load collection`, 3,000 → 30,000 texts", "collection", table, "items")
    for title, query in (("Its first `search`", texts[0]), ("A later `search`", texts[1])):
        command: list[object] = ["search", "--collection=items", "--", query]
        yield Job(title, "search", {"query": query, "collection": "items"}, command)
    command = ["duplicates", "--collection=items"]
    yield Job("Its `duplicates`", "duplicates", {"collection": "items"}, command)
    rows = texts[2 : 2 + int(1000 * size)]
    command = ["match", _table(folder / "asked.csv", text=rows), "--to=items"]
    yield Job(
        "`match`, 1,000 → 10,000 rows to those", "match", {"rows": rows, "to": "items"}, command
    )
