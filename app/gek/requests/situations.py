"""From the reading of a word to what a model can predict it from."""

from gek.model.roles import HEAD, XCOMP
from gek.scorers.prediction import Anchor, Situation
from gek.scorers.scorer import Scorer
from gek.stimuli.reading import Reading
from gek.stimuli.words import WordReader

#: Statuses, each with its note or with none.
Flags = list[tuple[str, ...]]


def situation_of(
    scorer: Scorer, reader: WordReader, reading: Reading
) -> tuple[Situation | None, Flags]:
    """The earlier participants that bear on a word's role, if any do."""
    anchors, governor, role = [], reading.governor, reading.role
    flags: Flags = []
    if role is None:
        return None, [("no_event",)]
    for one in reading.others:
        if one.role and one.word.lemma and scorer.can_anchor(one.role, role, one.word.lexeme):
            anchors.append(Anchor(one.role, role, one.word.lexeme))
            flags += [(one.word.status, one.word.note)] * (one.word.status != "ok")
        elif not one.word.is_absent:
            flags.append(("partial", f"{one.text!r} is left out, for want of evidence"))
    if governor and governor.lemma and scorer.can_anchor(HEAD, XCOMP, governor.lexeme):
        anchors.append(Anchor(HEAD, XCOMP, governor.lexeme))
    if not anchors and role == HEAD and (person := _person(scorer, reader, reading)):
        anchors.append(person[0])
        flags.append(("approximated", person[1]))
    if not anchors:
        is_alone = all(one.word.is_absent for one in reading.others)
        return None, [*flags, ("no_event" if is_alone else "no_evidence",)]
    held = {one.word.lexeme for one in reading.others}
    cues, modifiers = (
        tuple(w for w in words if w not in held) for words in (reading.cues, reading.modifiers)
    )
    return Situation(tuple(sorted(anchors)), cues, modifiers), flags


def _person(scorer: Scorer, reader: WordReader, reading: Reading) -> tuple[Anchor, str] | None:
    """A verb after a name or a personal pronoun alone is judged as what a person does."""
    noun = reader.read(f"{reader.language.person}-n", "n")
    for one in reading.others if noun.status == "ok" else ():
        is_person = one.word.status == "name" or one.text in reader.language.personal_pronouns
        if is_person and one.role and scorer.can_anchor(one.role, HEAD, noun.lexeme):
            return Anchor(one.role, HEAD, noun.lexeme), f"{noun.lemma!r} stands in for {one.text!r}"
    return None
