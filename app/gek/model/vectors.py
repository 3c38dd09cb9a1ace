"""Prototypes and thematic fit over exact sparse vectors."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# SciPy's own kernels. Its public row selection copies the rows and checks them, which
# takes five times as long as the sums; tests/test_reference.py holds these to the formulas.
from scipy.sparse._sparsetools import csr_matvec, csr_todense

from gek.model.arrays import Floats, Ints, distinct
from gek.model.slots import Slots

_START_AND_END = np.array([0, 1])
#: So many prototypes repay a second thread. The kernels release the GIL.
_ENOUGH_TO_SHARE = 200
_LOW = (1 << 32) - 1


@dataclass(frozen=True)
class Space:
    """Vectors of length 1 or 0. A lexeme's is cells `start[lexeme]` to `start[lexeme + 1]`."""

    start: NDArray[np.int32]
    dimension: NDArray[np.int32]
    weight: Floats
    #: For each dimension in use, the number that it is stored under.
    context: Ints

    def vector(self, lexeme: int) -> tuple[Ints, Floats]:
        """Its stored dimensions and their weights."""
        cells = slice(self.start[lexeme], self.start[lexeme + 1])
        return self.context[self.dimension[cells]], self.weight[cells]

    def sum(self, lexemes: Ints) -> Floats:
        """The sum of some lexemes' vectors, with a weight for each dimension."""
        cells, total = self.cells(np.sort(lexemes)[::-1]), np.zeros(len(self.context))
        csr_todense(len(cells) - 1, 0, cells, self.dimension, self.weight, total)
        return total

    def dots(self, lexemes: Ints, dense: Floats) -> Floats:
        """The product of each lexeme's vector with one that has a weight for each dimension."""
        descending, which = distinct(-lexemes)
        cells = self.cells(-descending)
        products = np.zeros(len(cells))
        csr_matvec(len(cells) - 1, 0, cells, self.dimension, self.weight, dense, products)
        return products[::2][which]

    def cells(self, lexemes: Ints) -> NDArray[np.int32]:
        """The start and end of each lexeme's cells, in turn.

        Read as row bounds, these select the vectors without copying them: so long as lexemes
        descend, each row in between ends before it starts, and is empty.
        """
        cells: NDArray[np.int32] = self.start.take(lexemes[:, None] + _START_AND_END)
        return cells.ravel()


class Fits(NamedTuple):
    #: From 0 to 1; NaN where it is missing.
    value: Floats
    #: How many fillers the prototype is made of.
    n_fillers: Ints


def unit_space(
    sizes: Ints, dimensions: Sequence[NDArray[np.int32]], weights: Sequence[NDArray[np.float32]]
) -> Space:
    """Scales vectors to length 1, and renumbers the dimensions in use, commonest first.

    The cells come in pieces, lexeme after lexeme, and `sizes` says how many each lexeme has.
    """
    start = np.append(0, np.cumsum(sizes)).astype(np.int32)
    dimension, weight = np.concatenate(dimensions), np.concatenate(weights, dtype=np.float64)
    uses = np.zeros(dimension.max(initial=0) + 1, np.int64)
    np.add.at(uses, dimension, 1)
    context = np.argsort(-uses, kind="stable")
    renumbered = np.argsort(context).astype(np.int32)
    for cells in (slice(*bounds) for bounds in pairwise(start.tolist()) if bounds[0] < bounds[1]):
        weight[cells] /= math.sqrt(weight[cells].dot(weight[cells]))
        dimension[cells] = renumbered.take(dimension[cells])
    return Space(start, dimension, weight, context[: np.count_nonzero(uses)])


def thematic_fit(space: Space, slots: Slots, anchors: Ints, words: Ints, k: int) -> Fits:
    """The cosine of each word with the prototype of its anchor's slot.

    A prototype is the sum of the unit vectors of the slot's k most salient fillers. A fit is
    missing where the word or the prototype is all zero. Each prototype is built once.
    """
    pairs, pair_of = distinct(anchors << 32 | _LOW - words)  # By anchor; its words descend.
    anchors, anchor_of = distinct(pairs >> 32)
    n_fillers, fillers = slots.tops(anchors, k)
    fillers = _LOW - (np.sort(anchors.repeat(n_fillers) << 32 | _LOW - fillers) & _LOW)
    filler_cells, word_cells = space.cells(fillers), space.cells(_LOW - (pairs & _LOW))

    dots, squares = np.zeros(len(word_cells)), np.zeros(len(anchors))
    ends = (2 * sizes.cumsum() for sizes in (n_fillers, np.bincount(anchor_of)))
    spans = list(enumerate(zip(*(pairwise([0, *end.tolist()]) for end in ends), strict=True)))

    def multiply(share: slice) -> None:
        prototype, vectors = np.empty(len(space.context)), (space.dimension, space.weight)
        for i, ((f, f_end), (w, w_end)) in spans[share]:
            if f < f_end:
                prototype.fill(0)
                csr_todense(f_end - f - 1, 0, filler_cells[f:f_end], *vectors, prototype)
                csr_matvec(
                    w_end - w - 1, 0, word_cells[w:w_end], *vectors, prototype, dots[w:w_end]
                )
                squares[i] = prototype.dot(prototype)

    if len(spans) < _ENOUGH_TO_SHARE:
        multiply(slice(None))
    else:
        with ThreadPoolExecutor(2) as threads:
            list(threads.map(multiply, (slice(len(spans) // 2), slice(len(spans) // 2, None))))
    lengths = np.sqrt(squares)[anchor_of] * (word_cells[::2] < word_cells[1::2])
    lengths[lengths == 0] = np.nan
    return Fits(np.minimum(dots[::2] / lengths, 1)[pair_of], n_fillers[anchor_of[pair_of]])
