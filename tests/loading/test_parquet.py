"""Parquet's types, from files that pyarrow writes."""

import datetime
import uuid
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet
import pytest

from semkin.engine.errors import InputError
from semkin.loaders.tables.reader import open_table

MOMENT, SPELLED = 1_700_000_000_123_456_789, "2023-11-14T22:13:20.123456789"
ID = uuid.UUID(int=2**127 + 5)


def cells_of(path):
    with open_table(path) as table:
        return [row.cells for row in table]


@pytest.mark.parametrize(
    ("value", "kind", "text"),
    [
        (1234567890123456.0, pa.float64(), "1234567890123456"),
        (0.1 + 0.2, pa.float64(), "0.30000000000000004"),
        (float("nan"), pa.float64(), ""),
        (0.1, pa.float32(), "0.1"),
        (1234567.0, pa.float32(), "1234567"),
        (float("nan"), pa.float32(), ""),
        (2**64 - 1, pa.uint64(), "18446744073709551615"),
        (True, pa.bool_(), "True"),
        ("Käse".encode(), pa.binary(), "Käse"),
        (b"\xff\x00", pa.binary(2), "ff00"),
        (ID.bytes, pa.uuid(), str(ID)),
        (Decimal("1.10"), pa.decimal128(5, 2), "1.10"),
        (Decimal("0.000000010"), pa.decimal256(50, 9), "0.000000010"),
        (datetime.date(2020, 1, 2), pa.date32(), "2020-01-02"),
        (10**7, pa.date32(), "+29349-01-26"),
        (MOMENT, pa.timestamp("ns"), SPELLED),
        (MOMENT, pa.timestamp("ns", "UTC"), SPELLED + "Z"),
        (5, pa.time64("ns"), "00:00:00.000000005"),
        ([b"a", b"b"], pa.list_(pa.binary()), "a|b"),
        ([MOMENT], pa.list_(pa.timestamp("ns")), SPELLED),
        ([0.1, 0.5], pa.list_(pa.float32(), 2), "0.1|0.5"),
        ("x", pa.dictionary(pa.int8(), pa.string()), "x"),
        ({"k": b"v"}, pa.struct({"k": pa.binary()}), '{"k": "v"}'),
        ([("k", 1)], pa.map_(pa.string(), pa.int8()), '{"k": 1}'),
        (None, pa.null(), ""),
    ],
    ids=str,
)
def test_values_are_read_as_stored(tmp_path, value, kind, text):
    table = pa.table({"id": ["p", "q"], "value": pa.array([value, None], kind)})
    pyarrow.parquet.write_table(table, tmp_path / "a.parquet")
    assert cells_of(tmp_path / "a.parquet") == [["p", text], ["q", ""]]


def test_sparks_timestamps_and_repeated_names(tmp_path):
    table = pa.table([pa.array([MOMENT], pa.timestamp("ns")), pa.array(["x"])], ["a", "a"])
    pyarrow.parquet.write_table(table, tmp_path / "a.parquet", flavor="spark", store_schema=False)
    assert cells_of(tmp_path / "a.parquet") == [[SPELLED, "x"]]


def test_damage_is_a_clear_error(tmp_path, write):
    pyarrow.parquet.write_table(pa.table({"a": ["x"]}), tmp_path / "a.parquet")
    content = (tmp_path / "a.parquet").read_bytes()
    for damaged in (
        content[:-9],
        content[:6] + b"x" * 8 + content[14:],
        content[:-8] + b"\xff\xff\xff\x00PAR1",
    ):
        with pytest.raises(InputError, match="Get a whole copy"):
            cells_of(write("b.parquet", damaged))
