"""Optional dependencies."""

import importlib
from typing import Any

from gek_loaders.errors import CorpusError


def require(module: str, extra: str) -> Any:
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError:
        raise CorpusError(
            f'This needs the {extra} extra. In a clone of gek, run: pip install ".[{extra}]"'
        ) from None
