"""Half a billion tokens, against a tenth of them. It needs 25 GB of disk and a quarter of an hour."""

import math
from pathlib import Path

from benchmarks.harness import Run, duration, gek, report, serving, size_gb
from benchmarks.loading import unpacked_corpus
from benchmarks.queries import Words
from benchmarks.synthetic import write_corpus


def _growth(small: Run, large: Run) -> str:
    """The exponents of Heaps' law: a size grows as the tokens to this power."""
    tokens = math.log(large.number("tokens") / small.number("tokens"))
    powers = (
        math.log(large.number(size) / small.number(size)) / tokens for size in ("events", "lexemes")
    )
    return "events {:.2f}, lexemes {:.2f}".format(*powers)


def _latencies(kb: str) -> dict[str, float]:
    with serving(kb) as (client, _):
        words = Words(client)
        requests = {
            route: [(route, t) for t in words.unasked(400)]
            for route in ("/semcomp", "/covert-event")
        }
        requests["/events"] = [
            (f"/events?cue={word}-n", None) for word in words.nouns[:400] if word.isascii()
        ]
        times = {route: client.beside_health(each)[0] for route, each in requests.items()}
        return times | {"10,000 triples": client.send("/semcomp", words.triples(10_000))[0]}


def scale(folder: Path) -> None:
    sources = sorted(unpacked_corpus(folder).iterdir())
    real = _growth(
        gek("load", *sources[::7], "--kb", "part"), gek("load", *sources, "--kb", "real")
    )
    files = [path for path, _ in write_corpus(sources, folder / "synthetic", copies=11)]
    tenth = gek("load", *files[: len(sources)], files[len(sources)], files[-1], "--kb", "tenth")
    stored = (folder / "database/base", folder / "cache")
    before, whole = size_gb(*stored), gek("load", *files, "--kb", "whole")
    report("growth of the synthetic corpus", _growth(tenth, whole), f"real text: {real}")
    ratio, work = (
        whole.seconds / tenth.seconds,
        f"whole load, {whole.number('tokens') / 1e6:.0f}M tokens",
    )
    against = (
        f"{ratio:.1f}x that of {tenth.number('tokens') / 1e6:.0f}M ({duration(tenth.seconds)})"
    )
    report(work, duration(whole.seconds), against, "11x", ratio <= 11)
    report("its peak memory", f"{whole.peak_gb:.1f} GB", "", "4 GB", whole.peak_gb <= 4)
    report(
        "its database and cache",
        f"{size_gb(*stored) - before:.1f} GB, {whole.number('events') / 1e6:.0f}M events",
    )
    small, large = _latencies("tenth"), _latencies("whole")
    for name, seconds in large.items():
        against = f"{seconds / small[name]:.1f}x on the tenth"
        report(f"{name} on it", duration(seconds), against, "2x", seconds <= 2 * small[name])
