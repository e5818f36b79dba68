"""Parquet, read and written with arro3."""

import uuid
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, islice
from typing import IO, Any

from arro3.core import Array, DataType, Field, RecordBatch, RecordBatchReader, Schema, list_array
from arro3.io import read_parquet, write_parquet

from semkin.engine.errors import InputError
from semkin.loaders.files import PARQUET_START, Source, one_line
from semkin.loaders.tables.cells import Column, cell_text
from semkin.loaders.tables.rows import Row

_CELLS_A_BATCH = 100_000
_CELLS_A_ROW_GROUP = 4_000_000
_TYPES: dict[type, DataType] = {
    str: DataType.string(),
    int: DataType.int64(),
    float: DataType.float64(),
    list: DataType.list(Field("item", DataType.string())),
}


def parquet_rows(data: IO[bytes], path: Source) -> Iterator[Row]:
    """The columns' names, and then each row's values as they are stored."""
    content = data.read()
    if not content.endswith(PARQUET_START):
        raise InputError(f"{path} is cut short. Get a whole copy.")
    try:
        batches = read_parquet(content)
        schema = batches.schema
        yield Row(0, schema.names)
        fields = [schema.field(place) for place in range(len(schema))]
        rows = (zip(*map(_cells, batch.columns, fields), strict=True) for batch in batches)
        for number, cells in enumerate(chain.from_iterable(rows), 1):
            yield Row(number, list(cells))
    except (KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # A panic in Rust is no Exception, and cannot be imported.
        raise InputError(
            f"{path} cannot be read as Parquet ({one_line(error)}). Get a whole copy."
        ) from None


def _cells(column: Array, field: Field) -> list[str]:
    if field.metadata_str.get("ARROW:extension:name") == "arrow.uuid":
        return [str(uuid.UUID(bytes=value)) if value else "" for value in column.to_pylist()]
    exact = _exact(column.type)
    if DataType.is_float32(column.type):  # By way of its shortest spelling, it is a number again.
        column, exact = column.cast(DataType.string()), DataType.float64()
    return list(map(cell_text, (column if exact is None else column.cast(exact)).to_pylist()))


def _exact(kind: DataType) -> DataType | None:
    """Text, for types that Python would change: it drops nanoseconds, and adds digits to 0.1."""
    if DataType.is_temporal(kind) or DataType.is_float32(kind):
        return DataType.string()
    inner = kind.value_type and _exact(kind.value_type)
    if inner is None or DataType.is_dictionary(kind):
        return inner
    return DataType.large_list(Field("item", inner))


def write_parquet_rows(
    file: IO[bytes], columns: Sequence[Column], rows: Iterable[Sequence[Any]]
) -> None:
    schema = Schema([Field(name, _TYPES[kind]) for name, kind in columns])
    failures: list[BaseException] = []

    def batches(rows: Iterator[Sequence[Any]]) -> Iterator[RecordBatch]:
        try:
            while batch := list(islice(rows, max(1, _CELLS_A_BATCH // len(columns)))):
                arrays = list(map(_array, zip(*batch, strict=True), columns))
                yield RecordBatch(arrays, schema=schema)
        except BaseException as error:  # Passing through Rust would lose its class and its parts.
            failures.append(error)

    write_parquet(
        RecordBatchReader.from_batches(schema, batches(iter(rows))),
        file,
        compression="snappy",
        max_row_group_size=max(1, _CELLS_A_ROW_GROUP // len(columns)),
    )
    if failures:
        raise failures[0]


def _array(values: Sequence[Any], column: Column) -> Array:
    if column.kind is list:
        lists = [value or () for value in values]
        offsets = Array(list(accumulate(map(len, lists), initial=0)), DataType.int32())
        members = Array(list(chain.from_iterable(lists)), DataType.string())
        return list_array(offsets, members, type=_TYPES[list])
    return Array([value if value == value else None for value in values], _TYPES[column.kind])
