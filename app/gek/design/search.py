"""From the words that a row gives to its items, best first."""

import heapq
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

import numpy as np

from gek.design.contrasts import Contrasts, Event, Frame, Item
from gek.design.vocabulary import CONCRETE, Vocabulary
from gek.model.arrays import Ints
from gek.model.roles import DOBJ, HEAD, NSUBJ, Role
from gek.scorers.adaptive import AdaptiveScorer

#: Takes events, and gives the plausibility of each.
Judge = Callable[[Sequence[Event]], Sequence[float]]

_OBJECTS = 25
#: A judge sees so many items of a verb at once, and may turn down so many verbs in a row.
_VETTED, _PATIENCE = 3, 12
#: How far the seed may move a verb's merit.
_CHANCE = 0.15


@dataclass
class Search:
    scorer: AdaptiveScorer
    vocabulary: Vocabulary
    #: levels, crossed or coercion
    design: str
    seed: int
    judge: Judge | None = None

    def items(self, role: Role, given: Mapping[Role, int], used: set[int]) -> Iterator[Item]:
        """`given` has NO_LEXEME for a name or a pronoun. Each item adds its own words to `used`."""
        covert = self.vocabulary.verbs(self.vocabulary.seeds.covert)
        typical = np.array([given[HEAD]]) if HEAD in given else covert
        is_coercion = self.design == "coercion"
        frames = self._frames(
            HEAD if is_coercion else role, given, typical if is_coercion else None
        )
        contrasts = [
            Contrasts(self.scorer, self.vocabulary, f, typical if is_coercion else None)
            for f in frames
        ]
        chance = np.random.default_rng(self.seed).normal(0, _CHANCE, len(contrasts))
        # Using words up never raises a verb's merit, so an old one is a bound.
        heap, n_refused = [(-np.inf, number) for number in range(len(contrasts))], 0
        while heap and n_refused < _PATIENCE:
            number = heapq.heappop(heap)[1]
            one, free = contrasts[number], used - set(given.values()) if is_coercion else used
            is_gone = one.frame.anchor in used and one.frame.anchor_role not in given
            if is_gone or (item := next(options := self._options(one, free), None)) is None:
                continue
            entry = (-item.merit - chance[number], number)
            if not heap or entry <= heap[0]:
                if self.judge and not (
                    item := _vetted(self.judge, [item, *islice(options, _VETTED - 1)])
                ):
                    n_refused += 1
                    continue
                used.update(word for _, event in item.events for word in event.values())
                n_refused = 0
                yield item
            heapq.heappush(heap, entry)

    def _options(self, contrasts: Contrasts, used: set[int]) -> Iterator[Item]:
        if self.design != "coercion":
            return (contrasts.crossed if self.design == "crossed" else contrasts.levels)(
                used, self.seed
            )
        return (
            Item(
                merit,
                [
                    ("typical", contrasts.event(context, a)),
                    ("less_typical", contrasts.event(context, b)),
                ],
            )
            for merit, context, a, b in contrasts.pairs(used)
        )

    def _frames(self, role: Role, given: Mapping[Role, int], verbs: Ints | None) -> Iterator[Frame]:
        vocabulary, anchor_role = self.vocabulary, DOBJ if role == HEAD else HEAD
        if anchor_role in given:
            anchors = np.array([given[anchor_role]])
        elif anchor_role == HEAD:
            anchors = vocabulary.action_verbs
        else:
            each = (
                self._objects(verb)
                for verb in (vocabulary.action_verbs if verbs is None else verbs)
            )
            anchors = np.unique(np.concatenate([np.empty(0, np.int64), *each]))
        for anchor in anchors[anchors >= 0].tolist():
            by_object = role not in (HEAD, DOBJ) and (
                DOBJ in given or vocabulary.is_transitive[anchor]
            )
            context_role = DOBJ if by_object or role == NSUBJ else NSUBJ
            if context_role in given:
                contexts = np.array([given[context_role]])
            elif context_role == NSUBJ:
                contexts = vocabulary.workers
            else:
                contexts = self._objects(anchor) if by_object else np.empty(0, np.int64)
            rest = {
                r: w
                for r, w in given.items()
                if r not in (role, anchor_role, context_role) and w >= 0
            }
            yield Frame(role, anchor_role, anchor, rest, context_role, contexts[contexts >= 0])

    def _objects(self, verb: int) -> Ints:
        """Its usual ones: concrete, if it has any such."""
        words = self.vocabulary.attested(HEAD, DOBJ, verb, 4 * _OBJECTS)
        is_concrete = np.isin(self.vocabulary.kinds.group[words], CONCRETE)
        return words[is_concrete | ~is_concrete.any()][:_OBJECTS]


def _vetted(judge: Judge, items: list[Item]) -> Item | None:
    """The item whose conditions are most clearly in their order, if any are in it."""
    values = iter(judge([event for item in items for _, event in item.events]))
    best, most = None, 0.0
    for item in items:
        own = [(name, next(values)) for name, _ in item.events]
        steps = [a - b for (_, a), (name, b) in pairwise(own) if name != "typical"]
        if (clarity := min(steps) * own[0][1]) > most:
            best, most = item, clarity
    return best
