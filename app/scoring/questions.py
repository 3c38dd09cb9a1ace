"""Every question that gek answers. An entry here becomes a route and a command."""

from dataclasses import dataclass, field
from typing import Any

from app.scoring import parameters as p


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
            "app.scoring.semcomp:semcomp",
            headline=("theta", "sigma", "semcomp"),
            required=("verb", "object"),
            optional=("subject",),
            example={"subject": "author", "verb": "began", "object": "book"},
        ),
        Question(
            "thematic-fit",
            "How well a noun fits a role of a verb.",
            p.WithRoles,
            "app.scoring.fit:thematic_fit",
            headline=("fit",),
            required=("noun", "role", "verb"),
            example={"noun": "book", "role": "patient", "verb": "write"},
        ),
        Question(
            "covert-event",
            "Which event a sentence such as 'the author began the book' leaves unsaid.",
            p.Scoring,
            "app.scoring.covert:covert_event",
            headline=("covert_event", "scw", "coherence_gain"),
            required=("verb", "object"),
            optional=("subject", "candidates"),
            synonyms={"verb": ("metonymic_verb",)},
            example={"subject": "author", "verb": "began", "object": "book"},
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
            "app.scoring.activation:events",
            ("count", "activation"),
        ),
        Lookup(
            "fillers",
            "The most salient fillers of a role.",
            p.Fillers,
            "app.scoring.listings:fillers",
            ("lemma", "count", "lmi"),
        ),
        Lookup(
            "lexemes",
            "The nouns and verbs of a knowledge base, commonest first.",
            p.Lexemes,
            "app.scoring.listings:lexemes",
            ("lexeme", "lemma", "pos", "freq", "instances"),
        ),
    )
}
