"""Generalized event knowledge: who does what to what, and at what cost.

    import gek
    gek.semcomp(subject="author", verb="began", object="book")     # one record
    gek.semcomp(frame, model="adaptive")                           # a frame in, a frame out
    gek.connect(url, token=...).semcomp(frame)                     # the same, on a lab's service

A question takes a pandas or Polars frame, records, a path, or one item as keywords.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gek.errors import GekError

if TYPE_CHECKING:
    from gek.interface.client import Client, connect, load, local

    semcomp, thematic_fit, covert_event = local.semcomp, local.thematic_fit, local.covert_event
    comprehend, predictors, suggest = local.comprehend, local.predictors, local.suggest
    polarity, shift = local.polarity, local.shift
    events, fillers = local.events, local.fillers
    examples, compare = local.examples, local.compare
    neighbours, lexemes = local.neighbours, local.lexemes
    evaluate, cite = local.evaluate, local.cite
else:

    def __getattr__(name: str) -> Any:
        """Nothing is imported until it is used."""
        if name == "__version__":
            return import_module("gek_loaders.manifest").GEK_VERSION
        if name not in __all__:
            raise AttributeError(f"module 'gek' has no attribute {name!r}")
        client = import_module("gek.interface.client")
        return getattr(client.local, name, None) or getattr(client, name)

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "Client", "GekError", "cite", "compare", "comprehend", "connect", "covert_event", "evaluate",
    "events", "examples", "fillers", "lexemes", "load", "neighbours", "polarity", "predictors",
    "semcomp", "shift", "suggest", "thematic_fit",
]  # fmt: skip
