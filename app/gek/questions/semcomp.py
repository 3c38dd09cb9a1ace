"""SemComp: how costly an event is to compose."""

from gek.model.roles import DOBJ, HEAD, NSUBJ, parse_role
from gek.requests.answers import COMPOSITION, Answers, Fields
from gek.requests.participants import TRIPLE, read_events
from gek.requests.questions import SemComp
from gek.requests.run import scorer_and_reader
from gek.scorers.composition import Composition
from gek.stimuli.roles import check_roles
from gek.store.knowledge import KnowledgeBase

_FACTORS = {"theta_sv": (HEAD, NSUBJ), "theta_ov": (HEAD, DOBJ), "theta_os": (NSUBJ, DOBJ)}


def semcomp(kb: KnowledgeBase, fields: Fields, asked: SemComp) -> Answers:
    further = (name for name in fields if name not in (*TRIPLE, "sentence"))
    roles = TRIPLE | {name: parse_role(name, kb.language) for name in further}
    check_roles(list(roles.values()))
    scorer, reader = scorer_and_reader(kb, asked)
    kinds = COMPOSITION | dict.fromkeys(_FACTORS, float)
    answers = Answers(len(fields["verb"]), kinds, asked.explain)
    is_triple = len(roles) == len(TRIPLE) and not any(fields["sentence"])
    needed = (HEAD, DOBJ) if is_triple else (HEAD,)
    for present, rows, lexemes in read_events(kb, reader, fields, roles, needed, answers):
        events = Composition(scorer, present, lexemes)
        answers.put_composition(rows, events)
        for name, (anchor_role, role) in _FACTORS.items():
            if anchor_role in present and role in present:
                answers.put(name, rows, events.factors[:, events.factor(anchor_role, role)])
    return answers
