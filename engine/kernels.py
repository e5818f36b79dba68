"""Decorators that compile with Numba on first use, so that importing Semkin stays quick.

Numba notices a change to a kernel's own file only. After editing a function that kernels in other
files call, delete the `__pycache__` folders.
"""

from collections.abc import Callable
from functools import cached_property, update_wrapper
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


class _Deferred:
    def __init__(self, function: Callable[..., Any], **options: bool) -> None:
        self._function = function
        self._options = options
        update_wrapper(self, function)

    @cached_property
    def _compiled(self) -> Any:
        import numba

        return numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **self._options)(
            self._function
        )

    @property
    def _numba_type_(self) -> Any:
        """Lets one compiled function call another."""
        return self._compiled._numba_type_

    def __call__(self, *arguments: Any) -> Any:
        return self._compiled(*arguments)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    return cast(Function, _Deferred(function, cache=True))


def inner(function: Function) -> Function:
    """Compile a function that only kernels call, and that neither makes nor returns an array.

    It is inlined and counts no references, which would cost more than a small function's work.
    """
    return cast(
        Function, _Deferred(function, _nrt=False, forceinline=True, no_cpython_wrapper=True)
    )
