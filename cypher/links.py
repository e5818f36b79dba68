"""What a job found, as relationships. Each says in `semkin` which job wrote it."""

from collections.abc import Sequence
from typing import NamedTuple

from semkin.cypher.connection import Run
from semkin.cypher.files import query
from semkin.cypher.nodes import database_of, find_nodes
from semkin.cypher.store import Neo4jStore
from semkin.cypher.versions import Edition, batches
from semkin.engine.data.collection import NodeSet
from semkin.engine.data.links import Link
from semkin.engine.data.store import Dataset
from semkin.engine.errors import InputError, SweptError
from semkin.engine.messages import Option
from semkin.engine.progress import track

_LABELS = {"ontology": "Concept", "collection": "Item"}


class LinkEnds(NamedTuple):
    """Where one side's ids are sought: among the user's nodes first, and then in a dataset."""

    dataset: Dataset | None
    nodes: NodeSet | None = None

    @property
    def name(self) -> str:
        return self.dataset.name if self.dataset else f":{self.nodes and self.nodes.label}"


def check_at_home(store: Neo4jStore, nodes: NodeSet) -> None:
    if nodes.database != database_of(store.connection.read):
        raise InputError(
            f"The {nodes.label} nodes are in another database than the store, and a relationship "
            "cannot join two. Use theirs as the store, or leave out ",
            Option("write"),
            ".",
        )


def write_links(
    store: Neo4jStore, kind: str, job: str, sides: tuple[LinkEnds, LinkEnds], links: Sequence[Link]
) -> int:
    """Replace a job's relationships of one type, all or none. Returns how many there now are.

    A link is left out if one of its ends has been deleted since it was found.
    """
    with store.changing() as run:
        _hold(run, [side.dataset for side in sides if side.dataset])
        starts, ends = {link.source for link in links}, {link.target for link in links}
        if sides[0] == sides[1]:
            sources = targets = _found(run, sides[0], starts | ends)
        else:
            sources, targets = _found(run, sides[0], starts), _found(run, sides[1], ends)
        run(query("links/delete"), type=kind, job=job)
        rows = (
            (sources[source], targets[target], *found)
            for source, target, *found in track(links, "Writing relationships to Neo4j", len(links))
            if source in sources and target in targets
        )
        create = query("links/create")
        return sum(run(create, rows=batch, type=kind, job=job)[0][0] for batch in batches(rows))


def _hold(run: Run, datasets: list[Dataset]) -> None:
    """Nothing can replace these until the relationships are there to be carried over."""
    rows = run(query("store/lock"), names=sorted({dataset.name for dataset in datasets}))
    versions = {name: version for name, version, _ in rows}
    for dataset in datasets:
        if versions.get(dataset.name) != Edition.of(dataset.version).version:
            raise SweptError(
                f"Dataset {dataset.name!r} was replaced or dropped before the relationships were "
                "written. Try again."
            )


def _found(run: Run, side: LinkEnds, ids: set[str]) -> dict[str, str]:
    """Element ids, by id."""
    found = {}
    if side.nodes and side.nodes.database == database_of(run):
        found = find_nodes(run, side.nodes)
    if side.dataset and (rest := list(ids - found.keys())):
        version, label = Edition.of(side.dataset.version).version, _LABELS[side.dataset.kind]
        [[pairs]] = run(query("links/ends"), version=version, label=label, ids=rest)
        found.update(pairs)
    return found
