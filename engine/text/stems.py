"""Snowball stems, which let a name match in another form or word order."""

import re
from collections.abc import Iterable, Sequence

import Stemmer

from semkin.engine.text.function_words import base_language

_INFLECTION = re.compile(r"(e|e?s|.?(ed|ings?))?")


class Stems:
    def __init__(self, language: str, irregular: Iterable[str]) -> None:
        """`irregular` has rows as in `Ontology.irregular`."""
        self.language = base_language(language)
        rows = (row.split("\t") for row in irregular)
        self._singulars = {form: base for form, base, part in rows if part == "n"}

    def of(self, words: Sequence[str]) -> tuple[list[str], list[str]]:
        """Each word's stem inside a longer name, and its stem as a name by itself.

        Alone, an English word sheds only its inflection, or "animation" would name "Animals".
        """
        words = list(map(self._singulars.get, words, words))
        try:
            # A stemmer is cheap to make, and must not be shared between threads.
            stems: list[str] = Stemmer.Stemmer(self.language, 0).stemWords(words)
        except KeyError:
            return words, words
        stems = [stem or word for word, stem in zip(words, stems, strict=True)]
        return stems, list(map(_uninflected, words, stems)) if self.language == "en" else stems


def _uninflected(word: str, stem: str) -> str:
    if word == stem:
        return stem
    if word.startswith(stem) and _INFLECTION.fullmatch(word, len(stem)):
        return stem
    if word.endswith(("ies", "ied")):
        return word[:-3] + "y"
    return word if word.endswith("ss") else word.removesuffix("s")
