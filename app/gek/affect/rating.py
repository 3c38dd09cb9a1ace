"""Words scored by the norms of their contexts."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gek.errors import CellError, GekError
from gek.model.arrays import Floats, Ints
from gek.model.polarity import NormScores, polarity, pulls, rated_contexts
from gek.requests.answers import Answers, Fields
from gek.requests.parameters import WithNorms
from gek.stimuli.words import Word, WordReader
from gek.store import norms as norm_store
from gek.store.knowledge import KnowledgeBase
from gek.store.lexicon import ANY_CLASS
from gek_loaders.languages import language_of
from gek_loaders.tags import pos_named

_CONTEXTS_SHOWN = 10
#: A score is thin if it rests on fewer rated contexts, or on less of the word's PPMI mass.
_FEWEST_RATED, _LEAST_COVERAGE = 5, 0.03


def cited_norms(lists: Sequence[norm_store.NormList]) -> dict[str, str]:
    """What a result must name of its norm lists."""
    return {
        "norms": ",".join(one.name for one in lists),
        "norms_hash": ",".join(one.checksum for one in lists),
    }


def read_norms(
    kb: KnowledgeBase, texts: Sequence[str]
) -> tuple[list[norm_store.NormList], dict[str, Floats]]:
    """The lists that are named, and each of their norms for every lexeme."""
    names = dict.fromkeys(name.strip() for text in texts for name in text.split(","))
    lists, norms = [norm_store.find(kb.database, name) for name in names], dict[str, Floats]()
    for one in lists:
        if (lang := one.about["lang"]) not in (None, kb.language.code):
            raise GekError(
                f"The norm list {one.name} is in {language_of(lang).name}, but {kb.version} is in "
                f"{kb.language.name}. Pick other `--norms`, or if the list is in "
                f"{kb.language.name}, load it again: `gek norms load FILE --lang {kb.language.code}`."
            )
        for norm, ratings in norm_store.ratings_of(kb.database, one.checksum, kb.lexicon).items():
            norms[f"{one.name}_{norm}" if norm in norms else norm] = ratings
    return lists, norms


class Rater:
    """A window space with the norms of one request."""

    def __init__(self, kb: KnowledgeBase, asked: WithNorms) -> None:
        self.kb, self.asked, self.space = kb, asked, kb.window_space
        self.lists, self.ratings = read_norms(kb, asked.norms)
        self._columns = np.column_stack(list(self.ratings.values()))

    def answers(self, n_rows: int, endings: Sequence[str], *others: str) -> Answers:
        names = [norm + ending for norm in self.ratings for ending in endings]
        if clash := {*self.ratings} & {"status", "note", "kb", "model", "k", "norms", "explain"}:
            raise GekError(f"A norm cannot be called `{clash.pop()}`. Load it under another name.")
        kinds: dict[str, type] = {**dict.fromkeys(names, float), **dict.fromkeys(others, str)}
        answers = Answers(n_rows, kinds, self.asked.explain)
        for name, value in cited_norms(self.lists).items():
            answers.add(name, str, [value] * n_rows)
        return answers

    def add_words(self, answers: Answers, field: str, words: Sequence[Word]) -> None:
        answers.add_words(field, words)
        pos = self.kb.lexicon.pos
        answers.add(f"{field}_pos", str, [word.lemma and pos(word.lexeme) for word in words])
        for row, word in enumerate(words):
            if word.status == "ok" and word.note:
                answers.flag(row, "ok", word.note)
            if word.tokens and word.tokens < self.asked.min_freq:
                answers.flag(row, "thin", f"{word.lemma!r} occurs only {word.tokens} times")

    def scores(self, words: Ints) -> dict[str, NormScores]:
        return dict(zip(self.ratings, polarity(self.space, words, self._columns), strict=True))

    def checked_scores(
        self, answers: Answers, rows: list[int], words: Ints
    ) -> dict[str, NormScores]:
        """Also flags the rows whose score rests on next to nothing."""
        scores, counts = self.scores(words), rated_contexts(self.space, words, self._columns)
        for (norm, found), n_rated in zip(scores.items(), counts, strict=True):
            is_thin = (n_rated < _FEWEST_RATED) | (found.coverage < _LEAST_COVERAGE)
            for i in np.flatnonzero(is_thin & (n_rated > 0)).tolist():
                basis = f"{n_rated[i]:.0f} of the contexts of {self.kb.lexicon.lemmas[words[i]]!r}"
                answers.flag(
                    rows[i], "thin", f"{norm} rests on {basis}, or {found.coverage[i]:.1%}"
                )
        return scores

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
                    for i in largest(sign * moves)
                    for c in [rated.item(i)]
                ]
                for way, sign in (("up", 1), ("down", -1))
            }
        return explained


def largest(values: Floats) -> list[int]:
    order = np.argsort(-values, kind="stable")[:_CONTEXTS_SHOWN]
    return order[values[order] > 0].tolist()  # type: ignore[no-any-return]


def read_words(reader: WordReader, fields: Fields, name: str, asked: WithNorms) -> list[Word]:
    words = []
    for row, (text, tag) in enumerate(zip(fields[name], fields["pos"], strict=True)):
        if (pos := pos_named(tag.strip() or asked.pos or "")) is None and tag.strip():
            raise CellError(row, "pos", f"Write {tag!r} as noun, verb, adjective or adverb.")
        words.append(reader.read(text, pos) if pos else reader.read_any(text, ANY_CLASS))
    return words
