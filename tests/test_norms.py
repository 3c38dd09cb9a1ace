"""Window vectors, norm lists and shifts, against a brute-force count."""

import csv
import io
import math
import random
import re
from collections import Counter

import pytest

from gek.affect.norm_lists import NormReader
from gek.errors import GekError
from gek.store.encoding import read_sparsevec
from tests.conftest import run
from tests.test_tables import workbook

TAGS = {"n": "NN", "v": "VVFIN", "a": "ADJA", "r": "ADV", "d": "ART", "p": "$,"}
STEMS = [f"{kind}{letter}x" for kind in "nvar" for letter in "abcdefghijkl"]
WORDS = [*STEMS, *(f"über{stem}" for stem in STEMS if stem[0] in "nv")]
WINDOW, THRESHOLD = 3, 5


def kind(word):
    return word.removeprefix("über")[0]


def make_sentences():
    rng, words = random.Random(7), [*WORDS, "der", "der", "punkt", "punkt", "nselten"]
    weights = [rng.choice([1, 2, 9]) for _ in words[:-1]] + [0.05]
    return [rng.choices(words, weights, k=rng.randint(1, 12)) for _ in range(900)]


SENTENCES = make_sentences()
RATINGS = {
    norm: {word: round(rng.uniform(1, 9), 2) for word in WORDS if rng.random() < 0.6}
    for norm, rng in (
        ("valence", random.Random(1)),
        ("arousal", random.Random(2)),
        ("imageability", random.Random(3)),
    )
}


def brute_force_ppmi():
    tokens = Counter(word for sentence in SENTENCES for word in sentence)
    targets = {word for word, n in tokens.items() if n >= THRESHOLD and kind(word) in "nvar"}
    cells = Counter()
    for sentence in SENTENCES:
        placed = [word for word in sentence if kind(word) != "p"]
        for i, word in enumerate(placed):
            for j, context in enumerate(placed):
                if 0 < abs(i - j) <= WINDOW and word in targets and context in targets:
                    cells[word, context] += 1
    sums = Counter()
    for (word, _), n in cells.items():
        sums[word] += n
    return {
        (w, c): max(0, math.log(n * cells.total() / (sums[w] * sums[c])))
        for (w, c), n in cells.items()
    }


PPMI = brute_force_ppmi()


def brute_force(word, norm):
    weights = {c: weight for (w, c), weight in PPMI.items() if w == word != c}
    rated = {c: weight for c, weight in weights.items() if c in RATINGS[norm]}
    total = sum(weight * RATINGS[norm][c] for c, weight in rated.items())
    mass = sum(weights.values())
    return total / sum(rated.values()), sum(rated.values()) / mass, total / mass


@pytest.fixture(scope="module")
def tagged(load, tmp_path_factory):
    """A corpus with no parse, and norms for it."""
    text = "".join(
        "<s>\n" + "".join(f"{w}\t{TAGS[kind(w)]}\t{w}\n" for w in s) + "</s>\n" for s in SENTENCES
    )
    load("tagged", text, chunk_bytes=9000, window=WINDOW, min_word_count=THRESHOLD)
    rows = (
        ";".join([w, *(str(RATINGS[n].get(w, "")).replace(".", ",") for n in RATINGS)])
        for w in WORDS
    )
    (path := tmp_path_factory.mktemp("norms") / "n.csv").write_text(
        "\n".join([";".join(["Wort", *RATINGS]), *rows])
    )
    shown = run("norms", "load", path, "--name", "made", "--kb", "tagged").stdout
    assert f"valence covers {len(RATINGS['valence'])} of the {len(WORDS)} words" in shown
    return {"kb": "tagged", "norms": "made"}


def test_scores_equal_brute_force(client, tagged):
    answers = client.post(
        "/polarity", params=tagged, json=[{"word": w} for w in [*WORDS, "nselten"]]
    ).json()
    assert (answers.pop()["status"], answers[0]["norms"]) == ("unknown_word", "made")
    for answer in answers:
        for norm in RATINGS:
            found = [answer[norm + ending] for ending in ("", "_coverage", "_l1")]
            assert found == pytest.approx(brute_force(answer["word"], norm), rel=1e-6)


def test_the_stored_vectors_are_the_whole_ppmi_table(library, tagged):
    kb, stored = library.open("tagged"), {}
    for word, vector in kb.database.read(f"SELECT lexeme, vector FROM {kb.schema}.window_vectors"):
        for context, weight in zip(*read_sparsevec(vector), strict=True):
            stored[kb.lexicon.lemmas[word], kb.lexicon.lemmas[context]] = weight
    assert stored == pytest.approx({cell: weight for cell, weight in PPMI.items() if weight})
    assert any(word == context for word, context in stored)


def test_the_contexts_that_pull_are_on_their_side_of_the_mean(client, tagged):
    answer = client.post(
        "/polarity", params=tagged | {"explain": True}, json={"word": "nax"}
    ).json()
    up, down = ([c["rating"] for c in answer["explain"]["valence"][way]] for way in ("up", "down"))
    assert min(up) > sum(RATINGS["valence"].values()) / len(RATINGS["valence"]) > max(down)


def test_shifts_of_a_prefix_equal_brute_force(client, tagged):
    response = client.post(
        "/shift", params=tagged | {"prefix": "über", "pos": "verb", "min_freq": 60}
    )
    assert [a["base"] for a in response.json()] == [stem for stem in STEMS if stem[0] == "v"]
    for answer in response.json():
        base, derived = (brute_force(answer[word], "valence") for word in ("base", "derived"))
        assert answer["valence_shift"] == pytest.approx(derived[0] - base[0], abs=1e-6)
        assert answer["valence_l1_shift"] == pytest.approx(derived[2] - base[2], abs=1e-6)
        is_rare = min(answer["base_freq"], answer["derived_freq"]) < 60
        assert ("occurs only" in (answer["note"] or "")) == is_rare <= (answer["status"] == "thin")
        gained = answer["gained"].split(", ")[0][:-2]
        assert PPMI[answer["derived"], gained] > 0
    assert "unrelated pairs matched on frequency" in response.headers["gek-notice"]


def test_the_base_of_a_prefix_is_never_read_in_another_class(client, load, tagged):
    words = [("Schatten", "NN"), ("überschatten", "VVINF"), ("schattig", "ADJA"), ("nax", "NN")]
    load(
        "shade",
        "".join(f"<s>\n{w}\t{tag}\t{w}\nnbx\tNN\tnbx\n</s>\n" for w, tag in words),
        window=1,
    )
    pairs = [{"base": "schatten", "derived": derived} for derived in ("überschatten", "schattig")]
    answers = client.post("/shift?kb=shade&norms=made", json=pairs).json()
    assert [answer["base_pos"] for answer in answers] == [None, "n"]


def test_controls_are_the_neighbours_in_frequency_outside_the_pair(client, tagged):
    tokens = Counter(word for sentence in SENTENCES for word in sentence)
    nouns = sorted(
        (word for word in WORDS if kind(word) == "n"), key=lambda word: (tokens[word], word)
    )
    answer = client.post(
        "/shift", params=tagged, json={"base": nouns[-2], "derived": nouns[1]}
    ).json()
    rare, common = (
        [brute_force(nouns[i], "valence")[0] for i in pair] for pair in ((0, 2), (-3, -1))
    )
    assert answer["valence_control_shift"] == pytest.approx((sum(rare) - sum(common)) / 2, abs=1e-6)


def test_each_kind_of_knowledge_base_says_what_it_lacks(client, tagged, small):
    assert "dependency parse" in client.get("/events?kb=tagged&cue=nax").json()["detail"]
    assert (
        "--window 5"
        in client.post(f"/polarity?kb={small}&norms=made", json={"word": "a"}).json()["detail"]
    )


def test_reloading_a_name_asks_first_and_changes_the_hash_in_results(client, tagged, tmp_path):
    hashes = []
    for rating in (1, 2):
        (path := tmp_path / "n.csv").write_text(
            "word,valence\n" + "".join(f"{w},{rating}\n" for w in WORDS)
        )
        if hashes:
            assert "--yes" in run("norms", "load", path, "--name", "again", ok=False).stderr
            assert hashes[0] in run("norms", "list").stdout
            run("norms", "load", path, "--name", "again", "--yes")
        run("norms", "load", path, "--name", "again")
        answer = client.post("/polarity?kb=tagged&norms=again", json={"word": "nax"}).json()
        assert answer["valence"] == pytest.approx(rating)
        hashes.append(answer["norms_hash"])
    assert hashes[0] != hashes[1] and hashes[1] in run("norms", "list").stdout
    run("norms", "drop", "again", "--yes")
    assert client.post("/polarity?kb=tagged&norms=again", json={"word": "nax"}).status_code == 404


def test_the_regression_writes_its_tables_and_report(tagged, tmp_path):
    pairs = [(w.removeprefix("über"), w) for w in WORDS if w.startswith("über")] + [("nax", "zzz")]
    classes = ["transfer", "<b>$more$"] * 13
    rows = "".join(f"{b},{d},{c}\n" for (b, d), c in zip(pairs, classes, strict=False))
    arguments = ("shift", "-", "--regress", "--kb", "tagged", "--norms", "made", "-o", tmp_path)
    result = run(*arguments, stdin="base,derived,Class\n" + rows)
    terms = [row["term"] for row in csv.DictReader(io.StringIO(result.stdout))]
    assert len(terms) == 7 and "class[<b>$more$]:imageability_shift" in terms
    assert (
        "24 pairs, adjusted R²" in result.stderr and "zzz" in (tmp_path / "dropped.csv").read_text()
    )
    assert (
        "&lt;b&gt;$more$" in (report := (tmp_path / "report.html").read_text())
        and "<b>$more" not in report
    )
    few = "base,derived,class\n" + "".join(rows.splitlines(keepends=True)[:6])
    assert "Too few rows" in run(*arguments, stdin=few, ok=False).stderr
    assert "only one usable pair" in run(*arguments, stdin=few + "vax,übervax,x\n", ok=False).stderr


def read(*files, column=()):
    reader = NormReader()
    for name, data in files:
        reader.read(name, data.encode() if type(data) is str else data, column, None, "utf-8")
    return reader.ratings()


@pytest.mark.parametrize(
    ("data", "column"),
    [
        ("Word,Valence,ValenceSD,ValenceN\ngood,7.5,1,9\nbad,2,1,9\n", ()),
        (",Word,V.Mean.Sum,V.SD.Sum,V.Mean.M\n1,good,7.5,1,1\n2,bad,2,1,1\n", ()),
        ("\ufeffMy norms;\r\n\r\nWORD;valence mean\r\nGOOD;7,5\r\n;\r\nBAD;2\r\nodd;NA\r\n", ()),
        ("word,valence\ngood,7.5\nbad,2\nTotal,9.5\n", ()),
        ("\tValence\ngood\t   7.5\nbad\t   2.0\n", ()),
        ("good\t1\t7.5\nbad\t1\t2\n", ("valence=3",)),
        ("id,ITEM,gloss,A,B\n1,good,x,7,8\n2,bad,y,2,2\n", ("word=item", "valence=A,B")),
        ("word,valence\ngood,7\ngood,8\ngood (thing),1\nbad (evil),1\nbad (poor),3\n", ()),
        (workbook(a=[["Title"], ["word", "Valence"], ["good", 7.5], ["bad", 2]]), ()),
    ],
    ids=range(9),
)
def test_lists_as_researchers_hold_them(data, column):
    assert read(("a", data), column=column) == {"valence": {"bad": 2, "good": 7.5}}


def test_polarity_lexicons_and_parts_of_speech():
    lists = (("positive-words.txt", "; a comment\ngood\n"), ("neg.txt", "bad\n"))
    assert (
        read(*lists)
        == read(("a", "word,sentiment\ngood,positive\nbad,negative"))
        == {"polarity": {"bad": -1, "good": 1}}
    )
    weights = ("a", "Abbau|NN\t-0.5\tAbbaus,Abbaue\r\nlieben|VVINF\t0.25\r\n")
    assert read(weights) == {"polarity": {"abbau\tn": -0.5, "lieben\tv": 0.25}}
    assert read(("a", "word,valence\nEssen,8\nessen,6")) == {"valence": {"essen": 6, "essen\tn": 8}}


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ("good\t1\t2\nbad\t3\t4\n", "1: 'good', 2: '1', 3: '2'.*--column"),
        ("word,EMO_MEAN\ngood,1\n", "'EMO_MEAN'.*--column"),
        ("word,valence\na,1\nb,2\nc,high\n", "line 4 is 'high'"),
        ("Dutch,English,Valence\nui,onion,4\noorlog,war,1\n", "'Dutch', 2: 'English'.*--column"),
        ("Palabra,Word,Valence\ncebolla,onion,4\nguerra,war,1\n", "'Palabra'.*--column"),
        ("good\trater 1!\t1\ngood\trater 2!\t2\n", "several rows.*--column"),
        ("word,valence,item\n3,7,good\n4,2,bad\n", "not clear"),
        ("good\nbad\n", "`positive` or `negative`"),
    ],
)
def test_an_unclear_list_is_refused(data, words):
    with pytest.raises(GekError, match=words):
        read(("a.txt", data))


@pytest.mark.parametrize("header", ["", "word\temotion\tassociation\n", "word\temotion\tweight\n"])
def test_a_long_list_has_a_norm_for_each_category(header):
    rows = "war\tanger\t1\nwar\tjoy\t0\nwar\tnegative\t1\nlove\tanger\t0\nlove\tjoy\t1\nlove\tnegative\t0\n"
    angry = {"love": 0, "war": 1}
    assert read(("a", header + rows)) == {
        "anger": angry,
        "joy": {"love": 1, "war": 0},
        "negative": angry,
    }


def test_two_header_rows_and_other_headers():
    two = "Words,Length,AROU,,VAL,\n,,M,SD,M,SD\nwar,3,7.1,2,1.4,1\nonion,5,3,1,5,2\n"
    assert read(("a", two)) == {
        "valence": {"onion": 5, "war": 1.4},
        "arousal": {"onion": 3, "war": 7.1},
    }
    for saved in (f"A title\n{two}", two.replace(",", ", "), two.replace("\n", ",\n")):
        assert read(("a", saved)) == read(("a", two))
    assert read(("a", "Word\tAbstConc\nHaus\t8\n")) == {"concreteness": {"haus": 8}}
    glossed = ("a", "Dutch,English,Valence\nui,onion,4\n")
    assert read(glossed, column=["word=Dutch"]) == {"valence": {"ui": 4}}


def test_a_list_in_another_language_is_refused(client, tagged, tmp_path):
    words = [
        "war",
        "love",
        "onion",
        "house",
        "tree",
        "water",
        "dog",
        "beautiful",
        "street",
        "kitchen",
        "window",
        "nax",
    ]
    (path := tmp_path / "n.csv").write_text("word,valence\n" + "".join(f"{w},5\n" for w in words))
    assert "language: en" in run("norms", "load", path, "--name", "foreign").stdout
    params = tagged | {"norms": "foreign"}
    refused = client.post("/polarity", params=params, json={"word": "nbx"}).json()
    assert re.search(r"is in English, but tagged@\d+ is in German", refused["detail"])

    run("norms", "load", path, "--name", "foreign", "--lang", "de")  # It then rates one context.
    answers = client.post("/polarity", params=params, json=[{"word": w} for w in WORDS]).json()
    scored = [answer for answer in answers if answer["valence"] is not None]
    assert scored and all(a["status"] == "thin" and "rests on 1 of" in a["note"] for a in scored)


def test_a_shift_has_the_coverage_of_its_less_covered_word(client, tagged):
    answer = client.post("/shift", params=tagged, json={"base": "vax", "derived": "übervax"}).json()
    both = [brute_force(word, "valence")[1] for word in ("vax", "übervax")]
    found = [answer[f"valence{part}_coverage"] for part in ("_base", "_derived", "")]
    assert found == pytest.approx([*both, min(both)], rel=1e-6)
