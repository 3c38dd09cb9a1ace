"""Suggested items. The facts hold for any sound starter."""

import io

import numpy as np
import pandas as pd
import pytest
from wordfreq import zipf_frequency

import gek
from gek.design.word_kinds import noun_kinds
from gek.errors import GekError
from tests.conftest import run

LEVELS = ["typical", "atypical", "anomalous"]


@pytest.fixture(scope="module")
def group(library, starter):
    kb = library.open(starter)
    return lambda noun: noun_kinds(kb).group[kb.lexicon.find(noun, "n")]


def test_kinds_reach_beyond_their_seeds(group):
    nouns = ("therapist", "wheelchair", "biscuit", "sympathy", "giraffe")
    assert list(map(group, nouns)) == ["person", "thing", "thing", "abstract", "animal"]


def test_a_set_is_matched_and_uses_no_word_twice(group):
    made = gek.suggest(items=24, lists=True, freq_tolerance=0.25, length_tolerance=1)
    assert made["condition"].tolist() == LEVELS * 24
    words = pd.concat([made["filler"], made["subject_lemma"][::3], made["verb_lemma"][::3]])
    assert words.is_unique
    zipf = made["filler"].map(lambda word: zipf_frequency(word, "en")).to_numpy().reshape(-1, 3)
    assert np.ptp(zipf, axis=1).max() <= 0.2501 and zipf.min() >= 3
    assert np.ptp(made["filler"].str.len().to_numpy().reshape(-1, 3), axis=1).max() <= 1
    assert (np.diff(made["fit"].to_numpy().reshape(-1, 3)) < 0).mean() > 0.95
    groups = made["filler"].map(group).to_numpy().reshape(-1, 3)
    assert (groups[:, 0] == groups[:, 1]).all() and (groups[:, 0] != groups[:, 2]).all()
    assert (pd.crosstab(made["list"], made["condition"]) == 8).all(axis=None)
    assert (pd.crosstab(made["list"], made["item"]) == 1).all(axis=None)
    assert any("log10 frequency: typical" in notice for notice in made.attrs["gek"]["notices"])


def test_the_seed_decides(starter):
    first, again, other = (
        gek.suggest(items=8, seed=seed)["sentence"].tolist() for seed in (1, 1, 2)
    )
    assert first == again != other


def test_a_set_goes_straight_into_predictors_and_evaluate(starter):
    made = run("suggest", "--items", "8").stdout
    scored = gek.predictors(made := pd.read_csv(io.StringIO(made)))
    assert (scored["lemma"] == scored["filler"]).all() and (
        scored["gek_zipf"] == scored["zipf"]
    ).all()
    results = gek.evaluate(made).set_index("measure")
    assert results.loc["event_fit, atypical - anomalous", "ci_low"] > 0


def test_crossed_patients_are_typical_of_one_agent_each(starter):
    for _, item in gek.suggest(items=6, design="crossed").groupby("item"):
        agents, patients = item["subject_lemma"].tolist(), item["object_lemma"].tolist()
        assert item["condition"].tolist() == LEVELS[:2] * 2
        assert agents[0] == agents[1] != agents[2] == agents[3]
        assert patients[0] == patients[3] != patients[1] == patients[2]


def test_a_rows_coercion_item_is_the_same_in_any_table(starter):
    rows = [{"object": noun} for noun in ("book", "song", "house")]
    together = gek.suggest(rows, design="coercion")
    apart = [one for row in rows for one in gek.suggest([row], design="coercion")]
    assert [one["sentence"] for one in together] == [one["sentence"] for one in apart]
    assert all(one["sentence"] for one in together)


def test_coercion_items_differ_in_their_verb_alone(starter):
    made = gek.suggest([{"object": "book"}, {"verb": "paint"}], items=2, design="coercion")
    assert [row["condition"] for row in made] == ["metonymic", "typical", "less_typical"] * 2
    assert made[0]["sentence"].endswith(" began the *book*.") and made[4]["verb_lemma"] == "paint"
    assert len({row["subject_lemma"] for row in made[:3]}) == 1


def test_atypical_agents_are_people_too(group):
    made = gek.suggest(items=12, role="agent")
    assert [group(noun) == "person" for noun in made["filler"]] == [True, True, False] * 12
    assert made["sentence"].str.contains(r" (?:was|were) \w+ by the \*\w+\*\.$").all()


def test_no_word_or_option_is_dropped(client, starter):
    named = client.post("/suggest?explain=true", json={"subject": "Mary", "verb": "cut"}).json()
    assert named["typical_sentence"].startswith("Mary cut the *")
    assert named["status"] == "partial" and "'Mary' is a name" in named["note"]
    assert list(named["explain"]) == LEVELS
    for options, words in (
        ({"subject": "chef", "design": "crossed"}, "gek chooses"),
        ({"object": "onion"}, "already fills it"),
        ({"items": 2, "pairs": 2}, "not both"),
        ({"items": 2, "match": "valence"}, "needs a norm list"),
    ):
        with pytest.raises(GekError, match=words):
            gek.suggest(**options)
    assert "no column `verb`" in run("suggest", "-", stdin="Verben\neat", ok=False).stderr


def test_it_says_when_it_runs_out(client, starter):
    response = client.post("/suggest?items=500", json=[{"verb": "peel"}, {"verb": "zzz"}])
    *made, unknown = response.json()
    assert f"only {len(made) // 3} of the 500 items" in response.headers["gek-notice"]
    assert unknown["status"] == "unknown_word" and len({row["filler"] for row in made}) == len(made)


def test_words_are_matched_on_a_norm(library, starter, tmp_path):
    lexicon = library.open(starter).lexicon
    nouns = [lexicon.lemmas[w] for w in lexicon.span("n") if lexicon.tokens[w] > 100]
    rated = {
        noun: sum(noun.encode()) % 9 + 1 for noun in nouns if noun.isalpha() and noun[0] != "c"
    }
    pd.DataFrame(rated.items(), columns=["word", "valence"]).to_csv(
        path := tmp_path / "n.csv", index=False
    )
    run("norms", "load", path, "--name", "sums", "--lang", "en")
    made = gek.suggest(items=6, norms="sums", match="valence=1")
    run("norms", "drop", "sums", "--yes")
    values = made["filler"].map(rated).to_numpy().reshape(6, 3)
    assert np.ptp(values, axis=1).max() <= 1 and (made["valence"] == values.ravel()).all()


def test_a_role_that_the_corpus_lacks_is_named(starter):
    (item,) = gek.suggest([{"verb": "cut", "prep:zzz": "knife"}], also="prep:zzz")
    assert (item["status"], item["note"]) == ("no_evidence", "no event has the role prep:zzz")
