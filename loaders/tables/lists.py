"""A list of texts or concepts: a line an item, or a column of a table."""

import json
from contextlib import suppress
from typing import NamedTuple

from semkin.engine.errors import InputError
from semkin.engine.messages import Option
from semkin.loaders.files import Source, open_text, suffix_of
from semkin.loaders.tables.reader import TABLE_SUFFIXES, Table, number_in, open_table

_LISTED = ["text", "sentence", "word", "term", "phrase", "document", "content", "body", "concept"]
_LISTED += ["description", "item", "title", "name", "label"]
_LISTED += [f"{name}s" for name in _LISTED]
_LIST_IDS = ["id", "key", "code"]


class Listed(NamedTuple):
    labels: list[str]
    """Each item's id, or else its text."""
    texts: list[str]


def read_list(
    path: Source, text: str | None = None, id: str | None = None, sheet: str | None = None
) -> Listed:
    """Empty lines and rows are passed over."""
    listed = Listed([], [])
    if suffix_of(path) == ".json" and (texts := _json_strings(path)):
        listed = Listed(texts, texts)
    elif suffix_of(path) in (*TABLE_SUFFIXES, ".json") or text or id:
        with open_table(path, [text, id, *_LISTED, *_LIST_IDS], sheet=sheet) as table:
            column, labels = text_column(table, text), table.find(_LIST_IDS, id)
            for row in table:
                if not (cell := row.cells[column]):
                    raise table.error("the text is empty. Fill or remove the row.", row)
                listed.texts.append(cell)
                listed.labels.append(cell if labels is None else row.cells[labels] or cell)
    else:
        with open_text(path) as lines:
            texts = list(filter(None, map(str.strip, lines)))
        listed = Listed(texts, texts)
    if not listed.texts:
        raise InputError(f"{path} lists nothing. Give one text or concept a line.")
    return listed


def _json_strings(path: Source) -> list[str]:
    """Empty if the file is anything but a list of strings."""
    with open_text(path) as file, suppress(ValueError, RecursionError):
        found = json.load(file)
        if isinstance(found, list) and all(isinstance(item, str) for item in found):
            return list(filter(None, map(str.strip, found)))
    return []


def text_column(table: Table, chosen: str | None) -> int:
    """By the user's choice, by its usual name, or as the only column of words."""
    worded = [c for c in range(len(table.columns)) if None in map(number_in, table.cells(c))]
    if table.find(_LISTED, chosen) is None and 1 in (len(table.columns), len(worded)):
        return min(worded, default=0)
    return table.require(_LISTED, chosen, "the texts", Option("text"))
