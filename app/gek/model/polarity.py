"""A word's score on an affective norm, from the ratings of its contexts (Lapesa et al.)."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from gek.model.arrays import Floats, Ints, distinct
from gek.model.vectors import Space


class NormScores(NamedTuple):
    #: The PPMI-weighted mean rating of the rated contexts; missing if there are none.
    score: Floats
    #: The share of the word's PPMI mass that lies on rated contexts.
    coverage: Floats

    @property
    def l1(self) -> Floats:
        """The paper's plain product with the L1-normalised vector. It grows with coverage."""
        return self.score * self.coverage


def polarity(space: Space, words: Ints, ratings: Floats) -> list[NormScores]:
    """The scores on each norm. `ratings` has a column for each: a value for every lexeme, or NaN."""
    is_rated = np.isfinite(ratings := ratings[space.context])
    columns = np.column_stack([np.ones(len(ratings)), is_rated, np.where(is_rated, ratings, 0)])
    mass, *sums = _products(space, words, lambda vectors: vectors @ columns).T
    rated_masses, totals = np.split(np.array(sums), 2)
    return [
        NormScores(
            total / np.where(rated > 0, rated, np.nan), rated / np.where(mass > 0, mass, np.nan)
        )
        for rated, total in zip(rated_masses, totals, strict=True)
    ]


def rated_contexts(space: Space, words: Ints, ratings: Floats) -> Floats:
    """For each norm, how many of each word's contexts it rates."""
    is_rated = np.isfinite(ratings[space.context]).astype(np.float64)
    return _products(space, words, lambda vectors: vectors.sign() @ is_rated).T


def _products(space: Space, words: Ints, product: Callable[[Any], Floats]) -> Floats:
    """Vectors are copied, so a few hundred are taken at a time."""
    words, own = distinct(words)
    parts = np.array_split(words, len(words) // 256 + 1)
    return np.concatenate([product(space.matrix[part]) for part in parts])[own]


def pulls(weights: Floats, ratings: Floats, neutral: float) -> Floats:
    """How far each rated context moves a score from `neutral`. They add up to the distance.

    >>> pulls(np.array([3.0, 1.0]), np.array([9.0, 1.0]), neutral=5)  # The score is 7.
    array([ 3., -1.])
    """
    moves: Floats = weights / weights.sum() * (ratings - neutral)
    return moves
