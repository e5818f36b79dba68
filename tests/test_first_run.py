"""What spares a first run its time: kernels' caches and the second process."""

import subprocess
import sys
from typing import NamedTuple

import numpy as np
import pytest

from semkin.api import first_run
from semkin.engine.arrays.kernels import awaits_compiling, compile_ahead, inner, kernel
from semkin.engine.arrays.tables import Floats, Longs
from semkin.engine.measures.blend import precompile


def test_kernels_are_compiled_ahead_for_the_types_that_scoring_gives_them(wordnet):
    wordnet.compare("aardwolf.n.01", "A hyena eats insects.")  # An id has no stored profile.
    used = [list(kernel._compiled.signatures) for kernel in precompile.KERNELS]
    precompile.precompile()
    assert all(used)
    assert [kernel._compiled.signatures for kernel in precompile.KERNELS] == used


@inner
def _scaled(value, factors):
    return value * factors[0] + factors[1]


class _Line(NamedTuple):
    steps: Longs
    heights: Floats


@pytest.fixture
def kernel_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))


@pytest.mark.usefixtures("kernel_folder")
def test_a_kernel_is_cached_without_a_call_and_constants_share_one_version():
    @kernel
    def total(line: _Line, start: int) -> float:
        return line.heights[0] + _scaled(1, (2, 3)) + _scaled(4, (5, 6)) + _scaled(start, (7, 8))

    assert awaits_compiling(total)
    compile_ahead(total)
    assert not awaits_compiling(total)
    assert total(_Line(np.zeros(1, np.int64), np.full(1, 0.5)), 1) == 0.5 + 5 + 26 + 15
    assert len(total._compiled.signatures) == len(_scaled._compiled.signatures) == 1


def test_a_kernels_cache_follows_the_named_tuples_that_it_takes():
    def digest(*fields):
        def first(pair: NamedTuple("Pair", [(name, Longs) for name in fields])) -> int:
            return pair.left[0]

        return kernel(first)._digest

    assert digest("left", "right") == digest("left", "right") != digest("right", "left")


@pytest.mark.parametrize(
    ("is_first", "executable", "count"),
    [(True, sys.executable, 1), (False, sys.executable, 0), (True, "/usr/bin/uwsgi", 0)],
    ids=["first", "later", "embedded"],
)
def test_only_a_first_run_of_python_itself_starts_a_compiler(
    wordnet, monkeypatch, is_first, executable, count
):
    started, start = [], subprocess.Popen
    monkeypatch.setattr(precompile, "is_first_run", lambda: is_first)
    monkeypatch.setattr(sys, "executable", executable)
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: _noted(started, start(*a, **k)))
    first_run.compile_blend_meanwhile.__wrapped__()
    assert [compiler.wait(300) for compiler in started] == [0] * count


def _noted(started, process):
    started.append(process)
    return process
