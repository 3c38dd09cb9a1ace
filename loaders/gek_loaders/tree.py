"""The dependency trees of a chunk, as arrays with one row per token."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum, auto

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from gek_loaders.languages import Language
from gek_loaders.lines import Ints, Mask, places
from gek_loaders.words import Words


class Rel(IntEnum):
    """The relations that matter to events. Every scheme's labels map onto these."""

    OTHER = 0
    SUBJ = auto()
    SUBJ_PASS = auto()
    #: A clause or an expletive: it fills no role, but the verb does not lack a subject.
    SUBJ_EMPTY = auto()
    OBJ = auto()
    IOBJ = auto()
    OBL = auto()
    AGENT = auto()
    CASE = auto()
    XCOMP = auto()
    CONJ = auto()
    #: A verb that modifies a noun: a participle or an infinitive, and a relative clause.
    ACL = auto()
    RELCL = auto()
    ADVCL = auto()
    CLAUSE = auto()
    AUX = auto()
    AUX_PASS = auto()
    COP = auto()
    MARK = auto()
    INFINITIVE_MARKER = auto()
    PARTICLE = auto()
    # The rest are not UD's shape. Only rewrites read them.
    PREP_OBJECT = auto()
    VERB_CHAIN = auto()
    PREDICATE = auto()
    COORDINATOR = auto()
    DATIVE_OR_OBL = auto()


@dataclass
class Trees:
    """The last row is no token: it is the head of every root, and the answer "none"."""

    head: Ints
    rel: NDArray[np.uint8]
    word: Ints
    word_class: NDArray[np.uint8]
    traits: NDArray[np.uint16]
    words: Words
    language: Language

    @property
    def none(self) -> int:
        return len(self.head) - 1

    def where(self, *rels: Rel) -> Ints:
        """The tokens that bear one of these relations, from left to right."""
        return places(among(self.rel, *rels))

    def leftmost(self, tokens: Ints) -> Ints:
        """For every token, its leftmost dependent among `tokens`, or none."""
        child = np.full(len(self.head), self.none)
        np.minimum.at(child, self.head[tokens], tokens)
        child[self.none] = self.none
        return child

    def governs(self, tokens: Ints) -> Mask:
        """For every token, whether it is the head of one of `tokens`."""
        result = np.zeros(len(self.head), np.bool_)
        result[self.head[tokens]] = True
        result[self.none] = False
        return result

    def has(self, *rels: Rel) -> Mask:
        return self.governs(self.where(*rels))

    def is_a(self, tokens: Ints, *classes: int) -> Mask:
        return among(self.word_class[tokens], *classes)

    def shows(self, tokens: Ints, traits: int) -> Mask:
        return self.traits[tokens] & np.uint16(traits) > 0

    def showing(self, traits: int) -> Ints:
        return places(self.traits & np.uint16(traits) > 0)

    def respell(self, tokens: Ints, *spellings: pa.Array) -> None:
        """Makes a new word of each token, with its written form, form, lemma and key."""
        words = self.words
        self.word[tokens] = len(words.form) + np.arange(len(tokens))
        words.written, words.form, words.lemma, words.key = (
            pa.concat_arrays(both) for both in zip(words.spellings, spellings, strict=True)
        )

    def lemma_in(self, tokens: Ints, lemmas: Iterable[str | None]) -> Mask:
        is_token: Mask = tokens != self.none
        return is_token & self.words.lemma_in(lemmas, self.word[tokens])


def among(values: NDArray[np.uint8], *wanted: int) -> Mask:
    result: Mask = values == np.uint8(wanted[0])
    for value in wanted[1:]:
        result |= values == np.uint8(value)
    return result


def follow(link: Ints) -> Ints:
    """Where each chain of links ends. A token that links to itself is an end."""
    moving = places(link.take(link) != link)
    while len(moving):
        link[moving] = link[link[moving]]
        moving = moving[link[link[moving]] != link[moving]]
    return link
