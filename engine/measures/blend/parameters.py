"""`blend`'s fitted numbers. They are data, in parameters.tsv, which `make tune` rewrites."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

TABLE = Path(__file__).with_suffix(".tsv")


class Parameters:
    """Each number is an attribute. Kernels take `array`, whose one record has the same ones."""

    def __init__(self, values: Mapping[str, float]) -> None:
        self.values = dict(values)
        self.array = np.array([tuple(values.values())], [(name, np.float64) for name in values])

    def __getattr__(self, name: str) -> float:
        if name not in vars(self).get("values", ()):
            raise AttributeError(name)
        return self.values[name]


_ROWS = [line.split("\t") for line in TABLE.read_text("utf-8").splitlines()[1:]]
FITTED = Parameters({name: float(value) for name, value, *_ in _ROWS})
