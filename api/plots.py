"""Pictures of results, drawn with Matplotlib and no window."""

import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from semkin.api import Evaluation, MatchEvaluation
from semkin.engine.arrays.tables import Floats
from semkin.engine.errors import InputError
from semkin.engine.scoring.evaluation import curve_of
from semkin.engine.scoring.grading import SURE
from semkin.loaders.output import check_output, create_bytes

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_FORMATS = (".png", ".svg", ".pdf")
_MOST_LABELS = 60
_LONGEST_LABEL = 32
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # A dollar sign in a user's text is a dollar sign.
    "axes.spines.top": False,
    "axes.spines.right": False,
    "font.size": 9,
}


def check_plot(path: Path, inputs: Sequence[Path | None]) -> None:
    """Refuse a bad name before the work is done, not after."""
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"{path} names no kind of picture. End it with {', '.join(_FORMATS)}.")
    check_output(path, inputs)


@contextmanager
def _drawing(path: Path, width: float, height: float) -> Iterator["Figure"]:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure = Figure((width, height), dpi=150, layout="constrained")
        yield figure
        with create_bytes(path) as file:
            figure.savefig(file, format=path.suffix[1:].lower())


def plot_evaluations(results: Sequence[Evaluation], path: Path) -> None:
    """A panel a measure: scores against ratings or, for labels, figures against the threshold."""
    columns = len(results) if len(results) <= 3 else math.ceil(math.sqrt(len(results)))
    rows = math.ceil(len(results) / columns)
    with _drawing(path, 4.6 * columns, 3.8 * rows) as figure:
        for place, result in enumerate(results, 1):
            axes = figure.add_subplot(rows, columns, place)
            is_rated = result.threshold is None
            (_draw_scatter if is_rated else _draw_curves)(axes, result)
            names = {"pearson": "Pearson", "spearman": "Spearman"}
            names = names if is_rated else {"accuracy": "accuracy", "f1": "F1"}
            shown = [f"{names[n]} {result.figures[n]:.3f}" for n in names if n in result.intervals]
            axes.set_title(f"{result.measure}: {', '.join([*shown, f'{result.pairs:,} pairs'])}")
            axes.title.set_fontsize(10)


def _draw_scatter(axes: "Axes", result: Evaluation) -> None:
    ratings, scores = result.ratings, result.scores
    opacity = float(np.clip(12 / math.sqrt(result.pairs), 0.03, 0.8))
    axes.scatter(ratings, scores, 12, alpha=opacity, linewidths=0, rasterized=result.pairs > 5000)
    if (bins := min(10, result.pairs // 10)) > 1:
        edges = np.quantile(ratings, np.linspace(0, 1, bins + 1)[1:-1])
        _, places, counts = np.unique(
            edges.searchsorted(ratings), return_inverse=True, return_counts=True
        )
        means = (np.bincount(places, values) / counts for values in (ratings, scores))
        axes.plot(*means, "o-", color="C1", markersize=3, label="mean score")
        axes.legend(loc="lower right")
    top = max(1, scores.max())
    axes.set(xlabel="rating", ylabel="score", ylim=(-0.03 * top, 1.03 * top))


def _draw_curves(axes: "Axes", result: Evaluation) -> None:
    curve = curve_of(result.scores, result.ratings)
    thresholds = np.append(0, curve.thresholds)
    for name in ("precision", "recall", "accuracy"):
        values = getattr(curve, name)
        axes.step(thresholds, np.append(values[0], values), where="pre", label=name)
    label = f"threshold {result.threshold:.3f}"
    axes.axvline(result.threshold or 0, color="0.4", linestyle=":", label=label)
    axes.set(xlabel="threshold", ylim=(-0.02, 1.02))
    axes.legend(loc="lower left")


def plot_match(result: MatchEvaluation, path: Path) -> None:
    """Precision against coverage, as ever less confident matches are kept."""
    curve = curve_of(result.confidences, result.are_right.astype(float))
    ordered = np.sort(result.confidences.round(12))
    coverage = (len(ordered) - ordered.searchsorted(curve.thresholds)) / result.rows
    with _drawing(path, 4.6, 3.8) as figure:
        axes = figure.add_subplot()
        axes.plot(coverage, curve.precision)
        chosen = {"coverage": result.coverage, "precision": result.precision}
        for least, point in {SURE: result.sure, result.threshold: chosen}.items():
            if (precision := point["precision"]) is not None:
                axes.plot(
                    point["coverage"] or 0, precision, "o", label=f"confidence from {least:.2f}"
                )
        axes.set(xlabel="coverage", ylabel="precision", xlim=(0, 1.02), ylim=(0, 1.02))
        axes.set_title(f"{result.rows:,} rows")
        if axes.get_legend_handles_labels()[0]:
            axes.legend(loc="lower left")


def plot_matrix(
    scores: Floats, rows: Sequence[str], columns: Sequence[str], title: str, path: Path
) -> None:
    """A heat map, with rows and columns ordered so that those alike are neighbours."""
    from scipy.cluster.hierarchy import dendrogram, leaves_list

    is_square = rows == columns
    trees = [_tree_of(scores, is_square)]
    trees.append(trees[0] if is_square else _tree_of(scores.T, False))
    down, across = (np.arange(1) if tree is None else leaves_list(tree) for tree in trees)
    sizes = (len(side) if len(side) <= _MOST_LABELS else 20 for side in (columns, rows))
    width, height = (4.5 + 0.15 * size for size in sizes)
    with _drawing(path, width + 1, height) as figure:
        panels = figure.subplot_mosaic(".t;lm", width_ratios=(1, 7), height_ratios=(1, 7))
        heat = panels["m"]
        ordered, top = scores[np.ix_(down, across)], max(1, scores.max())
        image = heat.imshow(ordered, "viridis", aspect="auto", vmin=0, vmax=top)
        heat.yaxis.tick_right()
        for labels, order, axis, tree, panel, side in (
            (rows, down, heat.yaxis, trees[0], panels["l"], "left"),
            (columns, across, heat.xaxis, trees[1], panels["t"], "top"),
        ):
            axis.set_ticks([])
            panel.set_axis_off()
            if len(labels) <= _MOST_LABELS:
                names = [_short(labels[place]) for place in order.tolist()]
                axis.set_ticks(range(len(names)), names, rotation=90 * (side == "top"))
            if len(labels) <= 5 * _MOST_LABELS and tree is not None and tree[-1, 2] > 0:
                style = {"no_labels": True, "link_color_func": lambda _: "0.4"}
                dendrogram(tree, orientation=side, ax=panel, **style)
                panel.collections[0].set_linewidth(0.8)
        panels["l"].invert_yaxis()
        figure.colorbar(image, ax=heat, shrink=0.6, label="score")
        figure.suptitle(title)


def _tree_of(scores: Floats, is_square: bool) -> Any:
    """Average linkage: by the items' own scores or, between two lists, by their rows of scores."""
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import pdist, squareform

    if len(scores) < 2:
        return None
    if is_square:
        distances = squareform(scores.max() - (scores + scores.T) / 2, checks=False)
    else:
        distances = pdist(scores)
    return linkage(distances, "average", optimal_ordering=len(scores) <= 5 * _MOST_LABELS)


def _short(label: str) -> str:
    text = " ".join("".join(c if c.isprintable() else " " for c in label[:200]).split())
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"
