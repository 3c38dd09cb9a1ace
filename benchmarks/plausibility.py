"""Fits the weights of `plausibility`: on SP-10K, and on EWT and PUD, which the starter has not seen.

Each step uses the weights in use for the one before it. BENCH_LM names another language model.
"""

import csv
import os
import random
from collections import defaultdict

import numpy as np
import statsmodels.api as sm
from scipy.optimize import minimize
from scipy.special import log_expit
from scipy.stats import spearmanr
from wordfreq import zipf_frequency

from benchmarks.harness import SHARED, gek, report
from benchmarks.sharpness import held_out
from gek.lm import causal, sources
from gek.lm.words import Stretch, surprisals
from gek.model import plausibility, prediction
from gek.model.plausibility import K
from gek.model.roles import DOBJ, HEAD, NSUBJ
from gek.scorers.adaptive import AdaptiveScorer
from gek.scorers.plausibility import Filler, candidate_terms, evidence
from gek.scorers.prediction import distributions, log_base
from gek.settings import settings
from gek.store.database import Database
from gek.store.library import Library

ROLES = (NSUBJ, HEAD, DOBJ)
N_EVENTS, N_WORDS = 600, 900


def zipf(word):
    return zipf_frequency(word, "en") or plausibility.UNLISTED


def above(scores, group):
    """In each group of rows, the first is the real one."""
    scores = scores.reshape(-1, group)
    return f"above each kind of foil in {(scores[:, :1] > scores[:, 1:]).mean(axis=0).round(3)}"


def fit(name, outcome, joint, alone, covariate=None, group=0):
    """A covariate is held at its mean."""
    for label, terms in (("joint", np.array(joint)), ("the model alone", np.array(alone))):
        more = [] if covariate is None else [covariate - np.mean(covariate)]
        columns = np.column_stack([np.ones(len(terms)), terms, *more])
        weights = (
            sm.GLM(outcome, columns, sm.families.Binomial()).fit().params[: 1 + terms.shape[1]]
        )
        scores = terms @ weights[1:]
        how = above(scores, group) if group else f"rho {spearmanr(scores, outcome)[0]:.3f}"
        report(f"{name}, {label}", str(tuple(weights.round(3).tolist())), how)


def pairs(kb, model):
    """Every other verb. Stimuli are matched on the noun's frequency, so that is a covariate."""
    with (SHARED / "eval/sp10k.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    verbs = set(sorted({row["verb"] for row in rows})[::2])
    for name, role in (("agent", NSUBJ), ("patient", DOBJ)):
        own = [row for row in rows if row["role"] == name and row["verb"] in verbs]
        events = [
            {
                r: Filler(word, kb.lexicon.find(word, r.pos))
                for r, word in ((HEAD, row["verb"]), (role, row["noun"]))
            }
            for row in own
        ]
        terms = np.array(
            [[*one.lm.pairs[role], one.corpus[HEAD, role]] for one in evidence(kb, model, events)]
        )
        ratings, zipfs = np.array([[float(row["rating"]) / 10, zipf(row["noun"])] for row in own]).T
        known = np.isfinite(terms[:, -1])
        fit(name, ratings[known], terms[known], terms[known, :-1], zipfs[known])


def held_out_triples(words):
    held = (
        {a.anchor_role: a.lexeme for a in s.anchors} | {s.anchors[0].role: own}
        for s, own, _ in words
    )
    return sorted({tuple(map(one.get, ROLES)) for one in held if one.keys() == set(ROLES)})


def as_event(kb, triple):
    return {
        r: Filler(kb.lexicon.lemmas[w].replace("_", " "), w)
        for r, w in zip(ROLES, triple, strict=True)
    }


def candidates(kb, model, triples):
    """Each triple's verb against three more of its object's. Their frequency is a covariate."""
    draw, slots, asked = random.Random(0), kb.slots(DOBJ, HEAD), []
    for s, v, o in triples:
        verbs = slots.filler[slots.top(o, K)].tolist()
        if v in verbs and len(verbs) > 3:
            asked += [(s, one, o) for one in (v, *draw.sample([x for x in verbs if x != v], 3))]
    worded = [as_event(kb, triple) for triple in asked]
    found = candidate_terms(kb, model, [("begin", event) for event in worded])
    terms = np.array([[*own, np.log(scw)] for own, scw, _ in found])
    zipfs = np.array([zipf(event[HEAD].text) for event in worded])
    fit(
        f"{len(asked) // 4} covert events",
        np.arange(len(asked)) % 4 == 0,
        terms,
        terms[:, :-1],
        zipfs,
        4,
    )


def events(kb, model, triples):
    """Each triple against five foils.

    They have another subject, another object, another object of its verb, another verb, and its
    nouns exchanged.
    """
    draw = random.Random(0)
    objects = defaultdict(set)
    for _, verb, noun in triples:
        objects[verb].add(noun)
    usable, asked = [triple for triple in triples if len(objects[triple[1]]) > 1], []
    for s, v, o in draw.sample(usable, min(N_EVENTS, len(usable))):
        asked += [(s, v, o), (draw.choice(triples)[0], v, o), (s, v, draw.choice(triples)[2])]
        asked.append((s, v, draw.choice(sorted(objects[v] - {o}))))
        asked += [(s, draw.choice(triples)[1], o), (o, v, s)]
    fit_events(evidence(kb, model, [as_event(kb, triple) for triple in asked]))


def fit_events(found):
    """Real events and foils weigh the same. The model alone keeps `AS_PART` as it is in use."""
    is_real = np.arange(len(found)) % 6 == 0
    terms = np.array([[1, *one.terms(True)[1:]] for one in found])
    for label, n_terms in (("joint", 3), ("the model alone", 2)):
        odds = np.array([one.terms(with_corpus=n_terms == 3)[0] for one in found])

        def logs(weights, odds=odds, n=n_terms):
            shift, slope = weights[n:] if n == 3 else plausibility.AS_PART
            return log_expit(shift + slope * odds).sum(axis=1) + log_expit(
                terms[:, :n] @ weights[:n]
            )

        def loss(weights, logs=logs):
            own = logs(weights)
            return -own[is_real].mean() - np.log(-np.expm1(own[~is_real])).mean()

        best = minimize(loss, np.full(5 if n_terms == 3 else 2, 0.5)).x
        report(f"{is_real.sum()} events, {label}", str(best.round(3)), above(logs(best), 6))


def targets(kb, model, words):
    """Each word against another held-out word of its role and ending, and of like frequency."""

    def kind(situation, lexeme, forms):
        is_lemma = forms[-1] == kb.lexicon.lemmas[lexeme]
        ending = next((end for end in ("ing", "s") if forms[-1].endswith(end)), "ed")
        return situation.anchors[0].role.rank[0], is_lemma or ending

    draw, kinds = random.Random(0), defaultdict(list)
    for word in (words := [word for word in words if word[2][-1].islower() and len(word[2]) < 25]):
        kinds[kind(*word)].append(word)
    asked = []
    for situation, lexeme, forms in draw.sample(words, N_WORDS):
        drawn = draw.choices(kinds[kind(situation, lexeme, forms)], k=10)
        _, other, others = min(
            drawn, key=lambda one: abs(zipf(one[2][-1]) - zipf(forms[-1])) + 9 * (one[1] == lexeme)
        )
        asked += [(situation, lexeme, forms), (situation, other, [*forms[:-1], others[-1]])]
    stretches = [Stretch(forms, range(len(forms) - 1, len(forms))) for *_, forms in asked]
    terms = [
        [plausibility.expectedness(one.surprisal[0], zipf(s.words[-1]))]
        for one, s in zip(surprisals(model, stretches), stretches, strict=True)
    ]
    fits = {}
    for situation, logs in distributions(AdaptiveScorer(kb, K), list({one[0] for one in asked})):
        gains, first = logs - log_base(kb, situation.pos), kb.lexicon.span(situation.pos).start
        fits |= {(s, w): prediction.bits(gains[w - first]) for s, w, _ in asked if s == situation}
    joint = [[*own, fits[one[:2]]] for own, one in zip(terms, asked, strict=True)]
    fit(f"{N_WORDS} words", np.arange(len(asked)) % 2 == 0, joint, terms, group=2)


def weights(folder):
    gek("kb", "show")
    kb = Library(Database(settings())).open(None)
    model = causal.load(sources.locate(os.environ.get("BENCH_LM", "default"), kb.language), "cpu")
    files = ("en_ewt.conllu.zst", "en_pud.conllu")
    words = [word for file in files for word in held_out(AdaptiveScorer(kb, K), file)]
    pairs(kb, model)
    events(kb, model, held_out_triples(words))
    candidates(kb, model, held_out_triples(words))
    targets(kb, model, words)
