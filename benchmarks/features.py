"""Every other feature, small and large, through each interface."""

import csv
import shutil
import statistics
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.harness import (
    SHARED,
    command,
    duration,
    gek,
    report,
    serving,
    timed,
)
from benchmarks.interfaces import look_up, question
from benchmarks.loading import loaded, text_of, window_corpus
from benchmarks.queries import Words
from gek.stimuli.pipelines import best_pipeline, fast_pipeline, provide
from gek.tables.table import Table
from gek.tables.write import write_table
from gek_loaders import text as spacy_text

_STOCK_SPACY = """
import sys, spacy
nlp = spacy.load(sys.argv[3])
sum(len(doc) for doc in nlp.pipe(open(sys.argv[1]).read().splitlines(), n_process=int(sys.argv[2])))
"""


def every_feature(folder: Path) -> None:
    window_corpus()
    norms = SHARED / "norms/Ratings_Warriner_et_al.csv"
    report(
        "`gek norms load`, 14,000 words",
        duration(gek("norms", "load", norms, "--name", "w", "--kb", "window").seconds),
    )
    with serving("starter") as (client, _):
        words = Words(client, 3)
        triples = words.triples(10_000)
        fits = [{"noun": t["object"], "role": "patient", "verb": t["verb"]} for t in triples]
        question(client, folder, "thematic-fit", fits)
        question(client, folder, "semcomp", triples)
        question(client, folder, "semcomp", triples, model="adaptive")
        question(client, folder, "covert-event", triples)
        for route in ("semcomp", "covert-event"):
            (path := folder / "200.csv").write_bytes(write_table(Table.of(triples[:200]), "csv"))
            report(
                f"`{route} --interval`, 200 rows", duration(gek(route, path, "--interval").seconds)
            )
        question(
            client,
            folder,
            "comprehend",
            [{"words": "{subject} {verb} {object}".format(**t)} for t in triples[:1000]],
        )
        question(
            client,
            folder,
            "suggest",
            [{"verb": verb, "role": "patient"} for verb in words.verbs[:1000]],
        )
        question(
            client,
            folder,
            "polarity",
            [{"word": w} for w in (words.nouns + words.verbs) * 2],
            kb="window",
            norms="w",
        )
        pairs = [{"base": t["subject"], "derived": t["object"]} for t in triples[:1000]]
        question(client, folder, "shift", pairs, kb="window", norms="w")
        some = [word for word in words.nouns[:2000:20] if word.isascii()]
        for route, field, options in (
            ("events", "cue", {}),
            ("fillers", "word", {"anchor_role": "patient", "role": "head"}),
            ("lexemes", "prefix", {}),
            ("neighbours", "word", {}),
            ("neighbours", "word", {"space": "dense"}),
            ("neighbours", "word", {"kb": "window", "space": "window"}),
        ):
            look_up(client, folder, route, field, some, **options)
    sets = [path for path in (SHARED / "eval").glob("*.tsv") if "_de_" not in path.name]
    report(
        "`gek evaluate`, nine sets",
        duration(gek("evaluate", *sets, "-o", folder / "report").seconds),
    )
    report(
        "`gek export` of the starter",
        duration(gek("export", "starter", "-o", folder / "s.gek").seconds),
    )
    report("`gek import` of it", duration(gek("import", folder / "s.gek", "--kb", "copy").seconds))


def first_sentence(folder: Path) -> None:
    provide(best_pipeline("en"))
    with serving("starter") as (client, _):
        loading = client.send("/semcomp", {"sentence": "The pilot landed the plane."})[0]
        seconds = client.send("/comprehend", {"sentence": "The chef cut the onion with a knife."})[
            0
        ]
        against = f"after {duration(loading)} for the parser"
        report("the first word-by-word request", duration(seconds), against, "1 s", seconds <= 1)


def text(folder: Path) -> None:
    blocks = text_of(SHARED / "corpora/en/en-oanc-01.conllu.zst").decode().strip().split("\n\n")
    sentences = [
        " ".join(line.split("\t")[1] for line in block.split("\n")) for block in blocks[:24_000]
    ]
    (path := folder / "raw.txt").write_text("\n".join(sentences))
    small, best = (provide(pick("en")) for pick in (fast_pipeline, best_pipeline))
    ours = gek("parse", path, "-o", folder / "parsed", "--by-line").seconds
    stock, two = (
        command(sys.executable, "-c", _STOCK_SPACY, path, n, small).seconds for n in (1, 2)
    )
    against = (
        f"{stock / ours:.1f}x as fast as stock spaCy; {two / ours:.1f}x with its `n_process=2`"
    )
    report("`gek parse`, 24,000 sentences", duration(ours), against, "2x", stock >= 2 * ours)

    with (SHARED / "eval/kauf2023_dtfit.tsv").open() as file:
        stimuli = [row["sentence"] for row in csv.DictReader(file, delimiter="\t")]
    stimuli += [sentence for sentence in sentences if sentence.count(" ") < 12][
        : 1000 - len(stimuli)
    ]
    prefixes = {
        " ".join(words[: n + 1]) for words in map(str.split, stimuli) for n in range(len(words))
    }
    pipeline = spacy_text.load_pipeline(best)
    parsing = timed(lambda: list(pipeline.pipe(sorted(prefixes, key=len), batch_size=128)))
    n_words = sum(len(prefix.split()) for prefix in prefixes)
    report("the English parser of stimuli", f"{n_words / parsing:.0f} words/s")
    rows = [{"sentence": sentence} for sentence in stimuli]
    with serving("starter") as (client, _):
        first = client.send("/comprehend", rows)[0]
        seconds = client.send("/comprehend", rows)[0]
        against = (
            f"{seconds / parsing:.1f}x parsing their prefixes; the first time, {duration(first)}"
        )
        report(
            "word by word, 1,000 sentences",
            duration(seconds),
            against,
            "2x",
            seconds <= 2 * parsing,
        )
        question(client, folder, "comprehend", rows)
        question(client, folder, "semcomp", rows)


def german(folder: Path) -> None:
    """On a corpus of 6M tokens, which is not trained."""
    blocks = text_of(SHARED / "corpora/de/de-klexikon-00.conllu.zst").decode().split("\n\n", 200)
    sentences = (" ".join(line.split("\t")[1] for line in b.split("\n")) for b in blocks[:200])
    with serving(loaded("de", "de")) as (client, _):
        triples = Words(client, 5).triples(10_000)
        question(client, folder, "semcomp", triples, kb="de")
        question(client, folder, "covert-event", triples, kb="de")
        rows = [{"sentence": sentence} for sentence in sentences]
        question(client, folder, "predictors", rows, kb="de", model="paper")


def page(folder: Path) -> None:
    """From opening a view's URL, or choosing a file, until its numbers show."""
    with serving("starter") as (client, _), sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()

        def show(view: str) -> None:
            tab.goto(f"{client.url}/?view={view}")
            tab.wait_for_function(
                "() => document.querySelector('.card') && !document.querySelector('[aria-busy]')"
            )

        for view in ("shift", "explore", "covert", "comprehend", "score", "stimuli"):
            report(
                f"page: {view}",
                duration(statistics.median(timed(lambda v=view: show(v)) for _ in range(5))),
            )
        words = Words(client, 4)
        for n_rows in (200, 100_000):
            (path := folder / f"{n_rows}.csv").write_bytes(
                write_table(Table.of(words.triples(n_rows)), "csv")
            )

            def upload(path: Path = path, n_rows: int = n_rows) -> None:
                tab.get_by_label("File", exact=True).set_input_files(path)
                tab.get_by_role("heading", name=f"of {n_rows:,} rows scored").wait_for()

            report(f"page: a sheet of {n_rows:,} rows", duration(timed(upload)))
