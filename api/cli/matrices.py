"""The command `matrix`."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO, Annotated, Any, NamedTuple

import numpy as np
import typer

from semkin.api import Matrix, Semkin
from semkin.api.cli.base import (
    Encoding,
    HasHeader,
    Json,
    MeasureOption,
    ScoringOptions,
    Sheet,
    as_given,
    check_json,
    command,
    noting,
    warn_unknown,
)
from semkin.api.plots import check_plot, plot_matrix
from semkin.engine.arrays.tables import Floats, Longs
from semkin.engine.errors import InputError
from semkin.loaders.files import suffix_of
from semkin.loaders.output import check_output, create_bytes

_MOST_DRAWN = 1500


class _Labels(NamedTuple):
    rows: list[str]
    columns: list[str]


@command("matrix")
def matrix(
    kin: Semkin,
    options: ScoringOptions,
    file: Annotated[
        Path | None, typer.Argument(help="The rows: a text a line, or a table of texts.")
    ] = None,
    other: Annotated[
        Path | None, typer.Argument(help="The columns. [default: --collection, or the rows]")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", help="Write a .csv, .tsv, .xlsx, .parquet, .jsonl, .json or .npy."
        ),
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(help="Draw a clustered heat map, as .png, .svg or .pdf.")
    ] = None,
    text: Annotated[str | None, typer.Option(help="A table's column of texts.")] = None,
    id: Annotated[str | None, typer.Option(help="A table's column of labels.")] = None,
    sheet: Sheet = None,
    header: HasHeader = None,
    encoding: Encoding = None,
    measure: MeasureOption = None,
    as_json: Json = False,
) -> None:
    """Score every pair within a list or a collection, or between two."""
    from semkin.loaders.tables.cells import Column
    from semkin.loaders.tables.lists import read_list
    from semkin.loaders.tables.writer import TableOutput

    files = [path for path in (file, other) if path]
    if not files and "collection" not in options:
        raise InputError("Give a file with one text or concept a line, or --collection.")
    if not files and (text or id or header is not None):
        raise InputError("--text, --id and --header describe a file. Give one, or leave them out.")
    if plot:
        check_plot(plot, files)
    check_json(output, as_json)
    check_output(output, files)
    is_array = output is not None and suffix_of(output) == ".npy"
    default = ".json" if as_json else ".csv"
    table = None if is_array else TableOutput(output, inputs=files, default=default)
    with noting(files, encoding, sheet):
        lists = [read_list(path, text, id, sheet, header) for path in files]
    rows, columns = ([list(map(as_given, side.texts)) for side in lists] + [None, None])[:2]

    def start() -> tuple[Matrix, list[str], Iterator[Floats]]:
        """Until a block is written, it can all start again."""
        found = kin.matrix_blocks(rows, columns, measure, **options)
        blocks = found.blocks()
        return found, found.unknown(), chain(list(islice(blocks, 1)), blocks)

    found, unknown, blocks = kin.restarting(start)
    labels = _Labels(lists[0].labels if lists else found.ids, found.ids or lists[-1].labels)

    sample = _Sample(found)
    blocks = sample.watching(blocks) if plot else blocks
    if table is None:
        with create_bytes(output) as out:
            _write_npy(out, found.shape, blocks)
    elif table.format == ".json":
        about = {"measure": found.scoring.measure.name, "settings": found.scoring.options}
        with create_bytes(output) as out:
            _write_json(out, about | {"unknown": unknown} | labels._asdict(), blocks)
    else:
        labelled = zip(labels.rows, chain.from_iterable(blocks), strict=True)
        table.write(
            ["", *(Column(label, float) for label in labels.columns)],
            ([label, *scores.tolist()] for label, scores in labelled),
        )
    warn_unknown(unknown)
    if plot:
        sample.draw(labels, plot)


def _write_npy(out: IO[bytes], shape: tuple[int, int], blocks: Iterable[Floats]) -> None:
    header = {"descr": np.dtype(np.float64).str, "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(out, header)
    for block in blocks:
        out.write(block.tobytes())


def _write_json(out: IO[bytes], about: dict[str, Any], blocks: Iterable[Floats]) -> None:
    out.write(json.dumps(about, ensure_ascii=False)[:-1].encode(errors="replace"))
    out.write(b', "scores": [')
    for number, row in enumerate(chain.from_iterable(blocks)):
        out.write(f"{',' if number else ''}\n{json.dumps(row.tolist())}".encode())
    out.write(b"\n]}\n")


class _Sample:
    """The part of a matrix that is drawn: all of it, or evenly spaced rows and columns."""

    def __init__(self, matrix: Matrix) -> None:
        self._matrix = matrix
        self._rows, self._columns = map(_evenly, matrix.shape)
        self._parts: list[Floats] = []

    def watching(self, blocks: Iterable[Floats]) -> Iterator[Floats]:
        start = 0
        for block in blocks:
            rows = self._rows[(start <= self._rows) & (self._rows < start + len(block))]
            self._parts.append(block[np.ix_(rows - start, self._columns)])
            start += len(block)
            yield block

    def draw(self, labels: _Labels, path: Path) -> None:
        scores = np.concatenate(self._parts)
        title = "{}: {:,} by {:,}".format(self._matrix.scoring.measure.name, *self._matrix.shape)
        if scores.shape != self._matrix.shape:
            title += ", of which {:,} by {:,} are drawn".format(*scores.shape)
        rows = [labels.rows[row] for row in self._rows]
        plot_matrix(scores, rows, [labels.columns[column] for column in self._columns], title, path)


def _evenly(size: int) -> Longs:
    return np.linspace(0, size - 1, min(size, _MOST_DRAWN)).round().astype(np.int64)
