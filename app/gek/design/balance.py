"""How well the conditions of a set are matched."""

from collections.abc import Mapping, Sequence

import numpy as np


def balance(label: str, items: Sequence[Sequence[tuple[str, float | None]]]) -> list[str]:
    """One line, from each item's conditions with their values.

    >>> balance("length", [[("typical", 5), ("atypical", 6)], [("typical", 7), ("atypical", 6)]])
    ['length: typical 6.00 (SD 1.00), atypical 6.00 (SD 0.00), widest gap in an item 1.00']
    """
    known = [[(name, value) for name, value in item if value is not None] for item in items]
    conditions: Mapping[str, list[float]] = {name: [] for item in known for name, _ in item}
    for name, value in (pair for item in known for pair in item):
        conditions[name].append(value)
    if not conditions:
        return []
    means = (
        f"{name} {np.mean(own):.2f} (SD {np.std(own):.2f})" for name, own in conditions.items()
    )
    widest = max(np.ptp([value for _, value in item]) for item in known if item)
    return [f"{label}: {', '.join(means)}, widest gap in an item {widest:.2f}"]
