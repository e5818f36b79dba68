"""Decorators that compile with Numba on first use, so that importing Semkin stays quick.

Four things here are outside Numba's documented interface, which is why its version is capped.
Each buys over a tenth on a benchmark: `_nrt` on batches, `Callee` and leaving out wrappers on the
first run, and `monomorphic_kernel` on single calls.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, cached_property, update_wrapper
from itertools import starmap
from pathlib import Path
from types import CodeType
from typing import Any, TypeVar, cast, get_args

import numpy as np
from xxhash import xxh3_64_hexdigest

Function = TypeVar("Function", bound=Callable[..., Any])

long = cast(Callable[[Any], int], np.int64)
"""Numba compiles a function anew for each type of integer. This evens them."""


_OUTLINED = {"_nrt": False, "forceinline": False, "no_cpython_wrapper": True}
_INLINED = {**_OUTLINED, "forceinline": True}


def prefetch(array: Any, index: int) -> None:
    """In a kernel, start to fetch an item, so that waits for memory overlap."""


@cache
def _numba() -> Any:
    """Numba, taught to call `prefetch` and functions that are not yet compiled."""
    import numba
    from llvmlite import ir
    from numba import types
    from numba.extending import intrinsic, models, overload, register_model, typeof_impl

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        array = context.make_array(signature.args[0])(context, builder, arguments[0])
        address = builder.gep(array.data, [arguments[1]])
        address = builder.bitcast(address, ir.IntType(8).as_pointer())
        hints = [ir.IntType(32)(hint) for hint in (0, 3, 1)]  # Read, keep close, data.
        kind = ir.FunctionType(ir.VoidType(), [value.type for value in (address, *hints)])
        fetch = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(fetch, [address, *hints])

    fetch = intrinsic(lambda _, array, index: (numba.void(array, numba.intp), emit))
    overload(prefetch, jit_options=_INLINED)(
        lambda array, index: lambda array, index: fetch(array, index)
    )

    def plain(kind: Any) -> Any:
        if isinstance(kind, types.BaseAnonymousTuple):
            return types.Tuple([plain(member) for member in kind])
        return types.unliteral(kind)

    class Callee(types.Dispatcher):  # type: ignore[misc]
        """Is compiled once for all constants of a type. LLVM folds them when it inlines."""

        def get_call_type(self, context: Any, arguments: Any, named: Any) -> Any:
            return super().get_call_type(context, tuple(map(plain, arguments)), named)

    register_model(Callee)(models.OpaqueModel)
    typeof_impl.register(_Deferred)(lambda deferred, _: Callee(deferred._compiled))
    return numba


@cache
def _layout(kind: Any) -> str:
    """The named tuples in a type. Numba's cache fails if one has moved, and overlooks new names."""
    if not hasattr(kind, "_fields"):
        return "".join(map(_layout, get_args(kind)))
    fields = (name + _layout(field) for name, field in kind.__annotations__.items())
    return f"{kind.__module__}.{kind.__name__}({' '.join(fields)})"


class _Deferred:
    def __init__(self, function: Any, cache: bool, **options: bool) -> None:
        self._function = function
        self._cache = cache
        self._options = options
        update_wrapper(self, function)

    @cached_property
    def _compiled(self) -> Any:
        options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
        compiled = _numba().njit(**options, **self._options)(self._function)
        if self._cache:
            # Numba watches only a kernel's own file, but it names the cache after the function.
            self._function.__qualname__ += f"_{self._digest}"
            with suppress(RuntimeError):  # No folder is writable.
                compiled.enable_caching()
        return compiled

    @cached_property
    def _digest(self) -> str:
        """Changes with any function, constant or type that is compiled in."""
        layouts = " ".join(map(_layout, self._function.__annotations__.values())).encode()
        parts = self._parts(self._function.__code__)
        return xxh3_64_hexdigest(b"\0".join([layouts, repr(self._options).encode(), *parts]))

    def _parts(self, code: CodeType) -> Iterator[bytes]:
        yield code.co_code + " ".join(code.co_names).encode()
        for used in (*code.co_consts, *map(self._function.__globals__.get, code.co_names)):
            if isinstance(used, CodeType):
                yield from self._parts(used)
            elif isinstance(used, _Deferred) and used is not self:
                yield used._digest.encode()
            elif isinstance(used, np.ndarray | np.generic):
                yield used.tobytes()
            elif isinstance(used, int | float | tuple):
                yield repr(used).encode()
            elif isinstance(used, np.dtype):
                yield repr(used.descr).encode()
            elif isinstance(used, type):
                yield _layout(used).encode()

    def __call__(self, *arguments: Any) -> Any:
        return self._compiled(*arguments)


class _Monomorphic(_Deferred):
    _entry: Any = None

    def __call__(self, *arguments: Any) -> Any:
        if self._entry is None:
            self._entry = self._compiled.compile(tuple(map(_numba().typeof, arguments)))
        return self._entry(*arguments)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    return cast(Function, _Deferred(function, cache=True))


def monomorphic_kernel(function: Function) -> Function:
    """A kernel that is only ever given contiguous arrays of the same types.

    Only its first call looks at them, which for one short text takes longer than the work.
    """
    return cast(Function, _Monomorphic(function, cache=True))


def inner(function: Function) -> Function:
    """Compile a function that only kernels call, and that neither makes nor returns an array.

    It is inlined and counts no references, which would cost more than a small function's work.
    """
    return cast(Function, _Deferred(function, cache=False, **_INLINED))


def outlined(function: Function) -> Function:
    """As `inner`, for a large function that is called from many places, but seldom.

    A copy in each of those places would take seconds to compile, and save nothing.
    """
    return cast(Function, _Deferred(function, cache=False, **_OUTLINED))


def awaits_compiling(function: Callable[..., Any]) -> bool:
    """Whether a kernel's cache is empty, and another process could fill it."""
    deferred = cast(_Deferred, function)
    folder = deferred._compiled.stats.cache_path
    return folder is not None and not any(Path(folder).glob(f"*_{deferred._digest}-*"))


def compile_ahead(function: Callable[..., Any], **examples: object) -> None:
    """Compile a kernel without calling it.

    Its annotations give the types, except of the arguments and fields that `examples` names.
    """

    def blank(name: str, kind: Any) -> Any:
        if name in examples:
            return examples[name]
        if hasattr(kind, "_fields"):
            return kind(*starmap(blank, kind.__annotations__.items()))
        return kind() if kind in (int, float) else np.empty(0, *get_args(get_args(kind)[1]))

    arguments = [
        blank(*given) for given in function.__annotations__.items() if given[0] != "return"
    ]
    cast(_Deferred, function)._compiled.compile(tuple(map(_numba().typeof, arguments)))
