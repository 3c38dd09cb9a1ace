"""A table's fields as participants: the word in each role of each row."""

from collections import defaultdict
from collections.abc import Container, Mapping
from typing import NamedTuple

import numpy as np

from gek.errors import CellError, GekError
from gek.model.arrays import Ints
from gek.model.roles import DOBJ, HEAD, NSUBJ, Role, parse_role
from gek.requests.answers import UNSCORED, Answers, Fields
from gek.scorers.composition import by_roles
from gek.settings import check_limit
from gek.stimuli.words import EMPTY, Word, WordReader, lexemes_of
from gek.store.encoding import MAX_PARTICIPANTS
from gek.store.knowledge import KnowledgeBase

TRIPLE = {"subject": NSUBJ, "verb": HEAD, "object": DOBJ}


class Events(NamedTuple):
    #: Each row's word in each role.
    words: dict[Role, list[Word]]
    #: For each set of filled roles: its scorable rows and their lexemes.
    groups: list[tuple[list[Role], list[int], Ints]]


def read_events(
    kb: KnowledgeBase,
    reader: WordReader,
    fields: Fields,
    roles: Mapping[str, Role],
    may_lack_object: Container[int],
    answers: Answers,
) -> Events:
    words = {name: reader.column(fields[name], role.pos) for name, role in roles.items()}
    further: dict[Role, list[Word]] = {}
    if any(fields["sentence"]) or any(fields["read_as"]):
        further = _fill_from_sentences(kb, reader, fields, roles, words, answers)
    unread = [row for row in answers.notes if answers.status[row] in UNSCORED]
    for name, role in roles.items():
        optional = {HEAD: (), DOBJ: may_lack_object}.get(role, range(answers.n_rows))
        for row in unread:  # Its fault has been named.
            words[name][row] = words[name][row]._replace(status="ok")
        answers.add_words(name, words[name], optional)
    events = Events(dict(zip(roles.values(), words.values(), strict=True)) | further, [])
    lexemes = np.column_stack(list(map(lexemes_of, events.words.values())))
    scorable = sorted(set(answers.scorable()).difference(unread)) if unread else answers.scorable()
    for present, rows, filled in by_roles(list(events.words), lexemes, scorable):
        if len(present) > 1:
            events.groups.append((present, rows, filled))
        for row in rows if len(present) < 2 else ():
            answers.flag(row, "no_evidence", "an event needs two participants")
    return events


def _fill_from_sentences(
    kb: KnowledgeBase,
    reader: WordReader,
    fields: Fields,
    roles: Mapping[str, Role],
    words: dict[str, list[Word]],
    answers: Answers,
) -> dict[Role, list[Word]]:
    """Takes each role that has no cell from the row's sentence. Returns the words of other roles."""
    from gek.requests.sentence_events import read_sentence_events

    def is_needed(row: int, sentence: str) -> bool:
        has_target = fields["target"][row] or fields["completion"][row] or "*" in sentence
        is_open = has_target or not all(fields[name][row].strip() for name in roles)
        return bool(fields["read_as"][row] or (sentence.strip() and is_open))

    verbs = {
        r: words["verb"][r].lemma for r, text in enumerate(fields["sentence"]) if is_needed(r, text)
    }
    further: dict[Role, list[Word]] = defaultdict(lambda: [EMPTY] * answers.n_rows)
    for row, participants, is_whole in (
        read_sentence_events(kb, reader, fields, verbs, answers) if verbs else ()
    ):
        unscored, taken = [], set()
        for one in participants:
            assert one.role
            name = next((n for n, role in roles.items() if role.overlaps(one.role)), None)
            if name and name not in taken:
                taken.add(name)
                if not fields[name][row].strip():
                    words[name][row] = one.word
            elif is_whole and one.word.lemma and not name and len(taken) < MAX_PARTICIPANTS:
                taken.add(one.role.name)
                further[one.role][row] = one.word
                answers.flag(row, one.word.status, *filter(None, [one.word.note]))
            elif one.word.lemma or not one.word.is_absent:
                unscored.append(f"{one.role.name}={one.word.lemma or one.text}")
        if unscored:
            note = f"read but not scored: {' '.join(unscored)}"
            answers.flag(row, "partial" if is_whole else "ok", note)
        if (
            is_whole
            and participants
            and not fields["verb"][row].strip()
            and words["verb"][row] == EMPTY
        ):
            answers.flag(row, "no_event", "the target's clause has no verb but a copula")
    check_limit("max_roles", len(further), GekError.status)
    return further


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
