"""The probability of each token after those before it. Texts that begin alike share that work."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, takewhile
from operator import eq
from typing import NamedTuple

import numpy as np
import torch

from gek.lm.causal import CausalModel
from gek.lm.onednn import fast_products
from gek.model.arrays import Floats
from gek.progress import in_turns
from gek.settings import check_limit

#: Larger passes multiply no faster, and each token attends to the whole of its pass.
_TOKENS_AT_ONCE = 384
#: The allocator reuses blocks of this size. It would take larger ones from the system each time.
_LOGITS_AT_ONCE = 6 << 20
_ENOUGH_TO_SHOW = 3_000


class Query(NamedTuple):
    """Tokens to read, and what follows each of the last of them."""

    read: tuple[int, ...]
    following: tuple[int, ...]


@dataclass
class Tree:
    """The tokens of one pass. Each query is a path from a root."""

    tokens: list[int] = field(default_factory=list)
    paths: dict[Query, list[int]] = field(default_factory=dict)

    def add(self, query: Query, shared: list[int]) -> list[int]:
        start = len(self.tokens)
        self.tokens += query.read[len(shared) :]
        self.paths[query] = [*shared, *range(start, len(self.tokens))]
        return self.paths[query]


def predictions(model: CausalModel, queries: Sequence[Query]) -> list[Floats]:
    """For each query, three rows in nats, with a column for each token that follows.

    They are its log probability, that of any token that starts a word, and the entropy.
    """
    windows = {query: list(_windows(query, model)) for query in set(queries)}
    parts = {part for each in windows.values() for part in each}
    trees = list(_trees(parts) if model.reads_trees else _batches(parts))
    sizes, found = [len(tree.tokens) for tree in trees], dict[Query, Floats]()
    check_limit("max_lm_tokens", sum(sizes))
    name = f"Asking {model.source.name} about {sum(sizes):,} tokens"
    with torch.inference_mode(), fast_products():
        starts = torch.tensor(sorted(model.word_starts), dtype=torch.long, device=model.device)
        for tree in in_turns(name, trees, sizes, _ENOUGH_TO_SHOW):
            found |= _predict(model, tree, starts)
    return [np.hstack([found[part] for part in windows[query]]) for query in queries]


def _windows(query: Query, model: CausalModel) -> Iterator[Query]:
    """Past the model's window, it moves by half its length. No later token changes an earlier value."""
    read, step = query.read, model.window // 2
    first = at = len(read) - len(query.following)
    while at < len(read):
        dropped = 0 if at < model.window else ((at - model.window) // step + 1) * step
        end = min(dropped + model.window, len(read))
        yield Query((read[0], *read[dropped + 1 : end]), query.following[at - first : end - first])
        at = end


def _trees(queries: set[Query]) -> Iterator[Tree]:
    """In sorted order, a query shares the most with the one before it."""
    tree, before, path = Tree(), (), list[int]()
    for query in sorted(queries):
        n_shared = sum(takewhile(bool, map(eq, before, query.read, strict=False)))
        size = len(tree.tokens) + len(query.read) - n_shared
        if tree.tokens and size > max(len(tree.tokens), n_shared + _TOKENS_AT_ONCE):
            yield tree
            tree, n_shared = Tree(), 0
        before, path = query.read, tree.add(query, path[:n_shared])  # type: ignore[assignment]
    if tree.tokens:
        yield tree


def _batches(queries: set[Query]) -> Iterator[Tree]:
    """Queries of one length, which need no mask and no padding."""
    in_order = sorted(queries, key=lambda query: (len(query.read), query))
    for length, group in groupby(in_order, lambda query: len(query.read)):
        alike, size = list(group), max(_TOKENS_AT_ONCE // length, 1)
        for start in range(0, len(alike), size):
            tree = Tree()
            for query in alike[start : start + size]:
                tree.add(query, [])
            yield tree


def _states(model: CausalModel, tree: Tree) -> torch.Tensor:
    """A row for each token: its last hidden state in a model that reads trees, or else its logits."""
    tokens, paths = torch.tensor(tree.tokens, device=model.device), list(tree.paths.values())
    if not model.reads_trees:
        logits: torch.Tensor = model.network(tokens.view(len(paths), -1)).logits
        return logits.flatten(0, 1)
    shape = {}
    if len(paths[-1]) < len(tokens):
        depth, mask = np.zeros(len(tokens), np.int64), np.full((len(tokens),) * 2, -np.inf, "f4")
        done = 0
        for path in paths:
            for at in range(int(np.searchsorted(path, done)), len(path)):
                if at:
                    mask[done] = mask[path[at - 1]]
                depth[done], mask[done, done], done = at, 0, done + 1
        shape = {
            "position_ids": torch.tensor(depth, device=model.device)[None],
            "attention_mask": torch.from_numpy(mask).to(model.device)[None, None],
        }
    states: torch.Tensor = model.network.base_model(tokens[None], **shape).last_hidden_state
    return states[0]


def _predict(model: CausalModel, tree: Tree, word_starts: torch.Tensor) -> dict[Query, Floats]:
    states = _states(model, tree)
    asked = np.concatenate([path[-len(query.following) :] for query, path in tree.paths.items()])
    following = np.concatenate([query.following for query in tree.paths])
    nodes, which = np.unique(asked, return_inverse=True)
    values = np.empty((3, len(asked)))
    for start in range(0, len(nodes), _TOKENS_AT_ONCE):
        logits = states[nodes[start : start + _TOKENS_AT_ONCE]]
        if model.reads_trees:
            logits = model.network.get_output_embeddings()(logits)
        boundary, entropy = _normalise(logits, word_starts)
        at = np.flatnonzero(which // _TOKENS_AT_ONCE == start // _TOKENS_AT_ONCE)
        rows = which[at] - start
        each = (logits[rows, following[at]], boundary[rows], entropy[rows])
        values[:, at] = torch.stack(each).cpu().numpy()
    ends = np.cumsum([len(query.following) for query in tree.paths])
    return dict(zip(tree.paths, np.hsplit(values, ends[:-1]), strict=True))


def _normalise(logits: torch.Tensor, word_starts: torch.Tensor) -> torch.Tensor:
    """Makes logits log probabilities, in place. Gives each row's of a new word, and its entropy."""
    is_start, found = logits.new_zeros(logits.shape[1]).index_fill(0, word_starts, 1), []
    for logs in torch.split(logits, max(_LOGITS_AT_ONCE // logits.shape[1], 1)):
        chances = logs.copy_(logs.log_softmax(1)).exp()
        found.append(torch.stack([(chances @ is_start).log(), -chances.mul_(logs).nansum(1)]))
    return torch.hstack(found)
