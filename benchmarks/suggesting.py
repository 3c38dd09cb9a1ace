"""Sets from no input but a count, ranked by a language model that took no part in making them."""

from itertools import groupby, pairwise

import numpy as np

import gek
from benchmarks.harness import duration, report, timed

JUDGE = "openai-community/gpt2"


def sets(folder):
    for n, options in (
        (48, {}),
        (24, {"design": "crossed"}),
        (24, {"design": "coercion"}),
        (24, {"role": "agent"}),
        (48, {"lm": "default"}),
    ):
        rows = []
        seconds = timed(lambda: rows.extend(gek.suggest([], items=n, **options)))  # noqa: B023
        rows = [row for row in rows if row["condition"] != "metonymic"]
        scored = gek.predictors([{"sentence": row["sentence"]} for row in rows], lm=JUDGE)
        judged = [row | {"bits": one["surprisal"]} for row, one in zip(rows, scored, strict=True)]
        items = [list(item) for _, item in groupby(judged, lambda row: row["item"])]
        steps = [(a, b) for item in items for a, b in pairwise(item) if b["condition"] != "typical"]
        steps += [(item[0], item[2]) for item in items if len(item) == 3]
        matched = np.mean([np.ptp([row["zipf"] for row in item]) <= 0.3001 for item in items])
        in_order = np.mean([a["bits"] < b["bits"] for a, b in steps])
        against = f"{matched:.0%} within 0.3 Zipf; GPT-2's surprisal has {in_order:.0%} of the pairs in order"
        report(f"{len(items)} items {options or ''}", duration(seconds), against)
        for item in items:
            print("   ", " / ".join(row["sentence"] for row in item))
