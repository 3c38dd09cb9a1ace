"""Evaluations. The expected statistics are those of R 4.6.1, by the calls in the comments."""

import csv
import io
from types import SimpleNamespace

import numpy as np
import pytest

from gek.studies import statistics as s
from gek.studies.measures import choice
from gek.studies.regression import regress
from gek.tables.table import Table
from tests.conftest import run

A = [1.1, 2.3, 0.7, 4.5, 3.2, 2.9, 1.8, 5.1]
B = [2.0, 2.6, 1.9, 4.1, 5.5, 3.65, 3.3, 6.2]
C = [4.0, 2.3, 5.0, 6.0, 5.5, np.inf, 3.3, np.inf]
D, E = [4, 2, 5, 6, 5, 9, 3, 7], [2, 2, 3, 7, 1, 4, 2, 3]


@pytest.mark.parametrize(
    ("test", "columns", "expected"),
    [
        (s.kruskal_test, (A, B, C), (6.32725391986, 0.0422721433324)),  # kruskal.test
        (s.friedman_test, (A, B, C), (10.1379310345, 0.00628892255886)),  # friedman.test
        (s.rank_sum_test, (B, A), (44, 0.234498834499)),  # wilcox.test, exact
        (s.rank_sum_test, (C, A), (54.5, 0.0160062160062)),  # exact with ties
        (s.signed_rank_test, (B, A), (34, 0.0234375)),  # paired = TRUE, exact
        (s.signed_rank_test, (D, E), (32.5, 0.046875)),  # with ties and a zero
        (s.chance_test, ([1] * 24 + [0] * 8,), (24, 0.0070003666915)),  # binom.test
    ],
)
def test_tests_agree_with_r(test, columns, expected):
    assert test(np.array(columns, float).T)[1:] == pytest.approx(expected)


def waves(n, digits):
    i = np.arange(
        1, n + 1
    )  # round(sin(i * i), digits) and round(sin(i * i) / 2 + cos(3 * i), digits)
    return np.round([np.sin(i * i), np.sin(i * i) / 2 + np.cos(3 * i)], digits).T


@pytest.mark.parametrize(
    ("n", "digits", "spearman", "rank_sum", "signed_rank"),
    [
        (5, 9, 0.45, 0.6904761905, 0.8125),
        (8, 9, 0.5364087302, 1, 0.9453125),
        (9, 9, 0.5517085538, 1, 0.91015625),
        (10, 9, 0.6567214215, 0.9117971811, 1),
        (32, 9, 0.00249917808, 0.9734113153, 0.7328818911),
        (32, 0, 0.03133653363, 0.7108756924, 0.6003952026),
        (49, 0, 0.02486000743, 0.8490125907, 0.83125058),
        (50, 0, 0.0274393322, 0.7486081217, 0.7707692803),
        (60, 9, 0.006331469475, 0.914315301, 0.9325329417),
        (1300, 9, 1.146752726e-36, 0.9753034581, 0.9935468083),
    ],
)
def test_p_values_are_exact_where_those_of_r_are(n, digits, spearman, rank_sum, signed_rank):
    tests = (s.spearman_test, s.rank_sum_test, s.signed_rank_test)
    found = [test(waves(n, digits)).p for test in tests]
    assert found == pytest.approx([spearman, rank_sum, signed_rank], rel=1e-7)


def test_spearman_agrees_with_r():
    data = np.array([D, E], float).T  # cor.test(method = "spearman", exact = FALSE)
    assert (s.spearman(data), s.spearman_test(data).p) == pytest.approx(
        (0.68539414682, 0.0606342099251)
    )


def planted(noise):
    i = np.arange(1, 25)
    classes = np.array(["TRANSFER", "ACROSS", "MORE"] * 8)
    image, arousal, base, derived = np.sin(i), np.cos(2 * i), 50 + i * i, 5 + i * 7 % 11
    valence = 0.5 + 0.3 * (classes == "ACROSS") + 0.2 * image - 0.8 * image * (classes == "MORE")
    valence += -0.6 * arousal + 0.1 * np.log(base) - 0.05 * np.log(derived) + noise * np.sin(i * i)
    ours = {"valence_shift": valence, "imageability_shift": image, "arousal_shift": arousal}
    ours |= {"base_freq": base, "derived_freq": derived, "status": ["ok"] * 24}
    return SimpleNamespace(ours=ours, table=Table(["class"], [classes]))


def test_the_regression_recovers_planted_coefficients():
    found = regress(planted(0), "valence", "mean", None)
    expected = [0.5, 0.3, 0, 0.2, -0.6, 0.1, -0.05, 0, -0.8]
    assert [c["estimate"] for c in found.coefficients] == pytest.approx(expected, abs=1e-9)
    other = regress(planted(0), "valence", "mean", "across").coefficients
    assert (other[2]["term"], other[2]["estimate"]) == ("class[TRANSFER]", pytest.approx(-0.3))


def test_the_regression_agrees_with_r():
    found = regress(planted(0.1), "valence", "mean", None)  # lm(y ~ cl*im + ar + log(fb) + log(fd))
    rows = {c["term"]: (c["estimate"], c["std_error"], c["p"]) for c in found.coefficients}
    assert rows["intercept"] == pytest.approx(
        (0.51306952570211, 0.1727696363429, 9.54393400971e-03)
    )
    assert rows["log_freq_derived"] == pytest.approx(
        (-0.07468521513855, 0.0535483667346, 0.183411375328)
    )
    interaction = (-0.77697197234767, 0.0688202226352, 9.90409688249e-09)
    assert rows["class[MORE]:imageability_shift"] == pytest.approx(interaction)
    assert found.fit["adjusted_r_squared"] == pytest.approx(0.985436724584)


def test_ties_and_gaps_are_counted_and_the_interval_is_seeded():
    right, wrong = np.array([2, 2, 1, 5, np.nan, 3] * 9), np.array([1, 2 + 1e-12, 3, 4, 1, 1] * 9)
    result = (measure := choice("pairs", "accuracy", right, wrong)).estimate(0).record()
    assert [result[name] for name in ("value", "n", "dropped", "ties")] == [3 / 5, 45, 9, 9]
    assert 0.4 < result["ci_low"] < 3 / 5 < result["ci_high"] < 0.8
    assert measure.estimate(0).record() == result and measure.minus(measure).estimate(0).high == 0


TABLES = {
    "coercion": """subject;metonymic_verb;object;high_verb;low_verb
        author;began;book;wrote;burned
        chef;finished;meal;cooked;bought
        artist;started;picture;painted;sold
        worker;began;house;built;left
        he;began;book;wrote;read
        singer;began;song;sang;zzzz""",
    "ratings": "verb;noun;role;rating\neat;meat;patient;7\neat;idea;patient;1,5\n"
    "eat;wood;patient;2\neat;dog;agent;NA",
    "objects": "subject,verb,typical_object,atypical_object\ncat,drink,milk,stone\npilot,fly,plane,cake",
    "<pairs>": "item,subject,verb,object,plausible\n1,cat,drink,stone,0\n2,pilot,fly,plane,1\n"
    "1,cat,drink,milk,1\n2,pilot,fly,cake,0",
}


def test_evaluate_takes_each_design(starter, tmp_path):
    for name, text in TABLES.items():
        (tmp_path / f"{name}.csv").write_text(text)
    output = tmp_path / "out"
    printed = run(
        "evaluate", *tmp_path.glob("*.csv"), "-o", output, "--model", "paper", "--model", "adaptive"
    )
    assert printed.stdout == (output / "results.csv").read_text()
    results = {
        (r["table"], r["model"], r["measure"]): r
        for r in csv.DictReader(io.StringIO(printed.stdout))
    }
    paper = {
        (table, measure): r for (table, model, measure), r in results.items() if model == "paper"
    }
    assert {
        r["dropped"]
        for (table, name), r in paper.items()
        if "accuracy" in name and table == "coercion"
    } == {"2"}
    assert float(paper["coercion", "median, high"]["value"]) < float(
        paper["coercion", "median, metonymic"]["value"]
    )
    costlier = paper["coercion", "metonymic > high, across items"]
    assert float(costlier["p_bonferroni"]) == pytest.approx(3 * float(costlier["p"]))
    assert (
        paper["ratings", "rho, fit"]["n"],
        float(paper["ratings", "rho, fit"]["value"]) > 0,
    ) == ("3", True)
    assert paper["objects", "accuracy"]["value"] == paper["<pairs>", "accuracy"]["value"] == "1.0"
    assert results["objects", "adaptive - paper", "accuracy"]["value"] == "0.0"
    assert len((output / "coercion.paper.csv").read_text().splitlines()) == 1 + 6 * 3
    report = (output / "report.html").read_text()
    assert (
        report.count("data:image/png") == 8
        and "&lt;pairs&gt;" in report
        and "<pairs>" not in report
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a,b\n1,2", "fit no design. Found: 'a', 'b'"),
        ("verb,noun,role,rating\neat,soup,patient,good", "`rating` in line 2 is 'good'"),
        (
            "item,subject,verb,object,plausible\n1,a,b,c,1\n1,a,b,d,1",
            "one plausible and one implausible",
        ),
    ],
)
def test_evaluate_names_what_is_wrong(small, text, words):
    assert words in run("evaluate", "-", "--kb", small, stdin=text, ok=False).stderr
