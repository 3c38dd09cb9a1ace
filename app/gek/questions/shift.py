"""What a derivation does to a word's norm scores, beside what frequency alone would do."""

import numpy as np

from gek.affect.affixes import affix_pairs
from gek.affect.rating import Rater, largest, read_words
from gek.model.arrays import Floats, Ints
from gek.model.vectors import Space
from gek.requests.answers import Answers, Fields
from gek.requests.questions import Shift
from gek.stimuli.words import Word, WordReader, lexemes_of
from gek.store.knowledge import KnowledgeBase
from gek.store.lexicon import ANY_CLASS, NO_LEXEME, Lexicon
from gek_loaders.languages import fold
from gek_loaders.tags import pos_named

__all__ = ["affix_pairs", "shift"]

#: A word's controls are the so many of its class that are nearest to it in frequency.
_CONTROLS = 50
#: A class in which a word is so many times rarer than in its commonest is a tagger's slip.
_SLIP = 20


def shift(kb: KnowledgeBase, fields: Fields, asked: Shift) -> Answers:
    rater, reader = Rater(kb, asked), WordReader(kb, asked.input)
    derived = read_words(reader, fields, "derived", asked)
    bases = [
        _base(reader, base, text, word, pos_named(tag.strip() or asked.pos or ""))
        for base, text, word, tag in zip(
            fields["base"], fields["derived"], derived, fields["pos"], strict=True
        )
    ]
    endings: tuple[str, ...] = ("_shift", "_base", "_derived", "_l1_shift", "_control_shift")
    endings += ("_coverage", "_base_coverage", "_derived_coverage")
    answers = rater.answers(len(bases), endings, "gained", "lost")
    rater.add_words(answers, "base", bases)
    rater.add_words(answers, "derived", derived)
    rows = answers.scorable()
    pairs = np.column_stack([lexemes_of(bases), lexemes_of(derived)])[rows]
    controls, shifts = _controls(kb.lexicon, pairs), {}
    before, after = (rater.checked_scores(answers, rows, words) for words in pairs.T)
    for norm, unrelated in rater.scores(controls[controls >= 0]).items():
        base, new, others = before[norm], after[norm], np.full(controls.shape, np.nan)
        others[controls >= 0] = unrelated.score
        means = np.ma.masked_invalid(others).mean(axis=2).filled(np.nan)
        shifts[norm], control = new.score - base.score, means[:, 1] - means[:, 0]
        columns = (shifts[norm], base.score, new.score, new.l1 - base.l1, control)
        coverages = (np.minimum(base.coverage, new.coverage), base.coverage, new.coverage)
        for ending, values in zip(endings, (*columns, *coverages), strict=True):
            answers.put(norm + ending, rows, values)
        answers.notices += _against_controls(norm, shifts[norm], control)
    rater.flag_gaps(answers, rows, shifts)
    for row, pair in zip(rows, pairs.tolist(), strict=True):
        contexts, changes = _context_changes(rater.space, *pair)
        for name, sign in (("gained", 1), ("lost", -1)):
            names = (kb.lexicon.name(contexts.item(i)) for i in largest(sign * changes))
            answers.columns[name][row] = ", ".join(names) or None
        if asked.explain:
            both = zip(("base", "derived"), map(rater.explain, pair), strict=True)
            answers.columns["explain"][row] = dict(both)
    return answers


def _base(reader: WordReader, text: str, derived_text: str, derived: Word, pos: str | None) -> Word:
    """A prefix keeps the word class (`essen`, not `Essen`). A suffix may change it: teach, teacher."""
    pos = reader.lexicon.pos(derived.lexeme) if derived.lemma else pos
    if pos and fold(derived_text).strip().endswith(fold(text).strip()):
        return reader.read(text, pos)
    commonest, alike = reader.read_any(text, ANY_CLASS), reader.read(text, pos) if pos else None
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


def _context_changes(space: Space, base: int, derived: int) -> tuple[Ints, Floats]:
    """Each context of either word, and its share of the derived word's mass less the base's."""
    (old, before), (new, after) = space.vector(base), space.vector(derived)
    contexts, which = np.unique(np.append(old, new), return_inverse=True)
    shares = np.append(-before / before.sum(), after / after.sum())
    return contexts, np.bincount(which, shares).astype(np.float64)


def _controls(lexicon: Lexicon, pairs: Ints) -> Ints:
    """For each word of each pair, the words of its class that are nearest in frequency."""
    width = np.arange(_CONTROLS + 2)
    found = np.full((*pairs.shape, len(width)), NO_LEXEME)
    for span in map(lexicon.span, ANY_CLASS):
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
