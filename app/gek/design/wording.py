"""An item's events as English sentences, with the target marked."""

from collections.abc import Mapping

from gek.lm.frames import inflected, openings_of
from gek.model.roles import DOBJ, HEAD, NSUBJ, Role


def sentence(words: Mapping[Role, str], target: Role, bare: frozenset[Role] = frozenset()) -> str:
    """A target comes after the words that it is to fit. Names and pronouns are `bare`.

    >>> event = {NSUBJ: "barber", HEAD: "cut", DOBJ: "hair"}
    >>> sentence(event, DOBJ), sentence(event, NSUBJ)
    ('The barber cut the *hair*.', 'The hair was cut by the *barber*.')
    """

    def phrase(role: Role) -> str:
        word = f"*{words[role]}*" if role == target else words[role]
        opening = openings_of(role)[0]
        return f"{opening.removesuffix('the') if role in bare else opening} {word}".strip().replace(
            "  ", " "
        )

    others = sorted(
        words.keys() - {HEAD, NSUBJ, DOBJ}, key=lambda role: (role == target, role.rank)
    )
    rest = list(map(phrase, others))
    if target == NSUBJ and DOBJ in words and DOBJ not in bare:
        is_plural = words[DOBJ].endswith("s") and not words[DOBJ].endswith(
            ("ss", "us", "is", "news", "as")
        )
        verb = f"{'were' if is_plural else 'was'} {inflected(words[HEAD], 'VBN')}"
        parts = [phrase(DOBJ), verb, *rest, "by", phrase(NSUBJ)]
    else:
        verb = inflected(words[HEAD], "VBD")
        subject = phrase(NSUBJ) if NSUBJ in words else "they"
        parts = [
            subject,
            f"*{verb}*" if target == HEAD else verb,
            *([phrase(DOBJ)] if DOBJ in words else []),
            *rest,
        ]
    text = " ".join(parts)
    return f"{text[0].upper()}{text[1:]}."
