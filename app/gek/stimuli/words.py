"""From what a user typed to a lexeme. The corpus's own form-to-lemma counts decide."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from gek.errors import GekError
from gek.model.arrays import Ints
from gek.settings import check_limit
from gek.store.knowledge import KnowledgeBase
from gek.store.lexicon import CLASS_OF, EVENT_CLASSES, NO_LEXEME, Analysis
from gek_loaders.languages import fold
from gek_loaders.tags import pos_named

#: A reading with a smaller share of a form's tokens is a lemmatiser's slip.
_STRAY_SHARE = 0.05
#: So many inflected tokens show a verb of its own, unless they are a tiny share of the form's.
_ENOUGH_INFLECTED, _TINY_SHARE = 10, 0.002
#: Looking for near spellings is slow, so one table gets them for this many words.
_MAX_SPELLING_SEARCHES = 100
_POS_SUFFIX = re.compile(r"(.+)-([nvar])")
_PHRASE_BREAK = re.compile(r"[ _-]+")
_SHORTEST_PART = 3
_EDGE_PUNCTUATION = ".,;:!?\"'"


class Word(NamedTuple):
    """`status` is ok, approximated, unknown_word or ambiguous; or else empty, pronoun or name."""

    status: str
    note: str = ""
    lexeme: int = NO_LEXEME
    lemma: str | None = None
    tokens: int | None = None

    @property
    def is_absent(self) -> bool:
        """Whether it leaves its role empty, as a name or pronoun does in the corpus."""
        return self.status in ("empty", "pronoun", "name")


EMPTY = Word("empty")


def lexemes_of(words: Sequence[Word]) -> Ints:
    return np.array([word.lexeme for word in words], np.int64)


class WordReader:
    """Reads the words of one request."""

    def __init__(self, kb: KnowledgeBase, mode: str, splits_compounds: bool = False) -> None:
        self.lexicon, self.language, self.mode = kb.lexicon, kb.language, mode
        self._splits_compounds = splits_compounds
        self._min_count = kb.version.options["min_word_count"]
        self._searches_left = _MAX_SPELLING_SEARCHES
        self._seen: dict[tuple[str, str], Word] = {}
        self._plain = kb.derived(_plain_words, self.mode)

    def read(self, text: str, pos: str) -> Word:
        """The word in one class: `n`, `v`, `a` or `r`."""
        if (word := self._plain[pos].get(text) or self._seen.get((text, pos))) is None:
            word = self._seen[text, pos] = self._read(" ".join(text.split()), pos)
            if word.status == "ok" and text.isalpha() and text == fold(text):
                self._plain[pos][text] = word
        return word

    def column(self, texts: Sequence[str], pos: str) -> list[Word]:
        plain = self._plain[pos].get
        return [plain(text) or self.read(text, pos) for text in texts]

    def read_any(self, text: str, classes: str = EVENT_CLASSES) -> Word:
        """The word in the class that its suffix or article shows, or else its commonest."""
        folded = fold(text).strip()
        first, _, rest = folded.partition(" ")
        if (suffix := _POS_SUFFIX.fullmatch(folded)) and suffix[2] in classes:
            return self.read(text, suffix[2])
        if rest and first in self.language.articles:
            return self.read(text, "n")
        analyses = self.lexicon.analyses(folded)
        tokens = _tokens_by_class(analyses)
        order = sorted(classes, key=lambda pos: -tokens.get(CLASS_OF[pos], 0))
        known = [pos for pos in order if self._single(folded, analyses, pos, self.mode)]
        if self.mode == "lemmas":
            known.sort(key=lambda pos: self.lexicon.find(folded, pos) == NO_LEXEME)
        word = self.read(text, (known or order)[0])
        others = [self.read(text, pos) for pos in known[1:]]
        if names := " and ".join(
            self.lexicon.name(other.lexeme) for other in others if other.lemma
        ):
            note = f"{text!r} is also {names}; write it so, or set `pos`"
            return word._replace(note="; ".join(filter(None, (word.note, note))))
        return word

    def named(self, text: str, pos: str | None, classes: str = EVENT_CLASSES) -> Word:
        """The word that a look-up names. A name or a pronoun is unknown."""
        check_limit("max_word_length", len(text), GekError.status)
        if not text.strip():
            raise GekError("The word is empty. Give one.")
        word = (
            self.read(text, pos) if (pos := pos_named(pos or "")) else self.read_any(text, classes)
        )
        return word._replace(status="unknown_word") if word.is_absent else word

    def is_function_word(self, text: str) -> bool:
        """Whether the corpus has it, but seldom as a noun, verb, name or pronoun."""
        tokens = _tokens_by_class(self.lexicon.analyses(text := fold(text).strip()))
        others = sum(tokens.get(name, 0) for name in ("other", "auxiliary", "adjective", "adverb"))
        return text in self.language.articles or others > (1 - _STRAY_SHARE) * sum(tokens.values())

    def is_mostly_a_verb(self, text: str) -> bool:
        tokens = _tokens_by_class(self.lexicon.analyses(fold(text)))
        return 2 * tokens.get("verb", 0) > sum(tokens.values())

    def word(self, lexeme: int, status: str = "ok", note: str = "") -> Word:
        lemma, tokens = self.lexicon.lemmas[lexeme], self.lexicon.tokens.item(lexeme)
        return Word(status, note, lexeme, lemma, tokens)

    def _read(self, typed: str, pos: str) -> Word:
        if not typed:
            return EMPTY
        text, mode = fold(typed), self.mode
        first, _, rest = text.partition(" ")
        markers = self.language.articles if pos == "n" else (self.language.infinitive_marker,)
        if is_marked := bool(rest) and first in markers:
            text = rest
        if suffix := _POS_SUFFIX.fullmatch(text):
            if suffix[2] != pos:
                return Word("unknown_word", f"{typed!r} names another class than {CLASS_OF[pos]}")
            text, mode, is_marked = suffix[1], "lemmas", True
        elif is_marked and pos == "v":
            mode = "lemmas"
        analyses = self.lexicon.analyses(text)
        if pos == "n" and not is_marked and (other := self._not_a_noun(typed, text, analyses)):
            return other
        if word := self._single(text, analyses, pos, mode):
            return word
        if (bare := typed.strip(_EDGE_PUNCTUATION)) and bare != typed:
            return self.read(bare, pos)
        return self._by_head(typed, text, pos, mode) or self._unknown(typed, text, analyses, pos)

    def _not_a_noun(self, typed: str, text: str, analyses: list[Analysis]) -> Word | None:
        tokens = _tokens_by_class(analyses)
        if text in self.language.pronouns or tokens.get("pronoun", 0) > tokens.get("noun", 0):
            return Word("pronoun", f"{typed!r} is a pronoun")
        # Where every noun has a capital, only the corpus can show that a word is a name.
        share = Fraction(9, 10) if self.language.capitalises_nouns else Fraction(1, 3)
        n_names = tokens.get("name", 0)
        if not (typed[0].isupper() and n_names and n_names >= share * sum(tokens.values())):
            return None
        if self._single(text, analyses, "n", self.mode):
            repair = f"write '{text}-n' for the noun, or a pronoun for the name"
            return Word("ambiguous", f"{typed!r} is both a name and a noun: {repair}")
        return Word("name", f"{typed!r} is a name")

    def _single(self, text: str, analyses: list[Analysis], pos: str, mode: str) -> Word | None:
        """The lexeme of one word, if it has any."""
        word_class = CLASS_OF[pos]
        analyses = [r for r in analyses if r.word_class == word_class and r.lexeme != NO_LEXEME]
        itself = self.lexicon.find(text, pos)
        if itself != NO_LEXEME and (mode == "lemmas" or not analyses):
            return self.word(itself)
        if not analyses:
            return None
        rivals = pos == "v" and mode == "auto" and itself != NO_LEXEME
        if rivals and (other := self._rival(itself, analyses)) is not None:
            lemma = self.lexicon.lemmas[other]
            return Word(
                "ambiguous",
                f"{text!r} is a form of {lemma!r} and a verb of its own: write '{lemma}-v' or "
                f"'{text}-v', or set `input` to forms or lemmas",
            )
        return self.word(analyses[0].lexeme)

    def _rival(self, itself: int, analyses: list[Analysis]) -> int | None:
        """The other verb that a base is a form of (found: find), if neither reading is a slip."""
        total = sum(analysis.tokens for analysis in analyses)
        other = next((analysis for analysis in analyses if analysis.lexeme != itself), None)
        if other is None or other.tokens < _STRAY_SHARE * total:
            return None
        uninflected = sum(analysis.tokens for analysis in analyses if analysis.lexeme == itself)
        inflected = self.lexicon.tokens[itself] - uninflected
        enough = max(min(_ENOUGH_INFLECTED, _STRAY_SHARE * total), _TINY_SHARE * total)
        return other.lexeme if inflected >= enough else None

    def _by_head(self, typed: str, text: str, pos: str, mode: str) -> Word | None:
        """A phrase by its head: ice cream by cream, cup of tea by cup, was picking up by pick."""
        parts = [part for part in _PHRASE_BREAK.split(text) if part]
        if len(parts) < 2 and pos == "n" and self._splits_compounds:
            parts = self._compound(text, mode)
        if len(parts) < 2:
            return None
        if pos != "v":
            ends = (
                i for i, part in enumerate(parts) if i and part in self.language.noun_phrase_ends
            )
            head = parts[next(ends, len(parts)) - 1]
            written = next((w for w in _PHRASE_BREAK.split(typed) if fold(w) == head), head)
            other = self._not_a_noun(written, head, self.lexicon.analyses(head))
            if other and other.is_absent and text == fold(typed):
                return other._replace(note=f"{typed!r} is a {other.status}")
        else:
            head = self._verb_of(parts if " " in text or "_" in text else parts[::-1])
        word = self._single(head, self.lexicon.analyses(head), pos, mode)
        if word is None or word.lemma is None:
            return word
        return word._replace(status="approximated", note=f"{word.lemma!r} stands in for {typed!r}")

    def _compound(self, text: str, mode: str) -> list[str]:
        """A word as a known word and a noun: druglord as drug and lord. The longest noun wins."""
        for cut in range(_SHORTEST_PART, len(text) - _SHORTEST_PART):
            front, noun = text[:cut], text[cut:]
            is_word = any(
                r.lexeme != NO_LEXEME
                for f in (front, front.removesuffix("s"))
                for r in self.lexicon.analyses(f)
            )
            if is_word and self._single(noun, self.lexicon.analyses(noun), "n", mode):
                return [front, noun]
        return []

    def _verb_of(self, parts: list[str]) -> str:
        """The first word that can be a verb and not an auxiliary; failing that, the first."""
        for part in parts:
            tokens = _tokens_by_class(self.lexicon.analyses(part))
            if (
                tokens.get("verb", 0)
                > _STRAY_SHARE * sum(tokens.values())
                > tokens.get("auxiliary", 0)
            ):
                return part
        return parts[0]

    def _unknown(self, typed: str, text: str, analyses: list[Analysis], pos: str) -> Word:
        word_class = CLASS_OF[pos]
        note = f"{typed!r} is not among this knowledge base's {word_class}s"
        if seen := _tokens_by_class(analyses).get(word_class):
            note += f" ({seen} of the {self._min_count} tokens needed)"
        if self._searches_left:
            from rapidfuzz import distance, process

            self._searches_left -= 1
            span = self.lexicon.span(pos)
            near = process.extract(
                text,
                self.lexicon.lemmas[span.start : span.stop],
                scorer=distance.OSA.distance,
                score_cutoff=min(2, len(text) // 3),
                limit=None,
            )
            near.sort(key=lambda match: (match[1], -self.lexicon.tokens[span.start + match[2]]))
            if near:
                note += f": did you mean {' or '.join(repr(match[0]) for match in near[:3])}?"
        return Word("unknown_word", note)


def _plain_words(kb: KnowledgeBase, mode: str) -> dict[str, dict[str, Word]]:
    """By class, the forms of the corpus that any request has read so far."""
    return {pos: {} for pos in CLASS_OF}


def _tokens_by_class(analyses: list[Analysis]) -> dict[str, int]:
    tokens: dict[str, int] = {}
    for word_class, _, count in analyses:
        tokens[word_class] = tokens.get(word_class, 0) + count
    return tokens
