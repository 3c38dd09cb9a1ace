"""Comprehension word by word: the event so far, its weight, and what it leads one to expect."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from gek.errors import GekError
from gek.model.arrays import Ints, tied
from gek.model.roles import CORE, Role, parse_role
from gek.model.situation import assignments, interpretation, unify
from gek.requests.annotating import Annotator, Span, annotator
from gek.requests.answers import COMPOSITION, Answers, Fields
from gek.requests.intervals import OF_COMPOSITION, add_intervals, put_composition_intervals
from gek.requests.parameters import DEFAULT_K
from gek.requests.questions import Comprehend
from gek.requests.run import scorer_and_reader
from gek.scorers.activation import most_active
from gek.scorers.composition import Composition, by_roles
from gek.scorers.expectation import expected_fillers
from gek.scorers.scorer import Scorer
from gek.settings import check_limit
from gek.stimuli.participants import Participant
from gek.stimuli.roles import check_roles
from gek.stimuli.steps import Step, read_steps
from gek.stimuli.words import Word
from gek.store.knowledge import KnowledgeBase
from gek.store.lexicon import NO_LEXEME

#: Roles in the model's order, each with its lexeme.
Event = tuple[tuple[Role, int], ...]

_COLUMNS: dict[str, type] = {
    "position": int, "word": str, "lemma": str, "freq": int, "role": str,
    "event_number": int, "event": dict, "reanalysis": bool,
}  # fmt: skip
_CHANGES = ("scw", "semcomp")
_FULL_EVENT = 3


def comprehend(kb: KnowledgeBase, fields: Fields, asked: Comprehend) -> Answers:
    scorer, reader = scorer_and_reader(kb, asked)
    lm = annotator(kb, asked)
    steps, parsers = read_steps(kb, reader, fields, asked.roles)
    if asked.explain:
        check_limit("max_explained", len(steps) * asked.k)
    kinds = _COLUMNS | COMPOSITION | {f"delta_{name}": float for name in _CHANGES}
    answers = Answers(len(steps), kinds | {"active_events": list, "expected": dict}, asked.explain)
    answers.source_rows = [step.row for step in steps]
    named = [name for name in ("instrument", "location") if name in kb.language.role_prepositions]
    roles = [*(Role((name,)) for name in CORE), *(parse_role(name, kb.language) for name in named)]

    chosen = _interpret(scorer, steps, roles, answers)
    events = [_event(participants) for participants in chosen]
    for row, (step, participants, event) in enumerate(zip(steps, chosen, events, strict=True)):
        _describe(answers, row, step, participants, event, kb.lexicon.lemmas)
    if any(parsers.values()):
        answers.add("parser", str, [parsers.get(step.row) for step in steps])
    scorable = {row: events[row] for row in answers.scorable()}
    own = {row: event for row, event in scorable.items() if answers.status[row] != "no_event"}
    groups = [
        (rows, Composition(scorer, present, lexemes))
        for present, rows, lexemes in _by_roles(own, at_least=2)
    ]
    for group in groups:
        answers.put_composition(*group)
    if resampled := add_intervals(answers, OF_COMPOSITION, scorer, asked):
        put_composition_intervals(answers, resampled, groups)
    _compare_steps(answers, steps, chosen)
    if asked.top:
        _put_expectations(kb, answers, scorable, roles, asked.top)
    if lm:
        _annotate(lm, answers, steps, chosen)
    return answers


def _annotate(
    lm: Annotator, answers: Answers, steps: list[Step], chosen: list[list[Participant]]
) -> None:
    """`plausibility` is that of the event so far. A listed word is read in a plain sentence."""
    events = {}
    for row, (step, participants) in enumerate(zip(steps, chosen, strict=True)):
        if role := next((one.role for one in participants if one.position == step.position), None):
            events[row] = ({one.role: one.word for one in participants if one.role}, role)
    lm.add_columns(answers)
    lm.put_spans(answers, {row: Span(*step.span) for row, step in enumerate(steps) if step.span})
    lm.put_plain_sentences(answers, {r: one for r, one in events.items() if not steps[r].span})
    lm.put_events(answers, {r: e for r, (e, role) in events.items() if not e[role].is_absent})


def _event(participants: Sequence[Participant]) -> Event:
    held = ((one.role, one.word.lexeme) for one in participants if one.role and one.word.lemma)
    return tuple(sorted(held, key=lambda pair: pair[0].rank))


def _by_roles(
    events: dict[int, Event], at_least: int
) -> Iterator[tuple[list[Role], list[int], Ints]]:
    rows = [row for row, event in events.items() if len(event) >= at_least]
    places = {role: place for place, role in enumerate({r for row in rows for r, _ in events[row]})}
    check_limit("max_roles", len(places), GekError.status)
    lexemes = np.full((max(rows, default=0) + 1, len(places) or 1), NO_LEXEME)
    for row in rows:
        for role, lexeme in events[row]:
            lexemes[row, places[role]] = lexeme
    for group in by_roles(list(places), lexemes, rows):
        check_roles(group[0])
        yield group


def _readings(kb: KnowledgeBase, step: Step, roles: list[Role]) -> list[list[Participant]]:
    """Each way to give the step's words their roles that unifies with its context.

    Free words take core roles; an instrument and a location only when those run out.
    """
    free = [one for one in step.participants if one.role is None and one.word.lemma]
    fixed = [one for one in step.participants if one not in free]
    taken = [one.role for one in fixed if one.role]
    context = {role: word.lexeme for role, word in step.context.items() if word.lemma}
    for offered in (roles[: len(CORE)], roles):
        open_roles = [role for role in offered if not any(map(role.overlaps, taken))]
        readings = []
        for assigned in assignments(free, open_roles, lambda one: kb.lexicon.pos(one.word.lexeme)):
            participants = fixed + [
                one._replace(role=r) for one, r in zip(free, assigned, strict=True)
            ]
            own = {one.role: one.word.lexeme for one in participants if one.role}
            if (unified := unify(own, context)) is not None:
                added = (r for r in step.context if r in unified.keys() - own or r not in context)
                readings.append(
                    [
                        *participants,
                        *(Participant(-1, step.context[r], r) for r in added if r not in own),
                    ]
                )
        if readings:
            return readings
    if step.context:
        step.flags.append(("ok", "the context clashes with this event, and is left out"))
        return _readings(kb, replace(step, context={}), roles)
    return []


def _interpret(
    scorer: Scorer, steps: list[Step], roles: list[Role], answers: Answers
) -> list[list[Participant]]:
    """The participants of each step, with the roles that give the highest SCW."""
    options, n_readings = [], 0
    for step in steps:
        options.append(_readings(scorer.kb, step, roles))
        check_limit("max_assignments", n_readings := n_readings + len(options[-1]))
    rivals = list(
        {_event(participants) for each in options if len(each) > 1 for participants in each}
    )
    weights = np.full(len(rivals), np.nan)
    for present, rows, lexemes in _by_roles(dict(enumerate(rivals)), at_least=2):
        weights[rows] = Composition(scorer, present, lexemes).scw
    weight_of, chosen = dict(zip(rivals, weights, strict=True)), []
    for row, (step, each) in enumerate(zip(steps, options, strict=True)):
        best = 0
        if not each:
            answers.flag(row, "no_evidence", "there are more words than roles; give them roles")
        elif len(each) > 1:
            scw = np.array([weight_of[_event(participants)] for participants in each])
            best = interpretation(scw)
            if len({_event(each[i]) for i in tied(scw, scw[best]).nonzero()[0]}) > 1:
                answers.flag(row, "tie", "several assignments of roles are tied")
        chosen.append(
            each[best] if each else [one._replace(role=None) for one in step.participants]
        )
    return chosen


def _describe(
    answers: Answers,
    row: int,
    step: Step,
    participants: list[Participant],
    event: Event,
    lemmas: list[str],
) -> None:
    own = [one for one in participants if one.position == step.position]
    word, role = (own[-1].word, own[-1].role) if own else (Word("empty"), None)
    values = (step.position + 1, step.text, word.lemma, word.tokens, role and role.name)
    named = {role.name: lemmas[lexeme] for role, lexeme in event}
    for name, value in zip(_COLUMNS, (*values, step.event_number, named, False), strict=True):
        answers.columns[name][row] = value
    for flag in step.flags:
        answers.flag(row, *flag)
    for one in participants:
        if one.word.status != "ok":
            status = "partial" if one.word.is_absent else one.word.status
            answers.flag(row, status, *filter(None, [one.word.note]))
    if len(event) < 2 or word.lemma is None:
        answers.flag(row, "no_event")
    elif len(event) < _FULL_EVENT:
        answers.flag(row, "partial")


def _compare_steps(answers: Answers, steps: list[Step], chosen: list[list[Participant]]) -> None:
    """The change in the scores and in the roles since the last participant, within one event."""
    latest: dict[object, int] = {}
    for row in sorted(range(len(steps)), key=lambda row: steps[row].position):
        step = steps[row]
        if answers.columns["lemma"][row] is None:
            continue
        before, latest[step.text_key] = latest.get(step.text_key), row
        if before is not None and steps[before].position == step.position:  # Another reader's row.
            for name in (*(f"delta_{name}" for name in _CHANGES), "reanalysis"):
                answers.columns[name][row] = answers.columns[name][before]
        elif before is not None and steps[before].event_number == step.event_number:
            for name in _CHANGES:
                old, new = (answers.columns[name][i] for i in (before, row))
                answers.columns[f"delta_{name}"][row] = None if None in (old, new) else new - old
            was, is_ = (
                {(h.position, h.role) for h in chosen[i] if h.position >= 0} for i in (before, row)
            )
            answers.columns["reanalysis"][row] = not was <= is_


def _put_expectations(
    kb: KnowledgeBase, answers: Answers, events: dict[int, Event], roles: list[Role], top: int
) -> None:
    distinct = list({event for event in events.values() if event})
    cues = [sorted({lexeme for _, lexeme in event}) for event in distinct]
    active = dict(zip(distinct, most_active(kb, cues, top), strict=True))
    expected: dict[Event, dict[str, object]] = {event: {} for event in distinct}
    for present, rows, lexemes in _by_roles(dict(enumerate(distinct)), at_least=1):
        for role in (role for role in roles if not any(map(role.overlaps, present))):
            lists = expected_fillers(kb, present, lexemes, role, top, DEFAULT_K)
            for row, fillers in zip(rows, lists, strict=True):
                expected[distinct[row]][role.name] = fillers
    for row, event in events.items():
        answers.columns["active_events"][row] = active.get(event, [])
        answers.columns["expected"][row] = expected.get(event, {})
