"""Parsing stimuli, and the lexemes of their tokens."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cached_property
from typing import TYPE_CHECKING

from gek.errors import GekError
from gek.settings import check_limit
from gek.stimuli.phrases import STRAY_SHARE
from gek.stimuli.words import Word, WordReader
from gek.store.knowledge import KnowledgeBase
from gek.store.lexicon import CLASS_OF, NO_LEXEME
from gek_loaders.errors import CorpusError
from gek_loaders.tags import POS, Trait, WordClass

if TYPE_CHECKING:
    from gek_loaders.sentences import Sentence, Token

Words = tuple[str, ...]

#: Parsing in turns lets a small request pass a large one. From a few turns on, progress shows.
_WORDS_PER_TURN, _ENOUGH_TO_SHOW = 500, 1_500
#: A form that the corpus has so often in a class is of it, where its role calls for that class.
_ENOUGH_SHARE = 0.3


class Parser:
    """Parses each sentence of one request once."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb, self._n_words = kb, 0
        self.parsed: dict[Words, Sentence] = {}

    @cached_property
    def _pipeline(self) -> str:
        from gek.stimuli.pipelines import best_pipeline, provide

        with _explained():
            return provide(best_pipeline(self._kb.language.code))

    @cached_property
    def name(self) -> str:
        """The pipeline's name and version."""
        from gek_loaders.text import load_pipeline

        with _explained():
            meta = load_pipeline(self._pipeline).meta
        return f"{meta['lang']}_{meta['name']} {meta['version']}"

    def parse(self, sentences: Iterable[Words]) -> None:
        new = sorted(set(sentences) - self.parsed.keys(), key=lambda words: (len(words), words))
        self._n_words += sum(map(len, new))
        check_limit("max_parsed_words", self._n_words)
        if new:
            with _explained():
                self._parse(new, self._pipeline)

    def _parse(self, sentences: list[Words], pipeline: str) -> None:
        from gek.progress import in_turns
        from gek.stimuli.clauses import add_implied
        from gek_loaders.sentences import read_sentences

        language, options = self._kb.language, self._kb.version.options
        turns: list[list[Words]] = [[]]
        for words in sentences:
            if len(turns[-1]) * len(words) >= _WORDS_PER_TURN:
                turns.append([])
            turns[-1].append(words)
        # Words are to be those of the counts, in which particles may stand apart.
        lacks_particles = options["direct_only"] or not options["rules"]
        sizes = [sum(map(len, turn)) for turn in turns]
        for turn in in_turns(f"Parsing {sum(sizes):,} words", turns, sizes, _ENOUGH_TO_SHOW):
            with _fast_products(pipeline):
                read = read_sentences(turn, pipeline, language.code, lacks_particles)
            self.parsed |= zip(turn, (add_implied(s, language) for s in read), strict=True)


def _fast_products(pipeline: str) -> AbstractContextManager[object]:
    from gek_loaders.text import load_pipeline

    if "transformer" not in load_pipeline(pipeline).pipe_names:
        return nullcontext()
    from gek.lm.onednn import fast_products

    return fast_products()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except CorpusError as error:
        raise GekError(f"sentence: {error}") from None


def word_of(reader: WordReader, token: Token, pos: str) -> Word:
    """The lexeme of a token in a role of some class. A name or pronoun leaves its role empty.

    The corpus's forms have had their lemmas repaired, so they overrule the parser's.
    """
    lexicon, kind = reader.lexicon, token.word_class.name.lower()
    if token.word_class == WordClass.AUXILIARY or token.lemma == reader.language.copula:
        return Word("empty")
    if POS.get(token.word_class) != pos:
        # A name with no capital, and a participle that is mostly an adjective, are the tagger's.
        is_meant = kind == "name" and not token.has_capital
        is_meant |= pos == "v" and token.form.endswith(("ed", "ing"))
        least = {"name": 0.5, "pronoun": 1}.get(kind, _ENOUGH_SHARE) if pos == "n" else 1
        if not is_meant and lexicon.share(token.form, CLASS_OF[pos]) <= least:
            if kind in ("name", "pronoun"):
                return Word(kind, f"{token.form!r} is a {kind}")
            return Word("empty", f"the parser did not read {token.form!r} as a noun" * (pos == "n"))
    analyses = [one for one in lexicon.analyses(token.form) if one.word_class == CLASS_OF[pos]]
    least = STRAY_SHARE * sum(one.tokens for one in analyses)
    lexemes = [one.lexeme for one in analyses if one.lexeme != NO_LEXEME and one.tokens >= least]
    own = lexicon.find(token.lemma, pos)
    if token.traits & Trait.INFLECTED and token.lemma == token.form:
        lexemes = [lexeme for lexeme in lexemes if lexeme != own] or lexemes
    if lexemes:
        return reader.word(own if own in lexemes else lexemes[0])
    if own != NO_LEXEME:
        return reader.word(own)
    by_lemma = reader.read(f"{token.lemma}-{pos}", pos)
    if listed := reader.by_dictionary(token.form, pos):
        return listed
    if POS.get(token.word_class) != pos and pos == "v":
        return Word("empty")
    return by_lemma._replace(note=by_lemma.note.replace(f"-{pos}'", "'", 1))


def describe(event: Mapping[str, str]) -> str:
    return " ".join(f"{role}={word}" for role, word in event.items())
