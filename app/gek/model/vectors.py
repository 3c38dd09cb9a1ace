"""Prototypes and thematic fit over exact sparse vectors."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

from gek.model.arrays import Floats, Ints, distinct
from gek.model.slots import Slots
from gek_loaders.compiling import compiled

#: So many fillers repay a second thread, and so many the third of a second that Numba takes to load.
_ENOUGH_TO_SHARE, _ENOUGH_TO_COMPILE = 4_000, 30_000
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

    @cached_property
    def matrix(self) -> scipy.sparse.csr_array:
        """A row for each lexeme."""
        shape = (len(self.start) - 1, len(self.context))
        return scipy.sparse.csr_array((self.weight, self.dimension, self.start), shape)

    def cosines_with_sum(self, lexemes: Ints) -> Floats:
        """Of every lexeme with the sum of some lexemes' vectors; NaN where either is all zero."""
        total = self.matrix[np.sort(lexemes)[::-1]].sum(axis=0)
        cosines: Floats = self.matrix @ total / (np.linalg.norm(total) or np.nan)
        return np.where(np.diff(self.start) > 0, cosines, np.nan)

    def has_vector(self, lexemes: Ints) -> NDArray[np.bool_]:
        return self.start[lexemes] < self.start[lexemes + 1]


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


def damped(space: Space) -> Space:
    """The cube root of each weight. Under LMI, one context such as "say" outweighs all others."""
    weight, sizes = np.cbrt(space.weight), np.diff(space.start)
    lengths = np.sqrt(np.add.reduceat(weight * weight, space.start[:-1][sizes > 0]))
    return replace(space, weight=weight / lengths.repeat(sizes[sizes > 0]))


def cosines(
    space: tuple[NDArray[np.int32], NDArray[np.uint32], Floats, int],
    fillers: Ints,
    words: Ints,
    slots: Ints,
    fits: Floats,
) -> None:
    """theta(word | role, anchor) = cos(the word's vector, the prototype of the anchor's slot).

    A prototype is the sum of the unit vectors of the slot's fillers. Each row of `slots` has the
    bounds of a slot's `fillers`, and of the `words` to compare with it. A fit is left as it is
    where the word or the prototype is all zero.
    """
    start, dimension, weight, n_dimensions = space
    prototype = np.empty(n_dimensions)
    for first_filler, last_filler, first_word, last_word in slots:
        prototype.fill(0)
        for filler in fillers[first_filler:last_filler]:
            cells = slice(start[filler], start[filler + 1])
            _add_at(prototype, dimension[cells], weight[cells])
        length = math.sqrt(prototype @ prototype)
        for i in range(first_word, last_word):
            cells = slice(start[words[i]], start[words[i] + 1])
            if length and cells.start < cells.stop:
                fits[i] = min(_dot_at(prototype, dimension[cells], weight[cells]) / length, 1.0)


def _add_at(total: Floats, places: NDArray[np.uint32], values: Floats) -> None:
    np.add.at(total, places, values)


def _dot_at(total: Floats, places: NDArray[np.uint32], values: Floats) -> float:
    return float((total.take(places) * values).cumsum()[-1])  # In order, as the loop below adds.


def _add_at_in_numba(total: Any, places: Any, values: Any) -> Callable[..., None]:
    """Numba has no `np.add.at`."""

    def add_at(total: Any, places: Any, values: Any) -> None:
        for i in range(len(places)):
            total[places[i]] += values[i]

    return add_at


def _dot_at_in_numba(total: Any, places: Any, values: Any) -> Callable[..., float]:
    def dot_at(total: Any, places: Any, values: Any) -> float:
        dot = 0.0
        for i in range(len(places)):
            dot += total[places[i]] * values[i]
        return dot

    return dot_at


@cache
def compiled_cosines() -> Callable[..., None]:
    """`cosines` through Numba, which gives the same numbers about ten times as fast."""
    from numba.extending import overload

    overload(_add_at)(_add_at_in_numba)
    overload(_dot_at)(_dot_at_in_numba)
    return compiled(cosines)


def thematic_fit(space: Space, slots: Slots, anchors: Ints, words: Ints, k: int) -> Floats:
    """Each word's cosine with its anchor's k most salient fillers, or NaN where there is none."""
    pairs, own = distinct(anchors << 32 | words)
    anchors, slot = distinct(pairs >> 32)  # So each prototype is built once.
    sizes, fillers = slots.tops(anchors, k)
    # In a fixed order, the same fillers give the same sum to the last digit.
    fillers = -np.sort((anchors.repeat(sizes) << 32) - fillers) & _LOW
    n_words, fits = np.bincount(slot), np.full(len(pairs), np.nan)
    last_filler, last_word = sizes.cumsum(), n_words.cumsum()
    bounds = np.array([last_filler - sizes, last_filler, last_word - n_words, last_word]).T.copy()
    is_compiled = len(fillers) > _ENOUGH_TO_COMPILE or compiled_cosines.cache_info().currsize
    formula, words = compiled_cosines() if is_compiled else cosines, pairs & _LOW
    vectors = (space.start, space.dimension.view(np.uint32), space.weight, len(space.context))
    if is_compiled and len(fillers) > _ENOUGH_TO_SHARE:
        with ThreadPoolExecutor(2) as threads:
            parts = np.array_split(bounds, 16)
            list(threads.map(lambda part: formula(vectors, fillers, words, part, fits), parts))
    else:
        formula(vectors, fillers, words, bounds, fits)
    return fits[own]
