"""What a user can say about an ontology file where its contents do not settle it."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Literal, get_args

from semkin.engine.errors import InputError, offer

Direction = Literal["up", "down"]
Repeats = Literal["same", "distinct"]


@dataclass(frozen=True)
class OntologyOptions:
    """Columns are given by name, or by number from 1."""

    language: str | None = None
    """Keep only names in this language, and take untagged names to be in it."""
    relations: Sequence[str] = ()
    """Relations that count as hierarchy beside is-a, such as "part_of"."""
    id: str | None = None
    label: str | None = None
    parent: str | None = None
    child: str | None = None
    synonyms: str | None = None
    definition: str | None = None
    path: str | None = None
    code: str | None = None
    levels: Sequence[str] = ()
    flat: bool = False
    """Accept a list of concepts with no hierarchy."""
    header: bool | None = None
    sheet: str | None = None
    repeated_names: Repeats | None = None
    """Whether a name that occurs under several parents is one concept or several."""
    direction: Direction | None = None
    """Whether a graph's edges point up to parents or down to children."""
    node_label: str | None = None
    """In Neo4j, the nodes' label. There, `id`, `label` and so on name properties."""
    relationship: str | None = None
    """In Neo4j, the type of the hierarchy's edges."""

    def __post_init__(self) -> None:
        for value, kind in ((self.repeated_names, Repeats), (self.direction, Direction)):
            if value is not None and value not in get_args(kind):
                raise InputError(f"{value!r} is not a choice. {offer(value, get_args(kind))}")

    def given(self) -> list[str]:
        values = ((field, getattr(self, field.name)) for field in fields(self))
        return [field.name for field, value in values if value not in (field.default, None, [])]

    def columns(self) -> list[str]:
        """Every column that was named."""
        named = (self.id, self.label, self.parent, self.child, self.synonyms, self.definition)
        return [name for name in (*named, self.path, self.code, *self.levels) if name]
