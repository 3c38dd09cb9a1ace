"""Repairing a parser's lemmas of nouns and verbs, by a dictionary and the corpus's own evidence.

A word whose lemma may be wrong is counted under a `Doubt`. Doubts are settled once all counts are
added up, so that neither chunks nor `--add` change the outcome.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache
from threading import Lock
from typing import NamedTuple, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gek_loaders.languages import ENGLISH, LANGUAGES, fold
from gek_loaders.lines import mask
from gek_loaders.tags import Trait, WordClass
from gek_loaders.tree import among
from gek_loaders.words import MARK, Words

#: A rival lemma needs this many times the evidence, and no form is `_LOPSIDED` times its lemma's.
_CLEARLY, _LOPSIDED = 10, 20
#: Fewer tokens do not overrule both the parser and the dictionary.
_FEWEST = 5
#: wordfreq's frequencies count as a corpus of this size, so that a small one is not misled.
_PRIOR_TOKENS = 300_000
#: What an English form may be made from. A stem that would double its consonant is none.
_UNDOUBLED = r"(?<![^aeiou][aeiou][bdgmnprt])"
_PLURALS = [("s$", ""), ("(?<=[cs]h)es$|(?<=[osxz])es$", "")]
_STEMS = {
    word_class: [(re.compile(ending), stem) for ending, stem in rules]
    for word_class, rules in {
        "noun": [*_PLURALS, ("ies$", "y")],
        "verb": [
            *(*_PLURALS, ("ie[sd]$", "y"), (rf"{_UNDOUBLED}(ed|ing)$", "")),
            *(("(ed|ing)$", "e"), (r"(.)\1(ed|ing)$", r"\1")),
        ],
    }.items()
}
_SHORTEST_STEM = 3
_PLURAL_ENDINGS = "(s|a|ae|i|men|ice)$"
#: The dictionary has one lemma for a form, and for these it has the verb's.
_F_PLURALS = (
    *("calves", "dwarves", "elves", "halves", "hooves", "leaves", "loaves", "scarves"),
    *("sheaves", "thieves", "wharves", "wolves"),
)
_LOADING = Lock()
_REMEMBERED = 1 << 18


class Doubt(NamedTuple):
    """Its key has a MARK around each field. A particle, or the rest of a hyphenated word, can
    stand before or after that."""

    word_class: str
    lemma: str
    form: str
    #: "+" if the tag says that the form is inflected.
    inflected: str


@cache
def _lists(lang: str) -> tuple[Mapping[str, str], Mapping[str, float]]:
    """Each form's lemma, and each word's frequency."""
    from simplemma.strategies import DefaultDictionaryFactory
    from wordfreq import get_frequency_dict

    return DefaultDictionaryFactory().get_dictionary(lang), get_frequency_dict(lang)


@lru_cache(_REMEMBERED)
def dictionary_lemma(form: str, word_class: str, lang: str) -> str | None:
    """The dictionary's lemma of a form, unless that is plainly of another class."""
    language, is_noun = LANGUAGES[lang], word_class == "noun"
    if language is ENGLISH and is_noun and form.endswith(_F_PLURALS):
        return f"{form[:-3]}f"
    has_capital = is_noun and language.capitalises_nouns
    lemma = _lists(lang)[0].get(form.capitalize() if has_capital else form)
    if not lemma or (language.capitalises_nouns and lemma[0].isupper() != is_noun):
        return None
    return fold(lemma) if is_noun or lemma.endswith(language.infinitive_ending) else None


def _stems(doubt: Doubt, lang: str) -> set[str]:
    rules = _STEMS[doubt.word_class] if lang == ENGLISH.code else ()
    stems = (ending.subn(stem, doubt.form) for ending, stem in rules)
    return {stem for stem, is_new in stems if is_new and len(stem) >= _SHORTEST_STEM}


def _is_sure(doubt: Doubt, lang: str) -> bool:
    if not doubt.form.replace("-", "").isalpha():
        return True
    if dictionary_lemma(doubt.form, doubt.word_class, lang) != doubt.lemma:
        return False
    if doubt.lemma == doubt.form:
        return not (doubt.inflected and doubt.word_class == "verb")
    return not any(_frequency(one, lang) for one in _stems(doubt, lang) - {doubt.lemma})


class _Verdicts(dict[str, bool]):
    """Whether each word is sure. It remembers them, as most words of a chunk were in earlier ones."""

    def __init__(self, lang: str) -> None:
        self._lang = lang
        _lists(lang)

    def __missing__(self, word: str) -> bool:
        if len(self) > _REMEMBERED:
            self.clear()
        self[word] = is_sure = _is_sure(Doubt(*word.split(MARK)), self._lang)
        return is_sure


_verdicts = cache(_Verdicts)


def _frequency(word: str, lang: str) -> float:
    return _lists(lang)[1].get(word.casefold(), 0)


def mark_doubts(words: Words, lang: str) -> None:
    """Gives the key of a doubt to each noun and verb whose lemma has a rival."""
    if lang not in LANGUAGES:
        return
    with _LOADING:
        verdicts = _verdicts(lang)
    is_inflected = words.traits & Trait.INFLECTED > 0
    wanted = among(words.word_class, WordClass.NOUN, WordClass.VERB, WordClass.AUXILIARY)
    wanted &= ~words.is_unusable
    if lang == ENGLISH.code:  # A noun that no tag or ending shows as a plural is its own lemma.
        is_plain = ~is_inflected & mask(pc.equal(words.form, words.lemma))
        at = np.flatnonzero(wanted & is_plain & (words.word_class == WordClass.NOUN))
        wanted[at] = mask(pc.match_substring_regex(words.form.take(at), _PLURAL_ENDINGS))
    at = np.flatnonzero(wanted)
    doubts = pc.binary_join_element_wise(
        pc.if_else(words.word_class[at] == WordClass.NOUN, "noun", "verb"),
        words.lemma.take(at),
        words.form.take(at),
        pc.if_else(is_inflected[at], "+", ""),
        MARK,
    )
    each = map(verdicts.__getitem__, doubts.to_numpy(zero_copy_only=False))
    wanted[at] = is_doubt = ~np.fromiter(each, np.bool_, len(at))
    keys = pc.binary_join_element_wise("", doubts.filter(is_doubt), "", MARK)
    words.key = pc.replace_with_mask(words.key, pa.array(wanted), keys)


def parsed_lemma(key: str) -> str:
    """The lemma that the parser gave."""
    front, *doubt = key.split(MARK)
    return front + doubt[1] + doubt[-1] if doubt else key


class Evidence:
    """What a corpus shows of the nouns, or of the verbs."""

    def __init__(self, word_class: str, lang: str, forms: Iterable[tuple[str, str, int]]) -> None:
        """`forms` has each key with each of its forms and their tokens."""
        self.word_class, self.lang = word_class, lang
        self.tokens: Counter[str] = Counter()
        #: By lemma, the tokens of the other forms that the dictionary lists under it.
        self.inflected: Counter[str] = Counter()
        #: The lemmas that the parser has given each form.
        self.parsed: dict[str, tuple[str, ...]] = defaultdict(tuple)
        for key, form, count in forms:
            lemma, listed = key, cast(str | None, key)
            if MARK in key:
                _, _, lemma, form, _, _ = key.split(MARK)
                listed = dictionary_lemma(form, word_class, lang)
            if lemma not in self.parsed[form]:
                self.parsed[form] += (lemma,)
            self.tokens[form] += count
            if listed and listed != form:
                self.inflected[listed] += count

    def seen(self, form: str) -> float:
        return self.tokens[form] + _PRIOR_TOKENS * _frequency(form, self.lang)

    def listed(self, form: str) -> str | None:
        """The dictionary's lemma, with ss or ß as the corpus spells it."""
        if (lemma := dictionary_lemma(form, self.word_class, self.lang)) is None:
            return None
        spellings = (lemma, lemma.replace("ß", "ss"), lemma.replace("ss", "ß"))
        return max(spellings, key=self.tokens.__getitem__)

    def support(self, lemma: str) -> float:
        """None for what is only another word's form: swam, but not found, which has its own."""
        is_verb = self.word_class == "verb"
        if is_verb and not lemma.endswith(LANGUAGES[self.lang].infinitive_ending):
            return 0
        # The dictionary takes the English noun training for a form of train.
        is_form = (is_verb or self.lang != ENGLISH.code) and self.listed(lemma) not in (None, lemma)
        has_forms = _LOPSIDED * self.inflected[lemma] > self.tokens[lemma]
        return 0 if is_form and not has_forms else self.seen(lemma)

    def rival(self, doubt: Doubt) -> tuple[float, str]:
        """The likeliest other lemma, after its support. The dictionary's has the advantage."""
        listed = self.listed(doubt.form)
        rivals = {listed, *self.parsed[doubt.form], *_stems(doubt, self.lang)}
        rivals -= {doubt.lemma, doubt.form}
        weighed = (
            (self.support(one) * (_CLEARLY if one == listed else 1), one) for one in rivals if one
        )
        _, rival = max(weighed, default=(0, ""))
        return self.support(rival) if rival else 0, rival

    def _of_uninflected(self, doubt: Doubt) -> str:
        """The parser took the form for a lemma, and may not have known it: swam, Wölfe, clams."""
        form, (support, rival), listed = doubt.form, self.rival(doubt), self.listed(doubt.form)
        is_noun, seen = self.word_class == "noun", self.seen(form)
        is_parsed_so = rival in self.parsed[form]  # Elsewhere in the corpus.
        is_plural = (
            is_noun and rival == listed and (is_parsed_so or rival in _stems(doubt, self.lang))
        )
        is_inflected = doubt.inflected and (is_parsed_so or listed != form)
        is_form = is_plural or is_inflected or not self.support(form)
        is_rare = seen < self.tokens[form] + 1
        is_attested = self.tokens[rival] or doubt.inflected or not is_noun or is_rare
        is_likely = _LOPSIDED * support >= seen and 0 < len(rival) <= len(form) + _SHORTEST_STEM
        return rival if is_form and is_attested and is_likely else form

    def settle(self, doubt: Doubt) -> str:
        _, lemma, form, _ = doubt
        if lemma == form:
            return self._of_uninflected(doubt)
        (support, rival), listed, seen = self.rival(doubt), self.listed(form), self.seen(form)
        if self.word_class == "noun" and self.lang == ENGLISH.code and form.endswith(_F_PLURALS):
            return listed or lemma
        own = self.support(lemma)
        if listed == lemma:  # Both have singe for singing, which is far commoner than singe.
            return rival if 2 * support > seen > max(_LOPSIDED * own, _FEWEST) else lemma
        if support > _CLEARLY * own and (listed != form or _CLEARLY * support > seen):
            return rival
        if listed == form and seen > _CLEARLY * self.seen(lemma):  # species, clothes; embed
            return form if self.word_class == "noun" or not self.tokens[lemma] else lemma
        is_word = self.seen(lemma) or self.listed(lemma) == lemma
        return listed if listed and not is_word else lemma


def repair(
    word_class: str, lang: str, forms: Callable[[], Iterable[tuple[str, str, int]]]
) -> dict[str, str]:
    """The lemma of each key of one class that is not its own lemma."""
    evidence = Evidence(word_class, lang, forms())
    settle = lru_cache(1 << 14)(evidence.settle)
    lemmas: dict[str, str] = {}
    tokens: Counter[str] = Counter()
    for key, _, count in forms():
        front, *doubt = key.split(MARK)
        lemmas[key] = front + settle(Doubt(*doubt[:-1])) + doubt[-1] if doubt else key
        tokens[lemmas[key]] += count
    contrasts = LANGUAGES[lang].contrasting_hyphens
    for key, lemma in lemmas.items():
        # e-mail is email, but x-ray is seldom written xray.
        if "-" in lemma and lemma not in contrasts:
            closed = lemma.replace("-", "")
            if _CLEARLY * tokens[closed] >= tokens[lemma]:
                lemmas[key] = closed
    return {key: lemma for key, lemma in lemmas.items() if key != lemma}
