"""Thematic fit: how well a noun fits a role, given the verb and perhaps other participants."""

import numpy as np

from gek.errors import GekError
from gek.model.arrays import Ints
from gek.model.resampling import N_RESAMPLES
from gek.model.roles import HEAD, Role, parse_role
from gek.requests.annotating import annotator
from gek.requests.answers import Answers, Fields
from gek.requests.intervals import add_intervals, put_interval
from gek.requests.participants import read_role_field
from gek.requests.questions import ThematicFit
from gek.requests.run import scorer_and_reader
from gek.scorers.resampling import Pairs
from gek.stimuli.words import EMPTY, lexemes_of
from gek.store.knowledge import KnowledgeBase


def thematic_fit(kb: KnowledgeBase, fields: Fields, asked: ThematicFit) -> Answers:
    scorer, reader = scorer_and_reader(kb, asked)
    lm = annotator(kb, asked)
    answers = Answers(len(fields["verb"]), {"fit": float, "min_fillers": int}, asked.explain)
    resampled = add_intervals(answers, ["fit"], scorer, asked)
    roles = read_role_field(kb, fields["role"], answers)
    nouns = [
        reader.read(text, role.pos if role else "n")
        for text, role in zip(fields["noun"], roles, strict=True)
    ]
    answers.add_words("noun", nouns)
    anchors, given_words = {}, {}
    for name in (name for name in fields if name not in ("noun", "role")):
        anchor_role = parse_role(name, kb.language)
        if anchor_role in anchors:
            raise GekError(f"`--also`: the role {anchor_role.name} is named twice.")
        words = reader.column(fields[name], anchor_role.pos)
        # The noun itself holds the role in question, so that column is no further participant.
        is_own = [role is not None and role.overlaps(anchor_role) for role in roles]
        words = [
            EMPTY._replace(status="ok") if own else w for w, own in zip(words, is_own, strict=True)
        ]
        answers.add_words(name, words, () if anchor_role == HEAD else range(len(words)))
        anchors[anchor_role], given_words[anchor_role] = lexemes_of(words), words

    every_noun = lexemes_of(nouns)
    groups: dict[Role, list[int]] = {}
    for row in answers.scorable():
        if role := roles[row]:
            groups.setdefault(role, []).append(row)
    factors: list[tuple[Ints, Pairs]] = []
    for role, rows in groups.items():
        at = np.array(rows)
        fit, smallest = np.ones(len(at)), np.full(len(at), asked.k)
        explanations: list[list[object]] = [[] for _ in rows]
        for anchor_role, lexemes in anchors.items():
            if not len(given := (lexemes[at] >= 0).nonzero()[0]):
                continue
            pairs = (lexemes[at[given]], every_noun[at[given]])
            fits = scorer.fits(anchor_role, role, *pairs)
            fit[given] *= fits
            factors.append((at[given], Pairs(anchor_role, role, *pairs)))
            smallest[given] = np.minimum(
                smallest[given], scorer.n_fillers(anchor_role, role, pairs[0])
            )
            for i in range(len(given)) if asked.explain else np.isnan(fits).nonzero()[0]:
                arguments = (anchor_role, role, pairs[0][i], pairs[1][i])
                if np.isnan(fits[i]):
                    answers.flag(rows[given[i]], "no_evidence", scorer.why_missing(*arguments))
                if asked.explain:
                    explanations[given[i]].append(scorer.explain_fit(*arguments, fits[i]))
        answers.put("fit", rows, fit)
        answers.put_min_fillers(rows, smallest)
        if asked.explain:
            answers.put("explain", rows, [{"prototypes": each} for each in explanations])
    if resampled:
        drawn = np.ones((N_RESAMPLES, answers.n_rows))
        fewest = kb.lexicon.instances[every_noun]
        for (at, pair), fits in zip(factors, resampled.fits([p for _, p in factors]), strict=True):
            drawn[:, at] *= fits
            fewest[at] = np.minimum(fewest[at], kb.lexicon.instances[pair.anchors])
        estimates = np.array(answers.columns["fit"], np.float64)
        put_interval(answers, "fit", range(answers.n_rows), estimates, drawn, fewest)
    if lm:
        events = {
            row: (
                {r: own[row] for r, own in given_words.items() if not r.overlaps(role)}
                | {role: noun},
                role,
            )
            for row, (noun, role) in enumerate(zip(nouns, roles, strict=True))
            if role and not noun.is_absent and not given_words[HEAD][row].is_absent
        }
        lm.add_columns(answers)
        lm.put_plain_sentences(answers, events)
        lm.put_events(
            answers,
            {row: event for row, (event, _) in events.items()},
            [role for _, role in events.values()],
        )
    return answers
