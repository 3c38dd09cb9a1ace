"""What counting and word look-up need to know about a language."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

#: Fewer words than this do not show their language.
_FEWEST_KNOWN_WORDS = 10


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
    conjunctions: frozenset[str] = frozenset()
    #: Words that make the next one a name.
    titles: frozenset[str] = frozenset()
    #: How every verb's lemma ends.
    infinitive_ending: str = ""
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
    noun_phrase_ends=_words(
        "about above across after against along among around at before behind below beneath beside "
        "between beyond by despite during for from in into of on onto "
        "over since through to toward towards under until upon with within without "
        "who whom whose that which where"
    ),
    conjunctions=_words("and or"),
    titles=_words("mr mrs ms miss dr prof sir st"),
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
    noun_phrase_ends=_words(
        "an am ans auf aufs aus bei beim durch für gegen hinter in im ins mit nach neben ohne seit "
        "über um unter von vom vor während wegen zu zum zur zwischen des"
    ),
    conjunctions=_words("und oder"),
    titles=_words("herr herrn frau dr prof"),
    infinitive_ending="n",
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


def recognise_language(words: Iterable[str]) -> str | None:
    """The language in which by far the most of a list's words are commonest, if there is one.

    >>> recognise_language("Krieg Liebe Zwiebel Haus Baum essen gehen schön Wasser Hund".split())
    'de'
    """
    import wordfreq

    wanted = {word.casefold() for word in words}
    commonest: dict[str, tuple[int, str]] = {}
    for code in wordfreq.available_languages("small"):
        for rarity, band in enumerate(wordfreq.get_frequency_list(code, "small")):
            for word in wanted.intersection(band):
                commonest[word] = min(commonest.get(word, (rarity, code)), (rarity, code))
    if len(commonest) < _FEWEST_KNOWN_WORDS:
        return None
    (best, votes), *others = Counter(code for _, code in commonest.values()).most_common(2)
    return best if all(votes > 3 * fewer for _, fewer in others) else None
