"""Short ways to write parsed sentences."""

from pathlib import Path
from tempfile import TemporaryDirectory

from gek_loaders.annotation import Overrides, recognise
from gek_loaders.count import count_chunk
from gek_loaders.files import open_corpus
from gek_loaders.manifest import Options

_UPOS = {
    tag: upos
    for upos, tags in {
        "NOUN": "NN NNS",
        "PROPN": "NNP NE",
        "VERB": "VB VBD VBG VBN VBP VBZ VVFIN VVINF VVIZU VVPP",
        "AUX": "MD VAFIN VAINF VAPP VMFIN",
        "PRON": "PRP WP WDT EX PPER PRELS",
        "ADP": "IN RP APPR APPRART PTKVZ",
        "DET": "DT ART",
        "ADJ": "JJ ADJA",
        "ADV": "RB WRB",
        "NUM": "CD",
        "PART": "TO PTKZU",
        "CCONJ": "CC KON",
        "PUNCT": ". , : HYPH",
    }.items()
    for tag in tags.split()
}


def rows(words, parse):
    """Words as `form[=lemma]/TAG[+UPOS]`, and their parse as `head:label`, to rows of fields."""
    for number, (word, link) in enumerate(zip(words.split(), parse.split(), strict=True), 1):
        spelling, _, tags = word.rpartition("/")
        form, _, lemma = spelling.partition("=")
        tag, _, upos = tags.partition("+")
        yield (str(number), form, lemma or form, upos or _UPOS[tag], tag, *link.split(":", 1))


def conllu(words, parse):
    lines = ("\t".join([*row[:5], "_", *row[5:], "_", "_"]) for row in rows(words, parse))
    return "\n".join(lines) + "\n\n"


def clause(subject, verb, obj=None, xcomp=None, **prepositions):
    """A UD sentence. With `xcomp`, the object and prepositions go with that verb."""
    words, parse = [f"{verb}/VBD"], ["0:root"]
    if subject:
        words.append(subject if "/" in subject else f"{subject}/NN")
        parse.append("1:nsubj")
    head = 1
    if xcomp:
        words.append(f"{xcomp}/VBG")
        parse.append("1:xcomp")
        head = len(words)
    if obj:
        words.append(f"{obj}/NN")
        parse.append(f"{head}:obj")
    for preposition, noun in prepositions.items():
        words += [f"{preposition.rstrip('_')}/IN", f"{noun}/NN"]
        parse += [f"{len(words)}:case", f"{head}:obl"]
    return conllu(" ".join(words), " ".join(parse))


def count(text, skip_bad=False, direct_only=False, **given):
    """The snapshot tables of a text, its tally and how it was read."""
    with TemporaryDirectory() as folder:
        (path := Path(folder, "in.conllu")).write_bytes(
            text.encode() if type(text) is str else text
        )
        overrides = Overrides(**given)
        with open_corpus(path, overrides.encoding) as file:
            reading = recognise(file.sample, overrides)
            tables, tally = count_chunk(
                file.sample, reading, Options(direct_only=direct_only, keep_lemmas=True), skip_bad
            )
    return tables, tally, reading


def instances(text, **options):
    """Each instance as `head role=filler ...`, in the order of the verbs."""
    tables, _, _ = count(text, **options)
    found = []
    for row in tables["instances"].to_pylist() if tables else ():
        core = [f"{role}={row[role]}" for role in ("nsubj", "dobj", "iobj", "xcomp") if row[role]]
        words = row["preps"].split("\t")
        preps = [f"{p}={noun}" for p, noun in zip(words[::2], words[1::2], strict=False)]
        found.append(" ".join([row["head"], *core, *preps]))
    return found


SMALL = "".join(
    [
        clause("author", "wrote=write", "book") * 4,
        clause("author", "write", "books=book", with_="pen") * 2,
        clause("author", "write", "letter"),
        clause("student", "read", "book", in_="library") * 3,
        clause("student", "read", "letter"),
        clause("student", "write", "letter"),
        clause("author", "began=begin", "book", xcomp="writing=write") * 2,
        clause("student", "begin", "class") * 2,
        clause("cook", "cook", "soup", in_="kitchen") * 3,
        clause("cook", "eat", "cream") * 2,
        clause("student", "eat", "soup") * 2,
        clause("dog", "chase", "dog"),
        clause("Mary/NNP", "found=find", "letter") * 2,
        clause("Bill/NNP", "founded=found", "library") * 2,
        clause("she/PRP", "paid=pay", "bill") * 2,
    ]
)
