"""A word's frequency on the standard list that journals expect."""

from functools import cache


def zipf(word: str, lang: str) -> float | None:
    """log10 of its tokens in a billion, by wordfreq; None if it or its language is not listed."""
    from wordfreq import zipf_frequency

    return (zipf_frequency(word, lang) or None) if has_list(lang) else None


@cache
def has_list(lang: str) -> bool:
    """Whether wordfreq can look up its words with no further library."""
    from wordfreq import available_languages

    return lang in set(available_languages()) - {"ja", "ko", "zh"}
