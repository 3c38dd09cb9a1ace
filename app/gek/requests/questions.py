"""Every question that gek answers. An entry here becomes a route and a command."""

from dataclasses import dataclass, field
from typing import Any

from gek.requests import parameters as p


@dataclass(frozen=True)
class Question:
    """Takes a table and returns it with scores."""

    name: str
    summary: str
    parameters: type[p.Tabular]
    #: `module:function`, imported when it is first asked.
    answer: str
    #: The scores that a terminal shows.
    headline: tuple[str, ...]
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    #: `module:function` that makes the table from the parameters, when none is given.
    source: str | None = None
    #: Whether one item takes about a millisecond.
    is_quick: bool = False
    #: Other headers that mean a field here, beside the usual synonyms.
    synonyms: dict[str, tuple[str, ...]] = field(default_factory=dict)
    example: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Lookup:
    """Takes parameters alone, and returns a list under its own name."""

    name: str
    summary: str
    parameters: type[p.Listing]
    answer: str
    #: The columns of its table, even when that has no rows.
    columns: tuple[str, ...]


QUESTIONS = {
    question.name: question
    for question in (
        Question(
            "semcomp",
            "How costly a subject, verb and object are to compose.",
            p.WithRoles,
            "gek.questions.semcomp:semcomp",
            headline=("theta", "sigma", "semcomp"),
            is_quick=True,
            required=("verb", "object"),
            optional=("subject", "sentence"),
            example={"subject": "author", "verb": "began", "object": "book"},
        ),
        Question(
            "thematic-fit",
            "How well a noun fits a role of a verb.",
            p.WithRoles,
            "gek.questions.thematic_fit:thematic_fit",
            headline=("fit",),
            is_quick=True,
            required=("noun", "role", "verb"),
            example={"noun": "book", "role": "patient", "verb": "write"},
        ),
        Question(
            "covert-event",
            "Which event a sentence such as 'the author began the book' leaves unsaid.",
            p.Scoring,
            "gek.questions.covert_event:covert_event",
            headline=("covert_event", "scw", "coherence_gain", "coerced"),
            required=("verb", "object"),
            optional=("subject", "candidates", "sentence"),
            synonyms={"verb": ("metonymic_verb",)},
            example={"subject": "author", "verb": "began", "object": "book"},
        ),
        Question(
            "comprehend",
            "The event so far, its cost and its expectations, at each word.",
            p.Comprehension,
            "gek.questions.comprehend:comprehend",
            headline=("word", "role", "event", "semcomp"),
            required=("words",),
            optional=("sentence", "context"),
            example={"words": "agent=mechanic head=check patient=engine"},
        ),
        Question(
            "suggest",
            "Typical and atypical fillers of an open role, matched on frequency and length.",
            p.Suggestion,
            "gek.questions.suggest:suggest",
            headline=("typical", "atypical", "typical_fit", "atypical_fit"),
            required=("role",),
            optional=("subject", "verb", "object"),
            example={"subject": "chef", "verb": "cook", "role": "patient"},
        ),
        Question(
            "polarity",
            "A word's score on affective norms, from the ratings of its contexts.",
            p.Norms,
            "gek.affect.polarity:polarity",
            headline=("valence", "arousal", "imageability", "concreteness", "polarity"),
            required=("word",),
            optional=("pos",),
            example={"word": "holiday"},
        ),
        Question(
            "shift",
            "What a derivation does to a word's norm scores: derived minus base.",
            p.Shift,
            "gek.questions.shift:shift",
            headline=("valence_shift", "arousal_shift", "imageability_shift", "polarity_shift"),
            required=("base", "derived"),
            optional=("pos",),
            source="gek.affect.affixes:affix_pairs",
            example={"base": "look", "derived": "overlook"},
        ),
    )
}

LOOKUPS = {
    lookup.name: lookup
    for lookup in (
        Lookup(
            "events",
            "The events that words activate, strongest first.",
            p.Events,
            "gek.scorers.activation:events",
            ("count", "activation"),
        ),
        Lookup(
            "fillers",
            "The most salient fillers of a role.",
            p.Fillers,
            "gek.questions.fillers:fillers",
            ("lemma", "count", "lmi"),
        ),
        Lookup(
            "neighbours",
            "The words nearest to a word, or to the prototype of its slot.",
            p.Neighbours,
            "gek.questions.neighbours:neighbours",
            ("lexeme", "lemma", "pos", "freq", "cosine"),
        ),
        Lookup(
            "lexemes",
            "The nouns and verbs of a knowledge base, commonest first.",
            p.Lexemes,
            "gek.questions.fillers:lexemes",
            ("lexeme", "lemma", "pos", "freq", "instances"),
        ),
    )
}
