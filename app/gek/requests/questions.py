"""What gek can be asked of a table. Each becomes a function, a route and a command."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from gek.requests.parameters import (
    DEFAULT_K,
    REPEATS,
    Column,
    K,
    Limit,
    ModelName,
    Optional,
    Question,
    Required,
    Scoring,
    Strings,
    Tabular,
    WithInterval,
    WithLm,
    WithNorms,
    WithRoles,
)

_TRIPLE = {"subject": "author", "verb": "began", "object": "book"}
_OF_LM = ("surprisal", "plausibility")
_PYTHON_ONLY = Field(exclude=True)
_WORD_HEADERS = {"word": ("token", "segment", "region_text", "region")}
_OF_WORD_ROWS = ("word", "position", "item", "condition", "sentence_number", "participant")


class OfSentences(Question):
    """Reads stimuli as labs save them."""

    labels: ClassVar[tuple[str, ...]] = ("item",)

    sentence: Optional = None
    target: Annotated[str | int | None, Column.OPTIONAL, _PYTHON_ONLY] = None
    completion: Optional = None
    read_as: Annotated[str | Mapping[str, str] | None, Column.OPTIONAL, _PYTHON_ONLY] = None


class SemComp(OfSentences, WithLm, WithInterval, WithRoles):
    """How costly a subject, verb and object are to compose.

    `semcomp` is 1 / (theta + sigma), from 0 up; a typical event costs less. It is missing
    where a word is unknown, and `status` and `note` say why.

    >>> cost = lambda verb: gek.semcomp(subject="author", verb=verb, object="book")["semcomp"]
    >>> cost("wrote") < cost("began")
    True
    """

    name = "semcomp"
    headline = ("theta", "sigma", "semcomp", "semcomp_low", "semcomp_high", *_OF_LM)
    is_quick = True
    example = _TRIPLE

    subject: Optional = None
    verb: Required = None
    object: Required = None


class ThematicFit(WithLm, WithInterval, WithRoles):
    """How well a noun fits a role of a verb.

    `fit` runs from 0 to 1, and is missing where a word is unknown or the slot has no filler.

    >>> nouns = [{"noun": noun, "role": "patient", "verb": "write"} for noun in ("letter", "onion")]
    >>> letter, onion = gek.thematic_fit(nouns)
    >>> letter["fit"] > onion["fit"]
    True
    """

    name = "thematic-fit"
    headline = ("fit", "fit_low", "fit_high", *_OF_LM)
    is_quick = True
    example: ClassVar = {"noun": "book", "role": "patient", "verb": "write"}

    noun: Required = None
    role: Required = None
    verb: Required = None


class CovertEvent(OfSentences, WithLm, WithInterval):
    """Which event a sentence such as 'the author began the book' leaves unsaid.

    `ranking` lists the candidates by weight. With none given, they are the object's usual verbs.

    >>> gek.covert_event(subject="author", verb="began", object="book")["covert_event"]
    'write'
    """

    name = "covert-event"
    headline = ("covert_event", "win_rate", "scw", "coherence_gain", "coerced", "most_plausible")
    synonyms: ClassVar = {"verb": ("metonymic_verb",)}
    example = _TRIPLE

    subject: Optional = None
    verb: Required = None
    object: Required = None
    candidates: Annotated[Sequence[str] | None, Column.OPTIONAL, _PYTHON_ONLY] = None


class Comprehend(WithLm, WithInterval):
    """The event so far, its cost and its expectations, at each word.

    The answer has a row for each word. Only a word that joins an earlier participant has scores.

    >>> steps = gek.comprehend(words="agent=chef verb=cut patient=onion")
    >>> [step["n_factors"] for step in steps]
    [None, 1, 3]
    """

    name = "comprehend"
    headline = ("word", "role", "event", "semcomp", *_OF_LM)
    labels: ClassVar = _OF_WORD_ROWS
    synonyms: ClassVar = _WORD_HEADERS
    example: ClassVar = {"words": "agent=mechanic head=check patient=engine"}

    words: Annotated[Sequence[str | Mapping[str, str]] | None, Column.REQUIRED, _PYTHON_ONLY] = None
    sentence: Optional = None
    completion: Optional = None
    read_as: Annotated[str | Mapping[str, str] | None, Column.OPTIONAL, _PYTHON_ONLY] = None
    context: Annotated[str | Mapping[str, str] | None, Column.OPTIONAL, _PYTHON_ONLY] = None
    roles: Literal["prefix", "free", "parse"] = Field(
        default="prefix",
        description="Where a sentence's roles come from: the words so far, the assignment of "
        "highest SCW, or the parse of the whole sentence.",
    )
    top: Annotated[int, Field(ge=0), Limit("max_top")] = Field(
        default=3, description="How many active events and expected fillers."
    )


class Predictors(OfSentences, WithLm, Scoring):
    """What event knowledge predicts at each word, or at a target: the table for a regression.

    `event_fit` is the bits by which the event so far raises the word's probability above its base
    rate, and `event_surprisal` is -log2 of that probability. Both are missing where the word joins
    no event with an earlier participant. `relatedness` is its cosine with the words before it.

    >>> fit = lambda noun: gek.predictors(sentence=f"The chef cut the *{noun}*.")[0]["event_fit"]
    >>> fit("onion") > 0 > fit("opinion")
    True
    """

    name = "predictors"
    headline = ("word", "role", "event_fit", "event_surprisal", "relatedness", *_OF_LM)
    labels: ClassVar = _OF_WORD_ROWS
    synonyms: ClassVar = _WORD_HEADERS
    example: ClassVar = {"sentence": "The chef cut the *onion* with a knife."}

    sentence: Required = None
    context: Annotated[str | Mapping[str, str] | None, Column.OPTIONAL, _PYTHON_ONLY] = None
    model: ModelName = Field(default="adaptive", description="The model of thematic fit.")
    roles: Literal["prefix", "parse"] = Field(
        default="prefix",
        description="Where roles come from: the words so far, or the parse of the whole sentence.",
    )
    top: Annotated[int, Field(ge=0), Limit("max_top")] = Field(
        default=3, description="How many expected words."
    )


class Suggest(WithLm, WithRoles):
    """Items for an experiment, at three levels of fit, matched on frequency and length.

    A `typical` filler fits the verb and the rest of the event, an `atypical` one the verb alone,
    and an `anomalous` one neither. With `items`, it needs no table, and chooses the events too.

    >>> item = gek.suggest(subject="chef", verb="cook")
    >>> item["typical_fit"] > item["atypical_fit"] > item["anomalous_fit"]
    True
    >>> gek.suggest(items=1)["condition"].tolist()
    ['typical', 'atypical', 'anomalous']
    """

    name = "suggest"
    headline = (
        "typical_sentence",
        "atypical",
        "anomalous",
        "item",
        "condition",
        "sentence",
        "list",
        "zipf",
    )
    example: ClassVar = {"subject": "chef", "verb": "cook", "role": "patient"}

    subject: Optional = None
    verb: Optional = None
    object: Optional = None
    role: Annotated[str, Column.OPTIONAL] = Field(
        default="patient",
        max_length=200,
        description="The target's role, where no column gives it.",
    )
    items: Annotated[int, Field(ge=1), Limit("max_pairs")] | None = Field(
        default=None, description="Make a whole set of so many items, with no word twice."
    )
    design: Literal["levels", "crossed", "coercion"] = Field(
        default="levels",
        description="Three levels; two agents crossed with two patients; or a metonymic, a typical "
        "and a less typical verb.",
    )
    pairs: int = Field(default=1, ge=1, description="Without `items`: the items for each row.")
    long: bool = Field(default=False, description="Give a row for each sentence, as a set has.")
    lists: bool = Field(default=False, description="Deal the sentences into Latin-square lists.")
    freq_tolerance: float = Field(
        default=0.3, ge=0, description="How far an item's Zipf frequencies may differ."
    )
    length_tolerance: int = Field(
        default=2, ge=0, description="By how many letters an item's words may differ."
    )
    norms: Annotated[Strings, Limit("max_cues")] = Field(
        default=(), description="A loaded norm list to match on; it may repeat."
    )
    match: Annotated[Strings, Limit("max_cues")] = Field(
        default=(),
        description="NORM or NORM=TOLERANCE. By default, every norm within a standard deviation.",
    )
    min_freq: int = Field(default=50, ge=1, description="The tokens that a proposed word needs.")
    unique: bool = Field(default=False, description="Use no word twice in the whole table.")
    model: ModelName = Field(default="adaptive", description="The model whose `fit` is reported.")
    seed: int = Field(default=0, ge=0, description="Another seed gives other items.")

    def needs_no_table(self) -> bool:
        return self.items is not None


class Polarity(WithNorms):
    """A word's score on affective norms, from the ratings of its contexts.

    Scores are on each norm's own scale. It needs a corpus loaded with a window, and a norm list.

    >>> gek.polarity(word="holiday", kb="news", norms="warriner")["valence"]  # doctest: +SKIP
    """

    name = "polarity"
    headline = ("",)
    synonyms: ClassVar = {"word": ("lemma",)}
    example: ClassVar = {"word": "holiday"}

    word: Required = None


class Shift(WithNorms):
    """What a derivation does to a word's norm scores: derived minus base.

    >>> gek.shift(prefix="over", pos="verb", kb="news", norms="warriner")  # doctest: +SKIP
    """

    name = "shift"
    headline = ("_shift",)
    example: ClassVar = {"base": "look", "derived": "overlook"}

    base: Required = None
    derived: Required = None
    prefix: str | None = Field(default=None, description="Find this prefix's pairs, for a table.")
    suffix: str | None = Field(default=None, description="Find this suffix's pairs, for a table.")

    def needs_no_table(self) -> bool:
        return True


class Regress(Shift):
    """Derived minus base on each norm. Columns: base, derived, pos and class (both optional)."""

    regress: bool = Field(default=False, description="Fit the paper's regression; -o is a folder.")
    outcome: str = Field(default="valence", description="The norm whose shift is predicted.")
    score: Literal["mean", "l1"] = Field(default="mean", description="l1 is the paper's score.")
    reference: str | None = Field(default=None, description="The reference class.")


class Evaluate(WithLm, Tabular):
    """Check stimuli by condition, or explain ratings, reading times or N400s; with a report.

    The columns show the design. The answer has a row for each result, with its 95% interval.

    >>> items = [
    ...     dict(subject="chef", verb="cut", typical_object="onion", atypical_object="opinion"),
    ...     dict(subject="author", verb="write", typical_object="book", atypical_object="soup"),
    ... ]
    >>> [(result["measure"], result["value"]) for result in gek.evaluate(items)]
    [('accuracy', 1.0)]
    """

    name = "evaluate"
    example: ClassVar = _TRIPLE | {"rating": "3.5"}

    model: Annotated[Sequence[ModelName] | ModelName, REPEATS] = Field(
        default=(),
        description="paper or adaptive; give both to compare. By default, adaptive for conditions "
        "and measures, and else paper.",
    )
    k: K = DEFAULT_K
    measure: Annotated[Strings, Limit("max_cues")] = Field(
        default=(), description="A column to explain; it may repeat. By default, the usual ones."
    )
    covariate: Annotated[Strings, Limit("max_cues")] = Field(
        default=(), description="A further column to control for; it may repeat."
    )
    spillover: int | None = Field(
        default=None,
        ge=0,
        le=3,
        description="How many later words may show an effect; by default 1 for reading times.",
    )
    order: Annotated[Strings, Limit("max_conditions")] = Field(
        default=(), description="The conditions, from the most plausible down; it repeats."
    )
    seed: int = Field(default=0, ge=0, description="The seed of the resampling.")
    report: bool = Field(default=False, description="Add the report's files to a `frame` answer.")
    output: Annotated[str | Path | None, _PYTHON_ONLY] = Field(
        default=None, description="A folder for tidy tables, figures and report.html."
    )


QUESTIONS: tuple[type[Question], ...] = (
    SemComp, ThematicFit, CovertEvent, Comprehend, Predictors, Suggest, Polarity, Shift,
)  # fmt: skip
