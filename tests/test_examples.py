"""The sentences behind a count."""

import re
import zipfile

import pytest

from tests.conftest import run
from tests.corpus import SMALL, clause, conllu
from tests.random_corpus import random_corpus


@pytest.fixture
def examples(client):
    def examples(kb, *participants, **more):
        return client.get("/examples", params={"kb": kb, "with": participants} | more).json()

    return examples


def test_a_sentence_comes_with_its_marks_file_and_line(load, examples):
    words = "The/DT doctors=doctor/NNS gave=give/VBD up/RP X/NN -/HYPH rays=ray/NNS in/IN May/NN"
    parse = "2:det 3:nsubj 0:root 3:compound:prt 7:compound 7:punct 3:obj 9:case 3:obl"
    with_range = conllu(words, parse).replace("3\tgave", "3-4\tgaveup" + "\t_" * 8 + "\n3\tgave")
    load("marks", SMALL, clause("dog", "bark") + "# text = The doctors\n" + with_range)
    found = examples("marks", "verb:gave up", "patient:X-rays", "location:may-n")
    assert (found["event"], found["total"]) == ("head=give_up dobj=x-ray prep:at,in,on=may", 1)
    assert found["examples"] == [
        {
            "marked": "The doctors [head gave] up [dobj X-rays] in [prep:at,in,on May]",
            "sentence": "The doctors gave up X-rays in May",
            "file": "1.conllu",
            "line": 5,
        }
    ]


def test_every_event_has_as_many_sentences_as_its_count(load, client, examples):
    sentences, _, _ = random_corpus(3)
    third = len(sentences) // 3
    parts = ["".join(sentences[:third]), "".join(sentences[third:])]
    load("in-one", *parts, min_word_count=3)
    load("pieces", parts[0], chunk_bytes=300, workers=1, min_word_count=3)
    load("pieces", "", parts[1], add=True, chunk_bytes=777, min_word_count=3)
    events = client.get("/events?kb=in-one&cue=va&limit=5000").json()["events"]
    assert len(events) > 500 and events[0]["count"] > 20
    for event in [*events[:10], *events[10::40]]:
        asked = [f"{role}:{word}" for role, word in event["participants"].items()]
        found = examples("in-one", *asked)
        # A count leaves out the last prepositions of an instance of more than six lexemes.
        assert found["total"] == event["count"] or (
            "prep:" in str(asked) and found["total"] > event["count"]
        )
        assert len(found["examples"]) == min(20, found["total"])
        assert found["examples"] == examples("pieces", *asked)["examples"]
        for one in found["examples"]:
            assert dict(re.findall(r"\[(\S+) (\S+)\]", one["marked"])) == event["participants"]
            lines = parts[int(one["file"][0])].splitlines()[one["line"] - 1 :]
            assert [line.split("\t")[1] for line in lines[: lines.index("")]] == one[
                "sentence"
            ].split()
    first, second = (examples("in-one", "head:va", limit=5, offset=n)["examples"] for n in (0, 5))
    assert first + second == examples("in-one", "head:va", limit=10)["examples"]


def test_unseen_and_unknown_participants(small, examples):
    unseen = examples(small, "head:eat", "dobj:book")
    assert (unseen["status"], unseen["total"], unseen["examples"]) == ("ok", 0, [])
    assert examples(small, "head:eat", "iobj:book")["total"] == 0
    assert examples(small, "head:eat", "dobj:bokk")["status"] == "unknown_word"
    assert "ROLE:WORD" in examples(small, "book")["detail"]
    assert "overlap" in examples(small, "dobj:book", "patient:soup")["detail"]


def test_text_leaves_only_when_asked(load, examples, tmp_path):
    version = load("licensed", SMALL)
    assert load("textless", SMALL, examples=False).kb_hash == version.kb_hash
    assert "without its sentences" in examples("textless", "head:eat")["detail"]
    for name, flags in (("counts", []), ("text", ["--examples"])):
        run("export", "licensed", "-o", tmp_path / name, *flags)
        assert version.kb_hash in run("import", tmp_path / name, "--kb", name).stdout
    assert "passages.parquet" not in zipfile.ZipFile(tmp_path / "counts").namelist()
    assert "without its sentences" in examples("counts", "head:eat")["detail"]
    assert examples("text", "head:eat")["examples"] == examples("licensed", "head:eat")["examples"]
    load("counts", clause("cat", "eat", "fish"), add=True)
    partly = examples("counts", "head:eat")
    assert (partly["total"], partly["note"]) == (1, "1 of the 2 files have no sentences here")


def test_training_and_a_backup_keep_the_sentences(fresh_url, tmp_path):
    env = {"GEK_DATABASE_URL": fresh_url, "GEK_DATA_DIR": str(tmp_path)}
    run("load", "-", "--kb", "a", "--min-word-count", 1, stdin=SMALL, env=env)
    run("train", "--kb", "a", env=env)
    run("db", "backup", tmp_path / "all", env=env)
    run("db", "restore", tmp_path / "all", "--yes", env=env)
    found = run("examples", "--kb", "a@2", "--with", "dobj:cream", env=env).stdout
    assert found.count("eat cook [dobj cream]") == 2


def test_the_starter_says_how_to_get_examples(starter, examples):
    assert "ships counts, but no text" in examples(starter, "head:eat")["detail"]
