"""Lists of words: the fillers of a slot, and the lexemes themselves."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gek.errors import GekError
from gek.model.roles import Role, parse_role
from gek.model.slots import Slots
from gek.requests.answers import STATUSES
from gek.requests.parameters import Fillers, Lexemes
from gek.settings import check_limit
from gek.stimuli.words import Reader, Word
from gek.store.knowledge import KnowledgeBase
from gek.store.lexicon import ANY_CLASS, EVENT_CLASSES
from gek_loaders.languages import fold
from gek_loaders.tags import pos_named


def read_word(
    reader: Reader, parameter: str, text: str, pos: str | None, classes: str = EVENT_CLASSES
) -> Word:
    """The word that a parameter names. A name or a pronoun is unknown."""
    check_limit("max_word_length", len(text), GekError.status)
    if not text.strip():
        raise GekError(f"{parameter}: give a word.")
    word = (
        reader.read(text, pos) if (pos := pos_named(pos or "")) else reader.read_any(text, classes)
    )
    return word._replace(status="unknown_word") if word.is_absent else word


def word_status(words: Sequence[Word]) -> dict[str, Any]:
    status = min((word.status for word in words), key=STATUSES.index)
    return {"status": status, "note": "; ".join(word.note for word in words if word.note) or None}


def slot_roles(kb: KnowledgeBase, anchor_name: str, name: str) -> tuple[Role, Role]:
    """The anchor's own role, and the role that is asked for."""
    anchor_role, role = (parse_role(text, kb.language) for text in (anchor_name, name))
    if role.overlaps(anchor_role):
        raise GekError(f"role: {role.name} overlaps the anchor's own role. Name another.")
    return anchor_role, role


def lexeme_record(kb: KnowledgeBase, lexeme: int) -> dict[str, Any]:
    return {
        "lexeme": kb.lexicon.name(lexeme),
        "lemma": kb.lexicon.lemmas[lexeme],
        "pos": kb.lexicon.pos(lexeme),
        "freq": kb.lexicon.tokens.item(lexeme),
    }


def filler_records(kb: KnowledgeBase, slots: Slots, cells: slice) -> list[dict[str, Any]]:
    columns = (array[cells].tolist() for array in (slots.filler, slots.count, slots.lmi))
    return [
        {"lemma": kb.lexicon.lemmas[filler], "count": count, "lmi": lmi}
        for filler, count, lmi in zip(*columns, strict=True)
    ]


def fillers(kb: KnowledgeBase, asked: Fillers) -> dict[str, Any]:
    """A slot's fillers of LMI above 0, in the order in which a prototype takes them."""
    kb.require_events()
    anchor_role, role = slot_roles(kb, asked.anchor_role, asked.role)
    if asked.pos and pos_named(asked.pos) != anchor_role.pos:
        raise GekError(f"pos: that cannot be the {anchor_role.name}. Set anchor_role instead.")
    word = read_word(Reader(kb, asked), "word", asked.word, anchor_role.pos)
    answer = {"word": None, "anchor_role": anchor_role.name, "role": role.name} | word_status(
        [word]
    )
    if word.lemma is None:
        return answer | {"fillers": []}
    slots = kb.slots(anchor_role, role)
    if not slots.n_salient[word.lexeme]:
        answer |= {"status": "no_evidence", "note": "the slot has no filler"}
    top = slots.top(word.lexeme, asked.offset + asked.limit)
    found = filler_records(kb, slots, slice(top.start + asked.offset, top.stop))
    return answer | {"word": kb.lexicon.name(word.lexeme), "fillers": found}


def lexemes(kb: KnowledgeBase, asked: Lexemes) -> dict[str, Any]:
    lexicon, prefix = kb.lexicon, fold(asked.prefix).strip()
    spans = [lexicon.starting_with(prefix, pos) for pos in pos_named(asked.pos or "") or ANY_CLASS]
    found = np.concatenate([np.arange(span.start, span.stop) for span in spans])
    page = found[np.argsort(-lexicon.tokens[found], kind="stable")][asked.offset :][: asked.limit]
    records = [
        lexeme_record(kb, lexeme) | {"instances": lexicon.instances.item(lexeme)}
        for lexeme in page.tolist()
    ]
    return {"total": len(found), "lexemes": records}
