"""The words of an ontology's names, as they are also derived, spelled and mistyped."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from functools import cached_property
from typing import NamedTuple

from semkin.engine.arrays.tables import ABSENT
from semkin.engine.text.english import NOUN_ENDINGS
from semkin.engine.text.stems import Stems

ADVERB = -2
"""In place of a concept: a word that may interrupt a name, as in "the liver is mildly enlarged"."""

_ADVERB = re.compile(r"\w{2,}(d|e|t|us|ss|al|ar)ly")
_ENDING = re.compile(r"(?<=\w{4})(i?a|i|e|um|us|i?al|ul?ar|ar|ic|en)$")
_LAST_CONSONANT = re.compile(r"(?<=\w{4})(st|[tc])$")
_SILENT = re.compile(r"[ao](?=e\w)|(?<=\wo)u(?=r$)|(\w)(?=\1)")
_ADJECTIVE_ENDINGS = tuple(ending for ending, _ in NOUN_ENDINGS)
_VOWELS = "aeiouy"
_SHORTEST_NOUN, _SHORTEST_SLIP, _SHORTEST_VOWEL_SLIP, _SHORTEST_TYPO = 6, 7, 8, 11
_TELLING_START = 3
"""These letters tell "macro" from "micro", so they can only be swapped or doubled."""


class NameWords(NamedTuple):
    roots: list[str]
    words: list[str]
    """Those that are long enough to be mistyped."""
    names: dict[str, int]
    """The concept of each name of one word."""


def roots_of(words: Sequence[str], stems: Stems) -> list[str]:
    """Coarser than stems: "atretic" meets "atresia", and "tumour" meets "tumor"."""
    found = stems.of(words)[0]
    if stems.language != "en":
        return found
    return [_english_root(stem) if stem.isalpha() else stem for stem in found]


def _english_root(stem: str) -> str:
    root = _LAST_CONSONANT.sub("s", _ENDING.sub("", stem))
    return _SILENT.sub("", root) if len(root) > 4 else root


def may_be_mistyped(word: str) -> bool:
    return len(word) >= _SHORTEST_SLIP and word.isalpha()


def is_typo(typed: str, word: str) -> bool:
    """Whether they differ by one slip. The shorter a word, the likelier that makes another word."""
    shared, length = sorted((len(typed), len(word)))
    at = next((at for at in range(shared) if typed[at] != word[at]), shared)
    short, long = sorted((typed[at:], word[at:]), key=len)
    if len(short) == len(long):
        if short[:2] == long[1::-1] and short[2:] == long[2:]:
            return at > 0 and len(short) > 1
        if short[1:] != long[1:] or len(short) == 1:
            return False
        changed = short[0] + long[0]
    elif short == long[1:]:
        if word[at - 1 : at] == long[0]:
            return True
        changed = long[0]
    else:
        return False
    least = _SHORTEST_TYPO if changed.strip(_VOWELS) else _SHORTEST_VOWEL_SLIP
    return at >= _TELLING_START and length >= least and len(long) > 1


class Vocabulary:
    def __init__(
        self, words: NameWords, stems: Stems, spelled_well: Set[str] = frozenset()
    ) -> None:
        """The words in `spelled_well` are never taken for typos."""
        self._words, self._stems, self._spelled_well = words, stems, spelled_well
        self._numbers = {root: number for number, root in enumerate(words.roots)}

    def read(self, words: Sequence[str]) -> list[tuple[int, int]]:
        """Each word's root by number, and the concept that it names by itself; or `ABSENT`."""
        found = []
        for word, root in zip(words, roots_of(words, self._stems), strict=True):
            if meant := self._meant(word):
                word, [root] = meant, roots_of([meant], self._stems)
            found.append((self._numbers.get(root, ABSENT), self._concept(word)))
        return found

    def _concept(self, word: str) -> int:
        names = self._words.names
        otherwise = ADVERB if _ADVERB.fullmatch(word) else ABSENT
        return next((names[form] for form in self._forms(word) if form in names), otherwise)

    def _forms(self, word: str) -> Iterator[str]:
        yield word
        if self._stems.language == "en" and len(word) >= _SHORTEST_NOUN:
            yield word.removesuffix("s")
            for ending, noun in NOUN_ENDINGS if word.endswith(_ADJECTIVE_ENDINGS) else ():
                if word.endswith(ending) and len(word) - len(ending) >= 4:
                    yield word.removesuffix(ending) + noun

    def derived(self, word: str) -> Iterator[str]:
        """What its adjective or its noun may be."""
        for endings in NOUN_ENDINGS if self._stems.language == "en" else ():
            for own, other in (endings, endings[::-1]):
                if word.endswith(own) and len(word) >= _SHORTEST_NOUN:
                    yield word.removesuffix(own) + other

    @cached_property
    def _by_ends(self) -> dict[tuple[str, int], list[str]]:
        found = defaultdict(list)
        for word in self._words.words:
            for end in _ends(word):
                found[end, len(word)].append(word)
        return dict(found)

    def _meant(self, word: str) -> str | None:
        """The one word that this is a typo of."""
        if not may_be_mistyped(word) or word in self._spelled_well:
            return None
        for typed in dict.fromkeys((word, word.removesuffix("s"))):
            letters = set(typed)
            near = {
                known
                for end in _ends(typed)
                for length in range(len(typed) - 1, len(typed) + 2)
                for known in self._by_ends.get((end, length), ())
                if len(letters.symmetric_difference(known)) <= 2
                and (known == typed or is_typo(typed, known))
            }
            if near:
                return near.pop() if len(near) == 1 else None
        return None


def _ends(word: str) -> tuple[str, str]:
    """One slip leaves one of these as it was, in all but the shortest words."""
    return word[:4], f"{word[0]}-{word[-3:]}"
