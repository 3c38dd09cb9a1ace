"""HTML reports: one file each, with its figures inside."""

import base64
import io
from typing import Any

import jinja2
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gek.model.arrays import Floats
from gek.tables.table import Table
from gek.tables.write import write_table

INK, FILL = "#1f5673", "#cfe3ee"


def _rounded(value: Any) -> Any:
    if isinstance(value, float):
        return f"{value:.0f}" if abs(value) >= 1000 else f"{value:.3g}"
    return "" if value is None else value


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("gek.studies"), autoescape=True, undefined=jinja2.StrictUndefined
)
_TEMPLATES.filters["rounded"] = _rounded


def files(tables: dict[str, Table], format: str, template: str, **values: Any) -> dict[str, bytes]:
    """A study's folder: its tables, and the report."""
    written = {f"{name}.{format}": write_table(table, format) for name, table in tables.items()}
    return written | {"report.html": _TEMPLATES.get_template(template).render(values).encode()}


def new_axes(width: float = 5) -> Axes:
    axes = Figure(figsize=(width, 3.4), layout="constrained").subplots()
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def image(axes: Axes) -> str:
    """The figure as a data URL."""
    output = io.BytesIO()
    figure: Any = axes.figure
    figure.savefig(output, format="png", dpi=200, metadata={"Software": None})
    return "data:image/png;base64," + base64.b64encode(output.getvalue()).decode()


def boxes(costs: dict[str, Floats]) -> str:
    """Box plots of log SemComp. An unbounded cost is counted under its condition's name."""
    axes, labels = new_axes(), []
    finite = [values[np.isfinite(values)] for values in costs.values()]
    for (name, values), shown in zip(costs.items(), finite, strict=True):
        unbounded = np.isposinf(values).sum()
        labels.append(
            f"{name}\nn = {len(shown)}" + (f", and {unbounded} above" if unbounded else "")
        )
    style = {"boxprops": {"facecolor": FILL}, "medianprops": {"color": INK, "linewidth": 2}}
    axes.boxplot(finite, tick_labels=labels, patch_artist=True, widths=0.5, **style)  # type: ignore[arg-type]
    axes.set_ylabel("log SemComp")
    return image(axes)


def scatter(columns: dict[str, Floats]) -> str:
    axes, ((x_name, x), (y_name, y)) = new_axes(), columns.items()
    axes.scatter(x, y, s=10, color=INK, alpha=0.4, linewidths=0)
    axes.set(xlabel=x_name, ylabel=y_name)
    return image(axes)


PLOTS = {"boxes": boxes, "scatter": scatter}
