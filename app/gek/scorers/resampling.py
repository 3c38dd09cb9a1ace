"""The `paper` model's scores on resampled counts: vectors, prototypes and events all vary."""

import zlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gek.errors import GekError
from gek.model import composition, resampling
from gek.model.arrays import Floats, Ints, mixed, ranges
from gek.model.resampling import N_RESAMPLES
from gek.model.roles import HEAD, VECTOR_ROLES, Role
from gek.model.slots import Slots
from gek.model.vectors import Space, compiled_cosines, thematic_fit
from gek.scorers.composition import Composition
from gek.scorers.paper import PaperScorer
from gek.scorers.scorer import Scorer
from gek.settings import check_limit
from gek.store.knowledge import KnowledgeBase

#: A filler further down a slot than this many times k seldom rises into its prototype.
_CONTENDERS = 4
_ENOUGH_TO_COMPILE = 10


class Pairs(NamedTuple):
    """The arguments of `Scorer.fits`."""

    anchor_role: Role
    role: Role
    anchors: Ints
    words: Ints


@dataclass(frozen=True)
class CountedVectors:
    """Each lexeme's cells before they are weighed, laid out as in a `Space`."""

    start: Ints
    dimension: NDArray[np.int32]
    count: NDArray[np.int32]
    log_expected: NDArray[np.float32]
    order: NDArray[np.uint16]


class Cells:
    """Some cells of slot tables, and their LMI in each resample."""

    def __init__(self, count: np.ndarray, log_expected: np.ndarray, order: np.ndarray) -> None:
        seen = np.flatnonzero(np.bincount(count.ravel()))
        self._counts = resampling.quantiles(seen.astype(np.float64)).astype(np.float32).ravel()
        self._logs = np.log(np.maximum(self._counts, 1))
        self._first = seen.searchsorted(count) * N_RESAMPLES
        self._log_expected, self._order = log_expected.astype(np.float32), order.astype(np.intp)

    def lmi(self, quantile_of_order: NDArray[np.uint8]) -> NDArray[np.float32]:
        at = self._first + quantile_of_order.take(self._order)
        weights: NDArray[np.float32] = self._logs.take(at)
        weights -= self._log_expected
        weights *= self._counts.take(at)
        return np.maximum(weights, 0, out=weights)


def _keys(roles: Sequence[Role], lexemes: Sequence[Ints]) -> Ints:
    """The same number for the same participants, in any order and after any preposition."""
    names = (role.members[-1].partition(":")[0] for role in roles)
    each = (
        mixed(column << 32 | zlib.crc32(name.encode())) >> 4
        for name, column in zip(names, lexemes, strict=True)
    )
    return np.asarray(sum(each))


def _order(pairs: Pairs) -> NDArray[np.uint16]:
    keys = _keys([pairs.anchor_role, pairs.role], [pairs.anchors, pairs.words])
    return resampling.order_of(keys)


def _margins(kb: KnowledgeBase, anchor_role: Role, role: Role) -> tuple[Floats, Floats]:
    """By lexeme, two numbers whose product is a pair's count under independence."""
    slots, n_lexemes = kb.slots(anchor_role, role), len(kb.lexicon.tokens)
    rows = np.diff(np.append(0, slots.count.cumsum())[slots.start])
    columns = np.bincount(slots.filler, slots.count, n_lexemes).astype(np.float64)
    return rows / max(rows.sum(), 1), columns


def _expected(kb: KnowledgeBase, pairs: Pairs) -> Floats:
    rows, columns = kb.derived(_margins, pairs.anchor_role, pairs.role)
    return np.asarray(rows[pairs.anchors] * columns[pairs.words])


def _counted_vectors(kb: KnowledgeBase, pos: str) -> CountedVectors:
    parts, n_lexemes = [], len(kb.lexicon.tokens)
    for number, role in enumerate(VECTOR_ROLES):
        slots = kb.slots(HEAD, role)
        verbs = np.repeat(np.arange(n_lexemes), np.diff(slots.start))
        pairs = Pairs(HEAD, role, verbs, slots.filler)
        cells = (slots.count, np.log(_expected(kb, pairs)), _order(pairs))
        for side, (own_role, own, other) in enumerate(
            ((HEAD, verbs, slots.filler), (role, slots.filler, verbs))
        ):
            if own_role.pos == pos:
                parts.append((own, (2 * number + side) * n_lexemes + other, *cells))
    own, context, count, log_expected, order = map(np.concatenate, zip(*parts, strict=True))
    by_lexeme = np.argsort(own, kind="stable")
    return CountedVectors(
        np.append(0, np.bincount(own, minlength=n_lexemes).cumsum()),
        np.unique(context, return_inverse=True)[1][by_lexeme].astype(np.int32),
        count[by_lexeme].astype(np.int32),
        log_expected[by_lexeme].astype(np.float32),
        order[by_lexeme],
    )


def counted_vectors(kb: KnowledgeBase, pos: str) -> CountedVectors:
    return kb.cache.get(f"counted-{pos}", CountedVectors, lambda: _counted_vectors(kb, pos))


class ResampledSpace:
    """The vectors of some lexemes. Those of the others are empty."""

    def __init__(self, vectors: CountedVectors, lexemes: Ints) -> None:
        sizes = np.zeros(len(vectors.start) - 1, np.int64)
        sizes[lexemes] = np.diff(vectors.start)[lexemes]
        at = ranges(vectors.start[:-1], sizes)
        self._start, self._sizes = np.append(0, sizes.cumsum()).astype(np.int32), sizes[sizes > 0]
        self._dimension = vectors.dimension[at]
        self._context = np.arange(vectors.dimension.max(initial=0) + 1)
        self._cells = Cells(vectors.count[at], vectors.log_expected[at], vectors.order[at])

    def draw(self, quantile_of_order: NDArray[np.uint8]) -> Space:
        weights = self._cells.lmi(quantile_of_order)
        lengths = np.sqrt(np.add.reduceat(weights * weights, self._sizes.cumsum() - self._sizes))
        weights /= np.repeat(np.where(lengths > 0, lengths, 1), self._sizes)
        return Space(self._start, self._dimension, weights.astype(np.float64), self._context)


class ResampledSlots:
    """The slots of some anchors, which are numbered anew from 0."""

    def __init__(self, kb: KnowledgeBase, pairs: Pairs, k: int) -> None:
        slots = kb.slots(pairs.anchor_role, pairs.role)
        anchors, self.anchors = np.unique(pairs.anchors, return_inverse=True)
        sizes = np.minimum(np.diff(slots.start)[anchors], _CONTENDERS * k)
        at = ranges(slots.start[anchors], sizes)
        self._is_cell = np.arange(sizes.max(initial=0)) < sizes[:, None]
        self.fillers = np.zeros(self._is_cell.shape, np.int64)
        self.fillers[self._is_cell] = slots.filler[at]
        cells = Pairs(pairs.anchor_role, pairs.role, anchors.repeat(sizes), slots.filler[at])
        self._cells = Cells(slots.count[at], np.log(_expected(kb, cells)), _order(cells))

    def draw(self, quantile_of_order: NDArray[np.uint8]) -> Slots:
        lmi = np.zeros(self._is_cell.shape, np.float32)
        lmi[self._is_cell] = self._cells.lmi(quantile_of_order)
        fillers = np.take_along_axis(self.fillers, np.argsort(-lmi, kind="stable"), axis=1)
        start, unused = np.arange(len(lmi) + 1) * fillers.shape[-1], np.empty(0, np.int64)
        n_salient = np.count_nonzero(lmi, axis=1)
        return Slots(start, n_salient, fillers.ravel(), unused, np.empty(0), unused, unused)


class Resampling:
    """Each result has a first axis with an entry for each resample."""

    def __init__(self, scorer: Scorer, seed: int, n_events: int) -> None:
        check_limit("max_resampled", n_events)
        self.seed = seed
        self.kb, self.k, self._orders = scorer.kb, scorer.k, resampling.orders(seed)
        if not isinstance(scorer, PaperScorer):
            raise GekError(
                "`--interval` is for `--model paper`. The network of the adaptive model is not "
                "trained anew on each resample, so its intervals would be too narrow."
            )
        if self.kb.version.options["min_event_count"] > 1:
            raise GekError(
                f"`--interval`: {self.kb.version} has dropped its rarest events, so its intervals "
                "would be too narrow. Load the corpus without `--min-event-count`."
            )

    def fits(self, wanted: Sequence[Pairs]) -> list[Floats]:
        """A fit is 0 in a resample that leaves the word or the slot with nothing."""
        slots = [ResampledSlots(self.kb, pairs, self.k) for pairs in wanted]
        needed: dict[str, list[Ints]] = {}
        for pairs, own in zip(wanted, slots, strict=True):
            needed.setdefault(pairs.role.pos, []).extend([pairs.words, own.fillers.ravel()])
        spaces = {
            pos: ResampledSpace(self.kb.derived(counted_vectors, pos), np.concatenate(lexemes))
            for pos, lexemes in needed.items()
        }
        if sum(len(own.fillers) for own in slots) >= _ENOUGH_TO_COMPILE:
            compiled_cosines()

        def resample(quantile_of_order: NDArray[np.uint8]) -> list[Floats]:
            drawn = {pos: space.draw(quantile_of_order) for pos, space in spaces.items()}
            return [
                thematic_fit(
                    drawn[p.role.pos], own.draw(quantile_of_order), own.anchors, p.words, self.k
                )
                for p, own in zip(wanted, slots, strict=True)
            ]

        with ThreadPoolExecutor(2) as threads:
            resamples = list(threads.map(resample, self._orders))
        return [np.nan_to_num(np.stack(each)) for each in zip(*resamples, strict=True)]

    def compositions(self, *originals: Composition) -> list[Composition]:
        """Each with its rows once for each resample, one resample after the other."""
        fits = iter(self.fits([pairs for events in originals for pairs in factors_of(events)]))
        resampled = []
        for events in originals:
            factors = np.stack([next(fits) for _ in events.pairs], axis=-1)
            resampled.append(drawn := copy(events))
            vars(drawn).pop("activations", None)
            drawn.lexemes = np.tile(events.lexemes, (N_RESAMPLES, 1))
            drawn.factors = np.where(np.isnan(events.factors), np.nan, factors).reshape(
                -1, len(events.pairs)
            )
            drawn.counts = self._counts(events).reshape(len(drawn.lexemes), -1)
        return resampled

    def _counts(self, events: Composition) -> np.ndarray:
        size = len(events.roles)
        rates = resampling.exclusive(events.counts, size)
        for column, pairs in enumerate(factors_of(events), -len(events.pairs)):
            unseen = resampling.rate_if_unseen(_expected(self.kb, pairs))
            rates[:, column] = np.where(events.counts[:, column], rates[:, column], unseen)
        keys = [
            _keys([events.roles[i] for i in part], list(events.lexemes.T[list(part)]))
            for part in composition.sub_events(size)
        ]
        quantile = self._orders[:, resampling.order_of(np.column_stack(keys)).ravel()]
        drawn = resampling.quantiles(rates.ravel())[np.arange(rates.size), quantile]
        return np.asarray(drawn.reshape(N_RESAMPLES, *rates.shape) @ resampling.containing(size))


def factors_of(events: Composition) -> list[Pairs]:
    roles, lexemes = events.roles, events.lexemes
    return [Pairs(roles[a], roles[b], lexemes[:, a], lexemes[:, b]) for a, b in events.pairs]
