"""The command line. Each module adds its commands when it is imported."""

import gc
import os
import sys
from collections.abc import Sequence

import typer

from semkin.api.cli import (  # noqa: F401
    aligning,
    annotating,
    collections,
    comparing,
    corpora,
    datasets,
    evaluating,
    matching,
    matrices,
    ontologies,
    searching,
    serving,
)
from semkin.api.cli.base import app
from semkin.api.cli.wording import in_flags
from semkin.api.display import announce
from semkin.engine.errors import SemkinError
from semkin.engine.messages import worded

_MISTAKE, _INTERRUPTED, _PIPE_CLOSED = 2, 130, 141


def run(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit code. Whatever a user can fix gets one line."""
    try:
        code = app(arguments, "semkin", standalone_mode=False)
        sys.stdout.flush()
    except (SemkinError, typer.TyperException) as error:
        if isinstance(error, SemkinError):
            message = worded(error.message, in_flags)
        else:
            message = error.format_message()
        is_help = message.startswith("Usage:")
        announce(message if is_help else f"Error: {' '.join(message.split())}")
        return _MISTAKE
    except (KeyboardInterrupt, typer.Abort):
        return _INTERRUPTED
    except SystemExit as exit:
        if not isinstance(exit.__context__, BrokenPipeError):  # Typer makes that an exit.
            raise
        return _PIPE_CLOSED
    except BrokenPipeError:
        _silence_stdout()
        return _PIPE_CLOSED
    except OSError as error:
        _silence_stdout()
        announce(
            f"Error: {error.filename or 'Cannot write the output'}: {error.strerror or error}."
        )
        return _MISTAKE
    return int(code or 0)


def _silence_stdout() -> None:
    """Python would try the failed write again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


def main() -> None:
    # Results are UTF-8 wherever they go, so that a redirected table loses no character.
    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    # Importing Numba makes a million lasting objects; collecting among them only costs time.
    gc.set_threshold(200_000)
    code = run()
    gc.freeze()
    sys.exit(code)
