"""SemComp: how costly an event is to compose."""

from gek.model.roles import DOBJ, HEAD, NSUBJ, parse_role
from gek.requests.annotating import annotator, whole_events
from gek.requests.answers import COMPOSITION, Answers, Fields
from gek.requests.intervals import OF_COMPOSITION, add_intervals, put_composition_intervals
from gek.requests.parameters import Column
from gek.requests.participants import TRIPLE, read_events
from gek.requests.questions import SemComp
from gek.requests.run import scorer_and_reader
from gek.scorers.composition import Composition
from gek.stimuli.roles import check_roles
from gek.store.knowledge import KnowledgeBase

_FACTORS = {"theta_sv": (HEAD, NSUBJ), "theta_ov": (HEAD, DOBJ), "theta_os": (NSUBJ, DOBJ)}


def semcomp(kb: KnowledgeBase, fields: Fields, asked: SemComp) -> Answers:
    further = (
        name
        for name in fields
        if name not in (*TRIPLE, *asked.columns(Column.OPTIONAL), *asked.labels)
    )
    roles = TRIPLE | {name: parse_role(name, kb.language) for name in further}
    check_roles(list(roles.values()))
    scorer, reader = scorer_and_reader(kb, asked)
    lm = annotator(kb, asked)
    kinds = COMPOSITION | dict.fromkeys(_FACTORS, float)
    answers = Answers(len(fields["verb"]), kinds, asked.explain)
    # A sentence may be intransitive, and further roles may take the object's place.
    may_lack_object = {
        row
        for row, text in enumerate(fields["sentence"])
        if len(roles) > len(TRIPLE) or text.strip() or fields["read_as"][row]
    }
    resampled, groups = add_intervals(answers, OF_COMPOSITION, scorer, asked), []
    read = read_events(kb, reader, fields, roles, may_lack_object, answers)
    for present, rows, lexemes in read.groups:
        events = Composition(scorer, present, lexemes)
        answers.put_composition(rows, events)
        groups.append((rows, events))
        for name, (anchor_role, role) in _FACTORS.items():
            if anchor_role in present and role in present:
                answers.put(name, rows, events.factors[:, events.factor(anchor_role, role)])
    if resampled:
        put_composition_intervals(answers, resampled, groups)
    if lm:
        lm.add_columns(answers)
        lm.put_critical_words(answers, fields, whole := whole_events(answers, read.words))
        lm.put_events(answers, whole)
    return answers
