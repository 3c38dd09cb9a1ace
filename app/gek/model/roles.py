"""Roles, and the names that users write for them."""

from collections.abc import Sequence
from typing import NamedTuple

from gek.errors import GekError
from gek_loaders.languages import Language, fold
from gek_loaders.tags import CORE_ROLES, POS, filler_class

CORE = CORE_ROLES
ANY_PREPOSITION = "prep"
#: What users call a role, in a cell, a parameter or a header. The first is the field's name.
SYNONYMS = {
    "head": ("verb", "predicate"),
    "nsubj": ("subject", "agent", "subj"),
    "dobj": ("object", "patient", "obj"),
    "recipient": ("recipient", "arg2"),
}
NAMED_SLOTS = ("recipient", "instrument", "location")


class Role(NamedTuple):
    """One stored role, or several taken as one slot."""

    members: tuple[str, ...]

    @property
    def name(self) -> str:
        """The shortest name that `parse_role` reads back, such as `prep:at,in,on`."""
        core = [member for member in self.members if not member.startswith("prep:")]
        preps = ",".join(member[5:] for member in self.members if member.startswith("prep:"))
        return "+".join([*core, f"prep:{preps}"] if preps else core)

    @property
    def pos(self) -> str:
        """The class of the role's fillers: `n` or `v`."""
        return POS[filler_class(self.members[0])]

    @property
    def rank(self) -> tuple[int, tuple[str, ...]]:
        """Core roles in their order, then prepositions in code point order."""
        return (CORE.index(self.members[0]) if self.members[0] in CORE else len(CORE), self.members)

    def overlaps(self, other: Role) -> bool:
        if ANY_PREPOSITION in (*self.members, *other.members):
            return self.members[-1].startswith("prep") and other.members[-1].startswith("prep")
        return not set(self.members).isdisjoint(other.members)


HEAD, NSUBJ, DOBJ, IOBJ, XCOMP = (Role((name,)) for name in CORE)
PREP = Role((ANY_PREPOSITION,))
#: A lexeme's vector is its row in the head x role table of each, then its column in each.
VECTOR_ROLES = (NSUBJ, DOBJ, IOBJ, XCOMP, PREP)


def role_name(text: str) -> str:
    """A role's own name, for any of its synonyms."""
    name = fold(text).strip()
    return next((role for role, synonyms in SYNONYMS.items() if name in synonyms), name)


def parse_role(text: str, language: Language) -> Role:
    """The role that a user means.

    >>> from gek_loaders.languages import ENGLISH
    >>> [parse_role(text, ENGLISH).name for text in ("Agent", "location", "recipient")]
    ['nsubj', 'prep:at,in,on', 'iobj+prep:to']
    """
    name = role_name(text)
    if name in (*CORE, ANY_PREPOSITION):
        return Role((name,))
    core = ("iobj",) if name == "recipient" or name.startswith("iobj+prep:") else ()
    prepositions = language.role_prepositions.get(name, ())
    if name.startswith(("prep:", "iobj+prep:")):
        prepositions = tuple(filter(None, map(str.strip, name.partition(":")[2].split(","))))
    named = {language.contractions.get(word, word) for word in prepositions}
    if members := (*core, *(f"prep:{word}" for word in sorted(named))):
        return Role(members)
    valid = ("agent", "patient", *language.role_prepositions, *CORE[1:], "prep", "prep:in,on")
    raise GekError(f"Unknown role {text[:40]!r}. Choose from: {', '.join(valid)}.")


def slot_roles(anchor_name: str, name: str, language: Language) -> tuple[Role, Role]:
    """The anchor's own role, and the role that is asked for."""
    anchor_role, role = (parse_role(text, language) for text in (anchor_name, name))
    if role.overlaps(anchor_role):
        raise GekError(f"`--role`: {role.name} overlaps the anchor's own role. Name another.")
    return anchor_role, role


def role_numbers(role: Role, stored: Sequence[str]) -> list[int]:
    """Where the role's members stand in a version's list of roles."""
    if role == PREP:
        return list(range(len(CORE), len(stored)))
    return [stored.index(member) for member in role.members if member in stored]
