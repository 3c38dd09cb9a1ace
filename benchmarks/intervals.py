"""Whether intervals are as wide as they should be: two disjoint halves of the English corpus."""

import numpy as np
import pandas as pd

from benchmarks.harness import SHARED, gek, report
from gek_loaders.files import open_corpus

BANDS = {"rare": (12, 60), "middling": (60, 600), "common": (600, np.inf)}
PER_BAND = 500


def load_halves(folder, how):
    """By `sentence`, every other one. By `text`, each file's first or second half."""
    for number, path in enumerate(sorted((SHARED / "corpora" / "en").iterdir())):
        with open_corpus(path) as file:
            sentences = b"".join(c.data for c in file.chunks(1 << 26)).split(b"\n\n")[:-1]
        middle = len(sentences) // 2
        halves = [sentences[:middle], sentences[middle:]][:: -1 if number % 2 else 1]
        for name, half in zip(
            "ab", halves if how == "text" else (sentences[::2], sentences[1::2]), strict=True
        ):
            (folder / name).mkdir(exist_ok=True)
            (folder / name / f"{number}.conllu").write_bytes(b"\n\n".join([*half, b""]))
    for name in "ab":
        gek("load", folder / name, "--kb", f"{how}-{name}", "--no-examples")


def items(api):
    """Triples by their object's frequency: half drawn evenly, half as the starter has them."""
    random, rows = np.random.default_rng(7), []
    nouns, verbs = (pd.DataFrame(api.lexemes(pos=pos, limit=100_000)["lexemes"]) for pos in "nv")

    def draw(words, low, high):
        return random.choice(words.lemma[words.freq.between(low, high)].to_numpy())

    def filler(word, anchor_role, role):
        found = api.fillers(word, anchor_role=anchor_role, role=role, limit=10_000, input="lemmas")
        counts = np.array([one["count"] for one in found["fillers"]])
        return (
            random.choice(found["fillers"], p=counts / counts.sum())["lemma"] if len(counts) else ""
        )

    for band, (low, high) in BANDS.items():
        for _ in range(PER_BAND):
            triple = (draw(nouns, low, high), draw(verbs, low, 2 * high), draw(nouns, low, high))
            rows.append((band, "any", *triple))
            verb = filler(noun := draw(nouns, low, high), "dobj", "head")
            rows.append((band, "seen", verb and filler(verb, "head", "nsubj"), verb, noun))
    return pd.DataFrame(rows, columns=["band", "kind", "subject", "verb", "object"])


def agreement(a, b, score):
    """Whether each difference is within what two intervals allow (Zou and Donner 2008)."""
    (below_a, above_a), (below_b, above_b) = (
        (half[score] - half[f"{score}_low"], (half[f"{score}_high"] - half[score]).fillna(np.inf))
        for half in (a, b)
    )
    difference = a[score] - b[score]
    allowed = np.where(difference > 0, np.hypot(below_a, above_b), np.hypot(above_a, below_b))
    return (difference.abs() <= allowed)[difference.notna()]


def calibration(folder):
    import gek as api

    triples = items(api)
    pairs = triples.drop(columns="subject").rename(columns={"object": "noun"}).assign(role="dobj")
    for how in ("text", "sentence"):
        load_halves(folder, how)
        for score, ask, table in (
            ("fit", api.thematic_fit, pairs),
            ("scw", api.semcomp, triples),
            ("log_semcomp", api.semcomp, triples),
        ):
            a, b = (ask(table, kb=f"{how}-{half}", input="lemmas", interval=True) for half in "ab")
            within = agreement(a, b, score)
            shares = [within.groupby(table[by], sort=False).mean() for by in ("band", "kind")]
            found = ", ".join(f"{name} {share:.1%}" for name, share in pd.concat(shares).items())
            report(f"{score}, halves by {how}, {len(within):,} items", found, "", "90% to 98%")
