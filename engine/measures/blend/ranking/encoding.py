"""Inputs as the ranking holds them."""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

from semkin.engine.arrays.tables import Floats, Longs, Singles
from semkin.engine.data.inputs import Input
from semkin.engine.knowledge.catalogue import Catalogue
from semkin.engine.knowledge.opened import Derived
from semkin.engine.measures.blend.ranking.coverage import Asking
from semkin.engine.measures.blend.ranking.links import Side
from semkin.engine.measures.blend.ranking.passages import Texts
from semkin.engine.measures.blend.ranking.vocabulary import Directions


class Weighed(NamedTuple):
    """As in `Offer`."""

    weights: Singles
    strengths: Singles
    certainties: Singles
    directions: Directions


class RankEncoding:
    """Inputs as terms. What is worked out from them is kept: on disk, if they are a catalogue."""

    def __init__(
        self, texts: Texts, inputs: Callable[[int], Input], keep: Callable[..., Any] | None = None
    ) -> None:
        self.passages, self.vocabulary = texts
        self.side, self.input, self._keep = Side.of(texts.vocabulary), inputs, keep
        self._tables: dict[str, Any] = {}
        self.catalogue: Catalogue | None = None
        self.modelled: Directions | None = None

    def __len__(self) -> int:
        return len(self.passages.inputs) - 1

    def table(self, name: str, kind: type[Derived], make: Callable[[], Derived]) -> Derived:
        if name not in self._tables:
            self._tables[name] = self._keep(name, kind, make) if self._keep else make()
        return cast(Derived, self._tables[name])


class Queries(NamedTuple):
    """Some inputs of an encoding, ready to ask."""

    encoded: RankEncoding
    chosen: Longs
    asking: Asking
    shares: Floats
    """By query: of the parts of a `COVER`, and then of each `WholeText`. They add up to 1."""
