"""A real `gek serve` on a free port of this machine."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.request import urlopen

GEK = Path(sys.executable).with_name("gek")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(*options, env=None, program=GEK, **popen):
    """Yields the service's URL and its process."""
    port = free_port()
    url, deadline = f"http://127.0.0.1:{port}", time.monotonic() + 300
    command = [program, "serve", "--port", str(port), *map(str, options)]
    with subprocess.Popen(command, env=os.environ | (env or {}), **popen) as process:
        try:
            while True:
                try:
                    urlopen(f"{url}/health").close()
                    break
                except OSError:
                    assert process.poll() is None and time.monotonic() < deadline
                    time.sleep(0.02)
            yield url, process
        finally:
            process.terminate()
