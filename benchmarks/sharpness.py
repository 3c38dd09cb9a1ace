"""Fits `Scorer.sharpness` on events that the starter has not seen: those of EWT, checked on PUD."""

import numpy as np
from scipy.optimize import minimize_scalar

from benchmarks.harness import SHARED, gek, report
from gek.model import prediction
from gek.model.roles import Role
from gek.scorers.models import MODELS
from gek.scorers.prediction import Anchor, log_base, summed_evidence
from gek.settings import settings
from gek.store.database import Database
from gek.store.library import Library
from gek_loaders.annotation import Overrides, build_trees, recognise
from gek_loaders.extract import extract
from gek_loaders.files import open_corpus
from gek_loaders.tags import filler_class
from gek_loaders.tokens import read_tokens
from gek_loaders.words import read_words

PER_CLASS = 2_500


def held_out(scorer, file):
    """Each noun or verb that follows a participant of its event: its anchors, and its lexeme."""
    with open_corpus(SHARED / "treebanks" / file) as corpus:
        annotation = recognise(corpus.sample, Overrides())
        tokens = read_tokens(next(corpus.chunks(1 << 26)), annotation.layout)
    trees = build_trees(tokens, read_words(tokens, annotation.layout), annotation, False)
    clauses = extract(trees, direct_only=False, marks_agents=annotation.marks_agents)
    lemmas = trees.words.lemma.take(trees.word).to_pylist()
    for verb in range(len(clauses.core["head"])):
        held = sorted(
            (token, role := Role((name,)), scorer.kb.lexicon.find(lemmas[token], role.pos))
            for name, token in clauses.participants(verb, trees.none).items()
            if trees.word_class[token] == filler_class(name)
        )
        held = [(role, lexeme) for _, role, lexeme in held if lexeme >= 0]
        for n, (role, lexeme) in enumerate(held):
            anchors = [Anchor(r, role, one) for r, one in held[:n] if scorer.can_anchor(r, role, one)]
            if anchors and scorer.can_fill(role, lexeme):
                yield tuple(sorted(anchors)), lexeme


def gain(scorer, file, pos):
    """A function from a sharpness to the mean `event_fit` of the held-out words."""
    words = [one for one in held_out(scorer, file) if one[0][0].role.pos == pos]
    words = words[:: -(-len(words) // PER_CLASS)]
    base, first = log_base(scorer.kb, pos), scorer.kb.lexicon.span(pos).start
    blocks = [
        (evidence.astype(np.float32), *np.array([(len(words[i][0]), words[i][1] - first) for i in rows]).T)
        for rows, evidence in summed_evidence(scorer, [anchors for anchors, _ in words])
    ]

    def mean_fit(sharpness):
        fits = [
            prediction.log_probabilities(base, evidence, n, sharpness)[range(len(n)), own] - base[own]
            for evidence, n, own in blocks
        ]
        return prediction.bits(np.concatenate(fits).mean())

    return mean_fit


def sharpness(folder):
    gek("kb", "show")
    kb = Library(Database(settings())).open(None)
    for name, model in MODELS.items():
        for pos in "nv":
            mean_fit = gain(scorer := model(kb, 20), "en_ewt.conllu.zst", pos)
            best = minimize_scalar(lambda x, f=mean_fit: -f(x), bounds=(0, 3), options={"xatol": 0.02})
            checked = gain(scorer, "en_pud.conllu", pos)(scorer.sharpness[pos])
            against = f"{scorer.sharpness[pos]} in use, which gains {checked:.2f} bits a word on PUD"
            report(f"{name}, {pos}", f"{best.x:.2f}, gaining {-best.fun:.2f} bits", against)
