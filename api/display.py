"""Progress bars and notices, on stderr."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TYPE_CHECKING

from semkin.engine.progress import is_heard, reporting_to

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID


def announce(notice: str) -> None:
    print(notice, file=sys.stderr, flush=True)


@contextmanager
def showing_progress() -> Iterator[None]:
    """Draw a bar for whatever reports progress, on a terminal, unless someone else listens."""
    if is_heard() or not sys.stderr.isatty():
        yield
        return
    with ExitStack() as stack:

        @cache
        def bars() -> "Progress":
            from rich.console import Console
            from rich.progress import Progress, TextColumn

            label = TextColumn("{task.description}", markup=False)
            columns = (label, *Progress.get_default_columns()[1:])
            console = Console(stderr=True)
            return stack.enter_context(
                Progress(*columns, console=console, transient=True, redirect_stdout=False)
            )

        shown: dict[str, TaskID] = {}

        def draw(stage: str, done: int, total: int | None) -> None:
            if stage not in shown:
                while shown:
                    bars().remove_task(shown.popitem()[1])
                shown[stage] = bars().add_task(stage, total=total)
            bars().update(shown[stage], completed=done, total=total)

        with reporting_to(draw):
            yield
