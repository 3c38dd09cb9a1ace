"""From tokens to words: surprisal and entropy in bits."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gek.lm.causal import CausalModel
from gek.lm.tokens import Query, predictions
from gek.model.arrays import Floats
from gek_loaders.text import is_enclitic

_CORE = re.compile(r"[^\W_](.*[^\W_])?")
_OPENS, _CLOSES = ("(", "[", "\u201c", "\u2018", "\u201e", "$"), ("%", "\u2019")


class Stretch(NamedTuple):
    """Some words of a text. A word is what stands between spaces."""

    words: Sequence[str]
    asked: range


class Surprisals(NamedTuple):
    """In bits, for each word that was asked about."""

    surprisal: Floats
    #: That of the punctuation before and after it.
    punctuation: Floats
    #: That of the next token, before the word's first.
    entropy: Floats
    #: Whether the model's window holds all the text before it.
    is_whole: np.ndarray


def as_written(words: Sequence[str]) -> tuple[str, list[int]]:
    """The text with its detached punctuation put back, and where each word begins.

    >>> as_written('She said , " it is n\\'t ( yet ) . "'.split())[0]
    'She said, "it isn\\'t (yet)."'
    """
    parts, starts, size, is_glued, n_quotes = [], [], 0, True, 0
    for word in words:
        n_quotes += word.count('"')
        is_open = n_quotes % 2 == 1
        is_glued |= is_enclitic(word) or word in _CLOSES or (word == '"' and not is_open)
        parts.append(" " * (not is_glued) + word)
        starts.append(size + (not is_glued))
        size, is_glued = size + len(parts[-1]), word in _OPENS or (word == '"' and is_open)
    return "".join(parts), starts


def surprisals(model: CausalModel, stretches: Sequence[Stretch]) -> list[Surprisals]:
    """A word's surprisal is the sum over its tokens.

    Where tokens begin with their space, the chance of a space is moved from the word after it to
    the word before (Pimentel and Meister 2024), as minicons' `bow_correction` does.
    """
    spelt = [
        [unicodedata.normalize("NFC", word) for word in words[: asked.stop + 1]]
        for words, asked in stretches
    ]
    written = list(map(as_written, spelt))
    encoded = model.tokenize([text for text, _ in written]) if written else []
    layouts, queries = [], []
    for words, (_, asked), (text, starts), (tokens, spans) in zip(
        spelt, stretches, written, encoded, strict=True
    ):
        owner, is_core = _owners(words, text, starts, spans)
        first, end = owner.searchsorted([asked.start, asked.stop]).tolist()
        following = (*tokens[first:end], 0)  # One more, for the chance of a space after the last.
        queries.append(Query((model.start, *tokens[:end]), following))
        is_cut = [
            0 < at == len(tokens) or (at > 0 and tokens[at] in model.word_starts)
            for at in range(first, end + 1)
        ]
        layouts.append(
            (owner[first:end] - asked.start, is_core[first:end], np.array(is_cut), first)
        )
    return [
        _by_word(model, values / np.log(2), len(asked), *layout)
        for values, (_, asked), layout in zip(
            predictions(model, queries), stretches, layouts, strict=True
        )
    ]


def _owners(
    words: Sequence[str], text: str, starts: list[int], spans: list[tuple[int, int]]
) -> tuple[np.ndarray, np.ndarray]:
    """Each token's word, and whether it is more than that word's punctuation.

    A token that is a space alone goes with what follows it.
    """
    low = np.array([start + (text[start : start + 1] == " ") for start, _ in spans], np.int64)
    high = np.maximum([end for _, end in spans], low + 1)
    owner = np.searchsorted(starts, low, "right") - 1
    found = ((_CORE.search(word), word) for word in words)
    cores = np.array([core.span() if core else (0, len(word)) for core, word in found])
    begin, end = (cores + np.array(starts)[:, None])[owner].T
    return owner, (low < end) & (high > begin)


def _by_word(
    model: CausalModel,
    values: Floats,
    n_words: int,
    owner: np.ndarray,
    is_core: np.ndarray,
    is_cut: np.ndarray,
    first: int,
) -> Surprisals:
    own, boundary, entropy = values
    space = np.where(is_cut & bool(model.word_starts), boundary, 0)
    bits = -(own[:-1] + space[1:] - space[:-1])
    inner, outer = (
        np.bincount(owner, bits * kind, n_words).astype(float) for kind in (is_core, ~is_core)
    )
    before, depth = np.full(n_words, np.nan), np.zeros(n_words)
    at = np.flatnonzero(is_core)[::-1]
    before[owner[at]], depth[owner] = entropy[at], first + 1 + np.arange(len(owner))
    return Surprisals(
        np.where(np.isnan(before), np.nan, inner), outer, before, depth < model.window
    )


def log_probabilities(model: CausalModel, pairs: Sequence[tuple[str, str]]) -> Floats:
    """In nats: that each first text goes on with a space and the second."""
    distinct = list(dict.fromkeys(pairs))
    encoded = model.tokenize([" ".join(pair) for pair in distinct]) if pairs else []
    queries = []
    for (start, _), (tokens, spans) in zip(distinct, encoded, strict=True):
        first = sum(end <= len(start) for _, end in spans)
        queries.append(Query((model.start, *tokens[:-1]), tuple(tokens[first:])))
    totals = {
        pair: one[0].sum() for pair, one in zip(distinct, predictions(model, queries), strict=True)
    }
    return np.array([totals[pair] for pair in pairs])
