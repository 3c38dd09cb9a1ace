"""Parameters, declared and checked once. Keywords, flags and query parameters all come from here.

This module, `questions` and `lookups` import nothing heavy, so that `gek --help` is quick.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    ValidationError,
)
from pydantic.fields import FieldInfo
from pydantic_core import core_schema

from gek.errors import GekError

DEFAULT_K = 20


@dataclass(frozen=True)
class Limit:
    """The setting that bounds a number, or the length of a list."""

    setting: str

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> Any:
        from gek.settings import check_limit

        def check(value: Any) -> Any:
            check_limit(self.setting, value if isinstance(value, int) else len(value), 422)
            return value

        return core_schema.no_info_after_validator_function(check, handler(source))


def _listed(value: Any) -> Any:
    """One value stands for a list of it, and {"verb": ["a", "b"]} for verb=a and verb=b."""
    if isinstance(value, Mapping):
        return [f"{name}={one}" for name, each in value.items() for one in _listed(each)]
    return list(value) if hasattr(value, "__len__") and not isinstance(value, str) else [value]


#: Marks a parameter that may be given several times.
REPEATS = BeforeValidator(_listed)


class Column(Enum):
    """Marks a field of the table. In Python it is also a keyword, to ask about one item."""

    REQUIRED = "required"
    OPTIONAL = "optional"


Required = Annotated[str | None, Column.REQUIRED, Field(exclude=True)]
Optional = Annotated[str | None, Column.OPTIONAL, Field(exclude=True)]
Strings = Annotated[Sequence[str], REPEATS]
FormatName = Literal["json", "csv", "tsv", "xlsx", "frame"]
ModelName = Literal["paper", "adaptive"]
Pos = Literal["n", "v", "noun", "verb"]
AnyPos = Literal["n", "v", "a", "r", "noun", "verb", "adjective", "adverb"]
K = Annotated[int, Field(ge=1, description="The fillers in a prototype."), Limit("max_k")]


def public_name(name: str) -> str:
    """`with_` is `with` outside Python."""
    return name.rstrip("_")


def flag(name: str) -> str:
    return f"--{public_name(name).replace('_', '-')}"


class Parameters(BaseModel):
    """A subclass's docstring is its help. One with `kw_only=False` may be given by position."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
    #: The name of its route and its command.
    name: ClassVar[str]

    @classmethod
    def summary(cls) -> str:
        return (cls.__doc__ or "").partition("\n")[0]

    @classmethod
    @cache
    def parameters(cls) -> dict[str, FieldInfo]:
        """Those that every interface has: not the table's fields."""
        return {name: field for name, field in cls.model_fields.items() if not field.exclude}

    @classmethod
    @cache
    def item_fields(cls) -> set[str]:
        """The keywords that are cells of a table, which the table's reader checks."""
        fields = cls.model_fields.items()
        return {n for n, f in fields if f.exclude and any(kind in f.metadata for kind in Column)}

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        """A misspelt parameter is refused: ignoring it would change a number."""
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            faults = {str(fault["loc"][0]): fault["msg"] for fault in error.errors()}
        for name in faults.keys() - cls.model_fields.keys():
            raise cls.unknown(name)
        raise GekError(" ".join(f"`{flag(name)}`: {fault}." for name, fault in faults.items()))

    @classmethod
    def unknown(cls, name: str) -> GekError:
        known = ", ".join(f"`{flag(one)}`" for one in cls.parameters())
        return GekError(f"There is no parameter `{name[:40]}`. Choose from: {known}.")

    def replace(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class OfKnowledgeBase(Parameters):
    kb: str | None = Field(
        default=None, description="The knowledge base: NAME, NAME@NUMBER or NAME@HASH."
    )


class OfWords(OfKnowledgeBase):
    input: Literal["auto", "lemmas", "forms"] = Field(
        default="auto", description="Whether a word such as `found` is a lemma or a form."
    )


class Tabular(OfWords):
    #: The fields of one item.
    example: ClassVar[Mapping[str, str]]

    column: Annotated[Sequence[str] | Mapping[str, Sequence[str]], REPEATS] = Field(
        default=(),
        description="FIELD=HEADER reads a field from a column of another name. FIELD=A,B,C "
        "scores each of these columns in turn, as a condition.",
    )
    sheet: str | None = Field(
        default=None, coerce_numbers_to_str=True, description="A workbook's sheet: name or number."
    )
    encoding: str = Field(default="utf-8", description="The encoding of a CSV or TSV table.")

    @classmethod
    @cache
    def columns(cls, kind: Column) -> tuple[str, ...]:
        return tuple(name for name, field in cls.model_fields.items() if kind in field.metadata)

    def needs_no_table(self) -> bool:
        """Whether its parameters may stand for a table."""
        return False


class Question(Tabular):
    """Takes a table and returns it with scores. `gek.questions.<name>` answers it."""

    #: The scores that a terminal shows; with norms, their endings after each norm's name.
    headline: ClassVar[tuple[str, ...]] = ()
    #: Whether one item takes about a millisecond.
    is_quick: ClassVar[bool] = False
    #: Further optional fields, which say where a row belongs and so are no keywords of one item.
    labels: ClassVar[tuple[str, ...]] = ()
    #: Other headers that mean a field here, beside the usual synonyms.
    synonyms: ClassVar[Mapping[str, tuple[str, ...]]] = {}

    explain: bool = Field(default=False, description="Add the evidence behind each number.")


class Scoring(Question):
    model: ModelName = Field(default="paper", description="The model of thematic fit.")
    k: K = DEFAULT_K


class WithLm(Parameters):
    lm: str | None = Field(
        default=None,
        min_length=1,
        description="A language model: `default`, a Hugging Face name, or a folder. It adds "
        "`surprisal`, `entropy` and `plausibility`.",
    )
    device: str | None = Field(
        default=None, description="Where the language model runs: cpu, mps or cuda."
    )


class WithInterval(Scoring):
    interval: bool = Field(
        default=False, description="Add 95% intervals, for the chance of which text was sampled."
    )
    seed: int = Field(default=0, ge=0, description="The seed of the intervals' resampling.")


class WithRoles(Scoring):
    also: Strings = Field(
        default=(), description="Further role columns to take into account, such as `instrument`."
    )


class WithNorms(Question):
    norms: Annotated[Strings, Limit("max_cues")] = Field(
        description="A norm list; it may repeat.", examples=[["warriner"]]
    )
    pos: Annotated[AnyPos | None, Column.OPTIONAL] = Field(
        default=None, description="The word class, where no column gives it."
    )
    min_freq: int = Field(default=20, ge=0, description="A word with fewer tokens is `thin`.")


class Lookup(OfWords):
    """Takes parameters alone, and returns a list under its name. `gek.questions.<name>` answers."""

    #: The columns of its table, even when that has no rows.
    columns: ClassVar[tuple[str, ...]]

    limit: Annotated[int, Field(ge=1), Limit("max_limit")] = Field(
        default=20, description="How many to list."
    )
    offset: Annotated[int, Field(ge=0), Limit("max_offset")] = Field(
        default=0, description="How many to pass over."
    )
