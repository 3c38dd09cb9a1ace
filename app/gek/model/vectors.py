"""Prototypes and thematic fit over exact sparse vectors."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from gek.model.arrays import Floats, Ints, distinct
from gek.model.association import Matrix
from gek.model.slots import Slots

#: Pairs are scored in blocks, whose prototypes stay in the processor's cache.
_ANCHORS_PER_BLOCK, _PAIRS_PER_BLOCK = 32, 4096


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

    @cached_property
    def matrix(self) -> Matrix:
        """A row for each lexeme."""
        shape = (len(self.start) - 1, len(self.context))
        return Matrix((self.weight, self.dimension, self.start), shape)

    def has_vector(self, lexemes: Ints) -> NDArray[np.bool_]:
        return self.start[lexemes] < self.start[lexemes + 1]

    def sums(self, lexemes: Ints, sizes: Ints) -> Floats:
        """A dense row for each run of `sizes` lexemes: the sum of their vectors."""
        # In a fixed order, the same lexemes give the same sum to the last digit.
        order = np.lexsort((-lexemes, np.arange(len(sizes)).repeat(sizes)))
        rows = self.matrix[lexemes[order]]
        runs = (rows.data, rows.indices, rows.indptr[np.append(0, sizes.cumsum())])
        return Matrix(runs, (len(sizes), len(self.context))).toarray()  # Repeated cells add up.

    def dots(self, lexemes: Ints, dense: Floats, rows: Ints) -> Floats:
        """The product of each lexeme's vector with its own row of `dense`."""
        own = self.matrix[lexemes]
        own.indices += (rows * len(self.context)).astype(np.int32).repeat(np.diff(own.indptr))
        side_by_side = Matrix((own.data, own.indices, own.indptr), (len(lexemes), dense.size))
        products: Floats = side_by_side @ dense.ravel()
        return products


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


def prototypes(space: Space, slots: Slots, anchors: Ints, k: int) -> Floats:
    """For each anchor, the sum of the unit vectors of its slot's k most salient fillers."""
    sizes, fillers = slots.tops(anchors, k)
    return space.sums(fillers, sizes)


def cosines(space: Space, slots: Slots, anchors: Ints, words: Ints, k: int) -> Floats:
    """theta(word | role, anchor) = cos(the word's vector, the prototype of the anchor's slot).

    It is missing where the word or the prototype is all zero.
    """
    anchors, own = distinct(anchors)
    prototype = prototypes(space, slots, anchors, k)
    length = np.sqrt(np.vecdot(prototype, prototype))[own] * space.has_vector(words)
    return np.minimum(space.dots(words, prototype, own) / np.where(length > 0, length, np.nan), 1)


def thematic_fit(space: Space, slots: Slots, anchors: Ints, words: Ints, k: int) -> Floats:
    """`cosines` for any number of pairs, on two threads, with each prototype built about once."""
    if len(words) <= _ANCHORS_PER_BLOCK:
        return cosines(space, slots, anchors, words, k)
    pairs, own = np.unique(anchors << 32 | words, return_inverse=True)
    starts = np.unique(pairs >> 32, return_index=True)[1][::_ANCHORS_PER_BLOCK]
    blocks = np.split(pairs, np.union1d(starts, range(0, len(pairs), _PAIRS_PER_BLOCK))[1:])
    with ThreadPoolExecutor(2) as threads:
        fits = threads.map(lambda b: cosines(space, slots, b >> 32, b & 0xFFFFFFFF, k), blocks)
        return np.concatenate(list(fits))[own]
