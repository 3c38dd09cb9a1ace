"""What users type, and the lexeme that it means."""

import pytest

from tests.corpus import conllu


def lemmas(answer):
    return [answer[f"{field}_lemma"] for field in ("subject", "verb", "object")]


@pytest.mark.parametrize(
    "typed",
    [
        ("author", "write", "book"),
        ("The author", "wrote", "the books"),
        (" AUTHOR ", "Writing", "a\u00a0book."),
        ("author-n", "write-v", "book-n"),
        ("an author", "to write", "Book"),
    ],
)
def test_forms_articles_and_case(ask, typed):
    answer = ask("/semcomp", **dict(zip(("subject", "verb", "object"), typed, strict=True)))
    assert lemmas(answer) == ["author", "write", "book"]
    assert (answer["subject_freq"], answer["verb_freq"], answer["object_freq"]) == (9, 10, 11)


def test_sigma_is_the_sum_of_nine_activations(ask):
    # f(author) = 11, f(write) = 12 and f(book) = 11; the two that `begin` heads count too.
    svo, sv, vo, so = 8, 9, 8, 8
    expected = (svo + sv + so) / 11 + (svo + sv + vo) / 12 + (svo + vo + so) / 11
    assert ask("/semcomp", subject="author", verb="write", object="book")["sigma"] == pytest.approx(
        expected
    )


def test_a_word_in_two_roles_is_one_cue(ask):
    # Every sub-event was seen once, and so was each word.
    assert ask("/semcomp", subject="dog", verb="chase", object="dog")["sigma"] == 2 + 2 + 2 + 1


def test_a_form_that_is_also_a_verb_is_ambiguous_until_settled(ask):
    item = {"subject": "student", "verb": "found", "object": "letter"}
    answer = ask("/semcomp", **item)
    assert (answer["status"], answer["scw"]) == ("ambiguous", None)
    assert "find-v" in answer["note"] and "found-v" in answer["note"]
    assert ask("/semcomp", {"input": "forms"}, **item)["verb_lemma"] == "find"
    assert ask("/semcomp", {"input": "lemmas"}, **item)["verb_lemma"] == "found"


@pytest.mark.parametrize("subject", ["he", "She", "Mary", "", None])
def test_without_a_noun_for_subject_the_event_is_partial(ask, subject):
    answer = ask("/semcomp", subject=subject, verb="write", object="book")
    assert (answer["status"], answer["n_factors"], answer["theta_sv"]) == ("partial", 1, None)
    assert answer["sigma"] == pytest.approx(8 / 12 + 8 / 11)


def test_a_name_that_is_also_a_noun_is_ambiguous(ask):
    statuses = [
        ask("/semcomp", subject="he", verb="pay", object=o)["status"] for o in ("Bill", "the Bill")
    ]
    assert statuses[0] == "ambiguous" != statuses[1]


@pytest.mark.parametrize(
    ("verb", "noun", "heads"),
    [
        ("eat", "ice cream", ("eat", "cream")),
        ("eat", "onion-soup", ("eat", "soup")),
        ("eat", "the soup of cream", ("eat", "soup")),
        ("eat up", "soup", ("eat", "soup")),
    ],
)
def test_a_phrase_is_scored_by_its_head(ask, verb, noun, heads):
    answer = ask("/thematic-fit", noun=noun, role="patient", verb=verb)
    assert (answer["verb_lemma"], answer["noun_lemma"], answer["status"]) == (
        *heads,
        "approximated",
    )


@pytest.mark.parametrize("word", ["bokk", "boook", "she", "write-v", "\x00", "'; DROP TABLE x", ""])
def test_an_unknown_word_has_no_number(ask, word):
    answer = ask("/thematic-fit", noun=word, role="patient", verb="write")
    assert (answer["status"], answer["fit"], answer["noun_lemma"]) == ("unknown_word", None, None)
    assert ("did you mean 'book'" in answer["note"]) == word.startswith("bo")


def test_an_empty_slot_is_named(ask):
    answer = ask("/thematic-fit", noun="pen", role="instrument", verb="eat")
    assert (answer["status"], answer["fit"]) == ("no_evidence", None)
    assert answer["note"] == "the prep:with slot of 'eat' has no filler"


def test_a_cue_of_two_classes_names_the_other(client, small):
    def events(**params):
        return client.get("/events", params={"kb": small, "cue": "cook"} | params).json()

    assert (events()["cues"], "cook-v" in events()["note"]) == (["cook-n"], True)
    assert (events(pos="v")["cues"], events(pos="v")["events"][0]["activation"]) == (["cook-v"], 1)
    assert (events(cue="zzz")["status"], events(cue="zzz")["events"]) == ("unknown_word", [])


def test_a_german_form_that_the_lemmatiser_missed_finds_its_infinitive(load, client):
    def sentence(form, lemma):
        return conllu(
            f"Firma/NN {form}={lemma}/VVFIN Vertrag/NN ab/PTKVZ", "2:sb 0:root 2:oa 2:svp"
        )

    load(
        "separable",
        sentence("schloss", "schloss") * 3
        + sentence("schlossen", "schlossen")
        + sentence("schließt", "schließen"),
    )
    items = [
        {"noun": "Vertrag", "role": "patient", "verb": v}
        for v in ("schloss ab", "schlossen ab", "abschloss", "schließt ab")
    ]
    answers = client.post("/thematic-fit?kb=separable", json=items).json()
    assert [answer["verb_lemma"] for answer in answers] == ["abschließen"] * 4


def test_every_form_of_the_starter_is_found_whatever_page_it_is_on(library, starter):
    kb = library.open("starter")
    query = f"SELECT form, sum(count) FROM {kb.schema}.forms WHERE form < 'ac' OR form > 'zw' GROUP BY 1"
    rows = kb.database.read(query)
    assert len(rows) > 1000
    assert all(sum(one.tokens for one in kb.lexicon.analyses(form)) == n for form, n in rows)
    assert kb.lexicon.analyses("\U0010ffff") == kb.lexicon.analyses("aardvarkx") == []
