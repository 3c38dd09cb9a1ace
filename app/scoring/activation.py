"""The events that cues activate: P(e|w) = f(e) / f(w), summed over the cues in e."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from app.errors import GekError
from app.model.arrays import TIE, Ints
from app.model.roles import Role, parse_role
from app.scoring.listings import read_word, word_status
from app.scoring.parameters import Events
from app.scoring.words import Reader
from app.store.encoding import MAX_PARTICIPANTS, SIZE_BITS
from app.store.knowledge import KnowledgeBase, StoredEvent


def events(kb: KnowledgeBase, asked: Events) -> dict[str, Any]:
    kb.require_events()
    reader = Reader(kb, asked)
    role = parse_role(asked.role, kb.language) if asked.role else None
    pos = asked.pos or (role.pos if role else None)
    words = [read_word(reader, "cue", text, pos) for text in asked.cue]
    filters = [_participant(kb, text) for text in asked.with_]
    others = [read_word(reader, "with", text, other.pos) for other, text in filters]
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
        raise GekError(f"with: write {text[:40]!r} as ROLE:WORD, such as head:read or prep:in:bed.")
    return parse_role(role, kb.language), word


def _cued_by(
    kb: KnowledgeBase, cue: int, role: Role | None = None, size: int | None = None
) -> Ints:
    """The numbers of all the events in which the cue has a role, and that are of a size."""
    postings = kb.postings([cue])[cue]
    if role is not None:
        postings = postings[np.isin(postings["role_and_size"] >> SIZE_BITS, kb.role_numbers(role))]
    if size is not None:
        sizes = postings["role_and_size"] & (1 << SIZE_BITS) - 1
        postings = postings[sizes == min(size, MAX_PARTICIPANTS + 1)]
    return _numbers(postings)


def _numbers(postings: np.ndarray) -> Ints:
    """Ascending, so the commonest event comes first. A cue in two roles of one is listed twice."""
    numbers = postings["event"].astype(np.int64)
    return np.append(numbers[:1], numbers[1:][numbers[1:] > numbers[:-1]])


def _among(numbers: Ints, required: Sequence[Ints]) -> Ints:
    for others in required:
        numbers = numbers[np.isin(numbers, others)]
    return numbers


def most_active(
    kb: KnowledgeBase,
    groups: Sequence[Sequence[int]],
    end: int,
    start: int = 0,
    lists: Mapping[int, Ints] | None = None,
) -> list[list[dict[str, Any]]]:
    """For each group of cues, places `start` to `end` among the events that they activate.

    `lists` confines each cue to some of its events. Only the heads of the lists are read, and
    read further while an event beyond them could still be among the most active.
    """
    found: dict[int, list[tuple[float, int]]] = {}
    stored: dict[int, StoredEvent] = {}
    depth = end
    while waiting := [i for i in range(len(groups)) if i not in found]:
        cues = list({cue for i in waiting for cue in groups[i]})
        if lists is None:
            postings = kb.postings(cues, MAX_PARTICIPANTS * (depth + 1))
        heads = {
            cue: (_numbers(postings[cue]) if lists is None else lists[cue])[: depth + 1].tolist()
            for cue in cues
        }
        wanted = {
            i: heads[groups[i][0]][start:end] if len(groups[i]) == 1
            else list({number for cue in groups[i] for number in heads[cue]})
            for i in waiting
        }  # fmt: skip
        stored |= kb.events(
            list({n for numbers in wanted.values() for n in numbers} - stored.keys())
        )
        for i in waiting:
            weights = {cue: 1 / max(kb.lexicon.instances.item(cue), 1) for cue in groups[i]}
            best = _by_activation(wanted[i], stored, weights)
            unread = [
                (stored[heads[c][-1]].seen, w)
                for c, w in weights.items()
                if len(weights) > 1 and len(heads[c]) > depth
            ]
            if len(weights) == 1:
                found[i] = best
            elif not unread or best[end - 1][0] > _most_that_is_unread(unread) * (1 + TIE):
                found[i] = best[start:end]
        depth *= 4
    return [[_record(kb, stored[n], value) for value, n in found[i]] for i in range(len(groups))]


def _by_activation(
    numbers: list[int], stored: Mapping[int, StoredEvent], weights: Mapping[int, float]
) -> list[tuple[float, int]]:
    """Activations and numbers, the strongest first; a tie goes to the lower number."""
    activations = []
    for number in sorted(numbers):
        event = stored[number]
        activations.append(
            (event.seen * sum(w for c, w in weights.items() if c in event.lexemes), number)
        )
    return sorted(activations, key=lambda pair: -pair[0])


def _most_that_is_unread(lists: list[tuple[int, float]]) -> float:
    """An unread event is no commoner than the last one read for each of its cues."""
    return max(seen * sum(w for other, w in lists if other >= seen) for seen, _ in lists)


def _record(kb: KnowledgeBase, event: StoredEvent, activation: float) -> dict[str, Any]:
    held = zip(event.roles, event.lexemes, strict=True)
    participants = {kb.roles[role]: kb.lexicon.lemmas[lexeme] for role, lexeme in held}
    return {"participants": participants, "count": event.seen, "activation": activation}
