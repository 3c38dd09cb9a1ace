"""Noun and verb lemmas of spaCy's small pipelines against gold treebanks, before and after repair."""

from collections import Counter

from benchmarks.harness import SHARED, report
from gek.stimuli.pipelines import fast_pipeline, provide
from gek_loaders import text
from gek_loaders.annotation import Overrides, recognise
from gek_loaders.files import Chunk, open_corpus
from gek_loaders.languages import fold
from gek_loaders.lemmas import mark_doubts, repair
from gek_loaders.tags import WordClass
from gek_loaders.tokens import read_tokens
from gek_loaders.words import read_words

TREEBANKS = {
    "EWT": ("en", "en_ewt.conllu.zst"),
    "PUD": ("en", "en_pud.conllu"),
    "GSD dev": ("de", "de_gsd-ud-dev.conllu"),
    "GSD test": ("de", "de_gsd-ud-test.conllu"),
}


def gold_sentences(path):
    with open_corpus(path) as file:
        blocks = "".join(file.lines()).split("\n\n")
    rows = ([line.split("\t") for line in block.splitlines()] for block in blocks)
    return list(filter(None, ([row for row in each if row[0].isdigit()] for each in rows)))


def parsed(sentences, lang):
    """spaCy's reading of the treebank's own tokens, so that each has its gold lemma."""
    from spacy.tokens import Doc

    pipeline = text.load_pipeline(provide(fast_pipeline(lang)))
    documents = (Doc(pipeline.vocab, [row[1] for row in rows]) for rows in sentences)
    return "".join(map(text.to_conllu, pipeline.pipe(documents)))


def judged(sentences, conllu, lang):
    """For each token that both take for a noun or a verb: class, form, gold, before and after."""
    chunk = Chunk(conllu.encode(), "", 1)
    layout = recognise(chunk, Overrides(lang=lang)).layout
    words = read_words(tokens := read_tokens(chunk, layout), layout)
    mark_doubts(words, lang)
    at = tokens.words.indices.to_numpy()
    columns = (column.take(at).to_pylist() for column in (words.key, words.form, words.lemma))
    gold = (row for rows in sentences for row in rows)
    every = list(zip(words.word_class[at], gold, *columns, strict=True))
    for word_class in (WordClass.NOUN, WordClass.VERB):
        own = [token[1:] for token in every if token[0] == word_class]
        counts = Counter((key, form) for _, key, form, _ in own)
        rows = [(*pair, n) for pair, n in counts.items()]
        lemmas = repair(word_class.name.lower(), lang, rows.copy)
        for row, key, form, lemma in own:
            if row[3] == word_class.name:
                right = fold(row[2]).split("|")
                yield word_class.name.lower(), form, right, lemma, lemmas.get(key, key)


def lemmas(folder):
    for name, (lang, file) in TREEBANKS.items():
        sentences = gold_sentences(SHARED / "treebanks" / file)
        tokens = list(judged(sentences, parsed(sentences, lang), lang))
        for word_class in ("noun", "verb"):
            right = [(a in gold, b in gold) for c, _, gold, a, b in tokens if c == word_class]
            before, after = (sum(column) / len(right) for column in zip(*right, strict=True))
            changes = f"{right.count((False, True))} mended, {right.count((True, False))} spoilt"
            report(
                f"{name}, {len(right):,} {word_class}s", f"{after:.2%}", f"{before:.2%}; {changes}"
            )
