"""Search a collection for many queries at once."""

from collections.abc import Sequence

from semkin.engine.arrays.threads import in_threads
from semkin.engine.data.inputs import Input
from semkin.engine.progress import track
from semkin.engine.search.ranking import Index, Wanted, ranked

_QUERIES_A_STEP = 64


def ranked_for_each(
    index: Index, queries: Sequence[Input], wanted: Wanted, threads: int
) -> list[list[tuple[int, float]]]:
    def answer(query: Input) -> list[tuple[int, float]]:
        return ranked(index, query, wanted)

    if len(queries) == 1:
        return [answer(queries[0])]
    starts = track(range(0, len(queries), _QUERIES_A_STEP), "Searching", every=1)
    steps = (queries[start : start + _QUERIES_A_STEP] for start in starts)
    return [found for step in steps for found in in_threads(answer, step, threads)]
