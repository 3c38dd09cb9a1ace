"""The page's plots, drawn as those of a report are."""

import threading
from typing import Annotated, Literal

import numpy as np
from fastapi import Response
from pydantic import BaseModel, Field, FiniteFloat, ValidationError

from gek.errors import GekError

_MEDIA_TYPES = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}
_DRAWING = threading.Lock()  # matplotlib shares its fonts between figures.

Text = Annotated[str, Field(max_length=5_000)]
Row = Annotated[
    list[Annotated[FiniteFloat, Field(ge=-1e100, le=1e100)] | None], Field(max_length=32)
]


class Plot(BaseModel):
    kind: Literal["conditions", "intervals", "curves", "scatter"]
    format: Literal["svg", "png", "pdf"] = "svg"
    label: Text = ""
    #: The conditions, the rows, the words, or the two axes.
    names: list[Text] = Field(min_length=1, max_length=400)
    series: dict[Text, Annotated[list[Row], Field(min_length=1, max_length=500_000)]] = Field(
        min_length=1, max_length=3
    )
    is_log: bool = False


def draw(_: object, body: bytes) -> Response:
    from gek.studies import figures

    try:
        plot = Plot.model_validate_json(body)
        series = {name: np.array(rows, np.float64) for name, rows in plot.series.items()}
        first = next(iter(series.values()))
        with _DRAWING:
            if plot.kind == "conditions":
                figure = figures.by_condition(plot.names, first, plot.label)
            elif plot.kind == "intervals":
                figure = figures.intervals(plot.names[:60], first, plot.label, plot.is_log)
            elif plot.kind == "curves":
                figure = figures.curves(plot.names, series, plot.label, plot.is_log)
            else:
                figure = figures.scatter(
                    dict(zip(plot.names, first.T, strict=True)), has_diagonal=True
                )
            return Response(
                figures.saved(figure, plot.format), media_type=_MEDIA_TYPES[plot.format]
            )
    except ValidationError, ValueError, IndexError:
        raise GekError("These values cannot be plotted.") from None
