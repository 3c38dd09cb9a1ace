"""One question through each interface: HTTP, the command, Python and R."""

import statistics
import sys
from functools import cache
from pathlib import Path
from typing import Any

from benchmarks.harness import GEK, ROOT, Client, command, duration, gek, median_seconds, report
from gek.tables.table import Table
from gek.tables.write import write_table

#: So many small questions are asked, each of other words.
_FEW = 20


def in_python(code: str) -> list[float]:
    """The numbers that a new process prints last."""
    return _numbers(sys.executable, "-c", code)


def in_r(folder: Path, code: str) -> list[float]:
    (script := folder / "script.R").write_text(
        f"library(gek, lib.loc = '{_r_library(folder)}'); options(gek.command = '{GEK}')\n"
        "seconds <- function(work) system.time(suppressMessages(work), gcFirst = FALSE)[[3]]\n"
        + code
    )
    return _numbers("Rscript", script)


@cache
def _r_library(folder: Path) -> Path:
    command("R", "CMD", "INSTALL", "-l", folder, ROOT / "clients/r")
    return folder


def _numbers(*arguments: object) -> list[float]:
    return list(map(float, command(*arguments).output.splitlines()[-1].split()))


def _spelt(options: dict[str, str]) -> tuple[str, list[str], str]:
    """As a query, as flags, and as keywords of Python or R."""
    return (
        "&".join(f"{name}={value}" for name, value in options.items()),
        [f"--{name.replace('_', '-')}={value}" for name, value in options.items()],
        "".join(f", {name}='{value}'" for name, value in options.items()),
    )


def question(
    client: Client, folder: Path, route: str, rows: list[dict[str, Any]], **options: str
) -> None:
    """Python has a new process, and asks for single rows first. R asks the service."""
    (query, flags, keywords), name = _spelt(options), route.replace("-", "_")
    target, path, first = f"/{route}?{query}", folder / "table.csv", folder / "row.csv"
    path.write_bytes(data := write_table(Table.of(rows), "csv"))
    first.write_bytes(write_table(Table.of(rows[:1]), "csv"))
    times = {
        "HTTP": (
            statistics.median(client.send(target, row)[0] for row in rows[:_FEW]),
            client.send(target, data)[0],
        ),
        "CLI": (
            median_seconds(GEK, route, first, *flags, runs=3),
            gek(route, path, *flags, "-o", folder / "out.csv").seconds,
        ),
        "pandas": in_python(
            f"import gc, gek, pandas, statistics, timeit; f = pandas.read_csv('{path}')\n"
            f"ask = lambda f: timeit.timeit(lambda: gek.{name}(f{keywords}), gc.enable, number=1)\n"
            f"print(statistics.median(ask(f[n : n + 1]) for n in range({_FEW})), ask(f))"
        ),
        "R": in_r(
            folder,
            f"f <- read.csv('{path}'); options(gek.connection = gek_connect('{client.url}'))\n"
            f"ask <- function(f) seconds(gek_{name}(f{keywords}))\n"
            f"cat(median(sapply(1:{_FEW}, function(n) ask(f[n, , drop = FALSE]))), ask(f))",
        ),
    }
    label = f"`{route}?{query}`" + ", sentences" * ("sentence" in rows[0])
    measured = (f"{way} {'; '.join(map(duration, both))}" for way, both in times.items())
    report(f"{label}: 1 row; {len(rows):,} rows", ". ".join(measured))


def look_up(
    client: Client, folder: Path, route: str, field: str, words: list[str], **options: str
) -> None:
    query, flags, keywords = _spelt(options)
    (python,) = in_python(
        f"import gek, statistics, timeit\n"
        f"ask = lambda word: timeit.timeit(lambda: gek.{route}(word{keywords}), number=1)\n"
        f"print(statistics.median(map(ask, {words})))"
    )
    (r,) = in_r(
        folder,
        f"options(gek.connection = gek_connect('{client.url}'))\n"
        f"cat(median(sapply(c{tuple(words)}, function(word) seconds(gek_{route}(word{keywords})))))",
    )
    times = {
        "HTTP": statistics.median(client.send(f"/{route}?{field}={w}&{query}")[0] for w in words),
        "CLI": median_seconds(GEK, route, words[0], *flags, runs=3),
        "Python": python,
        "R": r,
    }
    report(f"`{route}?{query}`", ". ".join(f"{way} {duration(s)}" for way, s in times.items()))
