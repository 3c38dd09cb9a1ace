"""What a load would see in a file, judged from its start alone."""

import time
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from gek_loaders.annotation import Annotation, Overrides, build_trees, recognise
from gek_loaders.build import check_file
from gek_loaders.count import count_chunk
from gek_loaders.errors import CorpusError
from gek_loaders.extract import extract
from gek_loaders.files import open_corpus
from gek_loaders.manifest import Options
from gek_loaders.parts import CountedFile
from gek_loaders.tags import filler_class
from gek_loaders.tokens import Tokens, read_tokens
from gek_loaders.words import read_words

INSPECTED_BYTES = 8 << 20


@dataclass(frozen=True)
class Inspection:
    annotation: Annotation
    is_whole: bool
    tokens_read: int
    #: Of the whole file; None for a pipe that has not ended.
    tokens_estimated: int | None
    seconds_per_token: float
    unknown_labels: Counter[str]
    skipped: Counter[str]
    problems: list[str]
    #: Sentences, each with its verbs' participants.
    examples: list[tuple[str, list[str]]]


def inspect_file(path: Path, given: Overrides, options: Options, n_examples: int) -> Inspection:
    started = time.perf_counter()
    with open_corpus(path, given.encoding) as file:
        annotation = recognise(file.sample, given)
        chunk = next(file.chunks(INSPECTED_BYTES), file.sample)
        share = len(chunk.data) / max(file.text_bytes, 1) * file.position
        is_whole = len(chunk.data) == file.text_bytes < INSPECTED_BYTES
    _, tally = count_chunk(chunk, annotation, replace(options, lang=annotation.lang), skip_bad=True)
    seconds, n_tokens = time.perf_counter() - started, tally.seen["tokens"]
    tokens = read_tokens(chunk, annotation.layout)
    problems = [problem.message for problem in tokens.problems]
    try:
        check_file(CountedFile(file.name, annotation, tally=tally), given, options)
    except CorpusError as error:
        problems.append(str(error))
    if not n_tokens:
        problems.append(f"{file.name}: no sentence to count.")
    estimate = (
        n_tokens if is_whole else int(n_tokens * path.stat().st_size / share) if share else None
    )
    return Inspection(
        annotation,
        is_whole,
        n_tokens,
        estimate,
        seconds / max(n_tokens, 1),
        tally.unknown_labels,
        tally.skipped,
        problems,
        examples(tokens, annotation, options.direct_only, n_examples) if n_tokens else [],
    )


def examples(
    tokens: Tokens, annotation: Annotation, direct_only: bool, n: int
) -> list[tuple[str, list[str]]]:
    """Sentences spread over the table. A word that holds a role but is no noun is in brackets."""
    words = read_words(tokens, annotation.layout)
    forms, written = words.form, tokens.words.indices.to_numpy()
    trees = build_trees(tokens, words, annotation, direct_only)
    clauses = extract(trees, direct_only=direct_only, marks_agents=annotation.marks_agents)
    of_verb = tokens.sentence[clauses.core["head"]]
    with_verbs = np.unique(of_verb)
    chosen = with_verbs[:: max(1, len(with_verbs) // max(n, 1))][:n]

    def participant(role: str, token: int) -> str:
        lemma = words.lemma[trees.word[token]].as_py()
        wanted = filler_class(role)
        return f"{role}={lemma}" if trees.word_class[token] == wanted else f"({role}={lemma})"

    return [
        (
            " ".join(forms.take(written[tokens.sentence == sentence]).to_pylist()),
            [
                " ".join(
                    participant(*held) for held in clauses.participants(verb, trees.none).items()
                )
                for verb in np.flatnonzero(of_verb == sentence).tolist()
            ],
        )
        for sentence in chosen
    ]
