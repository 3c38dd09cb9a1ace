"""What a snapshot says of itself: where its counts come from, and under which options."""

from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any

#: The layout of a snapshot file. A release reads every format up to its own.
FORMAT_VERSION = 3
#: Goes up whenever the same files would give other counts. Formats 1 and 2 have the rules 0.
RULES = 1
GEK_VERSION = version("gek")
#: The tables of vectors that `gek train` and `gek vectors load` add to the counts.
DENSE_SPACES = ("dense", "scene", "imported")


@dataclass(frozen=True)
class Options:
    """Every choice that changes a number. The hash of a version covers them."""

    lang: str = "en"
    direct_only: bool = False
    min_word_count: int = 5
    #: Events seen less often are not stored, and count as unseen.
    min_event_count: int = 1
    #: The words on each side that count as context; 0 for no window space.
    window: int = 0
    #: Whether the files' lemmas are taken as they are.
    keep_lemmas: bool = False
    rules: int = 0


@dataclass(frozen=True)
class Source:
    name: str
    #: Of the text, so that compression does not change it.
    sha256: str
    tokens: int
    format: str
    scheme: str | None


@dataclass(frozen=True)
class Manifest:
    kb_hash: str
    options: Options
    sources: tuple[Source, ...]
    #: What the files held that was not counted, by reason.
    skipped: dict[str, int] = field(default_factory=dict)
    #: The tokens whose lemma was repaired, and the dictionary that took part.
    repaired: int = 0
    dictionary: str = ""
    #: Who made the corpus, and under which licence.
    credit: str = ""
    #: How `gek train` ran, and what `gek vectors load` read; empty if they have not.
    trained: dict[str, Any] = field(default_factory=dict)
    imported: dict[str, Any] = field(default_factory=dict)
    gek_version: str = GEK_VERSION
    format_version: int = FORMAT_VERSION

    @property
    def tokens(self) -> int:
        return sum(source.tokens for source in self.sources)
