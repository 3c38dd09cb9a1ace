"""A word's score on an affective norm, from the ratings of its contexts (Lapesa et al.)."""

from typing import NamedTuple

import numpy as np

from gek.model.arrays import Floats, Ints, distinct
from gek.model.vectors import Space


class NormScores(NamedTuple):
    #: The PPMI-weighted mean rating of the rated contexts; missing if there are none.
    score: Floats
    #: The share of the word's PPMI mass that lies on rated contexts.
    coverage: Floats
    n_rated: Ints

    @property
    def l1(self) -> Floats:
        """The paper's plain product with the L1-normalised vector. It grows with coverage."""
        return self.score * self.coverage


def polarity(space: Space, words: Ints, ratings: Floats) -> NormScores:
    """`ratings` has a value for every lexeme, NaN where it has none."""
    ratings = ratings[space.context]
    is_rated = np.isfinite(ratings)
    columns = np.column_stack([np.ones(len(ratings)), is_rated, np.where(is_rated, ratings, 0)])
    words, own = distinct(words)
    vectors = space.matrix[words]
    mass, rated_mass, total = (vectors @ columns)[own].T
    n_rated = (vectors.astype(np.bool_) @ is_rated.astype(np.int64))[own]
    return NormScores(
        total / np.where(rated_mass > 0, rated_mass, np.nan),
        rated_mass / np.where(mass > 0, mass, np.nan),
        n_rated,
    )


def pulls(weights: Floats, ratings: Floats, neutral: float) -> Floats:
    """How far each rated context moves a score from `neutral`. They add up to the distance.

    >>> pulls(np.array([3.0, 1.0]), np.array([9.0, 1.0]), neutral=5)  # The score is 7.
    array([ 3., -1.])
    """
    moves: Floats = weights / weights.sum() * (ratings - neutral)
    return moves
