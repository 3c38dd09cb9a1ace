"""Prototypes and thematic fit over exact sparse vectors."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# SciPy's own kernels. Its public row selection copies the rows and checks them, which
# takes five times as long as the sums; tests/test_reference.py holds these to the formulas.
from scipy.sparse._sparsetools import csr_matvec, csr_todense

from app.model.arrays import Floats, Ints, distinct
from app.model.slots import Slots

_START_AND_END = np.array([0, 1])
_LOW = (1 << 32) - 1


@dataclass(frozen=True)
class Space:
    """Vectors of length 1 or 0. A lexeme's is cells `start[lexeme]` to `start[lexeme + 1]`."""

    start: NDArray[np.int32]
    dimension: NDArray[np.int32]
    weight: Floats
    #: One number: how many dimensions the vectors use.
    width: Ints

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


def unit_space(sizes: Ints, dimension: Ints, weight: Floats) -> Space:
    """Scales vectors to length 1, and renumbers the dimensions in use, commonest first."""
    lexeme = np.repeat(np.arange(len(sizes)), sizes)
    length = np.sqrt(np.bincount(lexeme, weight * weight, len(sizes)))
    uses = np.bincount(dimension)
    renumbered = np.argsort(np.argsort(-uses, kind="stable")).astype(np.int32)
    start = np.append(0, np.cumsum(sizes)).astype(np.int32)
    width = np.array([np.count_nonzero(uses)])
    return Space(start, renumbered[dimension], weight / length[lexeme], width)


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
    prototype, vectors = np.empty(space.width[0]), (space.dimension, space.weight)
    f = w = 0
    for i, sizes in enumerate(
        zip(n_fillers.tolist(), np.bincount(anchor_of).tolist(), strict=True)
    ):
        f_end, w_end = f + 2 * sizes[0], w + 2 * sizes[1]
        if f < f_end:
            prototype.fill(0)
            csr_todense(f_end - f - 1, 0, filler_cells[f:f_end], *vectors, prototype)
            csr_matvec(w_end - w - 1, 0, word_cells[w:w_end], *vectors, prototype, dots[w:w_end])
            squares[i] = prototype.dot(prototype)
        f, w = f_end, w_end
    lengths = np.sqrt(squares)[anchor_of] * (word_cells[::2] < word_cells[1::2])
    lengths[lengths == 0] = np.nan
    return Fits(np.minimum(dots[::2] / lengths, 1)[pair_of], n_fillers[anchor_of[pair_of]])
