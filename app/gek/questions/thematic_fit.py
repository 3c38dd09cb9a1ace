"""Thematic fit: how well a noun fits a role, given the verb and perhaps other participants."""

import numpy as np

from gek.errors import CellError, GekError
from gek.model.roles import HEAD, Role, parse_role
from gek.requests.answers import Answers, Fields
from gek.requests.parameters import WithRoles
from gek.scorers.scorer import scorer_and_reader
from gek.settings import check_limit
from gek.stimuli.words import EMPTY, lexemes_of
from gek.store.knowledge import KnowledgeBase


def thematic_fit(kb: KnowledgeBase, fields: Fields, parameters: WithRoles) -> Answers:
    scorer, reader = scorer_and_reader(kb, parameters)
    explained = ("explain",) if parameters.explain else ()
    answers = Answers(len(fields["verb"]), ("fit", "min_fillers", *explained))
    roles = read_role_field(kb, fields["role"], answers)
    nouns = [
        reader.read(text, role.pos if role else "n")
        for text, role in zip(fields["noun"], roles, strict=True)
    ]
    answers.add_words("noun", nouns)
    anchors = {}
    for name in (name for name in fields if name not in ("noun", "role")):
        anchor_role = parse_role(name, kb.language)
        if anchor_role in anchors:
            raise GekError(f"also: the role {anchor_role.name} is named twice.")
        words = reader.column(fields[name], anchor_role.pos)
        # The noun itself holds the role in question, so that column is no further participant.
        is_own = [role is not None and role.overlaps(anchor_role) for role in roles]
        words = [
            EMPTY._replace(status="ok") if own else w for w, own in zip(words, is_own, strict=True)
        ]
        answers.add_words(name, words, optional=anchor_role != HEAD)
        anchors[anchor_role] = lexemes_of(words)

    every_noun = lexemes_of(nouns)
    for role, rows in answers.groups(roles):
        at = np.array(rows)
        fit, smallest = np.ones(len(at)), np.full(len(at), parameters.k)
        explanations: list[list[object]] = [[] for _ in rows]
        for anchor_role, lexemes in anchors.items():
            if not len(given := (lexemes[at] >= 0).nonzero()[0]):
                continue
            pairs = (lexemes[at[given]], every_noun[at[given]])
            fits = scorer.fits(anchor_role, role, *pairs)
            fit[given] *= fits.value
            smallest[given] = np.minimum(smallest[given], fits.n_fillers)
            for i in range(len(given)) if explained else np.isnan(fits.value).nonzero()[0]:
                arguments = (anchor_role, role, pairs[0][i], pairs[1][i])
                if np.isnan(fits.value[i]):
                    answers.flag(rows[given[i]], "no_evidence", scorer.why_missing(*arguments))
                if explained:
                    explanations[given[i]].append(scorer.explain_fit(*arguments, fits.value[i]))
        answers.put("fit", rows, fit)
        answers.put_min_fillers(rows, smallest)
        if explained:
            answers.put("explain", rows, [{"prototypes": each} for each in explanations])
    return answers


def read_role_field(
    kb: KnowledgeBase, texts: list[str], answers: Answers, allow_head: bool = False
) -> list[Role | None]:
    """An empty cell spoils its row alone; an unknown role is a mistake in the table."""
    roles: dict[str, Role | None] = {}
    for row, text in enumerate(texts):
        if text not in roles:
            try:
                roles[text] = parse_role(text, kb.language) if text.strip() else None
            except GekError as error:
                raise CellError(row, "role", str(error)) from None
            if roles[text] == HEAD and not allow_head:
                raise CellError(row, "role", "The verb is the head; name another role.")
        if roles[text] is None:
            answers.flag(row, "unknown_word", "there is no role")
    check_limit("max_roles", len(set(roles.values())), GekError.status)
    return [roles[text] for text in texts]
