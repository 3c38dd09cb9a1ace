"""Stimulus sentences as events, read by the same extractor as a corpus."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from gek_loaders import text
from gek_loaders.annotation import Overrides, build_trees, recognise
from gek_loaders.extract import extract
from gek_loaders.files import Chunk
from gek_loaders.tags import WordClass
from gek_loaders.tokens import read_tokens
from gek_loaders.tree import Rel
from gek_loaders.words import read_words

_PARSING = threading.Lock()


class Mention(NamedTuple):
    #: Which of the sentence's space-separated words it is in, from 0.
    position: int
    lemma: str
    word_class: WordClass


@dataclass
class Sentence:
    #: For each verb from left to right, the word in each role.
    events: list[dict[str, Mention]] = field(default_factory=list)
    #: Which event is the main clause's.
    main: int = 0
    #: The first noun, name or pronoun that heads a phrase of its own.
    first_nominal: Mention | None = None


def read_sentences(texts: Sequence[str], pipeline: str, lang: str) -> list[Sentence]:
    """`texts` have single spaces between their words, and nothing unprintable."""
    with _PARSING:
        parsed = [
            (text.to_conllu(document), [bool(token.whitespace_) for token in document])
            for document in text.parse(pipeline, texts)
        ]
    sentences = [Sentence() for _ in texts]
    if not any(conllu for conllu, _ in parsed):
        return sentences
    owner = np.repeat(np.arange(len(texts)), [len(spaces) for _, spaces in parsed]).tolist()
    position = [n for _, spaces in parsed for n in np.cumsum([0, *spaces])[:-1].tolist()]
    chunk = Chunk("".join(conllu for conllu, _ in parsed).encode(), "the sentences", 1)
    labels = text.load_pipeline(pipeline).get_pipe("parser").labels
    annotation = recognise(_sample_of(labels), Overrides(format="conllu", lang=lang))
    tokens = read_tokens(chunk, annotation.layout)
    trees = build_trees(tokens, read_words(tokens, annotation.layout), annotation)
    clauses = extract(trees, direct_only=False, marks_agents=annotation.marks_agents)
    lemmas, classes = trees.words.lemma.take(trees.word).to_pylist(), trees.word_class.tolist()

    def mention(token: int) -> Mention:
        return Mention(position[token], lemmas[token], WordClass(classes[token]))

    for row, verb in enumerate(clauses.core["head"].tolist()):
        sentence = sentences[owner[verb]]
        if trees.head[verb] == trees.none and not sentence.main:
            sentence.main = len(sentence.events)
        held = clauses.participants(row, trees.none)
        sentence.events.append({role: mention(token) for role, token in held.items()})
    phrases = np.append(
        trees.where(Rel.SUBJ, Rel.SUBJ_PASS), np.flatnonzero(tokens.head == trees.none)
    )
    nominal = trees.is_a(phrases, WordClass.NOUN, WordClass.NAME, WordClass.PRONOUN)
    for token in sorted(phrases[nominal].tolist(), reverse=True):
        sentences[owner[token]].first_nominal = mention(token)
    return sentences


def _sample_of(labels: Sequence[str]) -> Chunk:
    """A line for each label of a parser, so that its scheme does not hang on the sentences."""
    lines = (f"1\t_\t_\tX\t_\t_\t0\t{label}\t_\t_\n\n" for label in labels)
    return Chunk("".join(lines).encode(), "the pipeline's labels", 1)
