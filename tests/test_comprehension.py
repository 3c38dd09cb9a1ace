"""Word by word, and whole sentences."""

import sys
from itertools import permutations

import pytest

from gek.stimuli.pipelines import provide
from gek_loaders.parse_files import Parsing
from tests.conftest import run
from tests.reference import CORE, is_tied
from tests.test_reference import close, world  # noqa: F401


@pytest.fixture
def comprehend(client, starter):
    def comprehend(params=None, **record):
        response = client.post("/comprehend", params=params, json=record)
        assert response.status_code == 200, response.text
        return response.json()

    return comprehend


@pytest.mark.parametrize("shape", ["nvn", "nnv", "nvvn", "vnnn"])
def test_free_words_get_the_assignment_of_highest_weight(world, shape):  # noqa: F811
    for _ in range(8):
        words = [world.word("verb" if kind == "v" else "noun") for kind in shape]
        steps = world.client.post(f"/comprehend?kb={world.name}&k=4", json={"words": words}).json()
        assert steps[0]["scw"] is None
        for n, step in enumerate(steps[1:], 2):
            events = [
                dict(zip(roles, words, strict=False))
                for roles in permutations(CORE, n)
                if all(
                    (r in ("head", "xcomp")) == (w[0] == "v")
                    for r, w in zip(roles, words, strict=False)
                )
            ]
            weights = [world.model.semcomp(event, 4)["scw"] for event in events]
            weights = [-1 if weight is None else weight for weight in weights]
            best = next(e for e, w in zip(events, weights, strict=True) if is_tied(w, max(weights)))
            assert step["event"] == best
            assert step["scw"] == close(world.model.semcomp(best, 4)["scw"])


def test_active_events_and_expectations_follow_the_counts(world):  # noqa: F811
    model = world.model
    for item in world.items(10, "subject", "verb"):
        words = f"agent={item['subject']} head={item['verb']}"
        step = world.client.post(f"/comprehend?kb={world.name}", json={"words": words}).json()[-1]
        activations = (
            sum(
                count / model.f_word(cue)
                for cue in set(item.values())
                if cue in dict(event).values()
            )
            for event, count in model.events().items()
        )
        strongest = [a for a in sorted(activations, reverse=True)[:3] if a]
        assert [event["activation"] for event in step["active_events"]] == close(strongest)
        for filler in step["expected"]["dobj"]:
            pairs = (("nsubj", item["subject"]), ("head", item["verb"]))
            shares = (
                model.f_event((p, ("dobj", filler["lemma"]))) / max(model.f_word(p[1]), 1)
                for p in pairs
            )
            assert filler["activation"] == close(sum(shares))
        assert set(step["expected"]) == {"dobj", "iobj", "xcomp", "prep:with", "prep:at,in,on"}


def test_the_last_step_of_a_triple_is_its_semcomp(comprehend, client):
    triple = client.post(
        "/semcomp", json={"subject": "chef", "verb": "cook", "object": "meal"}
    ).json()
    for given in (
        {"sentence": "The chef cooked the meal."},
        {"words": "agent=chef head=cook patient=meal"},
    ):
        verb, last = (step for step in comprehend(**given) if step["semcomp"])
        assert [last[name] for name in ("theta", "sigma", "semcomp")] == [
            triple[name] for name in ("theta", "sigma", "semcomp")
        ]
        assert last["delta_semcomp"] == last["semcomp"] - verb["semcomp"]


@pytest.mark.parametrize("roles", ["prefix", "free"])
@pytest.mark.parametrize(
    "sentence",
    [
        "The horse raced past the old barn fell.",
        "Yesterday, the letter was sent by the clerk, who didn't read it.",
        "The author began writing a book in the garden and smiled",
    ],
)
def test_a_step_never_depends_on_a_later_word(comprehend, sentence, roles):
    words = sentence.split()
    whole = [step | {"sentence": None} for step in comprehend({"roles": roles}, sentence=sentence)]
    assert [(step["position"], step["word"]) for step in whole] == list(enumerate(words, 1))
    for n in range(1, len(words)):
        steps = comprehend({"roles": roles}, sentence=" ".join(words[:n]))
        assert [step | {"sentence": None} for step in steps] == whole[:n]


def test_word_order_counts_unless_roles_are_free(comprehend):
    def cost(subject, obj, **params):
        return comprehend(params, sentence=f"The {subject} treated the {obj}.")[-1]["semcomp"]

    assert (
        cost("patient", "doctor")
        > cost("doctor", "patient")
        == cost("patient", "doctor", roles="free")
    )


def test_a_passive_is_a_reanalysis_unless_the_parse_saw_it_coming(comprehend):
    sentence = "The book was written by the author."
    steps = comprehend(sentence=sentence)
    assert [step["role"] for step in steps] == [None, "nsubj", None, "head", None, None, "nsubj"]
    assert [step["word"] for step in steps if step["reanalysis"]] == ["written"]
    parsed = comprehend({"roles": "parse"}, sentence=sentence)
    assert parsed[1]["role"] == "dobj" and not any(step["reanalysis"] for step in parsed)


def test_several_verbs_give_numbered_events(comprehend):
    steps = comprehend(sentence="The boy opened the door and chased the dog.")
    assert [step["event_number"] for step in steps] == [1] * 6 + [2] * 3
    assert steps[-1]["event"] == {"head": "chase", "nsubj": "boy", "dobj": "dog"}


def test_only_a_participant_has_a_score(comprehend):
    steps = comprehend(sentence="The chef / quickly cut the *onion* with a knife .")
    assert [step["word"] for step in steps if step["scw"]] == ["cut", "onion", "knife"]
    assert {step["status"] for step in steps if not step["scw"]} == {"no_event"}
    assert steps[-2]["event"] == steps[-1]["event"] and steps[-1]["position"] == 10


def test_a_context_sentence_is_carried_into_the_next_event(comprehend):
    context = "The mechanic stood in the garage."
    expected = {"head": "check", "nsubj": "mechanic", "dobj": "engine", "prep:in": "garage"}
    assert comprehend(context=context, sentence="He checked the engine.")[-1]["event"] == expected
    assert comprehend(context=context, words="verb=check patient=engine")[-1]["event"] == expected
    assert comprehend(context="What a day!", sentence="Dogs bark.")[-1]["scw"]


def test_a_context_unifies_or_clashes(comprehend):
    context = {"agent": "mechanic", "patient": "engine"}
    step = comprehend(words="agent=mechanic head=check", context=context)[-1]
    assert step["event"] == {"head": "check", "nsubj": "mechanic", "dobj": "engine"}
    assert comprehend(words="check", context=context)[0]["scw"] == step["scw"]
    step = comprehend(words="agent=doctor head=check", context=context)[-1]
    assert step["event"] == {"head": "check", "nsubj": "doctor"} and "clashes" in step["note"]
    assert comprehend(words="agent=boy agent=girl")[-1]["event_number"] == 2


def test_a_sentence_shows_its_event_and_columns_override_it(client, starter):
    def semcomp(**record):
        return client.post("/semcomp", json=record).json()

    read = semcomp(sentence="The book was begun by the author.")
    assert read["event_read"] == "head=begin nsubj=author dobj=book"
    assert read["scw"] == semcomp(subject="author", verb="begin", object="book")["scw"]
    assert semcomp(sentence="The author began the book.", object="meal")["object_lemma"] == "meal"
    assert semcomp(sentence="The author began the book.", Subject="12")["scw"] == read["scw"]
    assert "event_read" not in semcomp(Sentence="3", subject="", verb="read", object="book")
    assert semcomp(sentence="The baby slept.")["status"] == "partial"
    covert = client.post("/covert-event", json={"sentence": "The author began the book."}).json()
    assert (covert["covert_event"], covert["coerced"]) == ("write", True)


def test_without_spacy_the_error_gives_the_install_command(client, small, monkeypatch, limit):
    limit("spacy_pipeline", "xx_core_news_xs")
    detail = client.post(f"/semcomp?kb={small}", json={"sentence": "Dogs bark."}).json()["detail"]
    assert "python -m spacy download xx_core_news_xs" in detail
    monkeypatch.setitem(sys.modules, "spacy", None)
    detail = client.post(f"/semcomp?kb={small}", json={"sentence": "Dogs bark."}).json()["detail"]
    assert 'pip install ".[text]"' in detail


def test_an_interrupted_parse_goes_on_from_its_finished_blocks(database, tmp_path):
    (text := tmp_path / "a.txt").write_text(
        "".join(f"The chef cut {n} pies.\n" for n in range(2600))
    )

    class Watching:
        blocks, stop_at = 0, 5

        def __call__(self, n_bytes):
            self.blocks += 1
            if self.blocks == self.stop_at:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Parsing(output := tmp_path / "out", provide("en_core_web_sm"), 1, advance=Watching()).run(
            [text]
        )
    finished = list((output / ".parts").iterdir())
    assert len(finished) == 5 and not (output / "a.conllu").exists()
    for block in finished:  # A block that was parsed again would lose this mark.
        block.write_text(block.read_text().replace("\tchef\tchef\t", "\tchef\tkept\t"))
    run("parse", text, "-o", output)
    parsed = (output / "a.conllu").read_text()
    assert (parsed.count("\tkept\t"), parsed.count("\tchef\tchef\t")) == (5 * 512, 2600 - 5 * 512)


def test_raw_text_is_parsed_once_and_loads(database, tmp_path):
    (text := tmp_path / "a.txt").write_text(
        "The chef cooked\nthe soup. The dog ate the bone.\n\n" * 600
    )
    output = tmp_path / "parsed"
    run("parse", text, "-o", output)
    written = (output / "a.conllu").stat().st_mtime_ns
    run("parse", text, "-o", output)
    assert [(path.name, path.stat().st_mtime_ns) for path in output.iterdir()] == [
        ("a.conllu", written)
    ]
    assert "1,200  instances" in run("load", output, "--kb", "parsed").stdout
    assert "cook,chef,soup,600" in run("events", "soup", "--size", 3, "--kb", "parsed").stdout
    assert "gek parse" in run("load", text, "--kb", "raw", ok=False).stderr
    text.write_bytes(b"fine\nk\xe4se\n")
    assert "line 2" in run("parse", text, "-o", output, ok=False).stderr
