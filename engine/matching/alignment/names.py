"""Concepts' names as words, so that those which differ only in form are equal."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import islice, pairwise
from typing import NamedTuple

from semkin.engine.data.ontology import Ontology
from semkin.engine.text.cutting.alphabet import folded
from semkin.engine.text.stems import Stems

MOST_NAMES = 12
"""Of one concept, as their pairs grow with the square."""
_LONGEST_NAME = 300

_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_ENDING = re.compile(r"(?<=\w)[' ]s\b(?= \w)|(?<=\w)'s\b|(?<=\d)(?:st|nd|rd|th)\b")
_WORD = re.compile(r"\d+(?:\.\d+)*|[^\s\d!-/:-@\[-`{-~–—“”«»]+|[+#<>]|(?<=\w)-(?!\S)")
_LINKING_WORDS = {
    "en": "of the and or",
    "de": "der die das des und von",
    "es": "de del el la las los y",
    "fr": "de des du et la le les",
    "it": "del della di il la",
    "nl": "de en het van",
    "pt": "da das de do dos",
}
"""Fewer than the function words: "above" and "below" tell two concepts apart."""
_AFTER_HEAD = re.compile(r"[,(:]| (?:of|in|on|at|to|for|from|by|with|without) ")
_NUMERALS = {
    word: str(number)
    for words in (
        "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth",
        "i ii iii iv v vi vii viii ix x xi xii",
    )
    for number, word in enumerate(words.split(), 1)
}

Bag = frozenset[str]


class Naming(NamedTuple):
    """One name of a concept."""

    text: str
    words: tuple[str, ...]
    stems: tuple[str, ...]
    """One for each word."""
    bag: Bag
    """The stems in no order. Numbers keep theirs, as "2 of 3" is not "3 of 2"."""
    letters: str
    """Equal for names that differ only in case, accents, spacing and punctuation."""

    def head(self) -> str:
        """In English, the word for the kind of thing: the "filter" of "coffee filter of paper"."""
        core = _WORD.findall(_AFTER_HEAD.split(folded(self.text), 1)[0])
        return next((word for word in reversed(core) if word[1:].isalpha()), "")


def namings_of(ontology: Ontology, stems: Stems) -> list[list[Naming]]:
    """By concept, its distinct names. The label is first."""
    linking = set(_LINKING_WORDS.get(stems.language, "").split())
    fold = cache(folded)

    def words_of(text: str) -> list[str]:
        return _WORD.findall(_ENDING.sub("", " ".join(map(fold, text.split()))))

    texts = [_spaced(text) for text in ontology.names.texts]
    split = [words_of(text) or [text] for text in texts]
    vocabulary = list({word for words in split for word in words})
    inside, alone = (dict(zip(vocabulary, own, strict=True)) for own in stems.of(vocabulary))

    def naming(row: int) -> Naming:
        words = tuple(word for word in split[row] if word not in linking) or tuple(split[row])
        own = tuple(_NUMERALS.get(word) or inside[word] for word in words)
        numbers = [stem for stem in own if stem[:1].isdigit()]
        bag = frozenset([*own, " ".join(numbers)] if len(numbers) > 1 else own)
        if len(words) == 1 and not numbers:
            bag = frozenset([alone[words[0]]])
        letters = "".join(f"{word} " if word[:1].isdigit() else word for word in split[row])
        return Naming(texts[row], words, own, bag, letters)

    return [
        _distinct(map(naming, range(first, end)))
        for first, end in pairwise(ontology.names.offsets.tolist())
    ]


def _spaced(name: str) -> str:
    return _CAMEL_HUMP.sub(" ", name[:_LONGEST_NAME].replace("_", " ")).strip() or name


def _distinct(namings: Iterable[Naming]) -> list[Naming]:
    found: dict[str, Naming] = {}
    for naming in namings:
        found.setdefault(naming.letters, naming)
    return list(islice(found.values(), MOST_NAMES))


def by_key(keys: Iterable[tuple[object, int]]) -> dict[object, list[int]]:
    """For each key its concepts, each once, if they are given in order."""
    found: dict[object, list[int]] = defaultdict(list)
    for key, concept in keys:
        if found[key][-1:] != [concept]:
            found[key].append(concept)
    return dict(found)
