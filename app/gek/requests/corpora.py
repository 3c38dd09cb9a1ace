"""The parameters of the work that makes a version of a knowledge base."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, cast

from pydantic import Field, StringConstraints

from gek.requests.parameters import REPEATS, Parameters

_Name = Annotated[str | None, StringConstraints(to_lower=True)]


class CorpusFiles(Parameters):
    paths: Annotated[Sequence[str | Path] | Path, REPEATS, Field(min_length=1)] = Field(
        kw_only=False, description="Files and folders; - for standard input."
    )
    direct_only: bool = Field(default=False, description="Do not share subjects, as the paper.")
    window: int = Field(
        default=0, ge=0, le=50, description="Also count contexts so many words each side."
    )
    format: _Name = Field(
        default=None, description="conllu, conllx, conll2009, corenlp or vertical."
    )
    columns: str | None = Field(
        default=None, description="The columns in order, such as form,lemma,pos,id,head,label."
    )
    scheme: _Name = Field(default=None, description="ud, ud1, spacy, stanford, conll2008 or tiger.")
    lang: _Name = Field(
        default=None,
        pattern="^[a-zA-Z]{2}$",
        description="en, de, or another language's code of two letters.",
    )
    encoding: str = Field(default="utf-8", description="The encoding of the files.")

    @property
    def files(self) -> list[Path]:
        return [Path(path).expanduser() for path in cast(Sequence[str | Path], self.paths)]


class NewVersion(Parameters):
    kb: str = Field(description="The knowledge base to make a new version of.")
    memory: str = Field(default="3GB", description="The memory budget. The rest spills to disk.")


class Load(CorpusFiles, NewVersion):
    """Count parsed corpora into a new version of a knowledge base.

    Returns the version's name, hash and sizes. Nothing is published unless all of it is.

    >>> gek.load("corpus/", kb="news")["kb"]  # doctest: +SKIP
    'news@1'
    """

    name = "load"

    add: bool = Field(default=False, description="Add the files to the newest version.")
    min_word_count: int | None = Field(
        default=None, ge=1, description="The tokens that a lexeme needs; 5 unless you say."
    )
    min_event_count: int | None = Field(
        default=None, ge=1, description="Treat rarer events as unseen; 1 unless you say."
    )
    keep_lemmas: bool = Field(default=False, description="Repair no lemma, as in a gold corpus.")
    examples: bool = Field(default=True, description="Keep the sentences, for `gek examples`.")
    skip_bad: bool = Field(default=False, description="Drop malformed sentences.")
    credit: str = Field(default="", description="Who made the corpus, and its licence.")
    workers: int | None = Field(
        default=None, ge=1, description="Jobs at once; by default a core each."
    )
    scheduler: str | None = Field(default=None, description="Count on this Dask cluster.")
