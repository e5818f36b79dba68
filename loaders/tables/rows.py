"""Rows of text cells from each kind of table file. `reader.py` finds the header among them."""

import csv
import io
import json
import re
import zipfile
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import chain, islice
from typing import IO, Any, NamedTuple

from semkin.engine.errors import InputError, LimitError, offer
from semkin.loaders.files import Source, malformed, one_line, suffix_of
from semkin.loaders.tables.cells import cell_text

SEPARATORS = "\t;,|"
LONGEST_CELL = 1 << 24
MOST_SHEET_CELLS = 50_000_000
SAMPLE_ROWS = 200
_EVEN_RUN = 20
_GUARDED_FORMULA = re.compile(r"'+[=+\-@]")
NOT_AVAILABLE = {"NaN", "N/A", "#N/A", "<NA>", "NULL"}
NOT_AVAILABLE |= {"#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}
_CELL_PLACE = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]{1,9})(\d{1,12})""")


class Row(NamedTuple):
    number: int
    """The row in a sheet or the line in a text file, from 1."""
    cells: list[str]

    def text(self, column: int) -> str:
        """A cell, but empty for what programs write in place of a missing value."""
        cell = self.cells[column]
        return "" if cell in NOT_AVAILABLE else cell


def delimited_rows(text: IO[str], path: Source, separators: str) -> tuple[Iterator[Row], str]:
    """The rows of CSV or TSV, and the separator; "" if there is only one column."""
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
    sample = list(islice(filter(str.strip, text), SAMPLE_ROWS))
    declared = re.fullmatch(r'"?sep=(.)"?\s*', sample[0], re.IGNORECASE) if sample else None
    separator = declared[1] if declared else _separator_of(sample, separators)
    read = _quoted_rows if _is_quoted(text, path, separator) else _plain_rows
    text.seek(0)
    rows = islice(read(text, separator), bool(declared), None)
    return _finished_rows(rows, text, path), separator


def _finished_rows(
    rows: Iterable[tuple[int, list[str]]], text: IO[str], path: Source
) -> Iterator[Row]:
    """A long run of even rows that stops in the middle of one was cut short."""
    width = run = usual = usual_run = number = 0
    for number, cells in rows:
        if len(cells) != width:
            usual, usual_run, width, run = width, run, len(cells), 0
        run += 1
        yield Row(number, list(map(_unguarded, cells)))
    if run == 1 and width < usual and usual_run >= _EVEN_RUN:
        text.seek(0)
        last = deque(text, 1)[0]
        if last.strip() and not last.endswith("\n"):
            raise InputError(
                f"{path}, row {number}: the file stops in the middle of a row. Get a whole copy, "
                "or end the row with a line break."
            )


def _separator_of(lines: list[str], separators: str) -> str:
    """The separator that splits the most lines alike."""
    uncommented = [line for line in lines if not line.startswith("#")]
    lines = uncommented if len(uncommented) > 1 else lines

    def fit(separator: str) -> tuple[float, float]:
        rows = csv.reader((line[:LONGEST_CELL] for line in lines), **_dialect(separator))
        widths = Counter(map(len, islice(rows, SAMPLE_ROWS)))
        total = widths.total() or 1
        del widths[0], widths[1]
        return max(widths.values(), default=0) / total, widths.total() / total

    fits = {separator: fit(separator) for separator in separators}
    likely = [separator for separator in separators if fits[separator][1] >= 0.4]
    # Prose is full of spaces and commas and seldom holds a tab.
    is_beaten = any(fits[other][0] == 1 > fits["\t"][1] for other in likely if other != " ")
    if "\t" in likely and fits["\t"][1] > 0.5 and not is_beaten:
        return "\t"
    return max(likely, key=lambda separator: (separator != " ", sum(fits[separator])), default="")


def _dialect(separator: str) -> dict[str, Any]:
    return {"delimiter": separator or "\x1f", "skipinitialspace": True}


def _is_quoted(text: IO[str], path: Source, separator: str) -> bool:
    """Whether quotation marks wrap cells or are just text: the tidier reading of the whole file."""
    text.seek(0)
    if not any('"' in block for block in iter(lambda: text.read(1 << 16), "")):
        return False
    text.seek(0)
    plain = _untidiness(_plain_rows(text, separator))
    text.seek(0)
    try:
        quoted = _untidiness(_quoted_rows(text, separator))
    except csv.Error as error:
        if separator in ("\t", "") or not plain[0]:
            return False
        fault = "a cell opens with a quotation mark that does not close at its end"
        raise malformed(f"{path}, row {error.args[0]}", fault) from None
    # Only TSV is often written with no quoting, so only there do lost rows tell against it.
    return not separator or (quoted <= plain if separator == "\t" else quoted[0] <= plain[0])


def _untidiness(rows: Iterable[tuple[int, list[str]]]) -> tuple[int, int]:
    """Rows of unusual width first; then, of two equally even readings, the one that loses rows."""
    widths = Counter(len(cells) for _, cells in rows if len(cells) > 1 or "".join(cells).strip())
    return widths.total() - max(widths.values(), default=0), -widths.total()


def _plain_rows(text: IO[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(text, 1):
        yield number, line.split(None if separator == " " else separator) if separator else [line]


def _quoted_rows(text: IO[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    lines = (line.rstrip(" \n") + "\n" if line.endswith('" \n') else line for line in text)
    reader = csv.reader(lines, strict=True, **_dialect(separator))
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error:
        raise csv.Error(number) from None


def _unguarded(cell: str) -> str:
    """Drop padding, and the apostrophe that keeps a spreadsheet from running a cell."""
    cell = cell.strip()
    return cell[1:] if cell[:1] == "'" and _GUARDED_FORMULA.match(cell) else cell


def record_rows(text: IO[str], path: Source) -> Iterator[Row]:
    """JSON Lines, or one JSON list. Bare texts make one column."""
    return keyed_rows(lambda: _records(text, path))


def keyed_rows(records: Callable[[], Iterable[tuple[int, dict[str, Any]]]]) -> Iterator[Row]:
    """The first row holds every key, so the numbered records are gone through twice."""
    keys = list(dict.fromkeys(chain.from_iterable(record for _, record in records())))
    yield Row(0, keys)
    for number, record in records():
        yield Row(number, [cell_text(record.get(key)) for key in keys])


def _records(text: IO[str], path: Source) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, value in _json_values(text, path):
        if not isinstance(value, dict | str | None):
            raise InputError(f"{path}, row {number}: each row must be a JSON object or a text.")
        yield number, value if isinstance(value, dict) else {"text": value}


def _json_values(text: IO[str], path: Source) -> Iterable[tuple[int, Any]]:
    text.seek(0)
    top = [line.strip() for line in islice(filter(str.strip, text), 2)] or [""]
    text.seek(0)
    if top[0].startswith("["):
        return enumerate(parse_json(text.read(), path), 1)
    if suffix_of(path) != ".json" or not top[0] or (top[1:] and top[0].endswith("}")):
        return ((n, parse_json(line, path, n)) for n, line in enumerate(text, 1) if line.strip())
    document = parse_json(text.read(), path)
    for key, value in document.items() if isinstance(document, dict) else ():
        if isinstance(value, list) and any(isinstance(row, dict) for row in value):
            raise InputError(
                f"{path} is one JSON object. If the rows are under {key[:40]!r}, save just that "
                "list. If it is one row, put it in a list."
            )
    return [(1, document)]


def parse_json(content: str, path: Source, first_line: int = 1) -> Any:
    """Numbers stay as they were written, so that code 1.10 is not 1.1."""
    try:
        return json.loads(content, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        line = first_line + content.rstrip().count("\n", 0, error.pos)
        raise malformed(f"{path}, line {line}", f"not valid JSON ({error.msg})") from None
    except RecursionError:
        raise LimitError(
            f"{path} nests JSON hundreds of levels deep. Write it as a flat table."
        ) from None


def sheet_rows(data: IO[bytes], path: Source, sheet: str | None) -> Iterator[tuple[str, list[Row]]]:
    """The name and rows of the sheet that is asked for, or else of each visible sheet in turn."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    content = io.BytesIO(data.read())
    try:
        _check_extent(content, path)
        content.seek(0)
        book = CalamineWorkbook.from_filelike(content)
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if sheet is not None:
            names = [name for name in book.sheet_names if name.casefold() == sheet.casefold()]
            if not names:
                raise InputError(f"{path} has no sheet {sheet!r}. {offer(sheet, book.sheet_names)}")
        for name in names:
            values = book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            yield name, [Row(n, list(map(_sheet_text, row))) for n, row in enumerate(values, 1)]
    except InputError:
        raise
    except Exception as error:  # A damaged workbook may fail in zipfile, zlib or Calamine.
        raise InputError(
            f"{path} cannot be read as a spreadsheet ({one_line(error)}). Save it as xlsx or CSV."
        ) from None


def _sheet_text(value: object) -> str:
    """A spreadsheet shows 15 digits, which hides the rounding in 0.1 + 0.2."""
    is_fraction = isinstance(value, float) and not value.is_integer()
    return cell_text(float(f"{value:.15g}") if is_fraction else value)


def _check_extent(content: IO[bytes], path: Source) -> None:
    """Calamine fills the whole rectangle in memory, so one stray far cell would end the process."""
    if not zipfile.is_zipfile(content):
        return
    archive = zipfile.ZipFile(content)
    for name in (name for name in archive.namelist() if "worksheets/" in name):
        letters, height = set(), 0
        for place in _CELL_PLACE.finditer(archive.read(name)):
            letters.add(place[1])
            height = max(height, int(place[2]))
        if max(map(_column_number, letters), default=0) * height > MOST_SHEET_CELLS:
            raise LimitError(
                f"{path} has a cell far from the rest, so a sheet spans over "
                f"{MOST_SHEET_CELLS:,} cells. Delete the stray cell, or save the sheet as CSV."
            )


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)
