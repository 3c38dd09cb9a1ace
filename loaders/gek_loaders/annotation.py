"""How a file is read: its format, label scheme and language, recognised or given."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from gek_loaders.errors import CorpusError, UnclearLanguageError
from gek_loaders.files import Chunk
from gek_loaders.formats import Format, recognise_format
from gek_loaders.identifying import language_of_text
from gek_loaders.joining import join_hyphens, join_particles, unclass_symbols
from gek_loaders.languages import ENGLISH, GERMAN, LANGUAGES, language_of
from gek_loaders.rewrites import auxiliaries_by_function
from gek_loaders.schemes import SCHEMES, SPACY, STANFORD, TIGER, UD, Scheme
from gek_loaders.tags import ENGLISH_INFLECTIONS, PENN_TAGS, STTS_ONLY, WordClass
from gek_loaders.tokens import Tokens, read_tokens
from gek_loaders.tree import Rel, Trees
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
    lang = given.lang or _language(sample.file, tokens, read_words(tokens, layout), scheme)
    return Annotation(layout, scheme.name, lang, marks_agents)


def _language(file: str, tokens: Tokens, words: Words, scheme: Scheme) -> str:
    """By tags that only one language has, or by the words; failing that, by likely labels."""
    if not STTS_ONLY.isdisjoint(words.tags):
        return GERMAN.code
    is_latin = 2 * np.count_nonzero(pc.string_is_ascii(words.form)) > len(words.form)
    if is_latin and not ENGLISH_INFLECTIONS.isdisjoint(words.tags):
        return ENGLISH.code
    forms: Counter[str] = Counter()
    for form, count in zip(words.form.to_pylist(), np.bincount(tokens.words.indices), strict=True):
        forms[form] += int(count)
    if (code := language_of_text(forms)) in LANGUAGES:
        return code
    if code is not None:
        raise CorpusError(
            f"{file} seems to be neither English nor German. Name its language by its code, "
            f"perhaps `--lang {code}`; it is then read by its labels alone."
        )
    if scheme is TIGER:
        return GERMAN.code
    if not len(tokens) or not PENN_TAGS.isdisjoint(words.tags):
        return ENGLISH.code
    raise UnclearLanguageError(
        f"{file}: the words do not show its language. Name it, such as `--lang en`."
    )


def check_labels(file: str, unknown: Counter[str], n_tokens: int, annotation: Annotation) -> None:
    """Refuses a file whose scheme was only the best of several bad guesses."""
    if unknown.total() > MAX_UNKNOWN_LABELS * n_tokens:
        examples = ", ".join(repr(label) for label, _ in unknown.most_common(6))
        raise CorpusError(
            f"{file}: {unknown.total() / n_tokens:.0%} of the dependency labels are unknown to "
            f"the nearest scheme, {annotation.scheme_name}: {examples}. Split a file that mixes "
            f"schemes, or pass `--scheme` ({', '.join(SCHEMES)}) to ignore these labels."
        )


def build_trees(tokens: Tokens, words: Words, annotation: Annotation, direct_only: bool) -> Trees:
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
    join_hyphens(trees, tokens.sentence)
    for rewrite in (*scheme.rewrites, auxiliaries_by_function):
        rewrite(trees)
    if language.prefixes_particles or not direct_only:
        join_particles(trees)
    unclass_symbols(trees)
    return trees
