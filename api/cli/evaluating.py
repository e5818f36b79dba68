"""The command `evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from semkin.api import Evaluation, MatchEvaluation, Semkin
from semkin.api.cli.base import (
    Encoding,
    HasHeader,
    Json,
    ScoringOptions,
    Sheet,
    command,
    print_json,
    print_notes,
    print_report,
    print_table,
    warn_unknown,
)
from semkin.api.cli.comparing import ColumnOption
from semkin.api.cli.wording import in_flags
from semkin.api.display import announce
from semkin.api.plots import check_plot, plot_evaluations, plot_match
from semkin.engine.messages import with_worded_notes, worded
from semkin.engine.scoring.grading import SURE


@command("evaluate")
def evaluate(
    kin: Semkin,
    options: ScoringOptions,
    file: Annotated[
        Path, typer.Argument(help="Pairs with ratings or 0/1 labels, or a matched table.")
    ],
    answers: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Grade a matched table by these right ids.")
    ] = None,
    measures: Annotated[
        list[str] | None,
        typer.Option("--measure", "-m", help="Repeat it, or use commas, to compare several."),
    ] = None,
    threshold: Annotated[
        float | None, typer.Option(help="The lowest yes. [default: 0.5; for a match, 0]")
    ] = None,
    threshold_from: Annotated[
        Path | None, typer.Option(help="Choose the threshold on this other table.")
    ] = None,
    threshold_for: Annotated[
        str | None, typer.Option(help="Choose it for accuracy, f1, or such as precision=0.95.")
    ] = None,
    plot: Annotated[Path | None, typer.Option(help="Draw it, as .png, .svg or .pdf.")] = None,
    a: ColumnOption = None,
    b: ColumnOption = None,
    rating: Annotated[str | None, typer.Option(help="The column of ratings.")] = None,
    sheet: Sheet = None,
    header: HasHeader = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Say how well measures agree with people's ratings, or a match with known answers."""
    if plot:
        check_plot(plot, [file, threshold_from])
    names = [name.strip() for given in measures or () for name in given.split(",")]
    options |= {
        "a": a,
        "b": b,
        "rating": rating,
        "sheet": sheet,
        "header": header,
        "encoding": encoding,
        "threshold": threshold,
        "threshold_from": threshold_from,
        "threshold_for": threshold_for,
    }
    if answers is not None:
        graded = kin.evaluate(file, answers=answers, measure=names, **options)
        _print_grades(graded, as_json)
        if plot:
            plot_match(graded, plot)
        return
    results = kin.evaluate(file, names, **options)
    records = [with_worded_notes(result.as_dict(), in_flags) for result in results]
    if not as_json:
        _print_results(results)
    elif len(results) == 1:
        print_json(records[0])
    else:
        print_json({"pairs": results[0].pairs, "measures": records})
    if plot:
        plot_evaluations(results, plot)


def _print_grades(result: MatchEvaluation, as_json: bool) -> None:
    if as_json:
        print_report(result.as_dict())
        return
    chosen = [result.threshold, *(getattr(result, name) for name in result.sure)]
    print_table(["confidence from", *result.sure], [chosen, [SURE, *result.sure.values()]])
    print(f"\n{result.rows:,} rows. Reciprocal rank: {result.reciprocal_rank or 0:.3f}.")
    print_notes(result.notes)


def _print_results(results: list[Evaluation]) -> None:
    first = results[0]
    rows = [
        {"measure": result.measure, "pairs": result.pairs, "coverage": f"{result.coverage:.1%}"}
        | ({} if result.threshold is None else {"threshold": result.threshold})
        | {name: _figure(result, name) for name in result.figures}
        for result in results
    ]
    if first.always_yes:
        rows.append({"measure": "always yes", "pairs": first.pairs, **first.always_yes})
    # Six figures with their intervals are too wide for one table.
    tables = [["measure", "pairs", "coverage", "pearson", "spearman"]]
    if first.threshold is not None:
        tables.append(["measure", "threshold", "accuracy", "precision", "recall", "f1"])
    for columns in tables:
        print_table(columns, ([row.get(c) for c in columns] for row in rows if columns[-1] in row))
        print()
    print("In brackets: 95% confidence intervals. Coverage: pairs with no unknown word.")
    for note in dict.fromkeys(note for result in results for note in result.notes):
        about = [result.measure for result in results if note in result.notes]
        said = worded(note, in_flags)
        announce(said if len(about) == len(results) else f"{', '.join(about)}: {said}")
    warn_unknown(list(dict.fromkeys(word for result in results for word in result.unknown)))


def _figure(result: Evaluation, name: str) -> str:
    if name not in result.intervals:
        return "none"
    low, high = result.intervals[name]
    return f"{result.figures[name]:.3f} [{low:.2f}, {high:.2f}]"
