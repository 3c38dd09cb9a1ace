"""The situation model (Chersoni, Lenci & Blache 2017, section 2.2).

An event is a feature structure: a filler for each of some roles.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from gek.model.arrays import Floats, ranked
from gek.model.roles import Role


def unify[Filler](a: Mapping[Role, Filler], b: Mapping[Role, Filler]) -> dict[Role, Filler] | None:
    """Both events as one, or None if a role would get two different fillers.

    >>> from gek.model.roles import DOBJ, HEAD, NSUBJ
    >>> event = unify({NSUBJ: "mechanic", DOBJ: "engine"}, {NSUBJ: "mechanic", HEAD: "check"})
    >>> {role.name: filler for role, filler in event.items()}
    {'nsubj': 'mechanic', 'dobj': 'engine', 'head': 'check'}
    >>> unify(event, {DOBJ: "oil"}) is None
    True
    """
    unified = dict(a)
    for role, filler in b.items():
        same = next((held for held in a if held.overlaps(role)), role)
        if unified.setdefault(same, filler) != filler:
            return None
    return unified


def assignments[Filler](
    words: Sequence[Filler], roles: Sequence[Role], pos: Callable[[Filler], str]
) -> Iterator[tuple[Role, ...]]:
    """Every way to give each word a role of its own and of its class, in the order of roles."""
    if not words:
        yield ()
        return
    for role in roles:
        if role.pos == pos(words[0]):
            for rest in assignments(words[1:], [other for other in roles if other != role], pos):
                yield (role, *rest)


def interpretation(scw: Floats) -> int:
    """INT: which reading has the highest SCW. One with none loses, and the first wins a tie."""
    order = np.arange(len(scw))
    return int(ranked(0 * order, scw, order)[0])
