"""Comparing words, cues with roles, neighbours, and SQL."""

import re

import pytest

from tests.conftest import ROOT, run
from tests.corpus import SMALL


def test_two_verbs_side_by_side(client, starter):
    rows = client.get("/compare?first=ate&second=drink&limit=8").json()["compare"]
    objects = {row["lemma"]: row for row in rows if row["role"] == "dobj"}
    assert [objects[noun]["typical_of"] for noun in ("meat", "wine", "soup")] == [
        "eat",
        "drink",
        "both",
    ]
    fillers = client.get("/fillers?word=drink").json()["fillers"]
    wine = next(one for one in fillers if one["lemma"] == "wine")
    assert (objects["wine"]["count_second"], objects["wine"]["lmi_second"]) == (
        wine["count"],
        wine["lmi"],
    )
    assert objects["wine"]["log_ratio"] < 0 < objects["meat"]["log_ratio"]
    assert {row["role"] for row in rows} >= {"nsubj", "dobj", "prep:with"}


def test_two_nouns_side_by_side(client, starter):
    answer = client.get("/compare?first=book&second=song&role=patient").json()
    typical = {row["lemma"]: row["typical_of"] for row in answer["compare"]}
    assert (answer["first"], typical["read"], typical["sing"], typical["write"]) == (
        "book-n",
        "book",
        "song",
        "both",
    )
    assert client.get("/compare?first=book&second=snog-n").json()["status"] == "unknown_word"
    assert "different" in client.get("/compare?first=book&second=books").json()["detail"]


def test_each_cue_counts_only_in_its_own_role(client, small):
    def activations(*cues):
        found = client.get("/events", params={"kb": small, "cue": cues, "limit": 99}).json()
        return {tuple(e["participants"].items()): e["activation"] for e in found["events"]}

    both = activations("agent:student", "patient:book")
    student, book = activations("agent:student"), activations("patient:book")
    assert both == pytest.approx({e: student.get(e, 0) + book.get(e, 0) for e in student | book})
    assert activations("patient:student", "patient:book") == book
    assert list(activations("agent:dog")) == [
        e for e in activations("dog") if ("nsubj", "dog") in e
    ]
    assert activations("prep:under:book") == {}


@pytest.mark.parametrize("space", ["syntactic", "dense", "scene"])
def test_neighbours_are_usable_by_default(client, starter, space):
    near = client.get(f"/neighbours?word=doctor&space={space}&limit=10").json()["neighbours"]
    assert "physician" in [one["lemma"] for one in near[:3]]
    assert min(one["freq"] for one in near) >= 45


def test_the_manuals_queries_run(database, client, starter):
    blocks = re.findall(r"```sql\n(.*?)```", (ROOT / "docs/sql.md").read_text(), re.DOTALL)
    with database.connect() as connection:
        connection.execute("SET statement_timeout = '60s'")
        _, frequent, verbs, events, near = (
            cursor.fetchall() if (cursor := connection.execute(sql)).description else None
            for sql in blocks
        )
    assert [row[0] for row in frequent] == [
        one["lemma"] for one in client.get("/lexemes?pos=v&limit=5").json()["lexemes"]
    ]
    ours = client.get("/events?cue=prep:with:knife&limit=5").json()["events"]
    assert verbs == [(event["count"], event["participants"]) for event in ours]
    assert events[0][1].items() > {"head": "write", "dobj": "book"}.items()
    ours = client.get("/neighbours?word=doctor&space=dense&limit=10").json()["neighbours"]
    assert near == [(one["lemma"], pytest.approx(one["cosine"], abs=1e-5)) for one in ours]


@pytest.mark.parametrize("name", ["viewed", "é" * 40])
def test_views_come_and_go_with_their_version(database, load, name):
    version = load(name, SMALL)
    assert f'"{version.views}"' in run("kb", "show", name).stdout
    assert database.read(f'SELECT count(*) FROM "{version.views}".events') == [
        (version.sizes["events"],)
    ]
    run("kb", "drop", name, "--yes")
    assert not database.read("SELECT FROM pg_namespace WHERE nspname = %s", [version.views])
