"""Empty cells, and a row's independence of its neighbours."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gek.requests.questions import QUESTIONS
from tests.test_norms import WORDS, tagged  # noqa: F401

TRIPLE = {"subject": "author", "verb": "write", "object": "book"}


@pytest.mark.parametrize("field", TRIPLE)
@pytest.mark.parametrize(
    "mark", ["NA", "n/a", "-", " . ", "*", "?", "\u2014", "#N/A", "NaN", "None", "<NA>", "xxx"]
)
def test_a_placeholder_is_an_empty_cell(client, starter, field, mark):
    marked, empty = client.post(
        "/semcomp", json=[TRIPLE | {field: mark}, TRIPLE | {field: ""}]
    ).json()
    assert f"{mark.strip()!r} in `{field}` counts as an empty cell" in marked["note"]
    assert marked | {field: "", "note": None} == empty | {"note": None}


def test_placeholders_in_other_fields(ask):
    item = TRIPLE | {"verb": "began"}
    assert (
        ask("/covert-event", **item, candidates="N/A")["ranking"]
        == ask("/covert-event", **item)["ranking"]
    )
    assert ask("/covert-event", **item, candidates="write, -")["status"] == "thin"
    assert ask("/thematic-fit", noun="book", verb="write", role="NA")["status"] == "unknown_word"
    assert "'-' in `context`" in ask("/comprehend", words="author write", context="-")[1]["note"]


def test_punctuation_and_numbers_are_no_words(client, starter):
    answers = [client.get("/events", params={"cue": cue}).json() for cue in ("-", "--n", "1990")]
    assert [answer["status"] for answer in answers] == ["unknown_word"] * 3


@pytest.mark.parametrize("field", ["verb", "object"])
def test_a_sentence_does_not_fill_another_conditions_empty_cell(client, small, field):
    item = TRIPLE | {"a": TRIPLE[field], "b": "", "sentence": "The author wrote the book."}
    filled, empty = client.post(f"/semcomp?kb={small}&column={field}=a,b", json=[item]).json()
    assert filled["scw"] and (empty["status"], empty["scw"]) == ("unknown_word", None)


@pytest.mark.parametrize("row", [0, 2])
def test_an_overlong_cell_of_a_wide_table_is_named_by_its_line(client, small, row):
    lines = ["chef,cut,cook,soup"] * 3
    lines[row] = f"chef,cut,{'y' * 300},soup"
    table = "\n".join(["subject,a,b,object", *lines])
    refused = client.post(f"/semcomp?kb={small}&column=verb=a,b", content=table)
    assert f"`verb` in line {row + 2}: Too many characters" in refused.json()["detail"]


NOUN = st.sampled_from(
    ["author", "the chef", "book", "onions", "Mary", "he", "bokk", "NA", "", "ice cream"]
)
VERB = st.sampled_from(["wrote", "began", "cut", "found", "pick up", "wirte", "-", ""])
SENTENCE = st.sampled_from(
    ["", "", "The author wrote the book.", "The chef slept.", "The chef cut.", "Oh!"]
)
ROLE = st.sampled_from(["agent", "patient", "instrument", ""])
RATED = st.sampled_from([*WORDS[::9], "nselten", "", "NA"])
EVENT = {"subject": NOUN, "verb": VERB, "object": NOUN, "sentence": SENTENCE}
CELLS = {
    "semcomp": EVENT,
    "covert-event": EVENT
    | {"candidates": st.sampled_from(["", "write, read", "saw, paint", "zzz"])},
    "thematic-fit": {"noun": NOUN, "role": ROLE, "verb": VERB},
    "comprehend": {
        "words": st.sampled_from(["", "", "chef cut onion", "agent=author write bokk"]),
        "sentence": SENTENCE,
        "context": st.sampled_from(["", "location=kitchen", "The author wrote the book."]),
    },
    "predictors": {
        "sentence": SENTENCE,
        "target": st.sampled_from(["", "chef", "book", "3"]),
        "context": st.sampled_from(["", "location=kitchen", "The author wrote the book."]),
    },
    "suggest": {"verb": VERB, "role": ROLE},
    "polarity": {"word": RATED},
    "shift": {"base": RATED, "derived": RATED},
}


@pytest.mark.parametrize("question", [kind.name for kind in QUESTIONS])
@settings(max_examples=20)
@given(data=st.data())
def test_a_row_never_depends_on_its_neighbours(client, starter, tagged, question, data):  # noqa: F811
    rows = data.draw(st.lists(st.fixed_dictionaries(CELLS[question]), min_size=2, max_size=5))
    rows = [row | {"item": n} for n, row in enumerate(rows)]
    params = (
        tagged
        if question in ("polarity", "shift")
        else {"model": data.draw(st.sampled_from(["paper", "adaptive"]))}
    )

    def scored(rows):
        writer = csv.DictWriter(table := io.StringIO(), list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
        response = client.post(
            f"/{question}", params=params | {"format": "json"}, content=table.getvalue()
        )
        assert response.status_code == 200, response.text
        answers = response.json(parse_float=lambda text: float(f"{float(text):.9g}"))
        return [
            {name: value for name, value in one.items() if value is not None} for one in answers
        ]

    assert scored(rows) == [answer for row in rows for answer in scored([row])]


def test_every_unknown_word_gets_its_near_spellings(client, small):
    items = [
        {"noun": f"zz{a}{b}", "role": "patient", "verb": "write"}
        for a in "abcdefghijkl"
        for b in "abcdefghijkl"
    ]
    answers = client.post(
        f"/thematic-fit?kb={small}", json=[*items, items[0] | {"noun": "bokk"}]
    ).json()
    assert "did you mean 'book'" in answers[-1]["note"]


@pytest.mark.parametrize("empty", ["", "NA", None])
def test_an_evaluation_drops_an_item_whose_verb_is_empty(client, starter, empty):
    item = {"subject": "author", "metonymic_verb": "began", "object": "book", "high_verb": "wrote"}
    items = [item | {"low_verb": verb} for verb in ("sold", "read", empty)]
    results = {one["measure"]: one for one in client.post("/evaluate", json=items).json()}
    assert (results["accuracy, theta"]["n"], results["accuracy, theta"]["dropped"]) == (2, 1)


def test_a_placeholder_among_listed_words_fills_no_role(client, starter):
    steps = client.post("/comprehend", json={"words": "agent=NA verb=cut patient=onion"}).json()
    assert (steps[-1]["event"], steps[-1]["status"]) == (
        {"head": "cut", "dobj": "onion"},
        "partial",
    )
