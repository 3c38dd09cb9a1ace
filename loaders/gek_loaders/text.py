"""Raw text to CoNLL-U, with spaCy."""

import re
import warnings
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from gek_loaders.errors import CorpusError
from gek_loaders.extras import require

_BATCH = 128
_ENCLITIC = re.compile(
    r"[.,;:!?)\]\u2026\u201d]+|['\u2019](s|d|m|ll|re|ve)|n['\u2019]t", re.IGNORECASE
)


def is_enclitic(word: str) -> bool:
    """Whether it is written with no space before it, as a comma or the 's of a possessive."""
    return _ENCLITIC.fullmatch(word) is not None


@cache
def load_pipeline(name: str) -> Any:
    """An installed pipeline, or one in a folder, without the parts that events do not need."""
    spacy, thinc = require("spacy", "text"), require("thinc.api", "text")
    # NumPy's matrix product is about twice as fast as spaCy's default on these small models.
    thinc.set_current_ops(thinc.NumpyOps(use_blis=False))
    try:
        with warnings.catch_warnings():
            # spaCy's transformers script one class as they are imported. A user can change nothing.
            warnings.filterwarnings("ignore", "`torch.jit.script`")
            pipeline = spacy.load(name, exclude=["ner", "senter"])
    except (OSError, ValueError) as error:
        raise CorpusError(f"The spaCy pipeline {name} cannot be loaded: {error}") from None
    if "parser" not in pipeline.pipe_factories.values():
        raise CorpusError(f"The spaCy pipeline {name} has no parser. Try en_core_web_sm.")
    return pipeline


def parse(pipeline_name: str, texts: Iterable[str]) -> Iterator[Any]:
    """A spaCy document for each text. Texts have single spaces between their words."""
    yield from load_pipeline(pipeline_name).pipe(texts, batch_size=_BATCH)


def to_conllu(document: Any) -> str:
    lines = []
    for sentence in document.sents:
        before = sentence.start - 1
        for token in sentence:
            head = token.head.i
            lines.append(
                f"{token.i - before}\t{token.text}\t{token.lemma_ or '_'}\t{token.pos_ or '_'}\t"
                f"{token.tag_ or '_'}\t{token.morph or '_'}\t"
                f"{0 if head == token.i else head - before}\t{token.dep_}\t_\t_\n"
            )
        lines.append("\n")
    return "".join(lines)
