"""What a language model makes of whole events."""

from collections.abc import Iterable, Sequence
from itertools import chain
from statistics import fmean
from typing import NamedTuple

from gek.lm.causal import CausalModel
from gek.lm.frames import Event, Frame, Frames, covert_frames, frames, openings_of
from gek.lm.words import log_probabilities
from gek.model.roles import HEAD, Role


class Judgement(NamedTuple):
    """In nats."""

    #: For each participant with the verb alone: the mean log probability of each kind of `Frames`.
    pairs: dict[Role, list[float]]
    #: How much the other participants raise each one's log probability.
    context: dict[Role, float]
    #: The sentences that were asked, each with the log probability of its end.
    asked: dict[Frame, float]


def judge(model: CausalModel, events: Sequence[Event]) -> list[Judgement]:
    """An event needs a participant beside its verb."""
    logs: dict[Frame, float] = {}

    def ask(wanted: Iterable[Frame]) -> None:
        new = list(set(wanted) - logs.keys())
        logs.update(zip(new, log_probabilities(model, new).tolist(), strict=True))

    def mean(kind: list[Frame]) -> float:
        return fmean(map(logs.__getitem__, kind))

    options = [{role: _alone(event, role) for role in event if role != HEAD} for event in events]
    worded = (one for each in options for ways in each.values() for one in ways.values())
    ask(chain.from_iterable(chain.from_iterable(worded)))
    alone, together = [], []
    for event, each in zip(events, options, strict=True):
        # Of a role's prepositions, the one after which its word is likeliest.
        openings = {r: max(ways, key=lambda way: mean(ways[way].word)) for r, ways in each.items()}
        alone.append({role: each[role][opening] for role, opening in openings.items()})
        together.append([frames(event, openings, role).word for role in openings])
    ask(chain.from_iterable(chain.from_iterable(together)))
    return [
        Judgement(
            {role: list(map(mean, one)) for role, one in pairs.items()},
            {
                role: mean(own) - mean(pairs[role].word)
                for role, own in zip(pairs, whole, strict=True)
            },
            {frame: logs[frame] for kind in chain(whole, *pairs.values()) for frame in kind},
        )
        for pairs, whole in zip(alone, together, strict=True)
    ]


def _alone(event: Event, role: Role) -> dict[str, Frames]:
    pair = {one: word for one, word in event.items() if one in (HEAD, role)}
    return {opening: frames(pair, {role: opening}, role) for opening in openings_of(role)}


def judge_candidates(
    model: CausalModel, candidates: Sequence[tuple[str, Event]]
) -> list[tuple[list[float], dict[Frame, float]]]:
    """Each is a metonymic verb with an event that it may leave unsaid.

    It gets the mean log probability of each kind of `covert_frames`, and the sentences asked.
    """
    worded = [covert_frames(*candidate) for candidate in candidates]
    asked = list({frame for kinds in worded for kind in kinds for frame in kind})
    logs = dict(zip(asked, log_probabilities(model, asked).tolist(), strict=True))
    return [
        (
            [fmean(map(logs.__getitem__, kind)) for kind in kinds],
            {f: logs[f] for f in chain(*kinds)},
        )
        for kinds in worded
    ]
