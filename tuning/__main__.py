"""Fit blend's numbers again, show what each rule is worth, or record a release's figures."""

import argparse
import json
from pathlib import Path

from semkin.engine.measures.blend.parameters import FITTED, Parameters
from tuning.constraints import Constraint, constraints
from tuning.optimiser import improvements
from tuning.table import RANKING_STAGES, STAGES, Number, from_stage, save
from tuning.tasks import Task, ranking_tasks, tasks

RELEASED = Path(__file__).with_name("released.json")
SLACK = 0.002
"""A task that falls further than this below its released figure costs the fit the rest in full."""
BROKEN = 0.01
"""The cost of a broken constraint, beside how far it is broken."""


def _figures(tasks: list[Task], fit: Parameters) -> dict[str, float]:
    return {task.name: task.figure(fit) for task in tasks}


def _broken(constraints: list[Constraint], fit: Parameters) -> dict[str, float]:
    return {name: -found for name, margin in constraints if not (found := margin(fit)) >= 0}


def tune(
    tasks: list[Task], constraints: list[Constraint], numbers: list[Number], rounds: int, seed: int
) -> None:
    released, before, fit = json.loads(RELEASED.read_text()), _figures(tasks, FITTED), FITTED

    def objective(fit: Parameters) -> float:
        figures, broken = _figures(tasks, fit), _broken(constraints, fit)
        lost = sum(max(0, released.get(name, 0) - SLACK - now) for name, now in figures.items())
        return (
            sum(figures.values()) / len(tasks) - lost - sum(BROKEN + by for by in broken.values())
        )

    for number, fit in improvements(objective, FITTED, numbers, rounds, seed):
        print(f"{number.name}: {number.value:g} to {fit.values[number.name]:g}", flush=True)
    print(f"{'':24}released  before   after")
    for name, after in _figures(tasks, fit).items():
        print(f"{name:24}{released.get(name, float('nan')):8.4f}{before[name]:8.4f}{after:8.4f}")
    if broken := _broken(constraints, fit):
        raise SystemExit(f"Nothing was saved, as the fit breaks: {'; '.join(broken)}.")
    save(fit)


def ablate(tasks: list[Task], constraints: list[Constraint], numbers: list[Number]) -> None:
    """A tab-separated table of what each task loses, in thousandths, without each rule."""
    rules: dict[str, dict[str, float]] = {}
    for number in reversed(numbers):
        if number.off is not None:
            rules.setdefault(number.rule, {})[number.name] = number.off
    whole = _figures(tasks, FITTED)
    print("rule", "mean", *whole, "breaks", sep="\t")
    for rule, off in rules.items():
        fit = Parameters(FITTED.values | off)
        worth = [1000 * (whole[name] - figure) for name, figure in _figures(tasks, fit).items()]
        cells = (f"{cell:.1f}" for cell in [sum(worth) / len(worth), *worth])
        print(rule, *cells, "; ".join(_broken(constraints, fit)), sep="\t", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tuning", description=__doc__)
    parser.add_argument("command", choices=["tune", "ablate", "record"])
    parser.add_argument("names", nargs="*", help="only these numbers or rules")
    parser.add_argument(
        "--stage", choices=STAGES, default=STAGES[0], help="leave the slower stages before this one"
    )
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    numbers, names = from_stage(given.stage), set(given.names)
    if unknown := names - {name for number in numbers for name in (number.name, number.rule)}:
        parser.error(f"no such number or rule in these stages: {', '.join(sorted(unknown))}")
    numbers = [number for number in numbers if not names or names & {number.name, number.rule}]
    of_ranking = [number for number in numbers if number.stage in RANKING_STAGES]
    if of_ranking and of_ranking != numbers and given.command == "tune":
        # The ranking stands on tables that the other numbers shape, so it needs a new process.
        numbers, of_ranking = [number for number in numbers if number not in of_ranking], []
    own = [*ranking_tasks()] if of_ranking else []
    kept: list[Constraint] = []
    if of_ranking != numbers:
        own, kept = [*tasks(), *own], [*constraints()]
    if given.command == "tune":
        tune(own, kept, numbers, given.rounds, given.seed)
    elif given.command == "ablate":
        ablate(own, kept, numbers)
    else:
        figures = {name: round(now, 4) for name, now in _figures(own, FITTED).items()}
        RELEASED.write_text(json.dumps(json.loads(RELEASED.read_text()) | figures, indent=2) + "\n")


if __name__ == "__main__":
    main()
