"""Installs the spaCy pipelines that the tests use, from conda-forge into this environment."""

import asyncio
import os
import shutil
import sysconfig
import tempfile

from rattler import Client, Gateway
from rattler.package_streaming import download_and_extract

PIPELINES = ["spacy-model-en_core_web_sm 3.8.*", "spacy-model-de_core_news_sm 3.8.*"]


async def install():
    for spec in PIPELINES:
        found = await Gateway().query(["conda-forge"], ["noarch"], [spec], recursive=False)
        record = max((record for records in found for record in records), key=lambda r: r.version)
        with tempfile.TemporaryDirectory() as folder:
            await download_and_extract(Client(), record.url, folder, record.sha256)
            shutil.copytree(
                f"{folder}/site-packages", sysconfig.get_path("purelib"), dirs_exist_ok=True
            )


if __name__ == "__main__":
    asyncio.run(install())
    os._exit(0)  # py-rattler can crash as Python exits.
