"""Running gek as users do, and reporting each figure beside its target."""

import http.client
import json
import os
import statistics
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from tests import service
from tests.service import GEK

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"


def report(
    work: str, measured: str, against: str = "", target: str = "", met: bool | None = None
) -> None:
    verdict = "" if met is None else " (met)" if met else " (MISSED)"
    print(f"| {work} | {measured} | {against} | {target}{verdict} |", flush=True)


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 1 else f"{seconds:.3g} s"


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def size_gb(*folders: Path | str) -> float:
    return sum(path.lstat().st_size for one in folders for path in Path(one).rglob("*")) / 1e9


class Run(NamedTuple):
    seconds: float
    peak_gb: float
    output: str

    def number(self, name: str) -> int:
        """A size from the summary of a load."""
        (line,) = (line for line in self.output.splitlines() if line.endswith(f"  {name}"))
        return int(line.split()[0].replace(",", ""))


def command(*arguments: object) -> Run:
    """Runs a command to its end, and measures its own process."""
    started = time.perf_counter()
    with subprocess.Popen(
        list(map(str, arguments)), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
    assert status == 0, output[-2000:]
    return Run(time.perf_counter() - started, usage.ru_maxrss / 1e6, output)


def gek(*arguments: object) -> Run:
    return command(GEK, *arguments)


def median_seconds(*arguments: object, runs: int = 5) -> float:
    return statistics.median(command(*arguments).seconds for _ in range(runs))


class Client:
    """One kept-alive connection, with as little work as possible on the client's side."""

    def __init__(self, url: str) -> None:
        self.url = url
        self._connection = http.client.HTTPConnection(url.removeprefix("http://"), timeout=600)

    def send(self, path: str, body: Any = None) -> tuple[float, bytes]:
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        if self._connection.sock and time.monotonic() - self._last_used > 2:
            self._connection.close()  # The service is about to.
        started = time.perf_counter()
        self._connection.request("GET" if data is None else "POST", path, data)
        response = self._connection.getresponse()
        answer = response.read()
        seconds = time.perf_counter() - started
        self._last_used: float = time.monotonic()
        assert response.status == 200, answer[:500]
        return seconds, answer

    def json(self, path: str, body: Any = None) -> Any:
        return json.loads(self.send(path, body)[1])

    def beside_health(self, requests: Iterable[tuple[str, Any]]) -> tuple[float, float]:
        """The median time of the requests, and of a /health sent before each."""
        pairs = [(self.send("/health")[0], self.send(*request)[0]) for request in requests]
        health, asked = map(statistics.median, zip(*pairs, strict=True))
        return asked, health


@contextmanager
def serving(kb: str, *options: str) -> Iterator[tuple[Client, float]]:
    """A new service, and the seconds until it first answered /health."""
    started, environment = time.perf_counter(), {"GEK_DEFAULT_KB": kb}
    with service.serving(*options, env=environment, stderr=subprocess.DEVNULL) as (url, _):
        yield Client(url), time.perf_counter() - started
