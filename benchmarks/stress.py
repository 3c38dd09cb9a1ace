"""Faults and load, against a real service on this machine. Every loop is bounded. `make stress`."""

import os
import random
import re
import resource
import signal
import statistics
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import httpx
import psutil
import pytest

from benchmarks.harness import Client
from benchmarks.queries import Words
from gek.store import catalogue
from tests.conftest import GEK, new_data_dir, run
from tests.corpus import SMALL
from tests.random_corpus import random_corpus
from tests.service import serving
from tests.test_norms import tagged  # noqa: F401

ITEMS = [{"subject": f"n{s}", "verb": f"v{v}", "object": "naa"} for s in "bcd" for v in "abc"]


@cache
def corpus(seed, copies=1):
    return "".join(random_corpus(seed, 1000)[0]) * copies


def test_schemathesis_finds_no_server_error(starter, tagged, tmp_path):  # noqa: F811
    with serving() as (url, _):
        checks = ("--checks", "not_a_server_error", "--max-examples", "150", "--seed", "1")
        patience = ("--request-timeout", "60")  # The first sentence waits for the parser to load.
        result = subprocess.run(
            [GEK.with_name("schemathesis"), "run", f"{url}/openapi.json", *checks, *patience],
            cwd=tmp_path,
            timeout=900,
        )
    assert result.returncode == 0


def test_fifty_clients_while_versions_come_and_go(database):
    run("load", "-", "--kb", "live", stdin=corpus(0))
    done, answers = threading.Event(), {}

    def client(url):
        with httpx.Client(base_url=url, timeout=60) as http:
            for n in range(2000):
                if done.wait(0.1):
                    return n
                response = (
                    http.post("/semcomp?kb=live", json=ITEMS)
                    if n % 2
                    else http.get("/events?kb=live&cue=naa")
                )
                assert response.status_code == 200, response.text
                first = response.json()[0] if n % 2 else response.json()
                assert answers.setdefault((first["kb"], n % 2), response.text) == response.text
        return n

    with (
        serving("--workers", 2, env={"GEK_DEFAULT_KB": "live"}) as (url, _),
        ThreadPoolExecutor(50) as pool,
    ):
        clients = [pool.submit(client, url) for _ in range(50)]
        try:
            for number in (1, 2, 3):
                run("load", "-", "--kb", "live", stdin=corpus(number))
                run("kb", "drop", f"live@{number}", "--yes")
        finally:
            done.set()
        print(f"{sum(one.result() for one in clients):,} requests on {len(answers) // 2} versions")
    assert {kb for kb, _ in answers} == {f"live@{number}" for number in (1, 2, 3, 4)}


@pytest.mark.parametrize("victim", ["loader", "postgres"])
def test_kill_9_at_each_stage(database, tmp_path, victim):
    (path := tmp_path / "big.conllu").write_text(corpus(9, 300))
    run("load", "-", "--kb", victim, stdin=corpus(0))
    with serving(env={"GEK_DEFAULT_KB": victim}) as (url, _):
        before = httpx.post(f"{url}/semcomp?kb={victim}@1", json=ITEMS).json()
        for stage in (
            "Reading",
            "Adding up",
            "Weighing vectors",
            "Counting events",
            "Indexing",
        ):
            with subprocess.Popen(
                [GEK, "load", path, "--kb", victim], stderr=subprocess.PIPE, text=True
            ) as loader:
                assert any(line.startswith(stage) for line in loader.stderr)
                os.kill(loader.pid if victim == "loader" else database.server.pid(), signal.SIGKILL)
                assert "Traceback" not in loader.stderr.read()
            assert (
                httpx.post(f"{url}/semcomp?kb={victim}@1", json=ITEMS, timeout=90).json() == before
            )
        whole = run("load", path, "--kb", victim).stdout.split()[3].strip(")")
        for version in catalogue.versions_named(database, victim)[1:]:
            assert version.kb_hash == whole
            assert database.read(f"SELECT count(*) FROM {version.schema}.events") == [
                (version.sizes["events"],)
            ]
            assert httpx.get(f"{url}/events?kb={version}&cue=naa").json()["events"]
    schemas = database.read("SELECT nspname FROM pg_namespace WHERE nspname LIKE 'gek_v%%'")
    assert len(schemas) == len(catalogue.list_versions(database))
    assert not (database.settings.data_dir / "work" / victim).exists()
    assert not orphaned_files(database)


def orphaned_files(database):
    """The files with data that belong to no table."""
    with database.connect() as connection:
        connection.execute("CHECKPOINT")
    known = {
        Path(p).name
        for (p,) in database.read("SELECT pg_relation_filepath(oid) FROM pg_class")
        if p
    }
    ((oid,),) = database.read(
        "SELECT oid::int8 FROM pg_database WHERE datname = current_database()"
    )
    files = (database.server.data / "base" / str(oid)).glob("[0-9]*")
    return [
        file
        for file in files
        if file.name.split("_")[0].split(".")[0] not in known and file.stat().st_size
    ]


@pytest.mark.skipif(os.geteuid() != 0, reason="mounting a small disk needs root")
def test_a_full_disk(database, tmp_path):
    folder, path = new_data_dir(), tmp_path / "big.conllu"
    path.write_text(
        "".join(re.sub(r"\tn(aa|.)(?=\t)", rf"\tn{seed}\g<1>", corpus(seed)) for seed in range(60))
    )
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=500m", "gek", folder], check=True)
    env = {"GEK_DATA_DIR": str(folder), "GEK_DEFAULT_KB": "a"}
    try:
        run("load", "-", "--kb", "a", "--min-word-count", 1, stdin=SMALL, env=env)
        with serving(env=env) as (url, _):
            before = httpx.get(f"{url}/events?cue=book").json()
            for room in (0, 1, 8):
                (folder / "filler").unlink(missing_ok=True)
                (folder / "filler").write_bytes(
                    bytes(psutil.disk_usage(folder).free - (room << 20))
                )
                assert (
                    "is full"
                    in run("load", path, "--kb", "a", env=env, ok=False).stderr.splitlines()[-1]
                )
                assert not (folder / "work" / "a").exists()
                assert httpx.get(f"{url}/events?cue=book").json() == before
            (folder / "filler").unlink()
            run("load", path, "--kb", "a", env=env)
            assert httpx.get(f"{url}/events?kb=a&cue=n1b").json()["kb"] == "a@2"
    finally:
        run("db", "stop", env=env)
        subprocess.run(["umount", folder], check=True)
        folder.rmdir()


def test_two_loads_of_one_name_from_two_machines(database, tmp_path):
    def load_from(seed):
        env = {"GEK_DATABASE_URL": database.server.url(), "GEK_DATA_DIR": str(tmp_path / str(seed))}
        return run("load", "-", "--kb", "both", stdin=corpus(seed), env=env).stdout.split()[1]

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(load_from, (1, 2))) == ["both@1", "both@2"]


def test_requests_past_a_limit_are_refused_quickly_in_little_memory(starter):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (3 << 30, 3 << 30))

    triple = '{"subject":"a","verb":"b","object":"%s"}'
    bodies = {
        "max_body_bytes": ("/semcomp", bytes(65 << 20)),
        "max_rows": ("/semcomp", b"verb,object\n" + b"a,b\n" * 15_000_000),
        "max_cells": ("/semcomp", b"verb,object" + b",x" * 9000 + b"\n" + b"a,b\n" * 400_000),
        "max_json_depth": (
            "/semcomp",
            b'{"verb":"a","object":"b","x":' + b"[" * 900 + b"]" * 900 + b"}",
        ),
        "max_word_length": ("/semcomp", (triple % ("x" * 60_000_000)).encode()),
        "max_candidates": (
            "/covert-event",
            b'{"verb":"a","object":"b","candidates":["a"' + b',"a"' * 9_000_000 + b"]}",
        ),
        "max_sentence_words": ("/comprehend", b'{"sentence":"' + b"a " * 1_000_000 + b'"}'),
        "max_parsed_words": ("/predictors", b'{"sentence":"' + b"a " * 20_000_000 + b'"}'),
        "max_k": ("/semcomp?k=999999999", (triple % "c").encode()),
    }
    with serving(preexec_fn=cap) as (url, _):
        for name, (path, body) in [
            *bodies.items(),
            ("max_rows", ("/semcomp", b"[{}" + b",{}" * 20_000_000 + b"]")),
        ]:
            response = httpx.post(url + path, content=body, timeout=10)
            print(f"{name}: refused in {response.elapsed.total_seconds():.2f} s")
            assert f"GEK_{name.upper()}" in response.json()["detail"]


def test_a_large_batch_does_not_stall_single_requests(starter):
    with serving() as (url, _), ThreadPoolExecutor(1) as pool:
        words = Words(client := Client(url))
        body = "subject,verb,object\n" + "\n".join(
            ",".join(t.values()) for t in words.triples(400_000)
        )
        batch, times = pool.submit(Client(url).send, "/semcomp", body.encode()), []
        while not batch.done() and len(times) < 5000:
            times.append(client.send("/semcomp", words.triples(1)[0])[0])
            time.sleep(0.02)
        median, longest = statistics.median(times) * 1000, max(times) * 1000
        print(
            f"beside a batch of {batch.result()[0]:.0f} s: median {median:.0f} ms, longest {longest:.0f} ms"
        )
    assert len(times) > 20


def test_memory_through_100_000_varied_requests(starter):
    def ask(url, seed):
        words, rng = Words(client := Client(url), seed), random.Random(seed)
        for triple in words.triples(5000):
            word = next(w for w in (triple["object"], "book") if w.isascii())
            fit = {"noun": word + rng.choice(["", f"x{rng.random()}"]), "verb": triple["verb"]}
            client.send(*rng.choices([
                (f"/semcomp?k={rng.randint(1, 50)}", triple),
                ("/semcomp?model=adaptive", triple),
                ("/thematic-fit", fit | {"role": rng.choice(["agent", "location", "prep:for"])}),
                (f"/events?cue={word}&offset={rng.randint(0, 99)}", None),
                ("/covert-event", triple),
                (f"/neighbours?space=dense&word={word}", None),
            ], [8, 3, 2, 4, 1, 1])[0])  # fmt: skip

    with serving("--workers", 2) as (url, process), ThreadPoolExecutor(4) as pool:
        sizes = []
        for start in range(0, 20, 4):
            list(pool.map(ask, [url] * 4, range(start, start + 4)))
            workers = psutil.Process(process.pid).children(recursive=True)
            sizes.append(sum(worker.memory_full_info().pss for worker in workers) >> 20)
    print(f"MB after each 20,000 requests: {sizes}")
    assert sizes[-1] < 1.2 * sizes[1]
