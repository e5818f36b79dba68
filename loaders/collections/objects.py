"""Python objects as the items of a collection."""

from collections.abc import Iterable, Mapping, Set
from typing import Any

from semkin.engine.errors import InputError
from semkin.engine.progress import track
from semkin.loaders.collections.items import ItemReader
from semkin.loaders.tables.cells import cell_text
from semkin.loaders.tables.matches import frame_records, is_frame
from semkin.loaders.tables.reader import table_of

_SETS = (list, tuple, set, frozenset)


def add_objects(reader: ItemReader, given: Any) -> None:
    """Take texts, lists of concepts, (id, either) pairs, a dict, records or a DataFrame."""
    given = frame_records(given) if is_frame(given) else given
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        raise InputError(f"items must be a list or a dict, not {repr(given)[:40]}.")
    records: list[dict[str, Any]] = []
    entries = given.items() if isinstance(given, Mapping) else given
    for number, entry in enumerate(track(entries, "Reading items"), 1):
        is_pair = isinstance(entry, tuple) and len(entry) == 2
        id, content = (cell_text(entry[0]), entry[1]) if is_pair else (None, entry)
        if isinstance(content, Mapping) and not content:
            reader.add(id, "", f"Item {number}")
        elif isinstance(content, Mapping):
            record = {str(key): value for key, value in content.items()}
            records.append(record if id is None else {"id": id} | record)
        elif isinstance(content, str):
            reader.add(id, content.strip(), f"Item {number}")
        elif isinstance(content, _SETS) and all(isinstance(member, str) for member in content):
            listed = sorted(content) if isinstance(content, Set) else content
            members = dict.fromkeys(filter(None, map(str.strip, listed)))
            reader.add(id, tuple(members), f"Item {number}")
        else:
            raise InputError(
                f"Item {number} must be a text, a list of concepts or a dict, not "
                f"{repr(content)[:40]}."
            )
    if records:
        reader.add_table(table := table_of(records, "The items"))
        table.report()
