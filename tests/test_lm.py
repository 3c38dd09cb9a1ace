"""What `lm` adds to each question, and what a service lets a request choose."""

import pytest

import gek
from gek.model import plausibility
from tests.conftest import run

TRIPLE = {"subject": "author", "verb": "began", "object": "book"}
ADDED = {
    "surprisal",
    "entropy",
    "punctuation_surprisal",
    "plausibility",
    "lm_plausibility",
    "lm",
    "lm_revision",
}
ITEMS = {
    "semcomp": TRIPLE,
    "thematic_fit": {"noun": "knife", "role": "instrument", "verb": "cut"},
    "covert_event": TRIPLE | {"candidates": ["write", "read"]},
    "comprehend": {"words": "agent=chef verb=cut patient=onion"},
    "predictors": {"sentence": "The chef cut the onion."},
}


@pytest.mark.parametrize("question", ITEMS)
@pytest.mark.parametrize("model", ["paper", "adaptive"])
def test_the_corpus_s_numbers_stay_as_they_are(starter, tiny, question, model):
    plain, annotated = (
        getattr(gek, question)([ITEMS[question]], model=model, **more)
        for more in ({}, {"lm": tiny})
    )
    for before, after in zip(plain, annotated, strict=True):
        assert after.keys() >= ADDED and after["surprisal"] > 0 < after["entropy"]
        assert after["lm"] == "tiny"
        for name in before.keys() - {"note", "ranking"}:
            assert after[name] == before[name]
    assert 0 < annotated[-1]["plausibility"] < 1
    other = getattr(gek, question)([ITEMS[question]], model="adaptive", k=5, lm=tiny)
    assert other[-1]["plausibility"] == pytest.approx(annotated[-1]["plausibility"], rel=1e-4)


def test_marks_context_and_layouts_give_one_surprisal(starter, tiny):
    def at_onion(*rows):
        return next(
            row["surprisal"]
            for row in gek.predictors(list(rows), lm=tiny)
            if "onion" in row["word"]
        )

    text = "She said it. The chef cut the onion."
    assert [
        at_onion({"sentence": "She said it. / The chef / cut the *onion* ."}),
        at_onion(
            {"context": "She said it.", "sentence": "The_chef cut the_onion.", "target": "onion"}
        ),
        at_onion(*({"word": word, "item": 1} for word in text.split())),
        gek.semcomp(sentence=text, target="onion", lm=tiny)["surprisal"],
        gek.comprehend(sentence=text, lm=tiny)[-1]["surprisal"],
    ] == pytest.approx([at_onion({"sentence": text})] * 5, abs=1e-4)
    assert at_onion({"sentence": "The chef cut the onion."}) != pytest.approx(
        at_onion({"sentence": text})
    )


def test_a_region_has_the_sum_of_its_words(starter, tiny):
    words = gek.predictors(sentence="The chef cut the onion.", lm=tiny)
    (region,) = gek.predictors(sentence="The chef cut *the onion*.", lm=tiny)
    assert region["surprisal"] == pytest.approx(
        words[3]["surprisal"] + words[4]["surprisal"], abs=1e-4
    )
    assert region["entropy"] == pytest.approx(words[3]["entropy"], abs=1e-4)


def test_the_language_model_carries_a_word_that_the_corpus_lacks(starter, tiny):
    unknown, phrase, unclear, empty = gek.semcomp(
        [
            {"subject": "zorblax", "verb": "glorped", "object": "book"},
            {"subject": "chef", "verb": "gave up", "object": "the ice cream"},
            {"subject": "chef", "verb": "found", "object": "book"},
            {"subject": "chef", "verb": "cut", "object": ""},
        ],
        lm=tiny,
        explain=True,
    )
    assert (unknown["status"], unknown["plausibility"]) == (
        "unknown_word",
        unknown["lm_plausibility"],
    )
    assert "rests on the language model alone" in unknown["note"]
    assert unknown["lm_text"] == "The zorblax glorped the *book*"
    assert phrase["plausibility"] != phrase["lm_plausibility"]
    parts = phrase["explain"]["plausibility"]
    assert parts["sentences"][0]["text"] == "The chef gave up the *ice cream*"
    assert list(parts["adaptive"]) == ["nsubj given head", "dobj given head", "dobj given nsubj"]
    assert unclear["plausibility"] is empty["plausibility"] is None


def test_each_candidate_has_its_own_plausibility(starter, tiny):
    for noun in ("book", "zorblax"):
        found = gek.covert_event(
            TRIPLE | {"object": noun, "candidates": "wrote, read, glorp"}, lm=tiny
        )
        values = {one["verb"]: one["plausibility"] for one in found["ranking"]}
        assert set(values) == {"write", "read", "glorp"} and len(set(values.values())) == 3
        assert values[found["most_plausible"]] == found["plausibility"] == max(values.values())


def test_no_part_of_an_event_makes_up_for_another():
    assert plausibility.of_event([2, 2], 3, 2) > 0.9
    assert plausibility.of_event([-4, 9], 9, 9) < 0.05 > plausibility.of_event([9, 9], -5, -2)


def test_a_service_offers_only_its_operator_s_models(client, starter, tiny, limit):
    assert (
        "offers no language model"
        in client.post("/semcomp?lm=default", json=TRIPLE).json()["detail"]
    )
    limit("lms", tiny)
    assert client.get("/lms").json() == [{"lm": "tiny"}]
    for params in ({"lm": tiny}, {"lm": "default"}, {"lm": "tiny", "device": "cpu"}):
        for response in (
            client.post("/semcomp", params=params, json=TRIPLE),
            client.post("/evaluate", params=params, json=[TRIPLE | {"rating": 1}]),
            client.get("/cite", params=params),
        ):
            assert response.status_code == 422 and tiny not in response.text
    served = client.post("/covert-event?lm=tiny&format=csv&k=2", json=TRIPLE)
    assert "candidate_plausibility" in served.text and tiny not in served.text
    revision = gek.semcomp(TRIPLE, lm=tiny)["lm_revision"]
    assert revision in served.text and revision in client.get("/cite?lm=tiny").json()["citation"]


def test_evaluate_sets_plausibility_against_both_of_its_parts(starter, tiny):
    items = [
        {"subject": s, "verb": v, "typical_object": a, "atypical_object": b}
        for s, v, a, b in map(
            str.split, ("cat drink milk stone", "pilot fly plane cake", "zorblax eat soup idea")
        )
    ]
    results = {one["model"]: one["n"] for one in gek.evaluate(items, model="adaptive", lm=tiny)}
    assert results == {
        "adaptive": 2,
        "lm": 3,
        "plausibility": 3,
        "plausibility - adaptive": 2,
        "plausibility - lm": 3,
    }


def test_a_command_with_both_models_says_nothing_but_its_summary(starter, tiny):
    done = run("predictors", "-", "--lm", tiny, stdin="sentence\nThe chef cut the *onion*.\n")
    said = [line for line in done.stderr.splitlines() if not line.startswith("Fetching")]
    assert len(said) == 1 and "1 of 1 rows scored" in said[0], done.stderr
