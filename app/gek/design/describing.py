"""What is said of each sentence of an item."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gek.design.contrasts import Event, Item
from gek.design.vocabulary import Vocabulary
from gek.design.wording import sentence
from gek.model.roles import DOBJ, HEAD, NSUBJ, Role
from gek.requests.annotating import Annotator
from gek.requests.questions import Suggest
from gek.scorers.scorer import Scorer
from gek.stimuli.words import Word, WordReader

Record = dict[str, Any]

#: A filler that is to fit the verb should be seen with it so often.
_ENOUGH = 3


@dataclass
class Request:
    """A row of the table."""

    #: The target's.
    role: Role
    words: dict[Role, Word] = field(default_factory=dict)
    typed: dict[Role, str] = field(default_factory=dict)
    #: Statuses, each with its note.
    flags: list[tuple[str, str]] = field(default_factory=list)


@dataclass
class Describer:
    scorer: Scorer
    reader: WordReader
    vocabulary: Vocabulary
    lm: Annotator | None
    #: The table's fields, each with its role.
    names: dict[str, Role]
    asked: Suggest
    _judged: dict[tuple[tuple[Role, int], ...], float] = field(default_factory=dict)
    _n_coerced: int = 0

    @property
    def kinds(self) -> dict[str, type]:
        """The columns of one sentence."""
        of_word = {"word": str, "sentence": str, "fit": float, "freq": int}
        of_word |= dict.fromkeys(self.vocabulary.matchings, float) | {"length": int}
        return of_word | ({"plausibility": float} if self.lm else {})

    def judge(self, events: Sequence[Event]) -> list[float]:
        assert self.lm
        keys = [tuple(sorted(event.items())) for event in events]
        new = [key for key in keys if key not in self._judged]
        found = self.lm.judge([{role: self.reader.word(word) for role, word in key} for key in new])
        self._judged |= {key: one.joint if one else 0 for key, one in zip(new, found, strict=True)}
        return [self._judged[key] for key in keys]

    def sentences(self, request: Request, item: Item) -> list[Record]:
        is_coercion, events = self.asked.design == "coercion", item.events
        if is_coercion and len(verbs := self.vocabulary.verbs(self.vocabulary.seeds.metonymic)):
            # In a set the verbs take turns. Otherwise a row must not depend on those before it.
            is_set = self.asked.items or self.asked.unique
            turn = self._n_coerced if is_set else events[0][1][DOBJ]
            events = [("metonymic", events[0][1] | {HEAD: verbs.item(turn % len(verbs))}), *events]
            self._n_coerced += 1
        varied = HEAD if is_coercion else request.role
        return [
            {"condition": name} | self._sentence(request, event, varied) for name, event in events
        ]

    def _sentence(self, request: Request, event: Event, varied: Role) -> Record:
        kb, filler = self.scorer.kb, event[varied]
        lemmas = {role: kb.lexicon.lemmas[word] for role, word in event.items()}
        words = {role: lemma.replace("_", " ") for role, lemma in lemmas.items()}
        bare = frozenset(role for role, word in request.words.items() if word.is_absent)
        for role, word in request.words.items():  # A noun stays as it was typed.
            first, _, rest = request.typed[role].removesuffix("-n").partition(" ")
            if role.pos == "n":
                words[role] = (
                    rest
                    if rest and first.lower() in kb.language.articles and not word.is_absent
                    else f"{first} {rest}".strip()
                )
        pairs = [
            (varied, role, filler, word) if varied == HEAD else (role, varied, word, filler)
            for role, word in event.items()
            if role != varied
        ]
        fits = [self.scorer.fits(a, b, np.array([x]), np.array([y])).item() for a, b, x, y in pairs]
        known = [fit for fit in fits if fit == fit]
        record: Record = {
            "word": lemmas[varied],
            "sentence": sentence(words, request.role, bare) if kb.language.code == "en" else None,
            "fit": float(np.prod(known) ** (1 / len(known))) if known else None,
            "freq": kb.lexicon.tokens.item(filler),
            "lemmas": {f"{name}_lemma": lemmas.get(role) for name, role in self.names.items()},
            "varied": [f"{name}_lemma" for name, role in self.names.items() if role == varied],
        }
        for name, (values, _) in self.vocabulary.matchings.items():
            value = values.item(filler)
            record[name] = None if value != value else int(value) if name == "length" else value
        anchor = DOBJ if varied == HEAD else HEAD
        count = (
            kb.slots(anchor, varied).together(np.array([event[anchor]]), np.array([filler])).item()
        )
        if count < _ENOUGH and varied != NSUBJ:  # People's names are too many for each to be seen.
            record["thin"] = (
                f"{lemmas[varied]!r} with {lemmas[anchor]!r} has a count of only {count}"
            )
        if self.lm:
            record["plausibility"] = self.judge([event])[0]
        if self.asked.explain:
            explained = (
                self.scorer.explain_fit(*pair, fit) for pair, fit in zip(pairs, fits, strict=True)
            )
            record["explain"] = {
                "kind": str(self.vocabulary.kinds.group[filler]) or None,
                "prototypes": list(explained),
            }
        return record
