"""What `match`, `align` and `duplicates` have in common: two ids, and why they belong together."""

from dataclasses import dataclass
from typing import NamedTuple

from semkin.engine.data.records import Record


class Link(NamedTuple):
    source: str
    target: str
    score: float
    confidence: float | None
    why: str


@dataclass(frozen=True)
class Written(Record):
    """Relationships that were stored in Neo4j. `browser_link` opens the least sure of them."""

    type: str
    relationships: int
    browser_link: str
