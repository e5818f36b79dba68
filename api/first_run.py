"""Numba compiles on one core, so a first run shares that work with a second process."""

import atexit
import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Thread

from semkin.engine.measures.blend import precompile


@cache
def compile_blend_meanwhile() -> None:
    """Nothing waits for the other process: a kernel that it has not cached yet is compiled here."""
    is_embedded = not Path(sys.executable or "").name.startswith("python")
    if is_embedded or not precompile.is_first_run():
        return
    from subprocess import DEVNULL, Popen

    with suppress(OSError):
        compiler = Popen(
            [sys.executable, "-P", "-m", precompile.__name__],
            stdin=DEVNULL,
            stdout=DEVNULL,
            stderr=DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        )
        atexit.register(compiler.kill)
        Thread(target=compiler.wait, daemon=True).start()
