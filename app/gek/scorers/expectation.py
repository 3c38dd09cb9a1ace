"""The fillers that part of an event leads one to expect in an open role."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gek.model.arrays import Floats, Ints, ranked
from gek.model.roles import Role
from gek.store.knowledge import KnowledgeBase


def salient_fillers(
    kb: KnowledgeBase, roles: Sequence[Role], lexemes: Ints, role: Role, k: int
) -> tuple[Ints, Ints, Floats]:
    """The k most salient fillers of each participant's slot: their event, lexeme and activation.

    A filler's activation is the sum, over the participants w, of P(w with that filler | w).
    """
    keys = []
    for anchor_role, anchors in zip(roles, lexemes.T, strict=True):
        sizes, fillers = kb.slots(anchor_role, role).tops(anchors, k)
        keys.append(np.arange(len(anchors)).repeat(sizes) << 32 | fillers)
    event, fillers = np.divmod(np.unique(np.concatenate(keys)), 1 << 32)
    activation = np.zeros(len(fillers))
    for anchor_role, anchors in zip(roles, lexemes[event].T, strict=True):
        together = kb.slots(anchor_role, role).together(anchors, fillers)
        activation += together / np.maximum(kb.lexicon.instances[anchors], 1)
    return event, fillers, activation


def expected_fillers(
    kb: KnowledgeBase, roles: Sequence[Role], lexemes: Ints, role: Role, top: int, k: int
) -> list[list[dict[str, Any]]]:
    """For each row of participants, the `top` most active of the salient fillers of `role`."""
    event, fillers, activation = salient_fillers(kb, roles, lexemes, role, max(top, k))
    order = ranked(event, activation, fillers)
    order = order[np.arange(len(event)) - event.searchsorted(event) < top]
    lists: list[list[dict[str, Any]]] = [[] for _ in lexemes]
    for row, filler, value in zip(
        *(a[order].tolist() for a in (event, fillers, activation)), strict=True
    ):
        lists[row].append({"lemma": kb.lexicon.lemmas[filler], "activation": value})
    return lists
