"""Hands out each column of a table at most once, the user's choices first."""

import re

from semkin.loaders.ontologies.common.naming import spaced
from semkin.loaders.ontologies.common.options import OntologyOptions
from semkin.loaders.tables.reader import Table


class Picker:
    def __init__(self, table: Table, options: OntologyOptions) -> None:
        self.table, self.cells = table, table.cells
        self.words = [
            re.findall(r"[^\W_]+", spaced(name).casefold()) if table.has_header else []
            for name in table.columns
        ]
        chosen = set(map(table.column, options.columns()))
        self.free = [column for column in range(len(table.columns)) if column not in chosen]

    def key(self, column: int) -> str:
        return "".join(self.words[column])

    def take(self, columns: list[int]) -> list[int]:
        self.free = [column for column in self.free if column not in columns]
        return columns

    def matching(self, usual: list[str], endings: tuple[str, ...] = ()) -> list[int]:
        exact = [c for name in usual for c in self.free if self.key(c) == name]
        return exact or [c for c in self.free if " ".join(["", *self.words[c]]).endswith(endings)]

    def one(self, usual: list[str], chosen: str | None = None, *endings: str) -> int | None:
        if chosen is not None:
            return self.table.column(chosen)
        found = self.matching(usual, tuple(f" {ending}" for ending in endings))
        return next(iter(self.take(found[:1])), None)

    def translated(self, usual: list[str]) -> list[tuple[int, str]]:
        """Columns such as label@de and "Name (fr)", with their languages."""
        found = [
            (column, words[-1])
            for column, words in enumerate(self.words)
            if column in self.free and "".join(words[:-1]) in usual and words[-1].isalpha()
            if f"@{words[-1]}" in self.table.columns[column]
            or (len(words[-1]) == 2 and words[-1] not in ("id", "no"))
        ]
        self.take([column for column, _ in found])
        return found
