"""The columns that `lm` adds to an answer. No other column changes."""

import math
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple

from gek.lm.sources import locate
from gek.model import plausibility
from gek.model.roles import DOBJ, HEAD, NSUBJ, Role
from gek.requests.answers import Answers, Fields
from gek.requests.parameters import WithLm
from gek.settings import settings
from gek.stimuli.frequency import has_list, zipf
from gek.stimuli.marks import bare
from gek.stimuli.reading import sentence_around
from gek.stimuli.texts import Passage, read_items
from gek.stimuli.words import Word
from gek.store.knowledge import KnowledgeBase

if TYPE_CHECKING:
    from gek.scorers.plausibility import Filler, Plausibility

Event = Mapping[Role, Word]
PLAUSIBILITIES = ("plausibility", "lm_plausibility")
_OF_WORDS = ("surprisal", "entropy", "punctuation_surprisal")
_ALONE = "`plausibility` rests on the language model alone"


class Span(NamedTuple):
    """A word of a passage, or the several of a target or region."""

    passage: Passage
    words: range


def annotator(kb: KnowledgeBase, asked: WithLm) -> Annotator | None:
    """Call it before the work, so that a wrong name costs none."""
    return Annotator(kb, asked.lm, asked.device) if asked.lm else None


class Annotator:
    def __init__(self, kb: KnowledgeBase, name: str, device: str | None) -> None:
        source = locate(name, kb.language)
        from gek.lm.causal import load

        self.kb, self.model = kb, load(source, device or settings().device)

    def add_columns(self, answers: Answers, has_events: bool = True) -> None:
        source, n = self.model.source, answers.n_rows
        for name in (*_OF_WORDS, *PLAUSIBILITIES):
            answers.add(name, float, [None] * n)
        if has_events:
            answers.add("lm_text", str, [None] * n)
        answers.add("lm", str, [source.name] * n)
        answers.add("lm_revision", str, [source.revision] * n)
        if has_events and self.kb.language.code != "en":
            answers.notices.append(
                "Events are worded for a language model in English only, so they have no "
                "`plausibility`. Give sentences to `predictors`"
            )
        elif not self.kb.version.is_trained:
            answers.notices.append(f"{_ALONE}. Run: gek train --kb {self.kb.version.name}")

    def put_spans(self, answers: Answers, spans: Mapping[int, Span]) -> dict[int, list[float]]:
        """Fills in surprisal and entropy. Returns each row's surprisal word by word."""
        from gek.lm.words import Stretch, as_written, surprisals

        reach: dict[Passage, range] = {}
        for passage, words in spans.values():
            before = reach.get(passage, words)
            reach[passage] = range(min(before.start, words.start), max(before.stop, words.stop))
        stretches = [Stretch(passage.words, words) for passage, words in reach.items()]
        found = dict(zip(reach, surprisals(self.model, stretches), strict=True))
        by_word = {}
        for row, (passage, words) in spans.items():
            own = slice(words.start - reach[passage].start, words.stop - reach[passage].start)
            bits, marks, entropy, is_whole = (values[own].tolist() for values in found[passage])
            by_word[row] = bits
            if read := [at for at, value in enumerate(bits) if value == value]:
                values = (sum(bits[at] for at in read), entropy[read[0]], sum(marks))
                for name, value in zip(_OF_WORDS, values, strict=True):
                    answers.columns[name][row] = value
            else:
                answers.flag(row, "ok", "the language model reads it as one with the word before")
            if not all(is_whole):
                window = self.model.window
                answers.flag(
                    row,
                    "ok",
                    f"the language model saw the last {window // 2:,} to {window:,} tokens",
                )
            if "lm_text" in answers.columns:
                start = sentence_around(passage, words.start).start
                target = as_written(passage.words[words.start : words.stop])[0]
                answers.columns["lm_text"][row] = (
                    f"{as_written(passage.words[start : words.start])[0]} *{target}*".strip()
                )
        return by_word

    def put_word(
        self, answers: Answers, row: int, word: str, surprisal: float, event_fit: float | None
    ) -> None:
        """The plausibility of a word in its sentence."""
        code = self.kb.language.code
        if surprisal != surprisal or not bare(word) or not has_list(code):
            return
        terms = [
            plausibility.expectedness(surprisal, zipf(bare(word), code) or plausibility.UNLISTED)
        ]
        for name, fit in zip(PLAUSIBILITIES, (event_fit, None), strict=True):
            odds = plausibility.OF_WORD.log_odds(terms, math.nan if fit is None else fit)
            answers.columns[name][row] = plausibility.probability(odds)
        if event_fit is None:
            answers.flag(row, "ok", _ALONE)
        _explain(answers, row, {"expectedness": terms[0], "adaptive_event_fit": event_fit})

    def put_plain_sentences(
        self, answers: Answers, events: Mapping[int, tuple[Event, Role]]
    ) -> None:
        """The surprisal of one participant of each event, as the last word of a plain sentence."""
        from gek.lm.frames import plain_sentence

        spans = {}
        for row, (event, role) in events.items():
            if role in (fillers := self._fillers(event)):
                texts = {r: filler.text for r, filler in fillers.items()}
                start, end = (part.split() for part in plain_sentence(texts, role))
                size = len(start) + len(end)
                spans[row] = Span(Passage([*start, *end], [0, size]), range(len(start), size))
        self.put_spans(answers, spans)

    def put_critical_words(
        self, answers: Answers, fields: Fields, events: Mapping[int, Event]
    ) -> None:
        """The surprisal of a row's target in its own sentence, or else of its last participant."""
        rows = [row for row, text in enumerate(fields["sentence"]) if text.strip()]
        items = read_items(self.kb.language, fields, rows)
        spans = {row: Span(one.passage, one.target) for row, one in items.items() if one.target}
        self.put_spans(answers, spans)
        others = {
            row: (one, last_participant(one)) for row, one in events.items() if row not in spans
        }
        self.put_plain_sentences(answers, others)

    def judge(
        self, events: Sequence[Event], fillers: Sequence[Role] = ()
    ) -> list[Plausibility | None]:
        """Each event, or its filler of one role. None if it is one word, or a word cannot be told."""
        from gek.scorers.plausibility import evidence

        keys = [tuple(sorted(self._fillers(event).items())) for event in events]
        distinct = list({key for key in keys if len(key) > 1})
        found = dict(
            zip(distinct, evidence(self.kb, self.model, list(map(dict, distinct))), strict=True)
        )
        return [
            found[key].weighed(role) if key in found else None
            for key, role in zip_longest(keys, fillers)
        ]

    def judge_candidates(self, readings: Sequence[tuple[Event, Word]]) -> list[Plausibility | None]:
        """Each is an event as it was said, with a verb that it may leave unsaid."""
        from gek.scorers.plausibility import candidate_terms, weigh_candidate

        wanted = {}
        for number, (event, verb) in enumerate(readings):
            said = self._fillers({role: event[role] for role in (HEAD, NSUBJ, DOBJ)})
            if DOBJ in said and (own := self._fillers({HEAD: verb})):
                wanted[number] = (said[HEAD].text, said | own)
        found = dict(
            zip(wanted, candidate_terms(self.kb, self.model, list(wanted.values())), strict=True)
        )
        return [weigh_candidate(*found[n]) if n in found else None for n in range(len(readings))]

    def put_events(
        self, answers: Answers, events: Mapping[int, Event], fillers: Sequence[Role] = ()
    ) -> None:
        for row, found in zip(events, self.judge(list(events.values()), fillers), strict=True):
            if found:
                put_plausibility(answers, row, found)

    def _fillers(self, event: Event) -> dict[Role, Filler]:
        """A name or a pronoun leaves its role empty, as it does in the corpus."""
        from gek.lm.frames import lemma_of_verb
        from gek.scorers.plausibility import Filler

        fillers = {}
        for role, word in event.items() if self.kb.language.code == "en" else ():
            text = word.unlisted or word.lemma
            if role.pos == "v" and text:
                text = word.lemma or lemma_of_verb(text)
            if text := " ".join((text or "").replace("_", " ").split()):
                fillers[role] = Filler(text, word.lexeme)
            elif not word.is_absent and word.status != "ok":
                return {}
        return fillers


def put_plausibility(answers: Answers, row: int, found: Plausibility) -> None:
    for name, value in zip(PLAUSIBILITIES, (found.joint, found.lm_alone), strict=True):
        answers.columns[name][row] = value
    if any(gaps := list(map(math.isnan, found.adaptive.values()))):
        answers.flag(row, "ok", _ALONE + " for what the corpus lacks" * (not all(gaps)))
    if "explain" in answers.columns:
        _explain(answers, row, found.explain())


def _explain(answers: Answers, row: int, parts: dict[str, Any]) -> None:
    if column := answers.columns.get("explain"):
        column[row] = (column[row] or {}) | {"plausibility": parts}


def whole_events(answers: Answers, words: Mapping[Role, Sequence[Word]]) -> dict[int, Event]:
    """Those of the rows that lack nothing, or only the corpus's knowledge of a word."""
    events: dict[int, Event] = {}
    for row, status in enumerate(answers.status):
        event = {role: column[row] for role, column in words.items()}
        is_unlisted = any(word.unlisted and not word.lemma for word in event.values())
        is_whole = status != "no_event" and (status != "unknown_word" or is_unlisted)
        if is_whole and not event[HEAD].is_absent:
            events[row] = event
    return events


def last_participant(event: Event) -> Role:
    """The one that ends a plain sentence."""
    held = (role for role, word in event.items() if word.lemma or word.unlisted)
    return max(held, key=lambda role: (role != NSUBJ, role.rank), default=HEAD)
