"""Counting on a Dask cluster of separate processes."""

import os
import signal

from distributed import LocalCluster

from gek.progress import Progress
from tests.conftest import run
from tests.random_corpus import random_corpus


def test_a_cluster_that_loses_a_worker_gives_the_same_hash(load):
    text = "".join(random_corpus(5, 600)[0])
    expected = load("alone", text, window=3).kb_hash
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with LocalCluster(**options) as local:
        chunks, victim = [], local.workers[0].pid

        class Killing(Progress):
            def advance(self, n_bytes):
                chunks.append(n_bytes)
                if len(chunks) == 15:
                    os.kill(victim, signal.SIGKILL)

        job = {"scheduler": local.scheduler_address, "chunk_bytes": 3000, "progress": Killing()}
        assert load("shared", text, **job, window=3).kb_hash == expected
        assert len(chunks) > 25
        arguments = ("--scheduler", local.scheduler_address, "--window", 3, "--min-word-count", 1)
        assert expected in run("load", "-", "--kb", "shared", *arguments, stdin=text).stdout
