"""The words that may be proposed, and which of them are matched with which."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gek.design.seeds import SEEDS, Seeds
from gek.design.word_kinds import noun_kinds
from gek.lm.frames import inflected
from gek.model.arrays import Floats, Ints
from gek.model.roles import DOBJ, HEAD, NSUBJ, PREP, Role
from gek.stimuli.frequency import has_list, zipf
from gek.store.knowledge import KnowledgeBase
from gek.store.lexicon import CLASS_OF, NO_LEXEME

CONCRETE = ("thing", "animal", "building", "work")
#: A word is everyday from this Zipf frequency on. A verb above the second is a light verb.
_EVERYDAY, _LIGHT = {"n": 3.0, "v": 2.5}, 5.3
_SHORTEST, _SURE, _ENOUGH_LISTED = 3, 0.2, 50


class Matching(NamedTuple):
    #: For every lexeme; NaN where it has none.
    values: Floats
    tolerance: float


def shown(kb: KnowledgeBase, lexeme: int) -> str:
    """The word as it stands in an item: an English verb is in the past tense."""
    lemma = kb.lexicon.lemmas[lexeme].replace("_", " ")
    is_inflected = kb.language.code == "en" and lexeme in kb.lexicon.span("v")
    return inflected(lemma, "VBD") if is_inflected else lemma


def _lexical(kb: KnowledgeBase) -> tuple[Floats, Floats, np.ndarray]:
    """Each noun's and verb's Zipf frequency and length, and whether it is an everyday word.

    That is one that readers take for this word, and not for a name, another class or a plural's stem.
    """
    lexicon, code = kb.lexicon, kb.language.code
    zipfs, lengths = np.full((2, len(lexicon.lemmas)), np.nan)
    is_everyday = np.zeros(len(zipfs), bool)
    offensive = set(SEEDS.get(code, Seeds({})).offensive.split())
    own = np.log10(np.maximum(lexicon.tokens, 1) / kb.version.sizes["tokens"]) + 9
    for pos, least in _EVERYDAY.items():
        for lexeme in lexicon.span(pos):
            lemma = lexicon.lemmas[lexeme]
            if (
                own[lexeme] < 2
                or len(lemma) < _SHORTEST
                or not lemma.isalpha()
                or lemma in offensive
            ):
                continue
            form = shown(kb, lexeme)
            zipfs[lexeme] = (zipf(form, code) or 0) if has_list(code) else own[lexeme]
            lengths[lexeme] = len(form)
            if zipfs[lexeme] >= least:
                tokens = sum(one.tokens for one in lexicon.analyses(form) if one.lexeme == lexeme)
                is_own = (
                    lexicon.share(form, CLASS_OF[pos]) > 0.6
                    and tokens > 0.3 * lexicon.tokens[lexeme]
                )
                is_everyday[lexeme] = is_own if pos == "n" else tokens > 0
    return zipfs, lengths, is_everyday


class Vocabulary:
    def __init__(
        self,
        kb: KnowledgeBase,
        min_freq: int,
        tolerances: tuple[float, float],
        norms: Mapping[str, Matching],
    ) -> None:
        """`tolerances` are those of Zipf frequency and of length."""
        self.kb, self.kinds, self.min_freq = kb, kb.derived(noun_kinds), min_freq
        self._of_kind: dict[tuple[str, ...], Ints] = {}
        self.seeds = SEEDS.get(kb.language.code, Seeds({}))
        *lexical, is_everyday = kb.derived(_lexical)
        own = map(Matching, lexical, tolerances, strict=True)
        self.matchings = dict(zip(("zipf", "length"), own, strict=True)) | dict(norms)
        self.is_plain = is_everyday & (kb.lexicon.tokens >= min_freq) & (self.kinds.margin >= _SURE)
        #: Whether a word can be a target.
        self.is_usable = self.is_plain & np.isfinite(
            [m.values for m in self.matchings.values()]
        ).all(axis=0)

    def matched(self, words: Ints, others: Ints) -> np.ndarray:
        """For each word (rows) and each other word."""
        gaps = (
            abs(values[words, None] - values[others]) <= tolerance + 1e-9
            for values, tolerance in self.matchings.values()
        )
        return np.asarray(np.all([words[:, None] != others, *gaps], axis=0))

    def of_kind(self, *kinds: str) -> Ints:
        """Plain nouns; all of them where kinds are not known."""
        if kinds not in self._of_kind:
            span = self.kb.lexicon.span("n")
            words = span.start + np.flatnonzero(self.is_plain[span.start : span.stop])
            self._of_kind[kinds] = words[np.isin(self.kinds.kind[words], (*kinds, ""))]
        return self._of_kind[kinds]

    def verbs(self, lemmas: str) -> Ints:
        found = (self.kb.lexicon.find(lemma, "v") for lemma in lemmas.split())
        return np.array([verb for verb in found if verb != NO_LEXEME], np.int64)

    @cached_property
    def workers(self) -> Ints:
        """People whose name tells what they do."""
        found = [
            self.kb.lexicon.find(noun, "n") for noun in self.seeds.kinds.get("worker", "").split()
        ]
        listed = np.array(
            [w for w in found if w != NO_LEXEME and self.kb.lexicon.tokens[w] >= self.min_freq],
            np.int64,
        )
        return listed if len(listed) >= _ENOUGH_LISTED else self.of_kind("worker")

    def attested(self, anchor_role: Role, role: Role, anchor: int, most: int) -> Ints:
        """The most salient plain fillers that the corpus has more than once, or once if few are."""
        slots = self.kb.slots(anchor_role, role)
        cells = slots.top(anchor, len(self.is_plain))
        fillers, counts = slots.filler[cells], slots.count[cells]
        is_plain = self.is_plain[fillers] & (self.kinds.kind[fillers] != "measure")
        is_repeated = is_plain & ((counts > 1) | self.kinds.is_listed[fillers])
        return np.asarray(
            fillers[is_repeated if is_repeated.sum() >= 30 else is_plain][:most], np.int64
        )

    def _share(self, role: Role, is_wanted: np.ndarray | None = None) -> Floats:
        """For each lexeme: its instances with a filler in this role, or with a wanted one, per token."""
        slots, tokens = self.kb.slots(HEAD, role), self.kb.lexicon.tokens
        anchors = np.arange(len(slots.start) - 1).repeat(np.diff(slots.start))
        counts = slots.count if is_wanted is None else slots.count * is_wanted[slots.filler]
        return np.asarray(np.bincount(anchors, counts, len(tokens)) / np.maximum(tokens, 1))

    @cached_property
    def is_transitive(self) -> np.ndarray:
        return self._share(DOBJ) > 0.25

    @cached_property
    def is_done_by_people(self) -> np.ndarray:
        is_person = np.isin(self.kinds.group, ("person", ""))
        return self._share(NSUBJ, is_person) >= 0.1 * self._share(NSUBJ)

    @cached_property
    def action_verbs(self) -> Ints:
        """Those for what people do to things, which need no more than an object."""
        listed = self.verbs(self.seeds.actions)
        if len(listed := listed[self.kb.lexicon.tokens[listed] >= self.min_freq]) >= _ENOUGH_LISTED:
            return listed
        group = self.kinds.group
        on_things = self._share(DOBJ, np.isin(group, (*CONCRETE, ""))) >= 0.45 * self._share(DOBJ)
        by_people = self.is_done_by_people
        is_complete = self._share(PREP) < 0.55
        is_full = self.matchings["zipf"].values < _LIGHT
        return np.flatnonzero(
            self.is_plain & self.is_transitive & on_things & by_people & is_complete & is_full
        )
