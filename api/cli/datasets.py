"""The commands `list`, `info`, `drop`, `copy` and `upgrade`."""

from typing import Annotated

import typer

from semkin.api import Semkin
from semkin.api.cli.base import Force, Json, Replace, command, print_json, print_notes, print_table
from semkin.api.session import Info

NameArgument = Annotated[str, typer.Argument(help="A dataset's name.")]

_COUNTS_IN_A_LIST = ("concepts", "is_a", "snippets", "terms", "items")


def describe(info: Info) -> str:
    """A dataset's main counts, in a few words."""
    counts = (f"{info[key]:,} {key}" for key in _COUNTS_IN_A_LIST if key in info)
    return ", ".join(counts).replace("is_a", "is-a edges")


@command("list")
def list_datasets(kin: Semkin, as_json: Json = False) -> None:
    """List the datasets in the store."""
    datasets = kin.datasets()
    if as_json:
        print_json(datasets)
    elif datasets:
        rows = ((info["name"], info["kind"], describe(info)) for info in datasets)
        print_table(["name", "kind", "holds"], rows)
    else:
        print("There are no datasets yet. WordNet loads itself when it is first needed.")


@command("info")
def info(kin: Semkin, name: NameArgument, as_json: Json = False) -> None:
    """Show a dataset's counts and version."""
    found = kin.info(name)
    if as_json:
        print_json(found)
        return
    for key, value in found.items():
        print(f"{key:<12} {value:,}" if isinstance(value, int) else f"{key:<12} {value}")


@command("drop")
def drop(kin: Semkin, name: NameArgument, force: Force = False, as_json: Json = False) -> None:
    """Remove a dataset for good."""
    kin.drop(name, force=force)
    if as_json:
        print_json({"dropped": name})
    else:
        print(f"Dropped {name}.")


@command("copy")
def copy(
    kin: Semkin,
    name: NameArgument,
    to: Annotated[str, typer.Option(help="A Neo4j URL or a folder.")],
    new_name: Annotated[str | None, typer.Option("--name", help="Its name there.")] = None,
    replace: Replace = False,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Copy a dataset to another store."""
    copied = kin.copy(name, to, new_name=new_name, replace=replace, force=force)
    print_notes(copied.get("notes", ()))
    if as_json:
        print_json(copied)
    else:
        print(f"Copied {copied['name']}: {describe(copied)}.")


@command("upgrade")
def upgrade(kin: Semkin, force: Force = False, as_json: Json = False) -> None:
    """Store the datasets of an earlier Semkin again, in today's format."""
    upgraded = kin.upgrade(force=force)
    if as_json:
        print_json(upgraded)
    else:
        names = ", ".join(info["name"] for info in upgraded)
        print(f"Upgraded {names}." if names else "Every dataset is up to date.")
