"""Choose among many numbers: by key, by value, and without repeats."""

from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import kernel
from semkin.engine.arrays.keys import claim_slots, empty_slots, slot_of
from semkin.engine.arrays.tables import Ints, Longs, Ragged, Singles

_BINS = 255


class Keyed(NamedTuple):
    """Lists of numbers in a hash table. Row `slot_of(slots, key)` is empty if the key has none."""

    slots: Longs
    lists: Ragged

    @classmethod
    def of(cls, offsets: Longs, keys: Longs, members: Ints) -> "Keyed":
        """Member i has keys `offsets[i]` to `offsets[i + 1]`. Lists keep the members' order."""
        slots = empty_slots(int(np.count_nonzero(np.diff(np.sort(keys)))) + 1)
        places = Ragged(offsets, claim_slots(slots, keys).astype(np.int32)).transposed(len(slots))
        return cls(slots, Ragged(places.offsets, members[places.values]))

    def rows(self, keys: Longs) -> Longs:
        return _slots_of(self.slots, keys)


@kernel
def _slots_of(slots: Longs, keys: Longs) -> Longs:
    places = np.empty(len(keys), np.int64)
    for at in range(len(keys)):
        places[at] = slot_of(slots, keys[at])
    return places


@kernel
def keep_highest(members: Ints, values: Singles, count: int, most: int) -> int:
    """Of the first `count`, move those with the highest values to the front, and count them.

    They keep their order, and the earlier wins a near tie. No value is below 0.
    """
    if count <= most:
        return count
    bits, top = values.view(np.int32), np.int32(1)
    for at in range(count):  # Positive floats order as their bits do, whose maximum is vectorised.
        top = max(top, bits[at])
    counts = np.zeros(_BINS + 1, np.int32)
    scale = np.float32(_BINS / (np.int32(top).view(np.float32) + 1e-30))
    for at in range(count):
        counts[np.uint32(values[at] * scale)] += 1
    lowest, room = _BINS, most
    while counts[lowest] < room:
        lowest, room = lowest - 1, room - counts[lowest]
    kept = np.uint64(0)
    for at in range(count):
        level = np.int64(values[at] * scale)
        is_last = (level == lowest) & (room > 0)
        members[kept], values[kept] = members[at], values[at]
        kept, room = kept + np.uint64((level > lowest) | is_last), room - is_last
    return most


@kernel
def highest_by_row(rows: Ragged, values: Singles, most: int) -> Ragged:
    """Each row's members with the highest values. Both arrays are overwritten."""
    offsets = np.zeros(len(rows.offsets), np.int64)
    for row in range(len(offsets) - 1):
        first, start = rows.offsets[row], offsets[row]
        count = keep_highest(
            rows.values[first:], values[first:], rows.offsets[row + 1] - first, most
        )
        for at in range(count):
            rows.values[start + at] = rows.values[first + at]
        offsets[row + 1] = start + count
    return Ragged(offsets, rows.values[: offsets[-1]])


@kernel
def merged(first: Ragged, second: Ragged, size: int) -> Ragged:
    """Row by row, the values of both, each once. All are below `size`."""
    offsets, latest = np.zeros(len(first.offsets), np.int64), np.zeros(size, np.int32)
    values, count = np.empty(len(first.values) + len(second.values) + 1, np.int32), 0
    for row in range(1, len(offsets)):
        for table in (first, second):
            for at in range(table.offsets[row - 1], table.offsets[row]):
                values[count] = value = table.values[at]
                count, latest[value] = count + (latest[value] != row), row
        offsets[row] = count
    return Ragged(offsets, values[:count])
