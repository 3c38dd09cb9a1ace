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
from gek.lm.events import Judgement, judge, judge_candidates
from gek.lm.frames import Frame
from gek.model import plausibility
from gek.model.roles import DOBJ, HEAD, NSUBJ, Role
from gek.scorers.adaptive import AdaptiveScorer
from gek.scorers.composition import Composition, by_roles
from gek.store.knowledge import KnowledgeBase
from gek.store.lexicon import NO_LEXEME

_WEIGHTS = {NSUBJ: plausibility.OF_SUBJECT, DOBJ: plausibility.OF_OBJECT}


class Filler(NamedTuple):
    #: What the language model reads.
    text: str
    lexeme: int = NO_LEXEME


Event = Mapping[Role, Filler]


class Plausibility(NamedTuple):
    joint: float
    lm_alone: float
    #: The corpus's scores that enter it, by name; NaN where it has none.
    adaptive: dict[str, float]
    #: The sentences that were asked, each with the log probability of its end.
    asked: dict[Frame, float]

    def explain(self) -> dict[str, Any]:
        return {
            "adaptive": {name: v if v == v else None for name, v in self.adaptive.items()},
            "sentences": [
                {"text": f"{start} *{end}*", "bits": -log / math.log(2)}
                for (start, end), log in self.asked.items()
            ],
        }


@dataclass
class Evidence:
    lm: Judgement
    #: The log odds of `adaptive`'s fit for each pair of roles; NaN where it has none.
    corpus: dict[tuple[Role, Role], float]

    def terms(
        self, with_corpus: bool, filler: Role | None = None
    ) -> tuple[list[float], float, float]:
        """The arguments of `of_event`: for the whole event, or for one of its fillers."""
        corpus, roles = self.corpus if with_corpus else {}, [filler] if filler else self.lm.pairs
        pairs = [
            _WEIGHTS.get(role, plausibility.OF_OTHERS).log_odds(
                self.lm.pairs[role], corpus.get((HEAD, role), math.nan)
            )
            for role in roles
        ]
        between = (
            odds for pair, odds in corpus.items() if HEAD not in pair and filler in (None, *pair)
        )
        known = [odds for odds in between if odds == odds]
        return pairs, fmean(map(self.lm.context.__getitem__, roles)), fmean(known or [math.nan])

    def weighed(self, filler: Role | None = None) -> Plausibility:
        joint, alone = (
            plausibility.of_event(*terms)
            if len(self.lm.pairs) > 1
            else plausibility.probability(terms[0][0])
            for terms in (self.terms(True, filler), self.terms(False, filler))
        )
        fits = {
            f"{role.name} given {anchor_role.name}": 1 / (1 + math.exp(-odds))
            for (anchor_role, role), odds in self.corpus.items()
            if filler in (None, anchor_role, role)
        }
        return Plausibility(joint, alone, fits, self.lm.asked)


def evidence(kb: KnowledgeBase, model: CausalModel, events: Sequence[Event]) -> list[Evidence]:
    judged = judge(model, [{role: one.text for role, one in event.items()} for event in events])
    found = [Evidence(one, {}) for one in judged]
    pairs: dict[tuple[Role, Role], list[tuple[int, int, int]]] = defaultdict(list)
    for number, event in enumerate(events):
        for roles in combinations(sorted(event, key=lambda role: role.rank), 2):
            found[number].corpus[roles] = math.nan
            if min(lexemes := [event[role].lexeme for role in roles]) != NO_LEXEME:
                pairs[roles].append((number, lexemes[0], lexemes[1]))
    for roles, rows in pairs.items() if kb.version.is_trained else ():
        numbers, anchors, words = np.array(rows).T
        fits = AdaptiveScorer(kb, plausibility.K).fits(*roles, anchors, words)
        for number, odds in zip(numbers.tolist(), np.log(fits / (1 - fits)).tolist(), strict=True):
            found[number].corpus[roles] = odds
    return found


def candidate_terms(
    kb: KnowledgeBase, model: CausalModel, candidates: Sequence[tuple[str, Event]]
) -> list[tuple[list[float], float, dict[Frame, float]]]:
    """For each metonymic verb and event: the model's terms, the SCW, and the sentences asked."""
    roles, weights = (HEAD, NSUBJ, DOBJ), np.full(len(candidates), np.nan)
    lexemes = np.array(
        [[e.get(r, Filler("")).lexeme for r in roles] for _, e in candidates], np.int64
    )
    known = [
        row
        for row, (_, e) in enumerate(candidates)
        if all(f.lexeme != NO_LEXEME for f in e.values())
    ]
    for present, rows, filled in (
        by_roles(roles, lexemes, known) if known and kb.version.is_trained else ()
    ):
        weights[rows] = Composition(
            AdaptiveScorer(kb, plausibility.K), present, filled, covert=HEAD
        ).scw
    judged = judge_candidates(
        model, [(verb, {r: f.text for r, f in e.items()}) for verb, e in candidates]
    )
    return [
        (terms, scw, asked) for (terms, asked), scw in zip(judged, weights.tolist(), strict=True)
    ]


def weigh_candidate(terms: list[float], scw: float, asked: dict[Frame, float]) -> Plausibility:
    odds = (
        plausibility.OF_CANDIDATE.log_odds(terms, corpus) for corpus in (math.log(scw), math.nan)
    )
    joint, alone = map(plausibility.probability, odds)
    return Plausibility(joint, alone, {"scw": scw}, asked)
