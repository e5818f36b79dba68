"""Whether a graph's edges lead up to parents or down to children."""

import re
from collections.abc import Sequence

from semkin.engine.errors import InputError
from semkin.engine.messages import Option
from semkin.loaders.ontologies.common.collector import Place
from semkin.loaders.ontologies.common.options import Direction
from semkin.loaders.tables.reader import column_key

_UPWARDS = re.compile(
    r"(is)?(sub|child|part|kind|type|instance|member).*of|isan?|sco|.*broader.*|hasparent"
    r"|belongsto|reportsto"
)
_DOWNWARDS = re.compile(r"(is)?(super|parent).*of|.*narrower.*|has(sub|child|part).*|contains")


def guess_direction(
    edges: Sequence[tuple[str, str]], place: Place, name: str = "", margin: int = 1
) -> Direction:
    """By the edges' name, or else by shape: leaves outnumber roots, at least `margin` to one."""
    if _UPWARDS.fullmatch(column_key(name)):
        return "up"
    if _DOWNWARDS.fullmatch(column_key(name)):
        return "down"
    sources, targets = map(set, zip(*edges, strict=True))
    starts, ends = len(sources - targets), len(targets - sources)
    if starts == ends or max(starts, ends) < margin * min(starts, ends):
        question = f"{place}: does {name or 'an edge'} lead from child to parent? If so, give "
        up, down = Option("direction", "up"), Option("direction", "down")
        raise InputError(question, up, "; if from parent to child, ", down, ".")
    return "up" if starts > ends else "down"
