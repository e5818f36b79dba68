"""Hierarchies that are written into codes: 1.2.3, 111110, 10101500."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator

_RANGE = re.compile(r"([A-Z]*)(\d{1,6})\s*[-–]\s*\1(\d{1,6})", re.ASCII)
_CODE = re.compile(r"[^\s\d]*+\d\S*|[A-Z]{1,3}|\d{1,3}(\s\d{3})+")
_LONGEST_CODE = 2000
_WIDEST_RANGE = 100


def parents_by_code(codes: Collection[str]) -> dict[str, str]:
    """Each code's nearest ancestor among the codes, if it has one."""
    stands_for = {code.rstrip("."): code for code in codes}
    ancestors = _scheme(stands_for.keys())
    ranges = {code: _members(code) for code in stands_for}
    # A code that is listed wins over a range, and a narrow range over a wide one.
    for code in sorted(filter(ranges.get, ranges), key=lambda code: len(ranges[code])):
        for member in ranges[code]:
            stands_for.setdefault(member, stands_for[code])
    in_range = {m: stands_for[c] for c, members in ranges.items() for m in members if m in ranges}
    parents = {}
    for code in codes:
        bare = code.rstrip(".")
        above = () if ranges[bare] or len(bare) > _LONGEST_CODE else ancestors(bare)
        nearest = next((stands_for[prefix] for prefix in above if prefix in stands_for), None)
        if parent := in_range.get(bare, nearest):
            parents[code] = parent
    return parents


def are_codes(cells: Collection[str]) -> bool:
    """Nearly all are one word with a digit in it, or a few capitals."""
    return 10 * sum(bool(_CODE.fullmatch(cell)) for cell in cells) > 8 * len(cells)


def are_serial_numbers(codes: Collection[str]) -> bool:
    """1, 2, 3 or t1, t2, t3 and so on, where 12 is not under 1."""
    prefix = next(iter(codes), "").rstrip("0123456789")
    tails = [code.removeprefix(prefix) for code in codes if code.startswith(prefix)]
    if not all(tail.isdecimal() and len(tail) < 10 for tail in tails):
        return False
    numbers = set(map(int, tails))
    return len(numbers) == len(codes) and max(numbers) - min(numbers) < 1.2 * len(numbers)


def _members(code: str) -> list[str]:
    """31, 32 and 33 for 31-33."""
    match = _RANGE.fullmatch(code)
    if not match or len(match[2]) != len(match[3]):
        return []
    numbers = range(int(match[2]), int(match[3]) + 1)
    is_range = 1 < len(numbers) <= _WIDEST_RANGE
    return [f"{match[1]}{n:0{len(match[2])}}" for n in numbers] if is_range else []


def _scheme(codes: Collection[str]) -> Callable[[str], Iterable[str]]:
    """How to list the codes that might lie above a code, the nearest first."""
    if any("." in code for code in codes):
        return _prefixes if _are_decimal(codes) else _dotted_prefixes
    if len(set(map(len, codes))) > 1:
        return _prefixes
    # Codes of one length are padded with zeros, for one digit a level or for two.
    odd = sum(len(code.rstrip("0")) % 2 for code in codes)
    length = max(map(len, codes), default=0)
    step = 2 if length >= 6 and length % 2 == 0 and 4 * odd < len(codes) else 1
    return lambda code: _padded_prefixes(code, step)


def _are_decimal(codes: Collection[str]) -> bool:
    """Whether 01.11 lies under 01.1, as in NACE and ICD, or after 01.10, as in an outline."""
    split = [code.rpartition(".") for code in codes if "." in code]
    long = [(head, tail) for head, _, tail in split if 1 < len(tail) < 9 and tail.isdecimal()]
    if any("." in head for head, _, _ in split) or not long:
        return False
    extend = sum(f"{head}.{tail[:-1]}" in codes for head, tail in long)
    count_on = sum(f"{head}.{int(tail) - 1}" in codes for head, tail in long)
    past_nine = all(f"{head}.9" in codes for head, _ in long)
    return 2 * extend > len(long) and not (past_nine and count_on >= 0.8 * len(long))


def _prefixes(code: str) -> Iterator[str]:
    return (code[:end] for end in range(len(code) - 1, 0, -1))


def _dotted_prefixes(code: str) -> Iterator[str]:
    head = code
    while "." in head:
        head = head.rpartition(".")[0]
        yield head
    # MeSH's A01 lies under A.
    if letters := re.match(r"[^\W\d]+(?=\d)", head):
        yield letters[0]


def _padded_prefixes(code: str, step: int) -> Iterator[str]:
    """A long code's first two digits go together: 11000000 is not under 10000000."""
    for end in range(len(code) - step, 1 if len(code) > 4 else 0, -step):
        if (prefix := code[:end].ljust(len(code), "0")) != code:
            yield prefix
