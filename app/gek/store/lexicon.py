"""A version's lexemes and forms, for look-up by spelling."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gek.model.arrays import Ints
from gek.store.database import Database
from gek_loaders.tags import POS

NO_LEXEME = -1
#: In the order of lexemes. Adjectives and adverbs are lexemes only where there is a window space.
CLASS_OF = {pos: word_class.name.lower() for word_class, pos in POS.items()}
#: Those classes as letters, and the two that take part in events.
ANY_CLASS, EVENT_CLASSES = "".join(CLASS_OF), "nv"
_FORMS_PER_PAGE = 64
_CLASSES = (*CLASS_OF.values(), "name", "pronoun", "auxiliary", "other")


class Analysis(NamedTuple):
    """How many of a form's tokens the corpus reads in one way."""

    word_class: str
    lexeme: int
    tokens: int


@dataclass(frozen=True, eq=False)
class Lexicon:
    #: Lemmas and distinct forms, as lines of UTF-8.
    lemma_text: NDArray[np.uint8]
    form_text: NDArray[np.uint8]
    #: Forms are read a page at a time: where each page starts in that text, and its first form.
    page_start: Ints
    page_text: NDArray[np.uint8]
    #: Where each class of CLASS_OF starts among the lexemes, and where the last ends.
    class_start: Ints
    tokens: Ints
    #: f(w)
    instances: Ints
    #: The analyses of form i are rows `form_start[i]` to `form_start[i + 1]`, commonest first.
    form_start: Ints
    analysis_rows: Ints

    @cached_property
    def lemmas(self) -> list[str]:
        return _texts(self.lemma_text)

    @cached_property
    def _first_forms(self) -> list[str]:
        return _texts(self.page_text)

    @cached_property
    def _page(self) -> Callable[[int], list[str]]:
        text, start = self.form_text, self.page_start
        return cache(lambda page: _texts(text[start[page] : start[page + 1]]))

    @cached_property
    def _spans(self) -> dict[str, range]:
        starts = self.class_start.tolist()
        return dict(zip(CLASS_OF, map(range, starts[:-1], starts[1:], strict=True), strict=True))

    def span(self, pos: str) -> range:
        """The lexemes of one class, which are in the order of their lemmas."""
        return self._spans[pos]

    def pos(self, lexeme: int) -> str:
        return next(pos for pos, span in self._spans.items() if lexeme < span.stop)

    def name(self, lexeme: int) -> str:
        """The lemma with its class, such as `book-n`."""
        return f"{self.lemmas[lexeme]}-{self.pos(lexeme)}"

    def record(self, lexeme: int) -> dict[str, Any]:
        return {
            "lexeme": self.name(lexeme),
            "lemma": self.lemmas[lexeme],
            "pos": self.pos(lexeme),
            "freq": self.tokens.item(lexeme),
        }

    def starting_with(self, prefix: str, pos: str) -> range:
        span = self.span(pos)
        start = bisect_left(self.lemmas, prefix, span.start, span.stop)
        return range(start, bisect_left(self.lemmas, prefix + "\U0010ffff", start, span.stop))

    def find(self, lemma: str, pos: str) -> int:
        """The lexeme with this lemma, or NO_LEXEME."""
        span = self.span(pos)
        at = bisect_left(self.lemmas, lemma, span.start, span.stop)
        return at if at < span.stop and self.lemmas[at] == lemma else NO_LEXEME

    def analyses(self, form: str) -> list[Analysis]:
        page = max(bisect_right(self._first_forms, form) - 1, 0)
        at = bisect_left(forms := self._page(page), form)
        if at == len(forms) or forms[at] != form:
            return []
        at += page * _FORMS_PER_PAGE
        rows = self.analysis_rows[self.form_start[at] : self.form_start[at + 1]].tolist()
        return [Analysis(_CLASSES[word_class], lexeme, n) for word_class, lexeme, n in rows]

    def share(self, form: str, *classes: str) -> float:
        """How much of a form's tokens the corpus reads in these classes; 0 if it has none."""
        analyses = self.analyses(form)
        tokens = sum(one.tokens for one in analyses if one.word_class in classes)
        return tokens / sum(one.tokens for one in analyses) if tokens else 0


def _texts(lines: NDArray[np.uint8]) -> list[str]:
    return lines.tobytes().decode().split("\n")[:-1]


def _lines(texts: list[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join([*texts, ""]).encode(), np.uint8)


def read_lexicon(database: Database, schema: str) -> Lexicon:
    rows = database.read(f"SELECT lemma, pos, tokens, instances FROM {schema}.lexemes ORDER BY id")
    numbers = np.array([row[2:] for row in rows], np.int64).reshape(-1, 2)
    # One value for each column, in the same order: a row apiece would take ten times as long.
    text, packed = database.read(
        f"""SELECT string_agg(form, chr(10)), string_agg(
            int8send(coalesce(array_position(%s, word_class), {len(_CLASSES)}) - 1)
            || int8send(coalesce(lexeme, {NO_LEXEME})) || int8send(count), ''
        ) FROM (SELECT * FROM {schema}.forms ORDER BY form COLLATE "C", count DESC, lexeme) AS f""",
        [list(_CLASSES)],
    )[0]
    forms = np.array(text.split("\n"), object)
    starts = np.flatnonzero(np.append(True, forms[1:] != forms[:-1]))
    form_text = _lines(forms[starts].tolist())
    line_starts = np.append(0, np.flatnonzero(form_text == ord("\n")) + 1)
    return Lexicon(
        lemma_text=_lines([row[0] for row in rows]),
        form_text=form_text,
        page_start=np.append(line_starts[:-1:_FORMS_PER_PAGE], len(form_text)),
        page_text=_lines(forms[starts[::_FORMS_PER_PAGE]].tolist()),
        class_start=np.cumsum([0, *(sum(row[1] == pos for row in rows) for pos in CLASS_OF)]),
        tokens=numbers[:, 0].copy(),
        instances=numbers[:, 1].copy(),
        form_start=np.append(starts, len(forms)),
        analysis_rows=np.frombuffer(packed, ">i8").astype(np.int64).reshape(-1, 3),
    )
