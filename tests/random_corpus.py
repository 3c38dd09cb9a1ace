"""Seeded random corpora, as CoNLL-U and as the clauses that were put into it."""

import random
from collections import Counter

from tests.corpus import conllu

NOUNS = ["naa", *(f"n{letter}" for letter in "bcdefghijklmnopqrstuvwxyzäé")]  # `na` is no word.
VERBS = [f"v{letter}" for letter in "abcdfghijklmnp"]  # `ve` is a form of have.
PREPOSITIONS = ["with", "in", "on", "at", "to", "for"]


def zipf(rng, words):
    return rng.choices(words, [1 / (rank + 1) ** 1.4 for rank in range(len(words))])[0]


def random_corpus(seed, n_sentences=300):
    """Returns the sentences, the clauses and the tokens of each noun and verb."""
    rng = random.Random(seed)
    sentences, clauses, tokens = [], [], Counter()
    for _ in range(n_sentences):
        words, parse = [], []

        def add(word, tag, link, words=words, parse=parse):
            words.append(f"{word}/{tag}")
            parse.append(link)
            tokens[word] += tag[:2] in ("NN", "VB")
            return word

        clause = {"head": add(zipf(rng, VERBS), "VBD", "0:root")}
        # Each verb likes other nouns, so that there is something to find.
        turn = rng.choice([0, VERBS.index(clause["head"])])
        nouns = NOUNS[turn:12] + NOUNS[:turn] + NOUNS[max(12, turn) :]
        for role, label, chance in (
            ("nsubj", "nsubj", 0.8),
            ("dobj", "obj", 0.7),
            ("iobj", "iobj", 0.15),
        ):
            if rng.random() < chance and (role != "iobj" or "dobj" in clause):
                is_pronoun = rng.random() < 0.15
                word = ("he", "PRP") if is_pronoun else (zipf(rng, nouns), "NN")
                clause[role] = add(*word, f"1:{label}")
        for preposition in rng.sample(PREPOSITIONS, rng.choice([0, 0, 1, 1, 2, 2, 3, 5])):
            add(preposition, "IN", f"{len(words) + 2}:case")
            clause[f"prep:{preposition}"] = add(zipf(rng, nouns), "NN", "1:obl")
        if "iobj" not in clause and rng.random() < 0.3:
            clause["xcomp"] = add(zipf(rng, VERBS), "VBG", "1:xcomp")
            inner = {"head": clause["xcomp"]}
            if controller := clause.get("dobj") or clause.get("nsubj"):
                inner["nsubj"] = controller
            inner["dobj"] = add(zipf(rng, nouns), "NN", f"{len(words)}:obj")
            clauses.append(inner)
        clauses.append(clause)
        sentences.append(conllu(" ".join(words), " ".join(parse)))
    return sentences, clauses, +tokens
