"""Part-of-speech tags (UPOS, Penn, TreeTagger, STTS) as word classes and verb forms."""

import re
from enum import IntEnum
from functools import lru_cache


class WordClass(IntEnum):
    """Snapshots store the names, in lower case."""

    OTHER = 0
    NOUN = 1
    VERB = 2
    NAME = 3
    PRONOUN = 4
    AUXILIARY = 5
    ADJECTIVE = 6
    ADVERB = 7
    PUNCTUATION = 8


#: The classes that can be lexemes, and the letters that name them, as in `book-n`.
POS = {WordClass.NOUN: "n", WordClass.VERB: "v", WordClass.ADJECTIVE: "a", WordClass.ADVERB: "r"}


#: The core roles in the model's order. Verbs fill two of them, and nouns every other role.
CORE_ROLES = ("head", "nsubj", "dobj", "iobj", "xcomp")


def filler_class(role: str) -> WordClass:
    return WordClass.VERB if role in ("head", "xcomp") else WordClass.NOUN


_POS_TAGS = {
    "n": re.compile(r"n|nns?|nouns?|nomen|substantiv"),
    "v": re.compile(r"v|vb.?|vv.*|verbs?"),
    "a": re.compile(r"a|j|jj.?|adj.*"),
    "r": re.compile(r"r|rb.?|adv.*"),
}


def pos_named(name: str) -> str | None:
    """The letter of a class as users and word lists write it: `noun`, `VVINF`, `ADJ`."""
    name = name.strip().lower()
    return next((pos for pos, tags in _POS_TAGS.items() if tags.fullmatch(name)), None)


class Trait(IntEnum):
    """Bits that describe a word. A tag that does not tell sets none."""

    FINITE = 1
    INFINITIVE = 2
    GERUND = 4
    PARTICIPLE = 8
    #: The simple past, which taggers confuse with the participle.
    PAST = 16
    PASSIVE = 32
    RELATIVE = 64
    DEMONSTRATIVE = 128
    #: "There" in "there is".
    EXISTENTIAL = 256
    #: The class comes from a tag set that does not tell auxiliaries from main verbs.
    NO_UPOS = 512
    #: An English form that is not its lemma, unless the word never changes: put, sheep.
    INFLECTED = 1024
    #: A mark within a word, and one between words.
    HYPHEN = 2048
    DASH = 4096
    #: Such as where and whose.
    WH_WORD = 8192


VERB_FORM = Trait.FINITE | Trait.INFINITIVE | Trait.GERUND | Trait.PARTICIPLE


def _by_tag(table: dict[int, str]) -> dict[str, int]:
    return {tag: value for value, tags in table.items() for tag in tags.split()}


def _verb_tags(english: str, german: str) -> str:
    tags = [stem + end for stem in ("VB", "VV", "VH", "VD") for end in english.split(",")]
    tags += [stem + end for stem in ("VV", "VA", "VM") for end in german.split()]
    return " ".join(tags)


UPOS = _by_tag(
    {
        WordClass.NOUN: "NOUN",
        WordClass.VERB: "VERB",
        WordClass.NAME: "PROPN",
        WordClass.PRONOUN: "PRON",
        WordClass.AUXILIARY: "AUX",
        WordClass.ADJECTIVE: "ADJ",
        WordClass.ADVERB: "ADV",
        WordClass.PUNCTUATION: "PUNCT SPACE",
        WordClass.OTHER: "ADP CCONJ CONJ DET INTJ NUM PART SCONJ SYM X",
    }
)
_XPOS = _by_tag(
    {
        WordClass.NOUN: "NN NNS",
        WordClass.VERB: _verb_tags(",D,G,N,P,Z", "") + " VVFIN VVIMP VVINF VVIZU VVPP",
        WordClass.NAME: "NNP NNPS NP NPS NE",
        WordClass.PRONOUN: "PRP PP WP WDT EX PPER PRF PRELS PDS PIS PWS PPOSS",
        WordClass.AUXILIARY: "MD VAFIN VAIMP VAINF VAPP VMFIN VMINF VMPP",
        WordClass.ADJECTIVE: "JJ JJR JJS ADJA ADJD",
        WordClass.ADVERB: "RB RBR RBS WRB ADV",
        WordClass.PUNCTUATION: ". , : ( ) `` '' \" -LRB- -RRB- HYPH NFP SENT _SP $. $, $(",
    }
)
_TRAITS = _by_tag(
    {
        Trait.FINITE: _verb_tags("P,Z", "FIN IMP") + " MD",
        Trait.FINITE | Trait.PAST: _verb_tags("D", ""),
        Trait.INFINITIVE: _verb_tags("", "INF IZU"),
        Trait.GERUND: _verb_tags("G", ""),
        Trait.PARTICIPLE: _verb_tags("N", "PP"),
        Trait.RELATIVE: "PRELS",
        Trait.DEMONSTRATIVE: "DT PDS",
        Trait.EXISTENTIAL: "EX",
        Trait.HYPHEN: "HYPH",
        Trait.DASH: ": , NFP",
    }
)
_VERB_FORMS = _by_tag(
    {
        Trait.FINITE: "Fin",
        Trait.INFINITIVE: "Inf",
        Trait.GERUND: "Ger",
        Trait.PARTICIPLE: "Part",
    }
)
STTS_ONLY = frozenset({"ART", "APPR", "VVFIN", "VAFIN", "VVPP", "ADJA", "PPER", "$."})
ENGLISH_INFLECTIONS = frozenset({"NNS", *_verb_tags("D,G,N,Z", "").split()})
#: Other languages' tag sets have borrowed these.
PENN_TAGS = frozenset({"VB", "VBP", "NNP", "PRP", "IN", "UH"})


@lru_cache(maxsize=1 << 16)
def read_tags(pos: str, xpos: str, feats: str) -> tuple[int, int]:
    """The word class and the traits that a token's three tag columns show.

    >>> read_tags("VERB", "VBN", "_") == (WordClass.VERB, Trait.PARTICIPLE | Trait.INFLECTED)
    True
    """
    pos, xpos = pos.upper(), xpos.upper()
    features = dict(feature.partition("=")[::2] for feature in feats.split("|"))
    traits = _TRAITS.get(xpos) or _TRAITS.get(pos, 0)
    if not traits & VERB_FORM:
        form = _VERB_FORMS.get(features.get("VerbForm", ""), 0)
        is_present = form == Trait.PARTICIPLE and features.get("Tense") == "Pres"
        traits |= Trait.GERUND if is_present else form
    if xpos in ENGLISH_INFLECTIONS or pos in ENGLISH_INFLECTIONS:
        traits |= Trait.INFLECTED
    if features.get("Voice") == "Pass":
        traits |= Trait.PASSIVE
    if "Rel" in features.get("PronType", "") and xpos in ("", "_"):
        traits |= Trait.RELATIVE
    if pos in UPOS:
        return UPOS[pos], traits
    return _XPOS.get(xpos) or _XPOS.get(pos, WordClass.OTHER), traits | Trait.NO_UPOS
