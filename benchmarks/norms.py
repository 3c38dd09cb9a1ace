"""How well a word's norm scores follow people's ratings of the word itself."""

import pandas as pd

from benchmarks.harness import SHARED, gek, report
from benchmarks.loading import window_corpus

#: For each list, the column of each norm.
LISTS = {
    "Ratings_Warriner_et_al.csv": {"valence": "V.Mean.Sum", "arousal": "A.Mean.Sum"},
    "glasgow_norms.csv": {
        norm: norm.title() for norm in ("valence", "arousal", "concreteness", "imageability")
    },
}


def agreement(folder):
    for number, (name, columns) in enumerate(LISTS.items()):
        path, output, named = SHARED / "norms" / name, folder / "polarity.csv", f"list{number}"
        gek("norms", "load", path, "--name", named)
        gek("polarity", path, "--norms", named, "--kb", window_corpus(), "-o", output)
        rows = pd.read_csv(output).query("status == 'ok'")
        for norm, column in columns.items():
            mean, product = (
                rows[score].corr(rows[column], method="spearman") for score in (norm, f"{norm}_l1")
            )
            report(
                f"{name}, {norm}, {len(rows):,} words",
                f"rho {mean:.2f}",
                f"the paper's product: {product:.2f}",
            )
