"""From what a user typed to a lexeme. The corpus's own form-to-lemma counts decide."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gek.errors import GekError
from gek.model.arrays import Ints
from gek.settings import check_limit
from gek.stimuli.phrases import STRAY_SHARE, Phrases
from gek.stimuli.spelling import near_spellings
from gek.store.knowledge import KnowledgeBase
from gek.store.lexicon import CLASS_OF, EVENT_CLASSES, NO_LEXEME, Analysis
from gek.tables.numbers import is_placeholder
from gek_loaders.languages import LANGUAGES, fold
from gek_loaders.tags import pos_named

#: So many inflected tokens show a verb of its own, unless they are a tiny share of the form's.
_ENOUGH_INFLECTED, _TINY_SHARE = 10, 0.002
_POS_SUFFIX = re.compile(r"(.+)-([nvar])")
_SPACES, _HYPHENS = re.compile(r"[^ _]+"), re.compile(r"[^-]+")
_SHORTEST_PART = 3
_EDGE_PUNCTUATION = ".,;:!?\"'"


class Word(NamedTuple):
    """`status` is ok, approximated, unknown_word or ambiguous; or else empty, pronoun or name."""

    status: str
    note: str = ""
    lexeme: int = NO_LEXEME
    lemma: str | None = None
    tokens: int | None = None
    #: The word or phrase as it was meant, where the corpus lacks it.
    unlisted: str = ""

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
        self.phrases, self.kb = Phrases(kb.lexicon, kb.language), kb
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
        words = _SPACES.findall(folded)
        if (suffix := _POS_SUFFIX.fullmatch(folded)) and suffix[2] in classes:
            return self.read(text, suffix[2])
        if len(words) > 1 and words[0] in self.language.articles:
            return self.read(text, "n")
        if len(words) > 1 and self.phrases.is_verb_phrase(words):
            return self.read(text, "v")
        analyses = self.lexicon.analyses(folded)
        order = sorted(classes, key=lambda pos: -self.lexicon.share(folded, CLASS_OF[pos]))
        known = [pos for pos in order if self._single(folded, analyses, pos, self.mode)]
        if self.mode == "lemmas":
            known.sort(key=lambda pos: self.lexicon.find(folded, pos) == NO_LEXEME)
        word = self.read(text, (known or order)[0])
        if word.status == "unknown_word" and len(words) == 1:
            return self._unknown(text.strip(), folded, classes)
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

    def word(self, lexeme: int, status: str = "ok", note: str = "") -> Word:
        lemma, tokens = self.lexicon.lemmas[lexeme], self.lexicon.tokens.item(lexeme)
        return Word(status, note, lexeme, lemma, tokens)

    def _read(self, typed: str, pos: str) -> Word:
        if not typed:
            return EMPTY
        if is_placeholder(typed):
            return Word("empty", f"{typed!r} stands for no word")
        if not any(map(str.isalpha, _POS_SUFFIX.sub(r"\1", typed))):
            return Word("unknown_word", f"{typed!r} is no word")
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
        if pos == "n" and not is_marked and (other := self._not_a_noun(typed, text)):
            return other
        if word := self._single(text, analyses, pos, mode):
            return word
        if (bare := typed.strip(_EDGE_PUNCTUATION)) and bare != typed:
            return self.read(bare, pos)
        return self._by_head(typed, text, pos, mode) or self._unknown(typed, text, pos)

    def _not_a_noun(self, typed: str, text: str) -> Word | None:
        share = self.lexicon.share
        if text in self.language.pronouns or share(text, "pronoun") > share(text, "noun"):
            return Word("pronoun", f"{typed!r} is a pronoun")
        # Where every noun has a capital, only the corpus can show that a word is a name.
        least = 0.9 if self.language.capitalises_nouns else 1 / 3
        if not (typed[0].isupper() and share(text, "name") >= least):
            return None
        if self._single(text, self.lexicon.analyses(text), "n", self.mode):
            repair = f"write '{text}-n' for the noun, or a pronoun for the name"
            return Word("ambiguous", f"{typed!r} is both a name and a noun: {repair}")
        return Word("name", f"{typed!r} is a name")

    def _single(self, text: str, analyses: list[Analysis], pos: str, mode: str) -> Word | None:
        """The lexeme of one word, if it has any."""
        word_class = CLASS_OF[pos]
        analyses = [r for r in analyses if r.word_class == word_class and r.lexeme != NO_LEXEME]
        itself = self.lexicon.find(text, pos)
        if pos == "v" and (ending := self.language.infinitive_ending):
            # A lemma that is no infinitive is a form that the lemmatiser did not know.
            analyses = [a for a in analyses if self.lexicon.lemmas[a.lexeme].endswith(ending)]
            if itself == NO_LEXEME or not text.endswith(ending):
                word = self.word(analyses[0].lexeme) if analyses else None
                if word is None or word.lemma == "".join(reversed(text.split())):  # schlossen ab
                    word = self.by_dictionary(text, "v") or word
                return word or (self.word(itself) if itself != NO_LEXEME else None)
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

    def by_dictionary(self, text: str, pos: str) -> Word | None:
        """The lexeme of a form that the corpus cannot explain: `schloss ab` is abschließen."""
        import simplemma

        verb, *particles = text.split() or [""]
        if len(particles) > 1 or not verb or self.language.code not in LANGUAGES:
            return None
        particle, code = "".join(particles), self.language.code
        lemmas = (
            simplemma.lemmatize(particle + verb, code),
            particle + simplemma.lemmatize(verb, code),
        )
        lexemes = (
            self.lexicon.find(fold(lemma), pos)
            for lemma in lemmas
            if pos != "v" or lemma.endswith(self.language.infinitive_ending)
        )
        return next((self.word(lexeme) for lexeme in lexemes if lexeme != NO_LEXEME), None)

    def _rival(self, itself: int, analyses: list[Analysis]) -> int | None:
        """The other verb that a base is a form of (found: find), if neither reading is a slip."""
        total = sum(analysis.tokens for analysis in analyses)
        other = next((analysis for analysis in analyses if analysis.lexeme != itself), None)
        if other is None or other.tokens < STRAY_SHARE * total:
            return None
        uninflected = sum(analysis.tokens for analysis in analyses if analysis.lexeme == itself)
        inflected = self.lexicon.tokens[itself] - uninflected
        enough = max(min(_ENOUGH_INFLECTED, STRAY_SHARE * total), _TINY_SHARE * total)
        return other.lexeme if inflected >= enough else None

    def _by_head(self, typed: str, text: str, pos: str, mode: str) -> Word | None:
        """A phrase by its head: ice cream by cream, cup of tea by cup, was picking up by pick."""
        closed = text.replace("-", "")
        may_close = closed != text and text not in self.language.contrasting_hyphens
        if may_close and (word := self._single(closed, self.lexicon.analyses(closed), pos, mode)):
            return word
        has_spaces = len(_SPACES.findall(text)) > 1
        words = (_SPACES if has_spaces else _HYPHENS).findall(text)
        if len(words) < 2:
            is_split = pos == "n" and self._splits_compounds
            return self._standing_in(self._compound_head(text, mode), typed) if is_split else None
        if pos == "v":
            head = self.phrases.verb_head(words if has_spaces else words[::-1])
        elif (at := self.phrases.noun_head(words)) is None:
            note = f"{typed!r} has no clear head: write that word alone"
            return Word("unknown_word", note, unlisted=text)
        else:
            head = words[at]
            written = {fold(word): word for word in _SPACES.findall(typed)}.get
            is_bare, before = text == fold(typed), words[at - 1]
            other = self._not_a_noun(written(head, head), head) if is_bare else None
            if at and self.phrases.is_name(written(before, before), written(head, head)):
                other = Word("name")
            if other and other.status != "ambiguous":
                return other._replace(note=f"{typed!r} is a {other.status}")
            if pos == "n" and self.phrases.is_function_word(head):
                return None
        word = self._single(head, self.lexicon.analyses(head), pos, mode)
        if (
            pos == "v"
            and word
            and (phrasal := self._with_particle(word, words[words.index(head) :]))
        ):
            return phrasal if len(words) == 2 else self._standing_in(phrasal, typed)
        if word is None and has_spaces:
            word = self._by_head(head, head, pos, mode)
        return self._standing_in(word, typed)

    def _with_particle(self, verb: Word, words: Sequence[str]) -> Word | None:
        """give_up for "give up" or "gave it up", where the corpus has it."""
        particles = (word for word in words[1:] if word in self.language.particles)
        lexeme = self.lexicon.find(f"{verb.lemma}_{next(particles, '')}", "v")
        return None if lexeme == NO_LEXEME else self.word(lexeme)

    def _standing_in(self, word: Word | None, typed: str) -> Word | None:
        if word is None or word.lemma is None:
            return word
        first, _, rest = typed.partition(" ")
        return word._replace(
            status="approximated",
            note=f"{word.lemma!r} stands in for {typed!r}",
            unlisted=rest if rest and fold(first) in self.language.articles else typed,
        )

    def _compound_head(self, text: str, mode: str) -> Word | None:
        """The longest noun that follows a known word: lord in druglord.

        One that is spelt nearly as a known noun is likelier a slip: sandwitch is no witch.
        """
        analyses = self.lexicon.analyses
        for cut in range(_SHORTEST_PART, len(text) - _SHORTEST_PART):
            front, noun = text[:cut], text[cut:]
            fronts = (*analyses(front), *analyses(front.removesuffix("s")))
            is_word = any(one.lexeme != NO_LEXEME for one in fronts)
            if is_word and (head := self._single(noun, analyses(noun), "n", mode)):
                spellings = {text, text.removesuffix("s")}
                return None if any(near_spellings(self.kb, s, "n") for s in spellings) else head
        return None

    def _unknown(self, typed: str, text: str, classes: str) -> Word:
        names = [CLASS_OF[pos] for pos in classes]
        kinds = "s or ".join(names) + "s" if len(names) < len(CLASS_OF) else "words"
        note = f"{typed!r} is not among this knowledge base's {kinds}"
        analyses = self.lexicon.analyses(text)
        seen = max(sum(a.tokens for a in analyses if a.word_class == name) for name in names)
        if 0 < seen < self._min_count:
            note += f" ({seen} of the {self._min_count} tokens needed)"
        if near := [lemma for lemma in near_spellings(self.kb, text, classes) if lemma != text]:
            note += f": did you mean {' or '.join(map(repr, near[:3]))}?"
        return Word("unknown_word", note, unlisted=text)


def _plain_words(kb: KnowledgeBase, mode: str) -> dict[str, dict[str, Word]]:
    """By class, the forms of the corpus that any request has read so far."""
    return {pos: {} for pos in CLASS_OF}
