"""The event that holds a word of a stimulus.

A corpus loses nothing by a word that it leaves out of every event. A stimulus must have its
target placed, so more is taken as implied here than is counted.
"""

from typing import NamedTuple

from gek_loaders.languages import Language
from gek_loaders.sentences import Sentence
from gek_loaders.tags import Trait, WordClass
from gek_loaders.tree import Rel

#: The token in each role.
Event = dict[str, int]

NOMINAL = (WordClass.NOUN, WordClass.NAME, WordClass.PRONOUN)
SUBJECTS = (Rel.SUBJ, Rel.SUBJ_PASS)


class Place(NamedTuple):
    """A token's role in an event."""

    event: Event
    role: str
    #: The noun whose role it takes, as milk takes that of glass in "a glass of milk".
    instead_of: int | None = None


def children(sentence: Sentence, head: int, *rels: Rel) -> list[int]:
    return [at for at, one in enumerate(sentence.tokens) if one.head == head and one.rel in rels]


def preposition(sentence: Sentence, noun: int, language: Language) -> str:
    """That of a prepositional phrase's noun, or else nothing."""
    markers = children(sentence, noun, Rel.CASE) if sentence.tokens[noun].rel == Rel.OBL else []
    form = sentence.tokens[markers[0]].form if markers else ""
    return language.contractions.get(form, form)


def event_of(sentence: Sentence, verb: int | None) -> Event | None:
    return next((event for event in sentence.events if event["head"] == verb), None)


def add_implied(sentence: Sentence, language: Language) -> Sentence:
    """Gives borrow its subject in "went there to borrow", and burn its place in "a hole in it"."""
    tokens = sentence.tokens
    for event in sorted(sentence.events, key=lambda event: len(ancestors(sentence, event["head"]))):
        verb = event["head"]
        if "nsubj" not in event and (subject := _understood_subject(sentence, verb)) is not None:
            is_active = not tokens[verb].traits & Trait.PARTICIPLE or "dobj" in event
            is_active |= bool(children(sentence, verb, Rel.AUX)) > bool(
                children(sentence, verb, Rel.AUX_PASS)
            )
            if subject not in event.values():
                event["nsubj" if is_active else "dobj"] = subject
        for noun in children(sentence, event["dobj"], Rel.OBL) if "dobj" in event else ():
            if (name := preposition(sentence, noun, language)) not in ("", language.partitive):
                event.setdefault(f"prep:{name}", noun)
    return sentence


def ancestors(sentence: Sentence, at: int) -> list[int]:
    found = []
    while (head := sentence.tokens[at].head) is not None:
        found.append(at := head)
    return found


def _understood_subject(sentence: Sentence, verb: int) -> int | None:
    tokens = sentence.tokens
    if children(sentence, verb, *SUBJECTS, Rel.SUBJ_EMPTY):
        return None
    if tokens[verb].rel not in (Rel.ADVCL, Rel.XCOMP, Rel.CONJ, Rel.OBL, Rel.OTHER):
        return None
    for above in ancestors(sentence, verb):
        if tokens[above].word_class in NOMINAL:
            break
        if governor := event_of(sentence, above):
            own = children(sentence, above, *SUBJECTS)
            if tokens[verb].rel == Rel.ADVCL and children(sentence, above, Rel.AUX_PASS):
                return None  # "It was built to hold water", but "was sold to pay a debt".
            return governor.get("nsubj", own[0] if own else None)
    return None


def place_of(sentence: Sentence, at: int, language: Language) -> Place | None:
    """A verb's own event, or the one that a noun stands nearest to."""
    token = sentence.tokens[at]
    if event := event_of(sentence, at):
        return Place(event, "head")
    if places := [Place(e, r) for e in sentence.events for r, own in e.items() if own == at]:
        return min(places, key=lambda place: _distance(sentence, at, place.event["head"]))
    if token.word_class not in NOMINAL and token.rel != Rel.OBL:
        return _as_participle(sentence, at)
    if token.head is None or token.rel in SUBJECTS:  # No verb has come yet.
        before = [noun for noun in children(sentence, at, Rel.OBL) if noun < at]
        event = {f"prep:{preposition(sentence, noun, language)}": noun for noun in before}
        return Place({r: n for r, n in event.items() if r != "prep:"} | {"nsubj": at}, "nsubj")
    name = preposition(sentence, at, language)
    is_after_noun = sentence.tokens[token.head].word_class in NOMINAL
    if token.rel == Rel.CONJ or (name == language.partitive != "" and is_after_noun):
        if not is_after_noun or not (first := place_of(sentence, token.head, language)):
            return None
        instead_of = token.head if name else first.instead_of
        return Place(first.event | {first.role: at}, first.role, instead_of)
    if not name:
        return None
    event = _event_around(sentence, token.head, language)
    return Place(event | {f"prep:{name}": at}, f"prep:{name}") if event else None


def _distance(sentence: Sentence, at: int, verb: int) -> tuple[bool, bool, int]:
    """A noun's own verb comes first, and then the last one before it."""
    return verb not in ancestors(sentence, at)[:1], verb > at, abs(at - verb)


def _as_participle(sentence: Sentence, at: int) -> Place | None:
    """Parsers take "was thrilled" and "was pleasing" for a copula with an adjective."""
    token = sentence.tokens[at]
    copular = event_of(sentence, token.head)
    if token.word_class != WordClass.ADJECTIVE or not copular or "nsubj" not in copular:
        return None
    if sentence.tokens[copular["head"]].word_class != WordClass.AUXILIARY:
        return None
    role = "nsubj" if token.form.endswith("ing") else "dobj"
    return Place({"head": at, role: copular["nsubj"]}, "head")


def _event_around(sentence: Sentence, head: int, language: Language) -> Event | None:
    """The event that a phrase joins if it hangs from this token."""
    token = sentence.tokens[head]
    if token.word_class in NOMINAL and (place := place_of(sentence, head, language)):
        return place.event
    above = next(
        filter(None, (event_of(sentence, at) for at in (head, *ancestors(sentence, head)))), None
    )
    if token.word_class != WordClass.NOUN:
        return above
    # "There is a hole in the floor": the noun is what is in that place.
    kept = {
        role: at
        for role, at in (above or {}).items()
        if sentence.tokens[at].word_class != WordClass.PRONOUN
    }
    return kept | {"dobj" if "nsubj" in kept else "nsubj": head}


def main_event(sentence: Sentence) -> Event | None:
    """That of the root; in "began reading the book", the one that has the object."""
    roots = [event for event in sentence.events if sentence.tokens[event["head"]].head is None]
    event = inner = roots[-1] if roots else None
    while inner and "dobj" not in inner:
        inner = event_of(sentence, inner.get("xcomp"))
    return inner or event
