"""Events as plain English sentences, so that a language model can be asked about them."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from gek.model.roles import ANY_PREPOSITION, DOBJ, HEAD, NSUBJ, XCOMP, Role

#: The word in each role: a lemma, or a phrase as it was typed.
Event = Mapping[Role, str]
#: The start of a sentence, and the words whose probability is asked.
Frame = tuple[str, str]

#: A participant comes last, after its verb and all the others.
_OF_SUBJECT = ("{object_or_it} was {VBN}{others} by", "who {VBD}{object}{others}?")
_OF_THE_REST = (
    "{subject_or_they} {VBD}{object}",
    "{subject_or_she} was {VBG}{object}",
    "{subject_or_they} had to {VB}{object_or_it}",
)
#: A verb comes after one participant, or after the pronoun that gives its base rate.
_OF_VERB = {
    NSUBJ: (("{}", "they", "VBD"), ("{} can", "they", "VB"), ("{} was", "she", "VBG")),
    DOBJ: (("{} was", "it", "VBN"), ("{} can be", "it", "VBN")),
}
_OF_VERB_AFTER_OTHERS = (("{}, they", "that", "VBD"), ("{}, you can", "that", "VB"))
_NEUTRAL = {"n": ("It was the", "They saw the", "They talked about the"), "v": ("They had to",)}
_ANY_PREPOSITION = ("at", "in", "on", "with")
#: Stands in until an event has its verb.
_NO_VERB = "do something to"


class Frames(NamedTuple):
    """What is asked about one participant: both directions, each with its base rate."""

    word: list[Frame]
    word_alone: list[Frame]
    verb: list[Frame]
    verb_alone: list[Frame]


@lru_cache(maxsize=1 << 16)
def inflected(verb: str, tag: str) -> str:
    """The form of a Penn tag.

    >>> inflected("give up", "VBD"), inflected("swim", "VBN")
    ('gave up', 'swum')
    """
    from lemminflect import getInflection

    first, *rest = verb.split()
    forms = () if tag == "VB" or not first.isalpha() else getInflection(first, tag)
    return " ".join([next(iter(forms), first), *rest])


def lemma_of_verb(text: str) -> str:
    """For a verb that the corpus lacks."""
    from lemminflect import getLemma

    first, *rest = text.split()
    return " ".join([next(iter(getLemma(first, "VERB") if first.isalpha() else ()), first), *rest])


def openings_of(role: Role) -> list[str]:
    """What may stand before a participant's own word. Of several prepositions, `in` is first."""
    if role in (NSUBJ, DOBJ, XCOMP):
        return ["to" if role == XCOMP else "the"]
    named = {name.partition(":")[2] or "to" for name in role.members}
    prepositions = _ANY_PREPOSITION if role.members == (ANY_PREPOSITION,) else named
    return [f"{word} the" for word in sorted(prepositions, key=lambda word: (word != "in", word))]


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _starts(event: Event, openings: Mapping[Role, str], role: Role) -> list[str]:
    """Sentences that have everything but one participant's word."""
    roles = sorted(event.keys() - {HEAD, role}, key=lambda other: other.rank)
    said = {other: f"{openings[other]} {event[other]}" for other in roles}
    subject, patient = said.pop(NSUBJ, None), said.pop(DOBJ, None)
    if role == XCOMP or XCOMP in said:
        patient = " ".join(filter(None, (patient, said.pop(XCOMP, None))))
    others = "".join(f" {phrase}" for phrase in said.values())
    gap = "it" if role not in (DOBJ, XCOMP) else ""
    slots = {tag: inflected(event.get(HEAD, _NO_VERB), tag) for tag in ("VB", "VBD", "VBG", "VBN")}
    slots |= {
        "subject_or_they": subject or "they",
        "subject_or_she": subject or "she",
        "object": f" {patient}" if patient else "",
        "object_or_it": f" {patient or gap}".rstrip(),
        "others": others,
    }
    if role == NSUBJ:
        passive, question = (frame.format(**slots).strip() for frame in _OF_SUBJECT)
        starts = [f"{passive} the"] * (XCOMP not in event) + [f"{question} The"]
    elif role in (DOBJ, XCOMP):
        front = f"{others.strip()}, " if others else ""
        starts = [f"{front}{frame.format(**slots)} {openings[role]}" for frame in _OF_THE_REST]
    else:
        starts = [f"{frame.format(**slots)}{others} {openings[role]}" for frame in _OF_THE_REST]
    return list(map(_capitalised, starts))


def frames(event: Event, openings: Mapping[Role, str], role: Role) -> Frames:
    """Those of the participant in a role. `openings` has one of `openings_of` each role.

    >>> event = {NSUBJ: "chef", HEAD: "cut", DOBJ: "onion"}
    >>> asked = frames(event, {NSUBJ: "the", DOBJ: "the"}, DOBJ)
    >>> asked.word[0], asked.verb[0], asked.verb_alone[0]
    (('The chef cut the', 'onion'), ('The onion was', 'cut'), ('It was', 'cut'))
    """
    word, verb = event[role], event.get(HEAD, _NO_VERB)
    phrase, backwards = f"{openings[role]} {word}", _OF_VERB.get(role, _OF_VERB_AFTER_OTHERS)
    before = "" if role in _OF_VERB else f"{openings[role].removesuffix(' the')} "
    return Frames(
        [(start, word) for start in _starts(event, openings, role)],
        [(start, word) for start in _NEUTRAL[role.pos]],
        [(_capitalised(one.format(phrase)), inflected(verb, tag)) for one, _, tag in backwards],
        [
            (_capitalised(one.format(before + pronoun)), inflected(verb, tag))
            for one, pronoun, tag in backwards
        ],
    )


def plain_sentence(event: Event, role: Role) -> Frame:
    """The one that ends in a participant, for its surprisal.

    >>> plain_sentence({NSUBJ: "chef", HEAD: "give up"}, HEAD)
    ('The chef', 'gave up')
    """
    if role == HEAD:
        subject = f"The {event[NSUBJ]}" if NSUBJ in event else "They"
        return subject, inflected(event[HEAD], "VBD")
    openings = {other: openings_of(other)[0] for other in event if other != HEAD}
    if len(event) == 1:
        return _capitalised(openings[role]), event[role]
    return frames(event, openings, role).word[0]


def covert_frames(metonymic_verb: str, event: Event) -> tuple[list[Frame], ...]:
    """The event after its subject, and its verb after both nouns.

    >>> [kind[0] for kind in covert_frames("begin", {NSUBJ: "poet", HEAD: "write", DOBJ: "ode"})]
    [('The poet began', 'writing the ode'), ('The ode that the poet', 'wrote')]
    """
    subject, patient = f"the {event[NSUBJ]}" if NSUBJ in event else "they", f"the {event[DOBJ]}"
    past, ongoing = (inflected(event[HEAD], tag) for tag in ("VBD", "VBG"))
    start, relative = _capitalised(subject), _capitalised(f"{patient} that {subject}")
    return (
        [
            (f"{start} {inflected(metonymic_verb, 'VBD')}", f"{ongoing} {patient}"),
            (start, f"{past} {patient}"),
        ],
        [(relative, past), (f"{relative} had been", ongoing)],
    )
