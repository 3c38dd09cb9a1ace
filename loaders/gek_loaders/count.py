"""Counting one chunk. A pure function of its arguments, so any thread or worker can run it."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gek_loaders.annotation import Annotation, build_trees, label_counts, unknown_labels
from gek_loaders.errors import CorpusError
from gek_loaders.examples import index_chunk
from gek_loaders.extract import extract, instances
from gek_loaders.files import Chunk
from gek_loaders.lemmas import mark_doubts
from gek_loaders.lines import places
from gek_loaders.manifest import Options
from gek_loaders.tags import WordClass
from gek_loaders.tokens import read_tokens
from gek_loaders.tree import Trees
from gek_loaders.windows import window_pairs
from gek_loaders.words import read_words

_CLASS_NAMES = pa.array([word_class.name.lower() for word_class in WordClass])


@dataclass
class Tally:
    """What was seen and what was passed over."""

    seen: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)
    unknown_labels: Counter[str] = field(default_factory=Counter)

    def __iadd__(self, other: Tally) -> Tally:
        self.seen.update(other.seen)
        self.skipped.update(other.skipped)
        self.unknown_labels.update(other.unknown_labels)
        return self


def count_chunk(
    chunk: Chunk, annotation: Annotation, options: Options, skip_bad: bool, examples: bool = False
) -> tuple[dict[str, pa.Table], Tally]:
    """The chunk's share of each snapshot table, in which a row may repeat."""
    tokens = read_tokens(chunk, annotation.layout)
    if tokens.problems and not skip_bad:
        message = tokens.problems[0].message
        raise CorpusError(f"{message} To drop malformed sentences, pass `--skip-bad`.")
    tally = Tally(Counter(tokens=len(tokens)), Counter(tokens.skipped))
    if not len(tokens):
        return {}, tally
    words = read_words(tokens, annotation.layout)
    frequency = np.bincount(tokens.words.indices)
    tally.skipped += Counter({why: int(frequency[are].sum()) for why, are in words.untidy.items()})
    if not options.keep_lemmas:
        mark_doubts(words, annotation.lang)
    trees = build_trees(tokens, words, annotation, options.direct_only)
    clauses = extract(trees, direct_only=options.direct_only, marks_agents=annotation.marks_agents)
    rows = instances(trees, clauses)
    if annotation.layout.head is None:
        rows = rows.slice(0, 0)
    else:
        tally.unknown_labels = unknown_labels(label_counts(tokens), annotation.scheme)
    tally.seen.update(verbs=len(clauses.core["head"]), instances=len(rows))
    ones = pa.repeat(1, len(rows))
    tables = {"forms": _forms(trees), "instances": rows.append_column("count", ones)}
    if examples and annotation.layout.head is not None:
        tables |= index_chunk(tokens, trees, clauses)
    if options.window:
        tables["windows"] = window_pairs(trees, tokens.sentence, options.window)
    return tables, tally


def _forms(trees: Trees) -> pa.Table:
    counts = np.bincount(trees.word[:-1] * len(WordClass) + trees.word_class[:-1])
    seen = places(counts > 0)
    word, word_class = np.divmod(seen, len(WordClass))
    table = pa.table(
        {
            "lemma": trees.words.key.take(word),
            "word_class": _CLASS_NAMES.take(word_class),
            "form": trees.words.form.take(word),
            "count": counts[seen],
        }
    )
    return table.filter(pc.not_equal(table["lemma"], ""))
