"""The events that words activate."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gek.model.arrays import Ints
from gek.model.roles import Role, parse_role
from gek.requests.answers import word_status
from gek.requests.lookups import Events
from gek.scorers.activation import event_numbers, most_active
from gek.stimuli.roles import role_and_word
from gek.stimuli.words import WordReader
from gek.store.encoding import MAX_PARTICIPANTS, SIZE_BITS
from gek.store.knowledge import KnowledgeBase


def events(kb: KnowledgeBase, asked: Events) -> dict[str, Any]:
    kb.require_events()
    reader = WordReader(kb, asked.input)
    role = parse_role(asked.role, kb.language) if asked.role else None
    given = [role_and_word(kb.language, t) if ":" in t[1:-1] else (None, t) for t in asked.cue]
    words = [
        reader.named(text, own.pos if own else asked.pos or (role.pos if role else None))
        for own, text in given
    ]
    filters = [role_and_word(kb.language, text) for text in asked.with_]
    others = [reader.named(text, other.pos) for other, text in filters]
    cues = list(dict.fromkeys(word.lexeme for word in words if word.lemma))
    found: list[dict[str, Any]] = []
    if all(word.lemma for word in (*words, *others)):
        required = [
            _cued_by(kb, word.lexeme, _numbers(kb, [other]))
            for (other, _), word in zip(filters, others, strict=True)
        ]
        roles = {
            cue: _numbers(
                kb, [own for (own, _), w in zip(given, words, strict=True) if w.lexeme == cue]
            )
            for cue in cues
        }
        if role is not None or asked.size is not None:
            each = [
                _cued_by(kb, cue, roles[cue] or _numbers(kb, [role]), asked.size) for cue in cues
            ]
            required.append(np.concatenate(each))
        lists = None
        if required or any(roles.values()):
            lists = {cue: _among(_cued_by(kb, cue, roles[cue]), required) for cue in cues}
        (found,) = most_active(kb, [cues], asked.offset + asked.limit, asked.offset, lists, roles)
    names = [kb.lexicon.name(cue) for cue in cues]
    instances = kb.lexicon.instances[cues].tolist()
    return {
        "cues": names,
        "cue_instances": instances,
        **word_status([*words, *others]),
        "events": found,
    }


def _numbers(kb: KnowledgeBase, roles: Sequence[Role | None]) -> list[int]:
    """The stored roles that these cover, or none for any role. No event has the role -1."""
    named = list(filter(None, roles))
    covered = [number for role in named for number in kb.role_numbers(role)]
    return [*covered, -1] if len(named) == len(roles) else []


def _cued_by(kb: KnowledgeBase, cue: int, roles: list[int], size: int | None = None) -> Ints:
    """The numbers of all the events in which the cue has one of some roles, and that are of a size."""
    postings = kb.events.postings([cue])[cue]
    if roles:
        postings = postings[np.isin(postings["role_and_size"] >> SIZE_BITS, roles)]
    if size is not None:
        sizes = postings["role_and_size"] & (1 << SIZE_BITS) - 1
        postings = postings[sizes == min(size, MAX_PARTICIPANTS + 1)]
    return event_numbers(postings)


def _among(numbers: Ints, required: Sequence[Ints]) -> Ints:
    for others in required:
        numbers = numbers[np.isin(numbers, others)]
    return numbers
