"""From a sentence or a list of words to steps: at each word, the participants heard so far."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from gek.errors import CellError, GekError
from gek.model.roles import NSUBJ, Role, parse_role
from gek.model.situation import unify
from gek.settings import check_limit
from gek.stimuli import sentences
from gek.stimuli.roles import check_roles
from gek.stimuli.words import Word, WordReader
from gek.store.knowledge import KnowledgeBase
from gek_loaders.languages import fold

if TYPE_CHECKING:
    from gek_loaders.sentences import Mention, Sentence


class Participant(NamedTuple):
    """A participant. With no role, the interpretation gives it one."""

    position: int
    word: Word
    role: Role | None


@dataclass
class Step:
    row: int
    position: int
    text: str
    event_number: int
    participants: list[Participant]
    context: dict[Role, Word]
    notes: list[str] = field(default_factory=list)


def read_steps(
    kb: KnowledgeBase, reader: WordReader, fields: Mapping[str, list[Any]], mode: str
) -> list[Step]:
    """`mode` says where a sentence's roles come from: prefix, parse or free."""
    listed = {row: cell for row, cell in enumerate(fields["words"]) if cell not in (None, "", [])}
    spoken = {
        row: sentences.split_words(sentence, row)
        for row, sentence in enumerate(fields["sentence"])
        if row not in listed
    }
    needed = {row: _texts_to_parse(kb, words, mode) for row, words in spoken.items()}
    texts = [text for each in needed.values() for text in each if text]
    texts += [
        " ".join(sentences.split_words(c, row))
        for row, c in enumerate(fields["context"])
        if _is_sentence(c)
    ]
    parsed = sentences.parse(kb, texts) if texts else {}
    prefixes = parsed
    if mode != "parse" and (missed := _missed_verbs(reader, spoken, needed, parsed)):
        again = sentences.parse(kb, missed.values())
        prefixes = parsed | {text: again[longer] for text, longer in missed.items()}
    steps: list[Step] = []
    for row, cell in enumerate(fields["context"]):
        name = "context"
        try:
            context = _context(kb, reader, cell, parsed)
            name = "words" if row in listed else "sentence"
            if row in listed:
                steps += _listed_steps(kb, reader, row, listed[row], context)
            else:
                readings = [prefixes.get(text) for text in needed[row]]
                steps += _spoken_steps(reader, row, spoken[row], readings, context, mode == "free")
        except GekError as error:
            raise CellError(row, name, str(error)) from None
        check_limit("max_steps", len(steps))
    return steps


def _is_sentence(context: Any) -> bool:
    return isinstance(context, str) and bool(context.strip()) and "=" not in context


def _pairs(cell: Any) -> list[tuple[str, str]]:
    """Roles and words, from `agent=author write`, a list of words or objects, or an object."""
    if isinstance(cell, str):
        cell = cell.split()
    if isinstance(cell, dict):
        cell = [{"role": role, "word": word} for role, word in cell.items()]
    pairs = []
    for one in cell if isinstance(cell, list) else [None]:
        if isinstance(one, str):
            one = dict(zip(("role", "word"), one.rpartition("=")[::2], strict=True))
        given = one if isinstance(one, dict) else {}
        role, word = given.get("role") or "", given.get("word")
        if (
            not isinstance(role, str)
            or not isinstance(word, str)
            or given.keys() - {"role", "word"}
        ):
            raise GekError('Give each word as {"word": "author", "role": "agent"} or agent=author.')
        check_limit("max_word_length", max(len(word), len(role)))
        pairs.append((role, word))
    check_limit("max_sentence_words", len(pairs))
    return pairs


def _context(
    kb: KnowledgeBase, reader: WordReader, cell: Any, parsed: "Mapping[str, Sentence]"
) -> dict[Role, Word]:
    if _is_sentence(cell):
        sentence = parsed[" ".join(cell.split())]
        if not sentence.events:
            raise GekError("It has no verb. Write it as agent=mechanic patient=engine.")
        return {
            h.role: h.word for h in _participants(reader, sentence.events[sentence.main]) if h.role
        }
    named = [(parse_role(role, kb.language), word) for role, word in _pairs(cell or [])]
    check_roles([role for role, _ in named])
    return {role: reader.read(word, role.pos) for role, word in named}


def _listed_steps(
    kb: KnowledgeBase, reader: WordReader, row: int, cell: Any, context: dict[Role, Word]
) -> Iterator[Step]:
    """Each word is unified with the event so far. One that clashes with it opens a new event."""
    participants: list[Participant] = []
    number = 1
    for position, (name, text) in enumerate(_pairs(cell)):
        role, notes = parse_role(name, kb.language) if name else None, []
        word = reader.read(text, role.pos) if role else reader.read_any(text)
        event = {one.role: one.word.lexeme for one in participants if one.role}
        unified = unify(event, {role: word.lexeme}) if role else event
        if unified is None:
            notes.append(f"{text!r} clashes with the event so far, so it opens a new one")
            participants, number = [], number + 1
        if role or not reader.phrases.is_function_word(fold(text).strip()):
            is_repeat = role is not None and unified is not None and len(unified) == len(event)
            participants = (
                participants if is_repeat else [*participants, Participant(position, word, role)]
            )
        check_limit("max_participants", len(participants))
        check_roles([one.role for one in participants if one.role])
        yield Step(row, position, text, number, participants, context, notes)


def _texts_to_parse(kb: KnowledgeBase, words: Sequence[str], mode: str) -> list[str]:
    """For each word, the text whose parse gives its roles; "" if nothing can have changed.

    A prefix gets a full stop, so that the parser takes it for a clause and not for a headline.
    """
    if mode == "parse":
        return [" ".join(words)] * len(words)
    closed = kb.language.articles | kb.language.noun_phrase_ends | kb.language.conjunctions
    prefixes = (" ".join(words[: n + 1]).rstrip(",;:") for n in range(len(words)))
    return [
        "" if word.lower() in closed else prefix + "." * (prefix[-1:] not in ".!?")
        for word, prefix in zip(words, prefixes, strict=True)
    ]


def _missed_verbs(
    reader: WordReader,
    spoken: Mapping[int, Sequence[str]],
    needed: Mapping[int, Sequence[str]],
    parsed: "Mapping[str, Sentence]",
) -> dict[str, str]:
    """Verbless prefixes that end in what is mostly a verb, each with a dummy object added.

    A parser takes "The chef cut." for a noun phrase, and "The chef cut it." for a clause.
    """
    return {
        text: f"{text.rstrip('.!?')} {reader.language.dummy_object}."
        for row, words in spoken.items()
        for word, text in zip(words, needed[row], strict=True)
        if text
        and not parsed[text].events
        and reader.phrases.is_mostly_a_verb(fold(word).rstrip(".!?,;:"))
    }


def _participants(reader: WordReader, event: "Mapping[str, Mention]") -> list[Participant]:
    roles = (Role((name,)) for name in event)
    return sorted(
        (
            Participant(mention.position, sentences.word_of(reader, mention, role.pos), role)
            for role, mention in zip(roles, event.values(), strict=True)
        ),
        key=lambda one: one.position,
    )


def _spoken_steps(
    reader: WordReader,
    row: int,
    words: Sequence[str],
    readings: "Sequence[Sentence | None]",
    context: dict[Role, Word],
    is_free: bool,
) -> Iterator[Step]:
    """A step follows the event of the latest participant; a verb's is the one that it heads."""
    participants: list[Participant] = []
    number = 1
    for position, (text, sentence) in enumerate(zip(words, readings, strict=True)):
        if sentence is not None:
            events = [
                {role: mention for role, mention in event.items() if mention.position <= position}
                for event in sentence.events
            ]
            latest = [
                max(((m.position, r == "head") for r, m in e.items()), default=(-1, False))
                for e in events
            ]
            event = {}
            if any(events):
                number = latest.index(max(latest)) + 1
                event = events[number - 1]
            elif sentence.first_nominal and sentence.first_nominal.position <= position:
                event = {NSUBJ.name: sentence.first_nominal}  # Until a verb says otherwise.
            participants = _participants(reader, event) or participants
            check_limit("max_participants", len(participants))
        free = [one._replace(role=None) for one in participants]
        yield Step(row, position, text, number, free if is_free else participants, context)
    if not words:
        yield Step(row, 0, "", 1, [], {}, ["there is no sentence"])
