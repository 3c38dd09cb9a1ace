"""A row's sentence as one whole event: the one that holds its target, or its main clause."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from gek.errors import CellError, GekError
from gek.model.roles import Role
from gek.requests.answers import Answers, Fields
from gek.stimuli.marks import spelling
from gek.stimuli.overruling import overrule
from gek.stimuli.participants import Participant, in_order, named_participants
from gek.stimuli.reading import PassageReader, Reading, sentence_around, whole_sentence
from gek.stimuli.sentences import describe, word_of
from gek.stimuli.texts import Item, read_items
from gek.stimuli.words import EMPTY, WordReader
from gek.store.knowledge import KnowledgeBase

if TYPE_CHECKING:
    from gek_loaders.sentences import Sentence


def read_sentence_events(
    kb: KnowledgeBase,
    reader: WordReader,
    fields: Fields,
    verbs: Mapping[int, str | None],
    answers: Answers,
) -> Iterator[tuple[int, list[Participant], bool]]:
    """Each row with its participants, and whether all of them are to be scored.

    `verbs` has the rows to read, each with the lemma in its own verb column.
    """
    passages = PassageReader(kb, reader, is_incremental=False)
    items = read_items(kb.language, fields, list(verbs))
    texts = {
        row: whole_sentence(item.passage, (item.target or item.passage.own)[-1])
        for row, item in items.items()
        if not item.fault and not fields["read_as"][row]
    }
    passages.parser.parse(texts.values())
    answers.add("event_read", str, [None] * answers.n_rows)
    answers.add(
        "parser", str, [passages.parser.name if r in texts else None for r in range(answers.n_rows)]
    )
    for row, item in items.items():
        if cell := fields["read_as"][row]:
            participants = _given(reader, item, cell, row)
        elif item.fault:
            answers.flag(row, *item.fault)
            continue
        elif item.target:
            participants = _around_target(
                passages, reader, passages.parser.parsed[texts[row]], item, answers, row
            )
        else:
            participants = _main(
                reader, passages.parser.parsed[texts[row]], verbs[row], answers, row
            )
        participants = in_order(participants)
        event = {
            p.role.name: (p.word.status == "ok" and p.word.lemma) or p.text
            for p in participants
            if p.role
        }
        answers.columns["event_read"][row] = describe(event) or None
        yield row, participants, bool(item.target or cell)


def _given(reader: WordReader, item: Item, cell: object, row: int) -> list[Participant]:
    try:
        if not item.target:
            return named_participants(reader, cell)
        word = item.passage.words[item.target[-1]]
        reading = overrule(reader, Reading(), word, cell, is_target=True)
    except GekError as error:
        raise CellError(row, "read_as", str(error)) from None
    return [*reading.others, Participant(-1, reading.word, reading.role, spelling(word))]


def _participants(
    reader: WordReader, sentence: Sentence, event: Mapping[str, int]
) -> list[Participant]:
    held = ((Role((name,)), sentence.tokens[at]) for name, at in event.items())
    return [
        Participant(t.position, word_of(reader, t, role.pos), role, t.lemma) for role, t in held
    ]


def _around_target(
    passages: PassageReader,
    reader: WordReader,
    sentence: Sentence,
    item: Item,
    answers: Answers,
    row: int,
) -> list[Participant]:
    assert item.target
    start = sentence_around(item.passage, item.target[-1]).start
    for at in reversed(item.target):
        token, place = passages.place(sentence, at - start) or (0, None)
        if (
            place
            and not (
                word := word_of(reader, sentence.tokens[token], Role((place.role,)).pos)
            ).is_absent
        ):
            if word.lemma is None:
                answers.flag(row, word.status, word.note)
            if place.instead_of is not None:
                note = f"it takes the role of {sentence.tokens[place.instead_of].form!r}"
                answers.flag(row, "approximated", note)
            return _participants(reader, sentence, place.event)
    words = " ".join(item.passage.words[at] for at in item.target)
    answers.flag(row, "no_event", f"the target {spelling(words)!r} is no noun or verb of an event")
    return []


def _main(
    reader: WordReader, sentence: Sentence, verb: str | None, answers: Answers, row: int
) -> list[Participant]:
    """A verb in its own column picks its clause."""
    from gek.stimuli.clauses import main_event

    def lemma(event: Mapping[str, int]) -> str | None:
        return word_of(reader, sentence.tokens[event["head"]], "v").lemma

    event = next(
        (one for one in sentence.events if verb and lemma(one) == verb), main_event(sentence)
    )
    if event is None or (
        not verb and word_of(reader, sentence.tokens[event["head"]], "v") == EMPTY
    ):
        lack = (
            "its main clause has no verb but a copula" if event else "the parser found no main verb"
        )
        answers.flag(
            row, "ok" if verb else "no_event", f"{lack}; `target` or role columns overrule it"
        )
        return []
    if others := [
        repr(other) for one in sentence.events if one is not event and (other := lemma(one))
    ]:
        note = f"other clauses are not scored ({', '.join(others)}); `target` or `verb` picks one"
        answers.flag(row, "ok", note)
    return _participants(reader, sentence, event)
