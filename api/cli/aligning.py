"""The command `align`."""

from typing import Annotated

import typer

from semkin.api import Semkin
from semkin.api.arguments import LIKELIER_THAN_NOT
from semkin.api.cli.base import (
    Json,
    Output,
    Write,
    announce_written,
    check_json,
    command,
    print_notes,
    print_report,
)
from semkin.api.display import announce
from semkin.loaders.tables.writer import TableOutput

OntologyArgument = Annotated[str, typer.Argument(help="A stored ontology, or a file.")]


@command("align")
def align(
    kin: Semkin,
    source: OntologyArgument,
    target: OntologyArgument,
    min_confidence: Annotated[
        float, typer.Option(help="Leave out pairs that are less likely than this to be right.")
    ] = LIKELIER_THAN_NOT,
    output: Output = None,
    write: Write = None,
    as_json: Json = False,
) -> None:
    """Pair the concepts of two ontologies. An output named FILE.sssom.tsv is SSSOM."""
    check_json(output, as_json)
    TableOutput(output, inputs=[source, target])  # Refuses a bad name before the work.
    found = kin.align(source, target, min_confidence=min_confidence, write=write)
    if as_json and not output:
        print_report(found.as_dict())
    else:
        found.write(output)
    print_notes(found.notes)
    announce(
        f"Paired {len(found):,} of the {found.source_concepts:,} concepts in {found.source} "
        f"and the {found.target_concepts:,} in {found.target}."
    )
    announce_written(found.written)
