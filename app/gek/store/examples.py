"""The corpus sentences behind an event's count."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gek.model.arrays import Ints, mixed
from gek.model.roles import ANY_PREPOSITION, Role
from gek.store.knowledge import KnowledgeBase
from gek_loaders.examples import LINE_BITS, MENTION, read_passage


class Example(NamedTuple):
    #: The number of its file among the version's sources, and the line of its first word.
    source: int
    line: int
    words: list[str]
    #: Where each participant stands among the words, from 0.
    places: list[int]


def instances(kb: KnowledgeBase, participants: Sequence[tuple[Role, int]]) -> tuple[Ints, Ints]:
    """The position of each instance's verb, and a row of positions for each participant."""
    found = sorted(enumerate(_mentions(kb, *one) for one in participants), key=lambda f: len(f[1]))
    verbs = np.unique(found[0][1]["verb"])
    places = np.empty((len(participants), len(verbs)), np.int64)
    for i, mentions in found:
        at = np.minimum(verbs.searchsorted(mentions["verb"]), len(verbs) - 1)
        is_shared = verbs[at] == mentions["verb"] if len(verbs) else np.zeros(len(at), np.bool_)
        at, first = np.unique(at[is_shared], return_index=True)
        verbs, places = verbs[at], places[:, at]
        places[i] = verbs + mentions["offset"][is_shared][first]
    return verbs, places


def _mentions(kb: KnowledgeBase, role: Role, lexeme: int) -> np.ndarray:
    ((packed,),) = kb.database.read(
        f"""SELECT string_agg(mentions, '' ORDER BY role) FROM {kb.schema}.mentions
        WHERE lexeme = %s AND (role = ANY(%s) OR %s AND starts_with(role, 'prep:'))""",
        [lexeme, list(role.members), ANY_PREPOSITION in role.members],
    )
    return np.frombuffer(packed or b"", MENTION)


def shuffled(kb: KnowledgeBase, verbs: Ints) -> Ints:
    """Keys for an order that is random, but depends on the files' content alone."""
    sources = kb.version.manifest["sources"]
    seeds = np.array([int(source["sha256"][:16], 16) for source in sources], np.uint64)
    return mixed(seeds[verbs >> LINE_BITS] + (verbs & (1 << LINE_BITS) - 1).astype(np.uint64))


def sentences(kb: KnowledgeBase, verbs: Ints, places: Ints) -> list[Example]:
    rows = kb.database.read(
        f"""SELECT array_agg(n), text FROM unnest(%b::int8[]) WITH ORDINALITY AS asked (verb, n),
        LATERAL (SELECT * FROM {kb.schema}.passages WHERE position <= verb
            ORDER BY position DESC LIMIT 1) AS passage
        GROUP BY position, text""",
        [verbs.tolist()],
    )
    found = {}
    for numbers, packed in rows:
        lines, texts = zip(*read_passage(packed), strict=True)
        for i in (number - 1 for number in numbers):
            source, position = divmod(verbs.item(i), 1 << LINE_BITS)
            line = lines[at := bisect_right(lines, position) - 1]
            own = places[:, i] - (source << LINE_BITS) - line
            found[i] = Example(source, line, texts[at].split("\t"), own.tolist())
    return [found[i] for i in range(len(verbs))]
