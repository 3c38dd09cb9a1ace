"""The parameters of each question. HTTP's query parameters and the CLI's options come from here.

This module and `questions` import nothing heavy, so that `gek --help` is quick.
"""

from dataclasses import MISSING, dataclass, field
from typing import Any, Literal

DEFAULT_K = 20
_KB_HELP = "The knowledge base, as NAME or NAME@VERSION."

FormatName = Literal["json", "csv", "tsv", "xlsx"]
ModelName = Literal["paper", "adaptive"]
#: The class behind each model, imported when it is first used.
MODELS = {"paper": "gek.scorers.scorer:Scorer", "adaptive": "gek.scorers.adaptive:AdaptiveScorer"}
Pos = Literal["n", "v", "noun", "verb"]
AnyPos = Literal["n", "v", "a", "r", "noun", "verb", "adjective", "adverb"]


def option(default: Any, help: str, **rules: Any) -> Any:
    """Rules: `least` value, `limit` (a setting), `example`, and `positional` on the CLI."""
    return field(default=default, metadata={"help": help, **rules})


def public_name(name: str) -> str:
    """`with_` is `with` to users."""
    return name.rstrip("_")


@dataclass(frozen=True, kw_only=True)
class Common:
    kb: str | None = option(None, _KB_HELP)
    input: Literal["auto", "lemmas", "forms"] = option(
        "auto", "Whether a word such as `found` is a lemma or an inflected form."
    )
    format: FormatName | None = option(None, "The format of the answer.")


@dataclass(frozen=True, kw_only=True)
class Tabular(Common):
    column: tuple[str, ...] = option(
        (),
        "FIELD=HEADER reads a field from a column of another name. FIELD=A,B,C scores each "
        "of these columns in turn, as a condition.",
    )
    sheet: str | None = option(None, "The sheet of a workbook, by name or number.")
    encoding: str = option("utf-8", "The encoding of a CSV or TSV table.")
    explain: bool = option(False, "Add the evidence behind each number.")


@dataclass(frozen=True, kw_only=True)
class Scoring(Tabular):
    model: ModelName = option("paper", "The model of thematic fit.")
    k: int = option(DEFAULT_K, "The fillers in a prototype.", least=1, limit="max_k")


@dataclass(frozen=True, kw_only=True)
class WithRoles(Scoring):
    also: tuple[str, ...] = option(
        (), "Further role columns to take into account, such as `instrument` or `prep:with`."
    )


@dataclass(frozen=True, kw_only=True)
class Comprehension(Scoring):
    roles: Literal["prefix", "free", "parse"] = option(
        "prefix",
        "Where a sentence's roles come from: the words so far, the assignment of highest SCW, "
        "or the parse of the whole sentence.",
    )
    top: int = option(3, "How many active events and expected fillers.", least=0, limit="max_top")


@dataclass(frozen=True, kw_only=True)
class Suggestion(WithRoles):
    pairs: int = option(1, "The pairs for each item.", least=1)
    freq_tolerance: float = option(0.2, "How far a pair's log10 frequencies may differ.", least=0)
    length_tolerance: int = option(1, "By how many letters a pair may differ.", least=0)
    min_freq: int = option(50, "The tokens that a proposed word needs.", least=1)
    seed: int = option(0, "The seed of the atypical fillers' draw.", least=0)


@dataclass(frozen=True, kw_only=True)
class Norms(Tabular):
    norms: tuple[str, ...] = option(
        MISSING, "A norm list; it may repeat.", limit="max_cues", example=["warriner"]
    )
    pos: AnyPos | None = option(None, "The word class, where no column gives it.")
    min_freq: int = option(20, "A word with fewer tokens is `thin`.", least=0)


@dataclass(frozen=True, kw_only=True)
class Shift(Norms):
    prefix: str | None = option(None, "Find the pairs of this prefix, in place of a table.")
    suffix: str | None = option(None, "Find the pairs of this suffix, in place of a table.")


@dataclass(frozen=True, kw_only=True)
class Listing(Common):
    limit: int = option(20, "How many to list.", least=1, limit="max_limit")
    offset: int = option(0, "How many to pass over.", least=0, limit="max_offset")
    pos: Pos | None = option(None, "Read the word as a noun or as a verb.")


@dataclass(frozen=True, kw_only=True)
class Events(Listing):
    cue: tuple[str, ...] = option(
        MISSING,
        "A word. With several, their activations add.",
        positional=True,
        limit="max_cues",
        example=["book"],
    )
    role: str | None = option(None, "Only events in which the cue has this role.")
    with_: tuple[str, ...] = option(
        (), "Only events with this participant, such as `head:read`.", limit="max_cues"
    )
    size: int | None = option(None, "Only events of so many participants.", least=2)


@dataclass(frozen=True, kw_only=True)
class Fillers(Listing):
    word: str = option(MISSING, "The verb, or other anchor.", positional=True, example="write")
    role: str = option("patient", "The role to fill.")
    anchor_role: str = option("head", "The role of the anchor itself.")


@dataclass(frozen=True, kw_only=True)
class Lexemes(Listing):
    pos: AnyPos | None = option(None, "Only this word class.")  # type: ignore[assignment]
    prefix: str = option("", "The start of the lemma.", positional=True, example="auth")


@dataclass(frozen=True, kw_only=True)
class Neighbours(Listing):
    word: str = option(MISSING, "The word.", positional=True, example="book")
    pos: AnyPos | None = option(None, "The word's class.")  # type: ignore[assignment]
    space: Literal["syntactic", "window", "dense", "scene", "imported"] | None = option(
        None, "The vectors to compare; by default the first of these that there is."
    )
    among: AnyPos | None = option(None, "The neighbours' class, if not the word's own.")
    min_freq: int = option(0, "Only neighbours of so many tokens.", least=0)
    role: str | None = option(None, "Take the prototype of this slot of the word, in its place.")
    anchor_role: str = option("head", "With `role`: the role of the word itself.")
    k: int = option(DEFAULT_K, "With `role`: the fillers in a prototype.", least=1, limit="max_k")


@dataclass(frozen=True, kw_only=True)
class Citation:
    kb: str | None = option(None, _KB_HELP)
    model: ModelName = option("paper", "The model to describe.")
    k: int = option(DEFAULT_K, "The fillers in a prototype.", least=1)
