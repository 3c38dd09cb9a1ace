"""Questions over HTTP and the CLI. No triple is sent twice, and gek keeps no answers."""

import json
import random
import statistics
import sys
import time
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.baselines import SciPyScorer
from benchmarks.harness import (
    GEK,
    Client,
    command,
    duration,
    gek,
    median_seconds,
    report,
    serving,
    timed,
)
from benchmarks.interfaces import in_python, in_r
from gek.model import composition
from gek.requests.participants import TRIPLE
from gek.scorers.composition import Composition
from gek.scorers.paper import PaperScorer
from gek.settings import settings
from gek.stimuli.words import WordReader, lexemes_of
from gek.store.database import Database
from gek.store.knowledge import KnowledgeBase
from gek.store.library import Library
from gek.tables.table import Table
from gek.tables.write import write_table

Triple = dict[str, str]
KB = "starter"
_PANDAS = (sys.executable, "-c", "import pandas")


class Words:
    """Draws evenly from the 5,000 commonest nouns and the 2,000 commonest verbs."""

    def __init__(self, client: Client, seed: int = 0) -> None:
        self.random = random.Random(seed)
        self.nouns, self.verbs = (
            [one["lemma"] for one in client.json(f"/lexemes?pos={pos}&limit={n}")["lexemes"]]
            for pos, n in (("n", 5000), ("v", 2000))
        )
        self._sent: set[tuple[str, ...]] = set()

    def triples(self, n: int) -> list[Triple]:
        found: list[Triple] = []
        while len(found) < n:
            triple = tuple(map(self.random.choice, (self.nouns, self.verbs, self.nouns)))
            if triple not in self._sent:
                self._sent.add(triple)
                found.append(dict(zip(("subject", "verb", "object"), triple, strict=True)))
        return found

    def unasked(self, n: int) -> list[Triple]:
        """Triples that share no word with each other."""
        nouns, verbs = self.random.sample(self.nouns, 2 * n), self.random.sample(self.verbs, n)
        return [
            {"subject": s, "verb": v, "object": o}
            for s, v, o in zip(nouns, verbs, nouns[n:], strict=False)
        ]


def single_requests(folder: Path) -> None:
    if "\nstarter@" not in gek("kb", "list").output:
        with serving(KB) as (_, startup):
            report("first `gek serve`, which publishes the starter", duration(startup))
    with serving(KB) as (client, startup):
        first, _ = client.send("/semcomp", {"subject": "pilot", "verb": "land", "object": "plane"})
        report("`gek serve` until it answers", duration(startup))
        report("the first `/semcomp` after a start", duration(first))
        words = Words(client)
        for route, bound in (("/semcomp", 5), ("/covert-event", 25)):
            seconds, health = client.beside_health((route, t) for t in words.unasked(500))
            against = f"{seconds / health:.1f}x `/health` ({duration(health)})"
            report(
                f"one `{route}`, new words",
                duration(seconds),
                against,
                f"{bound}x",
                seconds <= bound * health,
            )
        listed = client.json("/lexemes?limit=100000")["lexemes"]
        commonest = max(listed, key=lambda one: one["instances"])["lexeme"]
        rare = [
            one["lexeme"]
            for one in listed
            if 10 <= one["instances"] <= 20 and one["lemma"].isascii() and one["lemma"].isalpha()
        ]
        times = [
            [client.send(f"/events?cue={cue}")[0] for cue in (commonest, one)] for one in rare[:300]
        ]
        common, uncommon = map(statistics.median, zip(*times, strict=True))
        against = f"{common / uncommon:.1f}x a cue of 10 to 20 instances"
        report(
            f"`/events` for `{commonest}`", duration(common), against, "2x", common <= 2 * uncommon
        )


def _scoring(kb: KnowledgeBase, triples: list[Triple]) -> np.ndarray:
    """From words to costs, as the baseline goes: with no request to read and no answer to write."""
    reader, roles = WordReader(kb, "lemmas"), sorted(TRIPLE.items(), key=lambda one: one[1].rank)
    columns = [reader.column([one[name] for one in triples], role.pos) for name, role in roles]
    lexemes = np.column_stack(list(map(lexemes_of, columns)))
    events = Composition(PaperScorer(kb, 20), [r for _, r in roles], lexemes[lexemes.min(1) >= 0])
    return composition.semcomp(events.scw)


def batch(folder: Path) -> None:
    gek("kb", "show", KB)
    baseline, times = SciPyScorer(kb := Library(Database(settings())).open(KB)), defaultdict(list)
    with serving(KB) as (client, _):
        words, answers = Words(client, 1), []
        batches = [words.triples(10_000) for _ in range(5)]
        for triples in batches:
            seconds, answer = client.send("/semcomp?input=lemmas", triples)
            times["request"].append(seconds)
            answers.append(answer)
        times["adaptive"] = [client.send("/semcomp?model=adaptive", one)[0] for one in batches]
    times["scoring"] = [timed(partial(_scoring, kb, triples)) for triples in batches]
    for triples, answer in zip(batches, answers, strict=True):
        started, expected = time.perf_counter(), baseline.scores(triples)
        times["SciPy"].append(time.perf_counter() - started)
        times["keeping"].append(timed(partial(baseline.scores, triples, True)))
        for record, cost in zip(json.loads(answer), expected, strict=True):
            if record["status"] in ("ok", "thin"):
                np.testing.assert_allclose(record["semcomp"], cost, rtol=1e-6)
    median = {name: statistics.median(each) for name, each in times.items()}
    slow, keeping = median["SciPy"], median["keeping"]
    for work, seconds, target in (
        ("10,000 new triples in one request", median["request"], 30),
        ("their scoring alone", median["scoring"], 30),
        ("the first request after a start, whose words are all new", times["request"][0], 0),
    ):
        against = (
            f"{slow / seconds:.1f}x as fast as SciPy ({duration(slow)}); "
            f"{keeping / seconds:.1f}x if it keeps its prototypes ({duration(keeping)})"
        )
        verdict = (f"{target}x", slow >= target * seconds) if target else ()
        report(work, duration(seconds), against, *verdict)
    ratio = median["adaptive"] / median["request"]
    against = f"{ratio:.1f}x `paper`"
    report("a request with `adaptive`", duration(median["adaptive"]), against, "2x", ratio <= 2)


def frames(folder: Path) -> None:
    """Each is timed in a new process, from its first call, and again once it is warm."""
    with serving(KB) as (client, _):
        (path := folder / "frame.csv").write_bytes(
            write_table(Table.of(Words(client, 3).triples(100_000)), "csv")
        )
        cli = median_seconds(GEK, "semcomp", path, "-o", folder / "scored.csv", runs=3)
        for name, read, gek_ in (
            ("pandas", "import pandas; f = pandas.read_csv(path)", "gek"),
            ("Polars", "import polars; f = polars.read_csv(path)", "gek"),
            (
                "pandas, `gek.connect`",
                "import pandas; f = pandas.read_csv(path)",
                f"gek.connect('{client.url}')",
            ),
        ):
            code = f"import gek, timeit; path = '{path}'; {read}\n"
            code += f"call = lambda: {gek_}.semcomp(f)\n"
            code += "both = timeit.repeat(call, 'import gc; gc.enable()', repeat=2, number=1)\n"
            code += f"g = {gek_}; one = timeit.timeit(lambda: g.semcomp(f[:1]), number=100) / 100\n"
            code += "print(*both, one)"
            first, warm, one = in_python(code)
            measured = f"{duration(first)}; warm {duration(warm)}; one row {duration(one)}"
            report(
                f"100,000 rows, {name}",
                measured,
                f"the CLI takes {duration(cli)}",
                "1x",
                first <= cli,
            )
        for name, connection in (
            ("the command", "NULL"),
            ("a service", f"gek_connect('{client.url}')"),
        ):
            code = f"""f <- read.csv('{path}'); options(gek.connection = {connection})
            cat(seconds(gek_semcomp(f)), seconds(gek_semcomp(f[1:200, ])))"""
            large, small = in_r(folder, code)
            report(f"100,000 rows; 200 rows, R and {name}", f"{duration(large)}; {duration(small)}")
    bare, ours = (median_seconds(sys.executable, "-c", code) for code in ("pass", "import gek"))
    report("`import gek`", duration(ours - bare), "beyond Python's own start")


def sheets(folder: Path) -> None:
    with serving(KB) as (client, _):
        words, large = Words(client, 2), {}
        for n_rows, format in ((200, "csv"), (200, "xlsx"), (100_000, "csv"), (100_000, "xlsx")):
            data = write_table(Table.of(words.triples(n_rows)), format)
            (path := folder / f"sheet.{format}").write_bytes(data)
            arguments = (GEK, "semcomp", path, "-o", folder / f"scored.{format}")
            work = f"{n_rows:,} rows, {format} in and out"
            if n_rows == 200:
                both = [(command(*arguments), command(*_PANDAS)) for _ in range(11)]
                seconds, pandas = (
                    statistics.median(r.seconds for r in c) for c in zip(*both, strict=True)
                )
                against = f"{seconds / pandas:.1f}x importing pandas ({duration(pandas)})"
                report(f"{work}, CLI", duration(seconds), against, "1.3x", seconds <= 1.3 * pandas)
                report(f"{work}, HTTP", duration(client.send("/semcomp", data)[0]))
                continue
            for way, seconds in (
                ("CLI", median_seconds(*arguments, runs=3)),
                ("HTTP", statistics.median(client.send("/semcomp", data)[0] for _ in range(3))),
            ):
                ratio = seconds / large.setdefault(way, seconds)
                against = (f"{ratio:.1f}x CSV", "2x", ratio <= 2) if format == "xlsx" else ()
                report(f"{work}, {way}", duration(seconds), *against)
    typer = median_seconds(sys.executable, "-c", "import typer")
    seconds = median_seconds(GEK, "--help")
    against = f"{seconds / typer:.1f}x importing Typer"
    report("`gek --help`", duration(seconds), against, "3x", seconds <= 3 * typer)
