"""What counting and word look-up need to know about a language."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field


def fold(text: str) -> str:
    """The spelling under which a word is stored: NFC and lower case."""
    return unicodedata.normalize("NFC", text.lower())


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


@dataclass(frozen=True)
class Language:
    """Closed word classes, in lower case. A language with none is read by its labels alone."""

    code: str
    name: str
    articles: frozenset[str] = frozenset()
    pronouns: frozenset[str] = frozenset()
    relative_pronouns: frozenset[str] = frozenset()
    infinitive_marker: str | None = None
    copula: str | None = None
    dummy_object: str = ""
    perfect_auxiliary: str | None = None
    passive_auxiliaries: frozenset[str] = frozenset()
    agent_preposition: str | None = None
    #: Verbs that take an infinitive with no marker, as in "made him go". None: any verb may.
    bare_infinitive_verbs: frozenset[str] | None = None
    #: Adverbs that open a preposition of several words, as in "instead of".
    preposition_openers: frozenset[str] = frozenset()
    #: Words before which a noun phrase's head stands, as in "cup of tea".
    noun_phrase_ends: frozenset[str] = frozenset()
    contractions: Mapping[str, str] = field(default_factory=dict)
    joins_particles: bool = False
    capitalises_nouns: bool = False
    #: The prepositions behind the role names `recipient`, `instrument` and `location`.
    role_prepositions: Mapping[str, tuple[str, ...]] = field(default_factory=dict)


ENGLISH = Language(
    code="en",
    name="English",
    articles=_words("the a an"),
    pronouns=_words(
        "i me you he him she her it we us they them who whom this that these those "
        "someone somebody something anyone anybody anything everyone everybody everything "
        "nobody nothing myself yourself himself herself itself ourselves themselves"
    ),
    relative_pronouns=_words("who whom which that"),
    infinitive_marker="to",
    copula="be",
    dummy_object="it",
    perfect_auxiliary="have",
    passive_auxiliaries=_words("be get"),
    agent_preposition="by",
    bare_infinitive_verbs=_words("make let help have see hear watch feel notice bid dare"),
    preposition_openers=_words("instead prior regardless"),
    noun_phrase_ends=_words("of in on at for with from to by about and or who that which"),
    role_prepositions={
        "recipient": ("to",),
        "instrument": ("with",),
        "location": ("at", "in", "on"),
    },
)

GERMAN = Language(
    code="de",
    name="German",
    articles=_words("der die das den dem des ein eine einen einem einer eines"),
    pronouns=_words(
        "ich mich mir du dich dir er ihn ihm sie ihr es wir uns euch ihnen man sich "
        "jemand niemand etwas nichts wer"
    ),
    relative_pronouns=_words("der welcher welch"),
    infinitive_marker="zu",
    copula="sein",
    dummy_object="es",
    perfect_auxiliary="haben",
    passive_auxiliaries=_words("werden"),
    agent_preposition="von",
    noun_phrase_ends=_words("von vom in im an am auf aus für mit zu zum zur des der und oder"),
    contractions={
        form: preposition
        for preposition, forms in {
            "an": "am ans",
            "auf": "aufs",
            "bei": "beim",
            "durch": "durchs",
            "für": "fürs",
            "hinter": "hinterm hinters",
            "in": "im ins",
            "über": "überm übers",
            "um": "ums",
            "unter": "unterm unters",
            "von": "vom",
            "vor": "vorm vors",
            "zu": "zum zur",
        }.items()
        for form in forms.split()
    },
    joins_particles=True,
    capitalises_nouns=True,
    role_prepositions={
        "recipient": (),
        "instrument": ("mit",),
        "location": ("an", "auf", "bei", "in"),
    },
)

LANGUAGES = {language.code: language for language in (ENGLISH, GERMAN)}


def language_of(code: str) -> Language:
    return LANGUAGES.get(code) or Language(code, code)
