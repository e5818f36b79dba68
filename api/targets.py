"""Open what rows are matched to, and pair its fields with theirs."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from semkin.api.arguments import listed
from semkin.api.matches import StoredName
from semkin.api.scoring import Scoring, scoring_for
from semkin.api.searching import searchable
from semkin.api.session import Session
from semkin.engine.data.collection import Collection, ItemLayout
from semkin.engine.data.editing import with_items
from semkin.engine.data.inputs import is_blank
from semkin.engine.data.ontology import Ontology
from semkin.engine.data.store import Dataset
from semkin.engine.errors import InputError
from semkin.engine.knowledge.catalogue import concepts_among
from semkin.engine.knowledge.opened import Opened
from semkin.engine.matching.fields import Counterpart
from semkin.engine.messages import Call, Message, Option
from semkin.loaders.collections.columns import ColumnChoices, known_headings
from semkin.loaders.collections.items import ItemReader
from semkin.loaders.collections.objects import add_objects
from semkin.loaders.collections.roster import Roster
from semkin.loaders.files import reading, suffix_of
from semkin.loaders.tables.lists import is_plain_list, text_column
from semkin.loaders.tables.matches import is_file, is_frame
from semkin.loaders.tables.reader import Table, column_key, open_table

_RANKING = {"combine": "relevance"}
_ONTOLOGY_SUFFIX = re.compile(r"\.(obo|owl|owx|rdf|xml|ttl|trig|n[tq3]|jsonld)")
_IN_PLACE_OF = {
    "text": Option("to_text"),
    "id": Option("to_id"),
    "numbered": "the target no column of ids",
}


def stored_target(session: Session, to: Any) -> Dataset | None:
    """None unless it names a dataset."""
    if isinstance(to, StoredName) or (isinstance(to, str) and not session.means_file(to)):
        return session.dataset(to)
    return None


def stored_scoring(
    session: Session, dataset: Dataset, options: dict[str, Any]
) -> tuple[Scoring, list[str]]:
    """And notes. Any `ontology` beside one that is the target only helps to read."""
    if dataset.kind == Collection.kind:
        found = searchable(session, dataset.name, None, options | _RANKING)
        return found.scoring, list(found.notes)
    if dataset.kind != Ontology.kind:
        raise InputError(
            f"{dataset.name!r} is a {dataset.kind}. Match to an ontology or a collection."
        )
    names = [dataset.name, *listed(options.get("ontology") or [])]
    return scoring_for(session, None, options | _RANKING | {"ontology": names}), []


@dataclass
class _TargetReader(ItemReader):
    """Unless a table's columns of text are chosen, they are those with the rows' own `names`."""

    names: Sequence[str]

    def add_table(self, table: Table, usually_kept: list[str] | None = None) -> None:
        if table.sample:
            self.chosen = replace(self.chosen, text=self.chosen.text or _like(table, self.names))
            super().add_table(table, usually_kept)

    def add_target(self, to: Any) -> None:
        if isinstance(to, Mapping):
            add_objects(self, {id: _filled(item) for id, item in to.items()})
        elif not is_file(to):
            add_objects(self, to if is_frame(to) else list(map(_filled, listed(to))))
        elif _ONTOLOGY_SUFFIX.fullmatch(suffix_of(to)):
            fix = "Store it with ", Call("load_ontology"), ", and give its name."
            raise InputError(f"{os.fspath(to)} is an ontology's file, and no table. ", *fix)
        elif is_plain_list(to) and not self.chosen.text:
            self.read([to])
        else:
            known = [*self.names, *known_headings(self.chosen, self.before)]
            with open_table(to, known, chosen=self.chosen.names()) as table:
                self.add_table(table)


def unstored_scoring(
    session: Session, to: Any, chosen: ColumnChoices, names: Sequence[str], options: dict[str, Any]
) -> tuple[Scoring, list[str]]:
    """And notes. A file or Python objects are read as a collection, which is never stored."""
    base, roster = scoring_for(session, None, options | _RANKING), Roster(None)
    among = partial(concepts_among, base.resources.ontology)
    reader = _TargetReader(roster, chosen, ItemLayout(), None, None, among, names)
    try:
        with reading([to] if is_file(to) else []) as notes:
            reader.add_target(to)
    except InputError as error:
        raise InputError(_of_target(error.message)) from None
    if not (items := roster.items()):
        name = f"The target {os.fspath(to)}" if is_file(to) else "The target"
        raise InputError(f"{name} is empty. Give it at least one row with some text.")
    collection = with_items(None, items, base.options["ontology"], reader.layout)
    return scoring_on(session, collection, options), [*map(_of_target, (*notes, *roster.notes()))]


def scoring_on(session: Session, collection: Collection, options: dict[str, Any]) -> Scoring:
    base = scoring_for(session, None, options | _RANKING)
    resources = replace(base.resources, collection=Opened(lambda: collection))
    settings = {setting.name: base.options[setting.name] for setting in base.measure.settings}
    return replace(base, resources=resources, scorer=base.measure.scorer(resources, settings))


def _filled(item: object) -> object:
    return "" if is_blank(item) else item


def _of_target(message: Any) -> Any:
    """A collection's reader mentions options that have other names here, or none."""
    if isinstance(message, Option):
        if message.name in ("sheet", "header", "encoding"):  # A match's own describe its rows.
            return Call("load_collection", message)
        return _IN_PLACE_OF.get(message.name, message)
    return Message(*map(_of_target, message.parts)) if isinstance(message, Message) else message


def _like(table: Table, names: Sequence[str]) -> list[str]:
    """If any name is missing, the table's usual column of text stands in for it."""
    found = [column for name in names if (column := table.find([name])) is not None]
    if found and len(found) < len(names):
        with suppress(InputError):
            found.insert(0, text_column(table, None))
    return [table.columns[column] or str(column + 1) for column in found]


def counterparts(collection: Collection, names: Sequence[str], in_order: bool) -> list[Counterpart]:
    """Fields pair up by name, unless `in_order`. The rest pair in order if they are as many on each
    side, and are joined if not. With no pairs there is no list, and whole texts are compared."""
    if len(names) < 2 or collection.is_set.any():
        return []
    chosen = [name for name in collection.layout.text if name in collection.fields]
    texts = [*dict.fromkeys([*chosen, *collection.fields])] or collection.layout.text[:1] or [""]
    by_key = {column_key(name): name for name in (*collection.columns, *texts)}
    is_ordered = in_order and len(names) == len(texts)
    named = {} if is_ordered else {at: by_key.get(column_key(n)) for at, n in enumerate(names)}
    pairs = [([at], [name]) for at, name in named.items() if name]
    own = [at for at in range(len(names)) if not named.get(at)]
    other = [name for name in texts if name not in named.values()]
    if len(own) == len(other):
        pairs += [([at], [name]) for at, name in zip(own, other, strict=True)]
    elif own and other:
        pairs.append((own, other))
    elif own:  # What the target has no field for may well be in its first.
        next(places for places, theirs in pairs if theirs == texts[:1]).extend(own)
    if len(pairs) < 2:
        return []
    fields = list(map(collection.fields_of, range(len(collection)))) if collection.fields else []

    def cells(theirs: list[str]) -> list[str]:
        if theirs[0] not in texts:
            return list(collection.column(theirs[0]))
        if not fields:
            return list(collection.entries)
        return ["\n".join(filter(None, map(item.get, theirs))) for item in fields]

    return [
        Counterpart(
            " and ".join(names[at] for at in places), places, cells(theirs), theirs[0] in texts
        )
        for places, theirs in sorted(pairs)
    ]
