"""`plausibility`: a logistic function of a language model's evidence and the corpus's.

benchmarks/plausibility.py fits the weights, on SP-10K and on held-out corpus events.
"""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np


class Weights(NamedTuple):
    """A constant, then the weight of each term. The last term is the corpus's."""

    joint: tuple[float, ...]
    #: Those for when the corpus has nothing to say.
    lm_alone: tuple[float, ...]

    def log_odds(self, terms: Sequence[float], corpus: float = math.nan) -> float:
        """
        >>> weights = Weights(joint=(0, 1, 2), lm_alone=(1, 3))
        >>> weights.log_odds([1], corpus=1), weights.log_odds([1])
        (3, 4)
        """
        weights = self.lm_alone if math.isnan(corpus) else self.joint
        return sum(w * term for w, term in zip(weights, (1, *terms, corpus), strict=False))


#: The fillers in a prototype when the weights were set.
K = 20
#: A noun and its verb. The terms are the log probabilities of the noun after the verb, of the noun
#: alone, of the verb after the noun and of the verb alone; and the log odds of `adaptive`'s fit.
OF_SUBJECT = Weights(
    (-0.868, 0.057, -0.093, 0.184, -0.167, 0.478), (0.493, 0.132, -0.135, 0.295, -0.221)
)
OF_OBJECT = Weights(
    (-0.066, 0.149, -0.104, 0.035, 0.011, 0.526), (1.261, 0.249, -0.138, 0.122, -0.035)
)
#: No other role was rated.
OF_OTHERS = Weights(
    *(
        tuple(map(fmean, zip(*both, strict=True)))
        for both in zip(OF_SUBJECT, OF_OBJECT, strict=True)
    )
)
#: The nouns of an event with one another. The terms are what they add to one another's log
#: probability, and the mean log odds of `adaptive`'s fits between them.
OF_NOUNS = Weights((0.965, 1.003, 0.39), (0.881, 1.101))
#: The shift and slope of a noun's log odds with its verb, as one part of an event.
AS_PART = (2.342, 1.926)
#: A candidate for the covert event. The terms are the log probabilities of its event after the
#: subject and of its verb after both nouns, and the log of that event's SCW under `adaptive`.
OF_CANDIDATE = Weights((2.404, 0.057, 0.23, 0.627), (2.434, 0.083, 0.25))
#: A word in its sentence. The terms are its `expectedness` and its `event_fit`.
OF_WORD = Weights((1.38, 0.356, 0.197), (1.57, 0.391))
#: How much of a word's rarity raters forgive: as much as they do an object's.
_FORGIVEN = -OF_OBJECT.lm_alone[2] / OF_OBJECT.lm_alone[1]
#: The Zipf frequency of a word that wordfreq does not list, and that of every word at once.
UNLISTED, _CERTAIN = 1.0, 9


def expectedness(surprisal: float, zipf: float) -> float:
    """In bits: minus a word's surprisal, less the part that its rarity excuses."""
    return _FORGIVEN * (_CERTAIN - zipf) * math.log2(10) - surprisal


def probability(log_odds: float) -> float:
    return float(np.exp(-np.logaddexp(0, -log_odds)))


def of_event(pairs: Sequence[float], context: float, corpus: float) -> float:
    """Each noun must fit the verb, and the nouns one another: no part makes up for another.

    `pairs` has the log odds of each noun with the verb.
    """
    parts = [AS_PART[0] + AS_PART[1] * odds for odds in pairs]
    return math.prod(map(probability, [*parts, OF_NOUNS.log_odds([context], corpus)]))
