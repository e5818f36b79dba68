"""A list of texts or concepts: a line an item, or a column of a table."""

from collections.abc import Iterator
from contextlib import contextmanager
from operator import itemgetter
from typing import NamedTuple

from semkin.engine.errors import InputError
from semkin.engine.messages import Option
from semkin.loaders.files import Source, open_text, suffix_of
from semkin.loaders.tables.omissions import Omissions
from semkin.loaders.tables.reader import TABLE_SUFFIXES, Table, open_table

TEXT_HEADINGS = [
    "text", "sentence", "word", "term", "phrase", "document", "content", "body", "concept", "query",
    "question", "description", "item", "title", "name", "label",
]  # fmt: skip
TEXT_HEADINGS += [f"{name}s" for name in TEXT_HEADINGS] + ["queries"]
_LIST_IDS = ["id", "key", "code", "query id", "qid"]
_KNOWN = TEXT_HEADINGS + _LIST_IDS


class Listed(NamedTuple):
    labels: list[str]
    """Each item's id, or else its text."""
    texts: list[str]


def read_list(
    path: Source,
    text: str | None = None,
    id: str | None = None,
    sheet: str | None = None,
    header: bool | None = None,
) -> Listed:
    if text or id or header or not is_plain_list(path):
        with open_table(path, _KNOWN, chosen=[text, id], header=header, sheet=sheet) as table:
            listed = _listed_in(table, text, id)
    else:
        texts = [line for _, line in read_lines(path)]
        listed = Listed(texts, texts)
    if not listed.texts:
        raise InputError(f"{path} lists nothing. Give one text or concept a line.")
    return listed


def is_plain_list(path: Source) -> bool:
    """Whether its name says that it has a text a line, and is no table."""
    return suffix_of(path) not in (*TABLE_SUFFIXES, ".json")


def read_lines(path: Source) -> Iterator[tuple[int, str]]:
    """Each line that is not empty, with its number. None is a comment or a header."""
    omissions = Omissions(path, "line")
    with open_text(path) as lines:
        yield from omissions.without_empty(enumerate(map(str.strip, lines), 1), itemgetter(1))
    omissions.report()


@contextmanager
def open_texts(
    path: Source, text: str | None, sheet: str | None, header: bool | None
) -> Iterator[tuple[Table, int]]:
    """A table to stream, and its column of texts."""
    with open_table(path, _KNOWN, chosen=[text], header=header, sheet=sheet) as table:
        yield table, _noted_text_column(table, text, table.find(_LIST_IDS))


def _noted_text_column(table: Table, text: str | None, labels: int | None) -> int:
    column = text_column(table, text)
    if text is None and set(table.worded()) - {column, labels}:
        taken = f"the texts are taken from {table.columns[column]!r}. Name another column with "
        table.guessed(taken, Option("text"), ".")
    return column


def _listed_in(table: Table, text: str | None, id: str | None) -> Listed:
    listed = Listed([], [])
    labels = table.find(_LIST_IDS, id)
    column = _noted_text_column(table, text, labels)
    for row in table:
        if table.is_total(row):
            table.leave(row, "skipped as a total")
        elif cell := row.text(column):
            listed.texts.append(cell)
            listed.labels.append(cell if labels is None else row.cells[labels] or cell)
        else:
            table.leave(row, "skipped for want of a text")
    return listed


def text_column(table: Table, chosen: str | None) -> int:
    """By the user's choice, by its usual name, or as the only column of words."""
    worded = table.worded()
    if table.find(TEXT_HEADINGS, chosen) is None and 1 in (len(table.columns), len(worded)):
        return min(worded, default=0)
    return table.require(TEXT_HEADINGS, chosen, "the texts", Option("text"))
