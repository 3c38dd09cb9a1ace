"""Surprisal beside minicons, with the same model and the same values. BENCH_LM names another."""

import csv
import os
import sys

import numpy as np
import torch
from minicons.scorer import IncrementalLMScorer

import gek
from benchmarks import harness
from benchmarks.harness import SHARED, duration, report, timed
from gek.lm import causal, sources
from gek.lm.words import Stretch, as_written, surprisals
from gek_loaders.languages import ENGLISH

LM = os.environ.get("BENCH_LM", "default")
BATCH = 32


def stories():
    with (SHARED / "stimuli/naturalstories_spr.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    rows.sort(key=lambda row: (int(row["item"]), int(row["zone"])))
    return [[row["word"] for row in rows if row["item"] == str(n)] for n in range(1, 11)]


def by_minicons(scorer, texts, batch):
    """Each text's words, with their punctuation."""
    found = []
    for start in range(0, len(texts), batch):
        options = {"surprisal": True, "base_two": True, "bos_token": True, "bow_correction": True}
        for _, *tokens in scorer.token_score(texts[start : start + batch], **options):
            word = np.cumsum([text.startswith(scorer.bow_symbol) for text, _ in tokens])
            found.append(np.bincount(word, [bits for _, bits in tokens]))
    return found


def compare(name, model, scorer, texts, batch, target):
    ours, theirs = [], []
    stretches = [Stretch(text.split(), range(len(text.split()))) for text in texts]
    own = timed(lambda: ours.extend(surprisals(model, stretches)))
    other = timed(lambda: theirs.extend(by_minicons(scorer, texts, batch)))
    gap = max(abs(a.surprisal + a.punctuation - b).max() for a, b in zip(ours, theirs, strict=True))
    against = f"{other / own:.1f}x minicons ({duration(other)}); values within {gap:.4f} bit"
    report(name, duration(own), against, f"{target}x", other >= target * own and gap <= 0.01)
    return other


def beside_minicons(folder):
    source = sources.locate(LM, ENGLISH)
    model = causal.load(source, "cpu")
    scorer = IncrementalLMScorer(str(source.folder), "cpu", dtype=torch.float32)
    marked = (SHARED / "stimuli/ito_2016.stims").read_text().splitlines()
    plain = [as_written(line.replace("*", "").split())[0] for line in marked]
    theirs = compare(f"{len(plain)} sentences in 4 conditions", model, scorer, plain, BATCH, 3)
    texts = [as_written(words[:700])[0] for words in stories()[:3]]
    compare("3 stories of 700 words", model, scorer, texts, 1, 1.4)

    gek.predictors(sentence="The chef cut the *onion*.", lm=LM)
    own = timed(lambda: gek.predictors([{"sentence": line} for line in marked], lm=LM))
    against = f"{theirs / own:.1f}x minicons' surprisal alone"
    report(
        "that list with every predictor, and the parse", duration(own), against, "1x", own <= theirs
    )


def long_text(folder):
    """Natural Stories as one text, which is longer than any model's window.

    Run it before `surprisal`: a new process's peak is at least that of its parent.
    """
    script = f"""
from benchmarks.surprisal import *
words = [word for story in stories() for word in story][:WORDS]
surprisals(causal.load(sources.locate({LM!r}, ENGLISH), "cpu"), [Stretch(words, range(len(words)))])
"""
    for n in (100, 10_000):
        run = harness.command(sys.executable, "-c", script.replace("WORDS", str(n)))
        report(
            f"one text of {n:,} words, in a new process",
            f"{duration(run.seconds)}, {run.peak_gb:.1f} GB",
        )
