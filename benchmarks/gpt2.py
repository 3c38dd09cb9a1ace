"""GPT-2 small on the same rated items, beside gek's two models. It needs torch and transformers.

Each item becomes a plain sentence. A triple scores its log probability; a noun in a role scores
the log probability of the noun, where it is the last word, in the active or passive frame.
"""

import csv
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import torch
from scipy import stats
from transformers import AutoModelForCausalLM, AutoTokenizer

from benchmarks.harness import SHARED, report, serving, timed
from benchmarks.queries import Words
from gek.build.starter import STARTER_FILE
from gek_loaders.archive import unpack

MODEL = "openai-community/gpt2"


class Gpt2:
    def __init__(self, folder: Path) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(MODEL)
        self.model = AutoModelForCausalLM.from_pretrained(MODEL).eval()
        forms = pq.read_table(unpack(STARTER_FILE, folder / "starter").path("forms")).sort_by(
            "count"
        )
        verbs = [
            r for r in forms.to_pylist() if r["word_class"] == "verb" and r["form"] != r["lemma"]
        ]
        self.third = {r["lemma"]: r["form"] for r in verbs if r["form"].endswith("s")}
        pasts = [r for r in verbs if not r["form"].endswith(("s", "ing"))]
        # The participle is the commonest past form, or the one in -n where there are two.
        self.participle = {r["lemma"]: r["form"] for r in pasts}
        self.participle |= {
            r["lemma"]: r["form"]
            for r in pasts
            if r["form"].endswith(("n", "ne")) and r["count"] > 20 and not r["form"].endswith("an")
        }

    def log_probabilities(self, pairs: list[tuple[str, str]]) -> np.ndarray:
        """Of each second text, after its first."""
        scores, start = [], self.tokenizer.eos_token_id
        for at in range(0, len(pairs), 64):
            parts = [[self.tokenizer.encode(text) for text in pair] for pair in pairs[at : at + 64]]
            width = 1 + max(len(a) + len(b) for a, b in parts)
            ids = torch.tensor([([start, *a, *b] + [start] * width)[:width] for a, b in parts])
            with torch.inference_mode():
                each = self.model(ids[:, :-1]).logits.log_softmax(-1).gather(2, ids[:, 1:, None])
            scores += [
                each[i, len(a) : len(a) + len(b)].sum().item() for i, (a, b) in enumerate(parts)
            ]
        return np.array(scores)

    def triples(
        self, rows: list[dict[str, str]], verb: str = "verb", obj: str = "object"
    ) -> np.ndarray:
        texts = (
            f"The {r['subject']} {self.third.get(r[verb], r[verb] + 's')} the {r[obj]}."
            for r in rows
        )
        return self.log_probabilities([("", text) for text in texts])

    def fillers(self, rows: list[dict[str, str]]) -> np.ndarray:
        frames = {
            "agent": "They were {} by the",
            "patient": "They have {} the",
            "arg2": "They have {} it to the",
        }
        starts = (frames[r["role"]].format(self.participle.get(r["verb"], r["verb"])) for r in rows)
        return self.log_probabilities(
            [(start, f" {r['noun']}") for start, r in zip(starts, rows, strict=True)]
        )


def _rows(name: str) -> list[dict[str, str]]:
    with (SHARED / f"eval/{name}.tsv").open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def compare(folder: Path) -> None:
    torch.set_num_threads(2)
    gpt2 = Gpt2(folder)
    for name in ("pado2007", "mcrae1998", "dtfit_patient"):
        rows = _rows(name)
        scores = gpt2.triples(rows) if name == "dtfit_patient" else gpt2.fillers(rows)
        report(
            f"GPT-2, {name}",
            f"rho {stats.spearmanr(scores, [float(r['rating']) for r in rows])[0]:.2f}",
        )
    rows = sorted(_rows("kauf2023_dtfit"), key=lambda row: (int(row["item"]), row["plausible"]))
    scores = gpt2.log_probabilities([("", row["sentence"]) for row in rows])
    wins = {"kauf2023_dtfit": scores[1::2] > scores[::2]}
    rows = _rows("bicknell2010")
    wins["bicknell2010"] = gpt2.triples(rows, obj="typical_object") > gpt2.triples(
        rows, obj="atypical_object"
    )
    rows = _rows("mcelree2001")
    wins["mcelree2001"] = gpt2.triples(rows, "high_verb") > gpt2.triples(rows, "low_verb")
    for name, right in wins.items():
        report(f"GPT-2, {name}", f"accuracy {right.mean():.2f} ({right.sum()}/{len(right)})")
    with serving("starter") as (client, _):
        words = Words(client, 5)
        theirs = 1000 / timed(lambda: gpt2.triples(words.triples(1000)))
        ours = 10_000 / min(
            client.send("/semcomp?model=adaptive", words.triples(10_000))[0] for _ in range(2)
        )
    against = f"{ours / theirs:.0f}x GPT-2 small ({theirs:.0f}/s)"
    report("`adaptive` over HTTP", f"{ours:,.0f} triples/s", against, "100x", ours >= 100 * theirs)
