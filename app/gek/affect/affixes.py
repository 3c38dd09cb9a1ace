"""Finding the candidate pairs of a prefix or suffix among a knowledge base's words."""

import re
from collections.abc import Iterator

from gek.errors import GekError
from gek.requests.questions import Shift
from gek.store.knowledge import KnowledgeBase
from gek.store.lexicon import ANY_CLASS, NO_LEXEME
from gek.tables.table import Dialect, Table
from gek_loaders.languages import fold
from gek_loaders.tags import pos_named

_SHORTEST_BASE = 3
_LAST_UMLAUT = re.compile(r"[äöü](?=[^äöü]*$)")


def _stems(stem: str) -> Iterator[str]:
    """The stem, then the stem with the usual changes before a suffix undone."""
    plain = _LAST_UMLAUT.sub(lambda match: "aou"["äöü".index(match[0])], stem)  # Ärztin
    yield from (stem, plain, f"{stem}e", f"{plain}e")  # Kollegin, writer
    if stem.endswith("i"):
        yield f"{stem[:-1]}y"  # happiness
    if stem[-1:] == stem[-2:-1]:
        yield stem[:-1]  # runner


def affix_pairs(kb: KnowledgeBase, asked: Shift) -> Table:
    """Pairs by spelling alone. A prefix keeps the word class; a suffix may change it."""
    prefix, suffix = (fold(affix or "").strip(" -") for affix in (asked.prefix, asked.suffix))
    if not prefix and not suffix:
        raise GekError("Give a table of `base` and `derived`, or `--prefix` or `--suffix`.")
    lexicon, records = kb.lexicon, []
    for pos in pos_named(asked.pos or "") or ANY_CLASS:
        for lexeme in lexicon.starting_with(prefix, pos):
            if not (lemma := lexicon.lemmas[lexeme]).endswith(suffix):
                continue
            stem = lemma[len(prefix) : len(lemma) - len(suffix)].strip("-")
            bases = (
                base
                for base in (_stems(stem) if suffix else [stem])
                if len(base) >= _SHORTEST_BASE and base != lemma
                if any(lexicon.find(base, p) != NO_LEXEME for p in (ANY_CLASS if suffix else pos))
            )
            if base := next(bases, None):
                records.append({"base": base, "derived": lemma, "pos": pos})
    table = Table([], [], Dialect("json"), range(1, len(records) + 1))
    for name in ("base", "derived", "pos"):
        table.add(name, [record[name] for record in records])
    return table
