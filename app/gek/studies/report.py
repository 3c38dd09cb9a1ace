"""A study's folder: its tables, its figures, and an HTML report that holds them."""

import base64
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import jinja2

from gek.studies.figures import FORMATS, saved
from gek.tables.table import Table
from gek.tables.write import write_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _rounded(value: Any) -> Any:
    if isinstance(value, float):
        return f"{value:.0f}" if abs(value) >= 1000 else f"{value:.3g}"
    return "" if value is None else value


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("gek.studies"), autoescape=True, undefined=jinja2.StrictUndefined
)
_TEMPLATES.filters["rounded"] = _rounded


def files(
    tables: Mapping[str, Table],
    figures: Mapping[str, Figure],
    format: str,
    template: str,
    **values: Any,
) -> dict[str, bytes]:
    """The template finds each figure in `images`, under its name."""
    written = {f"{name}.{format}": write_table(table, format) for name, table in tables.items()}
    images = {}
    for name, figure in figures.items():
        stem = re.sub(r"[^\w.-]+", "_", name)[:150]
        while f"{stem}.png".casefold() in map(str.casefold, written):
            stem += "_"
        written |= {f"{stem}.{kind}": saved(figure, kind) for kind in FORMATS if kind != "svg"}
        images[name] = "data:image/png;base64," + base64.b64encode(written[f"{stem}.png"]).decode()
    page = _TEMPLATES.get_template(template).render(values, images=images)
    return written | {"report.html": page.encode()}
