"""What a user's own columns say of a reading: its whole event, or participants of its context."""

from dataclasses import replace
from typing import Any

from gek.errors import GekError
from gek.stimuli.marks import spelling
from gek.stimuli.participants import Participant, named_participants
from gek.stimuli.reading import Reading
from gek.stimuli.texts import is_label, is_text
from gek.stimuli.words import WordReader


def with_context(reader: WordReader, reading: Reading, cell: Any) -> Reading:
    """Participants such as `location=kitchen` take the roles that are empty or hold a pronoun."""
    if not cell or is_text(cell) or is_label(cell):
        return reading
    given, others = named_participants(reader, cell), list(reading.others)
    for one in given if reading.role else ():
        assert one.role and reading.role
        rivals = [other for other in others if other.role and other.role.overlaps(one.role)]
        if not one.role.overlaps(reading.role) and all(other.word.is_absent for other in rivals):
            others = [*(other for other in others if other not in rivals), one]
    earlier = [one.word.lexeme for one in given if one.word.lemma] + reading.earlier
    return replace(reading, others=others, earlier=earlier)


def overrule(
    reader: WordReader, reading: Reading, word: str, cell: Any, is_target: bool
) -> Reading:
    """`agent=chef verb=cut patient=*` is a target's event, with a `*` at the target's role.

    Where the event names the word itself, it needs no `*`. Any word of a sentence with no target
    that the event names is read so, with the participants that are named before it.
    """
    if not cell:
        return reading
    given = named_participants(reader, cell)

    def is_it(one: Participant) -> bool:
        assert one.role
        own = reader.read(spelling(word), one.role.pos)
        lemmas = {reading.word.lemma, own.lemma, spelling(word)} - {None}
        return one.word.lemma in lemmas or spelling(one.text) == spelling(word)

    marked = [one for one in given if "*" in one.text and is_target]
    if not (found := marked or list(filter(is_it, given))):
        if is_target:
            raise GekError(f"Name the target {word!r} among the roles, or put * at its role.")
        return reading
    own = found[-1]
    assert own.role
    others = [one for one in given if one is not own] if is_target else given[: given.index(own)]
    read = own.word if own.text.strip("*") else reader.read(spelling(word), own.role.pos)
    return replace(reading, word=read, role=own.role, others=others, governor=None, flags=[])
