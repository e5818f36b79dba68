"""Read batches of passages as terms."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, compress
from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import kernel
from semkin.engine.arrays.keys import Numbering, joined, scrambled
from semkin.engine.arrays.tables import (
    Bools,
    Ints,
    Longs,
    Singles,
    offsets_of,
    owners_of,
)
from semkin.engine.data.inputs import Input, Word, members_of
from semkin.engine.data.ontology import NO_CONCEPT
from semkin.engine.knowledge.ontologies import Knowledge
from semkin.engine.measures.blend.encoder import Blender
from semkin.engine.measures.blend.ranking.passages import (
    SLOTS,
    UNSTATED,
    Bundle,
    Passages,
    Texts,
    member_of,
    names_of,
)
from semkin.engine.measures.blend.ranking.phrases import phrases_of
from semkin.engine.measures.blend.ranking.vocabulary import (
    ABSENT_FINDING,
    CONCEPT,
    HEDGED,
    MINOR,
    NEGATED,
    PHRASE,
    QUANTITY,
    Embedder,
    vocabulary_of,
)
from semkin.engine.text.matcher import Reading
from semkin.engine.text.mentions import DENIED, IS_ID, OTHER_PERSON, UNCERTAIN
from semkin.engine.text.tokens import ALL_CAPS, NUMBER, STOP_WORD

_MOST_SENSES = 3


def _as_batch(passages: Passages) -> tuple[Any, ...]:
    inputs, roles, keys, offsets, *by_word = passages
    return np.diff(inputs), roles, keys, np.diff(offsets), *by_word


@kernel
def _keys_of(own: Longs, texts: Longs, passages: Longs, whole: Longs) -> Longs:
    keys = np.zeros(len(passages) - 1, np.int64)
    for passage in range(len(keys)):
        for text in range(passages[passage], passages[passage + 1]):
            key = whole[text] if texts[text] == texts[text + 1] else 0
            for word in range(texts[text], texts[text + 1]):
                key = joined(key, own[word])
            keys[passage] += scrambled(key)
    return keys


class Scan(NamedTuple):
    """A batch of passages as the matchers found them."""

    words: Reading
    """By the ontology that knows the language."""
    names: Reading
    """By the user's."""
    tokens: Longs
    """By word."""
    frequencies: Singles
    """By text."""


class Reader:
    def __init__(
        self, knowledge: Knowledge, blender: Blender, embed: Embedder | None, has_findings: bool
    ) -> None:
        """Where concepts are only being named, none is a finding that denial could rule out."""
        self.knowledge, self.blender, self.embed = knowledge, blender, embed
        self._has_findings = has_findings

    def read(self, batches: Iterable[Sequence[Bundle]], earlier: Texts | None = None) -> Texts:
        """With the `earlier` inputs in front, the same as if all were read now."""
        terms, parts = _Terms(earlier), [_as_batch(earlier.passages)] if earlier else []
        for bundles in batches:
            roles, inputs = zip(*chain.from_iterable(bundles), strict=True)
            sizes = np.fromiter(map(len, bundles), np.int64)
            parts.append((sizes, np.array(roles, np.uint8), *self._terms(self.scan(inputs), terms)))
        sizes, kinds, keys, lengths, *by_word = map(np.concatenate, zip(*parts, strict=True))
        vocabulary = vocabulary_of(self.blender, self.embed, terms.texts, *terms.columns())
        return Texts(
            Passages(offsets_of(sizes), kinds, keys, offsets_of(lengths), *by_word),
            earlier.vocabulary.followed_by(vocabulary) if earlier else vocabulary,
        )

    def scan(self, inputs: Sequence[Input]) -> Scan:
        bare: list[Input] = []
        frequencies: list[float] = []
        for given in inputs:
            if isinstance(given, str):
                bare.append(given)
                frequencies.append(UNSTATED)
            else:
                names, stated = zip(*map(member_of, given), strict=True)
                bare.append(names)
                frequencies += stated
        names = words = self._read_names(bare)
        if self.blender.knowledge is not self.knowledge:
            words = self.blender.matcher.read(names.texts)
        if len(frequencies) < len(names.texts):  # A text lists ids, so it became a set.
            frequencies = [UNSTATED] * len(names.texts)
        is_id = names.mentions.flags[_mentions_by_token(names)] & IS_ID > 0
        is_id[1:] &= np.diff(owners_of(names.tokens.offsets)) == 0
        is_id[:1] = False
        return Scan(words, names, np.flatnonzero(~is_id), np.array(frequencies, np.float32))

    def _read_names(self, inputs: list[Input]) -> Reading:
        """An outline's ids are its labels. Such an id is read by its words, as any name is."""
        reading, ontology = self.knowledge.matcher.read(inputs), self.knowledge.whole
        mentions = reading.mentions
        concepts = mentions.concepts[mentions.senses[:-1][mentions.flags & IS_ID > 0]]
        texts = [*compress(reading.texts, reading.are_ids())]
        worded = {
            text
            for text, concept in dict(zip(texts, concepts.tolist(), strict=True)).items()
            if text.strip() in names_of(ontology, concept)
        }
        if not worded:
            return reading

        def as_words(text: str) -> str:
            return f"{text} ." if text in worded else text

        return self.knowledge.matcher.read(
            [as_words(one) if isinstance(one, str) else (*map(as_words, one),) for one in inputs]
        )

    def written(self, given: Input) -> list[list[Word]]:
        """For each word of one passage, what its slots stand for, as it was written."""
        words, names, kept, frequencies = self.scan([given])
        tokens, shifts = names.tokens, offsets_of(len(text) + 1 for text in members_of(given))
        if len(shifts) <= len(names.texts):
            shifts = offsets_of(len(text) + 1 for text in names.texts)

        def word(reading: Reading, mention: int, text: int, first: int, after: int) -> Word:
            knowledge = self.knowledge if reading is names else self.blender.knowledge
            flags, whole = reading.mentions.flags[mention], reading.texts[text]
            start, end = int(tokens.starts[first]), int(tokens.ends[after - 1])
            if flags & IS_ID:
                start, end = len(whole) - len(whole.lstrip()), len(whole.rstrip())
            is_named = reading is names and not flags & STOP_WORD
            senses = reading.senses(mention)[:_MOST_SENSES].tolist() if is_named else []
            is_denied = bool(flags & DENIED or frequencies[text] == 0)
            shift = int(shifts[text])
            return Word(
                whole[start:end],
                start + shift,
                end + shift,
                tuple(map(knowledge.ref, senses)),
                is_denied,
            )

        found, phrases = [], phrases_of(words, self.blender.quantities)
        owners = owners_of(tokens.offsets), _mentions_by_token(words), _mentions_by_token(names)
        for token, text, phrase, name in zip(
            kept.tolist(), *(own[kept].tolist() for own in owners), strict=True
        ):
            named = word(names, name, text, *names.mentions.tokens[name : name + 2].tolist())
            is_alone = (
                names.mentions.flags[name] & IS_ID
                or np.diff(names.mentions.tokens[name : name + 2]) == 1
            )
            alone = (
                named
                if is_alone
                else replace(word(names, name, text, token, token + 1), concepts=())
            )
            found.append(
                [
                    alone,
                    word(words, phrase, text, phrases.firsts[token], phrases.afters[token]),
                    named,
                ]
            )
        return found

    def unknown(self, inputs: Sequence[Input]) -> list[list[str]]:
        """For each input, the words that neither ontology knows."""
        words, names, _, _ = self.scan(inputs)
        has_senses = [np.diff(reading.mentions.senses) > 0 for reading in (words, names)]
        is_helped = np.bincount(
            _mentions_by_token(names), has_senses[0][_mentions_by_token(words)], len(has_senses[1])
        )
        is_number = names.mentions.flags & NUMBER > 0
        return names.written(
            np.flatnonzero(~has_senses[1] & (is_helped == 0) & names.is_content() & ~is_number)
        )

    def _terms(self, scan: Scan, terms: "_Terms") -> tuple[Longs, Longs, Ints, Singles]:
        words, names, kept, _ = scan
        tokens, found = words.tokens, names.mentions
        texts = owners_of(tokens.offsets)[kept]
        opens, closes, phrase_keys, kinds = (
            own[kept] for own in phrases_of(words, self.blender.quantities)
        )
        mentions, frequencies = _mentions_by_token(names)[kept], scan.frequencies[texts]
        firsts, said = found.senses[mentions], found.flags[mentions]
        is_concept = found.senses[mentions + 1] > firsts
        parts = self.knowledge.whole.parts_of_speech
        is_concept[is_concept] = parts[found.concepts[firsts[is_concept]]] == 0
        is_id, is_denied = said & IS_ID > 0, (said & DENIED > 0) | (frequencies == 0)
        is_finding = is_concept & self._has_findings
        status = np.where(is_finding, ABSENT_FINDING, NEGATED) * is_denied
        status[is_finding & (said & (UNCERTAIN | OTHER_PERSON) > 0)] = HEDGED

        is_minor = ~is_id & (tokens.flags[kept] & (STOP_WORD | ALL_CAPS) == STOP_WORD)
        concepts = np.full(len(kept), NO_CONCEPT)
        concepts[is_concept] = found.concepts[firsts[is_concept]]
        own = np.where(is_id, found.keys[mentions], tokens.keys[kept])
        is_phrase = ~is_id & ((closes - opens > 1) | (kinds & QUANTITY > 0))
        slots, at, slot = terms.add(
            np.stack([~(is_id & is_concept), is_phrase, is_concept], axis=1),
            (own, phrase_keys, concepts),
            (
                status | MINOR * is_minor | PHRASE * is_id,
                status | kinds,
                status | CONCEPT,
            ),
        )
        starts = tokens.spellings[np.where(slot == 0, kept[at], opens[at])]
        ends = tokens.spellings[np.where(slot == 0, kept[at] + 1, closes[at])] - 1
        letters = tokens.letters.tobytes().decode("utf-32-le", "replace")
        spelled = [
            *map(letters.__getitem__, map(slice, starts.tolist(), (ends * (slot < 2)).tolist()))
        ]
        for new in np.flatnonzero(is_id[at] & (slot == 0)).tolist():
            spelled[new] = names.texts[texts[at[new]]].strip()
        for new in np.flatnonzero((kinds[at] == 0) & (slot == 1)).tolist():
            spelled[new] = spelled[new].replace(" ", "")
        terms.texts += spelled
        slots[is_id & is_concept] = slots[is_id & is_concept, ::-1]

        own = np.where(is_id & is_concept, concepts + 1, own)
        own += np.where(frequencies == UNSTATED, 0, 1 + 1000 * frequencies).astype(np.int64) << 32
        by_text = offsets_of(np.bincount(texts, minlength=len(names.texts)))
        members = np.arange(len(by_text)) if names.members is None else names.members
        keys = _keys_of(own, by_text, members, tokens.text_keys)
        return (
            keys,
            np.diff(by_text[members]),
            slots,
            np.where(is_denied, np.float32(UNSTATED), frequencies),
        )


def _mentions_by_token(reading: Reading) -> Ints:
    return owners_of(reading.mentions.tokens)


class _Terms:
    """Numbers terms as batches bring them, and lists `NO_TERM` and the new ones."""

    def __init__(self, earlier: Texts | None) -> None:
        self._numbering, self.texts = Numbering(), [""]
        self._numbering.add(earlier.vocabulary.keys if earlier else np.zeros(1, np.int64))
        self._new = [
            (np.zeros(1, np.int64), np.zeros(1, np.int32), np.full(1, NO_CONCEPT, np.int32))
        ]

    def add(
        self, is_filled: Bools, keys: Sequence[Any], flags: Sequence[Any]
    ) -> tuple[Ints, Longs, Longs]:
        """From each slot's columns: the terms by word and slot, and where each new one first is."""
        places = np.flatnonzero(is_filled)
        plain, kinds = (np.stack(own, axis=1).ravel()[places] for own in (keys, flags))
        marked, slots = plain ^ kinds << 48 ^ 1 << 62, np.zeros(is_filled.shape, np.int32)
        slots.ravel()[places], new = self._numbering.add(marked)
        concepts = np.where(kinds[new] & CONCEPT, plain[new], NO_CONCEPT)
        self._new.append((marked[new], kinds[new].astype(np.int32), concepts.astype(np.int32)))
        return slots, *np.divmod(places[new], SLOTS)

    def columns(self) -> Iterator[Any]:
        """Their keys, flags and concepts."""
        return map(np.concatenate, zip(*self._new, strict=True))
