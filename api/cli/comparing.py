"""The commands `compare`, `score` and `measures`."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated

import typer

from semkin.api import Scores, Scoring, Semkin
from semkin.api.cli.base import (
    Json,
    MeasureOption,
    ScoringOptions,
    as_given,
    command,
    print_json,
    print_table,
    read_text,
    warn_unknown,
    worked_out,
)
from semkin.api.cli.explaining import print_explanation
from semkin.api.display import announce
from semkin.engine.measures import DEFAULT_MEASURE, MEASURES

if TYPE_CHECKING:
    from semkin.loaders.tables.pairs import PairFile

InputArgument = Annotated[
    str, typer.Argument(help='A text, a concept\'s id, or a set: \'["a", "b"]\'.')
]
ColumnOption = Annotated[str | None, typer.Option(help="That side's column, if it is not found.")]
ScoredRow = tuple[list[str], float, list[str]]

_ADDED_COLUMNS = ("similarity", "unknown")


@command("compare")
def compare(
    kin: Semkin,
    options: ScoringOptions,
    a: InputArgument,
    b: InputArgument,
    explain: Annotated[bool, typer.Option("--explain", help="Say why.")] = False,
    files: Annotated[bool, typer.Option("--files", help="A and B are text files.")] = False,
    measure: MeasureOption = None,
    as_json: Json = False,
) -> None:
    """Score two words, sentences, documents or sets of concepts."""
    first, second = (read_text(side) if files else as_given(side) for side in (a, b))
    result = worked_out(kin, lambda: kin.compare(first, second, measure, **options), explain)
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


@command("score")
def score(
    kin: Semkin,
    options: ScoringOptions,
    file: Annotated[Path, typer.Argument(help="A table with a pair in each row.")],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write here.")] = None,
    a: ColumnOption = None,
    b: ColumnOption = None,
    sheet: Annotated[str | None, typer.Option(help="The workbook's sheet.")] = None,
    measure: MeasureOption = None,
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
        batches = _scored(kin, pairs, partial(kin.scoring, measure, **options))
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


def _scored(
    kin: Semkin, pairs: "PairFile", today: Callable[[], Scoring]
) -> Iterator[list[ScoredRow]]:
    """The first batch may start again. The rest keep to its versions, as it has been written."""

    def start(lefts: list[str], rights: list[str]) -> tuple[Scoring, Scores]:
        scoring = today()
        return scoring, scoring.score_in_detail(lefts, rights)

    today()  # A mistake in the options is told even if there are no rows.
    scoring = None
    for lefts, rights, rows in pairs.batches():
        for left, right, row in zip(lefts, rights, rows, strict=True):
            if not (left and right):
                raise pairs.table.error("one side of the pair is empty. Fill or remove it.", row)
        if scoring is None:
            scoring, (scores, unknown) = kin.restarting(partial(start, lefts, rights))
        else:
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
