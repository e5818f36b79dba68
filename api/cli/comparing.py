"""The commands `compare`, `score` and `measures`."""

import json
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated

import typer

from semkin.api import Semkin
from semkin.api.cli.base import (
    Json,
    Measure,
    Options,
    as_given,
    command,
    print_json,
    print_table,
    warn_unknown,
)
from semkin.api.cli.explaining import print_explanation
from semkin.api.display import announce
from semkin.api.scoring import Scoring
from semkin.engine.measures import DEFAULT_MEASURE, MEASURES

if TYPE_CHECKING:
    from semkin.loaders.tables.pairs import PairFile

Text = Annotated[str, typer.Argument(help='A text, a concept\'s id, or a set: \'["a", "b"]\'.')]
Column = Annotated[str | None, typer.Option(help="That side's column, if it is not found.")]
ScoredRow = tuple[list[str], float, list[str]]

_ADDED_COLUMNS = ("similarity", "unknown")


@command("compare")
def compare(
    kin: Semkin,
    options: Options,
    a: Text,
    b: Text,
    explain: Annotated[bool, typer.Option("--explain", help="Say why.")] = False,
    files: Annotated[bool, typer.Option("--files", help="A and B are text files.")] = False,
    measure: Measure = None,
    as_json: Json = False,
) -> None:
    """Score two words, sentences, documents or sets of concepts."""
    first, second = (_text_of(side) if files else as_given(side) for side in (a, b))
    result = kin.compare(first, second, measure, **options)
    if as_json:
        print_json(result.as_dict(explain))
        return
    print(f"{result.score:.4f}")
    if explain:
        print_explanation(result.explanation)
        if link := kin.browser_link(result):
            print(f"\nIn Neo4j Browser: {link}")
    elif not result.score:
        for note in result.notes:
            announce(note)
    warn_unknown(result.unknown)


def _text_of(path: str) -> str:
    from semkin.loaders.files import open_text

    with open_text(path) as file:
        return file.read()


@command("score")
def score(
    kin: Semkin,
    options: Options,
    file: Annotated[Path, typer.Argument(help="A table with a pair in each row.")],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write here.")] = None,
    a: Column = None,
    b: Column = None,
    sheet: Annotated[str | None, typer.Option(help="The workbook's sheet.")] = None,
    measure: Measure = None,
    as_json: Json = False,
) -> None:
    """Add "similarity" and "unknown" columns to a table of pairs."""
    from semkin.loaders.files import create_text
    from semkin.loaders.tables.pairs import open_pairs
    from semkin.loaders.tables.writer import separator_for, write_rows

    with (
        create_text(output) if output else nullcontext(sys.stdout) as out,
        open_pairs(file, a, b, sheet=sheet) as pairs,
    ):
        table = pairs.table
        batches = _scored(pairs, kin.scoring(measure, **options))
        header = [*table.columns, *(_unused(name, table.columns) for name in _ADDED_COLUMNS)]
        if as_json:
            _write_json(out, header, batches)
            return
        separator = "\t" if table.separator == "\t" else ","
        separator = separator_for(output, separator) if output else separator
        first = next(batches, [])  # A mistake near the top should leave no half-made table.
        write_rows(out, [header], separator)
        for batch in chain([first], batches):
            rows = ([*cells, f"{value:.6f}", "; ".join(unknown)] for cells, value, unknown in batch)
            write_rows(out, rows, separator)


def _unused(name: str, columns: list[str]) -> str:
    """The user's own column of that name stays as it is."""
    return _unused(f"semkin_{name}", columns) if name in map(str.lower, columns) else name


def _scored(pairs: "PairFile", scoring: Scoring) -> Iterator[list[ScoredRow]]:
    for lefts, rights, rows in pairs.batches():
        for left, right, row in zip(lefts, rights, rows, strict=True):
            if not (left and right):
                raise pairs.table.error("one side of the pair is empty. Fill or remove it.", row)
        scores, unknown = scoring.score_in_detail(lefts, rights)
        yield list(zip((row.cells for row in rows), scores.tolist(), unknown, strict=True))


def _write_json(out: IO[str], header: list[str], batches: Iterator[list[ScoredRow]]) -> None:
    before = "[\n"
    for cells, value, unknown in chain.from_iterable(batches):
        record = dict(zip(header, [*cells, value, unknown], strict=True))
        out.write(before + json.dumps(record, ensure_ascii=False))
        before = ",\n"
    out.write("[]\n" if before == "[\n" else "\n]\n")


@command("measures")
def measures(as_json: Json = False) -> None:
    """List the measures and their settings."""
    if as_json:
        print_json([measure.as_dict() for measure in MEASURES.values()])
        return
    rows = (
        (
            measure.name + (" (default)" if measure.name == DEFAULT_MEASURE else ""),
            measure.needs,
            measure.summary,
            " ".join(f"{s.name}={str(s.default).lower()}" for s in measure.settings),
        )
        for measure in MEASURES.values()
    )
    print_table(["measure", "needs", "what it is", "settings"], rows)
