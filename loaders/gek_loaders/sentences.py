"""Stimulus sentences as tokens and events, read by the same extractor as a corpus."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from gek_loaders import text
from gek_loaders.annotation import Overrides, build_trees, recognise
from gek_loaders.extract import extract
from gek_loaders.files import Chunk
from gek_loaders.mending import mend
from gek_loaders.tags import WordClass
from gek_loaders.tokens import read_tokens
from gek_loaders.tree import Rel, among
from gek_loaders.words import read_words

_PARSING = threading.Lock()


class Token(NamedTuple):
    #: Which of the sentence's words it is in, from 0.
    position: int
    form: str
    lemma: str
    word_class: WordClass
    has_capital: bool
    traits: int
    #: Its head among the sentence's tokens, if it is no root.
    head: int | None
    rel: Rel


@dataclass
class Sentence:
    tokens: list[Token] = field(default_factory=list)
    #: For each verb or copula from left to right, the token in each role.
    events: list[dict[str, int]] = field(default_factory=list)


def read_sentences(
    sentences: Sequence[Sequence[str]], pipeline: str, lang: str, direct_only: bool = False
) -> list[Sentence]:
    """Each sentence is a list of words, with no space in them and nothing unprintable."""
    loaded = text.load_pipeline(pipeline)
    with _PARSING:
        documents, positions = zip(*(_document(loaded, words) for words in sentences), strict=True)
        parsed = list(loaded.pipe(documents, batch_size=len(documents)))
    conllu = "".join(text.to_conllu(mend(document)) for document in parsed)
    labels = _sample_of(loaded.get_pipe("parser").labels)
    annotation = recognise(labels, Overrides(format="conllu", lang=lang))
    tokens = read_tokens(Chunk(conllu.encode(), "the sentences", 1), annotation.layout)
    trees = build_trees(tokens, read_words(tokens, annotation.layout), annotation, direct_only)
    classes = list(map(WordClass, trees.word_class.tolist()))
    is_helper = among(trees.rel, Rel.AUX, Rel.AUX_PASS, Rel.COP)
    trees.word_class[(trees.word_class == WordClass.AUXILIARY) & ~is_helper] = WordClass.VERB
    clauses = extract(trees, direct_only=False, marks_agents=annotation.marks_agents)

    starts = np.cumsum([0, *map(len, positions)]).tolist()
    written, forms, lemmas, _ = (one.take(trees.word).to_pylist() for one in trees.words.spellings)
    read = [Sentence() for _ in sentences]
    for sentence, start, own in zip(read, starts, positions, strict=False):
        for at, position in enumerate(own, start):
            head = None if trees.head[at] == trees.none else trees.head.item(at) - start
            word = (
                forms[at],
                lemmas[at],
                classes[at],
                written[at] != written[at].lower(),
                trees.traits.item(at),
            )
            sentence.tokens.append(Token(position, *word, head, Rel(trees.rel[at])))
    for row, owner in enumerate(np.searchsorted(starts, clauses.core["head"], "right") - 1):
        held = clauses.participants(row, trees.none)
        read[owner].events.append({role: at - starts[owner] for role, at in held.items()})
    return read


def _document(pipeline: Any, words: Sequence[str]) -> tuple[Any, list[int]]:
    """A spaCy document, and the word of each token. A hyphenated word stays one token."""
    from spacy.tokens import Doc

    texts: list[str] = []
    positions: list[int] = []
    for position, word in enumerate(words):
        own: list[str] = []
        for token in pipeline.tokenizer(word):
            if own[-1:] == ["-"] and len(own) > 1 and (own[-2][-1] + token.text[0]).isalnum():
                own[-2:] = [f"{own[-2]}-{token.text}"]
            else:
                own.append(token.text)
        texts += own
        positions += [position] * len(own)
    following = zip(positions, positions[1:], texts[1:], strict=False)
    spaces = [here != there and not text.is_enclitic(word) for here, there, word in following]
    return Doc(pipeline.vocab, texts, [*spaces, False]), positions


def _sample_of(labels: Sequence[str]) -> Chunk:
    """A line for each label of a parser, so that its scheme does not hang on the sentences."""
    lines = (f"1\t_\t_\tX\t_\t_\t0\t{label}\t_\t_\n\n" for label in labels)
    return Chunk("".join(lines).encode(), "the pipeline's labels", 1)
