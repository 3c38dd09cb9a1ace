"""From a sentence or a list of words to steps: at each word, the participants heard so far."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from gek.errors import CellError, GekError
from gek.model.roles import Role, parse_role
from gek.model.situation import unify
from gek.settings import check_limit
from gek.stimuli.overruling import overrule
from gek.stimuli.participants import Participant, named_participants, pairs
from gek.stimuli.reading import PassageReader, Reading, head_of, whole_sentence
from gek.stimuli.roles import check_roles
from gek.stimuli.sentences import word_of
from gek.stimuli.texts import Item, Passage, is_label, is_text, read_items
from gek.stimuli.words import Word, WordReader
from gek.store.knowledge import KnowledgeBase
from gek_loaders.languages import fold


@dataclass
class Step:
    row: int
    #: Tells one row's steps, or one text's, from another's.
    text_key: object
    position: int
    text: str
    event_number: int
    participants: list[Participant]
    context: dict[Role, Word]
    #: Statuses, each with its note.
    flags: list[tuple[str, str]] = field(default_factory=list)
    #: Its passage and its words there, unless it comes from a list.
    span: tuple[Passage, range] | None = None


def read_steps(
    kb: KnowledgeBase, reader: WordReader, fields: Mapping[str, list[Any]], mode: str
) -> tuple[list[Step], dict[int, str]]:
    """The steps, and the parser of each row. `mode` is prefix, parse or free."""
    passages = PassageReader(kb, reader, is_incremental=mode != "parse")
    listed = {row: cell for row, cell in enumerate(fields["words"]) if cell not in (None, "", [])}
    items = read_items(kb.language, fields, range(len(fields["words"])))
    by_word = not any(fields["sentence"])
    spans = {
        row: (item.target or range(0)) if by_word else item.passage.own
        for row, item in items.items()
        if row not in listed
    }
    check_limit("max_steps", sum(map(len, spans.values())))
    points = list(dict.fromkeys((items[r].passage, at) for r, span in spans.items() for at in span))
    readings = dict(zip(points, passages.read(points), strict=True))
    contexts = {row: items[row].passage for row in listed if is_text(fields["context"][row])}
    passages.parser.parse(whole_sentence(p, p.start - 1) for p in contexts.values() if p.start)

    steps: list[Step] = []
    for row, cell in enumerate(fields["context"]):
        name = "context"
        try:
            given = [] if is_text(cell) or is_label(cell) else named_participants(reader, cell)
            context = {one.role: one.word for one in given if one.role}
            name = "words" if row in listed else "sentence"
            if row in listed:
                context |= _heard(passages, reader, items[row])
                steps += _listed_steps(kb, reader, row, listed[row], context)
            else:
                own = [(at, readings[items[row].passage, at]) for at in spans[row]]
                own = [head_of(own)] if by_word and own else own
                name, words = "read_as", items[row].passage.words
                own = [
                    (at, overrule(reader, one, words[at], fields[name][row], False))
                    for at, one in own
                ]
                name = "sentence"
                steps += _spoken_steps(row, items[row], own, context, mode == "free", by_word)
        except GekError as error:
            raise CellError(row, name, str(error)) from None
        check_limit("max_steps", len(steps))
    was_parsed = {*contexts, *(row for row, span in spans.items() if span)}
    return steps, dict.fromkeys(was_parsed, passages.parser.name) if was_parsed else {}


def _heard(passages: PassageReader, reader: WordReader, item: Item) -> dict[Role, Word]:
    """The participants and the place of a context's last sentence, without its verb."""
    from gek.stimuli.clauses import main_event

    if not item.passage.start:
        return {}
    sentence = passages.parser.parsed[whole_sentence(item.passage, item.passage.start - 1)]
    roles = {Role((name,)): at for name, at in (main_event(sentence) or {}).items()}
    return {r: word_of(reader, sentence.tokens[at], "n") for r, at in roles.items() if r.pos == "n"}


def _listed_steps(
    kb: KnowledgeBase, reader: WordReader, row: int, cell: Any, context: dict[Role, Word]
) -> Iterator[Step]:
    """Each word is unified with the event so far. One that clashes with it opens a new event."""
    participants: list[Participant] = []
    number = 1
    for position, (name, text) in enumerate(pairs(cell)):
        role, flags = parse_role(name, kb.language) if name else None, []
        word = reader.read(text, role.pos) if role else reader.read_any(text)
        event = {one.role: one.word.lexeme for one in participants if one.role}
        unified = unify(event, {role: word.lexeme}) if role else event
        if unified is None:
            flags.append(("ok", f"{text!r} clashes with the event so far, so it opens a new one"))
            participants, number = [], number + 1
        if role or not reader.phrases.is_function_word(fold(text).strip()):
            is_repeat = role is not None and unified is not None and len(unified) == len(event)
            participants = (
                participants if is_repeat else [*participants, Participant(position, word, role)]
            )
        check_limit("max_participants", len(participants))
        check_roles([one.role for one in participants if one.role])
        yield Step(row, row, position, text, number, participants, context, flags)


def _spoken_steps(
    row: int,
    item: Item,
    readings: Sequence[tuple[int, Reading]],
    context: dict[Role, Word],
    is_free: bool,
    by_word: bool,
) -> Iterator[Step]:
    """A word that joins no event leaves the event so far as it is."""
    passage, number = item.passage, 1
    participants: list[Participant] = []
    for at, reading in readings:
        if reading.role:
            heard = [*reading.others, Participant(at, reading.word, reading.role)]
            participants = [
                one._replace(
                    position=one.position - passage.start if one.position >= 0 else -1,
                    role=None if is_free and one.position >= 0 else one.role,
                )
                for one in heard
            ]
            check_limit("max_participants", len(participants))
            number = reading.event_number
        flags = [*reading.flags, *item.flags]
        key, position = passage if by_word else row, at - passage.start
        span = (passage, item.target if by_word and item.target else range(at, at + 1))
        text = passage.words[at]
        yield Step(row, key, position, text, number, participants, context, flags, span)
    if not readings:
        yield Step(row, row, 0, "", 1, [], {}, [item.fault or ("no_event", "there is no word")])
