"""How a file is read: its format, label scheme and language, recognised or given."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from gek_loaders.errors import CorpusError
from gek_loaders.files import Chunk
from gek_loaders.formats import Format, recognise_format
from gek_loaders.languages import ENGLISH, GERMAN, language_of
from gek_loaders.schemes import LAST_REWRITES, SCHEMES, SPACY, STANFORD, TIGER, UD, Scheme
from gek_loaders.tags import WordClass
from gek_loaders.tokens import Tokens, read_tokens
from gek_loaders.tree import Rel, Trees, among
from gek_loaders.words import Words, add_lexical_traits, read_words

#: A file with a larger share of labels outside its scheme is in another one, or in several.
MAX_UNKNOWN_LABELS = 0.05


@dataclass(frozen=True)
class Overrides:
    """What the user says about the files. The rest is recognised, file by file."""

    format: str | None = None
    columns: tuple[str, ...] = ()
    scheme: str | None = None
    lang: str | None = None
    encoding: str = "utf-8"


@dataclass(frozen=True)
class Annotation:
    layout: Format
    scheme_name: str
    lang: str
    #: False where a passive's agent is labelled like any other prepositional phrase.
    marks_agents: bool

    @property
    def scheme(self) -> Scheme:
        return SCHEMES[self.scheme_name]

    def describe(self) -> str:
        scheme = "no parse" if self.layout.head is None else f"scheme {self.scheme_name}"
        return f"format {self.layout.name}, {scheme}, language {language_of(self.lang).name}"


def label_counts(tokens: Tokens) -> dict[str, int]:
    """How often each label occurs, in the order of the token table's dictionary."""
    counts: Counter[str] = Counter()
    for label, count in zip(_labels(tokens), np.bincount(tokens.labels.indices), strict=True):
        counts[label] += int(count)
    return counts


def _labels(tokens: Tokens) -> list[str]:
    return [label[:40].decode(errors="replace") for label in tokens.labels.dictionary.to_pylist()]


def unknown_labels(counts: Mapping[str, int], scheme: Scheme) -> Counter[str]:
    return Counter({label: n for label, n in counts.items() if scheme.relation(label) is None})


def recognise(sample: Chunk, given: Overrides) -> Annotation:
    if given.scheme is not None and given.scheme not in SCHEMES:
        raise CorpusError(f"`--scheme` {given.scheme}: choose from {', '.join(SCHEMES)}.")
    layout = recognise_format(sample, given.format, given.columns)
    tokens = read_tokens(sample, layout)
    counts = label_counts(tokens)
    if given.scheme:
        scheme = SCHEMES[given.scheme]
    elif layout.label is None:
        scheme = UD
    else:
        # A few short sentences can fit several schemes; then their habits decide.
        likely = SPACY if "ROOT" in counts else STANFORD if layout.name == "conllx" else UD
        scheme = min(likely, *SCHEMES.values(), key=lambda s: unknown_labels(counts, s).total())
    marks_agents = scheme.marks_agents or Rel.AGENT in map(scheme.relation, counts)
    lang = given.lang or _language(tokens, read_words(tokens, layout), scheme)
    return Annotation(layout, scheme.name, lang, marks_agents)


def _language(tokens: Tokens, words: Words, scheme: Scheme) -> str:
    counts = np.bincount(tokens.words.indices, minlength=len(words.form))
    counts *= among(words.word_class, WordClass.PRONOUN, WordClass.OTHER)  # Not "man" or "die".
    english, german = (
        counts[words.lemma_in(language.articles | language.pronouns)].sum()
        for language in (ENGLISH, GERMAN)
    )
    is_german = scheme is TIGER or words.has_german_tags or german > english
    return GERMAN.code if is_german else ENGLISH.code


def check_labels(file: str, unknown: Counter[str], n_tokens: int, annotation: Annotation) -> None:
    """Refuses a file whose scheme was only the best of several bad guesses."""
    if unknown.total() > MAX_UNKNOWN_LABELS * n_tokens:
        examples = ", ".join(repr(label) for label, _ in unknown.most_common(6))
        raise CorpusError(
            f"{file}: {unknown.total() / n_tokens:.0%} of the dependency labels are unknown to "
            f"the nearest scheme, {annotation.scheme_name}: {examples}. Split a file that mixes "
            f"schemes, or pass `--scheme` ({', '.join(SCHEMES)}) to ignore these labels."
        )


def build_trees(tokens: Tokens, words: Words, annotation: Annotation) -> Trees:
    """The trees of a token table, rewritten into UD's shape."""
    language, scheme = language_of(annotation.lang), annotation.scheme
    add_lexical_traits(words, language)
    rels = np.array([scheme.relation(label) or Rel.OTHER for label in _labels(tokens)], np.uint8)
    word = tokens.words.indices.to_numpy().astype(np.intp)
    trees = Trees(
        head=np.append(tokens.head, len(tokens)),
        rel=np.append(rels.take(tokens.labels.indices), np.uint8(Rel.OTHER)),
        word=np.append(word, 0),
        word_class=np.append(words.word_class.take(word), np.uint8(WordClass.OTHER)),
        traits=np.append(words.traits.take(word), np.uint16(0)),
        words=words,
        language=language,
    )
    for rewrite in (*scheme.rewrites, *LAST_REWRITES):
        rewrite(trees)
    return trees
