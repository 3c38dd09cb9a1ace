"""`evaluate` on conditions and on measures."""

import io

import numpy as np
import pandas as pd
import pytest

import gek
from gek.errors import GekError
from gek.studies.clustered import Regression
from gek.studies.explaining import usual_measures
from gek.tables.table import Table
from tests.conftest import run

EVENTS = [
    line.split()
    for line in [
        "chef peeled potato opinion",
        " author wrote novel gravel",
        " pilot flew plane sorrow",
        "\n    child drank milk truth",
        " farmer planted corn doubt",
        " tailor sewed dress humor",
        "\n    singer sang ballad carpet",
        " thief stole honesty wallet",
    ]
]


def design(marks="*"):
    return pd.DataFrame(
        {
            "item": n,
            "condition": condition,
            "sentence": f"The {s} {v} the {marks}{o}{marks} today.",
            "subject": s,
            "verb": v,
            "object": o,
        }
        for n, (s, v, *objects) in enumerate(EVENTS, 1)
        for condition, o in zip(("good", "<bad>"), objects, strict=True)
    )


def by_measure(results):
    return results.set_index("measure")


def test_the_regression_agrees_with_r():
    """i <- 1:120; fit <- lm(y ~ scale(x) + c); coeftest(fit, vcovCL(fit, ~item), df = 14)"""
    i = np.arange(1, 121)
    item, reader = i % 15, i // 16
    x, c = np.sin(i * i) + item / 9, np.cos(3 * i)
    y = 0.5 * x + c + np.sin(item * item) + np.sin(7 * i * i * i) + np.cos(reader * reader) * x
    (value, low, _), test = (fit := Regression(y, x, [c, 2 * c], [item])).coefficient()
    assert (value, test.statistic, test.p, low) == pytest.approx(
        (0.3996366448, 2.010476838, 0.06405186822, -0.02669771515)
    )
    gain = fit.added_variance(seed=0)
    assert gain.value == pytest.approx(0.0575601823808) and gain.low < gain.value < gain.high
    both = Regression(y, x, [c], [item, reader]).coefficient()[1]  # vcovCL(fit, ~item + reader)
    assert (both.name, both.statistic) == ("clustered t(7)", pytest.approx(1.21913393921))


def test_repeating_an_item_s_rows_narrows_no_interval():
    x, item = np.sin(np.arange(40.0) ** 2), np.arange(40)
    y = x + np.cos(item * item * item)
    once, often = (Regression(np.tile(y, n), np.tile(x, n), [], [np.tile(item, n)]) for n in (1, 9))
    assert often.coefficient()[1].statistic == pytest.approx(
        once.coefficient()[1].statistic, rel=0.02
    )
    assert often.added_variance(0) == pytest.approx(once.added_variance(0))


def test_stimuli_are_checked_by_condition(starter, tmp_path):
    table = design()[["item", "condition", "sentence"]]
    results = gek.evaluate(table, order=["good", "<bad>"], output=tmp_path)
    fits = gek.predictors(table)["event_fit"].to_numpy()
    difference = by_measure(results).loc["event_fit, good - <bad>"]
    assert difference["value"] == pytest.approx((fits[::2] - fits[1::2]).mean())
    assert (difference["n"], difference["test"]) == (8, "Wilcoxon signed-rank V")
    assert set(results.query("analysis == 'matching'")["measure"].str.split(",").str[0]) == {
        "length",
        "zipf",
    }
    problems = pd.read_csv(tmp_path / "input.adaptive.problems.csv")
    assert problems.query("problem == 'wrong way'")["item"].tolist() == [8]
    assert "wrong way: 1 item (8)" in results.attrs["gek"]["notices"]
    assert (tmp_path / "input.adaptive.event_fit.pdf").read_bytes().startswith(b"%PDF")
    report, methods = ((tmp_path / name).read_text() for name in ("report.html", "methods.txt"))
    assert "&lt;bad&gt;" in report and "<bad>" not in report
    assert all(
        word in methods for word in ("en_core_web", "wordfreq", "Wilcoxon", "`adaptive`", "seed 0")
    )


def test_every_layout_gives_the_same_result(starter):
    def values(table, **options):
        return gek.evaluate(table, **options).query("analysis == 'conditions'")["value"].tolist()

    marked, plain = (design(marks)[["item", "condition", "sentence"]] for marks in ("*", ""))
    wide = marked.pivot(index="item", columns="condition", values="sentence")
    assert values(marked) == values(plain) == values(plain.assign(target=design()["object"]))
    assert values(marked) == values(wide, column={"sentence": ["good", "<bad>"]})


def test_triples_and_whole_sentences_are_checked_too(starter):
    triples = by_measure(gek.evaluate(design().drop(columns="sentence")))
    assert (
        triples.loc["log_scw, good - <bad>", "value"]
        > 0
        == triples.loc["verb zipf, good - <bad>", "value"]
    )
    rated = design("")[["sentence"]].assign(rating=[7, 1] * 7 + [1, 7])
    results = gek.evaluate(rated)
    assert by_measure(results).loc["rho, event_fit", "value"] > 0.6
    assert "no target is marked" in " ".join(results.attrs["gek"]["notices"])


def test_a_planted_effect_is_found_where_it_spills_over(starter, tiny):
    texts = design("")["sentence"] + " It rained."
    words = pd.DataFrame(
        {"item": n, "word": word, "position": at}
        for n, text in enumerate(texts)
        for at, word in enumerate(text.split(), 1)
    )
    scored = gek.predictors(words, lm=tiny)
    fit = scored["event_fit"].fillna(0)
    noise = np.random.default_rng(0).normal(0, 0.01, len(words))
    words["RT"] = (
        300 + 2 * scored["surprisal"] - 5 * fit.groupby(words["item"]).shift(fill_value=0) + noise
    )
    found = gek.evaluate(words.sample(frac=1, random_state=0), lm=tiny).set_index(
        ["analysis", "measure"]
    )
    later = found.loc["RT, 1 word later", "event_fit, per SD"]
    assert (
        later["value"]
        == pytest.approx(-5 * scored["event_fit"][words["position"] < 8].std(), rel=0.01)
        and later["p"] < 1e-9
    )
    assert found.loc[("RT", "surprisal, per SD"), "value"] > 0
    assert (
        found.loc["RT"].query("measure.str.contains('per SD')", engine="python")["n"].nunique() == 1
    )


def test_a_covariate_takes_its_share(starter):
    table = design()[["item", "sentence"]].assign(kind=["a", "b"] * 8)
    table["score"] = [10, 0] * 8 + np.sin(np.arange(16) ** 2) / 100
    alone, controlled = (
        by_measure(gek.evaluate(table, measure="score", **more)).loc["event_fit, added R2", "value"]
        for more in ({}, {"covariate": "kind"})
    )
    assert alone > 0.2 > 0.001 > controlled


def test_measures_are_known_by_their_names():
    header = [
        "meanItemRT",
        "sdItemRT",
        "nItem",
        "rt3",
        "RTgopast",
        "N400",
        "cloze_p",
        "rating_sd",
        "part",
        "start",
        "list",
        "Plausibility",
    ]
    found = usual_measures(Table(header, [["1"]] * len(header)), ())
    assert [header[at] for at in found] == [
        "meanItemRT",
        "rt3",
        "RTgopast",
        "N400",
        "cloze_p",
        "Plausibility",
    ]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"measure": "speed"}, "no column 'speed'"),
        ({"measure": "sentence"}, "which is not a number"),
        ({"order": "fine"}, "no condition 'fine'"),
        ({"covariate": "item"}, "Name it with `measure"),
        ({"measure": "item", "spillover": 1}, "needs running text"),
    ],
)
def test_what_is_wrong_is_named(starter, options, words):
    with pytest.raises(GekError, match=words):
        gek.evaluate(design(), **options)


def test_the_command_takes_a_semicolon_table_under_a_title(starter):
    table = design().drop(columns="sentence").assign(rating=np.arange(16) / 2)
    plain, saved = (
        table.to_csv(index=False),
        "My study\n\n" + table.rename(columns=str.upper).to_csv(index=False, sep=";", decimal=","),
    )
    first, second = (
        pd.read_csv(io.StringIO(run("evaluate", "-", stdin=text).stdout)) for text in (plain, saved)
    )
    assert first["value"].tolist() == second["value"].tolist()
    assert set(first["analysis"]) == {"ratings", "conditions", "matching", "rating"}


def test_a_mark_for_thousands_is_not_taken_for_a_decimal_comma(starter):
    with pytest.raises(GekError, match="may mark thousands"):
        gek.evaluate(design()[["sentence"]].assign(RT=["987", "1,234"] * 8))


def test_a_row_with_no_condition_changes_no_comparison(starter):
    table = design().drop(columns="sentence")
    stray = pd.concat([table, table[:1].assign(condition="")])
    assert gek.evaluate(stray).equals(gek.evaluate(table))


def test_a_condition_typed_in_capitals_or_with_a_full_stop_is_the_same(starter):
    table = design().drop(columns="sentence")
    typed = table.copy()
    typed.loc[typed.index[0], "condition"] = table.condition.iloc[0].upper() + "."
    assert gek.evaluate(typed).equals(gek.evaluate(table))
