"""Which roles a user may name together."""

from collections.abc import Sequence
from itertools import combinations

from gek.errors import GekError
from gek.model.roles import PREP, Role, parse_role
from gek.settings import check_limit
from gek_loaders.languages import Language

#: Counting an event with a set of prepositions takes a look-up for each subset.
_MAX_SLOT_MEMBERS = 4


def role_and_word(language: Language, text: str) -> tuple[Role, str]:
    """A participant as a parameter names it: `patient:book`."""
    role, _, word = text.rpartition(":")
    if not role:
        raise GekError(
            f"`--with`: write {text[:40]!r} as ROLE:WORD, such as head:read or prep:in:bed."
        )
    return parse_role(role, language), word


def check_distinct(roles: Sequence[Role]) -> None:
    for a, b in combinations(roles, 2):
        if a.overlaps(b):
            raise GekError(f"The roles {a.name} and {b.name} overlap. Name only one of them.")


def check_roles(roles: Sequence[Role]) -> None:
    """Refuses roles that cannot stand in one event."""
    check_limit("max_participants", len(roles), GekError.status)
    check_distinct(roles)
    wide = [role for role in roles if len(role.members) > 1]
    if PREP in roles or len(wide) > 2 or any(len(r.members) > _MAX_SLOT_MEMBERS for r in wide):
        raise GekError(
            "In an event, name the preposition, as in prep:with. Up to two roles may be sets, "
            f"such as location, of up to {_MAX_SLOT_MEMBERS} prepositions."
        )
