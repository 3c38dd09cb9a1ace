"""What gek can be asked with no table. Each becomes a function, a route and a command."""

from typing import Annotated, Literal

from pydantic import Field

from gek.requests.parameters import (
    DEFAULT_K,
    AnyPos,
    K,
    Limit,
    Lookup,
    ModelName,
    OfKnowledgeBase,
    Pos,
    Strings,
    WithLm,
)


class Events(Lookup):
    """The events that words activate, strongest first.

    `activation` is P(event | cue), summed over the cues. An unknown cue gives an empty list.

    >>> gek.events("book", with_="agent:author")["events"][0]["participants"]
    {'nsubj': 'author', 'dobj': 'book'}
    """

    name = "events"
    columns = ("count", "activation")

    cue: Annotated[Strings, Field(min_length=1), Limit("max_cues")] = Field(
        kw_only=False, description="A word, or ROLE:WORD. Several add up.", examples=[["book"]]
    )
    pos: Pos | None = Field(default=None, description="Read the cues as nouns or as verbs.")
    role: str | None = Field(default=None, description="Only events where the cue has this role.")
    with_: Annotated[Strings, Limit("max_cues")] = Field(
        default=(), description="Only events with this participant, such as `head:read`."
    )
    size: int | None = Field(default=None, ge=2, description="Only events of so many participants.")


class Fillers(Lookup):
    """The most salient fillers of a role.

    >>> gek.fillers("write", role="patient")["fillers"][0]["lemma"]
    'book'
    """

    name = "fillers"
    columns = ("lemma", "count", "lmi")

    word: str = Field(kw_only=False, description="The verb, or other anchor.", examples=["write"])
    pos: Pos | None = Field(default=None, description="The anchor's class.")
    role: str = Field(default="patient", description="The role to fill.")
    anchor_role: str = Field(default="head", description="The role of the anchor itself.")


class Examples(Lookup):
    """The corpus sentences of an event or sub-event, with its participants marked.

    `total` is the event's count. The order is random, and the same each time. It needs a corpus
    that you have loaded, as the starter has no text.

    >>> gek.examples(with_=["head:write", "dobj:book"], kb="news")["examples"]  # doctest: +SKIP
    """

    name = "examples"
    columns = ("marked", "sentence", "file", "line")

    with_: Annotated[Strings, Field(min_length=1), Limit("max_participants")] = Field(
        description="A participant, such as `head:write`; it may repeat.",
        examples=[["head:write", "dobj:book"]],
    )
    limit: Annotated[int, Field(ge=1), Limit("max_examples")] = Field(
        default=20, description="How many to list."
    )


class Compare(Lookup):
    """Two words' fillers side by side, role by role: what is typical of each, and of both.

    >>> rows = gek.compare("eat", "drink", role="patient")["compare"]
    >>> next(row["typical_of"] for row in rows if row["lemma"] == "wine")
    'drink'
    """

    name = "compare"
    columns = (
        *("role", "typical_of", "lemma", "count_first", "count_second"),
        *("lmi_first", "lmi_second", "log_ratio"),
    )

    first: str = Field(kw_only=False, description="A verb or a noun.", examples=["eat"])
    second: str = Field(kw_only=False, description="Another of its class.", examples=["drink"])
    pos: Pos | None = Field(default=None, description="Their class.")
    role: Annotated[Strings, Limit("max_cues")] = Field(
        default=(), description="The roles to compare; by default, the usual ones."
    )
    limit: Annotated[int, Field(ge=1), Limit("max_limit")] = Field(
        default=5, description="How many to list for each role, of each word and of both."
    )


class Neighbours(Lookup):
    """The words nearest to a word, or to the prototype of its slot.

    >>> gek.neighbours("doctor", space="dense")["neighbours"][0]["lemma"]
    'physician'
    """

    name = "neighbours"
    columns = ("lexeme", "lemma", "pos", "freq", "cosine")

    word: str = Field(kw_only=False, description="The word.", examples=["book"])
    pos: AnyPos | None = Field(default=None, description="The word's class.")
    space: Literal["syntactic", "window", "dense", "scene", "imported"] | None = Field(
        default=None, description="The vectors to compare; by default the first that there is."
    )
    among: AnyPos | None = Field(default=None, description="The neighbours' class, if another.")
    min_freq: int | None = Field(
        default=None,
        ge=0,
        description="Only neighbours of so many tokens; by default, one in a million.",
    )
    weights: Literal["damped", "lmi"] = Field(
        default="damped", description="How two words' syntactic vectors are compared."
    )
    role: str | None = Field(default=None, description="Take this slot's prototype for the word.")
    anchor_role: str = Field(default="head", description="With a role: that of the word itself.")
    k: K = DEFAULT_K


class Lexemes(Lookup):
    """The nouns and verbs of a knowledge base, commonest first.

    >>> gek.lexemes("auth", pos="noun")["lexemes"][0]["lemma"] in ("author", "authority")
    True
    """

    name = "lexemes"
    columns = ("lexeme", "lemma", "pos", "freq", "instances")

    prefix: str = Field(default="", kw_only=False, description="Their start.", examples=["auth"])
    pos: AnyPos | None = Field(default=None, description="Only this word class.")


class Cite(WithLm, OfKnowledgeBase):
    """A methods paragraph and BibTeX.

    >>> "@inproceedings{chersoni2017metonymy" in gek.cite(model="adaptive")
    True
    """

    name = "cite"

    model: ModelName = Field(default="paper", description="The model to describe.")
    norms: Annotated[Strings, Limit("max_cues")] = Field(
        default=(), description="Describe the scores on these norm lists instead."
    )
    k: K = DEFAULT_K


LOOKUPS: tuple[type[Lookup], ...] = (Events, Examples, Fillers, Compare, Neighbours, Lexemes)
