"""Fits `Scorer.sharpness` on events that the starter has not seen: those of EWT, checked on PUD."""

import numpy as np
from scipy.optimize import minimize

from benchmarks.harness import SHARED, gek, report
from gek.model import prediction
from gek.model.roles import Role
from gek.scorers.models import MODELS
from gek.scorers.prediction import Anchor, Situation, evidence, log_base
from gek.settings import settings
from gek.store.database import Database
from gek.store.library import Library
from gek_loaders.annotation import Overrides, build_trees, recognise
from gek_loaders.extract import extract
from gek_loaders.files import open_corpus
from gek_loaders.tags import POS, filler_class
from gek_loaders.tokens import read_tokens
from gek_loaders.words import read_words

PER_CLASS = 1_500


def held_out(scorer, file):
    """Each noun or verb that follows a participant of its event.

    It comes as its situation, its lexeme, and the tokens of its sentence up to it.
    """
    with open_corpus(SHARED / "treebanks" / file) as corpus:
        annotation = recognise(corpus.sample, Overrides())
        tokens = read_tokens(next(corpus.chunks(1 << 26)), annotation.layout)
    trees = build_trees(tokens, read_words(tokens, annotation.layout), annotation, False)
    clauses = extract(trees, direct_only=False, marks_agents=annotation.marks_agents)
    words = zip(trees.words.lemma.take(trees.word).to_pylist(), trees.word_class, strict=True)
    lexemes = [scorer.kb.lexicon.find(lemma, POS[c]) if c in POS else -1 for lemma, c in words]
    forms = trees.words.spellings[0].take(trees.word).to_pylist()
    starts = tokens.sentence.searchsorted(tokens.sentence)
    for verb in range(len(clauses.core["head"])):
        held = {
            token: Role((name,))
            for name, token in clauses.participants(verb, trees.none).items()
            if trees.word_class[token] == filler_class(name) and lexemes[token] >= 0
        }
        for token, role in held.items():
            before = [at for at in range(starts[token], token) if lexemes[at] >= 0]
            anchors = (Anchor(held[at], role, lexemes[at]) for at in before if at in held)
            anchors = tuple(sorted(anchor for anchor in anchors if scorer.can_anchor(*anchor)))
            modifiers = [at for at in before if trees.head[at] == token and role.pos == "n"]
            cues = [at for at in before if at not in held and at not in modifiers]
            if anchors and scorer.can_fill(role, lexemes[token]):
                others = (tuple(lexemes[at] for at in own) for own in (cues, modifiers))
                yield Situation(anchors, *others), lexemes[token], forms[starts[token] : token + 1]


def loss(scorer, file, pos):
    """From weights to minus the mean `event_fit` of the held-out words, and its gradient."""
    words = [one for one in held_out(scorer, file) if one[0].pos == pos]
    situations, lexemes, _ = zip(*words[:: -(-len(words) // PER_CLASS)], strict=True)
    base, own = log_base(scorer.kb, pos), np.array(lexemes) - scorer.kb.lexicon.span(pos).start
    blocks = [(np.array(kinds, np.float32), own[at]) for at, kinds in evidence(scorer, situations)]

    def with_gradient(weights):
        total, gradient = 0, 0
        for kinds, words in blocks:
            logs, cells = (
                prediction.log_probabilities(base, kinds, weights.tolist()),
                (range(len(words)), words),
            )
            total += (logs[cells] - base[words]).sum()
            gradient += np.array(
                [kind[cells].sum() - np.vdot(np.exp(logs), kind) for kind in kinds]
            )
        return -prediction.bits(total / len(own)), -prediction.bits(gradient / len(own))

    return with_gradient


def sharpness(folder):
    gek("kb", "show")
    kb = Library(Database(settings())).open(None)
    for name, model in MODELS.items():
        for pos in "nv":
            scorer, used = model(kb, 20), np.trim_zeros(np.array(model.sharpness[pos]))
            best = minimize(loss(scorer, "en_ewt.conllu.zst", pos), used, jac=True, tol=1e-3)
            checked = -loss(scorer, "en_pud.conllu", pos)(used)[0]
            against = f"{used} in use, which gains {checked:.2f} bits a word on PUD"
            report(f"{name}, {pos}", f"{best.x.round(2)}, gaining {-best.fun:.2f} bits", against)
