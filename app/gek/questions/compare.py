"""Two words' fillers side by side."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from gek.errors import GekError
from gek.model import contrast
from gek.model.arrays import ranked
from gek.model.roles import HEAD, NAMED_SLOTS, Role, slot_roles
from gek.requests.answers import word_status
from gek.requests.lookups import Compare
from gek.stimuli.words import Word, WordReader
from gek.store.knowledge import KnowledgeBase


def compare(kb: KnowledgeBase, asked: Compare) -> dict[str, Any]:
    """For verbs, the fillers of each role. For nouns, the verbs that take them in each role."""
    kb.require_events()
    pos, words = _read(kb, asked)
    names = [kb.lexicon.name(word.lexeme) if word.lemma else None for word in words]
    answer = {"first": names[0], "second": names[1], **word_status(words), "compare": []}
    if None in names:
        return answer
    if names[0] == names[1]:
        raise GekError(f"Both words are {names[0]}. Name two different ones.")
    named = [slot for slot in NAMED_SLOTS if slot in kb.language.role_prepositions]
    usual = ["nsubj", "dobj", *(named or ["iobj", "prep"]), *["xcomp"] * (pos == "v")]
    for role in dict.fromkeys(slot_roles("head", r, kb.language)[1] for r in asked.role or usual):
        if pos == "n" and role.pos != pos:
            raise GekError(f"`--role`: a noun cannot be the {role.name}. Name another role.")
        slot = (HEAD, role) if pos == "v" else (role, HEAD)
        answer["compare"] += [{"role": role.name} | row for row in _rows(kb, slot, words, asked)]
    if not answer["compare"] and not asked.offset:
        answer |= {"status": "no_evidence", "note": "no filler is typical of either word"}
    return answer


def _read(kb: KnowledgeBase, asked: Compare) -> tuple[str, list[Word]]:
    """Both words in one class: that in which the rarer of them is commonest."""
    reader, texts = WordReader(kb, asked.input), (asked.first, asked.second)
    readings = {
        pos: [reader.named(text, pos) for text in texts] for pos in (asked.pos or "")[:1] or "nv"
    }
    return max(readings.items(), key=lambda one: sorted(word.tokens or 0 for word in one[1]))


def _rows(
    kb: KnowledgeBase, slot: tuple[Role, Role], words: list[Word], asked: Compare
) -> Iterator[dict[str, Any]]:
    slots = kb.slots(*slot)
    cells = [slice(slots.start[word.lexeme], slots.start[word.lexeme + 1]) for word in words]
    fillers = np.union1d(*(slots.filler[own] for own in cells))
    counts, lmi = np.zeros((2, len(fillers)), np.int64), np.zeros((2, len(fillers)))
    for i, own in enumerate(cells):
        at = fillers.searchsorted(slots.filler[own])
        counts[i, at], lmi[i, at] = slots.count[own], slots.lmi[own]
    ratio = contrast.log_ratio(counts)
    names = (words[0].lemma, words[1].lemma, "both")
    for name, strength in zip(names, contrast.typicality(counts, lmi), strict=True):
        order = ranked(0 * fillers, strength, fillers)[: np.count_nonzero(strength)]
        for i in order[asked.offset :][: asked.limit].tolist():
            values = (*counts[:, i].tolist(), *lmi[:, i].tolist(), ratio.item(i))
            row = (name, kb.lexicon.lemmas[fillers[i]], *values)
            yield dict(zip(asked.columns[1:], row, strict=True))
