"""The Gene Ontology's annotation format, GAF: tabs, no header, and comments after "!"."""

from collections.abc import Iterator
from pathlib import Path

from semkin.engine.errors import InputError
from semkin.loaders.files import open_text
from semkin.loaders.tables.omissions import Omissions
from semkin.loaders.tables.reader import Table
from semkin.loaders.tables.rows import Row

GAF_START = "!gaf-version"

_COLUMNS = ["database", "id", "symbol", "qualifier", "concept", "reference", "evidence", "with"]
_COLUMNS += ["aspect", "name", "synonyms", "type", "taxon", "date", "assigned_by"]
_REQUIRED = len(_COLUMNS)
_COLUMNS += ["extension", "form"]
_ID, _EVIDENCE, _TAXON = map(_COLUMNS.index, ("id", "evidence", "taxon"))
GAF_KEPT = ["database", "symbol", "name", "taxon"]


def gaf_table(path: Path) -> Table:
    def rows() -> Iterator[Row]:
        databases: dict[str, str] = {}
        with open_text(path) as lines:
            for number, line in enumerate(lines, 1):
                if line.startswith("!") or not line.strip():
                    continue
                cells = [cell.strip() for cell in line.split("\t")]
                if len(cells) < _REQUIRED:
                    raise InputError(
                        f"{path}, line {number}: {len(cells)} columns, where GAF has 15 or 17 "
                        "between tabs. Get a whole copy of the file."
                    )
                # An id is unique only within its database.
                if databases.setdefault(cells[_ID], cells[0]) != cells[0]:
                    cells[_ID] = f"{cells[0]}:{cells[_ID]}"
                # A second taxon is the organism that the gene product acts on.
                cells[_TAXON] = cells[_TAXON].partition("|")[0]
                row = Row(number, cells[: len(_COLUMNS)])
                if cells[_EVIDENCE].upper() == "ND":
                    table.leave(row, "skipped as ND, which says that nothing is known")
                else:
                    yield row

    table = Table(path, list(_COLUMNS), True, "\t", [], rows(), Omissions(path))
    return table
