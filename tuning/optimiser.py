"""Coordinate search. A number moves only for a gain that is too large to be noise."""

import random
from collections.abc import Callable, Iterator, Sequence

from semkin.engine.measures.blend.parameters import Parameters
from tuning.table import STAGES, Number

LEAST_GAIN = 3e-4
"""What each step must add to the objective. One lucky query in one task adds about half of it."""
STEP_OF_RANGE, STEP_OF_VALUE = 0.12, 0.35


def improvements(
    objective: Callable[[Parameters], float], fit: Parameters, numbers: Sequence[Number],
    rounds: int, seed: int,
) -> Iterator[tuple[Number, Parameters]]:  # fmt: skip
    """Each step that is taken, and the parameters after it. Each round takes smaller steps."""
    chance, best = random.Random(seed), objective(fit)
    for done in range(rounds):
        shuffled = chance.sample(numbers, len(numbers))
        # Stage by stage, so that the earlier stages' tables are made once.
        for number in sorted(shuffled, key=lambda number: STAGES.index(number.stage)):
            start = fit
            for direction in chance.sample((-1, 1), 2):
                while trial := _stepped(fit, number, direction / 2**done):
                    if not (found := objective(trial)) > best + LEAST_GAIN / 3**done:
                        break
                    fit, best = trial, found
                    yield number, fit
                if fit is not start:
                    break


def _stepped(fit: Parameters, number: Number, size: float) -> Parameters | None:
    value, step = fit.values[number.name], STEP_OF_RANGE * (number.high - number.low)
    step = min(step, max(STEP_OF_VALUE * value, step / 20))
    moved = min(number.high, max(number.low, float(f"{value + size * step:.3g}")))
    return None if moved == value else Parameters(fit.values | {number.name: moved})
