"""Cut passages into snippets."""

import re
from collections.abc import Callable, Iterable, Iterator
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
    rf"""[.!?।。！？\n](?:(?<=[。！？\n])[」』”）]*|["'”’»)\]]*(?=\s)(?<!\bNo\.(?=\s\d))
    {_NOT_ABBREVIATED}(?!(?<=["'”’»)\]])\s+[a-z]))""",
    re.VERBOSE,
)
_PIECE = re.compile(rf"\S.{{0,{LONGEST_SENTENCE - 1}}}(?!\S)|\S{{{LONGEST_SENTENCE}}}")


class Document(NamedTuple):
    """A file, a page or any other source of text."""

    name: str
    """Empty for texts from a program."""
    passages: Iterable[tuple[int, str]]
    """Each line or row's number, or 0, and its text."""


def sentences(passage: str) -> Iterator[str]:
    start = 0
    for end in (*(match.end() for match in _END.finditer(passage)), len(passage)):
        if end - start > LONGEST_SENTENCE:
            yield from _PIECE.findall(passage, start, end)
        elif end > start:
            yield passage[start:end]
        start = end


SPLITS: dict[str, Callable[[str], Iterable[str]]] = {
    "sentences": sentences,
    "lines": lambda passage: passage.split("\n"),
    "rows": lambda passage: (passage,),
}
