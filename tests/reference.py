"""The model of docs/model.md, written plainly and slowly. It shares no code with gek."""

import math
from collections import Counter
from functools import cache, cmp_to_key
from itertools import combinations

CORE = ["head", "nsubj", "dobj", "iobj", "xcomp"]
SLOTS = {
    "location": ("prep:at", "prep:in", "prep:on"),
    "recipient": ("iobj", "prep:to"),
    "instrument": ("prep:with",),
}


def members(role):
    return SLOTS.get(role, (role,))


def holds(role, stored):
    return stored in members(role) or (role == "prep" and stored.startswith("prep:"))


def role_order(role):
    first = members(role)[0]
    return (CORE.index(first), "") if first in CORE else (len(CORE), first)


def is_tied(a, b):
    return abs(a - b) <= 1e-9 * max(abs(a), abs(b))


def best_first(scores):
    """The keys by score, highest first; ties go by key."""

    def compare(a, b):
        if is_tied(scores[a], scores[b]):
            return -1 if a < b else 1
        return -1 if scores[a] > scores[b] else 1

    return sorted(scores, key=cmp_to_key(compare))


def product(factors):
    return None if None in factors else math.prod(factors)


class Reference:
    """`clauses` map roles to words, left to right. Nouns and verbs are spelt differently."""

    def __init__(self, clauses, tokens, min_word_count):
        self.lexemes = {word for word, n in tokens.items() if n >= min_word_count}
        self.instances = []
        for clause in clauses:
            if clause["head"] in self.lexemes:
                held = [(role, word) for role, word in clause.items() if word in self.lexemes]
                held.sort(key=lambda pair: CORE.index(pair[0]) if pair[0] in CORE else len(CORE))
                self.instances.append(held[:6])
        for name in ("lmi", "vector", "prototype", "f_word", "f_event"):
            setattr(self, name, cache(getattr(self, name)))

    def f_word(self, word):
        return sum(any(w == word for _, w in instance) for instance in self.instances)

    def f_event(self, event):
        return sum(
            all(any(w == word and holds(role, r) for r, w in instance) for role, word in event)
            for instance in self.instances
        )

    def events(self):
        return Counter(
            frozenset(part)
            for instance in self.instances
            for size in range(2, len(instance) + 1)
            for part in combinations(instance, size)
        )

    def lmi(self, anchor_role, role):
        cells = Counter()
        for instance in self.instances:
            anchors = {word for r, word in instance if holds(anchor_role, r)}
            fillers = {word for r, word in instance if holds(role, r)}
            cells.update((anchor, filler) for anchor in anchors for filler in fillers)
        total, rows, columns = cells.total(), Counter(), Counter()
        for (anchor, filler), n in cells.items():
            rows[anchor] += n
            columns[filler] += n
        return {
            (a, f): n * math.log(n * total / (rows[a] * columns[f]))
            for (a, f), n in cells.items()
            if n * total > rows[a] * columns[f]
        }

    def vector(self, word):
        """Of length 1, or empty."""
        vector = {}
        for role in ("nsubj", "dobj", "iobj", "xcomp", "prep"):
            for (head, filler), weight in self.lmi("head", role).items():
                if head == word:
                    vector[role, "filler", filler] = weight
                if filler == word:
                    vector[role, "head", head] = weight
        length = math.hypot(*vector.values())
        return {dimension: weight / length for dimension, weight in vector.items()}

    def fillers(self, anchor, anchor_role, role, k):
        weights = {f: w for (a, f), w in self.lmi(anchor_role, role).items() if a == anchor}
        return best_first(weights)[:k]

    def prototype(self, anchor, anchor_role, role, k):
        total = Counter()
        for filler in self.fillers(anchor, anchor_role, role, k):
            total.update(self.vector(filler))
        return total

    def fit(self, word, role, anchor, anchor_role, k):
        vector, prototype = self.vector(word), self.prototype(anchor, anchor_role, role, k)
        if not vector or not prototype:
            return None
        dot = sum(weight * prototype[dimension] for dimension, weight in vector.items())
        return dot / math.hypot(*prototype.values())

    def factors(self, event, k):
        roles = sorted(event, key=role_order)
        return [self.fit(event[b], b, event[a], a, k) for a, b in combinations(roles, 2)]

    def min_fillers(self, event, k):
        roles = sorted(event, key=role_order)
        return min(len(self.fillers(event[a], a, b, k)) for a, b in combinations(roles, 2))

    def sigma(self, event, covert=None):
        total = 0
        for size in range(2, len(event) + 1):
            for part in combinations(event.items(), size):
                if count := self.f_event(part):
                    cues = {word for role, word in part if role != covert}
                    total += sum(count / self.f_word(cue) for cue in cues)
        return total

    def semcomp(self, event, k):
        factors, sigma = self.factors(event, k), self.sigma(event)
        theta = product(factors)
        scw = None if theta is None else theta + sigma
        return {
            "theta": theta,
            "sigma": sigma,
            "scw": scw,
            "semcomp": 1 / scw if scw else None,
            "log_semcomp": -math.log(scw) if scw else None,
            "coherence": None if theta is None else theta ** (1 / len(factors)),
            "n_factors": None if theta is None else len(factors),
            "min_fillers": self.min_fillers(event, k),
        }

    def reading(self, subject, verb, obj, candidate, k):
        """None if the candidate has no score."""
        shared = {"nsubj": subject} if subject else {}
        outer = shared | {"head": verb, "xcomp": candidate}
        inner = shared | {"head": candidate, "dobj": obj}
        outer_factors, inner_factors = self.factors(outer, k), self.factors(inner, k)
        if subject and inner_factors[2] is None:
            del inner_factors[2]
        if None in inner_factors:
            return None
        theta = (product(outer_factors) or 0) + product(inner_factors)
        sigma = self.sigma(outer, "xcomp") + self.sigma(inner, "head")
        used = inner_factors + ([] if None in outer_factors else outer_factors)
        overt = self.semcomp(shared | {"head": verb, "dobj": obj}, k)["coherence"]
        gain = None if overt is None else product(used) ** (1 / len(used)) - overt
        scores = {"theta": theta, "sigma": sigma, "scw": theta + sigma}
        return scores | {"n_factors": len(used), "coherence_gain": gain}
