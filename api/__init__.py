"""The ways in: Python, the command line and HTTP."""

from semkin.api.facade import Semkin
from semkin.engine.errors import SemkinError

__all__ = ["Semkin", "SemkinError"]
