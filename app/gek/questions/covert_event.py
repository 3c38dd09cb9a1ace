"""The covert event: which verb a sentence such as "the author began the book" leaves unsaid."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from gek.errors import GekError
from gek.model import composition, covert
from gek.model.arrays import Floats, Ints, ranked, tied
from gek.model.roles import DOBJ, HEAD, NSUBJ, XCOMP, Role
from gek.requests.annotating import (
    PLAUSIBILITIES,
    Annotator,
    Event,
    annotator,
    put_plausibility,
    whole_events,
)
from gek.requests.answers import Answers, Fields
from gek.requests.intervals import add_intervals, put_interval
from gek.requests.participants import TRIPLE, read_events
from gek.requests.questions import CovertEvent
from gek.requests.run import scorer_and_reader
from gek.scorers.composition import Composition
from gek.scorers.paper import PaperScorer
from gek.scorers.resampling import Resampling
from gek.scorers.scorer import Scorer
from gek.settings import check_limit
from gek.stimuli.words import WordReader
from gek.store.knowledge import KnowledgeBase
from gek_loaders.languages import fold

_KINDS: dict[str, type] = {
    "covert_event": str,
    **dict.fromkeys(("scw", "theta", "sigma", "coherence_gain"), float),
    **dict.fromkeys(("n_factors", "min_fillers"), int),
    "coerced": bool,
    **dict.fromkeys(("coercion", "xcomp_preference", "object_fit"), float),
    "ranking": list,
}
#: Scoring takes about a kilobyte for each.
_CANDIDATES_AT_ONCE = 400_000
_RANKING = {"verb": "candidate"} | {name: f"candidate_{name}" for name in ("theta", "sigma", "scw")}


def covert_event(kb: KnowledgeBase, fields: Fields, asked: CovertEvent) -> Answers:
    scorer, reader = scorer_and_reader(kb, asked)
    lm = annotator(kb, asked)
    candidates = [_split(reader, texts) for texts in fields["candidates"]]
    sizes = list(map(len, candidates))
    check_limit("max_candidates", max(sizes, default=0), GekError.status)
    check_limit("max_readings", n_readings := sum(size or asked.k for size in sizes))
    answers = Answers(len(sizes), _KINDS, asked.explain)
    answers.columns["ranking"] = [[] for _ in sizes]
    if resampled := add_intervals(answers, ["scw"], scorer, asked, n_readings):
        answers.add("win_rate", float, [None] * len(sizes))
    answers.spread = ("ranking", _RANKING)
    read = read_events(kb, reader, fields, TRIPLE, (), answers)
    whole = whole_events(answers, read.words) if lm else {}
    for roles, group, lexemes in read.groups:
        retrieved = scorer.n_fillers(DOBJ, HEAD, lexemes[:, roles.index(DOBJ)]).tolist()
        parts = np.cumsum([sizes[row] or n for row, n in zip(group, retrieved, strict=True)])
        starts = np.unique(parts // _CANDIDATES_AT_ONCE, return_index=True)[1].tolist()
        for start, end in pairwise([*starts, len(group)]):
            rows, triples = group[start:end], lexemes[start:end]
            typed = [candidates[row] for row in rows]
            item, verbs, unknown = _candidates(
                scorer, reader, answers, rows, typed, triples[:, [0, roles.index(DOBJ)]]
            )
            if len(verbs):
                readings = Candidates(scorer, roles, triples, item, verbs)
                winners = readings.report(answers, rows, typed)
                if resampled:
                    readings.put_intervals(answers, rows, winners, resampled)
            for row, texts in unknown.items():
                answers.columns["ranking"][row] += [
                    dict.fromkeys(_RANKING) | {"verb": t} for t in texts
                ]
    if lm:
        lm.add_columns(answers)
        lm.put_critical_words(answers, fields, whole)
        _put_plausibility(lm, reader, answers, whole, candidates)
    return answers


def _put_plausibility(
    lm: Annotator,
    reader: WordReader,
    answers: Answers,
    events: dict[int, Event],
    candidates: list[list[str]],
) -> None:
    """Each candidate gets its own. The ranking keeps its order."""
    answers.add("most_plausible", str, [None] * answers.n_rows)
    answers.spread = ("ranking", _RANKING | {name: f"candidate_{name}" for name in PLAUSIBILITIES})
    rankings, readings = answers.columns["ranking"], []
    for row, event in events.items():
        typed = {(word := reader.read(text, "v")).lemma or text: word for text in candidates[row]}
        if not rankings[row]:  # The corpus lacks a participant.
            rankings[row] = [dict.fromkeys(_RANKING) | {"verb": verb} for verb in typed]
        for record in rankings[row]:
            verb = typed.get(record["verb"]) or reader.read(f"{record['verb']}-v", "v")
            readings.append((row, record, (event, verb)))
    judged = defaultdict(list)
    for (row, record, _), one in zip(
        readings, lm.judge_candidates([e for *_, e in readings]), strict=True
    ):
        record |= zip(PLAUSIBILITIES, (one and one.joint, one and one.lm_alone), strict=True)
        judged[row].append((record, one))
    for row, each in judged.items():
        if all(one for _, one in each):
            record, best = max(each, key=lambda pair: pair[0]["plausibility"])
            assert best
            answers.columns["most_plausible"][row] = record["verb"]
            put_plausibility(answers, row, best)


def _split(reader: WordReader, texts: list[str]) -> list[str]:
    """A lone `write read` is two candidates, but `pick up` and `drink water` are one."""
    words = texts[0].split() if len(texts) == 1 else []
    are_verbs = words and all(reader.phrases.is_mostly_a_verb(fold(word)) for word in words)
    return words if are_verbs else texts


def _candidates(
    scorer: Scorer,
    reader: WordReader,
    answers: Answers,
    rows: list[int],
    typed: Sequence[list[str]],
    verbs_and_objects: Ints,
) -> tuple[Ints, Ints, dict[int, list[str]]]:
    """Each candidate's item and verb, and by row the candidates that are no known verbs.

    With none given, they are the verbs that most saliently take the object, less the verb itself.
    """
    slots = scorer.kb.slots(DOBJ, HEAD)
    item: list[int] = []
    verbs: list[int] = []
    unknown: dict[int, list[str]] = {}
    for i, (row, texts, (verb, noun)) in enumerate(
        zip(rows, typed, verbs_and_objects.tolist(), strict=True)
    ):
        words = {text: reader.read(text, "v") for text in texts}
        known = list(dict.fromkeys(word.lexeme for word in words.values() if word.lemma))
        for text, word in words.items():
            if word.lemma is None:
                unknown.setdefault(row, []).append(text)
            if word.status != "ok":
                answers.flag(row, word.status, word.note)
        if not texts:
            known = [v for v in slots.filler[slots.top(noun, scorer.k)].tolist() if v != verb]
            if not known:
                lemma = scorer.kb.lexicon.lemmas[noun]
                answers.flag(row, "no_evidence", f"no other verb takes {lemma!r} as its object")
        item += [i] * len(known)
        verbs += known
    return np.array(item, np.int64), np.array(verbs, np.int64), unknown


class Candidates:
    """Items of the same roles, each read with each of its candidate verbs."""

    def __init__(
        self, scorer: Scorer, roles: list[Role], triples: Ints, item: Ints, verbs: Ints
    ) -> None:
        self.lemmas, self.item, self.verbs = scorer.kb.lexicon.lemmas, item, verbs
        self.object = roles.index(DOBJ)  # Any roles after it belong to the inner event alone.
        outer, inner = triples[item, : self.object + 1], triples[item]
        outer[:, -1] = inner[:, 0] = verbs
        self.overt = Composition(scorer, roles, triples)
        self.outer = Composition(scorer, [*roles[: self.object], XCOMP], outer, covert=XCOMP)
        self.inner = Composition(scorer, roles, inner, covert=HEAD)
        self.optional = self.inner.factor(NSUBJ, DOBJ) if NSUBJ in roles else None
        self.joint = covert.joint_coherence(self.outer.factors, self.inner.factors, self.optional)
        self.theta = self.joint.theta
        self.sigma = np.where(np.isnan(self.theta), np.nan, self.outer.sigma + self.inner.sigma)
        self.scw = self.theta + self.sigma

    def report(self, answers: Answers, rows: list[int], typed: list[list[str]]) -> Ints:
        """Returns the winners. With a candidate unread, there is a ranking but no winner."""
        readable = set(answers.scorable(rows))
        order = ranked(self.item, self.scw, self.verbs)
        starts = np.flatnonzero(np.diff(self.item[order], prepend=-1))
        best = order[starts]
        sizes = np.diff(starts, append=len(order))
        n_tied = np.add.reduceat(tied(self.scw[order], self.scw[best].repeat(sizes)), starts)
        is_unscored = np.isnan(self.scw[order])
        records = self._records(order)
        for i, start, size, ties in zip(
            *(a.tolist() for a in (best, starts, sizes, n_tied)), strict=True
        ):
            row, ranking = rows[self.item[i]], records[start : start + size]
            answers.columns["ranking"][row] = ranking
            if row not in readable:
                continue
            if ranking[0]["scw"] is None:
                answers.flag(row, "no_evidence", *self.inner.why_missing(i))
                continue
            if is_unscored[start + size - 1]:
                names = ", ".join(repr(r["verb"]) for r in ranking if r["scw"] is None)
                status = "partial" if typed[self.item[i]] else "ok"  # The user's own comparison.
                answers.flag(row, status, f"no score for {names}, for want of a slot's fillers")
            if ranking[0]["scw"] == 0:
                answers.flag(row, "zero_weight", "every candidate has a weight of 0")
                continue
            answers.columns["covert_event"][row] = ranking[0]["verb"]
            if ties > 1:
                names = " and ".join(repr(record["verb"]) for record in ranking[:ties])
                answers.flag(row, "tie", f"{names} are tied")
            self._note_gaps(answers, row, i)
        is_read = [rows[item] in readable for item in self.item[best].tolist()]
        self._put_winners(answers, rows, winners := best[np.isfinite(self.scw[best]) & is_read])
        return winners

    def put_intervals(
        self, answers: Answers, rows: list[int], winners: Ints, resampled: Resampling
    ) -> None:
        """Tied candidates share a resample's win."""
        outer, inner = resampled.compositions(self.outer, self.inner)
        theta = covert.joint_coherence(outer.factors, inner.factors, self.optional).theta
        scw = np.nan_to_num(theta + outer.sigma + inner.sigma, nan=-1).reshape(-1, len(self.item))
        _, starts, own = np.unique(self.item, return_index=True, return_inverse=True)
        is_best = tied(scw, np.maximum.reduceat(scw, starts, axis=1)[:, own])
        wins = (is_best / np.add.reduceat(is_best, starts, axis=1)[:, own]).mean(axis=0)
        rows = [rows[item] for item in self.item[winners].tolist()]
        answers.put("win_rate", rows, np.where(self.scw > 0, wins, np.nan)[winners])
        put_interval(
            answers,
            "scw",
            rows,
            self.scw[winners],
            scw[:, winners],
            self.inner.fewest_instances[winners],
        )

    def _records(self, order: Ints) -> list[dict[str, Any]]:
        columns = (
            array[order].tolist() for array in (self.verbs, self.theta, self.sigma, self.scw)
        )
        return [
            {"verb": self.lemmas[verb], "theta": theta, "sigma": sigma, "scw": scw}
            if scw == scw
            else dict.fromkeys(_RANKING) | {"verb": self.lemmas[verb]}
            for verb, theta, sigma, scw in zip(*columns, strict=True)
        ]

    def _note_gaps(self, answers: Answers, row: int, i: int) -> None:
        if not self.joint.used[i, 0]:
            reason = self.outer.why_missing(i)[0]
            answers.flag(row, "ok", f"{reason}, so the outer event's theta counts 0")
        if not self.joint.used[i, len(self.outer.pairs) :].all():
            answers.flag(
                row, "partial", f"{self.inner.why_missing(i)[0]}, so that factor is left out"
            )

    def _put_winners(self, answers: Answers, rows: list[int], best: Ints) -> None:
        rows, joint = [rows[item] for item in self.item[best].tolist()], self.joint
        overt = composition.coherence(self.overt.theta, len(self.overt.pairs))[self.item[best]]
        gain = np.where(self.scw[best] > 0, joint.coherence[best] - overt, np.nan)
        for name in ("scw", "theta", "sigma"):
            answers.put(name, rows, getattr(self, name)[best])
        answers.put("coherence_gain", rows, gain)
        self._put_coercion(answers, rows, self.item[best], gain)
        answers.put("n_factors", rows, joint.n_factors[best])
        n_fillers = np.column_stack([self.outer.n_fillers[best], self.inner.n_fillers[best]])
        unbounded = np.iinfo(np.int64).max
        answers.put_min_fillers(rows, n_fillers.min(1, initial=unbounded, where=joint.used[best]))
        if "explain" in answers.columns:
            both = [{"outer": self.outer.explain(i), "inner": self.inner.explain(i)} for i in best]
            answers.put("explain", rows, both)

    def _put_coercion(self, answers: Answers, rows: list[int], items: Ints, gain: Floats) -> None:
        kb, verbs = self.overt.scorer.kb, self.overt.lexemes[items, 0]
        n_xcomp, n_dobj = (kb.slots(HEAD, role).totals(verbs) for role in (XCOMP, DOBJ))
        preference = covert.xcomp_preference(n_xcomp, n_dobj)
        can = covert.takes_events(n_xcomp, n_dobj, kb.lexicon.tokens[verbs])
        # Under any model this is the paper's fit, for whose scale the rule's threshold holds.
        if isinstance(self.overt.scorer, PaperScorer):
            fit = self.overt.factors[items, self.overt.factor(HEAD, DOBJ)]
        else:
            fit = PaperScorer(kb, self.overt.scorer.k).fits(
                HEAD, DOBJ, verbs, self.overt.lexemes[items, self.object]
            )
        pull = covert.coercion(preference, fit)
        answers.put("coerced", rows, covert.is_coerced(pull, gain, can))
        for i in np.flatnonzero(~can & (pull > 0)).tolist():
            answers.flag(
                rows[i],
                "ok",
                f"{kb.lexicon.lemmas[verbs[i]]!r} seldom has a complement, so it takes no event",
            )
        answers.put("coercion", rows, pull)
        answers.put("xcomp_preference", rows, preference)
        answers.put("object_fit", rows, fit)
