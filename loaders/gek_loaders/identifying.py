"""Which language some words are in, by wordfreq's lists of common words."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

#: Fewer words than this do not show the language of a word list.
_FEWEST_KNOWN_WORDS = 10
#: In hundredths of a power of ten, how rare a word is that a list of common words lacks.
_UNLISTED = 700
#: The text must be a thousand times as likely in one language as in any other.
_MARGIN = 300
#: Words that are frequent in one language alone. A text with enough of them needs no lists.
_SIGNS = {
    "en": frozenset({"the", "and", "that", "with", "you", "this", "from", "which", "they"}),
    "de": frozenset({"und", "nicht", "ist", "sich", "auch", "wird", "eine", "auf", "für", "zu"}),
}
_SHARE_OF_SIGNS, _FEWEST_SIGNS = 0.04, 5


def _rarities(words: Iterable[str]) -> Iterator[tuple[str, str, int]]:
    """Each word with each language in which it is common, and its rarity there."""
    import wordfreq

    wanted = set(words)
    for code in wordfreq.available_languages("small"):
        frequencies = wordfreq.get_frequency_dict(code, "small")
        for word in filter(frequencies.__contains__, wanted):
            yield word, code, round(-100 * math.log10(frequencies[word]))


def recognise_language(words: Iterable[str]) -> str | None:
    """The language in which by far the most of a list's words are commonest, if there is one.

    >>> recognise_language("Krieg Liebe Zwiebel Haus Baum essen gehen schön Wasser Hund".split())
    'de'
    """
    commonest: dict[str, tuple[int, str]] = {}
    for word, code, rarity in _rarities(word.casefold() for word in words):
        commonest[word] = min(commonest.get(word, (rarity, code)), (rarity, code))
    if len(commonest) < _FEWEST_KNOWN_WORDS:
        return None
    (best, votes), *others = Counter(code for _, code in commonest.values()).most_common(2)
    return best if all(votes > 3 * fewer for _, fewer in others) else None


def language_of_text(tokens: Mapping[str, int]) -> str | None:
    """The language of a text with so many tokens of each word, if they leave no doubt.

    >>> language_of_text(Counter("de kok eet de ui met brood".split()))
    'nl'
    """
    total = sum(tokens.values())
    for code, signs in _SIGNS.items():
        counts = [tokens[sign] for sign in signs if sign in tokens]
        if len(counts) >= _FEWEST_SIGNS and sum(counts) >= _SHARE_OF_SIGNS * total:
            return code
    folded: Counter[str] = Counter()
    for word, count in tokens.items():
        folded[word.casefold()] += count
    likelihood: Counter[str] = Counter()
    for word, code, rarity in _rarities(filter(str.isalpha, folded)):
        likelihood[code] += folded[word] * (_UNLISTED - rarity)
    (best, first), (_, second), *_ = [*likelihood.most_common(2), ("", 0), ("", 0)]
    return best if first - second >= max(_MARGIN, first / 10) else None
