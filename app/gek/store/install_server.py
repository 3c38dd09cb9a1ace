"""Installs PostgreSQL and pgvector from conda-forge: `python -m` this module with a prefix.

It is a process of its own because py-rattler can crash as Python exits, after a good install.
"""

import asyncio
import os
import sys

from rattler import VirtualPackage, install, solve

#: A data folder opens only with the major version that made it.
PACKAGES = ["postgresql 18.*", "pgvector >=0.8,<1"]


async def _install(prefix: str) -> None:
    records = await solve(["conda-forge"], PACKAGES, virtual_packages=VirtualPackage.detect())
    await install(records, prefix, show_progress=False)


if __name__ == "__main__":
    os.umask(0o022)  # The server may run as another user.
    try:
        asyncio.run(_install(sys.argv[1]))
    except Exception as error:
        print(" ".join(str(error).split()), file=sys.stderr, flush=True)
        os._exit(1)
    os._exit(0)
