"""The ways in: Python, the command line and HTTP."""

from semkin.api.facade import Semkin
from semkin.engine.errors import (
    ConflictError,
    InputError,
    LimitError,
    NotFoundError,
    SemkinError,
    StoreError,
)

__all__ = [
    "ConflictError",
    "InputError",
    "LimitError",
    "NotFoundError",
    "Semkin",
    "SemkinError",
    "StoreError",
]
