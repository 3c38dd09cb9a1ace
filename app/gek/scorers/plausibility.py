"""The plausibility of events: `adaptive` joined with a language model."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from gek.lm.causal import CausalModel
from gek.lm.events import Judgement, judge
from gek.model import plausibility
from gek.model.roles import DOBJ, HEAD, NSUBJ, Role
from gek.scorers.adaptive import AdaptiveScorer
from gek.store.knowledge import KnowledgeBase
from gek.store.lexicon import NO_LEXEME

_WEIGHTS = {NSUBJ: plausibility.OF_SUBJECT, DOBJ: plausibility.OF_OBJECT}


class Filler(NamedTuple):
    #: What the language model reads.
    text: str
    lexeme: int = NO_LEXEME


Event = Mapping[Role, Filler]


@dataclass
class Plausibility:
    lm: Judgement
    #: The log odds of `adaptive`'s fit for each pair of roles; NaN where it has none.
    corpus: dict[tuple[Role, Role], float]

    def pairs(self, with_corpus: bool) -> list[float]:
        """The log odds of each participant with the verb."""
        corpus = self.corpus if with_corpus else {}
        return [
            _WEIGHTS.get(role, plausibility.OF_OTHERS).log_odds(
                terms, corpus.get((HEAD, role), math.nan)
            )
            for role, terms in self.lm.pairs.items()
        ]

    @property
    def between_participants(self) -> float:
        known = [odds for (role, _), odds in self.corpus.items() if role != HEAD and odds == odds]
        return fmean(known) if known else math.nan

    @property
    def joint(self) -> float:
        return plausibility.of_event(self.pairs(True), self.lm.context, self.between_participants)

    @property
    def lm_alone(self) -> float:
        return plausibility.of_event(self.pairs(False), self.lm.context)

    def explain(self) -> dict[str, Any]:
        return {
            "adaptive": [
                {
                    "anchor_role": anchor_role.name,
                    "role": role.name,
                    "fit": plausibility.probability(odds) if odds == odds else None,
                }
                for (anchor_role, role), odds in self.corpus.items()
            ],
            "sentences": [
                {"text": f"{start} *{end}*", "bits": -log / math.log(2)}
                for (start, end), log in self.lm.asked.items()
            ],
        }


def plausibilities(
    kb: KnowledgeBase, model: CausalModel, events: Sequence[Event]
) -> list[Plausibility]:
    judged = judge(model, [{role: one.text for role, one in event.items()} for event in events])
    found = [Plausibility(one, {}) for one in judged]
    pairs: dict[tuple[Role, Role], list[tuple[int, int, int]]] = defaultdict(list)
    for number, event in enumerate(events):
        for roles in combinations(sorted(event, key=lambda role: role.rank), 2):
            found[number].corpus[roles] = math.nan
            if min(lexemes := [event[role].lexeme for role in roles]) != NO_LEXEME:
                pairs[roles].append((number, lexemes[0], lexemes[1]))
    for roles, rows in pairs.items() if "dense" in kb.version.spaces else ():
        numbers, anchors, words = np.array(rows).T
        fits = AdaptiveScorer(kb, plausibility.K).fits(*roles, anchors, words)
        for number, odds in zip(numbers.tolist(), np.log(fits / (1 - fits)).tolist(), strict=True):
            found[number].corpus[roles] = odds
    return found
