"""A real `gek serve` on a free port of this machine."""

import os
import socket
import subprocess
import time
from contextlib import contextmanager

import httpx

from tests.conftest import GEK


@contextmanager
def serving(*options, env=None, program=GEK, **popen):
    """Yields the service's URL and its process."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    url, deadline = f"http://127.0.0.1:{port}", time.monotonic() + 300
    command = [program, "serve", "--port", str(port), *map(str, options)]
    with subprocess.Popen(command, env=os.environ | (env or {}), **popen) as process:
        try:
            while True:
                try:
                    httpx.get(f"{url}/health")
                    break
                except httpx.TransportError:
                    assert process.poll() is None and time.monotonic() < deadline
                    time.sleep(0.1)
            yield url, process
        finally:
            process.terminate()
