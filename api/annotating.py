"""Check what `annotate` is given, and put it to the engine in batches."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from semkin.api.arguments import OneOrMore, listed
from semkin.engine.data.inputs import is_blank
from semkin.engine.errors import InputError
from semkin.engine.knowledge.annotation import Annotation, annotator_of
from semkin.engine.knowledge.ontologies import Knowledge
from semkin.engine.scoring.batches import as_input, batches_of
from semkin.engine.text.context.cues import Cue

Cues = str | os.PathLike[str] | Iterable[Mapping[str, str | None] | Sequence[str]]
"""A table's file, or its rows."""

_COLUMNS = Cue._fields[:-1]


def as_text(given: object, place: str) -> str:
    if not isinstance(text := as_input(given, place), str):
        raise InputError(f"{place} is a list. Annotate each of its texts by itself.")
    return text


def as_texts(given: Iterable[Any]) -> list[str]:
    if isinstance(given, str) or hasattr(given, "columns") or not isinstance(given, Iterable):
        raise InputError("Give a list of texts, or one column of a data frame.")
    return [
        "" if is_blank(text) else as_text(text, f"texts[{at}]") for at, text in enumerate(given)
    ]


def as_cues(given: Cues | None) -> tuple[Cue, ...]:
    if isinstance(given, str | os.PathLike):
        from semkin.loaders.tables.cues import read_cues

        return read_cues(os.fspath(given))
    rows = [] if given is None else listed(given)
    return tuple(_as_cue(row, f"The cues, row {number}") for number, row in enumerate(rows, 1))


def _as_cue(row: Any, place: str) -> Cue:
    if isinstance(row, Cue):
        return row
    if isinstance(row, Mapping) and set(row) <= set(_COLUMNS):
        row = [row.get(column) or "" for column in _COLUMNS]
    is_row = isinstance(row, list | tuple) and 2 <= len(row) <= len(_COLUMNS)
    if not is_row or not all(isinstance(cell, str) for cell in row):
        raise InputError(f"{place}: give a cue and an effect, and maybe a direction and a scope.")
    return Cue(*row)._replace(place=place)


def annotate(
    knowledge: Knowledge,
    texts: list[str],
    under: OneOrMore | None,
    nested: bool,
    cues: tuple[Cue, ...],
) -> list[list[Annotation]]:
    branches = [] if under is None else listed(under)
    tops = tuple(str(as_input(top, "The branch")) for top in branches)
    annotator = annotator_of(knowledge)
    return [
        found
        for batch in batches_of(texts)
        for found in annotator.annotate(batch, tops, nested, cues)
    ]
