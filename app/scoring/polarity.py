"""Words scored by the norms of their contexts, and the shift that a derivation makes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from app.errors import CellError, GekError
from app.model.arrays import Floats, Ints
from app.model.polarity import polarity as score_words
from app.model.polarity import pulls
from app.scoring.answers import Answers, Fields
from app.scoring.parameters import Norms, Shift
from app.scoring.words import Reader, Word, lexemes_of
from app.store import norms as norm_store
from app.store.knowledge import KnowledgeBase
from app.store.lexicon import NO_LEXEME
from loaders.languages import fold
from loaders.tags import pos_named

_CONTEXTS_SHOWN = 10
#: A word's controls are the so many of its class that are nearest to it in frequency.
_CONTROLS = 50
#: A class in which a word is so many times rarer than in its commonest is a tagger's slip.
_SLIP = 20


class Rater:
    """A window space with the norms of one request."""

    def __init__(self, kb: KnowledgeBase, asked: Norms) -> None:
        self.kb, self.asked, self.space = kb, asked, kb.window_space
        names = dict.fromkeys(name.strip() for text in asked.norms for name in text.split(","))
        self.lists = [norm_store.find(kb.database, name) for name in names]
        self.ratings: dict[str, Floats] = {}
        for one in self.lists:
            for norm, ratings in norm_store.ratings_of(
                kb.database, one.checksum, kb.lexicon
            ).items():
                self.ratings[f"{one.name}_{norm}" if norm in self.ratings else norm] = ratings

    def answers(self, n_rows: int, endings: Sequence[str], *others: str) -> Answers:
        names = [norm + ending for norm in self.ratings for ending in endings]
        if clash := {*self.ratings} & {"status", "note", "kb", "model", "k", "norms", "explain"}:
            raise GekError(f"A norm cannot be called `{clash.pop()}`. Load it under another name.")
        answers = Answers(n_rows, (*names, *others, *(("explain",) if self.asked.explain else ())))
        answers.columns["norms"] = [",".join(one.name for one in self.lists)] * n_rows
        answers.columns["norms_hash"] = [",".join(one.checksum for one in self.lists)] * n_rows
        return answers

    def add_words(self, answers: Answers, field: str, words: Sequence[Word]) -> None:
        answers.add_words(field, words)
        pos = self.kb.lexicon.pos
        answers.columns[f"{field}_pos"] = [word.lemma and pos(word.lexeme) for word in words]
        for row, word in enumerate(words):
            if word.status == "ok" and word.note:
                answers.flag(row, "ok", word.note)
            if word.tokens and word.tokens < self.asked.min_freq:
                answers.flag(row, "thin", f"{word.lemma!r} occurs only {word.tokens} times")

    def flag_gaps(self, answers: Answers, rows: list[int], scores: dict[str, Floats]) -> None:
        missing = np.isnan(list(scores.values()))
        for i in np.flatnonzero(missing.any(axis=0)).tolist():
            norms = ", ".join(norm for norm, gap in zip(scores, missing[:, i], strict=True) if gap)
            status = "no_evidence" if missing[:, i].all() else "thin"
            answers.flag(rows[i], status, f"no context is rated for {norms}")

    def explain(self, word: int) -> dict[str, Any]:
        """For each norm, the contexts that pull the score furthest from the norm's mean."""
        contexts, weights = self.space.vector(word)
        explained = {}
        for norm, ratings in self.ratings.items():
            is_rated = np.isfinite(ratings[contexts])
            rated, neutral = contexts[is_rated], float(np.nanmean(ratings)) if is_rated.any() else 0
            moves = pulls(weights[is_rated], ratings[rated], neutral)
            explained[norm] = {
                way: [
                    {
                        "context": self.kb.lexicon.name(c),
                        "rating": ratings.item(c),
                        "pull": moves.item(i),
                    }
                    for i in _largest(sign * moves)
                    for c in [rated.item(i)]
                ]
                for way, sign in (("up", 1), ("down", -1))
            }
        return explained

    def context_changes(self, base: int, derived: int) -> tuple[Ints, Floats]:
        """Each context of either word, and its share of the derived word's mass less the base's."""
        (old, before), (new, after) = self.space.vector(base), self.space.vector(derived)
        contexts, which = np.unique(np.append(old, new), return_inverse=True)
        shares = np.append(-before / before.sum(), after / after.sum())
        return contexts, np.bincount(which, shares).astype(np.float64)

    def controls(self, pairs: Ints) -> Ints:
        """For each word of each pair, the words of its class that are nearest in frequency."""
        lexicon, width = self.kb.lexicon, np.arange(_CONTROLS + 2)
        found = np.full((*pairs.shape, len(width)), NO_LEXEME)
        for span in map(lexicon.span, "nvar"):
            by_frequency = span.start + np.argsort(
                lexicon.tokens[span.start : span.stop], kind="stable"
            )
            is_here = (pairs >= span.start) & (pairs < span.stop)
            rank = np.argsort(by_frequency)[pairs[is_here] - span.start]
            # At either end of the list, fewer controls keep the match centred.
            reach = np.maximum(np.minimum(rank, len(span) - 1 - rank), 1)[:, None]
            near = rank[:, None] + width - len(width) // 2
            is_near = (near >= 0) & (near < len(span)) & (abs(near - rank[:, None]) <= reach)
            found[is_here] = np.where(is_near, by_frequency[near * is_near], NO_LEXEME)
        found[(found == pairs[:, :1, None]) | (found == pairs[:, 1:, None])] = NO_LEXEME
        return found


def _largest(values: Floats) -> list[int]:
    order = np.argsort(-values, kind="stable")[:_CONTEXTS_SHOWN]
    return order[values[order] > 0].tolist()  # type: ignore[no-any-return]


def _read(reader: Reader, fields: Fields, name: str, asked: Norms) -> list[Word]:
    words = []
    for row, (text, tag) in enumerate(zip(fields[name], fields["pos"], strict=True)):
        if (pos := pos_named(tag.strip() or asked.pos or "")) is None and tag.strip():
            raise CellError(row, "pos", f"Write {tag!r} as noun, verb, adjective or adverb.")
        words.append(reader.read(text, pos) if pos else reader.read_any(text, "nvar"))
    return words


def polarity(kb: KnowledgeBase, fields: Fields, asked: Norms) -> Answers:
    rater, words = Rater(kb, asked), _read(Reader(kb, asked), fields, "word", asked)
    answers = rater.answers(len(words), ("", "_coverage", "_l1"))
    rater.add_words(answers, "word", words)
    rows = list(filter(answers.is_scorable, range(len(words))))
    lexemes, scores = lexemes_of(words)[rows], {}
    for norm, ratings in rater.ratings.items():
        found = score_words(rater.space, lexemes, ratings)
        for ending, values in (("", found.score), ("_coverage", found.coverage), ("_l1", found.l1)):
            answers.put(norm + ending, rows, values)
        scores[norm] = found.score
    rater.flag_gaps(answers, rows, scores)
    if asked.explain:
        answers.put("explain", rows, [rater.explain(lexeme) for lexeme in lexemes.tolist()])
    return answers


def shift(kb: KnowledgeBase, fields: Fields, asked: Shift) -> Answers:
    rater, reader = Rater(kb, asked), Reader(kb, asked)
    derived = _read(reader, fields, "derived", asked)
    bases = [
        _base(reader, base, text, word, pos_named(tag.strip() or asked.pos or ""))
        for base, text, word, tag in zip(
            fields["base"], fields["derived"], derived, fields["pos"], strict=True
        )
    ]
    endings = ("_shift", "_base", "_derived", "_l1_shift", "_control_shift")
    answers = rater.answers(len(bases), endings, "gained", "lost")
    rater.add_words(answers, "base", bases)
    rater.add_words(answers, "derived", derived)
    rows = list(filter(answers.is_scorable, range(len(bases))))
    pairs = np.column_stack([lexemes_of(bases), lexemes_of(derived)])[rows]
    controls, shifts = rater.controls(pairs), {}
    for norm, ratings in rater.ratings.items():
        base, new = (score_words(rater.space, words, ratings) for words in pairs.T)
        others = np.full(controls.shape, np.nan)
        others[controls >= 0] = score_words(rater.space, controls[controls >= 0], ratings).score
        means = np.ma.masked_invalid(others).mean(axis=2).filled(np.nan)
        shifts[norm], control = new.score - base.score, means[:, 1] - means[:, 0]
        columns = (shifts[norm], base.score, new.score, new.l1 - base.l1, control)
        for ending, values in zip(endings, columns, strict=True):
            answers.put(norm + ending, rows, values)
        answers.notices += _against_controls(norm, shifts[norm], control)
    rater.flag_gaps(answers, rows, shifts)
    for row, pair in zip(rows, pairs.tolist(), strict=True):
        contexts, changes = rater.context_changes(*pair)
        for name, sign in (("gained", 1), ("lost", -1)):
            names = (kb.lexicon.name(contexts.item(i)) for i in _largest(sign * changes))
            answers.columns[name][row] = ", ".join(names) or None
        if asked.explain:
            both = zip(("base", "derived"), map(rater.explain, pair), strict=True)
            answers.columns["explain"][row] = dict(both)
    return answers


def _base(reader: Reader, text: str, derived_text: str, derived: Word, pos: str | None) -> Word:
    """A prefix keeps the word class (`essen`, not `Essen`). A suffix may change it: teach, teacher."""
    pos = reader.lexicon.pos(derived.lexeme) if derived.lemma else pos
    if pos and fold(derived_text).strip().endswith(fold(text).strip()):
        return reader.read(text, pos)
    commonest, alike = reader.read_any(text, "nvar"), reader.read(text, pos) if pos else None
    is_no_slip = alike and alike.tokens and _SLIP * alike.tokens >= (commonest.tokens or 0)
    return alike if alike and is_no_slip else commonest


def _against_controls(norm: str, shifts: Floats, controls: Floats) -> list[str]:
    known = np.isfinite(shifts + controls)
    if (n := int(known.sum())) < 2:
        return []
    excess = (shifts - controls)[known]
    return [
        f"{norm}: mean shift {shifts[known].mean():+.4f} over {n:,} pairs; unrelated pairs matched "
        f"on frequency {controls[known].mean():+.4f}; difference {excess.mean():+.4f} "
        f"(standard error {excess.std(ddof=1) / np.sqrt(n):.4f})"
    ]
