"""For one verb: pairs of matched fillers that both fit it, of which one alone fits the rest."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from gek.design.vocabulary import CONCRETE, Vocabulary
from gek.model.arrays import Floats, Ints
from gek.model.roles import HEAD, NSUBJ, Role
from gek.scorers.adaptive import AdaptiveScorer
from gek.store.lexicon import NO_LEXEME

Event = dict[Role, int]

#: In log odds: the least by which the typical filler fits the rest better.
_LEAST_GAP = 0.8
#: A word is natural enough from this value on. Words that share so many first letters echo.
_NATURAL, _STEM = 6.5, 3
_FILLERS, _CONTEXTS = 100, 60
#: An anomalous filler is drawn from so many of the worst matched ones.
_WORST = 4


class Item(NamedTuple):
    #: Higher is better.
    merit: float
    #: Each sentence's condition and event.
    events: list[tuple[str, Event]]


def log_odds(
    scorer: AdaptiveScorer, role: Role, words: Ints, other_role: Role, others: Ints
) -> Floats:
    """That each word (rows) and each other word fit together in their roles."""
    if role.rank < other_role.rank:
        return scorer.log_odds(role, other_role, words, others)
    return scorer.log_odds(other_role, role, others, words).T


class Frame(NamedTuple):
    """An event with the target's role open, and perhaps that of a context too."""

    role: Role
    #: The verb; or the object, where the verb is the target.
    anchor_role: Role
    anchor: int
    given: Mapping[Role, int]
    #: The participant that makes a filler typical, and the words for it. There may be none.
    context_role: Role
    contexts: Ints


class Contrasts:
    def __init__(
        self,
        scorer: AdaptiveScorer,
        vocabulary: Vocabulary,
        frame: Frame,
        typical: Ints | None = None,
    ) -> None:
        """`typical` limits the typical fillers."""
        self.scorer, self.vocabulary, self.frame = scorer, vocabulary, frame
        self.anchor = np.array([frame.anchor])
        words = vocabulary.attested(frame.anchor_role, frame.role, frame.anchor, _FILLERS)
        if frame.role == HEAD:
            words = words[
                np.isin(words, [*vocabulary.action_verbs, *(() if typical is None else typical)])
            ]
        elif frame.role == NSUBJ and vocabulary.is_done_by_people[frame.anchor]:
            is_animate = np.isin(vocabulary.kinds.kind[words], ("worker", "animal", ""))
            words = np.union1d(words[is_animate], vocabulary.workers)
        self.words = words = words[vocabulary.is_usable[words]]
        group = vocabulary.kinds.group[words]
        is_pair = vocabulary.matched(words, words) & (group[:, None] == group)
        if typical is not None:
            is_pair &= np.isin(words, typical)[:, None]
        self.typical, self.atypical = is_pair.nonzero()
        self.contexts, self.merits = np.array([NO_LEXEME]), np.empty((1, 0))
        if len(self.typical):
            self.merits = self._merits()

    def _odds(self, role: Role, anchors: Ints) -> Floats:
        return log_odds(self.scorer, role, anchors, self.frame.role, self.words)

    def _merits(self) -> Floats:
        """For each context (rows) and pair; minus infinity where it will not do.

        Both fillers should go with the anchor and be unlike each other. The context should go with
        the anchor and with the typical filler alone. The weights were set by reading the items.
        """
        frame, words, first, second = self.frame, self.words, self.typical, self.atypical
        kb = self.scorer.kb
        with_anchor, own = self._odds(frame.anchor_role, self.anchor)[0], np.zeros(1)
        rest = [self._odds(role, np.array([word])) for role, word in frame.given.items()]
        is_seen = np.zeros((1, len(words)), bool)
        if len(frame.contexts):
            own = log_odds(
                self.scorer, frame.anchor_role, self.anchor, frame.context_role, frame.contexts
            )[0]
            best = np.argsort(-own, kind="stable")[:_CONTEXTS]
            self.contexts, own = frame.contexts[best], own[best]
            rest.append(self._odds(frame.context_role, self.contexts))
            slots = kb.slots(frame.context_role, frame.role)
            is_seen = slots.together(self.contexts[:, None], words[None, :]) > 0
        fit = np.asarray(sum(rest) / len(rest)) if rest else with_anchor[None]
        gap = fit[:, first] - fit[:, second]
        scenes, usual = kb.dense("scene")[words], self._naturalness(with_anchor)
        merits = (
            1.3 * (usual[first] + usual[second])
            - 2 * (scenes @ scenes.T)[first, second]
            + 1.5 * np.minimum(own, 1.8)[:, None]
            + 2.5 * np.minimum(fit[:, first], 2.2)
            - 1.5 * np.maximum(fit[:, second], 0)
        )
        if frame.role == HEAD:  # The typical verb is to be the one that the object calls to mind.
            slots = kb.slots(frame.anchor_role, HEAD)
            shares = slots.together(self.anchor, words) / slots.totals(self.anchor)
            merits += (
                np.log(np.minimum(shares[first], 0.15))
                + 2 * self.vocabulary.kinds.is_listed[frame.anchor]
            )
        if len(frame.contexts) and frame.context_role == NSUBJ:  # They belong with the verb.
            cosines = kb.dense("scene")[self.contexts] @ kb.dense("scene")[frame.anchor]
            merits += 3 * np.minimum(cosines, 0.4)[:, None]
        # "The poet wrote the poem" would be typical by its letters alone.
        stems = [
            np.array([kb.lexicon.lemmas[w][:_STEM] for w in one]) for one in (self.contexts, words)
        ]
        is_echo = (stems[0][:, None] == stems[1]) | (
            stems[1] == kb.lexicon.lemmas[frame.anchor][:_STEM]
        )
        is_fit = (gap >= _LEAST_GAP) & (fit[:, first] > 0) & (with_anchor[second] > 0)
        is_unfit = is_seen[:, second] | is_echo[:, first] | is_echo[:, second]
        return np.where(is_fit & ~is_unfit, merits, -np.inf)

    def _naturalness(self, odds: Floats) -> Floats:
        """How readily each word goes with the anchor in an everyday sentence.

        The weights follow a regression of a language model's probabilities on these terms.
        """
        frame, words, kinds = self.frame, self.words, self.vocabulary.kinds
        in_role = self.scorer.kb.slots(frame.role, frame.anchor_role).totals(words)
        value = (
            1.6 * odds
            + 0.9 * np.minimum(self.vocabulary.matchings["zipf"].values[words], 4.5)
            - 0.3 * np.log1p(in_role)
        )
        is_wanted = np.isin(kinds.group[words], ("person",) if frame.role == NSUBJ else CONCRETE)
        pair = (frame.anchor_role, frame.role, np.full(len(words), frame.anchor), words)
        terms = (
            self.scorer.terms(*pair)
            if frame.role != HEAD
            else self.scorer.terms(HEAD, pair[0], words, pair[2])
        )
        # A word that is unlike the slot's others, or seen there once, may be a parser's slip.
        doubt = 5 * np.maximum(0.6 - terms["prototype"], 0) + 0.8 * np.maximum(
            2 - terms["count"], 0
        )
        return np.asarray(
            np.minimum(value - _NATURAL, 0) - doubt + 3 * is_wanted + 2 * kinds.is_listed[words]
        )

    def _free(self, used: Collection[int]) -> Floats:
        """The merits, of the words that are still to be had. A given context is never used up."""
        is_used = np.isin(self.words, taken := list(used))
        is_gone = np.isin(self.contexts, taken) & (len(self.frame.contexts) > 1)
        return np.where(
            is_gone[:, None] | is_used[self.typical] | is_used[self.atypical], -np.inf, self.merits
        )

    def event(self, context: int, filler: int) -> Event:
        frame = self.frame
        own = {frame.anchor_role: frame.anchor, frame.role: filler, **frame.given}
        return own | ({frame.context_role: context} if context != NO_LEXEME else {})

    def pairs(self, used: Collection[int]) -> Iterator[tuple[float, int, int, int]]:
        """Best first, each with its best context: the merit, the context and the two fillers."""
        merits = self._free(used)
        best, contexts = merits.max(axis=0), self.contexts[merits.argmax(axis=0)]
        for at in np.argsort(-best, kind="stable")[: np.isfinite(best).sum()].tolist():
            words = (contexts[at], self.words[self.typical[at]], self.words[self.atypical[at]])
            yield best.item(at), int(words[0]), int(words[1]), int(words[2])

    def levels(self, used: Collection[int], seed: int) -> Iterator[Item]:
        for merit, context, typical, atypical in self.pairs(used):
            if (anomalous := self._anomalous(typical, atypical, used, seed)) is not None:
                fillers = {"typical": typical, "atypical": atypical, "anomalous": anomalous}
                yield Item(
                    merit, [(name, self.event(context, word)) for name, word in fillers.items()]
                )

    def crossed(self, used: Collection[int], seed: int) -> Iterator[Item]:
        """Each filler is typical of one context and atypical of the other."""
        found = {(a, b): (merit, context) for merit, context, a, b in self.pairs(used)}
        items = []
        for (a, b), (merit, context) in found.items():
            other_merit, other = found.get((b, a), (0, context))
            if a < b and other != context:
                pairs = ((context, a), (context, b), (other, b), (other, a))
                events = zip(
                    ("typical", "atypical") * 2, (self.event(*pair) for pair in pairs), strict=True
                )
                items.append(
                    Item((merit + other_merit + min(merit, other_merit)) / 3, list(events))
                )
        return iter(sorted(items, key=lambda item: -item.merit))

    def _anomalous(
        self, typical: int, atypical: int, used: Collection[int], seed: int
    ) -> int | None:
        """A matched word of another kind, which the corpus never has with the verb."""
        vocabulary, frame = self.vocabulary, self.frame
        is_abstract = vocabulary.kinds.group[typical] == "abstract"
        words = (
            vocabulary.action_verbs
            if frame.role.pos == "v"
            else vocabulary.of_kind(*("object", "food") if is_abstract else ("abstract",))
        )
        is_matched = vocabulary.matched(np.array([typical, atypical]), words).all(axis=0)
        is_seen = (
            self.scorer.kb.slots(frame.anchor_role, frame.role).together(self.anchor, words) > 0
        )
        words = words[is_matched & ~is_seen & ~np.isin(words, list(used))]
        if not len(words):
            return None
        odds = log_odds(
            self.scorer, frame.anchor_role, self.anchor, frame.role, np.append(words, atypical)
        )[0]
        worst = np.argsort(odds[:-1] - vocabulary.kinds.margin[words], kind="stable")[:_WORST]
        worst = worst[odds[worst] < odds[-1] - _LEAST_GAP]
        return (
            int(np.random.default_rng([seed, typical, atypical]).choice(words[worst]))
            if len(worst)
            else None
        )
