"""The corpus sentences of an event or sub-event."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from gek.requests.answers import word_status
from gek.requests.lookups import Examples
from gek.stimuli.roles import check_distinct, role_and_word
from gek.stimuli.words import WordReader
from gek.store import examples as stored
from gek.store.knowledge import KnowledgeBase


def examples(kb: KnowledgeBase, asked: Examples) -> dict[str, Any]:
    kb.require_events()
    kb.require_text()
    reader, given = (
        WordReader(kb, asked.input),
        [role_and_word(kb.language, t) for t in asked.with_],
    )
    check_distinct(roles := [role for role, _ in given])
    words = [reader.named(text, role.pos) for role, text in given]
    answer: dict[str, Any] = {"event": None, "total": None, **word_status(words), "examples": []}
    if not all(word.lemma for word in words):
        return answer
    verbs, places = stored.instances(kb, [(r, w.lexeme) for r, w in zip(roles, words, strict=True)])
    page = np.argsort(stored.shuffled(kb, verbs))[asked.offset :][: asked.limit]
    files, names = _file_names(kb), [role.name for role in roles]
    answer["event"] = " ".join(f"{n}={word.lemma}" for n, word in zip(names, words, strict=True))
    answer["total"] = len(verbs)
    answer["examples"] = [
        {
            "marked": _marked(one, names),
            "sentence": " ".join(filter(None, one.words)),
            "file": files[one.source],
            "line": one.line,
        }
        for one in stored.sentences(kb, verbs[page], places[:, page])
    ]
    if lacking := kb.version.sizes["files_without_text"]:
        lack = f"{lacking:,} of the {len(files):,} files have no sentences here"
        answer["note"] = "; ".join(filter(None, (answer["note"], lack)))
    return answer


def _file_names(kb: KnowledgeBase) -> list[str]:
    """Files of one name, from several folders, are told apart as `gek kb show` does it."""
    sources = kb.version.manifest["sources"]
    uses = Counter(source["name"] for source in sources)
    return [
        source["name"] + f" (sha256 {source['sha256'][:8]})" * (uses[source["name"]] > 1)
        for source in sources
    ]


def _marked(example: stored.Example, roles: Sequence[str]) -> str:
    """As in `The [nsubj author] [head wrote] a book .`"""
    role_at = dict(zip(example.places, roles, strict=True))
    words = (f"[{role_at[i]} {w}]" if i in role_at else w for i, w in enumerate(example.words))
    return " ".join(filter(None, words))
