"""The distinct words of a chunk: form, lemma, class and traits, worked out once for each."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gek_loaders.formats import Format
from gek_loaders.languages import ENGLISH, Language, fold
from gek_loaders.lines import Ints, Mask, mask
from gek_loaders.tags import VERB_FORM, Trait, WordClass, read_tags
from gek_loaders.tokens import Tokens, word_columns

#: A longer form or lemma is debris, such as a URL or encoded data, and is not kept.
MAX_WORD_LENGTH = 100
NO_LEMMA = "tokens with no lemma"
#: Stands between the parts of a key, and in no word.
MARK = "\x1f"


@dataclass
class Words:
    """One row per distinct word. An empty lemma holds its role but is never a lexeme."""

    #: The form as the file has it, and as it is looked up.
    written: pa.StringArray
    form: pa.StringArray
    lemma: pa.StringArray
    #: What the word is counted under: its lemma, or a `Doubt` about that.
    key: pa.StringArray
    word_class: NDArray[np.uint8]
    traits: NDArray[np.uint16]
    #: The words that a rule for untidy input applied to, by rule.
    untidy: dict[str, Mask]
    tags: set[str]

    @property
    def spellings(self) -> tuple[pa.StringArray, ...]:
        return self.written, self.form, self.lemma, self.key

    @property
    def is_unusable(self) -> Mask:
        return mask(pc.equal(self.lemma, ""))

    def lemma_in(self, lemmas: Iterable[str | None], rows: Ints | None = None) -> Mask:
        """For these rows, or for every word."""
        wanted = pa.array([lemma for lemma in lemmas if lemma], pa.string())
        if rows is not None and len(rows) < len(self.lemma):
            return mask(pc.is_in(self.lemma.take(rows), wanted))
        return mask(pc.is_in(self.lemma, wanted))[slice(None) if rows is None else rows]


def _folded(texts: pa.StringArray) -> pa.StringArray:
    texts = pc.utf8_trim_whitespace(texts)
    is_other = pc.invert(pc.string_is_ascii(texts))
    others = pa.array([fold(text) for text in texts.filter(is_other).to_pylist()], pa.string())
    return pc.replace_with_mask(pc.ascii_lower(texts), is_other, others)


def read_words(tokens: Tokens, layout: Format) -> Words:
    split = pc.split_pattern(tokens.words.dictionary.cast(pa.string()), "\t")
    first = word_columns(layout)[0]

    def column(number: int | None) -> pa.StringArray:
        return (
            pa.repeat("", len(split)) if number is None else pc.list_element(split, number - first)
        )

    tags = pc.binary_join_element_wise(*map(column, (layout.pos, layout.xpos, layout.feats)), "\t")
    tags = tags.dictionary_encode()
    distinct = [[tag.strip() for tag in text.split("\t")] for text in tags.dictionary.to_pylist()]
    read = np.array([read_tags(*row) for row in distinct], np.uint16).reshape(-1, 2)
    word_class, traits = read[tags.indices.to_numpy()].T

    form, lemma = _folded(column(layout.form)), _folded(column(layout.lemma))
    is_blank = mask(pc.equal(form, ""))
    is_absent = mask(pc.is_in(lemma, pa.array(["", "_", "<unknown>"])))
    is_absent = is_absent & ~is_blank & mask(pc.or_(pc.not_equal(form, "_"), pc.equal(lemma, "")))
    longer = pc.max_element_wise(pc.utf8_length(form), pc.utf8_length(lemma))
    is_long = longer.to_numpy() > MAX_WORD_LENGTH
    has_alternatives = mask(pc.match_substring(lemma, "|")) & ~mask(pc.match_substring(form, "|"))
    if has_alternatives.any():
        first_choice = pc.list_element(pc.split_pattern(lemma, "|", max_splits=1), 0)
        lemma = pc.if_else(has_alternatives, first_choice, lemma)
    is_garbled = mask(pc.match_substring(form, MARK)) | mask(pc.match_substring(lemma, MARK))
    lemma = pc.if_else(is_blank | is_absent | is_long | is_garbled, "", lemma)
    return Words(
        column(layout.form),
        pc.if_else(is_long | is_garbled, "", form),
        lemma,
        lemma,
        np.where(is_blank, WordClass.PUNCTUATION, word_class).astype(np.uint8),
        traits.copy(),
        {
            NO_LEMMA: is_absent,
            "whitespace tokens": is_blank,
            f"tokens of more than {MAX_WORD_LENGTH} characters": is_long,
            "tokens with a control character": is_garbled,
            "alternative lemmas after the first": has_alternatives,
        },
        set().union(*distinct),
    )


def add_lexical_traits(words: Words, language: Language) -> None:
    """Fills in from the words themselves what their tags leave open."""
    traits, word_class = words.traits, words.word_class
    is_pronoun = (word_class == WordClass.PRONOUN) | (word_class == WordClass.OTHER)
    is_relative = is_pronoun & words.lemma_in(language.relative_pronouns)
    traits[is_relative & (traits & Trait.DEMONSTRATIVE == 0)] |= np.uint16(Trait.RELATIVE)
    traits[words.lemma_in(language.relative_adverbs)] |= np.uint16(Trait.WH_WORD)
    is_copula = (traits & Trait.NO_UPOS > 0) & words.lemma_in([language.copula])
    word_class[is_copula & (word_class == WordClass.VERB)] = WordClass.AUXILIARY
    untold = (word_class == WordClass.VERB) & (traits & VERB_FORM == 0)
    if language == ENGLISH and untold.any():
        inflected = untold & mask(pc.not_equal(words.form, words.lemma))
        in_ing, in_s = (mask(pc.ends_with(words.form, end)) for end in ("ing", "s"))
        traits[inflected & in_ing] |= np.uint16(Trait.GERUND)
        traits[inflected & ~in_ing & ~in_s] |= np.uint16(Trait.PARTICIPLE)
