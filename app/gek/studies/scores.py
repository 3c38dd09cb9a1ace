"""A table's rows as predictors and controls, whether they hold targets, words, sentences or roles."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from gek.model.arrays import Floats, Ints
from gek.requests.answers import STATUSES, UNSCORED, Fields
from gek.requests.questions import Predictors, SemComp, ThematicFit
from gek.stimuli.frequency import zipf
from gek.stimuli.marks import bare, read_text
from gek.studies.stimuli import Columns, Stimuli, comparable
from gek.studies.targets import differing_words
from gek.tables.numbers import number

#: The fields that `predictors` reads.
OF_TEXTS = ("sentence", "target", "completion", "context", "read_as", *Predictors.labels)
_ENDS_SENTENCE = re.compile(r"[.!?]\W*$")


@dataclass
class Scores:
    """Every list and array has a value for each row of the table."""

    #: What one row stands for, in the words of the report.
    unit: str
    ours: Columns
    #: The higher, the more plausible. The first is the one that items are judged by.
    predictors: dict[str, Floats]
    #: Lengths and frequencies.
    lexical: dict[str, Floats]
    texts: Sequence[str]
    position: Floats | None = None
    #: The row of the next word of the text, or -1; only where the rows are running text.
    following: Ints | None = None
    notices: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if "plausibility" in self.ours:
            own = {name: floats(self.ours[name]) for name in ("plausibility", "lm_plausibility")}
            self.predictors = {"plausibility": own.pop("plausibility")} | self.predictors | own
        self.predictors = {n: v for n, v in self.predictors.items() if np.isfinite(v).any()}
        self.lexical = {n: v for n, v in self.lexical.items() if np.isfinite(v).any()}

    @cached_property
    def surprisal(self) -> dict[str, Floats]:
        values = floats(self.ours.get("surprisal", []))
        return {"surprisal": values} if np.isfinite(values).any() else {}


def floats(cells: Sequence[Any] | np.ndarray) -> Floats:
    return np.array(cells, np.float64)


def numbered(keys: Iterable[Hashable]) -> Ints:
    """Equal keys get equal numbers, in the order in which they first come."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)


def score(stimuli: Stimuli, fields: Fields, items: Sequence[str]) -> Scores:
    has = {name for name, cells in fields.items() if any(cells)}
    is_marked = any(read_text(text).marked for text in fields["sentence"] if "*" in text)
    if is_marked or has & {"target", "completion", "word"}:
        return _of_words(stimuli, fields)
    if has >= {"verb", "noun", "role"}:
        also = [name for name in ("subject", "object") if name in has]
        given = {name: fields[name] for name in ("noun", "role", "verb", *also)}
        ours = stimuli.ask(ThematicFit, also, **given)
        return _of_roles(stimuli, fields, ours, {"fit": comparable(ours, "fit")}, ["noun", "verb"])
    if has >= {"verb", "object"}:
        roles = ["subject", "verb", "object"]
        ours = stimuli.ask(SemComp, **{name: fields[name] for name in roles})
        weights = {"log_scw": -comparable(ours, "log_semcomp")}
        return _of_roles(stimuli, fields, ours, weights, roles)
    if "condition" in has and (positions := differing_words(fields["sentence"], items)):
        scores = _of_words(stimuli, {**fields, "target": positions})
        if 2 * sum(status in UNSCORED for status in scores.ours["status"]) < len(positions):
            scores.notices.append("the target is the word in which an item's conditions differ")
            return scores
    return _of_sentences(stimuli, fields)


def _of_roles(
    stimuli: Stimuli, fields: Fields, ours: Columns, predictors: dict[str, Floats], roles: list[str]
) -> Scores:
    lexical = {}
    for name in roles:
        words = [cell.strip() for cell in fields[name]]
        lexical[f"{name} length"] = floats([len(word) or None for word in words])
        lexical[f"{name} zipf"] = floats([zipf(word, stimuli.lang) for word in words])
    texts = [" ".join(words) for words in zip(*(fields[name] for name in roles), strict=True)]
    return Scores("event", ours, predictors, lexical, texts)


def _predictors(stimuli: Stimuli, fields: Fields) -> tuple[Columns, Sequence[int]]:
    given = {name: fields[name] for name in OF_TEXTS if any(fields[name])}
    scored = stimuli.score(Predictors, given, top=0)
    return {n: c for n, c in scored.ours.items() if n != "expected"}, scored.source_rows


def _numbers(ours: Columns, *names: str) -> dict[str, Floats]:
    return {name: floats(ours[name]) for name in names}


def _of_words(stimuli: Stimuli, fields: Fields) -> Scores:
    cells = zip(
        *(fields[name] for name in ("sentence", "target", "word", "completion")), strict=True
    )
    lacks = [bool(text and not any(rest) and not read_text(text).marked) for text, *rest in cells]
    targets = [
        "0" if is_lacking else one for one, is_lacking in zip(fields["target"], lacks, strict=True)
    ]
    ours = _predictors(stimuli, {**fields, "target": targets})[0]
    for row in np.flatnonzero(lacks).tolist():
        ours["note"][row] = "it has no target, though other rows have: mark one as *word*"
    is_by_word = not any(fields["sentence"])
    given = floats([number(cell) for cell in fields["position"]])
    texts = [text or word for text, word in zip(fields["sentence"], fields["word"], strict=True)]
    scores = Scores(
        "target",
        ours,
        _numbers(ours, "event_fit", "relatedness"),
        _numbers(ours, "length", "zipf"),
        texts,
        given if is_by_word and np.isfinite(given).all() else floats(ours["position"]),
    )
    if is_by_word:  # A region is read, and timed, as a whole.
        scores.lexical["length"] = floats(
            [sum(len(bare(w)) for w in text.split()) for text in texts]
        )
    following = _following(fields, ours["position"], is_by_word)
    if 2 * np.count_nonzero(following >= 0) >= len(following):
        scores.unit, scores.following = "word", following
    return scores


def _following(fields: Fields, positions: Sequence[int | None], is_by_word: bool) -> Ints:
    """Within one reader's reading of one text."""
    labels = zip(
        *(fields[n] for n in ("item", "condition", "participant", "sentence")), strict=True
    )
    texts: dict[Hashable, list[tuple[int, int]]] = defaultdict(list)
    for row, (key, at) in enumerate(zip(labels, positions, strict=True)):
        if at is not None:
            texts[key, key[0] or fields["sentence_number"][row]].append((at, row))
    following = np.full(len(positions), -1)
    for words in texts.values():
        if len({at for at, _ in words}) == len(words):
            words.sort()
        for (at, row), (later, other) in pairwise(words):
            reach = len(f"{fields['word'][row]} {fields['word'][other]}".split()) - 1
            if 0 < later - at <= (reach if is_by_word else 1):
                following[row] = other
    return following


def sentence_numbers(scores: Scores, items: Sequence[str]) -> Ints:
    """Which sentence each row belongs to. Readers of one sentence share its number."""
    if scores.following is None or " " in scores.texts[0].strip():
        return numbered(zip(items, scores.texts, strict=True))
    starts = [(item, at) for item, at in zip(items, scores.ours["position"], strict=True)]
    for row in np.argsort(floats(scores.ours["position"]), kind="stable").tolist():
        if scores.following[row] >= 0 and not _ENDS_SENTENCE.search(scores.texts[row]):
            starts[scores.following[row]] = starts[row]
    return numbered(starts)


def _of_sentences(stimuli: Stimuli, fields: Fields) -> Scores:
    """The mean over a sentence's words. Surprisal and length are sums."""
    by_word, rows = _predictors(stimuli, fields)
    parts = np.split(np.arange(len(rows)), np.flatnonzero(np.diff(rows)) + 1)
    has_event, ours = np.isfinite(floats(by_word["event_fit"])), Columns()
    for name in (
        "length",
        "zipf",
        "event_fit",
        "relatedness",
        "surprisal",
        "plausibility",
        "lm_plausibility",
    ):
        if name in by_word:
            values = floats(by_word[name])
            is_used = np.isfinite(values) & (has_event | ("plausibility" not in name))
            how = np.sum if name in ("length", "surprisal") else np.mean
            used = (values[part[is_used[part]]] for part in parts)
            ours[name] = [float(how(one)) if len(one) else None for one in used]
    ours["status"], ours["note"] = [], []
    for part in parts:
        flagged = [
            at for at in part.tolist() if by_word["status"][at] in ("unknown_word", "ambiguous")
        ]
        ours["status"].append(
            min(("no_event", *(by_word["status"][at] for at in flagged)), key=STATUSES.index)
            if not has_event[part].any()
            else "partial"
            if flagged
            else "ok"
        )
        ours["note"].append(
            "; ".join(filter(None, (by_word["note"][at] for at in flagged))) or None
        )
    for name in ("parser", "lm", "lm_revision", "kb", "kb_hash", "model", "k", "gek_version"):
        ours |= {name: [by_word[name][part[0]] for part in parts]} if name in by_word else {}
    notice = (
        "no target is marked, so each score is the mean over the sentence's words. To judge the "
        "critical word, mark it as *word* or name its column with `--column target=HEADER`"
    )
    predictors, lexical = (
        _numbers(ours, "event_fit", "relatedness"),
        _numbers(ours, "length", "zipf"),
    )
    return Scores("sentence", ours, predictors, lexical, fields["sentence"], notices=[notice])
