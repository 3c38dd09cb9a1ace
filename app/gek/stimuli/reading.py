"""Reading a passage word by word: the event that each word joins, from the words up to it."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from gek.model.roles import HEAD, Role
from gek.stimuli.marks import bare, spelling
from gek.stimuli.participants import Participant
from gek.stimuli.sentences import Parser, Words, word_of
from gek.stimuli.texts import Passage
from gek.stimuli.words import EMPTY, Word, WordReader
from gek.store.knowledge import KnowledgeBase
from gek_loaders.tags import POS, WordClass

if TYPE_CHECKING:
    from gek.stimuli.clauses import Place
    from gek.stimuli.discourse import Discourse
    from gek_loaders.sentences import Sentence

#: A word of a passage.
Point = tuple[Passage, int]

#: Sentences further back are not parsed for a word's sake.
_SENTENCES_BACK = 10
#: A common word that is a noun or verb more seldom than this is not parsed to find out.
_SELDOM, _COMMON = 0.02, 50


@dataclass
class Reading:
    """What a reader has made of one word."""

    word: Word = EMPTY
    role: Role | None = None
    #: Those of its event that came before it, or that the context carries in.
    others: list[Participant] = field(default_factory=list)
    #: The verb whose complement its own verb is, as begin in "began reading".
    governor: Word | None = None
    #: Which of the passage's own events it joins, from 1.
    event_number: int = 1
    #: The lexemes of the nouns and verbs before it.
    earlier: list[int] = field(default_factory=list)
    #: Those of its own sentence: the nouns of its compound, and the rest.
    modifiers: list[int] = field(default_factory=list)
    cues: list[int] = field(default_factory=list)
    #: Statuses, each with its note.
    flags: list[tuple[str, str]] = field(default_factory=list)


def sentence_around(passage: Passage, position: int) -> range:
    number = bisect_right(passage.bounds, position)
    return range(passage.bounds[number - 1], passage.bounds[number])


def closed(words: Sequence[str]) -> Words:
    """With a full stop, the parser takes some words for a clause and not for a headline."""
    while len(words) > 1 and not bare(words[-1]):
        words = words[:-1]
    *rest, last = words
    return (*rest, (last[: last.rindex(core) + len(core)] if (core := bare(last)) else last) + ".")


class PassageReader:
    """With `is_incremental` false, a word's role comes from the parse of its whole sentence."""

    def __init__(self, kb: KnowledgeBase, reader: WordReader, is_incremental: bool = True) -> None:
        self.parser, self._reader, self._language = Parser(kb), reader, kb.language
        self._kb, self._is_incremental = kb, is_incremental
        self._n_events: dict[Passage, list[int]] = {}
        self._lexemes: dict[int, list[tuple[int, int]]] = {}

    @cached_property
    def _discourse(self) -> Discourse:
        from gek.stimuli.discourse import Discourse

        return Discourse(self._kb, self._reader)

    def may_take_part(self, word: str) -> bool:
        """Whether a word can be a noun or a verb at all."""
        form, lexicon = spelling(word), self._reader.lexicon
        language = self._language
        if not any(map(str.isalpha, form)) or form in language.articles | language.pronouns:
            return False
        may_be_mistagged = form.endswith(("ed", "ing")) and lexicon.share(form, "adjective") > 0.5
        is_common = sum(one.tokens for one in lexicon.analyses(form)) >= _COMMON
        return not is_common or lexicon.share(form, "noun", "verb") >= _SELDOM or may_be_mistagged

    def read(self, points: Sequence[Point], checks: bool = False) -> list[Reading]:
        """`checks` flags each reading that the rest of its sentence overturns."""
        texts = {p: self._text(*p) for p in points if self.may_take_part(p[0].words[p[1]])}
        wanted = [*texts.values(), *(text for point in texts for text in self._before(*point))]
        self.parser.parse([*wanted, *(whole_sentence(*point) for point in texts if checks)])
        if self._is_incremental:
            dummy = f"{self._language.dummy_object}."
            again = {
                p: (*t[:-1], t[-1][:-1], dummy) for p, t in texts.items() if self._misses_verb(t)
            }
            self.parser.parse(again.values())
            texts |= {p: t for p, t in again.items() if not self._misses_verb(t, len(t) - 2)}
        readings = {
            point: self._reading(*point, self.parser.parsed[t]) for point, t in texts.items()
        }
        for point in texts if checks and self._is_incremental else ():
            self._check(*point, self.parser.parsed[texts[point]], readings[point])
        return [readings.get(point) or Reading() for point in points]

    def read_openings(self, points: Sequence[Point]) -> list[Reading | None]:
        """For a preposition, an article or an adjective after one: the role that the noun will have."""
        texts = {point: text for point in points if (text := self._opening(*point))}
        self.parser.parse([*texts.values(), *(t for point in texts for t in self._before(*point))])
        readings = {}
        for (passage, position), text in texts.items():
            at = sentence_around(passage, position).start + len(text) - 1
            readings[passage, position] = self._reading(passage, at, self.parser.parsed[text])
        return [readings.get(point) for point in points]

    def _opening(self, passage: Passage, position: int) -> Words | None:
        """The words so far, with a pronoun in place of the noun phrase that they have begun."""
        language, share = self._language, self._reader.lexicon.share
        words = passage.words[sentence_around(passage, position).start : position + 1]
        forms = [word.lower() for word in words]  # With punctuation, a word opens nothing.
        while forms and share(forms[-1], "adjective") > 0.5:
            forms.pop()
        if is_begun := bool(forms) and forms[-1] in language.articles | language.possessives:
            forms.pop()
        prepositions = language.noun_phrase_ends - language.relative_pronouns
        prepositions -= {*language.relative_adverbs, language.infinitive_marker}
        if not forms or not (is_begun or forms[-1] in prepositions) or not language.dummy_object:
            return None
        return (*words[: len(forms)], f"{language.dummy_object}.")

    def _text(self, passage: Passage, position: int) -> Words:
        if not self._is_incremental:
            return whole_sentence(passage, position)
        return closed(passage.words[sentence_around(passage, position).start : position + 1])

    def _before(self, passage: Passage, position: int) -> list[Words]:
        number = bisect_right(passage.bounds, position) - 1
        starts = passage.bounds[max(0, number - _SENTENCES_BACK) : number]
        return [whole_sentence(passage, start) for start in starts]

    def _events_before(self, passage: Passage, start: int) -> int:
        """In those of the passage's own sentences before this one that were parsed."""
        totals = self._n_events.setdefault(passage, [0])
        for earlier in passage.bounds[len(totals) - 1 : bisect_right(passage.bounds, start) - 1]:
            sentence = self.parser.parsed.get(whole_sentence(passage, earlier))
            is_own = earlier >= passage.start
            totals.append(totals[-1] + (len(sentence.events) if sentence and is_own else 0))
        return totals[bisect_right(passage.bounds, start) - 1]

    def _misses_verb(self, text: Words, position: int = -1) -> bool:
        """A parser may take "The chef cut." for a noun phrase, but "The chef cut it." for a clause."""
        sentence, position = self.parser.parsed[text], position % len(text)
        is_verb = any(sentence.tokens[e["head"]].position == position for e in sentence.events)
        form = spelling(text[position])
        has_clause = any(sentence.tokens[e["head"]].head is None for e in sentence.events)
        least = 0.9 if has_clause else 0.5
        language = self._language
        before_nouns = language.articles | language.possessives | language.noun_phrase_ends
        before_nouns -= {language.infinitive_marker, *language.relative_pronouns}
        may_be = position > 0 and text[position - 1].lower() not in before_nouns
        return not is_verb and may_be and self._reader.lexicon.share(form, "verb") > least

    def place(self, sentence: Sentence, position: int) -> tuple[int, Place | None] | None:
        """The token of a word that matters, and its place in an event."""
        from gek.stimuli.clauses import place_of

        found = [
            (at, place_of(sentence, at, self._language))
            for at, token in enumerate(sentence.tokens)
            if token.position == position and any(map(str.isalpha, token.form))
        ]
        return next((one for one in found if one[1]), found[0] if found else None)

    def _reading(self, passage: Passage, position: int, sentence: Sentence) -> Reading:
        start = sentence_around(passage, min(position, len(passage.words) - 1)).start
        if (found := self.place(sentence, position - start)) is None:
            return Reading()
        (at, place), reader = found, self._reader
        history = [*(self.parser.parsed[t] for t in self._before(passage, start)), sentence]
        reading, token = Reading(), sentence.tokens[at]
        reading.earlier = [
            lexeme
            for one in history
            for own, lexeme in self._lexemes_of(one)
            if one is not sentence or one.tokens[own].position < position - start
        ]
        role = Role((place.role,)) if place else None
        if (pos := role.pos if role else POS.get(token.word_class)) in ("n", "v"):
            reading.word = word_of(reader, token, pos)
        if not place or (role == HEAD and reading.word.is_absent):
            return reading
        reading.role, event = role, place.event
        for name, other in event.items():
            own, held = sentence.tokens[other], Role((name,))
            if own.position < token.position:
                word = word_of(reader, own, held.pos)
                if noun := self._discourse.antecedent(history, event, other):
                    word = noun
                    reading.flags.append(("ok", f"{own.form!r} is taken for {noun.lemma!r}"))
                if word != EMPTY:
                    reading.others.append(Participant(start + own.position, word, held, own.form))
        if carried := self._discourse.place(history, event):
            reading.others.append(carried)
            reading.flags.append(("ok", f"the place {carried.word.lemma!r} is carried over"))
        for outer in sentence.events:
            if outer.get("xcomp") == at and outer["head"] < at:
                reading.governor = word_of(reader, sentence.tokens[outer["head"]], "v")
        for other, lexeme in self._lexemes_of(sentence):
            own = sentence.tokens[other]
            if own.position < token.position:
                is_modifier = own.head == at and role != HEAD
                (reading.modifiers if is_modifier else reading.cues).append(lexeme)
        if place.instead_of is not None:
            note = f"it takes the role of {sentence.tokens[place.instead_of].form!r}"
            reading.flags.append(("approximated", note))
        reading.event_number += self._events_before(passage, start)
        verb = event.get("head", at)
        reading.event_number += sum(one["head"] < verb for one in sentence.events)
        return reading

    def _lexemes_of(self, sentence: Sentence) -> list[tuple[int, int]]:
        """The token and lexeme of each known noun and verb."""
        if id(sentence) not in self._lexemes:
            words = (
                (at, word_of(self._reader, token, POS[token.word_class]))
                for at, token in enumerate(sentence.tokens)
                if token.word_class in (WordClass.NOUN, WordClass.VERB)
            )
            self._lexemes[id(sentence)] = [(at, word.lexeme) for at, word in words if word.lemma]
        return self._lexemes[id(sentence)]

    def _check(self, passage: Passage, position: int, prefix: Sentence, reading: Reading) -> None:
        own = position - sentence_around(passage, position).start
        whole = self.parser.parsed[whole_sentence(passage, position)]
        if reading.role and self._outline(prefix, own) != (later := self._outline(whole, own)):
            how = " ".join(f"{role}={lemma}" for role, (_, lemma) in sorted(later.items()))
            note = f"the rest of the sentence makes it {how or 'no participant'}"
            reading.flags.append(("provisional", note))

    def _outline(self, sentence: Sentence, position: int) -> dict[str, tuple[int, str]]:
        """A word's event, as far as that word."""
        _, place = self.place(sentence, position) or (0, None)
        held = ((role, sentence.tokens[at]) for role, at in (place.event if place else {}).items())
        return {r: (t.position, t.lemma) for r, t in held if t.position <= position}


def whole_sentence(passage: Passage, position: int) -> Words:
    span = sentence_around(passage, position)
    words = passage.words[span.start : span.stop]
    return tuple(words) if "?" in words[-1] else closed(words)


def head_of(readings: Iterable[tuple[int, Reading]]) -> tuple[int, Reading]:
    """The word that speaks for a region or a phrase: its last participant, or its last lexeme."""
    return max(
        readings,
        key=lambda one: (
            bool(one[1].role and not one[1].word.is_absent),
            bool(one[1].word.lemma),
            one[0],
        ),
    )
