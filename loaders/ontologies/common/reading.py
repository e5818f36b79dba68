"""How each source was read: what was used of it, what was left, and which options it took."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from semkin.engine.data.draft import Draft
from semkin.engine.errors import InputError
from semkin.engine.messages import Message, Option, some_of
from semkin.loaders.ontologies.common.options import OntologyOptions

_FOR_ANY_SOURCE = {"language", "relations"}
_MOST_LISTED = 20


@dataclass
class Reading:
    """`used` and `left` count tags, predicates, keys and rows. A column has the count 0."""

    source: str
    layout: str
    """Such as "OBO" or "a table of paths"."""
    options: set[str] = field(default_factory=set)
    """Those that had a say."""
    used: Counter[str] = field(default_factory=Counter)
    left: Counter[str] = field(default_factory=Counter)
    advice: str = ""
    """How to make use of what was left."""


def report(readings: Sequence[Reading], options: OntologyOptions, draft: Draft) -> None:
    """Refuse an option that no source took, and tell the draft what was used and left."""
    taken = _FOR_ANY_SOURCE.union(*(reading.options for reading in readings))
    if idle := [name for name in options.given() if name not in taken]:
        sources = "; ".join(f"{reading.source}, read as {reading.layout}" for reading in readings)
        raise InputError(Option(idle[0]), f" does not apply to {sources}. Leave it out.")
    for reading in readings:
        used = _listed(reading.used) or "nothing"
        draft.used.append(f"{reading.source}, as {reading.layout}: {used}.")
        if left := _listed(reading.left):
            draft.notes.append(Message(f"{reading.source}: not used: {left}.", reading.advice))


def _listed(counts: Counter[str]) -> str:
    """Columns in their order, then the rest by number."""
    ranked = sorted(counts.items(), key=lambda item: (item[1] > 0, -item[1]))
    items = [f"{name[:80]} ({count:,})" if count else name[:80] for name, count in ranked]
    return some_of(items, most=_MOST_LISTED)
