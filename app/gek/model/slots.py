"""Slot tables: which fillers an anchor takes in a role, strongest first."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gek.model.arrays import Floats, Ints, distinct, ranges


class RoleFillers(NamedTuple):
    """The fillers of a role in a block of distinct instances, and how often each instance was seen."""

    instance: Ints
    lexeme: Ints
    seen: Ints

    @classmethod
    def joined(cls, parts: Iterable[RoleFillers]) -> RoleFillers:
        """The fillers of several roles, taken as one."""
        nobody = [np.empty(0, np.int32)] * 3
        return cls(*map(np.concatenate, zip(nobody, *parts, strict=True)))


@dataclass(frozen=True)
class Slots:
    """The cells of one table. An anchor's are rows `start[anchor]` to `start[anchor + 1]`."""

    start: Ints
    #: For each anchor, how many of its fillers have an LMI above 0. They come first.
    n_salient: Ints
    filler: Ints
    count: Ints
    lmi: Floats
    #: The same cells as `anchor << 32 | filler`, sorted, and their counts; then a last cell of 0.
    sorted_key: Ints
    sorted_count: Ints

    def together(self, anchors: Ints, fillers: Ints) -> Ints:
        """How many instances have each anchor with its filler.

        Given a column of anchors and a row of distinct fillers, it is that of each with each.
        """
        if anchors.ndim == 2:
            sizes, column = np.diff(self.start)[anchors[:, 0]], np.full(len(self.start), -1)
            column[fillers[0]] = np.arange(fillers.size)
            cells = ranges(self.start[anchors[:, 0]], sizes)
            counts = np.zeros((len(anchors), fillers.size + 1), np.int64)
            counts[np.arange(len(anchors)).repeat(sizes), column[self.filler[cells]]] = self.count[
                cells
            ]
            return counts[:, :-1]
        keys, own = distinct(anchors << 32 | fillers)  # In order, they are found thrice as fast.
        at = self.sorted_key.searchsorted(keys)
        return np.where(self.sorted_key[at] == keys, self.sorted_count[at], 0)[own]

    def totals(self, anchors: Ints) -> Ints:
        """The sum of each anchor's cells."""
        anchors, which = distinct(anchors)
        sums = [self.count[self.start[a] : self.start[a + 1]].sum() for a in anchors.tolist()]
        return np.array(sums, np.int64)[which]

    def top(self, anchor: int, k: int) -> slice:
        """The cells of the anchor's k most salient fillers."""
        start = int(self.start[anchor])
        return slice(start, start + min(k, int(self.n_salient[anchor])))

    def records(self, cells: slice, lemmas: Sequence[str]) -> list[dict[str, Any]]:
        columns = (array[cells].tolist() for array in (self.filler, self.count, self.lmi))
        return [
            {"lemma": lemmas[filler], "count": count, "lmi": lmi}
            for filler, count, lmi in zip(*columns, strict=True)
        ]

    def n_fillers(self, anchors: Ints, k: int) -> Ints:
        """How many fillers each anchor's prototype is made of."""
        return np.minimum(self.n_salient[anchors], k)

    def tops(self, anchors: Ints, k: int) -> tuple[Ints, Ints]:
        """How many such fillers each anchor has, and all of them, anchor after anchor."""
        sizes = self.n_fillers(anchors, k)
        return sizes, self.filler[ranges(self.start[anchors], sizes)]
