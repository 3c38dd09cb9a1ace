"""Fetches a spaCy pipeline from conda-forge: `python -m` this module with its name and a folder.

It prints the size of the download, and then that of each piece. It is a process of its own
because py-rattler can crash as Python exits.
"""

import asyncio
import os
import sys
from pathlib import Path

from rattler import Client, Gateway
from rattler.package_streaming import download_to_writer, extract


async def _fetch(spec: str, folder: Path) -> None:
    found = await Gateway().query(["conda-forge"], ["noarch"], [spec], recursive=False)
    if not (records := [record for each in found for record in each]):
        raise LookupError(f"conda-forge has no {spec}.")
    record = max(records, key=lambda record: (record.version, record.build_number))
    print(record.size, flush=True)
    with (package := folder / record.file_name).open("wb") as file:

        class Reporting:
            def write(self, data: bytes) -> None:
                print(file.write(data), flush=True)

        await download_to_writer(Client(), record.url, Reporting())
    if extract(package, folder)[0] != record.sha256:
        raise ValueError("The download is damaged.")


if __name__ == "__main__":
    try:
        asyncio.run(_fetch(sys.argv[1], Path(sys.argv[2])))
    except Exception as error:
        print(" ".join(str(error).split()), file=sys.stderr, flush=True)
        os._exit(1)
    os._exit(0)
