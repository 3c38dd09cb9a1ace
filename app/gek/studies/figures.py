"""Every plot, of reports and of the page alike. Sizes are those of a journal's column."""

import io
import textwrap
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from gek.model.arrays import Floats
from gek.studies.measures import Estimate

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

INK, SECOND, FILL, GREY = "#1f5673", "#c9711a", "#cfe3ee", "#8a969e"
FORMATS = {"pdf": {"CreationDate": None}, "png": {"Software": None}, "svg": {"Date": None}}
_MOST_LINES = 300


def new_axes(width: float = 5, height: float = 3.4) -> Axes:
    import matplotlib
    from matplotlib.figure import Figure

    # Users' words are no formulas, and journals take no Type 3 fonts.
    matplotlib.rcParams.update(
        {"text.parse_math": False, "pdf.fonttype": 42, "svg.hashsalt": "gek"}
    )
    axes = Figure(figsize=(width, height), layout="constrained").subplots()
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def figure_of(axes: Axes) -> Figure:
    figure: Any = axes.figure
    return figure  # type: ignore[no-any-return]


def saved(figure: Figure, format: str, dpi: int = 300) -> bytes:
    figure.savefig(output := io.BytesIO(), format=format, dpi=dpi, metadata=FORMATS[format])
    return output.getvalue()


def wrapped(text: str, width: int = 11) -> str:
    return textwrap.fill(text.replace("_", " "), width, max_lines=3, placeholder="...")


def boxes(columns: Mapping[str, Floats], label: str) -> Figure:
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


def scatter(columns: Mapping[str, Floats], has_diagonal: bool = False) -> Figure:
    axes, ((x_name, x), (y_name, y)) = new_axes(), columns.items()
    axes.scatter(x, y, s=10, color=INK, alpha=0.4, linewidths=0, rasterized=len(x) > 5_000)
    if has_diagonal:
        axes.axline((middle := float(np.nanmean(x)), middle), slope=1, color=GREY, ls="dotted")
    axes.set(xlabel=x_name, ylabel=y_name)
    return figure_of(axes)


def by_condition(names: Sequence[str], means: Floats, label: str) -> Figure:
    """A thin line for each item (rows), and the means with their 95% t intervals."""
    from scipy import stats

    axes, places = new_axes(max(2.8, len(names) + 0.8), 2.6), np.arange(len(names))
    axes.plot(places, means[:_MOST_LINES].T, color=GREY, alpha=0.5, lw=0.6, marker=".", ms=3)
    for at, values in enumerate(column[np.isfinite(column)] for column in means.T):
        if len(values):
            reach = (
                stats.t.ppf(0.975, len(values) - 1) * stats.sem(values) if len(values) > 1 else 0
            )
            axes.errorbar(at, values.mean(), reach, fmt="o", color=INK, capsize=4, zorder=3)
    axes.set_xticks(places, list(map(wrapped, names)))
    axes.set(ylabel=label, xlim=(-0.5, len(names) - 0.5))
    return figure_of(axes)


def effects(estimates: Sequence[Estimate], measure: str) -> Figure:
    """Each predictor's coefficient beyond the controls, with its interval."""
    names = [one.name.partition(",")[0] + one.analysis.removeprefix(measure) for one in estimates]
    values = np.array([(one.value, one.low, one.high) for one in estimates]).reshape(-1, 3)
    figure = intervals(names, values, f"{wrapped(measure, 30)} per SD", is_log=False)
    figure.axes[0].axvline(0, color=GREY, lw=0.8)
    return figure


def intervals(names: Sequence[str], values: Floats, label: str, is_log: bool) -> Figure:
    """`values` has a row for each name: its value, and the ends of its interval if it has one."""
    axes, (value, low, high) = new_axes(5, 0.9 + 0.35 * len(names)), values.T
    axes.plot(value, places := np.arange(len(names)), "o", color=INK)
    _bars(axes.hlines, places, low, high, value, INK)
    axes.set_yticks(places, [textwrap.shorten(name, 34, placeholder="...") for name in names])
    axes.set(xlabel=label, xscale="log" if is_log else "linear", ylim=(len(names) - 0.5, -0.5))
    _plain_ticks(axes.xaxis, is_log)
    return figure_of(axes)


def _bars(
    draw: Callable[..., Any], places: Any, low: Floats, high: Floats, value: Floats, color: str
) -> None:
    """An interval with no upper limit is dotted, up to a hundred times the value."""
    is_open = np.isfinite(low) & np.isnan(high)
    draw(places[~is_open], low[~is_open], high[~is_open], color)
    draw(places[is_open], low[is_open], 100 * value[is_open], color, "dotted")


def _plain_ticks(axis: Any, is_log: bool) -> None:
    from matplotlib import ticker

    if is_log:
        low, high = axis.get_view_interval()
        steps = ticker.LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,))
        axis.set_major_locator(steps if high > 10 * low else ticker.MaxNLocator(5))
        axis.set_major_formatter(ticker.StrMethodFormatter("{x:,g}"))
        axis.set_minor_locator(ticker.NullLocator())


def curves(words: Sequence[str], series: Mapping[str, Floats], label: str, is_log: bool) -> Figure:
    """Each series has a row for each word, as in `intervals`."""
    axes, places = new_axes(min(max(4, 0.5 * len(words) + 1), 14), 3), np.arange(len(words))
    for (name, values), color, mark in zip(
        series.items(), (INK, SECOND, GREY), "os^", strict=False
    ):
        value, low, high = values.T
        known = np.isfinite(value)
        axes.plot(places[known], value[known], marker=mark, color=color, label=name)
        _bars(axes.vlines, places, low, high, value, color)
    step = len(words) // 70 + 1
    axes.set_xticks(
        places[::step],
        [word[:20] for word in words[::step]],
        rotation=45,
        ha="right",
        rotation_mode="anchor",
    )
    axes.set(ylabel=label, yscale="log" if is_log else "linear", xlim=(-0.5, len(words) - 0.5))
    if not is_log:
        axes.axhline(0, color=GREY, lw=0.8)
        axes.legend(frameon=False, loc="lower left", bbox_to_anchor=(0, 1), ncols=3)
    _plain_ticks(axes.yaxis, is_log)
    return figure_of(axes)
