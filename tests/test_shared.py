"""The real corpora, rated sets and format samples."""

import re

import pytest
from scipy import stats

from gek.store import catalogue
from gek_loaders.errors import CorpusError
from tests.conftest import SHARED, run
from tests.corpus import count, instances
from tests.test_tables import rows_of

pytestmark = pytest.mark.shared


@pytest.fixture(scope="module")
def english(database):
    run("load", SHARED / "corpora/en", "--kb", "english", "--window", 5)
    return "english"


def test_the_starter_is_what_this_code_counts(database, english, starter, tmp_path):
    from gek.build.job import Job
    from gek_loaders.archive import table_digests

    versions = {name: catalogue.find_version(database, name) for name in (english, starter)}
    loaded, shipped = (
        table_digests(Job(database, n).unpack(v, tmp_path / n)) for n, v in versions.items()
    )
    assert [loaded[table] for table in ("forms", "instances")] == [
        shipped[t] for t in ("forms", "instances")
    ]


def test_the_starter_reaches_the_reference_figures(starter):
    sets = [path for path in (SHARED / "eval").glob("*.tsv") if "_de_" not in path.name]
    results = rows_of(run("evaluate", *sets, "--input", "lemmas").stdout)
    value = {(r["table"], r["measure"]): float(r["value"]) for r in results}
    reference = {
        ("mcelree2001", "accuracy, sigma + theta"): 24 / 32,
        ("pado2007", "rho, fit"): 0.49,
        ("mcrae1998", "rho, fit"): 0.40,
        ("sp10k", "rho, fit"): 0.72,
        ("dtfit_patient", "rho, SCW of the triple"): 0.32,
        ("kauf2023_dtfit", "accuracy"): 0.74,
        ("bicknell2010", "accuracy"): 0.68,
        ("pylkkanen2007", "top-1"): 0.45,
        ("pylkkanen2007", "top-5"): 0.74,
    }
    assert {
        key: value[key] for key, figure in reference.items() if value[key] < figure - 0.05
    } == {}
    high, low, metonymic = (
        value["mcelree2001", f"median, {c}"] for c in ("high", "low", "metonymic")
    )
    assert high < low < metonymic


def test_sentences_give_the_events_of_their_columns(client, starter):
    items = rows_of((SHARED / "eval/kauf2023_dtfit.tsv").read_text(), "\t")
    read = client.post("/semcomp", json=[{"sentence": item["sentence"]} for item in items]).json()
    wanted = ("head={verb} nsubj={subject} dobj={object}".format(**item) for item in items)
    assert sum(
        one["event_read"] == event for one, event in zip(read, wanted, strict=True)
    ) >= 0.9 * len(items)


def test_norm_scores_follow_the_words_own_ratings(english):
    run("norms", "load", path := SHARED / "norms/Ratings_Warriner_et_al.csv", "--name", "warriner")
    rows = [
        r
        for r in rows_of(run("polarity", path, "--norms", "warriner", "--kb", english).stdout)
        if r["status"] == "ok"
    ]
    for norm, column, figure in (("valence", "V.Mean.Sum", 0.54), ("arousal", "A.Mean.Sum", 0.47)):
        assert stats.spearmanr([(float(r[norm]), float(r[column])) for r in rows])[
            0
        ] == pytest.approx(figure, abs=0.02)


@pytest.mark.parametrize(
    ("pattern", "columns", "expected"),
    [
        ("glasgow*", [], "4,683  words rated for concreteness"),
        ("GermanVAD*", [], "1,958  words rated for valence"),
        ("SentiWS*", [], "3,465  words rated for polarity"),
        ("histemo*", ["--column", "valence=2"], "143,423  words rated for valence"),
        ("Grandy*", ["--column", "imageability=GERMAN_IMAGEABILITY_MEAN_OLD"], "800  words rated"),
    ],
)
def test_every_norm_list_loads_as_it_is(database, pattern, columns, expected):
    assert (
        expected
        in run(
            "norms", "load", *(SHARED / "norms").glob(pattern), "--name", "one", "--yes", *columns
        ).stdout
    )


@pytest.mark.parametrize(
    ("path", "described"),
    [
        ("formats/ud-v1.conllu.gz", "format conllu, scheme ud1, language English"),
        ("formats/stanford-basic.conllx", "format conllx, scheme stanford, language English"),
        ("formats/extra-columns.conllu", "format conllu, scheme ud, language English"),
        ("formats/wacky.vert", "format vertical, scheme conll2008, language English"),
        ("treebanks/en_ewt.conllu.zst", "format conllu, scheme ud, language English"),
        ("treebanks/de_gsd-ud-dev.conllu", "format conllu, scheme ud, language German"),
        ("corpora/de/de-klexikon-00.conllu.zst", "format conllu, scheme tiger, language German"),
    ],
)
def test_every_sample_is_recognised_and_loads(database, path, described):
    result = run("load", SHARED / path, "--kb", "sample", "--min-word-count", 1)
    assert described in result.stderr and "unknown label" not in result.stdout


def test_sketch_engine_files_load_by_their_columns():
    columns = ("form", "-", "lemma", "pos", "feats", "id", "label", "-", "-", "-", "head")
    found = instances((SHARED / "formats/parlamint.vert").read_bytes(), columns=columns)
    assert found == ["participate in=agreement", "leave"]


def test_every_validator_case_loads_or_is_refused_by_line():
    refused = set()
    for path in (paths := list((SHARED / "formats/ud-validator").rglob("*.conllu"))):
        try:
            count(path.read_bytes(), lang="en")
        except CorpusError as error:
            assert re.search(r", line \d+: ", str(error)), path
            assert "invalid" in str(path.parent), path
            refused.add(path.stem)
    assert len(paths) > 80
    assert {
        "invalid-head",
        "self-cycle-head",
        "duplicate-id",
        "nan-id",
        "word-id-sequence",
    } <= refused


def test_each_faulty_sentence_gives_an_event_that_holds_the_expected_one(client, starter):
    table = (SHARED / "faults/sentences.tsv").read_bytes()
    words, wholes = (
        client.post(f"/{q}?format=json", content=table).json() for q in ("predictors", "semcomp")
    )
    for word, whole in zip(words, wholes, strict=True):
        expected = set(word["expected"].split())
        assert expected <= {f"{role}={lemma}" for role, lemma in word["event"].items()}
        assert expected <= set(whole["event_read"].split())
