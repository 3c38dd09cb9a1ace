"""Every plot, of reports and of the page alike. Sizes are those of a journal's column."""

import io
import textwrap
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from gek.model.arrays import Floats
from gek.studies.measures import Estimate

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

INK, FILL, GREY = "#1f5673", "#cfe3ee", "#8a969e"
FORMATS = {"pdf": {"CreationDate": None}, "png": {"Software": None}, "svg": {"Date": None}}
_MOST_LINES = 300


def new_axes(width: float = 5, height: float = 3.4) -> "Axes":
    import matplotlib
    from matplotlib.figure import Figure

    # Users' words are no formulas, and journals take no Type 3 fonts.
    matplotlib.rcParams.update(
        {"text.parse_math": False, "pdf.fonttype": 42, "svg.hashsalt": "gek"}
    )
    axes = Figure(figsize=(width, height), layout="constrained").subplots()
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def figure_of(axes: "Axes") -> "Figure":
    figure: Any = axes.figure
    return figure  # type: ignore[no-any-return]


def saved(figure: "Figure", format: str, dpi: int = 300) -> bytes:
    figure.savefig(output := io.BytesIO(), format=format, dpi=dpi, metadata=FORMATS[format])
    return output.getvalue()


def wrapped(text: str, width: int = 14) -> str:
    return textwrap.fill(text.replace("_", " "), width, max_lines=3, placeholder="...")


def boxes(columns: Mapping[str, Floats], label: str) -> "Figure":
    """An unbounded value is counted under its condition's name."""
    axes, labels = new_axes(), []
    finite = [values[np.isfinite(values)] for values in columns.values()]
    for (name, values), shown in zip(columns.items(), finite, strict=True):
        unbounded = np.isposinf(values).sum()
        labels.append(
            f"{name}\nn = {len(shown)}" + (f", and {unbounded} above" if unbounded else "")
        )
    style = {"boxprops": {"facecolor": FILL}, "medianprops": {"color": INK, "linewidth": 2}}
    axes.boxplot(finite, tick_labels=labels, patch_artist=True, widths=0.5, **style)  # type: ignore[arg-type]
    axes.set_ylabel(label)
    return figure_of(axes)


def scatter(columns: Mapping[str, Floats]) -> "Figure":
    axes, ((x_name, x), (y_name, y)) = new_axes(), columns.items()
    axes.scatter(x, y, s=10, color=INK, alpha=0.4, linewidths=0, rasterized=len(x) > 5_000)
    axes.set(xlabel=x_name, ylabel=y_name)
    return figure_of(axes)


def by_condition(names: Sequence[str], means: Floats, label: str) -> "Figure":
    """A thin line for each item (rows), and the means with their 95% t intervals."""
    from scipy import stats

    axes, places = new_axes(max(3.4, 1.1 * len(names) + 1)), np.arange(len(names))
    axes.plot(places, means[:_MOST_LINES].T, color=GREY, alpha=0.3, lw=0.6, marker=".", ms=3)
    for at, values in enumerate(column[np.isfinite(column)] for column in means.T):
        if len(values):
            reach = (
                stats.t.ppf(0.975, len(values) - 1) * stats.sem(values) if len(values) > 1 else 0
            )
            axes.errorbar(at, values.mean(), reach, fmt="o", color=INK, capsize=4, zorder=3)
    axes.set_xticks(places, list(map(wrapped, names)))
    axes.set(ylabel=label, xlim=(-0.5, len(names) - 0.5))
    return figure_of(axes)


def effects(estimates: Sequence[Estimate], measure: str) -> "Figure":
    """Each predictor's coefficient beyond the controls, with its interval."""
    axes = new_axes(5, 0.9 + 0.35 * len(estimates))
    values, low, high = (
        np.array([(one.value, one.low, one.high) for one in estimates]).reshape(-1, 3).T
    )
    axes.axvline(0, color=GREY, lw=0.8)
    axes.errorbar(
        values,
        range(len(values)),
        xerr=[values - low, high - values],
        fmt="o",
        color=INK,
        capsize=3,
    )
    names = [one.name.partition(",")[0] + one.analysis.removeprefix(measure) for one in estimates]
    axes.set_yticks(range(len(names)), names)
    axes.set(xlabel=f"{wrapped(measure, 30)} per SD", ylim=(len(names) - 0.5, -0.5))
    return figure_of(axes)
