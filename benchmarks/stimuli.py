"""`predictors` on published stimuli, from a cold command: coverage, agreement with people, time."""

import pandas as pd

from benchmarks.harness import SHARED, duration, gek, report

STIMULI = SHARED / "stimuli"
TIMED = ("ucl.tsv", "brothers2021_spr.tsv", "naturalstories_spr.tsv")


def scored(folder, name, *options):
    if not (output := folder / f"{name}.csv").exists():
        run = gek("predictors", STIMULI / name, "-o", output, *options)
        report(name, f"{duration(run.seconds)}, {run.peak_gb:.1f} GB", run.output.splitlines()[-1])
    return pd.read_csv(output, sep=None, engine="python", keep_default_na=False, na_values=[""])


def coverage(name, rows):
    """Of the targets that are read as a noun or a verb, known or not."""
    rows = rows[rows.lemma.notna() | (rows.status == "unknown_word")]
    either = (rows.event_fit.notna() | rows.relatedness.notna()).mean()
    report(
        f"{name}, {len(rows):,} nouns and verbs",
        f"{either:.0%} with either",
        f"{rows.event_fit.notna().mean():.0%} with `event_fit`",
    )


def share(wins, of):
    return f"{wins.mean():.2f} of {len(wins)} {of}"


def lists(folder):
    ito = scored(folder, "ito_2016.stims").join(pd.read_csv(STIMULI / "ito_2016.csv", sep=";"))
    for score in ("event_fit", "relatedness"):
        rho = ito[score].corr(ito.Plausibility, method="spearman")
        report(f"Ito, {score}", f"rho {rho:.3f}", f"on {ito[score].notna().mean():.0%}")

    kim = scored(folder, "kim_2005.stims").join(pd.read_csv(STIMULI / "kim_2005.csv"))
    fits = kim.pivot_table("event_fit", "Context", "Condition")
    for violation in (name for name in fits if "Violation" in name):
        both = fits[[violation, "Passive Control"]].dropna()
        report(
            f"Kim, {violation} below the passive",
            share(both[violation] < both["Passive Control"], "items"),
        )

    michaelov = scored(folder, "michaelov2024.tsv")
    for score in ("event_fit", "relatedness"):
        fits = michaelov.pivot_table(score, "item_id", "condition").dropna()
        report(
            f"Michaelov, implausible lowest, {score}",
            share(fits.idxmin(axis=1) == "implaus", "items"),
        )
    others = (
        "kutas_1993_sentences.stims",
        "warren2015.tsv",
        "pylkkanen2007_sentences.tsv",
    )
    for name in ("ito_2016.stims", "kim_2005.stims", "michaelov2024.tsv", *others, *TIMED):
        coverage(name, scored(folder, name))


def readings(folder):
    paths = pd.read_csv(STIMULI / "sap_garden_path.tsv", sep="\t").query("ambiguity == 'ambiguous'")
    paths.assign(target=paths.disambPositionAmb).to_csv(path := folder / "paths.csv", index=False)
    report(
        "garden paths, at the disambiguating verb", gek("predictors", path).output.splitlines()[-1]
    )
    kauf = pd.read_csv(SHARED / "eval/kauf2023_dtfit.tsv", sep="\t")
    kauf[["sentence"]].to_csv(path := folder / "kauf.csv", index=False)
    gek("semcomp", path, "-o", output := folder / "kauf-read.csv")
    wanted = "head=" + kauf.verb + " nsubj=" + kauf.subject + " dobj=" + kauf.object
    report(
        "Kauf, read as its columns",
        f"{sum(pd.read_csv(output).event_read == wanted)} of {len(kauf)}",
    )


def stimuli(folder):
    (first := folder / "first.txt").write_text("The chef cut the *onion*.\n")
    gek("predictors", first)  # Publishes the starter and fetches the parser.
    report("one sentence", duration(gek("predictors", first).seconds))
    lists(folder)
    readings(folder)
