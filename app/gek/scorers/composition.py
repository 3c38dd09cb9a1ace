"""theta and sigma for many events of the same roles. Every score is built on this."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, combinations, product
from typing import Any

import numpy as np

from gek.model import composition
from gek.model.arrays import Floats, Ints
from gek.model.roles import Role
from gek.scorers.scorer import Scorer
from gek.store.encoding import LEXEME_BITS, MAX_PARTICIPANTS
from gek.store.lexicon import NO_LEXEME


def by_roles(
    roles: Sequence[Role], lexemes: Ints, rows: Iterable[int]
) -> Iterator[tuple[list[Role], list[int], Ints]]:
    """Groups rows by the roles that they fill: those in the model's order, the rows, their lexemes.

    `lexemes` has a column for each role, with NO_LEXEME where a row leaves it empty.
    """
    is_filled = np.packbits(lexemes != NO_LEXEME, axis=1)
    keys = np.ascontiguousarray(is_filled).view(f"S{is_filled.shape[1]}").ravel().tolist()
    groups: dict[bytes, list[int]] = defaultdict(list)
    for row in rows:
        groups[keys[row]].append(row)
    order = sorted(range(len(roles)), key=lambda place: roles[place].rank)
    for group in groups.values():
        places = [place for place in order if lexemes[group[0], place] != NO_LEXEME]
        yield [roles[place] for place in places], group, lexemes[np.ix_(group, places)]


class Composition:
    """A row of lexemes per event, under `roles` in their order. `covert` is never a cue."""

    def __init__(
        self, scorer: Scorer, roles: Sequence[Role], lexemes: Ints, covert: Role | None = None
    ) -> None:
        self.scorer, self.roles, self.lexemes, self.covert = scorer, roles, lexemes, covert
        self.pairs = composition.factor_pairs(len(roles))
        self.factors = np.empty((len(lexemes), len(self.pairs)))
        self.n_fillers = np.empty(self.factors.shape, np.int64)
        for i, (a, b) in enumerate(self.pairs):
            self.factors[:, i] = scorer.fits(roles[a], roles[b], lexemes[:, a], lexemes[:, b])
            self.n_fillers[:, i] = scorer.n_fillers(roles[a], roles[b], lexemes[:, a])

    @property
    def theta(self) -> Floats:
        return composition.theta(self.factors)

    @property
    def sigma(self) -> Floats:
        return composition.sigma(self.activations)

    @property
    def scw(self) -> Floats:
        return self.theta + self.sigma

    @property
    def fewest_instances(self) -> Ints:
        """f(w) of each event's rarest word."""
        return np.asarray(self.scorer.kb.lexicon.instances[self.lexemes].min(axis=1))

    def factor(self, anchor_role: Role, role: Role) -> int:
        """The column of `factors` for a pair of roles."""
        return self.pairs.index((self.roles.index(anchor_role), self.roles.index(role)))

    @cached_property
    def activations(self) -> Floats:
        frequencies = self.scorer.kb.lexicon.instances[self.lexemes].astype(np.float64)
        if self.covert:
            frequencies[:, self.roles.index(self.covert)] = np.inf
        return composition.activations(self.counts, self.lexemes, frequencies)

    @cached_property
    def counts(self) -> Ints:
        """f(e) for each of the sub-events.

        That of a pair is a cell of its slot table. Only a larger sub-event whose pairs were
        all seen can have been seen itself, and is looked up.
        """
        kb, roles, lexemes = self.scorer.kb, self.roles, self.lexemes
        parts = composition.sub_events(len(roles))
        counts = np.zeros((len(lexemes), len(parts)), np.int64)
        pairs = counts[:, -len(self.pairs) :]
        for i, (a, b) in enumerate(self.pairs):
            pairs[:, i] = kb.slots(roles[a], roles[b]).together(lexemes[:, a], lexemes[:, b])
        pairs *= pairs >= kb.version.options["min_event_count"]
        possible = ~((pairs == 0) @ composition.pairs_within(len(roles)))
        for column in possible.any(axis=0).nonzero()[0]:
            rows, part = possible[:, column].nonzero()[0], parts[column]
            for sign, places, stored in self._stored_events(part):
                participants = np.sort(lexemes[rows][:, places] | np.array(stored) << LEXEME_BITS)
                counts[rows, column] += sign * kb.events.counts(participants)
        return counts

    def _stored_events(self, part: tuple[int, ...]) -> Iterator[tuple[int, list[int], list[int]]]:
        """The stored events whose counts, by inclusion and exclusion, give that of `part`.

        An instance with the same noun after "in" and after "at" then counts once for a location.
        """
        choices = []
        for place in part:
            numbers = self.scorer.kb.role_numbers(self.roles[place])
            subsets = chain(*(combinations(numbers, n + 1) for n in range(len(numbers))))
            choices.append([[(place, number) for number in subset] for subset in subsets])
        for choice in product(*choices):
            if len(chosen := list(chain(*choice))) <= MAX_PARTICIPANTS:
                sign = (-1) ** (len(chosen) - len(part))
                yield sign, [place for place, _ in chosen], [number for _, number in chosen]

    def _factor_arguments(self, row: int) -> list[tuple[Role, Role, int, int]]:
        roles, lexemes = self.roles, self.lexemes[row].tolist()
        return [(roles[a], roles[b], lexemes[a], lexemes[b]) for a, b in self.pairs]

    def why_missing(self, row: int) -> list[str]:
        """A reason for each of the row's missing factors."""
        factors = zip(self._factor_arguments(row), self.factors[row].tolist(), strict=True)
        return [self.scorer.why_missing(*arguments) for arguments, fit in factors if fit != fit]

    def explain(self, row: int) -> dict[str, Any]:
        lexicon, lexemes = self.scorer.kb.lexicon, self.lexemes[row]
        factors = zip(self._factor_arguments(row), self.factors[row], strict=True)
        return {
            "prototypes": [self.scorer.explain_fit(*arguments, fit) for arguments, fit in factors],
            "sub_events": [
                {
                    "participants": {self.roles[i].name: lexicon.lemmas[lexemes[i]] for i in part},
                    "count": self.counts.item(row, column),
                    "activation": self.activations.item(row, column),
                }
                for column, part in enumerate(composition.sub_events(len(self.roles)))
            ],
            "cue_instances": {
                lexicon.name(lexeme): lexicon.instances.item(lexeme)
                for role, lexeme in zip(self.roles, lexemes.tolist(), strict=True)
                if role != self.covert
            },
        }
