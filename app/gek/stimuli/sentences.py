"""Sentences in a table: their words and their events."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from gek.errors import CellError, GekError
from gek.settings import check_limit, settings
from gek.stimuli.words import Word, WordReader
from gek.store.knowledge import KnowledgeBase
from gek_loaders.errors import CorpusError
from gek_loaders.tags import POS

if TYPE_CHECKING:
    from gek_loaders.sentences import Mention, Sentence


def split_words(sentence: str, row: int) -> list[str]:
    """The words as a reader meets them: whatever stands between spaces."""
    words = sentence.split()
    try:
        check_limit("max_sentence_words", len(words))
        check_limit("max_word_length", max(map(len, words), default=0))
    except GekError as error:
        raise CellError(row, "sentence", str(error)) from None
    return words


def parse(kb: KnowledgeBase, texts: Iterable[str]) -> "dict[str, Sentence]":
    from gek_loaders.sentences import read_sentences
    from gek_loaders.text import default_pipeline

    distinct = sorted(set(texts), key=lambda text: (len(text), text))
    check_limit("max_parsed_words", sum(text.count(" ") + 1 for text in distinct))
    cleaned = ["".join(c if c.isprintable() else "?" for c in text) for text in distinct]
    pipeline = settings().spacy_pipeline or default_pipeline(kb.language.code)
    try:
        return dict(zip(distinct, read_sentences(cleaned, pipeline, kb.language.code), strict=True))
    except CorpusError as error:
        raise GekError(f"sentence: {error}") from None


def word_of(reader: WordReader, mention: "Mention", pos: str) -> Word:
    """The lexeme that the parser read; a name or pronoun leaves its role empty."""
    if POS.get(mention.word_class) == pos:
        return reader.read(f"{mention.lemma}-{pos}", pos)
    kind = mention.word_class.name.lower()
    if kind in ("name", "pronoun"):
        return Word(kind, f"{mention.lemma!r} is a {kind}")
    return Word("empty", f"the parser did not read {mention.lemma!r} as a noun")


def describe(event: "Mapping[str, Mention]") -> str:
    return " ".join(f"{role}={mention.lemma}" for role, mention in event.items())
