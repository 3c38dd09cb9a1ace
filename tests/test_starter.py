"""Facts about English that the shipped knowledge base must have."""

import itertools

import pytest

from gek.model import vectors
from gek.store.catalogue import SHIPPED


@pytest.fixture
def read(client, starter):
    def read(**item):
        return client.post(
            "/semcomp", json={"subject": "he", "verb": "take", "object": "book"} | item
        ).json()

    return read


def test_a_typical_event_is_cheaper_than_a_rare_one_and_than_a_coercion(read):
    costs = [read(subject="author", verb=verb)["semcomp"] for verb in ("wrote", "read", "began")]
    assert costs == sorted(costs)


def test_real_rivals_are_ambiguous_and_slips_are_not(read):
    assert {read(verb=v)["status"] for v in ("found", "fell", "saw", "lay", "wound")} == {
        "ambiguous"
    }
    assert [read(verb=v)["verb_lemma"] for v in ("felt", "chose", "drank")] == [
        "feel",
        "choose",
        "drink",
    ]
    assert [read(object=o)["object_lemma"] for o in ("men", "species", "data")] == [
        "man",
        "species",
        "data",
    ]


def test_plural_only_nouns_work_as_lemmas(client, starter):
    items = [{"noun": noun, "role": "patient", "verb": "buy"} for noun in ("clothes", "scissors")]
    assert [a["status"] for a in client.post("/thematic-fit?input=lemmas", json=items).json()] == [
        "ok"
    ] * 2


def test_names_and_capitalised_nouns(read):
    statuses = [
        read(subject=subject)["status"] for subject in ("Mary", "Bill", "Baker", "Chef", "Doctor")
    ]
    assert statuses == ["partial", "ambiguous", "ambiguous", "ok", "ok"]


def test_phrases_are_read_by_their_heads(read):
    heads = [read(object=o)["object_lemma"] for o in ("ice cream", "altar-boy", "cup of tea")]
    verbs = [read(verb=v)["verb_lemma"] for v in ("pick up", "was starting", "has written")]
    assert (heads, verbs) == (["cream", "boy", "cup"], ["pick_up", "start", "write"])


def test_the_adaptive_model_lets_the_subject_decide(client, starter):
    items = [
        {"subject": subject, "verb": "carry", "object": noun}
        for subject in ("soldier", "violinist")
        for noun in ("rifle", "violin")
    ]
    scw = [one["scw"] for one in client.post("/semcomp?model=adaptive", json=items).json()]
    assert scw[0] > scw[1] and scw[3] > scw[2]


def test_either_model_sees_that_beginning_a_book_needs_a_covert_event(client, starter):
    items = [
        {"subject": "author", "verb": verb, "object": "book"}
        for verb in ("began", "wrote", "slept")
    ]
    for model in ("paper", "adaptive"):
        answers = client.post(f"/covert-event?model={model}", json=items).json()
        assert [one["coerced"] for one in answers] == [True, False, False]


def test_a_table_large_enough_for_numba_and_threads_equals_its_small_parts(client, starter):
    vectors.compiled_cosines.cache_clear()
    nouns = [one["lexeme"] for one in client.get("/lexemes?pos=n&limit=2501").json()["lexemes"]]
    items = [{"subject": s, "verb": "take", "object": o} for s, o in itertools.pairwise(nouns)]
    *parts, whole = (
        [one["scw"] for one in client.post("/semcomp", json=table).json()]
        for table in (*(items[i : i + 100] for i in range(0, 2500, 100)), items)
    )
    assert whole == [scw for part in parts for scw in part] and whole.count(None) < 200
    assert vectors.compiled_cosines.cache_info().currsize


@pytest.mark.parametrize(
    ("candidates", "status", "winner", "ranked"),
    [
        ("saw, paint", "ambiguous", None, ["paint", "saw"]),
        ("paint, pant-n", "unknown_word", None, ["paint", "pant-n"]),
        ("pick up", "ok", "pick_up", ["pick_up"]),
        ("to paint", "ok", "paint", ["paint"]),
        ("cut eat", "ok", "cut", ["cut", "eat"]),
        ("cut board", "approximated", "cut", ["cut"]),
    ],
)
def test_no_candidate_is_left_out_in_silence(client, starter, candidates, status, winner, ranked):
    item = {"subject": "carpenter", "verb": "finished", "object": "plank", "candidates": candidates}
    answer = client.post("/covert-event", json=item).json()
    assert (answer["status"], answer["covert_event"]) == (status, winner)
    assert [one["verb"] for one in answer["ranking"]] == ranked
    assert (answer["scw"] is None) == (winner is None)


@pytest.mark.parametrize(
    ("typed", "lemma", "note"),
    [
        ("sandwitch", None, "did you mean 'sandwich'"),
        ("airplain", None, "did you mean 'airplane'"),
        ("druglord", "lord", "stands in"),
        ("John Smith", None, "is a name"),
        ("Mr Baker", None, "is a name"),
        ("dr. cook", None, "is a name"),
        ("Officer White", None, "is a name"),
        ("Ice Cream", "cream", "stands in"),
        ("the airplane after the class", "airplane", "stands in"),
        ("the girl near the window", "girl", "stands in"),
        ("the book the author wrote", "book", "stands in"),
        ("the man holding a gun", "man", "stands in"),
        ("black and white photo", "photo", "stands in"),
        ("the man holding guns", None, "no clear head"),
        ("book, student", None, "no clear head"),
    ],
)
def test_only_a_phrases_own_head_stands_in(client, starter, typed, lemma, note):
    item = {"noun": typed, "role": "patient", "verb": "see"}
    answer = client.post("/thematic-fit?model=adaptive", json=item).json()
    assert (answer["noun_lemma"], answer["status"]) == (
        lemma,
        "approximated" if lemma else "unknown_word",
    )
    assert note in answer["note"]


def test_a_cue_may_be_a_verb_phrase_or_a_misspelt_verb(client, starter):
    cues = ("to eat", "pick up", "was eating", "book shelf", "devuor")
    *known, misspelt = (client.get("/events", params={"cue": cue}).json() for cue in cues)
    assert [answer["cues"] for answer in known] == [
        ["eat-v"],
        ["pick_up-v"],
        ["eat-v"],
        ["shelf-n"],
    ]
    assert "did you mean 'devour'" in misspelt["note"]


def test_the_shipped_starter_has_its_own_number_and_hash(library, starter):
    version = library.open(starter).version
    assert (version.kb_hash, version.number) == list(SHIPPED.items())[-1]
