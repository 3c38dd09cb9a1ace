"""SemComp: how costly an event is to compose."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from gek.model import composition
from gek.model.arrays import Ints
from gek.model.roles import DOBJ, HEAD, NSUBJ, Role, parse_role
from gek.requests.answers import Answers, Fields
from gek.requests.parameters import WithRoles
from gek.scorers.composition import Events, check_roles
from gek.scorers.scorer import scorer_and_reader
from gek.stimuli.words import Reader, Word, lexemes_of
from gek.store.knowledge import KnowledgeBase

TRIPLE = {"subject": NSUBJ, "verb": HEAD, "object": DOBJ}
SCORES = (
    "theta",
    "sigma",
    "scw",
    "semcomp",
    "log_semcomp",
    "coherence",
    "n_factors",
    "min_fillers",
)
_TRIPLE_FACTORS = {"theta_sv": (HEAD, NSUBJ), "theta_ov": (HEAD, DOBJ), "theta_os": (NSUBJ, DOBJ)}


def semcomp(kb: KnowledgeBase, fields: Fields, parameters: WithRoles) -> Answers:
    further = (name for name in fields if name not in (*TRIPLE, "sentence"))
    roles = TRIPLE | {name: parse_role(name, kb.language) for name in further}
    check_roles(list(roles.values()))
    scorer, reader = scorer_and_reader(kb, parameters)
    explained = ("explain",) if parameters.explain else ()
    answers = Answers(len(fields["verb"]), (*SCORES, *_TRIPLE_FACTORS, *explained))
    is_triple = len(roles) == len(TRIPLE) and not any(fields["sentence"])
    needed = (HEAD, DOBJ) if is_triple else (HEAD,)
    words = read_roles(kb, reader, fields, roles, needed, answers)
    for present, rows, lexemes in by_roles_present(words, answers):
        events = Events(scorer, present, lexemes)
        put_scores(answers, rows, events)
        for name, (anchor_role, role) in _TRIPLE_FACTORS.items():
            if anchor_role in present and role in present:
                answers.put(name, rows, events.factors[:, events.factor(anchor_role, role)])
    return answers


def read_roles(
    kb: KnowledgeBase,
    reader: Reader,
    fields: Fields,
    roles: Mapping[str, Role],
    needed: Sequence[Role],
    answers: Answers,
) -> dict[Role, list[Word]]:
    """The word in each role of each row. One that is not `needed` may be absent."""
    words = {name: reader.column(fields[name], role.pos) for name, role in roles.items()}
    if any(fields["sentence"]):
        from gek.stimuli.sentences import fill_from_sentences

        fill_from_sentences(kb, reader, fields, roles, words, answers)
    for name, role in roles.items():
        answers.add_words(name, words[name], optional=role not in needed)
    return {role: words[name] for name, role in roles.items()}


def by_roles_present(
    words: Mapping[Role, Sequence[Word]], answers: Answers
) -> Iterator[tuple[list[Role], list[int], Ints]]:
    """For each set of filled roles, in the model's order: its rows and their lexemes."""
    roles = sorted(words, key=lambda role: role.rank)
    lexemes = np.array([lexemes_of(words[role]) for role in roles]).T
    for filled, rows in answers.groups(zip(*(lexemes.T >= 0).tolist(), strict=True)):
        places = [place for place in range(len(roles)) if filled[place]]
        if len(places) > 1:
            yield [roles[place] for place in places], rows, lexemes[rows][:, places]
        for row in rows if len(places) < 2 else ():
            answers.flag(row, "no_evidence", "an event needs two participants")


def put_scores(answers: Answers, rows: list[int], events: Events) -> None:
    """Fills SCORES, and `explain` if the answers have that column."""
    theta, sigma = events.theta, events.sigma
    cost = composition.semcomp(scw := theta + sigma)
    is_missing, n_factors = np.isnan(theta), len(events.pairs)
    for name, values in (
        ("theta", theta),
        ("sigma", sigma),
        ("scw", scw),
        ("semcomp", cost),
        ("log_semcomp", np.log(cost)),
        ("coherence", composition.coherence(theta, n_factors)),
    ):
        answers.put(name, rows, values)
    answers.put("n_factors", rows, [None if gap else n_factors for gap in is_missing.tolist()])
    for i in np.isnan(cost).nonzero()[0].tolist():
        if is_missing[i]:
            answers.flag(rows[i], "no_evidence", *events.why_missing(i))
        else:
            note = "theta and sigma are both 0, so the cost has no bound"
            answers.flag(rows[i], "zero_weight", note)
    answers.put_min_fillers(rows, events.n_fillers.min(axis=1))
    if "explain" in answers.columns:
        answers.put("explain", rows, [events.explain(i) for i in range(len(rows))])
