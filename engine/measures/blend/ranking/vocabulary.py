"""The distinct words, phrases and concepts of some texts. Each is a *term*, known by its number.

What is known of a term never depends on the text that it came from, nor on a collection.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semkin.engine.arrays.kernels import kernel, long
from semkin.engine.arrays.keys import keys_of, pack
from semkin.engine.arrays.tables import Bytes, Ints, Longs, Ragged, Singles, offsets_of
from semkin.engine.measures.blend.encoder import Blender
from semkin.engine.measures.blend.profiles import BRIEF_PROFILE, PROFILE, RecordArray
from semkin.engine.measures.blend.words import UNKNOWN, WORD
from semkin.engine.text.figures.records import LABEL
from semkin.engine.text.stems import Stems

NO_TERM = 0
MINOR, NEGATED, ABSENT_FINDING, HEDGED, PHRASE, CONCEPT, FIGURES, LETTERS, QUANTITY = (
    1 << bit for bit in range(9)
)
"""A term's flags. A function word is `MINOR`. A denied word is `NEGATED`, unless it names a
finding. A finding that is uncertain or another person's is `HEDGED`. A `CONCEPT` is from outside a
wordnet. A word has `FIGURES`, `LETTERS` or both. A `QUANTITY` stands only for an equal one."""

_TERMS_A_BATCH = 10_000
_LONGEST_SPELLING = 64
_ODD = 0x100000001B3

Embedder = Callable[[Sequence[str]], Singles]


class Directions(NamedTuple):
    """Vectors in small whole numbers, so that their products are quick and never vary."""

    codes: NDArray[np.int8]
    scales: Singles
    """What gives each row a length of 1, or 0 if it is all zeros."""

    @classmethod
    def stacked(cls, parts: Iterable["Directions"]) -> "Directions":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, rows: Longs) -> "Directions":
        return Directions(self.codes[rows], self.scales[rows])


@kernel
def directions_of(vectors: Singles) -> Directions:
    found = Directions(np.zeros(vectors.shape, np.int8), np.zeros(len(vectors), np.float32))
    for row in range(len(vectors)):
        vector, codes, largest, squares = vectors[row], found.codes[row], np.float32(0), 0
        for at in range(len(vector)):
            largest = max(largest, abs(vector[at]))
        if largest > 0:
            scale = np.float32(127) / largest
            for at in range(len(vector)):
                codes[at] = np.int32(np.rint(vector[at] * scale))
            for at in range(len(vector)):
                squares += long(codes[at]) * long(codes[at])
            found.scales[row] = 1 / np.sqrt(squares)
    return found


class Vocabulary(NamedTuple):
    keys: Longs
    """A term has the same one in every vocabulary."""
    flags: Ints
    stems: Longs
    """The key of its stem, by which its uses are counted."""
    concepts: Ints
    spellings: Ragged
    word_bytes: Bytes
    profile_rows: Ints
    profile_bytes: Bytes
    vector_rows: Ints
    vectors: Directions
    vector_lengths: Singles
    """Pretrained vectors, by row. Row 0 is for terms with none. Words that say more are longer."""

    @property
    def words(self) -> RecordArray:
        return self.word_bytes.view(WORD)

    @property
    def profiles(self) -> RecordArray:
        return self.profile_bytes.view(BRIEF_PROFILE)

    def followed_by(self, more: "Vocabulary") -> "Vocabulary":
        """Less the other's `NO_TERM`."""

        def moved(rows: Ints, by: int) -> Ints:
            return np.where(rows > 0, rows + np.int32(by), rows)[1:]

        return Vocabulary(
            np.append(self.keys, more.keys[1:]),
            np.append(self.flags, more.flags[1:]),
            np.append(self.stems, more.stems[1:]),
            np.append(self.concepts, more.concepts[1:]),
            Ragged.stacked([self.spellings, more.spellings.take(np.arange(1, len(more.keys)))]),
            np.append(self.word_bytes, more.word_bytes[WORD.itemsize :]),
            np.append(self.profile_rows, moved(more.profile_rows, len(self.profiles))),
            np.append(self.profile_bytes, more.profile_bytes),
            np.append(self.vector_rows, moved(more.vector_rows, len(self.vector_lengths))),
            Directions.stacked([self.vectors, more.vectors]),
            np.append(self.vector_lengths, more.vector_lengths),
        )

    def numbered_stems(self) -> tuple[Longs, Ints]:
        """The distinct stems, sorted, and each term's place among them."""
        stems, places = np.unique(self.stems, return_inverse=True)
        return stems, places.astype(np.int32)

    def text(self, term: int) -> str:
        return "".join(map(chr, self.spellings.row(term).tolist()))


def vocabulary_of(
    blender: Blender, embed: Embedder | None, texts: list[str], keys: Longs, flags: Ints,
    concepts: Ints,
) -> Vocabulary:  # fmt: skip
    """`texts` are normalised spellings, or a wordnet's ids. A concept's is empty."""
    cut = [text[:_LONGEST_SPELLING] for text in texts]
    codes, lengths = pack(cut)
    spellings = Ragged(offsets_of(lengths), codes.astype(np.int32))
    is_figure = (codes >= ord("0")) & (codes <= ord("9"))
    figures = np.diff(offsets_of(is_figure)[spellings.offsets])
    letters = np.diff(offsets_of(codes >= ord("a"))[spellings.offsets])
    flags = (flags | FIGURES * (figures > 0) | LETTERS * (letters > 0)).astype(np.int32)
    stems = keys_of(Stems(blender.matcher.language, ()).of(texts)[0])
    stems = np.where(flags & CONCEPT, concepts, stems)
    words, profile_rows, profiles = _read(blender, texts)
    measured = np.flatnonzero((flags & QUANTITY > 0) & (words["dimension"] > LABEL))
    amounts = words["amount"][measured].astype(np.float32).view(np.int32)  # Less rounding errors.
    stems[measured] = words["lemma"][measured] = words["dimension"][measured] * _ODD + amounts

    worded = np.flatnonzero(flags & (FIGURES | LETTERS) == LETTERS) if embed else np.empty(0, int)
    flags[flags & PHRASE > 0] &= ~FIGURES
    vector_rows = np.zeros(len(texts), np.int32)
    vector_rows[worded] = 1 + np.arange(len(worded))
    return Vocabulary(
        keys,
        flags,
        stems,
        concepts,
        spellings,
        words.view(np.uint8),
        profile_rows,
        profiles,
        vector_rows,
        *_embedded(embed, ["", *(cut[term] for term in worded.tolist())]),
    )


def _read(blender: Blender, texts: list[str]) -> tuple[RecordArray, Ints, Bytes]:
    words, rows = np.zeros(len(texts), WORD), np.zeros(len(texts), np.int32)
    profiles = [_brief(blender.stored[:1])]
    spelled = np.flatnonzero(np.fromiter(map(bool, texts), np.bool_))
    for start in range(0, len(spelled), _TERMS_A_BATCH):
        terms = spelled[start : start + _TERMS_A_BATCH]
        reading = blender.matcher.read([texts[term] for term in terms.tolist()])
        lists = blender.encode_reading(reading, briefly=True).lists
        words[terms] = own = lists.words[lists.offsets[:-1]]
        # Of a spelling that is read as several words, the first alone would mislead.
        words["lemma"][terms] += (
            ~(is_whole := np.diff(lists.offsets) == 1) * keys_of(reading.texts)[: len(terms)]
        )
        for name, blank in (
            ("letters", words["lemma"][terms]),
            ("concept", -1),
            ("flags", UNKNOWN),
        ):
            words[name][terms] = np.where(is_whole, own[name], blank)
        used, places = np.unique(own["row"], return_inverse=True)
        rows[terms] = sum(map(len, profiles)) + places
        profiles += (
            _brief(lists.fresh, -1 - used[used < 0]),
            _brief(blender.stored, used[used >= 0]),
        )
    return words, rows, np.concatenate(profiles).view(np.uint8)


def _brief(profiles: RecordArray, rows: Any = slice(None)) -> RecordArray:
    table = profiles.view(np.uint8).reshape(-1, PROFILE.itemsize)[rows, : BRIEF_PROFILE.itemsize]
    return np.ascontiguousarray(table).ravel().view(BRIEF_PROFILE)


def _embedded(embed: Embedder | None, texts: list[str]) -> tuple[Directions, Singles]:
    parts, lengths = [], []
    for start in range(0, len(texts), _TERMS_A_BATCH):
        batch = texts[start : start + _TERMS_A_BATCH]
        vectors = np.array(embed(batch) if embed else np.zeros((len(batch), 1)), np.float32)
        vectors[0] *= start > 0
        parts.append(directions_of(vectors))
        lengths.append(np.linalg.norm(vectors, axis=1))
    return Directions.stacked(parts), np.concatenate(lengths)
