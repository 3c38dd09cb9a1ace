"""Corpus files as they really come: untidy, malformed, compressed, in other layouts."""

import bz2
import gzip
import lzma
import unicodedata
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gek_loaders.errors import CorpusError
from gek_loaders.files import SAMPLE_BYTES, Chunk, find_files, open_corpus
from gek_loaders.formats import CONLLU
from gek_loaders.lines import Lines
from gek_loaders.tokens import read_tokens
from tests.corpus import clause, conllu, count, instances
from tests.test_constructions import ENGLISH, GERMAN, conll2009, conllx, wacky

FIRST, SECOND = clause("chef", "sauté", "onion"), clause("dog", "chase", "cat", in_="café")
CLEAN = FIRST + SECOND
EXPECTED = ["sauté nsubj=chef dobj=onion", "chase nsubj=dog dobj=cat in=café"]
RANGE, EMPTY_NODE = "1-2\tdon't" + "\t_" * 8 + "\n", "3.1\teat\teat\tVERB" + "\t_" * 6 + "\n"

UNTIDY = {
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "no last blank line": CLEAN.rstrip("\n"),
    "many blank lines": "\n\n" + CLEAN.replace("\n\n", "\n\n\n\n"),
    "blank lines of spaces and tabs": CLEAN.replace("\n\n", "\n \t\n"),
    "blank lines of nine tabs": CLEAN.replace("\n\n", "\n" + "\t" * 9 + "\n"),
    "BOMs": f"\ufeff{FIRST}\ufeff# text\n{SECOND}",
    "concatenated with no blank line": f"{FIRST[:-1]}# newdoc\n{SECOND}",
    "concatenated with only a BOM between": f"{FIRST[:-1]}\ufeff{SECOND}",
    "a comment with nine tabs": "# a" + "\tb" * 9 + "\n" + CLEAN,
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "upper-case lemmas": CLEAN.replace("sauté", "SAUTÉ"),
    "ranges and empty nodes": RANGE + FIRST[:-1] + EMPTY_NODE + "\n" + SECOND,
    "subtypes": CLEAN.replace("\tobl\t", "\tobl:loc\t").replace("nsubj", "nsubj:x"),
    "extra columns": CLEAN.replace("nsubj\t_\t_", "nsubj\t_\t_\tARG0\t_\t7"),
    "several roots": FIRST[:-1] + "4\t.\t.\tPUNCT\t.\t_\t0\troot\t_\t_\n\n" + SECOND,
    "NUL bytes": CLEAN.replace("onion", "on\0ion"),
    "alternative lemmas": CLEAN.replace("chase\tVERB", "chase|chace\tVERB"),
}


@pytest.mark.parametrize("name", UNTIDY)
def test_untidy_files_give_the_clean_counts(name):
    assert instances(UNTIDY[name]) == EXPECTED


@pytest.mark.parametrize("word", ['"', "#", "_", "ice cream", "'s", "<s>", "NA", "a|b", "\\"])
def test_any_text_can_be_a_word(word):
    role = f" dobj={word.lower()}" * any(map(str.isalpha, word))  # Only letters make a lexeme.
    assert instances(FIRST.replace("onion", word)) == [f"sauté nsubj=chef{role}"]


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("onion\tNOUN", "_\tNOUN", "tokens with no lemma"),
        ("onion\tNOUN", "<unknown>\tNOUN", "tokens with no lemma"),
        ("onion", " ", "whitespace tokens"),
        ("onion", "x" * 5000, "tokens of more than 100 characters"),
    ],
)
def test_an_unusable_word_leaves_its_role_empty_and_is_counted(old, new, reason):
    assert instances(FIRST.replace(old, new)) == ["sauté nsubj=chef"]
    assert count(FIRST.replace(old, new))[1].skipped == {reason: 1}


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("NN\t_\t1\tnsubj\t_\t_", "NN", 6, "columns, found 5"),
        ("2\tdog", "x\tdog", 6, "the ID is 'x'"),
        ("3\tcat", "7\tcat", 7, "the ID is '7'"),
        ("1\tnsubj", "_\tnsubj", 6, "not a number"),
        ("1\tnsubj", "-1\tnsubj", 6, "not a number"),
        ("1\tnsubj", "6\tnsubj", 6, "no such word"),
        ("1\tnsubj", "2\tnsubj", 6, "cycle"),
        ("0\troot", "3\troot", 5, "cycle"),
    ],
)
def test_a_malformed_line_is_named_or_skipped(old, new, line, words):
    text = FIRST + SECOND.replace(old, new) + FIRST
    with pytest.raises(CorpusError, match=rf"in.conllu, line {line}: .*{words}.*--skip-bad"):
        count(text)
    assert instances(text, skip_bad=True) == [EXPECTED[0]] * 2
    assert count(text, skip_bad=True)[1].skipped.total() == 1


def test_other_encodings_must_be_named():
    for encoding in ("latin-1", "utf-16"):
        with pytest.raises(CorpusError, match=r"line 1: .*--encoding"):
            count(CLEAN.encode(encoding))
        assert instances(CLEAN.encode(encoding), encoding=encoding) == EXPECTED


COMPRESSORS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": lambda data: pa.compress(data, "zstd", asbytes=True),
}


def read_all(path, size=1 << 20):
    with open_corpus(path) as file:
        return list(file.chunks(size))


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_archives_are_read_whole_or_refused(tmp_path, suffix):
    packed, path = COMPRESSORS[suffix](CLEAN.encode() * 50), tmp_path / f"a.conllu.{suffix}"
    path.write_bytes(packed * 2)
    assert read_all(path)[0].data == CLEAN.encode() * 100
    path.write_bytes(packed[:-9])
    with pytest.raises(CorpusError, match=rf"a.conllu.{suffix}, line \d+.*truncated"):
        read_all(path)


@given(st.integers(1, 700), st.sampled_from(list(UNTIDY.values())))
def test_chunks_are_whole_sentences_with_their_line_numbers(tmp_path_factory, size, text):
    data = (text + "\n\n").encode() * 3
    (path := tmp_path_factory.mktemp("chunks") / "a").write_bytes(data)
    chunks, before = read_all(path, size), b""
    for chunk in chunks:
        assert chunk.first_line == before.count(b"\n") + 1
        assert not read_tokens(chunk, CONLLU).problems
        before += chunk.data
    assert before == data


_DAMAGE = st.sampled_from([b"", b"\t", b"\n", b"\n\n", b"0", b"2", b"9", b"-", b"#", b"\xff", b" "])
_SAMPLES = [
    write(words, parses[i]).encode() * 2
    for words, *parses in (ENGLISH["object relative, embedded"], ENGLISH["control into a passive"])
    for i, write in ((0, conllu), (1, conllx), (2, wacky), (2, conll2009))
]


@given(st.sampled_from(_SAMPLES), st.lists(st.tuples(st.integers(0, 400), _DAMAGE), max_size=6))
def test_damage_never_crashes_nor_joins_sentences(data, edits):
    for at, new in edits:
        data = data[:at] + new + data[at + 1 :]
    with suppress(CorpusError):
        _, _, reading = count(data, skip_bad=True)
        tokens = read_tokens(Chunk(data, "a", 1), reading.layout)
        attached = tokens.head < len(tokens)
        assert (tokens.sentence[tokens.head[attached]] == tokens.sentence[attached]).all()


@given(st.data(), st.sampled_from(["ud", "spacy", "stanford", "conll2008", "tiger"]))
def test_any_tree_gives_an_instance_per_verb_at_most(data, name):
    from gek_loaders.schemes import SCHEMES

    labels = sorted({rel: label for label, rel in SCHEMES[name].labels.items()}.values())
    kinds = ["a/NN", "b/VB", "c/VBN", "be/VB+AUX", "to/TO", "by/IN", "which/WDT", "and/CC"]
    kinds += ["-/HYPH", "-/VB", "lot/NN", "of/IN", "use/VB"]
    order = data.draw(st.permutations(range(1, 9)))
    heads = {n: data.draw(st.sampled_from([0, *order[:i]][-3:])) for i, n in enumerate(order)}
    words = [data.draw(st.sampled_from(kinds)) for _ in order]
    parse = [f"{heads[n]}:{data.draw(st.sampled_from(labels))}" for n in sorted(order)]
    found = instances(conllu(" ".join(words), " ".join(parse)) * 2, scheme=name, lang="en")
    assert found[: len(found) // 2] == found[len(found) // 2 :]
    assert len(found) <= 2 * sum("/VB" in word for word in words)


def test_columns_can_be_named_in_the_file_or_by_the_user():
    lines = [line.split("\t") for line in CLEAN.split("\n")]
    moved = "\n".join("\t".join(f[i] for i in (1, 0, 7, 6, 3, 2)) if f[0] else "" for f in lines)
    assert instances("# global.columns = FORM ID DEPREL HEAD UPOS LEMMA\n" + moved) == EXPECTED
    vertical = "<s>\n" + moved.replace("\t0\t", "\t-\t").replace(
        "\n\n", "\n<g/>\n</s>\n<s n='2'>\n"
    )
    assert instances(vertical, columns=("word", "id", "deprel", "head", "tag", "lemma")) == EXPECTED
    with pytest.raises(CorpusError, match="--columns"):
        count(vertical)


@pytest.mark.parametrize(
    ("text", "described"),
    [
        (conllu(*ENGLISH["passive"][:2]), "format conllu, scheme ud, language English"),
        (conllu(*ENGLISH["passive"][0:3:2]), "format conllu, scheme spacy, language English"),
        (wacky(*ENGLISH["passive"][0:4:3]), "format vertical, scheme conll2008, language English"),
        (conllu(*GERMAN["particle"][:2]), "format conllu, scheme ud, language German"),
        (conll2009(*GERMAN["particle"][0:3:2]), "format conll2009, scheme tiger, language German"),
    ],
)
def test_format_scheme_and_language_are_recognised(text, described):
    assert count(text)[2].describe() == described


def test_lines_that_end_in_cr_alone_are_refused():
    with pytest.raises(CorpusError, match="CR alone"):
        count("# a\r" + CLEAN.replace("\n", "\r"))


def test_raw_text_is_pointed_to_the_parser():
    with pytest.raises(CorpusError, match=r"line 2.*gek parse"):
        count("\nThe author began the book.\n")


def test_folders_give_each_corpus_file_once(tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep" / "loop").symlink_to(tmp_path)
    for name in ("a.conllu", "deep/b.CONLLU.gz", "README.md", "._a.conllu"):
        (tmp_path / name).touch()
    files, passed_over = find_files([tmp_path, tmp_path / "a.conllu"])
    assert [file.name for file in files] == ["a.conllu", "b.CONLLU.gz"]
    assert [file.name for file in passed_over] == ["README.md"]


@given(st.lists(st.lists(st.text("ab0123é", max_size=19), min_size=3, max_size=3), min_size=1))
def test_fields_and_their_numbers_are_those_that_python_finds(rows):
    rows += [[f"{'x' * (n % 17)}{n}", "7", ""] for n in range(300)] + rows
    lines, at = Lines("\n".join(map("\t".join, rows)).encode()), np.arange(len(rows))
    for first, last in ((0, 0), (0, 2), (2, 2)):
        texts = ["\t".join(row[first : last + 1]).encode() for row in rows]
        found = lines.dictionary(at, first, last)
        assert found.to_pylist() == texts and len(found.dictionary) == len(set(texts))
    numbers = [int(text) if text.isdigit() and len(text) < 7 else -1 for text, _, _ in rows]
    assert lines.numbers(at, 0).tolist() == numbers


def test_lines_are_whole_wherever_a_block_ends(tmp_path):
    lines = ["a" * (SAMPLE_BYTES - 1) + "\r\n", "é" * 2 * SAMPLE_BYTES + "\n", "b\r", "last"]
    (path := tmp_path / "long.txt").write_bytes("".join(lines).encode())
    with open_corpus(path) as file:
        assert list(file.lines()) == lines
