"""The command `annotate`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from semkin.api import Annotation, Semkin
from semkin.api.annotating import as_cues
from semkin.api.cli.base import (
    Encoding,
    HasHeader,
    Json,
    OntologyOption,
    Output,
    Sheet,
    check_json,
    command,
    noting,
    print_json,
    print_table,
    read_text,
)
from semkin.api.display import announce
from semkin.engine.errors import InputError
from semkin.loaders.files import suffix_of

Row = tuple[Sequence[object], str]
"""The cells to copy, and the text."""

_ADDED = {"start": int, "end": int, "mention": str, "concept_id": str, "concept_label": str}
_ADDED |= {"status": str}
_ROWS_A_BATCH, _CHARACTERS_A_BATCH = 5_000, 500_000


@command("annotate")
def annotate(
    kin: Semkin,
    text: Annotated[str | None, typer.Argument(help="A text.")] = None,
    file: Annotated[Path | None, typer.Option(help="Read the text from this file.")] = None,
    table: Annotated[
        Path | None, typer.Option(help="Annotate each row of a table, or each line of a file.")
    ] = None,
    column: Annotated[
        str | None, typer.Option("--text", help="That table's column of texts.")
    ] = None,
    output: Output = None,
    ontology: OntologyOption = None,
    under: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Keep to this branch. Repeat for more.")
    ] = None,
    nested: Annotated[bool, typer.Option("--nested", help="Also list names inside names.")] = False,
    cues: Annotated[Path | None, typer.Option(help="A table of your own cue words.")] = None,
    sheet: Sheet = None,
    header: HasHeader = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Find the concepts in a text: stated, denied, uncertain or another person's."""
    if sum(given is not None for given in (text, file, table)) != 1:
        raise InputError("Give one of these: a text, --file or --table.")
    if table is None and (column or sheet or header is not None):
        raise InputError("--text, --sheet and --header describe a table. Name it with --table.")
    check_json(output, as_json)
    with noting([cues], None):
        own_cues = as_cues(cues)
    find = partial(kin.annotate_many, ontology=ontology, under=under, nested=nested, cues=own_cues)
    write = partial(_write, find, output, [file, table, cues], ".json" if as_json else ".csv")
    with noting([file, table], encoding, sheet):
        if table:
            with _rows_of(table, column, sheet, header) as (columns, rows):
                write(columns, rows)
            return
        text = read_text(file) if file else text or ""
    if output:
        write([], [([1], text)])
    else:
        _print(kin.annotate(text, ontology, under=under, nested=nested, cues=own_cues), as_json)


def _print(found: list[Annotation], as_json: bool) -> None:
    if as_json:
        print_json([annotation.as_dict() for annotation in found])
    elif found:
        rows = (
            (f"{a.start}-{a.end}", a.text, a.id, a.label, "" if a.status == "stated" else a.status)
            for a in found
        )
        print_table(["span", "text", "id", "label", ""], rows)
    else:
        announce("The text names no concept.")


@contextmanager
def _rows_of(
    path: Path, chosen: str | None, sheet: str | None, header: bool | None
) -> Iterator[tuple[list[str], Iterable[Row]]]:
    """A text is not copied, as it would be for each of its concepts. Its row's number is."""
    from semkin.loaders.tables.lists import open_texts, read_lines
    from semkin.loaders.tables.reader import TABLE_SUFFIXES

    if not (suffix_of(path) in (*TABLE_SUFFIXES, ".json") or chosen or header):
        yield [], (([number], line) for number, line in read_lines(path))
        return
    with open_texts(path, chosen, sheet, header) as (table, at):
        rows = (
            ([*row.cells[:at], *row.cells[at + 1 :], row.number], row.text(at)) for row in table
        )
        yield table.columns[:at] + table.columns[at + 1 :], rows


def _write(
    find: Callable[[list[str]], list[list[Annotation]]],
    output: Path | None,
    inputs: list[Path | None],
    default: str,
    columns: list[str],
    rows: Iterable[Row],
) -> None:
    from semkin.loaders.tables.cells import Column
    from semkin.loaders.tables.writer import TableOutput, added_to

    def annotated() -> Iterator[list[object]]:
        for batch in _batches(rows):
            for (cells, _), found in zip(batch, find([text for _, text in batch]), strict=True):
                for a in found:
                    yield [*cells, a.start, a.end, a.text, a.id, a.label, a.status]
                if not found:
                    yield [*cells, *[None] * len(_ADDED)]

    added = (Column(name, kind) for name, kind in ({"row": int} | _ADDED).items())
    TableOutput(output, inputs=inputs, default=default).write(
        added_to(columns, *added), annotated()
    )


def _batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    batch, size = list[Row](), 0
    for row in rows:
        batch.append(row)
        size += len(row[1])
        if len(batch) == _ROWS_A_BATCH or size > _CHARACTERS_A_BATCH:
            yield batch
            batch, size = [], 0
    yield batch
