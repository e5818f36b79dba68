"""Results as Markdown tables, and their places in the manual."""

import re
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path

from benchmarks.harness import Row

DOCS = Path(__file__).parent.parent / "docs"


def figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def table_of(rows: Iterable[Row]) -> Iterator[str]:
    yield "| Job | Semkin | Peer | Times better | Target |\n|---|---|---|---|---|"
    for row in rows:
        peer = "" if row.peer_value is None else f"{row.peer}: {figure(row.peer_value)}"
        ratio = "" if row.ratio is None else f"{figure(row.ratio)}×"
        target = ""
        if row.target is not None:
            bound = "≥" if ratio or row.better == "higher" else "≤"
            target = f"{bound} {figure(row.target)}{ratio[-1:]}: "
            target += "met" if row.met else "**missed**"
        yield f"| {row.job} | {figure(row.value)} {row.unit} | {peer} | {ratio} | {target} |"


def put_table(path: Path, name: str, lines: Iterable[str]) -> None:
    """Print a table as it comes, and put it in a page, from `<!-- name -->` to `<!-- end -->`."""
    drawn = ""
    for line in lines:
        print(line, flush=True)
        drawn += f"{line}\n"
    print()
    place = rf"(<!-- {name} -->\n).*?(<!-- end -->)"
    text, found = re.subn(
        place, lambda old: f"{old[1]}\n{drawn}\n{old[2]}", path.read_text("utf-8"), flags=re.S
    )
    if found != 1:
        raise SystemExit(f"{path} needs one place for the table {name!r}.")
    path.write_text(text, "utf-8")


def show(name: str) -> None:
    module = import_module(f"benchmarks.{name}")
    print(f"### {name}\n")
    put_table(DOCS / "performance.md", name, getattr(module, "table_of", table_of)(module.run()))
