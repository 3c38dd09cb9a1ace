"""The events that words activate."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gek.errors import GekError
from gek.model.arrays import Ints
from gek.model.roles import Role, parse_role
from gek.requests.answers import word_status
from gek.requests.questions import Events
from gek.scorers.activation import event_numbers, most_active
from gek.stimuli.words import WordReader
from gek.store.encoding import MAX_PARTICIPANTS, SIZE_BITS
from gek.store.knowledge import KnowledgeBase


def events(kb: KnowledgeBase, asked: Events) -> dict[str, Any]:
    kb.require_events()
    reader = WordReader(kb, asked.input)
    role = parse_role(asked.role, kb.language) if asked.role else None
    pos = asked.pos or (role.pos if role else None)
    words = [reader.named(text, pos) for text in asked.cue]
    filters = [_participant(kb, text) for text in asked.with_]
    others = [reader.named(text, other.pos) for other, text in filters]
    cues = list(dict.fromkeys(word.lexeme for word in words if word.lemma))
    found: list[dict[str, Any]] = []
    if all(word.lemma for word in (*words, *others)):
        required = [
            _cued_by(kb, word.lexeme, other)
            for (other, _), word in zip(filters, others, strict=True)
        ]
        if role is not None or asked.size is not None:
            required.append(np.concatenate([_cued_by(kb, cue, role, asked.size) for cue in cues]))
        lists = {cue: _among(_cued_by(kb, cue), required) for cue in cues} if required else None
        (found,) = most_active(kb, [cues], asked.offset + asked.limit, asked.offset, lists)
    names = [kb.lexicon.name(cue) for cue in cues]
    instances = kb.lexicon.instances[cues].tolist()
    return {
        "cues": names,
        "cue_instances": instances,
        **word_status([*words, *others]),
        "events": found,
    }


def _participant(kb: KnowledgeBase, text: str) -> tuple[Role, str]:
    role, _, word = text.rpartition(":")
    if not role:
        raise GekError(
            f"`--with`: write {text[:40]!r} as ROLE:WORD, such as head:read or prep:in:bed."
        )
    return parse_role(role, kb.language), word


def _cued_by(
    kb: KnowledgeBase, cue: int, role: Role | None = None, size: int | None = None
) -> Ints:
    """The numbers of all the events in which the cue has a role, and that are of a size."""
    postings = kb.events.postings([cue])[cue]
    if role is not None:
        postings = postings[np.isin(postings["role_and_size"] >> SIZE_BITS, kb.role_numbers(role))]
    if size is not None:
        sizes = postings["role_and_size"] & (1 << SIZE_BITS) - 1
        postings = postings[sizes == min(size, MAX_PARTICIPANTS + 1)]
    return event_numbers(postings)


def _among(numbers: Ints, required: Sequence[Ints]) -> Ints:
    for others in required:
        numbers = numbers[np.isin(numbers, others)]
    return numbers
