"""Fitting the role-filler network to a corpus's instances, by noise-contrastive estimation."""

from collections.abc import Callable
from dataclasses import dataclass, fields

import numpy as np
from scipy import sparse
from scipy.special import expit

from gek.model.arrays import Ints
from gek.model.network import Network, Weights

BATCH = 1024
NOISE = 256
_LEAST_STEPS = 300
_SHARED = [field.name for field in fields(Network) if field.name not in ("embedding", "word_bias")]


@dataclass(frozen=True)
class Recipe:
    dimensions: int = 128
    hidden: int = 384
    #: How often each participant is the target on average, and the most examples in all.
    passes: float = 3.0
    max_examples: int = 24_000_000
    #: An instance that was seen n times weighs n to this power.
    damping: float = 0.75
    #: The chance that each further participant is hidden, so that any part of an event can be given.
    dropout: float = 0.35
    word_rate: float = 0.07
    shared_rate: float = 0.003


@dataclass(frozen=True)
class Instances:
    """A row per distinct instance of two or more participants; -1 where a place is empty."""

    roles: Ints
    lexemes: Ints
    seen: Ints

    @property
    def participants(self) -> tuple[Ints, Ints]:
        """The instance and the lexeme of each filled place."""
        rows, places = np.nonzero(self.roles >= 0)
        return rows, self.lexemes[rows, places]


class _Examples:
    """Draws batches that ask for one role each, so that they can share their noise words."""

    def __init__(self, data: Instances, recipe: Recipe, random: np.random.Generator) -> None:
        self.data, self.recipe, self.random = data, recipe, random
        self.places = [np.nonzero(data.roles == role) for role in range(data.roles.max() + 1)]
        self.mass = [np.cumsum(data.seen[rows] ** recipe.damping) for rows, _ in self.places]
        self.totals = np.array([mass[-1] if len(mass) else 0 for mass in self.mass])

    def draw(self) -> tuple[int, Ints, Ints, Ints, Ints]:
        """The role; each given participant's example, role and lexeme; the fillers, then the noise."""
        data, random = self.data, self.random
        asked = int(random.choice(len(self.totals), p=self.totals / self.totals.sum()))
        points = np.sort(random.random(BATCH + NOISE)) * self.totals[asked]
        drawn = random.permutation(self.mass[asked].searchsorted(points))
        rows, places = (array[drawn] for array in self.places[asked])
        words, roles = data.lexemes[rows, places], data.roles[rows[:BATCH]]
        draws = np.where(roles >= 0, random.random(roles.shape), -1)
        draws[np.arange(BATCH), places[:BATCH]] = -1
        example, place = np.nonzero(
            (draws > self.recipe.dropout) | (draws == draws.max(1, keepdims=True))
        )
        return asked, example, roles[example, place], data.lexemes[rows[example], place], words


def _summing(groups: Ints, n_groups: int) -> sparse.csr_array:
    """A matrix that adds up rows by group."""
    ones = np.ones(len(groups), np.float32)
    return sparse.csc_array(
        (ones, groups, np.arange(len(groups) + 1)), (n_groups, len(groups))
    ).tocsr()


def gradients(
    net: Network,
    asked: int,
    example: Ints,
    roles: Ints,
    given: Weights,
    words: Weights,
    bias: Weights,
) -> tuple[dict[str, Weights], Weights, Weights]:
    """Of the loss: by the shared weights, by the given and scored words' vectors, by the biases."""
    x = _summing(example, BATCH) @ net.summary(roles, given)
    query, hidden = net.expectation(x, asked)
    fillers, noise, offset = words[:BATCH], words[BATCH:], np.float32(np.log(NOISE))
    d_true = expit(np.vecdot(query, fillers) + bias[:BATCH] - offset) - 1
    d_noise = query @ noise.T
    d_noise += bias[BATCH:] - offset
    # The logistic function through tanh, which NumPy computes several times as fast.
    d_noise *= 0.5
    np.tanh(d_noise, out=d_noise)
    d_noise += 1
    d_noise *= 0.5
    d_query = d_true[:, None] * fillers + d_noise @ noise
    d_words = np.vstack([d_true[:, None] * query, d_noise.T @ query])

    d_out = d_query * net.asked_scale[asked]
    d_hidden = d_out @ net.from_hidden.T
    d_hidden *= hidden > 0
    d_x = (d_hidden @ net.to_hidden.T + d_query * net.skip_scale[asked])[example]
    by_role, outer = _summing(roles, len(net.given_scale)), hidden.T @ d_query
    shared = {
        "given_scale": by_role @ (d_x * given),
        "given_shift": by_role @ d_x,
        "to_hidden": x.T @ d_hidden,
        "from_hidden": outer * net.asked_scale[asked],
        "asked_shift": d_hidden.sum(axis=0),
        "asked_scale": (outer * net.from_hidden).sum(axis=0),
        "skip_scale": (d_query * x).sum(axis=0),
    }
    d_vectors = np.vstack([d_x * net.given_scale[roles], d_words])
    return shared, d_vectors, np.append(d_true, d_noise.sum(axis=0))


class _Adagrad:
    """Steps for the rows of a large table, each by its own history."""

    def __init__(self, table: Weights, caution: float) -> None:
        self.table, self.squares = table, np.full(len(table), caution, np.float32)

    def step(self, rows: Ints, gradient: Weights, rate: float) -> None:
        rows, which = np.unique(rows, return_inverse=True)
        gradient = _summing(which, len(rows)) @ gradient
        self.squares[rows] += np.vecdot(gradient, gradient) / gradient.shape[1]
        self.table[rows] -= gradient * (np.float32(rate) / np.sqrt(self.squares[rows]))[:, None]


class _Adam:
    """Steps for the weights that all words share. One role's gradient moves its row alone."""

    def __init__(self, net: Network) -> None:
        self.weights = {name: getattr(net, name) for name in _SHARED}
        self.moments = {n: np.zeros((2, *w.shape), np.float32) for n, w in self.weights.items()}

    def step(self, asked: int, gradients: dict[str, Weights], rate: float) -> None:
        for name, gradient in gradients.items():
            at = asked if gradient.ndim == 1 else slice(None)
            mean, square = self.moments[name][:, at]
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            self.weights[name][at] -= rate * mean / (np.sqrt(square) + 1e-3)


def train(
    data: Instances,
    n_lexemes: int,
    n_roles: int,
    recipe: Recipe,
    seed: int,
    advance: Callable[[float], None],
) -> Network:
    """`advance` is called with each further share of the work."""
    random, width = np.random.default_rng(seed), recipe.dimensions

    def normal(rows: int, columns: int, spread: float, mean: float = 0) -> Weights:
        return random.normal(mean, spread, (rows, columns)).astype(np.float32)

    own = _Adagrad(normal(n_lexemes, width, 0.01), 0.1)
    biases = _Adagrad(np.zeros((n_lexemes, 1), np.float32), 1.0)
    net = Network(
        embedding=own.table,
        word_bias=biases.table[:, 0],
        given_scale=normal(n_roles, width, 0.3, 1),
        given_shift=normal(n_roles, width, 0.05),
        to_hidden=normal(width, recipe.hidden, width**-0.5),
        asked_shift=normal(n_roles, recipe.hidden, 0.05),
        asked_scale=normal(n_roles, width, 0.1, 1),
        from_hidden=normal(recipe.hidden, width, 0.3 * recipe.hidden**-0.5),
        skip_scale=normal(n_roles, width, 0.02, 0.1),
    )
    adam, examples = _Adam(net), _Examples(data, recipe, random)
    n_steps = (
        int(min(recipe.passes * examples.totals.sum(), recipe.max_examples)) // BATCH + _LEAST_STEPS
    )
    for step in range(n_steps):
        asked, example, roles, given, words = examples.draw()
        rows = np.append(given, words)
        vectors = own.table[rows]
        shared, d_vectors, d_bias = gradients(
            net,
            asked,
            example,
            roles,
            vectors[: len(given)],
            vectors[len(given) :],
            net.word_bias[words],
        )
        pace = min(1, (step + 1) / 50, 1.5 * (1 - step / n_steps))
        own.step(rows, d_vectors, recipe.word_rate * pace)
        biases.step(words, d_bias[:, None], recipe.word_rate * pace)
        adam.step(asked, shared, recipe.shared_rate * pace)
        advance(1 / n_steps)
    return net
