"""Participants as read from a sentence, or as a cell names them."""

import json
from typing import Any, NamedTuple

from gek.errors import GekError
from gek.model.roles import Role, parse_role
from gek.settings import check_limit
from gek.stimuli.roles import check_roles
from gek.stimuli.words import Word, WordReader


class Participant(NamedTuple):
    """With no role, the interpretation gives it one."""

    #: Its place in the passage, or -1 if it comes from elsewhere.
    position: int
    word: Word
    role: Role | None
    #: As it is written.
    text: str = ""


def in_order(participants: list[Participant]) -> list[Participant]:
    return sorted(participants, key=lambda one: one.role.rank if one.role else (99, ()))


def pairs(cell: Any) -> list[tuple[str, str]]:
    """Roles and words, from `agent=author write`, a list of words or objects, or an object."""
    if isinstance(cell, str):
        try:
            cell = json.loads(cell) if cell.lstrip().startswith("{") else cell.split()
        except ValueError, RecursionError:
            cell = None
    if isinstance(cell, dict):
        cell = [{"role": role, "word": word} for role, word in cell.items()]
    found = []
    for one in cell if isinstance(cell, list) else [None]:
        if isinstance(one, str):
            one = dict(zip(("role", "word"), one.rpartition("=")[::2], strict=True))
        given = one if isinstance(one, dict) else {}
        role, word = given.get("role") or "", given.get("word")
        if (
            not isinstance(role, str)
            or not isinstance(word, str)
            or given.keys() - {"role", "word"}
        ):
            raise GekError('Give each word as {"word": "author", "role": "agent"} or agent=author.')
        check_limit("max_word_length", max(len(word), len(role)))
        found.append((role, word))
        check_limit("max_sentence_words", len(found))
    return found


def named_participants(reader: WordReader, cell: Any) -> list[Participant]:
    """Those of a cell in which every word has its role. A `*` may mark one."""
    named = [(parse_role(role, reader.language), text) for role, text in pairs(cell or [])]
    check_roles([role for role, _ in named])
    return [Participant(-1, reader.read(t.strip("*"), role.pos), role, t) for role, t in named]
