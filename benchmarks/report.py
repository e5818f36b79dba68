"""Results as Markdown tables, and their places in the manual."""

import re
from collections.abc import Iterable, Iterator
from importlib import import_module
from itertools import tee
from pathlib import Path

from benchmarks.harness import Row

DOCS = Path(__file__).parent.parent / "docs"


class Aside(str):
    """A line of a table that is printed, but left out of the manual."""


def figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _peer(row: Row) -> str:
    return "" if row.peer_value is None else f"{row.peer}: {figure(row.peer_value)}"


def table_of(rows: Iterable[Row]) -> Iterator[str]:
    yield "| Job | Semkin | Peer | Times better | Target |\n|---|---|---|---|---|"
    for row in rows:
        ratio = "" if row.ratio is None else f"{figure(row.ratio)}×"
        target = ""
        if row.target is not None:
            bound = "≥" if ratio or row.better == "higher" else "≤"
            target = f"{bound} {figure(row.target)}{ratio[-1:]}: "
            target += "met" if row.met else "**missed**"
        yield f"| {row.job} | {figure(row.value)} {row.unit} | {_peer(row)} | {ratio} | {target} |"


def excerpt_of(rows: Iterable[Row]) -> Iterator[str]:
    """The rows that are marked for the manual, which has no use for targets."""
    yield "| Job | Semkin | Peer |\n|---|---|---|"
    for row in rows:
        if row.in_manual:
            yield f"| {row.job} | {figure(row.value)} {row.unit} | {_peer(row)} |"


def echo(lines: Iterable[str]) -> list[str]:
    """Print a table as it comes."""
    printed = []
    for line in lines:
        print(line, flush=True)
        printed.append(line)
    print()
    return printed


def _write(path: Path, name: str, lines: Iterable[str]) -> None:
    """Put a table in a page, from `<!-- name -->` to `<!-- end -->`."""
    drawn = "".join(f"{line}\n" for line in lines)
    place = rf"(<!-- {name} -->\n).*?(<!-- end -->)"
    text, found = re.subn(
        place, lambda old: f"{old[1]}\n{drawn}\n{old[2]}", path.read_text("utf-8"), flags=re.S
    )
    if found != 1:
        raise SystemExit(f"{path} needs one place for the table {name!r}.")
    path.write_text(text, "utf-8")


def put_table(name: str, lines: Iterable[str]) -> None:
    """Print a table of quality, and put all but its asides in the manual."""
    _write(DOCS / "quality.md", name, (line for line in echo(lines) if not isinstance(line, Aside)))


def show(name: str) -> None:
    """Run a benchmark of speed. One whose results are not `Row`s draws its own two tables."""
    module = import_module(f"benchmarks.{name}")
    print(f"### {name}\n")
    printed, kept = tee(module.run())
    echo(getattr(module, "table_of", table_of)(printed))
    _write(DOCS / "performance.md", name, getattr(module, "excerpt_of", excerpt_of)(kept))
