"""Loading: the whole job, each format and compression, and the window count."""

import bz2
import gzip
import lzma
import statistics
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

import psutil
import pyarrow as pa

from benchmarks.baselines import count_pairs
from benchmarks.harness import SHARED, duration, gek, report, serving, timed
from gek_loaders.annotation import Overrides, build_trees, recognise
from gek_loaders.count import count_chunk
from gek_loaders.files import open_corpus
from gek_loaders.manifest import Options
from gek_loaders.parts import CHUNK_BYTES
from gek_loaders.tags import POS, WordClass
from gek_loaders.tokens import read_tokens
from gek_loaders.windows import window_pairs
from gek_loaders.words import read_words


def text_of(path: Path) -> bytes:
    with open_corpus(path) as file:
        return b"".join(chunk.data for chunk in file.chunks(CHUNK_BYTES))


def unpacked_corpus(folder: Path) -> Path:
    if not (corpus := folder / "corpus").exists():
        corpus.mkdir()
        for path in (SHARED / "corpora/en").iterdir():
            (corpus / path.stem).write_bytes(text_of(path))
    return corpus


def loaded(name: str, lang: str, *options: object) -> str:
    """A knowledge base that several parts share. The first of them loads it."""
    if f"\n{name}@" not in gek("kb", "list").output:
        gek("load", SHARED / "corpora" / lang, "--kb", name, *options)
    return name


def window_corpus() -> str:
    return loaded("window", "en", "--window", 5)


def training(folder: Path) -> None:
    run = gek("train", "--kb", window_corpus())
    report("`gek train`, 46M tokens with windows", f"{duration(run.seconds)}, {run.peak_gb:.1f} GB")


def whole_load(folder: Path) -> None:
    """The load and its baseline take turns three times, and the median of each stands."""
    corpus, baselines, loads, busy = unpacked_corpus(folder), [], [], []
    sample = [corpus / "en-everyday-00.conllu", corpus / "en-openstax-00.conllu"]
    for _ in range(3):
        started = time.perf_counter()
        baselines.append(count_pairs(sample) / (time.perf_counter() - started))
        idle = psutil.cpu_times().idle
        loads.append(gek("load", corpus, "--kb", "plain", "--no-examples"))
        busy.append(loads[-1].seconds * psutil.cpu_count() - (psutil.cpu_times().idle - idle))
        gek("kb", "drop", "plain", "--yes")  # Or the next would find its cache.
    baseline, plain = statistics.median(baselines), sorted(loads)[1]
    speed = plain.number("tokens") / plain.seconds
    against = (
        f"{speed / baseline:.1f}x the tokens/s of `conllu` counting pairs ({baseline / 1e6:.2f}M)"
    )
    report(
        "whole load, 46M tokens", duration(plain.seconds), against, "12x", speed >= 12 * baseline
    )
    report("its processor time, with Postgres's", duration(statistics.median(busy)))
    report("its peak memory", f"{plain.peak_gb:.1f} GB", "", "4 GB", plain.peak_gb <= 4)
    kept = gek("load", corpus, "--kb", "kept")
    ratio = kept.seconds / plain.seconds
    measured = f"{duration(kept.seconds)}, {kept.peak_gb:.1f} GB"
    report("with examples", measured, f"{ratio:.2f}x without", "1.33x", ratio <= 4 / 3)
    with serving("kept") as (client, _):
        for event in ("head:have&with=dobj:effect", "head:stir&with=prep:with:spoon"):
            seconds = client.beside_health([(f"/examples?with={event}", None)] * 20)[0]
            report(f"`/examples?with={event}`", duration(seconds))
    window = gek("load", corpus, "--kb", "window", "--window", 5, "--no-examples")
    measured, ratio = (
        f"{duration(window.seconds)}, {window.peak_gb:.1f} GB",
        window.seconds / plain.seconds,
    )
    report(
        "with `--window 5`",
        measured,
        f"{ratio:.1f}x without",
        "3x, 6 GB",
        ratio <= 3 and window.peak_gb <= 6,
    )
    _window_count(sample[1])
    report(
        "whole load, German, 6M tokens",
        duration(gek("load", SHARED / "corpora/de", "--kb", "de").seconds),
    )
    report("`gek inspect`, 46M tokens", duration(gek("inspect", corpus).seconds))


def _window_count(path: Path) -> None:
    """Both sides start from tokens in memory, and end with the count of each pair."""
    ours = theirs = 0.0
    with open_corpus(path) as file:
        reading = recognise(file.sample, Overrides())
        for chunk in file.chunks(CHUNK_BYTES):
            tokens = read_tokens(chunk, reading.layout)
            trees = build_trees(tokens, read_words(tokens, reading.layout), reading, False)
            lemmas = trees.words.lemma.take(trees.word).to_pylist()
            sentences: dict[int, list[str | None]] = {}
            for number, lemma, kind in zip(
                tokens.sentence.tolist(), lemmas, trees.word_class.tolist(), strict=False
            ):
                if kind != WordClass.PUNCTUATION:
                    sentences.setdefault(number, []).append(
                        f"{lemma}-{POS[kind]}" if kind in POS else None
                    )
            ours += timed(partial(window_pairs, trees, tokens.sentence, 5))
            theirs += timed(partial(_window_loop, list(sentences.values())))
    against = f"{theirs / ours:.0f}x as fast as a Python loop"
    report("counting windows, 1.6M tokens", duration(ours), against, "10x", theirs >= 10 * ours)


def _window_loop(sentences: list[list[str | None]]) -> None:
    pairs: Counter[tuple[str, str]] = Counter()
    for words in sentences:
        for i, word in enumerate(words):
            for j in range(max(0, i - 5), min(len(words), i + 6)) if word else ():
                if j != i and (context := words[j]):
                    pairs[word, context] += 1  # type: ignore[index]


def _seconds_per_token(path: Path) -> float:
    """Reading and counting on one core, with any unpacking."""

    def count() -> None:
        with open_corpus(path) as file:
            reading = recognise(file.sample, Overrides())
            n_tokens[0] = sum(
                count_chunk(c, reading, Options(), False)[1].seen["tokens"]
                for c in file.chunks(CHUNK_BYTES)
            )

    n_tokens = [0]
    return min(timed(count) for _ in range(2)) / n_tokens[0]


_COMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    "gz": partial(gzip.compress, compresslevel=3),
    "bz2": bz2.compress,
    "xz": partial(lzma.compress, preset=0),
    "zst": partial(pa.compress, codec="zstd", asbytes=True),
}


def _rearranged(text: bytes, columns: list[int], between: str = "\n\n") -> bytes:
    sentences = (
        [line.split("\t") for line in block.split("\n")]
        for block in text.decode().strip().split("\n\n")
    )
    return between.join(
        "\n".join("\t".join(row[c] for c in columns) for row in rows) for rows in sentences
    ).encode()


def formats(folder: Path) -> None:
    text = text_of(SHARED / "corpora/en/en-openstax-00.conllu.zst")
    files = {
        "plain.conllu": text,
        **{f"plain.conllu.{suffix}": compress(text) for suffix, compress in _COMPRESSORS.items()},
        "CRLF": text.replace(b"\n", b"\r\n"),
        "CoNLL-U Plus": b"# global.columns = ID FORM LEMMA UPOS XPOS HEAD DEPREL\n"
        + _rearranged(text, [0, 1, 2, 3, 4, 6, 7]),
        "CoNLL-X": _rearranged(text, [0, 1, 2, 4, 4, 5, 6, 7, 8, 9]),
        "CoNLL-2009": _rearranged(text, [0, 1, 2, 2, 4, 4, 5, 5, 6, 6, 7, 7, 8, 9]),
        "vertical": b"<s>\n" + _rearranged(text, [1, 2, 4, 0, 6, 7], "\n</s>\n<s>\n") + b"\n</s>\n",
        "EWT, with comments and features": text_of(SHARED / "treebanks/en_ewt.conllu.zst") * 4,
        "extra columns": text_of(SHARED / "formats/extra-columns.conllu") * 150,
        "German TIGER": text_of(SHARED / "corpora/de/de-wikipedia-00.conllu.zst"),
    }
    times = {}
    for name, data in files.items():
        (path := folder / name).write_bytes(data)
        times[name] = _seconds_per_token(path)
        path.unlink()
    plain = times.pop("plain.conllu")
    report("reading and counting plain CoNLL-U, one core", f"{1e-6 / plain:.1f}M tokens/s")
    for name, seconds in times.items():
        against = f"{seconds / plain:.1f}x the time of plain"
        is_packed = name.startswith("plain.conllu")  # Then its library sets the pace.
        verdict = () if is_packed else ("2x", seconds <= 2 * plain)
        report(
            name.removeprefix("plain.conllu"), f"{1e-6 / seconds:.1f}M tokens/s", against, *verdict
        )
