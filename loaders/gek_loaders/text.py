"""Raw text to CoNLL-U, with spaCy."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from gek_loaders.errors import CorpusError
from gek_loaders.extras import require

PIPELINES = {"en": "en_core_web_sm", "de": "de_core_news_sm"}
_BATCH = 128


def default_pipeline(lang: str) -> str:
    return PIPELINES.get(lang, f"{lang}_core_news_sm")


@cache
def load_pipeline(name: str) -> Any:
    """An installed pipeline, or one in a folder, without the parts that events do not need."""
    spacy, thinc = require("spacy", "text"), require("thinc.api", "text")
    # NumPy's matrix product is about twice as fast as spaCy's default on these small models.
    thinc.set_current_ops(thinc.NumpyOps(use_blis=False))
    try:
        pipeline = spacy.load(name, exclude=["ner", "senter"])
    except OSError:
        raise CorpusError(
            f"The spaCy pipeline {name} is not installed. Run: python -m spacy download {name}"
        ) from None
    if "parser" not in pipeline.pipe_factories.values():
        raise CorpusError(f"The spaCy pipeline {name} has no parser. Try {PIPELINES['en']}.")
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
