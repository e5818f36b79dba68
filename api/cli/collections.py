"""The commands `load collection` and `remove`."""

from typing import Annotated

import typer

from semkin.api import Semkin
from semkin.api.cli.base import (
    Encoding,
    Force,
    HasHeader,
    Json,
    NodeLabel,
    OntologyOption,
    Replace,
    Sheet,
    StoredAs,
    command,
    load_app,
    print_json,
    print_notes,
    print_report,
)


@command("collection", load_app)
def load_collection(
    kin: Semkin,
    files: Annotated[
        list[str],
        typer.Argument(help="Tables, JSON Lines, .hpoa, .gaf, text files, folders or a Neo4j URL."),
    ],
    name: StoredAs = None,
    ontology: OntologyOption = None,
    node_label: NodeLabel = None,
    id: Annotated[str | None, typer.Option(help="The column of ids. [default: numbers]")] = None,
    numbered: Annotated[
        bool,
        typer.Option("--numbered", help="Number the items, whatever their columns are called."),
    ] = False,
    text: Annotated[
        list[str] | None, typer.Option(help="The column of text. Repeat it to join several.")
    ] = None,
    concept: Annotated[
        str | None, typer.Option(help="The column of concepts: one a row, or a list in a cell.")
    ] = None,
    frequency: Annotated[
        str | None, typer.Option(help="The column of how often each concept holds. 0 is absent.")
    ] = None,
    keep: Annotated[
        list[str] | None, typer.Option(help="A column to hand back. [default: all the others]")
    ] = None,
    sheet: Sheet = None,
    header: HasHeader = None,
    encoding: Encoding = None,
    append: Annotated[
        bool,
        typer.Option("--append", help="Add items, and replace those with the same chosen ids."),
    ] = False,
    replace: Replace = False,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Load items to search: texts, or sets of concepts."""
    report = kin.load_collection(
        *files,
        name=name,
        ontology=ontology,
        node_label=node_label,
        id=id,
        numbered=numbered,
        text=text or (),
        concept=concept,
        frequency=frequency,
        keep=keep or None,
        sheet=sheet,
        encoding=encoding,
        header=header,
        append=append,
        replace=replace,
        force=force,
    )
    if as_json:
        print_report(report)
        return
    changes = " ({added:,} added, {replaced:,} replaced)".format(**report) if append else ""
    print(f"Loaded {report['name']}: {report['items']:,} items{changes}.")
    print_notes(report["notes"], "")


@command("remove")
def remove(
    kin: Semkin,
    ids: Annotated[list[str], typer.Argument(help="The items' ids.")],
    collection: Annotated[str, typer.Option(help="The collection that holds them.")],
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Remove items from a collection."""
    info = kin.remove_items(collection, ids, force=force)
    if as_json:
        print_json(info)
    else:
        print(f"Removed {info['removed']:,} from {info['name']}: {info['items']:,} items are left.")
