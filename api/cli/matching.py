"""The command `match`."""

from pathlib import Path
from typing import Annotated

import typer

from semkin.api import Semkin
from semkin.api.cli.base import (
    Encoding,
    HasHeader,
    Json,
    NodeLabel,
    Output,
    Scheduler,
    ScoringOptions,
    Sheet,
    Write,
    announce_written,
    check_json,
    command,
    print_notes,
)
from semkin.api.cli.searching import Conditions, conditions_of
from semkin.api.display import announce


@command("match")
def match(
    kin: Semkin,
    options: ScoringOptions,
    file: Annotated[
        str,
        typer.Argument(
            help="A table, a text file with a row a line, a collection, or a Neo4j URL."
        ),
    ],
    to: Annotated[str, typer.Option(help="An ontology, a collection, or a second file.")],
    output: Output = None,
    text: Annotated[
        list[str] | None, typer.Option(help="A column to compare. Repeat it for several fields.")
    ] = None,
    k: Annotated[int, typer.Option("-k", help="The most hits a row, side by side.")] = 1,
    one_to_one: Annotated[
        bool, typer.Option("--one-to-one", help="Give no two rows the same match.")
    ] = False,
    vote: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Take this from the nearest items.")
    ] = None,
    under: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Keep to this concept's branch.")
    ] = None,
    where: Conditions = None,
    examples: Annotated[
        Path | None, typer.Option(help="An earlier output that you have corrected.")
    ] = None,
    min_confidence: Annotated[
        float, typer.Option(help="Below this, a row gets a broader concept or no match.")
    ] = 0,
    to_text: Annotated[
        list[str] | None, typer.Option(help="The second file's column for each --text.")
    ] = None,
    to_id: Annotated[str | None, typer.Option(help="The second file's column of ids.")] = None,
    node_label: NodeLabel = None,
    write: Write = None,
    sheet: Sheet = None,
    header: HasHeader = None,
    encoding: Encoding = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Add to each row of a table its match, with a score, a confidence and a reason."""
    check_json(output, as_json)
    summary = kin.match_file(
        file,
        to,
        output,
        k=k,
        text=text,
        one_to_one=one_to_one,
        vote=vote,
        under=under,
        where=conditions_of(where),
        examples=examples,
        min_confidence=min_confidence,
        to_text=to_text,
        to_id=to_id,
        node_label=node_label,
        write=write,
        sheet=sheet,
        header=header,
        encoding=encoding,
        scheduler=scheduler,
        format=".json" if as_json else None,
        **options,
    )
    print_notes(summary["notes"])
    kinds = ["sure", "doubtful", *["broader"] * bool(summary["broader"]), "unmatched"]
    counts = ", ".join(f"{summary[kind]:,} {kind}" for kind in kinds)
    announce(f"{summary['rows']:,} row{'s' * (summary['rows'] != 1)}: {counts}.")
    announce_written(summary.get("written"))
