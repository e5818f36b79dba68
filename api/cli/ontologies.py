"""The commands `load ontology` and `export`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from semkin.api import Semkin
from semkin.api.cli.base import (
    Encoding,
    Force,
    HasHeader,
    Json,
    NodeLabel,
    Replace,
    Sheet,
    StoredAs,
    command,
    load_app,
    print_json,
    print_notes,
    print_report,
)
from semkin.api.cli.datasets import NameArgument, describe


def _column(what: str) -> Any:
    return typer.Option(metavar="COLUMN", help=f"The column of {what}, by name or number.")


@command("ontology", load_app)
def load_ontology(
    kin: Semkin,
    sources: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="Files, a WordNet folder or a Neo4j URL.")
    ],
    name: StoredAs = None,
    replace: Replace = False,
    force: Force = False,
    append: Annotated[
        bool, typer.Option("--append", help="Add concepts and synonyms to the stored ontology.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report, but store nothing.")] = False,
    language: Annotated[str | None, typer.Option(help="Keep one language, such as de.")] = None,
    relation: Annotated[
        list[str] | None, typer.Option(help="Count a relation such as part_of as hierarchy.")
    ] = None,
    id: Annotated[str | None, _column("ids")] = None,
    label: Annotated[str | None, _column("labels")] = None,
    parent: Annotated[str | None, _column("parents")] = None,
    child: Annotated[str | None, _column("children")] = None,
    synonyms: Annotated[str | None, _column("synonyms")] = None,
    definition: Annotated[str | None, _column("definitions")] = None,
    path: Annotated[str | None, _column("paths such as A > B > C")] = None,
    code: Annotated[str | None, _column("dotted or prefix codes")] = None,
    levels: Annotated[
        str | None, typer.Option(metavar="A,B,C", help="The level columns, from the top down.")
    ] = None,
    flat: Annotated[bool, typer.Option("--flat", help="Accept a list with no hierarchy.")] = False,
    header: HasHeader = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    repeated_names: Annotated[
        str | None,
        typer.Option(metavar="same|distinct", help="What a name under several parents is."),
    ] = None,
    node_label: NodeLabel = None,
    relationship: Annotated[str | None, typer.Option(help="In Neo4j: the edges' type.")] = None,
    direction: Annotated[
        str | None, typer.Option(metavar="up|down", help="Which way a graph's edges point.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Load OBO, OWL, SKOS, WN-LMF, a table, an outline or JSON. The format is found by itself."""
    report = kin.load_ontology(
        sources,
        name=name,
        replace=replace,
        force=force,
        append=append,
        dry_run=dry_run,
        language=language,
        relations=relation,
        id=id,
        label=label,
        parent=parent,
        child=child,
        synonyms=synonyms,
        definition=definition,
        path=path,
        code=code,
        levels=levels,
        flat=flat,
        header=header,
        sheet=sheet,
        encoding=encoding,
        repeated_names=repeated_names,
        node_label=node_label,
        relationship=relationship,
        direction=direction,
    )
    print_notes(report["used"], "Used: ")
    print_notes(report["notes"])
    if as_json:
        print_report(report)
        return
    roots = f"{report['roots']:,} root{'s' * (report['roots'] != 1)}"
    counts = f"{describe(report)}, {roots}, depth {report['depth']:,}"
    if append:
        counts += f"; {report['added']:,} new"
    print(
        f"Dry run, nothing stored: {counts}." if dry_run else f"Loaded {report['name']}: {counts}."
    )


@command("export")
def export(
    kin: Semkin,
    name: NameArgument,
    file: Annotated[Path, typer.Argument(help="A table, such as .csv or .xlsx, or .ttl (SKOS).")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Write over a file that is not an earlier export.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Write an ontology as a table or as SKOS Turtle."""
    kin.export(name, file, replace=replace)
    info = kin.info(name)
    if as_json:
        print_json({**info, "file": str(file)})
    else:
        print(f"Wrote {file}: {describe(info)}.")
