"""Store what a job finds as relationships in Neo4j."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from semkin.api.session import Session
from semkin.engine.data.collection import Collection, NodeSet
from semkin.engine.data.links import Link, Written
from semkin.engine.data.store import Dataset
from semkin.engine.errors import InputError
from semkin.engine.messages import Option

if TYPE_CHECKING:
    from semkin.cypher.links import LinkEnds

_LONGEST_TYPE = 200


class LinkWriter:
    """Made before the work begins, so that a mistake is told at once."""

    def __init__(
        self, session: Session, kind: str, command: str, source: Dataset | NodeSet, target: Dataset
    ) -> None:
        from semkin.cypher.links import check_at_home
        from semkin.cypher.store import Neo4jStore

        if not isinstance(session.store, Neo4jStore):
            raise InputError(
                Option("write"), " stores relationships in Neo4j, and this store is a folder. "
                "Give a Neo4j URL as the store.",
            )  # fmt: skip
        self._kind = kind.strip().removeprefix(":") if isinstance(kind, str) else ""
        if not (0 < len(self._kind) <= _LONGEST_TYPE and self._kind.isprintable()):
            rule = f"A relationship's type has 1 to {_LONGEST_TYPE} printable characters"
            raise InputError(rule, ", as in ", Option("write", "MATCHES"), ".")
        if isinstance(source, NodeSet):
            check_at_home(session.store, source)
        elif source == target and source.kind != Collection.kind:
            fault = f"Relationships within {target.name!r} would change that ontology."
            raise InputError(fault, " Leave out ", Option("write"), ".")
        self._store, self._sides = session.store, (_ends(session, source), _ends(session, target))
        self._job = " ".join([command, *dict.fromkeys(side.name for side in self._sides)])

    def write(self, links: Iterable[Link]) -> Written:
        """In place of those of this type that the same command wrote between the same two."""
        from semkin.cypher.browser import link, written_query
        from semkin.cypher.links import write_links

        count = write_links(self._store, self._kind, self._job, self._sides, list(links))
        cypher = written_query(self._kind, self._job)
        return Written(self._kind, count, link(self._store.address, cypher))


def _ends(session: Session, side: Dataset | NodeSet) -> "LinkEnds":
    """An item that was read from one of the user's nodes stands for that node."""
    from semkin.cypher.links import LinkEnds

    if isinstance(side, NodeSet):
        return LinkEnds(None, side)
    rows = session.store.item_rows(side) if side.kind == Collection.kind else None
    return LinkEnds(side, rows.state().layout.node_set if rows else None)
