"""Sentences with a target in, a table of predictors out."""

import csv
import io
import math
import unicodedata

import numpy as np
import pytest

import gek
from gek.model.roles import DOBJ, HEAD, NSUBJ
from gek.scorers.models import MODELS
from gek.scorers.prediction import Anchor, Situation, distributions
from tests.corpus import SMALL

SCORES = ("event_fit", "event_surprisal", "relatedness")


@pytest.fixture
def post(client, starter):
    def post(table, route="/predictors", **params):
        sent = {"content": table} if isinstance(table, str | bytes) else {"json": table}
        response = client.post(route, params={"format": "json"} | params, **sent)
        assert response.status_code == 200, response.text
        return response.json()

    return post


@pytest.fixture
def targets(post):
    return lambda *sentences, **params: post([{"sentence": text} for text in sentences], **params)


def scores(row):
    return [round(row[name], 8) for name in SCORES]


@pytest.mark.parametrize("model", MODELS)
def test_a_likelier_word_fits_better_in_every_role(targets, model):
    pairs = [
        ("The chef peeled the *{}*.", "potato", "opinion"),
        ("The cigar burned a hole in the *{}*.", "carpet", "chaos"),
        ("The dog *{}*.", "barked", "published"),
        ("The letter had been *{}*.", "written", "writing"),
        ("She cut the bread with a *{}*.", "knife", "cloud"),
    ]
    rows = targets(*(frame.format(word) for frame, *words in pairs for word in words), model=model)
    assert {row["status"] for row in rows} == {"ok"}
    for likely, unlikely in zip(rows[::2], rows[1::2], strict=True):
        assert likely["event_fit"] > max(unlikely["event_fit"], 0)


def test_roles_move_the_fit_and_not_the_relatedness(targets):
    usual, reversed_ = targets(
        "They saw the thief that the police *arrested*.",
        "They saw the police that the thief *arrested*.",
    )
    assert usual["event_fit"] > reversed_["event_fit"] + 1
    assert usual["relatedness"] == pytest.approx(reversed_["relatedness"])


@pytest.mark.parametrize("model", MODELS)
def test_there_is_one_distribution_over_a_class(library, starter, targets, model):
    kb = library.open(starter)
    chef, cut, onion = (
        kb.lexicon.find("chef", "n"),
        kb.lexicon.find("cut", "v"),
        kb.lexicon.find("onion", "n"),
    )
    situations = [
        Situation((Anchor(HEAD, DOBJ, cut), Anchor(NSUBJ, DOBJ, chef))),
        Situation((Anchor(NSUBJ, HEAD, chef),)),
    ]
    nouns, verbs = (np.exp(logs) for _, logs in distributions(MODELS[model](kb, 20), situations))
    assert (nouns.sum(), verbs.sum()) == pytest.approx((1, 1))
    (row,) = targets("The chef cut the *onion*.", model=model)
    base_rate = row["freq"] / kb.lexicon.tokens[: len(nouns)].sum()
    assert row["event_surprisal"] == pytest.approx(-math.log2(nouns[onion]))
    assert row["event_fit"] == pytest.approx(math.log2(nouns[onion] / base_rate))
    assert [one["probability"] for one in row["expected"]] == pytest.approx(np.sort(nouns)[:-4:-1])


def test_a_word_has_its_own_numbers_whatever_follows(targets):
    *words, target, other = targets(
        "The nurse gave the boy a pill in the ward.",
        "The nurse gave the *boy* a pill in the ward.",
        "The nurse gave the *boy*",
    )
    assert scores(words[4]) == scores(target) == scores(other)
    assert [row["word"] for row in words if row["event_fit"] is not None] == [
        "gave",
        "boy",
        "pill",
        "ward.",
    ]
    assert {row["status"] for row in words if row["event_fit"] is None} == {"no_event"}
    assert (target["role"], target["status"], other["status"]) == ("dobj", "provisional", "ok")
    assert "iobj=boy" in target["note"] and target["parser"].startswith("en_core_web_")
    assert targets("The nurse gave the *boy* a pill.", roles="parse")[0]["role"] == "iobj"
    assert (words[-1]["length"], words[0]["zipf"] > 7) == (4, True)


def test_a_name_or_pronoun_spoils_nothing(targets):
    name, pronoun, verb = targets("Mary ate the *apple*.", "She ate the *apple*.", "She *laughed*.")
    assert scores(name) == scores(pronoun) and name["status"] == "ok"
    assert verb["status"] == "approximated" and verb["event_fit"] > 0


def test_the_last_words_open_a_role(targets):
    rows = targets("He cut the rope with a sharp knife.", top=5)
    assert rows[4]["expected"] == rows[5]["expected"] == rows[6]["expected"] == rows[7]["expected"]
    assert "knife" in [one["lemma"] for one in rows[5]["expected"]]


@pytest.mark.parametrize(
    ("sentence", "event"),
    [
        ("The pilot began flying the *plane*.", "head=fly nsubj=pilot dobj=plane"),
        (
            "The maid used a broom to sweep the *floor*.",
            "head=sweep nsubj=maid dobj=floor prep:with=broom",
        ),
        ("The cat drank a lot of *cream*.", "head=drink nsubj=cat dobj=cream"),
        ("The judge praised the cake the baker *made*.", "head=make nsubj=baker dobj=cake"),
        ("Farmers plant *seeds* in spring.", "head=plant nsubj=farmer dobj=seed"),
        ("The teacher re-read the *essay*.", "head=reread nsubj=teacher dobj=essay"),
        ("The choir was *singing*.", "head=sing nsubj=choir"),
        ("The goat ate the *leaves*.", "head=eat nsubj=goat dobj=leaf"),
        ("The clerk turned off the *lamp*.", "head=turn_off nsubj=clerk dobj=lamp"),
        ("The milk is in the *refrigerator*.", "nsubj=milk prep:in=refrigerator"),
        ("The boy bought bread and *butter*.", "head=buy nsubj=boy dobj=butter"),
        (
            "The student went to the library to borrow a *book*.",
            "head=borrow nsubj=student dobj=book prep:to=library",
        ),
        ("Dr. Lee left. The guest paid the *bill*.", "head=pay nsubj=guest dobj=bill"),
    ],
)
def test_the_event_of_a_target(targets, sentence, event):
    (row,) = targets(sentence)
    assert (row["event"], row["status"]) == (dict(one.split("=") for one in event.split()), "ok")


def test_a_context_works_through_relatedness_and_carries_its_participants(post):
    contexts = ("", "The mechanic was in the garage.", "The singer was in the theatre.", "frame7")
    alone, near, far, label = post(
        [{"context": c, "sentence": "He checked the *engine*."} for c in contexts]
    )
    assert near["relatedness"] > alone["relatedness"] > far["relatedness"]
    assert near["event"] == alone["event"] | {"nsubj": "mechanic", "prep:in": "garage"}
    assert near["event_fit"] > alone["event_fit"] > far["event_fit"] and scores(label) == scores(
        alone
    )
    (joined,) = post({"sentence": f"{contexts[1]} He checked the *engine*."})
    assert scores(joined) == scores(near) and joined["position"] == 10
    (named,) = post(
        {"context": "agent=mechanic prep:in=garage", "sentence": "He checked the *engine*."}
    )
    assert named["event_fit"] == pytest.approx(near["event_fit"])


LAYOUTS = {
    "word": "sentence,target\nThe chef cut the onion.,Onion",
    "position": "Sentence;Target Position\nThe chef cut the onion.;5",
    "position and word": "sentence,position,critical_word\nThe chef cut the onion.,5,onion",
    "mark before a stop": "item,sentence\n1,The chef cut the *onion.*",
    "slashes": "sentence,target\nThe chef/cut/the onion.,onion",
    "bars": "sentence\nThe chef | cut | the *onion* |",
    "stars": "sentence,target\nThe chef * cut * the onion.,onion",
    "stars alone": "sentence,target\nThe*chef*cut*the*onion.,5",
    "underscores": "sentence,target\nThe_chef cut the_onion.,onion",
    "frame": "frame,completion\nThe chef cut the ______.,onion",
    "frame with no blank": "frame,completion\nThe chef cut the,onion",
    "blank and target": "sentence,target\nThe chef cut the __ slowly.,onion",
    "plain lines": "\nThe chef cut the *onion* .\r\n\r\n",
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_each_layout_gives_the_same_numbers(post, targets, name):
    (row,), (clean,) = post(LAYOUTS[name]), targets("The chef cut the *onion*.")
    assert scores(row) == scores(clean) and row["status"] == "ok"
    (whole,) = post(LAYOUTS[name], "/semcomp")
    assert whole["event_read"] == "head=cut nsubj=chef dobj=onion"


def test_plain_lines_keep_their_commas_and_a_table_is_not_taken_for_them(post, client):
    rows = post('Later, the chef cut the *onion*.\n"Go," the *man* said.\n')
    assert [row["sentence"] for row in rows] == [
        "Later, the chef cut the *onion*.",
        '"Go," the *man* said.',
    ]
    for table in ("my item,my own text\n1,The dog barked.", "Stimulus list\nThe dog barked."):
        assert (
            "There is no column `sentence`"
            in client.post("/predictors", content=table).json()["detail"]
        )


@pytest.mark.parametrize("route", ["/predictors", "/semcomp", "/covert-event"])
def test_a_target_that_cannot_be_told_is_said_to_be_so(post, route):
    rows = post(
        [
            {"sentence": "The dog bit the dog.", "target": "dog"},
            {"sentence": "The *dog* bit the *man*.", "target": ""},
            {"sentence": "The dog bit the *man*.", "target": "dog"},
            {"sentence": "The dog bit the man.", "target": "cat"},
            {"sentence": "The dog bit the man.", "target": 0},
            {"sentence": "The dog bit the man gently.", "target": "gently"},
        ],
        route,
    )
    statuses = [row["status"] for row in rows]
    assert (
        statuses[:5] == [*["ambiguous"] * 3, *["unknown_word"] * 2] and statuses[-1] == "no_event"
    )
    assert "word 2 and 5" in rows[0]["note"] and "'cat' is not in the sentence" in rows[3]["note"]
    assert [row.get("scw") or row.get("event_fit") for row in (*rows[:5], rows[-1])] == [None] * 6


TEXT = ["The", "chef", "slept.", "He", "cut", "none", "of", "the", "bread."]


def word_table(header, rows):
    csv.writer(text := io.StringIO()).writerows([header.split(), *rows])
    return text.getvalue()


@pytest.mark.parametrize("route", ["/predictors", "/comprehend"])
def test_a_row_for_each_word_comes_back_intact(post, route):
    score = "event_fit" if route == "/predictors" else "scw"
    expected = [row[score] for row in post({"sentence": " ".join(TEXT)}, route)]
    assert expected[-1] is not None
    placed = [(1, n, word) for n, word in enumerate(TEXT, 1)]
    by_sentence = [(1, int(n > 3), n - 3 * (n > 3), word) for _, n, word in placed]
    tables = {
        word_table("item position word", placed): expected,
        word_table(
            "Subject item zone word", [(s, *r) for r in placed[::-1] for s in (7, 8)]
        ): np.repeat(expected[::-1], 2).tolist(),
        word_table("item sentence position word", by_sentence): expected,
        word_table("item word", [("" if n else 1, word) for n, word in enumerate(TEXT)]): expected,
        word_table("participant word", [(s, word) for s in "ab" for word in TEXT]): expected * 2,
        word_table(
            "region rt", [("The chef", 1), ("slept.", 2), ("He cut", 3), ("none of the bread.", 4)]
        ): [expected[n] for n in (1, 2, 4, 8)],
    }
    for table, numbers in tables.items():
        rows, given = post(table, route), list(csv.DictReader(io.StringIO(table)))
        assert [{name: row[name] for name in given[0]} for row in rows] == given
        assert [row[score] for row in rows] == pytest.approx(numbers)


def test_items_do_not_run_into_each_other_and_a_gap_is_flagged(post):
    rows = post(
        word_table(
            "item position word", [(1, 1, "Chefs"), (1, 2, "cook"), (2, 1, "Dogs"), (2, 3, "bones")]
        )
    )
    assert rows[2]["relatedness"] is None and "lacks the word before position 3" in rows[3]["note"]


def test_a_column_overrules_the_reading(post, client):
    item = {"sentence": "The old man the *boats*."}
    for event in (
        "verb=man agent=sailor patient=*",
        {"head": "man", "nsubj": "sailor", "dobj": "boat"},
    ):
        (row,) = post(item | {"read_as": event})
        assert (row["event"], row["status"]) == (
            {"head": "man", "nsubj": "sailor", "dobj": "boat"},
            "ok",
        )
        triple = post({"subject": "sailor", "verb": "man-v", "object": "boat"}, "/semcomp")
        assert post(item | {"read_as": event}, "/semcomp")["scw"] == triple["scw"]
    assert post(item | {"read_as": "verb=man patient=*ship"})[0]["lemma"] == "ship"
    assert (
        "Name the target"
        in client.post("/predictors", json=item | {"read_as": "verb=man"}).json()["detail"]
    )


def test_semcomp_scores_the_event_of_the_target_or_says_what_it_leaves_out(post, client):
    frame = "The farmer filled the bucket with {}."
    items = [{"item": 4, "sentence": frame.format(word)} for word in ("water", "music")]
    response = client.post("/semcomp", json=items)
    assert "in%201%20of%201%20items" in response.headers["gek-summary"].replace(" ", "%20")
    assert "read but not scored: prep:with=water" in response.json()[0]["note"]
    marked = [item | {"target": 7} for item in items]
    water, music = post(marked, "/semcomp", model="adaptive")
    typed = {"subject": "farmer", "verb": "fill", "object": "bucket", "instrument": "water"}
    assert (
        water["scw"]
        == post(typed, "/semcomp", model="adaptive", also="instrument")["scw"]
        > music["scw"]
    )
    assert (
        "differ" not in client.post("/semcomp?model=adaptive", json=marked).headers["gek-summary"]
    )
    assert len({row["scw"] for row in post(marked, "/covert-event", model="adaptive")}) == 2


def test_with_no_target_the_main_clause_of_the_last_sentence_is_scored(targets):
    texts = (
        "The dog barked. The author began reading the book.",
        "The man who ate the cake is a doctor.",
    )
    inner, copular = targets(*texts, route="/semcomp")
    assert (inner["event_read"], inner["status"]) == ("head=read nsubj=author dobj=book", "ok")
    assert (copular["status"], copular["scw"]) == ("no_event", None) and "copula" in copular["note"]


def test_an_untrained_corpus_has_the_papers_model(client, load):
    load("untrained", SMALL)
    item = {"sentence": "The author wrote the *book*."}
    assert "gek train" in client.post("/predictors?kb=untrained", json=item).json()["detail"]
    response = client.post("/predictors?kb=untrained&model=paper", json=item)
    assert response.json()[0]["event_fit"] > 0 and "relatedness" in response.headers["gek-notice"]


def test_accents_as_a_mac_may_save_them_change_no_number(starter):
    sentence = "The naïve chef entered the *café*."
    composed, decomposed = (
        gek.predictors(sentence=unicodedata.normalize(form, sentence))[0] for form in ("NFC", "NFD")
    )
    assert composed["length"] == 4 and composed["event_fit"] is not None
    assert composed | {"sentence": ""} == decomposed | {"sentence": ""}
