"""Words that are spelled as a name is, and that running text shows to be something else."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from semkin.engine.text.function_words import function_words

_LONGEST_SYMBOL, _LONGEST_ABBREVIATION, _LONGEST_WORD, _LONGEST_GAP = 2, 8, 12, 20
_INFLECTIONS = ("s", "es", "ed", "ing")
_ABBREVIATION = re.compile(rf"\(([A-Z]{{2,{_LONGEST_ABBREVIATION}}})\)")
_INITIAL = re.compile(r"\b\w")


class Span(NamedTuple):
    """A name in one of a batch's inputs."""

    given: int
    start: int
    end: int
    senses: list[int]
    flags: int
    is_exact: bool


class _Doubtful(NamedTuple):
    """A concept's look-alikes, in lower case."""

    symbols: set[str]
    """Its names of a capital and at most one more letter, such as R and Go."""
    others: set[str]
    """What matches only by inflection: "going" for Go, and "mouth" for the synonym "mouthing"."""


class LookAlikes:
    def __init__(self, language: str, names_of: Callable[[int], list[str]]) -> None:
        """`names_of` gives a concept's names, or none if a wordnet vouches for them."""
        self._names_of = names_of
        self._conjunctions = function_words(language).conjunctions
        self._of = lru_cache(maxsize=None)(self._doubtful)

    def _doubtful(self, concept: int) -> _Doubtful | None:
        if not (names := self._names_of(concept)):
            return None
        label, *synonyms = names
        short = (name for name in (label, *synonyms) if len(name) <= _LONGEST_SYMBOL)
        symbols = {name.lower() for name in short if name.isalpha() and name.istitle()}
        others = {name[:-3].lower() for name in synonyms if name.endswith("ing")}
        others |= {symbol + ending for symbol in symbols for ending in _INFLECTIONS}
        others -= {label.lower()[:-3], label.lower(), *map(str.lower, synonyms)}
        return _Doubtful(symbols, others)

    def without(self, texts: Sequence[str], spans: list[Span]) -> list[Span]:
        """Spans in order, less the look-alikes."""
        if not spans:
            return spans
        ends = {(span.given, span.end): span.senses[0] for span in spans}
        redefined = {
            (given, found[1]): ends.get((given, found.start() - 1))
            for given, text in enumerate(texts)
            for found in _ABBREVIATION.finditer(text)
            if _is_spelled_out(text, found)
        }
        kept = []
        for at, span in enumerate(spans):
            given, start, end, senses, _, _ = span
            if end - start <= _LONGEST_WORD and (doubtful := self._of(senses[0])):
                text, written = texts[given], texts[given][start:end]
                if redefined.get((given, written), senses[0]) != senses[0]:
                    continue
                if written.lower() in doubtful.others and len(written) < len(text):
                    continue
                if written.lower() in doubtful.symbols and not self._is_symbol(text, spans, at):
                    continue
            kept.append(span)
        return kept

    def _is_symbol(self, text: str, spans: list[Span], at: int) -> bool:
        """Not the R of "R&D", nor a "go" in lower case, unless it is listed with other names."""
        given, start, end, *_ = spans[at]
        if "&" in text[max(0, start - 1) : end + 1]:
            return False
        if not text[start:end].islower() or end - start == len(text):
            return True
        for other in spans[max(0, at - 1) : at + 2]:
            low, high = min(end, other.end), max(start, other.start)
            if other.given == given and 0 < high - low <= _LONGEST_GAP:
                gap = text[low:high].strip(" ")
                word = gap.strip(",;/|•-* \r\n").lower()
                if word in self._conjunctions if word else gap:
                    return True
        return False


def _is_spelled_out(text: str, abbreviation: re.Match[str]) -> bool:
    """Whether the words before it have its letters as their initials."""
    letters, end = abbreviation[1], abbreviation.start()
    before = text[max(0, end - 2 * _LONGEST_WORD * len(letters)) : end]
    return "".join(_INITIAL.findall(before)).upper().endswith(letters)
