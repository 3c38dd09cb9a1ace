"""The fillers of a slot."""

from typing import Any

from gek.errors import GekError
from gek.model.roles import slot_roles
from gek.requests.answers import word_status
from gek.requests.lookups import Fillers
from gek.stimuli.words import WordReader
from gek.store.knowledge import KnowledgeBase
from gek_loaders.tags import pos_named


def fillers(kb: KnowledgeBase, asked: Fillers) -> dict[str, Any]:
    """A slot's fillers of LMI above 0, in the order in which a prototype takes them."""
    kb.require_events()
    anchor_role, role = slot_roles(asked.anchor_role, asked.role, kb.language)
    if asked.pos and pos_named(asked.pos) != anchor_role.pos:
        raise GekError(
            f"`--pos`: that cannot be the {anchor_role.name}. Set `--anchor-role` instead."
        )
    word = WordReader(kb, asked.input).named(asked.word, anchor_role.pos)
    answer = {"word": None, "anchor_role": anchor_role.name, "role": role.name} | word_status(
        [word]
    )
    if word.lemma is None:
        return answer | {"fillers": []}
    slots = kb.slots(anchor_role, role)
    if not slots.n_salient[word.lexeme]:
        answer |= {"status": "no_evidence", "note": "the slot has no filler"}
    top = slots.top(word.lexeme, asked.offset + asked.limit)
    found = slots.records(slice(top.start + asked.offset, top.stop), kb.lexicon.lemmas)
    return answer | {"word": kb.lexicon.name(word.lexeme), "fillers": found}
