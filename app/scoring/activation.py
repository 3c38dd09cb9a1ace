"""The events that cues activate: P(e|w) = f(e) / f(w), summed over the cues in e."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from app.errors import GekError
from app.model.arrays import Ints, ranked
from app.model.roles import Role, parse_role
from app.scoring.listings import read_word, word_status
from app.scoring.parameters import Events
from app.scoring.words import Reader
from app.store.encoding import MAX_PARTICIPANTS, SIZE_BITS
from app.store.knowledge import KnowledgeBase


def events(kb: KnowledgeBase, asked: Events) -> dict[str, Any]:
    reader = Reader(kb, asked.input)
    role = parse_role(asked.role, kb.language) if asked.role else None
    pos = asked.pos or (role.pos if role else None)
    words = [read_word(reader, "cue", text, pos) for text in asked.cue]
    filters = [_participant(kb, text) for text in asked.with_]
    others = [read_word(reader, "with", text, other.pos) for other, text in filters]
    cues = list(dict.fromkeys(word.lexeme for word in words if word.lemma))
    found = []
    if all(word.lemma for word in (*words, *others)):
        required = [
            cued_by(kb, word.lexeme, other)
            for (other, _), word in zip(filters, others, strict=True)
        ]
        end = asked.offset + asked.limit
        found = most_active(kb, cues, asked.offset, end, role, asked.size, required)
    names = [kb.lexicon.name(cue) for cue in cues]
    return {"cues": names, **word_status([*words, *others]), "events": found}


def _participant(kb: KnowledgeBase, text: str) -> tuple[Role, str]:
    role, _, word = text.rpartition(":")
    if not role:
        raise GekError(f"with: write {text[:40]!r} as ROLE:WORD, such as head:read or prep:in:bed.")
    return parse_role(role, kb.language), word


def cued_by(
    kb: KnowledgeBase,
    cue: int,
    role: Role | None = None,
    size: int | None = None,
    first: int | None = None,
) -> Ints:
    """The numbers of the cue's events, ascending. `first`: no more than so many are needed."""
    unfiltered = first is not None and role is None and size is None
    postings = kb.postings(cue, 2 * first if first and unfiltered else None)
    if role is not None:
        postings = postings[np.isin(postings["role_and_size"] >> SIZE_BITS, kb.role_numbers(role))]
    if size is not None:
        sizes = postings["role_and_size"] & (1 << SIZE_BITS) - 1
        postings = postings[sizes == min(size, MAX_PARTICIPANTS + 1)]
    ids = postings["event"][: first and first * MAX_PARTICIPANTS].astype(np.int64)
    return ids[np.diff(ids, prepend=-1) > 0][:first]


def most_active(
    kb: KnowledgeBase,
    cues: Sequence[int],
    start: int,
    end: int,
    role: Role | None = None,
    size: int | None = None,
    required: Sequence[Ints] = (),
) -> list[dict[str, Any]]:
    """Places `start` to `end` among the cues' events that are in every list of `required`."""
    is_simple = len(cues) == 1 and not required
    lists = [cued_by(kb, cue, role, size, end if is_simple else None) for cue in cues]
    weights = 1 / np.maximum(kb.lexicon.instances[list(cues)], 1)
    if is_simple:
        ids, start, end = lists[0][start:], 0, end - start
    else:
        ids = np.unique(np.concatenate(lists))
        for others in required:
            ids = np.intersect1d(ids, others, assume_unique=True)
        if role is not None and len(cues) > 1:  # A cue in another role still activates the event.
            lists = [cued_by(kb, cue) for cue in cues]
        # Among events with the same cues, a lower number is never less active.
        has_cues = sum(np.isin(ids, each).astype(np.int64) << i for i, each in enumerate(lists))
        ids = np.concatenate(
            [ids[:0], *(ids[has_cues == one][:end] for one in np.unique(has_cues))]
        )
    stored = kb.events(ids.tolist())
    weight_of = dict(zip(cues, weights.tolist(), strict=True))
    activation = np.array(
        [
            count * sum(weight_of.get(lexeme, 0) for lexeme in sorted({*participants.values()}))
            for count, participants in stored
        ]
    )
    lemmas = kb.lexicon.lemmas
    return [
        {
            "participants": {name: lemmas[lexeme] for name, lexeme in stored[i][1].items()},
            "count": stored[i][0],
            "activation": activation.item(i),
        }
        for i in ranked(0 * ids, activation, ids)[start:end].tolist()
    ]
