"""The words nearest to a word, or to the prototype of its slot. The search is exact."""

from typing import Any

import numpy as np

from gek.errors import GekError
from gek.model.arrays import Floats, Ints, ranked
from gek.model.roles import parse_role, slot_roles
from gek.model.vectors import Space, damped
from gek.requests.answers import word_status
from gek.requests.lookups import Neighbours
from gek.stimuli.words import WordReader
from gek.store.knowledge import KnowledgeBase
from gek.store.lexicon import ANY_CLASS, EVENT_CLASSES
from gek_loaders.manifest import DENSE_SPACES
from gek_loaders.tags import pos_named

_MILLION = 1_000_000


def neighbours(kb: KnowledgeBase, asked: Neighbours) -> dict[str, Any]:
    lexicon, space = kb.lexicon, asked.space or kb.version.spaces[0]
    kb.require_space(space)
    anchor_role, role = (
        slot_roles(asked.anchor_role, asked.role, kb.language)
        if asked.role
        else (parse_role(asked.anchor_role, kb.language), None)
    )
    pos = anchor_role.pos if role else asked.pos
    classes = ANY_CLASS if space in ("window", "imported") else EVENT_CLASSES
    word = WordReader(kb, asked.input).named(asked.word, pos, classes)
    answer = {"word": None, "space": space, "role": role and role.name} | word_status([word])
    if word.lemma is None:
        return answer | {"neighbours": []}
    answer["word"] = lexicon.name(word.lexeme)
    sources = np.array([word.lexeme])
    if role:
        _, sources = kb.slots(anchor_role, role).tops(sources, asked.k)
    own_pos = role.pos if role else lexicon.pos(word.lexeme)
    span = lexicon.span(pos_named(asked.among or own_pos) or own_pos)
    found = np.arange(span.start, span.stop)
    if space == "syntactic" and span != lexicon.span(own_pos):
        raise GekError(
            "`--among`: syntactic vectors compare within one word class. Pick another space."
        )
    is_damped = asked.weights == "damped" and role is None  # A prototype's cosines are the model's.
    if (cosines := _cosines(kb, space, own_pos, sources, span, is_damped)) is None:
        why = (
            "the slot has no fillers with vectors"
            if role
            else "the word has no vector in this space"
        )
        return answer | {"status": "no_evidence", "note": why, "neighbours": []}
    least = kb.version.sizes["tokens"] // _MILLION if asked.min_freq is None else asked.min_freq
    is_wanted = np.isfinite(cosines) & (lexicon.tokens[found] >= least)
    is_wanted &= role is not None or found != word.lexeme
    found, cosines, end = found[is_wanted], cosines[is_wanted], asked.offset + asked.limit
    if end < len(found):
        is_near = cosines >= np.partition(cosines, -end)[-end] - 1e-8
        found, cosines = found[is_near], cosines[is_near]
    page = ranked(0 * found, cosines, found)[asked.offset : end]
    records = [
        lexicon.record(lexeme) | {"cosine": min(cosine, 1.0)}
        for lexeme, cosine in zip(found[page].tolist(), cosines[page].tolist(), strict=True)
    ]
    return answer | {"neighbours": records, "min_freq": least} | ({"k": asked.k} if role else {})


def _cosines(
    kb: KnowledgeBase, space: str, pos: str, sources: Ints, span: range, is_damped: bool
) -> Floats | None:
    """Of each word of `span` with the sum of the sources' vectors; NaN for one with no vector."""
    if space in DENSE_SPACES:
        dense = kb.dense(space)
        total, others = dense[sources].sum(axis=0), dense[span.start : span.stop]
        products = (others @ total).astype(np.float64)
        is_zero = np.flatnonzero(products == 0)
        products[is_zero[~others[is_zero].any(axis=1)]] = np.nan
        cosines = products / (float(np.linalg.norm(total)) or np.nan)
    else:
        vectors = kb.window_space if space == "window" else kb.space(pos)
        if is_damped and space == "syntactic":
            vectors = kb.derived(_damped, pos)
        cosines = vectors.cosines_with_sum(sources)[span.start : span.stop]
    return cosines if np.isfinite(cosines).any() else None


def _damped(kb: KnowledgeBase, pos: str) -> Space:
    return kb.cache.get(f"damped-{pos}", Space, lambda: damped(kb.space(pos)))
