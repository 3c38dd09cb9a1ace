"""The lexemes of a knowledge base."""

from typing import Any

import numpy as np

from gek.requests.lookups import Lexemes
from gek.store.knowledge import KnowledgeBase
from gek.store.lexicon import ANY_CLASS
from gek_loaders.languages import fold
from gek_loaders.tags import pos_named


def lexemes(kb: KnowledgeBase, asked: Lexemes) -> dict[str, Any]:
    lexicon, prefix = kb.lexicon, fold(asked.prefix).strip()
    spans = [lexicon.starting_with(prefix, pos) for pos in pos_named(asked.pos or "") or ANY_CLASS]
    found = np.concatenate([np.arange(span.start, span.stop) for span in spans])
    page = found[np.argsort(-lexicon.tokens[found], kind="stable")][asked.offset :][: asked.limit]
    records = [
        lexicon.record(lexeme) | {"instances": lexicon.instances.item(lexeme)}
        for lexeme in page.tolist()
    ]
    return {"total": len(found), "lexemes": records}
