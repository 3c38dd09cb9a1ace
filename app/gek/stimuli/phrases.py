"""The word that heads a phrase, as far as the corpus's word classes show it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from gek.store.lexicon import NO_LEXEME, Lexicon
from gek_loaders.languages import Language, fold

#: An analysis with a smaller share of a form's tokens is a tagger's or lemmatiser's slip.
STRAY_SHARE = 0.05


@dataclass(frozen=True)
class Phrases:
    lexicon: Lexicon
    language: Language

    def is_function_word(self, word: str) -> bool:
        """Whether the corpus has it, but seldom as a noun, verb, name or pronoun."""
        share = self.lexicon.share(word, "other", "auxiliary", "adjective", "adverb")
        return word in self.language.articles or share > 1 - STRAY_SHARE

    def is_mostly_a_verb(self, word: str) -> bool:
        return self.lexicon.share(word, "verb") > 0.5

    def is_verb_phrase(self, words: Sequence[str]) -> bool:
        """`to eat`, `was eating` and `pick up`, but not `book shelf`."""
        first, *rest = words
        return (
            first == self.language.infinitive_marker
            or (
                self.lexicon.share(first, "auxiliary") > 0.5
                and any(map(self.is_mostly_a_verb, rest))
            )
            or (
                self.lexicon.share(first, "verb") > STRAY_SHARE
                and all(map(self.is_function_word, rest))
            )
        )

    def verb_head(self, words: Sequence[str]) -> str:
        """The first word that can be a verb and not an auxiliary; failing that, the first."""
        share = self.lexicon.share
        verbs = (w for w in words if share(w, "verb") > STRAY_SHARE > share(w, "auxiliary"))
        return next(verbs, words[0])

    def noun_head(self, words: Sequence[str]) -> int | None:
        """The place of the last word before the noun's complement. None if that is unclear."""
        share = self.lexicon.share
        for i, (before, word) in enumerate(pairwise(words)):
            after = words[i + 2 : i + 3]
            if after and word in self.language.noun_phrase_ends:
                return i
            if share(before.rstrip(",;"), "adjective", "adverb", "other", "pronoun") > 0.5:
                continue
            if before[-1] in ",;":
                return None
            if self._opens_phrase(word):
                return i
            if self.is_mostly_a_verb(word) and self.lexicon.find(word, "v") == NO_LEXEME:
                # "The man holding guns" and "the dog walking service" look alike.
                return i if any(map(self._opens_phrase, after)) else None
        return len(words) - 1

    def _opens_phrase(self, word: str) -> bool:
        language = self.language
        closed = word in language.articles | language.noun_phrase_ends | language.conjunctions
        return closed or self.lexicon.share(word, "other", "pronoun", "auxiliary") > 0.5

    def is_name(self, before: str, head: str) -> bool:
        """Whether two words, as they were typed, end a name: `Mr Baker`, `John Smith`."""
        first, last = (self.lexicon.share(fold(word), "name") for word in (before, head))
        has_capital = head.istitle() and not self.language.capitalises_nouns
        return (
            fold(before).rstrip(".") in self.language.titles
            or (first >= 0.9 and (head.istitle() or last >= 1 / 3))
            or (has_capital and last >= 0.1)
        )
