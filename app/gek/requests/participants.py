"""A table's fields as participants: the word in each role of each row."""

from collections.abc import Container, Iterator, Mapping

import numpy as np

from gek.errors import CellError, GekError
from gek.model.arrays import Ints
from gek.model.roles import DOBJ, HEAD, NSUBJ, Role, parse_role
from gek.requests.answers import Answers, Fields
from gek.scorers.composition import by_roles
from gek.settings import check_limit
from gek.stimuli.sentences import describe, parse, split_words, word_of
from gek.stimuli.words import Word, WordReader, lexemes_of
from gek.store.knowledge import KnowledgeBase

TRIPLE = {"subject": NSUBJ, "verb": HEAD, "object": DOBJ}


def read_events(
    kb: KnowledgeBase,
    reader: WordReader,
    fields: Fields,
    roles: Mapping[str, Role],
    may_lack_object: Container[int],
    answers: Answers,
) -> Iterator[tuple[list[Role], list[int], Ints]]:
    """For each set of filled roles: its rows and their lexemes."""
    words = {name: reader.column(fields[name], role.pos) for name, role in roles.items()}
    if any(fields["sentence"]):
        _fill_from_sentences(kb, reader, fields, roles, words, answers)
    for name, role in roles.items():
        optional = {HEAD: (), DOBJ: may_lack_object}.get(role, range(answers.n_rows))
        answers.add_words(name, words[name], optional)
    lexemes = np.column_stack([lexemes_of(words[name]) for name in roles])
    for present, rows, filled in by_roles(list(roles.values()), lexemes, answers.scorable()):
        if len(present) > 1:
            yield present, rows, filled
        for row in rows if len(present) < 2 else ():
            answers.flag(row, "no_evidence", "an event needs two participants")


def _fill_from_sentences(
    kb: KnowledgeBase,
    reader: WordReader,
    fields: Fields,
    roles: Mapping[str, Role],
    words: dict[str, list[Word]],
    answers: Answers,
) -> None:
    """Takes each role that has no cell from the main clause of the row's sentence."""
    rows = {
        row: " ".join(split_words(sentence, row))
        for row, sentence in enumerate(fields["sentence"])
        if sentence and sentence.strip() and not all(fields[name][row].strip() for name in roles)
    }
    if not rows:
        return
    parsed = parse(kb, rows.values())
    answers.add("event_read", str, [None] * answers.n_rows)
    for row, text in rows.items():
        sentence = parsed[text]
        if not sentence.events:
            answers.flag(row, "ok", "the parser found no verb; role columns override it")
            continue
        number = sentence.main
        if given := words["verb"][row].lemma:  # A verb in its column picks its own clause.
            number = next(
                (n for n, e in enumerate(sentence.events) if e["head"].lemma == given), number
            )
        event = sentence.events[number]
        answers.columns["event_read"][row] = describe(event)
        if len(sentence.events) > 1:
            note = f"this is event {number + 1} of {len(sentence.events)}; `verb` picks another"
            answers.flag(row, "ok", note)
        for name, role in roles.items():
            held = [event[member] for member in role.members if member in event]
            if held and not fields[name][row].strip():
                words[name][row] = word_of(reader, min(held), role.pos)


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
