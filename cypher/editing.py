"""Changing a few items of a collection where they are, in one transaction.

The nodes keep their `version`, and the `Dataset` and `Version` nodes count the edit. A reader that
began before it sees another count, and starts again.
"""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from semkin.cypher.attachments import refuse_loss
from semkin.cypher.collections import about, item_properties, items_from, layout_from, names_of
from semkin.cypher.connection import Run
from semkin.cypher.files import query
from semkin.cypher.versions import Edition, Facts, batches
from semkin.engine.data.collection import Collection, ItemLayout, StoredItem
from semkin.engine.data.editing import CollectionState, id_hash, number_after
from semkin.engine.data.store import Dataset, check_unchanged

if TYPE_CHECKING:
    from semkin.cypher.store import Neo4jStore


class StoredItems:
    """Implements `ItemRows`."""

    def __init__(self, store: "Neo4jStore", dataset: Dataset) -> None:
        self._store, self._dataset, self._reader = store, dataset, store.reader(dataset)
        self._nodes: dict[str, str] = {}

    @cached_property
    def _facts(self) -> Facts:
        return self._reader.facts()

    def state(self) -> CollectionState:
        facts = self._facts
        size, ontologies, layout = facts["items"], facts["ontologies"], layout_from(facts)
        return CollectionState(size, ontologies, layout, facts["next_id"], facts["removed"])

    def find(self, ids: Sequence[str]) -> dict[str, StoredItem]:
        wanted = {"keys": list(set(map(id_hash, ids))), "properties": names_of(self._facts)}
        rows = self._reader.fetch("collection/items", **wanted)
        items = items_from([row[1:] for row in rows], self._facts)
        self._nodes.update((item.id, row[0]) for item, row in zip(items, rows, strict=True))
        return {item.id: item for item in items}

    def edit(
        self, put: Sequence[StoredItem], gone: Sequence[str], layout: ItemLayout, force: bool
    ) -> Dataset:
        name, edition = self._dataset.name, Edition.of(self._dataset.version)
        new = Collection.of(put, self._facts["ontologies"], layout, 1)
        old = Collection.of(list(self.find([*new.ids, *gone]).values()), [], layout, 1)
        facts = self._facts_after(old, new, gone)
        summary = self._summary_after(old, new, facts["columns"])
        links = list(about(new, self._store)) if put else []
        with self._store.changing() as run:
            found = [str(Edition(*row[1:])) for row in run(query("store/lock"), names=[name])]
            check_unchanged(name, found[0] if found else None, self._dataset.version)
            self._remove(run, gone, force)
            nodes = self._put(run, new, facts)
            for ontology, pairs in links:
                rows = [(nodes[item], concept) for item, concept in pairs]
                run(query("collection/about"), rows=rows, ontology=ontology.version)
            edition = edition._replace(edits=edition.edits + 1)
            record = {"facts": json.dumps(facts), "summary": json.dumps(summary)}
            run(query("store/edited"), dataset=name, **edition._asdict(), **record)
        return replace(self._dataset, version=str(edition), summary=summary)

    def _remove(self, run: Run, ids: Sequence[str], force: bool) -> None:
        edges = run(query("collection/remove"), nodes=[self._nodes[id] for id in ids])
        lost = {edge: f"{kind[:40]} at Item {id[:40]!r}" for edge, kind, id in edges}
        if not force:
            refuse_loss(f"This change to {self._dataset.name!r}", Counter(lost.values()))

    def _put(self, run: Run, new: Collection, facts: Facts) -> list[str]:
        columns, number = item_properties(list(new.stored()), facts), self._facts["numbers"]
        items: list[dict[str, Any]] = [
            dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)
        ]
        for item in items:
            if item["id"] not in self._nodes:
                item["number"], number = number, number + 1
        where = {"dataset": self._dataset.name, "version": self._reader.edition.version}
        nodes = []
        for batch in batches(items):
            rows = [(self._nodes.get(item["id"]), item) for item in batch]
            nodes += [node for [node] in run(query("collection/put"), rows=rows, **where)]
        return nodes

    def _facts_after(self, old: Collection, new: Collection, gone: Sequence[str]) -> Facts:
        facts = self._facts
        return facts | {
            "items": facts["items"] - len(old) + len(new),
            "numbers": facts["numbers"] - len(old) + len(new) + len(gone),
            "columns": list(dict.fromkeys(facts["columns"] + new.columns)),
            "fields": list(dict.fromkeys(facts["fields"] + new.fields)),
            "layout": asdict(new.layout),
            "least_number": facts["next_id"],
            "next_id": max(facts["next_id"], number_after(new.ids)),
            "removed": sorted({*facts["removed"], *map(id_hash, gone)}),
        }

    def _summary_after(
        self, old: Collection, new: Collection, columns: list[str]
    ) -> dict[str, int | str]:
        summary, less, more = dict(self._dataset.summary), old.summary(), new.summary()
        for key in ("items", "texts", "annotations", "absent"):
            before, removed, added = (int(one.get(key, 0)) for one in (summary, less, more))
            summary[key] = before - removed + added
        if not summary["absent"]:
            del summary["absent"]
        return summary | {"columns": ", ".join(columns)}
