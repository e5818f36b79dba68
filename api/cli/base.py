"""What all commands share: the two command groups, common options, and ways to print."""

import inspect
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from semkin.api import Semkin
from semkin.api.cli.wording import SETTING_NAMES, in_flags
from semkin.api.display import announce, showing_progress
from semkin.engine.data.links import Written
from semkin.engine.data.records import Record
from semkin.engine.errors import InputError, offer
from semkin.engine.measures import DEFAULT_MEASURE
from semkin.engine.messages import with_worded_notes, worded
from semkin.loaders.files import Source, open_text, reading, suffix_of

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
load_app = typer.Typer(no_args_is_help=True, help="Load an ontology, a corpus or a collection.")
app.add_typer(load_app, name="load")

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Replace = Annotated[bool, typer.Option("--replace", help="Replace a dataset of the same name.")]
Write = Annotated[
    str | None,
    typer.Option(
        metavar="TYPE", help="In Neo4j, store what is found as relationships of this type."
    ),
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Share the work on this Dask cluster.")
]
Force = Annotated[
    bool, typer.Option("--force", help="Go on, though it harms a collection or your own graph.")
]
MeasureOption = Annotated[
    str | None,
    typer.Option("--measure", "-m", help=f"See `semkin measures`. [default: {DEFAULT_MEASURE}]"),
]
OntologyOption = Annotated[
    list[str] | None,
    typer.Option("--ontology", help="Repeat it to join several. [default: wordnet]"),
]
StoreOption = Annotated[
    str | None,
    typer.Option("--store", help="A Neo4j URL or a folder. [default: SEMKIN_STORE, or local]"),
]
Encoding = Annotated[
    str | None, typer.Option(help="A text file's encoding, such as windows-1252. [default: found]")
]
Sheet = Annotated[str | None, typer.Option(help="The workbook's sheet.")]
HasHeader = Annotated[
    bool | None, typer.Option("--header/--no-header", help="Whether the table has a header.")
]
StoredAs = Annotated[str | None, typer.Option(help="The name to store it under.")]
NodeLabel = Annotated[str | None, typer.Option(help="From Neo4j: the label of your nodes.")]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", help="Write a .csv, .tsv, .xlsx, .parquet, .jsonl or .json."),
]
ScoringOptions = dict[str, Any]
"""The facade's keywords for datasets and settings."""
_Shown = TypeVar("_Shown", bound=Record | Sequence[Record])


@dataclass
class _Global:
    store: str | None = None


_before_command = _Global()


@app.callback()
def _semkin(
    store: StoreOption = None,
    version: Annotated[
        bool, typer.Option("--version", is_eager=True, callback=lambda asked: _version(asked))
    ] = False,
) -> None:
    """Say how alike two words, sentences, documents or sets of concepts are, and why."""
    _before_command.store = store


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"semkin {version('semkin')}")
        raise typer.Exit


def _kin(store: StoreOption = None) -> Semkin:
    return Semkin(store or _before_command.store)


def _options(
    ontology: OntologyOption = None,
    corpus: Annotated[str | None, typer.Option(help="A corpus for the measure to use.")] = None,
    collection: Annotated[str | None, typer.Option(help="A collection to use.")] = None,
    snippets_from: Annotated[
        str | None, typer.Option(help="Ask this MediaWiki site or SearXNG instance for snippets.")
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(metavar="NAME|FOLDER", help="A sentence model. A name is downloaded once."),
    ] = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="A measure's setting.")
    ] = None,
) -> ScoringOptions:
    named = {
        "ontology": ontology,
        "corpus": corpus,
        "collection": collection,
        "snippets_from": snippets_from,
        "model": model,
    }
    options: ScoringOptions = {name: value for name, value in named.items() if value}
    for setting in settings or ():
        key, equals, value = setting.partition("=")
        key = key.strip().lower().replace("-", "_")
        if not equals or key not in SETTING_NAMES:
            raise InputError(
                f"--set {setting!r} sets nothing. Write it as key=value. "
                + offer(key, SETTING_NAMES)
            )
        options[key] = value
    return options


_PROVIDERS: dict[str, Callable[..., Any]] = {"options": _options, "kin": _kin}


def command(name: str, group: typer.Typer = app) -> Callable[[Callable[..., None]], None]:
    """Add a command. Its `kin` and `options` parameters become the options that make them."""

    def add(function: Callable[..., None]) -> None:
        own = dict(inspect.signature(function).parameters)
        provided = {
            key: inspect.signature(provider).parameters
            for key, provider in _PROVIDERS.items()
            if own.pop(key, None)
        }

        @wraps(function)
        def run(**given: Any) -> None:
            for key, parameters in provided.items():
                given[key] = _PROVIDERS[key](**{name: given.pop(name) for name in parameters})
            with given.get("kin", nullcontext()), showing_progress():
                function(**given)

        parameters = [*own.values(), *(p for group in provided.values() for p in group.values())]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        run.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
            [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in parameters]
        )
        group.command(name)(run)

    return add


def as_given(argument: str) -> str | list[str]:
    """An argument that is a JSON list of strings is a set."""
    if argument.startswith("["):
        with suppress(ValueError, RecursionError):
            members = json.loads(argument)
            if members and all(isinstance(member, str) for member in members):
                return list(members)
    return argument


@contextmanager
def noting(
    files: Iterable[Source | None], encoding: str | None, sheet: str | None = None
) -> Iterator[None]:
    """Read files within this, and what was skipped or guessed in them is told afterwards."""
    with reading(files, encoding, sheet) as notes:
        yield
    print_notes(notes)


def print_notes(notes: Iterable[str], heading: str = "Note: ") -> None:
    for note in notes:
        announce(heading + _cell(worded(note, in_flags)))


def check_json(output: Path | None, as_json: bool) -> None:
    if as_json and output and suffix_of(output) not in ("", ".json", ".jsonl", ".ndjson"):
        raise InputError(f"{output} is not a name for JSON. End it in .json, or leave out --json.")


def read_text(path: str | Path) -> str:
    """With its line breaks as they are, so that spans count the file's own characters."""
    with open_text(path, newline="") as file:
        return file.read()


def worked_out(kin: Semkin, find: Callable[[], _Shown], explain: bool) -> _Shown:
    """A result with its lazy parts, all from the same versions, before any of it is printed."""

    def work() -> _Shown:
        found = find()
        for result in [found] if isinstance(found, Record) else found:
            result.as_dict(explain)
        return found

    return kin.restarting(work)


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False, allow_nan=False, indent=2))


def print_report(report: dict[str, Any]) -> None:
    """As JSON, with its notes in the command line's words."""
    print_json(with_worded_notes(report, in_flags))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    """Cells are shown as text, never as markup. Only a terminal's width wraps them."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in columns:
        table.add_column(Text(column), overflow="fold")
    for row in rows:
        table.add_row(*(Text(_cell(cell)) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else 10_000)
    with console.capture() as drawn:
        console.print(table)
    if title:
        print(f"\n{title}")
    print("\n".join(line.rstrip() for line in drawn.get().splitlines()))


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    if isinstance(value, int) and not isinstance(value, bool):
        return f"{value:,}"
    return "" if value is None else "".join(c if c.isprintable() else " " for c in str(value))


def announce_written(written: Written | None) -> None:
    if written:
        count = written.relationships
        announce(f"Wrote {count:,} {written.type} relationship{'s' * (count != 1)}.")
        announce(f"In Neo4j Browser: {written.browser_link}")


def warn_unknown(words: Sequence[str], most: int = 20) -> None:
    if words:
        more = f" and {len(words) - most:,} more" if len(words) > most else ""
        announce(f"Unknown: {', '.join(words[:most])}{more}")
