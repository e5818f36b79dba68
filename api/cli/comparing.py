"""The commands `compare`, `score` and `measures`."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from semkin.api import Scores, Scoring, Semkin
from semkin.api.cli.base import (
    Encoding,
    HasHeader,
    Json,
    MeasureOption,
    Output,
    Scheduler,
    ScoringOptions,
    Sheet,
    as_given,
    check_json,
    command,
    noting,
    print_json,
    print_table,
    read_text,
    warn_unknown,
    worked_out,
)
from semkin.api.cli.explaining import print_explanation
from semkin.api.display import announce
from semkin.engine.measures import DEFAULT_MEASURE, MEASURES
from semkin.engine.scoring.bound import check_explainable

if TYPE_CHECKING:
    from semkin.loaders.tables.pairs import PairFile
    from semkin.loaders.tables.rows import Row

_Batches = Iterator[tuple[list["Row"], Scores]]
InputArgument = Annotated[
    str, typer.Argument(help='A text, a concept\'s id, or a set: \'["a", "b"]\'.')
]
ColumnOption = Annotated[str | None, typer.Option(help="That side's column, if it is not found.")]


@command("compare")
def compare(
    kin: Semkin,
    options: ScoringOptions,
    a: InputArgument,
    b: InputArgument,
    explain: Annotated[bool, typer.Option("--explain", help="Say why.")] = False,
    files: Annotated[bool, typer.Option("--files", help="A and B are text files.")] = False,
    encoding: Encoding = None,
    measure: MeasureOption = None,
    as_json: Json = False,
) -> None:
    """Score two words, sentences, documents or sets of concepts."""
    with noting([a, b] if files else [], encoding):
        first, second = (read_text(side) if files else as_given(side) for side in (a, b))
    if explain:
        check_explainable(first, second)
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
    output: Output = None,
    a: ColumnOption = None,
    b: ColumnOption = None,
    sheet: Sheet = None,
    header: HasHeader = None,
    encoding: Encoding = None,
    measure: MeasureOption = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Add "similarity" and "unknown" columns to a table of pairs."""
    from semkin.loaders.tables.cells import Column
    from semkin.loaders.tables.pairs import open_pairs
    from semkin.loaders.tables.writer import TableOutput, added_to

    check_json(output, as_json)
    with noting([file], encoding, sheet), open_pairs(file, a, b, None, sheet, header) as pairs:
        default = ".json" if as_json else ".tsv" if pairs.table.separator == "\t" else ".csv"
        added = Column("similarity", float), Column("unknown", list)
        today = partial(kin.scoring, measure, **options)
        batches = _on_cluster(scheduler, pairs, today) if scheduler else _here(kin, pairs, today)
        TableOutput(output, inputs=[file], default=default).write(
            added_to(pairs.table.columns, *added),
            (
                [*row.cells, value, words]
                for rows, (scores, unknown) in batches
                for row, value, words in zip(rows, scores.tolist(), unknown, strict=True)
            ),
        )


def _on_cluster(scheduler: str, pairs: "PairFile", today: Callable[[], Scoring]) -> _Batches:
    """Only the rows that the workers are busy with are held here."""
    from semkin.api import cluster

    waiting: deque[list[Row]] = deque()

    def partitions() -> Iterator[tuple[list[str], list[str]]]:
        for lefts, rights, rows in pairs.batches(cluster.PAIRS_A_PARTITION):
            waiting.append(rows)
            yield lefts, rights

    for scores in cluster.scores_by_partition(scheduler, today(), partitions()):
        yield waiting.popleft(), scores


def _here(kin: Semkin, pairs: "PairFile", today: Callable[[], Scoring]) -> _Batches:
    """The first batch may start again. The rest keep to its versions, as it has been written."""

    def start(lefts: list[str], rights: list[str]) -> tuple[Scoring, Scores]:
        scoring = today()
        return scoring, scoring.score_in_detail(lefts, rights)

    today()  # A mistake in the options is told even if there are no rows.
    scoring = None
    for lefts, rights, rows in pairs.batches():
        if scoring is None:
            scoring, scores = kin.restarting(partial(start, lefts, rights))
        else:
            scores = scoring.score_in_detail(lefts, rights)
        yield rows, scores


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
