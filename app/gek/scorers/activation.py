"""The events that cues activate: P(e|w) = f(e) / f(w), summed over the cues in e."""

import math
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from gek.model.arrays import Ints
from gek.store.encoding import MAX_PARTICIPANTS
from gek.store.event_index import StoredEvent
from gek.store.knowledge import KnowledgeBase


def event_numbers(postings: np.ndarray) -> Ints:
    """Ascending, so the commonest event comes first. A cue in two roles of one is listed twice."""
    numbers = postings["event"].astype(np.int64)
    return np.append(numbers[:1], numbers[1:][numbers[1:] > numbers[:-1]])


def most_active(
    kb: KnowledgeBase,
    groups: Sequence[Sequence[int]],
    end: int,
    start: int = 0,
    lists: Mapping[int, Ints] | None = None,
    roles: Mapping[int, Container[int]] | None = None,
) -> list[list[dict[str, Any]]]:
    """For each group of cues, places `start` to `end` among the events that they activate.

    `lists` confines each cue to some of its events, and `roles`, where not empty, to those in which
    it has one of them. Only the heads of the lists are read, and read further while an event
    beyond them could still be among the most active.
    """
    found: dict[int, list[tuple[float, int]]] = {}
    stored: dict[int, StoredEvent] = {}
    depth = end + 1
    while waiting := {i: cues for i, cues in enumerate(groups) if i not in found}:
        heads = _heads(kb, set().union(*waiting.values()), depth, lists)
        # One cue's list is in the order of activation already, so its page is all that is read.
        wanted = {
            i: {
                n
                for cue in group
                for n in (heads[cue] if len(group) > 1 else heads[cue][start:end])
            }
            for i, group in waiting.items()
        }
        stored |= kb.events.numbered(list(set().union(*wanted.values()) - stored.keys()))
        for i, group in waiting.items():
            cues = Cues(kb, group, roles or {})
            best = cues.strongest(wanted[i], stored)
            if len(group) == 1:
                found[i] = best
                continue
            last = {cue: stored[heads[cue][-1]].seen for cue in group if len(heads[cue]) == depth}
            if not last or best[end - 1][0] > cues.most_unread(last):
                found[i] = best[start:end]
        depth *= 4
    return [[_record(kb, stored[n], value) for value, n in found[i]] for i in range(len(groups))]


def _heads(
    kb: KnowledgeBase, cues: set[int], depth: int, lists: Mapping[int, Ints] | None
) -> dict[int, list[int]]:
    """The first events of each cue."""
    if lists is None:
        postings = kb.events.postings(list(cues), MAX_PARTICIPANTS * depth)
        lists = {cue: event_numbers(each) for cue, each in postings.items()}
    return {cue: lists[cue][:depth].tolist() for cue in cues}


class Cues:
    """Cues' shares 1 / f(w) over one denominator, so that equal activations come out equal."""

    def __init__(
        self, kb: KnowledgeBase, cues: Sequence[int], roles: Mapping[int, Container[int]]
    ) -> None:
        self.roles = {cue: own for cue, own in roles.items() if own}
        frequencies = {cue: max(kb.lexicon.instances.item(cue), 1) for cue in cues}
        self.whole = math.lcm(*frequencies.values())
        self.shares = {cue: self.whole // frequency for cue, frequency in frequencies.items()}

    def activation(self, seen: int, lexemes: Container[int]) -> float:
        return seen * sum(n for cue, n in self.shares.items() if cue in lexemes) / self.whole

    def _present(self, event: StoredEvent) -> Container[int]:
        if not self.roles:
            return event.lexemes
        held = zip(event.roles, event.lexemes, strict=True)
        return [lexeme for role, lexeme in held if role in self.roles.get(lexeme, [role])]

    def strongest(
        self, numbers: Iterable[int], stored: Mapping[int, StoredEvent]
    ) -> list[tuple[float, int]]:
        """Activations and numbers, the strongest first; a tie goes to the lower number."""
        events = [(self.activation(stored[n].seen, self._present(stored[n])), n) for n in numbers]
        return sorted(events, key=lambda event: (-event[0], event[1]))

    def most_unread(self, last: Mapping[int, int]) -> float:
        """An unread event is no commoner than the last one read for each of its cues."""
        return max(
            self.activation(seen, [cue for cue, other in last.items() if other >= seen])
            for seen in last.values()
        )


def _record(kb: KnowledgeBase, event: StoredEvent, activation: float) -> dict[str, Any]:
    held = zip(event.roles, event.lexemes, strict=True)
    participants = {kb.roles[role]: kb.lexicon.lemmas[lexeme] for role, lexeme in held}
    return {"participants": participants, "count": event.seen, "activation": activation}
