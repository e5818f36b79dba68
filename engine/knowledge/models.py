"""A sentence model, which the user may name: it gives each whole text a vector."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from threading import Lock
from typing import Any, Protocol
from uuid import uuid4

import numpy as np
from cachetools import LRUCache

from semkin.engine.arrays.tables import Singles, unit_rows
from semkin.engine.data.ontology import Ontology
from semkin.engine.errors import InputError
from semkin.engine.knowledge.opened import Derived
from semkin.engine.progress import track
from semkin.engine.text.matcher import Reading

_MOST_REMEMBERED, _LONGEST_REMEMBERED = 20_000, 2000
_TEXTS_A_CALL = 1024


class TextEncoder(Protocol):
    def encode(self, texts: list[str], /) -> Any:
        """A row of numbers for each text."""


class _Keeper(Protocol):
    """A version of a dataset, or a catalogue of one."""

    def once(self, name: str, make: Callable[[], Derived]) -> Derived: ...

    def derived(self, recipe: str, kind: type[Derived], make: Callable[[], Derived]) -> Derived: ...


def in_words(ontology: Ontology, reading: Reading) -> list[str]:
    """Each input as a model can read it: an id is its concept's label, and a set is a list."""
    texts = list(reading.texts)
    for text in np.flatnonzero(reading.are_ids()).tolist():
        for concept in reading.senses(reading.mentions.offsets[text])[:1].tolist():
            texts[text] = ontology.label(concept)
    if reading.members is None:
        return texts
    return [", ".join(texts[start:end]) for start, end in pairwise(reading.members.tolist())]


class SentenceModel:
    """Safe to share between threads: only one at a time calls the encoder."""

    def __init__(self, encoder: TextEncoder, name: str, checksum: str | None = None) -> None:
        """With no `checksum` of its weights, no other process can tell that it has this model."""
        self.name = name
        self._encoder, self._checksum, self._key = encoder, checksum, checksum or uuid4().hex
        self._recent: LRUCache[str, Singles] = LRUCache(_MOST_REMEMBERED)
        self._lock = Lock()

    def embed(self, texts: Sequence[str]) -> Singles:
        """A vector of length 1 for each of one or more texts."""
        with self._lock:
            found = {text: self._recent[text] for text in texts if text in self._recent}
        new = sorted({*texts} - found.keys(), key=lambda text: (len(text), text))
        starts = range(0, len(new), _TEXTS_A_CALL)
        for start in track(starts, "Running the model", every=1) if starts[1:] else starts:
            batch = new[start : start + _TEXTS_A_CALL]
            with self._lock:
                for text, vector in zip(batch, self._encoded(batch), strict=True):
                    found[text] = vector
                    if len(text) <= _LONGEST_REMEMBERED:
                        self._recent[text] = vector.copy()
        return np.stack([found[text] for text in texts])

    def kept(
        self, keeper: _Keeper, name: str, kind: type[Derived], make: Callable[[], Derived]
    ) -> Derived:
        """A table of a dataset's vectors, made once for each version and model."""
        recipe = f"{name} by model {self._key}"
        if self._checksum is None:
            return keeper.once(recipe, make)
        return keeper.derived(recipe, kind, make)

    def _encoded(self, texts: list[str]) -> Singles:
        answer = self._encoder.encode(texts)
        try:
            vectors = np.asarray(answer, np.float32)
        except (TypeError, ValueError):
            vectors = np.empty(0, np.float32)
        if vectors.ndim != 2 or len(vectors) != len(texts) or not np.isfinite(vectors).all():
            raise InputError(
                f"The model {self.name} must encode a list of texts as one row of finite numbers "
                f"for each. For {len(texts):,} it gave {repr(answer)[:40]}."
            )
        return unit_rows(vectors).astype(np.float32)
