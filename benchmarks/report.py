"""Rows of results as a Markdown table."""

from importlib import import_module

from benchmarks.harness import Row


def figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def line(row: Row) -> str:
    peer = "" if row.peer_value is None else f"{row.peer} {figure(row.peer_value)}"
    ratio = "" if row.ratio is None else f"{figure(row.ratio)}×"
    target = ""
    if row.target is not None:
        bound = "≥" if ratio or row.better == "higher" else "≤"
        target = f"{bound} {figure(row.target)}{ratio[-1:]}: {'met' if row.met else '**missed**'}"
    return f"| {row.job} | {figure(row.value)} {row.unit} | {peer} | {ratio} | {target} |"


def show(name: str) -> None:
    print(f"\n### {name}\n\n| Job | Semkin | Peer | Times better | Target |\n|---|---|---|---|---|")
    for row in import_module(f"benchmarks.{name}").run():
        print(line(row), flush=True)
