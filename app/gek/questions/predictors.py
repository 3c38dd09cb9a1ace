"""The table that goes into a regression: what event knowledge predicts at each word."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gek.errors import CellError, GekError
from gek.model import plausibility, prediction
from gek.model.arrays import Floats, ranked
from gek.requests.annotating import Annotator, Span, annotator
from gek.requests.answers import Answers, Fields
from gek.requests.questions import Predictors
from gek.requests.run import scorer_and_reader
from gek.requests.situations import situation_of
from gek.scorers.adaptive import AdaptiveScorer
from gek.scorers.prediction import Situation, distributions, log_base
from gek.scorers.scorer import Scorer
from gek.settings import check_limit
from gek.stimuli.frequency import zipf
from gek.stimuli.marks import bare
from gek.stimuli.overruling import overrule, with_context
from gek.stimuli.participants import Participant, in_order
from gek.stimuli.reading import PassageReader, Reading, head_of
from gek.stimuli.texts import Item, read_items
from gek.stimuli.words import WordReader
from gek.store.knowledge import KnowledgeBase

_KINDS: dict[str, type] = {
    "position": int, "word": str, "region": int, "length": int, "zipf": float,
    "lemma": str, "freq": int, "role": str, "event": dict,
    "event_fit": float, "event_surprisal": float, "relatedness": float, "expected": list,
}  # fmt: skip
#: Relatedness looks back over so many nouns and verbs.
_WINDOW = 50


class Line(NamedTuple):
    """A row of the answer."""

    row: int
    item: Item
    #: The word's place in its passage; none if the row's target cannot be told.
    at: int | None
    reading: Reading


def predictors(kb: KnowledgeBase, fields: Fields, asked: Predictors) -> Answers:
    scorer, reader = scorer_and_reader(kb, asked)
    lm = annotator(kb, asked)
    passages = PassageReader(kb, reader, is_incremental=asked.roles == "prefix")
    lines = _read(passages, reader, fields, kb)
    if asked.explain:
        check_limit("max_explained", len(lines) * asked.k)
    answers = Answers(len(lines), _KINDS, asked.explain)
    answers.source_rows = [line.row for line in lines]
    wanted: dict[Situation, list[int]] = defaultdict(list)
    for number, line in enumerate(lines):
        _describe(kb, answers, number, line)
        if not line.reading.word.is_absent:
            situation, flags = situation_of(scorer, reader, line.reading)
            for flag in flags:
                answers.flag(number, *flag)
            if situation:
                wanted[situation].append(number)
    for number, opened in _openings(passages, lines) if asked.top else ():
        if situation := situation_of(scorer, reader, opened)[0]:
            wanted[situation].append(number)
    roles = {anchor.role for situation in wanted for anchor in situation.anchors}
    check_limit("max_roles", len(roles), GekError.status)
    for situation, log_probabilities in distributions(scorer, list(wanted)):
        _put_distribution(
            scorer, answers, situation, wanted[situation], lines, log_probabilities, asked.top
        )
    _put_relatedness(kb, answers, lines)
    answers.add(
        "parser", str, [None if line.at is None else passages.parser.name for line in lines]
    )
    if lm:
        _annotate(lm, answers, lines, _adaptive_fits(scorer, reader, answers, lines))
    return answers


def _adaptive_fits(
    scorer: Scorer, reader: WordReader, answers: Answers, lines: list[Line]
) -> list[float | None]:
    """`event_fit` as the weights of `plausibility` take it, whatever `model` and `k` are."""
    kb = scorer.kb
    if not kb.version.is_trained:
        return [None] * len(lines)
    if scorer == (adaptive := AdaptiveScorer(kb, plausibility.K)):
        return answers.columns["event_fit"]
    apart, wanted = Answers(len(lines), _KINDS), defaultdict(list)
    for number, line in enumerate(lines):
        if line.reading.word.lemma and (
            situation := situation_of(adaptive, reader, line.reading)[0]
        ):
            wanted[situation].append(number)
    for situation, logs in distributions(adaptive, list(wanted)):
        _put_distribution(adaptive, apart, situation, wanted[situation], lines, logs, 0)
    return apart.columns["event_fit"]


def _annotate(lm: Annotator, answers: Answers, lines: list[Line], fits: list[float | None]) -> None:
    spans = {
        number: Span(item.passage, item.target or range(at, at + 1))
        for number, (_, item, at, _) in enumerate(lines)
        if at is not None
    }
    lm.add_columns(answers, has_events=False)
    for number, bits in lm.put_spans(answers, spans).items():
        (passage, words), at = spans[number], lines[number].at or 0
        lm.put_word(answers, number, passage.words[at], bits[at - words.start], fits[number])
        if len(words) > 1:
            answers.flag(number, "ok", f"`surprisal` is that of all {len(words)} words")


def _read(
    passages: PassageReader, reader: WordReader, fields: Fields, kb: KnowledgeBase
) -> list[Line]:
    """A line for each word of a row, or one for its target."""
    items = read_items(kb.language, fields, range(len(fields["sentence"])))
    spans = {r: () if i.fault else i.target or i.passage.own for r, i in items.items()}
    check_limit("max_steps", sum(map(len, spans.values())))
    points = list(dict.fromkeys((items[r].passage, at) for r, span in spans.items() for at in span))
    readings = dict(zip(points, passages.read(points, checks=True), strict=True))
    lines = []
    for row, item in items.items():
        own = [(at, readings[item.passage, at]) for at in spans[row]]
        if not own:
            lines.append(Line(row, item, None, Reading()))
        for at, reading in [head_of(own)] if item.target and own else own:
            name = "context"
            try:
                reading = with_context(reader, reading, fields["context"][row])
                name = "read_as"
                word = item.passage.words[at]
                reading = overrule(reader, reading, word, fields[name][row], bool(item.target))
            except GekError as error:
                raise CellError(row, name, str(error)) from None
            lines.append(Line(row, item, at, reading))
    return lines


def _openings(passages: PassageReader, lines: list[Line]) -> Iterator[tuple[int, Reading]]:
    """The lines whose word opens a role for the noun to come."""
    points = {
        n: (one.item.passage, one.at)
        for n, one in enumerate(lines)
        if one.at is not None and not one.reading.role
    }
    opened = passages.read_openings(list(points.values()))
    return ((number, reading) for number, reading in zip(points, opened, strict=True) if reading)


def _describe(kb: KnowledgeBase, answers: Answers, number: int, line: Line) -> None:
    _, item, at, reading = line
    if at is None:
        return answers.flag(number, *item.fault or ("no_event", "there is no word"))
    passage, word, code = item.passage, reading.word, kb.language.code
    text, position = bare(passage.words[at]), at - passage.start
    event = in_order([*reading.others, Participant(at, word, reading.role)])
    values = {
        "position": position + 1,
        "word": passage.words[at],
        "region": passage.regions[position] if passage.regions else None,
        "length": len(text),
        "zipf": zipf(text, code),
        "lemma": word.lemma,
        "freq": word.tokens,
        "role": reading.role and reading.role.name,
        "event": {one.role.name: one.word.lemma for one in event if one.role and one.word.lemma}
        if reading.role
        else None,
    }
    for name, value in values.items():
        answers.columns[name][number] = value
    for flag in (*reading.flags, *item.flags):
        answers.flag(number, *flag)
    if word.status != "ok":
        answers.flag(
            number, "no_event" if word.is_absent else word.status, *filter(None, [word.note])
        )
    if item.target and len(item.target) > 1:
        answers.flag(number, "ok", f"these are the numbers of {text!r} alone")
    return None


def _put_distribution(
    scorer: Scorer,
    answers: Answers,
    situation: Situation,
    numbers: list[int],
    lines: list[Line],
    log_probabilities: Floats,
    top: int,
) -> None:
    kb, pos = scorer.kb, situation.pos
    first, lemmas = kb.lexicon.span(pos).start, kb.lexicon.lemmas
    expected = None
    if top:
        least = np.partition(log_probabilities, -min(top, len(log_probabilities)))[-top:].min()
        best = np.flatnonzero(log_probabilities >= least)
        chances = np.exp(log_probabilities[best])
        expected = [
            {"lemma": lemmas[first + best[i]], "probability": chances.item(i)}
            for i in ranked(0 * best, chances, best)[:top].tolist()
        ]
    for number in numbers:
        answers.columns["expected"][number], reading = expected, lines[number].reading
        if not (reading.role and reading.word.lemma):
            continue
        if not scorer.can_fill(reading.role, reading.word.lexeme):
            answers.flag(
                number, "no_evidence", f"{reading.word.lemma!r} is in no event with another word"
            )
            continue
        own, base = (
            a.item(reading.word.lexeme - first)
            for a in (log_probabilities, kb.derived(log_base, pos))
        )
        answers.columns["event_fit"][number] = prediction.bits(own - base)
        answers.columns["event_surprisal"][number] = prediction.bits(-own)
        if "explain" in answers.columns:
            answers.columns["explain"][number] = {
                "cues": [lemmas[cue] for cue in (*situation.cues, *situation.modifiers)],
                "base_rate": float(np.exp(base)),
                "prototypes": [
                    scorer.explain_evidence(*anchor, reading.word.lexeme)
                    for anchor in situation.anchors
                ],
            }


def _put_relatedness(kb: KnowledgeBase, answers: Answers, lines: list[Line]) -> None:
    """The mean over the scene space and any imported one, where they know the words."""
    spaces = [kb.dense(name) for name in ("scene", "imported") if name in kb.version.spaces]
    if not spaces:
        answers.notices.append(
            f"`relatedness` needs vectors. Run: gek train --kb {kb.version.name}"
        )
    for number, (*_, reading) in enumerate(lines):
        if reading.word.lemma and reading.earlier:
            earlier = reading.earlier[-_WINDOW:]
            cosines = (prediction.relatedness(one, reading.word.lexeme, earlier) for one in spaces)
            if known := [cosine for cosine in cosines if cosine == cosine]:
                answers.columns["relatedness"][number] = sum(known) / len(known)
