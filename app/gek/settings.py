"""Settings and limits, each declared once and read from the environment as GEK_<NAME>."""

import os
from functools import cache
from pathlib import Path

from platformdirs import user_data_path
from pydantic import BaseModel, Field, SecretStr, ValidationError, field_validator, model_validator

from gek.errors import GekError, LimitError


def _default_data_dir() -> Path:
    # Postgres does not run as root, and no other user can reach root's home.
    return Path("/var/lib/gek") if os.geteuid() == 0 else user_data_path("gek")


class Settings(BaseModel):
    database_url: SecretStr | None = Field(default=None, description="unset: a private server")
    data_dir: Path = Field(
        default_factory=_default_data_dir, validate_default=True, description="server and caches"
    )
    default_kb: str | None = Field(
        default=None, description="the knowledge base when none is named"
    )
    token: SecretStr | None = Field(default=None, description="what HTTP clients must send")
    spacy_pipeline: str | None = Field(default=None, description="the parser of sentences")
    lms: str = Field(default="", description="the language models that a service offers")
    device: str = Field(default="cpu", description="where language models run")

    max_body_bytes: int = Field(default=64 << 20, description="bytes in a table or request")
    max_rows: int = Field(default=500_000, description="rows in a table")
    max_cells: int = Field(default=20_000_000, description="cells in a table")
    max_answer_bytes: int = Field(
        default=512 << 20, description="bytes in an answer that repeats rows"
    )
    max_xlsx_bytes: int = Field(default=512 << 20, description="unpacked bytes in a workbook")
    max_json_depth: int = Field(default=16, description="levels of nesting in JSON")
    max_word_length: int = Field(default=200, description="characters in a word")
    max_candidates: int = Field(default=1_000, description="candidate verbs for an item")
    max_readings: int = Field(default=2_500_000, description="candidates in a whole table")
    max_participants: int = Field(default=8, description="participants in an event")
    max_sentence_words: int = Field(default=200, description="words in a sentence")
    max_parsed_words: int = Field(default=2_000_000, description="words to parse")
    max_lm_tokens: int = Field(default=2_000_000, description="tokens for a language model")
    max_steps: int = Field(default=200_000, description="words in a table of sentences")
    max_assignments: int = Field(default=300_000, description="assignments of roles to try")
    max_top: int = Field(default=20, description="expectations per word (`top`)")
    max_pairs: int = Field(default=10_000, description="items to suggest")
    max_searched: int = Field(
        default=50_000, description="verbs to search for items, over all rows"
    )
    max_conditions: int = Field(default=32, description="conditions to compare")
    max_roles: int = Field(default=200, description="distinct roles in a table")
    max_explained: int = Field(default=200_000, description="fillers to explain (rows times `k`)")
    max_resampled: int = Field(default=25_000, description="rows or candidates with an interval")
    max_k: int = Field(default=1_000, description="fillers in a prototype (`k`)")
    max_limit: int = Field(default=100_000, description="results in a list (`limit`)")
    max_offset: int = Field(default=1_000_000, description="results to pass over (`offset`)")
    max_examples: int = Field(default=10_000, description="corpus sentences in a list")
    max_statement_seconds: int = Field(default=120, description="seconds for the service's query")
    max_cues: int = Field(default=20, description="cues or `with` filters in a request")

    @model_validator(mode="before")
    @classmethod
    def _with_environment(cls, given: dict[str, object]) -> dict[str, object]:
        """pydantic-settings would add a tenth to the time of a command."""
        own = ((name.lower(), value) for name, value in os.environ.items() if value)
        return {name[4:]: value for name, value in own if name.startswith("gek_")} | given

    @field_validator("data_dir")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        return path.expanduser().resolve()


@cache
def settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        raise GekError(f"GEK_{str(first['loc'][0]).upper()}: {first['msg']}.") from None


def check_limit(name: str, value: int, status: int = LimitError.status) -> None:
    """Refuses a value above the setting `name`, and names the setting."""
    if value > (limit := getattr(settings(), name)):
        what = Settings.model_fields[name].description
        error = LimitError(
            f"Too many {what}: the limit is {limit:,}. Ask for less, or raise GEK_{name.upper()}."
        )
        error.status = status
        raise error
