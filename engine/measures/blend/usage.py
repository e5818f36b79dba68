"""Which words an ontology uses in its names, definitions and examples."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, kernel
from semkin.engine.arrays.keys import joined, keys_of
from semkin.engine.arrays.tables import Ints, Longs, Singles, owners_of
from semkin.engine.data.ontology import Ontology
from semkin.engine.progress import track
from semkin.engine.text.matcher import LONGEST_NAME, Matcher
from semkin.engine.text.mentions import Mentions
from semkin.engine.text.stems import Stems
from semkin.engine.text.terms import PART_OF_SPEECH, name_weights
from semkin.engine.text.tokens import NUMBER, STOP_WORD

_TEXTS_A_BATCH = 20_000


class Uses(NamedTuple):
    """One row for each use of a content word."""

    owners: Ints
    """The text that has it, and later that text's concept."""
    lemmas: Longs
    only_senses: Ints
    """The word's concept if it has exactly one, or else -1."""
    forms: Longs


class Usage(NamedTuple):
    definitions: Uses
    examples: Uses
    names: Uses
    """Names of one word."""
    name_weights: Singles
    name_roots: Longs
    """The key of each one's stem, which "sunny" shares with "sunniness"."""
    name_parts: Uses
    """The words of longer names."""
    spellings: dict[int, tuple[str, int]]
    """By its key: each word as it was first written, and its form."""


@inner
def form_of(mentions: Mentions, mention: int) -> int:
    """A key that mentions share only if they have the same profile."""
    first, end = mentions.senses[mention], mentions.senses[mention + 1]
    if end == first + 1 and not mentions.traits[first] & PART_OF_SPEECH:
        return joined(1, mentions.concepts[first])
    key: int = mentions.lemmas[mention]
    for row in range(first, end):
        key = joined(key, mentions.concepts[row] + (int(mentions.weights[row] * 256) << 32))
    return key


@kernel
def forms_of(mentions: Mentions) -> Longs:
    forms = np.empty(len(mentions.keys), np.int64)
    for mention in range(len(forms)):
        forms[mention] = form_of(mentions, mention)
    return forms


def as_text(words: str) -> str:
    """A full stop keeps words that are also an id, perhaps an obsolete one, from being read so."""
    return f"{words} ."


def usage_of(ontology: Ontology, matcher: Matcher) -> Usage:
    spellings: dict[int, tuple[str, int]] = {}

    def uses(texts: Sequence[str], longest: int) -> tuple[Uses, Longs]:
        starts = track(range(0, len(texts), _TEXTS_A_BATCH), "Reading definitions", every=1)
        parts = [_read(matcher, texts, start, longest, spellings) for start in starts]
        *fields, keys = map(np.concatenate, zip(*parts, strict=True))
        return Uses(*fields), keys

    definitions, _ = uses(list(ontology.definitions), LONGEST_NAME)
    examples, _ = uses(list(ontology.examples), LONGEST_NAME)
    words, keys = uses(list(ontology.names.texts), 1)
    is_alone = np.bincount(words.owners)[words.owners] == 1
    concepts = owners_of(ontology.names.offsets)[words.owners]
    # A wordnet's names are base forms already: the tool "saw" is no form of "see".
    is_base = is_alone & (ontology.parts_of_speech[concepts] > 0)
    named = words._replace(owners=concepts, lemmas=np.where(is_base, keys, words.lemmas))
    texts = [spellings[key][0].lower() for key in keys[is_alone].tolist()]
    return Usage(
        definitions,
        examples,
        Uses(*(field[is_alone] for field in named)),
        name_weights(ontology)[words.owners[is_alone]],
        keys_of(Stems(matcher.language, ()).of(texts)[0]),
        Uses(*(field[~is_alone] for field in named)),
        spellings,
    )


def _read(
    matcher: Matcher,
    texts: Sequence[str],
    start: int,
    longest: int,
    spellings: dict[int, tuple[str, int]],
) -> tuple[Ints, Longs, Ints, Longs, Longs]:
    """The fields of `Uses` for one batch of texts, and each word's key."""
    batch = [text and as_text(text) for text in texts[start : start + _TEXTS_A_BATCH]]
    reading = matcher.read(batch, longest)
    mentions = reading.mentions
    has_words = np.diff(mentions.tokens) > 0
    kept = np.flatnonzero(has_words & (mentions.flags & (STOP_WORD | NUMBER) == 0))
    owners = owners_of(mentions.offsets)[kept]
    is_single = np.diff(mentions.senses)[kept] == 1
    only_senses = np.full(len(kept), -1, np.int32)
    only_senses[is_single] = mentions.concepts[mentions.senses[kept[is_single]]]
    forms = forms_of(mentions)[kept]

    distinct, firsts = np.unique(mentions.keys[kept], return_index=True)
    starts = reading.tokens.starts[mentions.tokens[kept[firsts]]]
    ends = reading.tokens.ends[mentions.tokens[kept[firsts] + 1] - 1]
    found = np.stack([distinct, forms[firsts], owners[firsts], starts, ends], 1)
    for key, form, text, first, end in found.tolist():
        spellings.setdefault(key, (batch[text][first:end], form))
    return owners + np.int32(start), mentions.lemmas[kept], only_senses, forms, mentions.keys[kept]
