"""Score many pairs: check the inputs, encode each once, and share the work among threads."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple, TypeVar

import numpy as np

from semkin.engine.arrays.kernels import kernel
from semkin.engine.arrays.keys import EMPTY_KEY, empty_slots, extended, slot_of
from semkin.engine.arrays.tables import Bytes, Floats, Ints, Longs
from semkin.engine.arrays.threads import in_threads
from semkin.engine.data.inputs import Input, is_blank
from semkin.engine.errors import InputError, LimitError
from semkin.engine.scoring.measure import Scorer

_Input = TypeVar("_Input", bound=Input)

LONGEST_TEXT = 5_000_000
"""Or set. Longer than almost any book. A character takes 60 to 200 bytes while it is scored."""
_CHARACTERS_A_CHUNK = 200_000
_MOST_CHARACTERS_SHARED = 20_000_000
_PAIRS_A_CHUNK = 20_000
_FEWEST_NAMES, _MOST_NAMES, _LONGEST_NAME = 100_000, 100_000, 40


def as_input(given: object, place: str) -> Input:
    """Check one input. `place` says which it is, such as "The first text"."""
    if isinstance(given, str):
        if not given or given.isspace():
            raise InputError(f"{place} is empty. Give a word, a text or a concept's id.")
        _check_length(len(given), place)
        return given
    members = tuple(given) if isinstance(given, list | tuple | set | frozenset | np.ndarray) else ()
    if not members or not all(isinstance(member, str) for member in members):
        raise InputError(f"{place} must be a text or a list of texts, not {repr(given)[:40]}.")
    for member in members:
        as_input(member, f"{place} has a member that")
    _check_length(sum(map(len, members)), place)
    return tuple(sorted(members)) if isinstance(given, set | frozenset) else members


def _check_length(characters: int, place: str) -> None:
    if characters > LONGEST_TEXT:
        raise LimitError(f"{place} has over {LONGEST_TEXT:,} characters. Give it in parts.")


def as_side(given: object, place: str) -> Input:
    """One side of a pair among many, where a blank is "" and stops nothing."""
    return "" if is_blank(given) else as_input(given, place)


def batches_of(inputs: Sequence[_Input]) -> Iterator[Sequence[_Input]]:
    """As many as are worth reading at once. There is always one, if only an empty one."""
    start = size = 0
    for end, given in enumerate(inputs):
        if size > _CHARACTERS_A_CHUNK:
            yield inputs[start:end]
            start, size = end, 0
        size += 1 + (len(given) if isinstance(given, str) else sum(map(len, given)))
    yield inputs[start:]


class Numbered(NamedTuple):
    """Lists of inputs, as places among their distinct inputs."""

    inputs: list[Input]
    places: list[Longs]


def numbered(
    check: Callable[[object, str], Input] = as_input, /, **lists: Iterable[object]
) -> Numbered:
    """Check lists of inputs, which errors call by their keywords."""
    columns = {}
    for name, given in lists.items():
        if isinstance(given, str) or not isinstance(given, Iterable):
            raise InputError(f"{name} must be a list of inputs, not {repr(given)[:40]}.")
        columns[name] = given if isinstance(given, list | tuple) else list(given)
    try:
        found = _numbered_names(list(columns.values())) or _numbered(columns.values())
        texts: Any = found.inputs
        if all(map(str.strip, texts)) and max(map(len, texts), default=0) <= LONGEST_TEXT:
            return found
    except TypeError:
        pass
    # Sets and mistakes are rare, so they take the slow way, which can name the place.
    return _numbered(
        [check(given, f"Input {index + 1} of {name}") for index, given in enumerate(column)]
        for name, column in columns.items()
    )


def _numbered(columns: Iterable[Sequence[Any]]) -> Numbered:
    place: dict[Input, int] = defaultdict(count().__next__)
    places = [np.fromiter(map(place.__getitem__, row), np.int64, len(row)) for row in columns]
    return Numbered(list(place), places)


def _numbered_names(columns: list[Sequence[Any]]) -> Numbered | None:
    """The same for long lists of ids or words, where a dictionary would outweigh the scoring."""
    if min(map(len, columns), default=0) < _FEWEST_NAMES:
        return None
    if max(len(name) for column in columns for name in column[:100]) > _LONGEST_NAME:
        return None
    slots, firsts = empty_slots(_MOST_NAMES), np.empty(_MOST_NAMES, np.int64)
    numbers = np.empty(len(slots), np.int32)
    found = Numbered([], [np.empty(len(column), np.int64) for column in columns])
    for column, places in zip(columns, found.places, strict=True):
        for start in range(0, len(column), _PAIRS_A_CHUNK):
            chunk, known = slice(start, start + _PAIRS_A_CHUNK), len(found.inputs)
            names = column[chunk]
            text = np.frombuffer(("\0".join(names) + "\0").encode(errors="surrogatepass"), np.uint8)
            total = _number_names(text, slots, numbers, known, places[chunk], firsts)
            if total < 0:
                return None
            found.inputs.extend(map(names.__getitem__, firsts[known:total].tolist()))
    return found


@kernel
def _number_names(
    text: Bytes, slots: Longs, numbers: Ints, total: int, places: Longs, firsts: Longs
) -> int:
    """Number names, each ended by a NUL, from `total` on. Returns the new total.

    Gives up with -1 if the names are too many, or one has a NUL of its own.
    """
    at = 0
    for name in range(len(places)):
        key = EMPTY_KEY
        while text[np.uint64(at)]:
            key, at = extended(key, text[np.uint64(at)]), at + 1
        places[name], at = key, at + 1
    # A loop of its own lets the processor wait for many slots at once.
    for name, key in enumerate(places):
        slot = slot_of(slots, key)
        if not slots[slot]:
            if total == len(firsts):
                return -1
            slots[slot], numbers[slot], firsts[total] = key, total, name
            total += 1
        places[name] = numbers[slot]
    return total if at == len(text) else -1


def score_pairs(
    scorer: Scorer[Any],
    inputs: list[Input],
    left: Longs,
    right: Longs,
    threads: int,
    unknown: dict[int, list[str]] | None = None,
) -> Floats:
    """The score of `inputs[left[i]]` and `inputs[right[i]]`, for each i.

    If `unknown` is given, it gains each input's unknown words, by the input's place.
    """
    if not len(left):
        return np.empty(0)

    def encode(places: Sequence[int]) -> Any:
        encoded = scorer.encode([inputs[place] for place in places])
        if unknown is not None:
            unknown.update(zip(places, scorer.unknown(encoded), strict=True))
        return encoded

    if getattr(scorer, "fetches_pairs", False):  # Each chunk costs a query, so make few.
        threads = 1
    characters = sum(map(len, inputs))
    is_worth_sharing = 2 * len(inputs) <= len(left) or getattr(scorer, "is_fetching", False)
    if is_worth_sharing and characters <= _MOST_CHARACTERS_SHARED:
        # Each input is in many pairs, or each encoding costs a fetch, so chunks share one.
        shared, step = encode(range(len(inputs))), min(_PAIRS_A_CHUNK, -(-len(left) // threads))

        def score(chunk: slice) -> Floats:
            return scorer.score(shared, shared, left[chunk], right[chunk])
    else:
        step = max(1, min(_PAIRS_A_CHUNK, len(left) * _CHARACTERS_A_CHUNK // characters))

        def score(chunk: slice) -> Floats:
            used, places = np.unique(np.append(left[chunk], right[chunk]), return_inverse=True)
            encoded = encode(used.tolist())
            return scorer.score(encoded, encoded, *np.split(places, 2))

    chunks = [slice(start, start + step) for start in range(0, len(left), step)]
    return np.concatenate(in_threads(score, chunks, threads))
