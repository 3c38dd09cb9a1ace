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
    conjunctions: frozenset[str] = frozenset()
    #: Words that make the next one a name.
    titles: frozenset[str] = frozenset()
    #: How every verb's lemma ends.
    infinitive_ending: str = ""
    contractions: Mapping[str, str] = field(default_factory=dict)
    #: Whether a separated particle is written before its verb, as in "aufgeben".
    prefixes_particles: bool = False
    #: The particles that make a lexeme of their own with a verb, as in "give up".
    particles: frozenset[str] = frozenset()
    #: Words that stand for the noun after "of", as in "a lot of milk".
    quantifiers: frozenset[str] = frozenset()
    #: Verbs whose object is the instrument of their purpose, as in "used a spoon to stir".
    verbs_of_using: frozenset[str] = frozenset()
    #: Verbs whose subject is that of their infinitive, as in "tried to read".
    subject_control_verbs: frozenset[str] = frozenset()
    #: Verbs whose subject is that of their complement even beside an object: "spent time reading".
    never_object_control: frozenset[str] = frozenset()
    #: Words that open a relative clause and are no pronouns.
    relative_adverbs: frozenset[str] = frozenset()
    #: Nouns that are no object of their relative clause, as in "the day she left".
    adverbial_nouns: frozenset[str] = frozenset()
    #: Words whose hyphen tells them from another word.
    contrasting_hyphens: frozenset[str] = frozenset()
    capitalises_nouns: bool = False
    #: By pronoun, what it may stand for: a `person`, a `thing`, a `plural`, or `any` subject.
    anaphors: Mapping[str, str] = field(default_factory=dict)
    #: Pronouns that stand for people, and a noun for any person.
    personal_pronouns: frozenset[str] = frozenset()
    person: str = ""
    #: Nouns whose vectors, added up, stand for people.
    people: frozenset[str] = frozenset()
    possessives: frozenset[str] = frozenset()
    #: The prepositions of a goal, which is the place of what happens next.
    goal_prepositions: frozenset[str] = frozenset()
    #: The preposition of "a glass of milk".
    partitive: str = ""
    #: Words whose full stop ends no sentence.
    abbreviations: frozenset[str] = frozenset()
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
    particles=_words(
        "about across ahead along apart around aside away back behind by down forth forward in "
        "off on out over round through together up"
    ),
    quantifiers=_words(
        "lot plenty number couple bit deal amount bunch kind sort type percent % dozen hundred "
        "thousand million billion all any both each either few half many more most much neither "
        "none one several some two three four five six seven eight nine ten"
    ),
    anaphors={
        **dict.fromkeys(("he", "him", "she", "her"), "person"),
        **{"it": "thing", "they": "plural", "them": "plural"},
    },
    personal_pronouns=_words("i you he she we who someone somebody everyone everybody nobody"),
    person="person",
    people=_words(
        "artist child doctor farmer friend man officer person student teacher woman worker"
    ),
    possessives=_words("my your his her its our their"),
    goal_prepositions=_words("to into inside"),
    partitive="of",
    abbreviations=_words("approx e.g i.e jr mt sr vs"),
    verbs_of_using=_words("use utilise utilize"),
    subject_control_verbs=_words(
        "afford agree appear attempt begin choose come continue decide fail finish forget go happen "
        "have hope intend keep learn like love manage mean need offer plan prefer promise refuse "
        "seek seem start stop tend try use want wish"
    ),
    never_object_control=_words("promise spend waste"),
    relative_adverbs=_words("how what when whence where whereby wherein why whose"),
    adverbial_nouns=_words(
        "afternoon age day direction evening hour instant manner minute moment month morning night "
        "period place point reason season second spot summer time way week winter year"
    ),
    contrasting_hyphens=_words(
        "co-op re-bound re-claim re-collect re-count re-cover re-create re-creation re-dress re-form "
        "re-fuse re-lay re-lease re-mark re-pair re-pose re-present re-press re-search re-serve "
        "re-side re-sign re-solve re-sort re-store re-treat re-view"
    ),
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
    prefixes_particles=True,
    anaphors={"er": "any", "sie": "any"},
    personal_pronouns=_words("ich du wir man jemand niemand wer"),
    person="mensch",
    goal_prepositions=_words("zu nach"),
    abbreviations=_words("bzw ca d.h nr st u.a z.b"),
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
