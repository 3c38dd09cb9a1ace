"""What earlier clauses and sentences carry into an event: who a pronoun is, and the place."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gek.model.arrays import Floats
from gek.model.roles import Role
from gek.stimuli import clauses
from gek.stimuli.participants import Participant
from gek.stimuli.sentences import word_of
from gek.stimuli.words import Word, WordReader
from gek.store.knowledge import KnowledgeBase
from gek.store.lexicon import NO_LEXEME
from gek_loaders.sentences import Sentence, Token
from gek_loaders.tags import Trait, WordClass
from gek_loaders.tree import Rel

#: A pronoun's noun is sought in its own sentence and so many before it.
_SENTENCES_BACK = 3
#: The ranges of a noun's cosine with people in which it is such a thing: surely, and if a subject.
_KINDS = {"person": ((0.3, 1), (0, 1)), "thing": ((-1, 0.35), (-1, 0.5))}


class Mention(NamedTuple):
    token: Token
    word: Word
    is_subject: bool


def _likeness_to_people(kb: KnowledgeBase) -> Floats | None:
    people = {kb.lexicon.find(noun, "n") for noun in kb.language.people} - {NO_LEXEME}
    if not kb.version.is_trained or not people:
        return None
    total = kb.dense("dense")[sorted(people)].sum(axis=0)
    return np.asarray(kb.dense("dense") @ total / (np.linalg.norm(total) or 1), np.float64)


class Discourse:
    def __init__(self, kb: KnowledgeBase, reader: WordReader) -> None:
        self._kb, self._reader, self._language = kb, reader, kb.language
        places = {
            *kb.language.role_prepositions.get("location", ()),
            *kb.language.goal_prepositions,
        }
        self._place_roles = {f"prep:{name}" for name in places}

    def antecedent(self, history: Sequence[Sentence], event: clauses.Event, at: int) -> Word | None:
        """The noun that a pronoun of the last sentence stands for. A name in its way leaves none."""
        if (kind := self._language.anaphors.get(history[-1].tokens[at].form)) is None:
            return None
        mentions = list(self._mentions(history[-1], at, event))
        for sentence in history[-2 : -2 - _SENTENCES_BACK : -1]:
            mentions += self._mentions(sentence, len(sentence.tokens), {})
        for is_doubtful, bounds in enumerate(_KINDS.get(kind, [(-1, 1)])):
            for mention in mentions:
                if self._agrees(mention, kind, bounds) and (mention.is_subject or not is_doubtful):
                    return mention.word if mention.word.lemma else None
        return None

    def _mentions(self, sentence: Sentence, end: int, own: clauses.Event) -> Iterator[Mention]:
        """The subjects and then the objects before a token, the latest first."""
        nouns = (WordClass.NOUN, WordClass.NAME)
        for rels in (clauses.SUBJECTS, (Rel.OBJ, Rel.IOBJ)):
            for at in reversed(range(end)):
                token = sentence.tokens[at]
                if token.rel in rels and token.word_class in nouns and at not in own.values():
                    yield Mention(
                        token, word_of(self._reader, token, "n"), rels == clauses.SUBJECTS
                    )

    def _agrees(self, mention: Mention, kind: str, bounds: tuple[float, float]) -> bool:
        if kind == "any":
            return mention.is_subject
        if (kind == "plural") != bool(mention.token.traits & Trait.INFLECTED):
            return False
        if mention.word.status == "name":
            return kind == "person"
        likeness = self._kb.derived(_likeness_to_people)
        if kind == "plural" or likeness is None or not mention.word.lemma:
            return kind == "plural" or mention.is_subject == (kind == "person")
        return bool(bounds[0] <= likeness[mention.word.lexeme] <= bounds[1])

    def place(self, history: Sequence[Sentence], event: clauses.Event) -> Participant | None:
        """For an event with none: that of the clause whose purpose it is, or of the sentence before."""
        if not self._place_roles.isdisjoint(event):
            return None
        sentence, verb = history[-1], event.get("head")
        rivals: list[tuple[Sentence, clauses.Event]] = []
        if verb is not None and clauses.children(sentence, verb, Rel.INFINITIVE_MARKER):
            governor = clauses.event_of(sentence, sentence.tokens[verb].head) or {}
            rivals.append((sentence, {role: at for role, at in governor.items() if at < verb}))
        rivals += [(before, e) for before in history[-2:-1] for e in reversed(before.events)]
        for source, earlier in rivals:
            for role, at in reversed(earlier.items()):
                token = source.tokens[at]
                is_time = token.lemma in self._language.adverbial_nouns
                if role in self._place_roles and not is_time:
                    word = word_of(self._reader, token, "n")
                    if word.lemma and not self._agrees(
                        Mention(token, word, False), "person", (0.45, 1)
                    ):
                        return Participant(-1, word, Role((role,)), token.form)
        return None
