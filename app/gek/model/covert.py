"""The weight of a covert event (Chersoni, Lenci & Blache 2017, section 3.4).

"The author began the book", read with the verb E, is two events: the outer one, in which
the author begins E, and the inner one, in which the author does E to the book.
"""

from typing import NamedTuple

import numpy as np

from gek.model import composition
from gek.model.arrays import Floats, Ints


class Coherence(NamedTuple):
    theta: Floats
    #: The geometric mean of the factors used.
    coherence: Floats
    n_factors: Ints
    #: Which of the outer factors, and then the inner ones, were used.
    used: np.ndarray


def joint_coherence(outer: Floats, inner: Floats, optional: int | None) -> Coherence:
    """Combines the factors of both events, with a row per candidate.

    An outer event with a missing factor counts 0. The inner factor in the column `optional`,
    the object's fit given the subject, is left out if it is missing.

    >>> joint_coherence(np.array([[0.5, np.nan]]), np.array([[0.5, 0.2, np.nan]]), optional=2).theta
    array([0.1])
    """
    is_whole = np.isfinite(outer.sum(axis=1))
    inner_used = np.ones(inner.shape, np.bool_)
    if optional is not None:
        inner_used[:, optional] = np.isfinite(inner[:, optional])
    outer_theta = composition.theta(outer)
    inner_theta = composition.theta(np.where(inner_used, inner, 1))
    used = np.column_stack([is_whole[:, None].repeat(outer.shape[1], axis=1), inner_used])
    n_factors = used.sum(axis=1)
    both = np.where(is_whole, outer_theta, 1) * inner_theta
    theta = np.where(is_whole, outer_theta, 0) + inner_theta
    return Coherence(theta, composition.coherence(both, n_factors), n_factors, used)


def xcomp_preference(n_xcomp: Ints, n_dobj: Ints) -> Floats:
    """The share of a verb's complements that are verbs; missing if it has none."""
    return n_xcomp / np.where(n_xcomp + n_dobj > 0, n_xcomp + n_dobj, np.nan)


def coercion(preference: Floats, object_fit: Floats) -> Floats:
    """From -1 to 1: the verb's pull towards an event, less the object's fit as it stands."""
    return preference - object_fit


def takes_events(n_xcomp: Ints, n_dobj: Ints, tokens: Ints) -> np.ndarray:
    """Whether a verb has verbs as complements, and has complements in a fifth of its uses.

    The few that a parser gives to "sleep" are slips, and some of those are verbs.
    """
    return (n_xcomp > 0) & (5 * (n_xcomp + n_dobj) >= tokens)


def is_coerced(pull: Floats, coherence_gain: Floats, can: np.ndarray) -> list[bool | None]:
    """A covert event is called for where the verb can take one, its pull wins, and the reading gains."""
    rows = zip(pull.tolist(), coherence_gain.tolist(), can.tolist(), strict=True)
    return [None if np.isnan(a + b) else a > 0 and b > 0 and c for a, b, c in rows]
