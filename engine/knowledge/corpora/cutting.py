"""Cut passages into snippets."""

import re
from collections.abc import Callable, Iterable
from operator import add
from typing import NamedTuple

LONGEST_SENTENCE = 1000
"""Characters. Text with no full stops is cut here, as a snippet's pairs grow with its square."""
LONGEST_SNIPPET = 100_000

_ABBREVIATIONS = (
    "[A-Z]",
    "Mr|Ms|Dr|St|Mt|Jr|Sr|Lt|vs|cf|al|pp|ca",
    r"Mrs|Gen|Col|Rev|Sgt|[Ff]ig|[Vv]ol|e\.g|i\.e|z\.B",
    "Prof|Capt",
    "approx",
)
"""Grouped by length, as a look-behind needs."""
_NOT_ABBREVIATED = "".join(rf"(?<!\b(?:{words})\.)" for words in _ABBREVIATIONS)
_END = re.compile(
    rf"""([.!?।。！？\n](?:(?<=[。！？\n])[」』”）]*|["'”’»)\]]*(?=\s)(?<!\bNo\.(?=\s\d))
    {_NOT_ABBREVIATED}(?!(?<=["'”’»)\]])\s+[a-z])))""",
    re.VERBOSE,
)
_PIECE = re.compile(rf"\S.{{0,{LONGEST_SENTENCE - 1}}}(?!\S)|\S{{{LONGEST_SENTENCE}}}")


class Document(NamedTuple):
    """A file, a page or any other source of text."""

    name: str
    """Empty for texts from a program."""
    passages: Iterable[tuple[int, str]]
    """Each line or row's number, or 0, and its text."""


def sentences(passage: str) -> list[str]:
    parts = [*_END.split(passage), ""]
    found = list(map(add, parts[::2], parts[1::2]))
    if len(passage) > LONGEST_SENTENCE and max(map(len, found)) > LONGEST_SENTENCE:
        found = [piece for sentence in found for piece in _PIECE.findall(sentence)]
    return _filled(found)


def _filled(texts: list[str]) -> list[str]:
    return list(filter(None, map(str.strip, texts)))


SPLITS: dict[str, Callable[[str], list[str]]] = {
    "sentences": sentences,
    "lines": lambda passage: _filled(passage.split("\n")),
    "rows": lambda passage: _filled([passage]),
}
