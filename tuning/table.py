"""The table of `blend`'s numbers, with all that fitting needs to know of each."""

from typing import NamedTuple

from semkin.engine.measures.blend.parameters import TABLE, Parameters

STAGES = "graph", "profiles", "contexts", "words", "scoring", "weights", "ranking"
"""A change to a number spoils what its own stage and the later ones have worked out."""
RANKING_STAGES = STAGES[-2:]
"""These bear only on search, and are fitted after the others, to tasks of their own."""


class Number(NamedTuple):
    name: str
    value: float
    low: float
    high: float
    off: float | None
    """The value that switches its rule off, if it has a part in that."""
    rule: str
    stage: str
    meaning: str


def _number(line: str) -> Number:
    name, value, low, high, off, *words = line.split("\t")
    return Number(name, float(value), float(low), float(high), float(off) if off else None, *words)


NUMBERS = [*map(_number, TABLE.read_text("utf-8").splitlines()[1:])]


def from_stage(stage: str) -> list[Number]:
    return [number for number in NUMBERS if number.stage in STAGES[STAGES.index(stage) :]]


def values_in(fit: Parameters, *stages: str) -> tuple[float, ...]:
    return tuple(fit.values[number.name] for number in NUMBERS if number.stage in stages)


def save(fit: Parameters) -> None:
    header, *rows = (line.split("\t") for line in TABLE.read_text("utf-8").splitlines())
    rows = [[name, f"{fit.values[name]:g}", *rest] for name, _, *rest in rows]
    TABLE.write_text("".join("\t".join(row) + "\n" for row in [header, *rows]), "utf-8")
