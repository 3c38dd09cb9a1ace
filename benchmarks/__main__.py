"""`python -m benchmarks [PART...]` prints one table. It uses a data folder of its own."""

import multiprocessing
import os
import pkgutil
import shutil
import sys
import tempfile
from pathlib import Path

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Users' commands start from bytecode.
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # As gek sets it; the baselines are faster so, too.

from benchmarks.harness import gek

USUAL = {
    "load": "loading:whole_load",
    "formats": "loading:formats",
    "requests": "queries:single_requests",
    "first": "features:first_sentence",
    "batch": "queries:batch",
    "sheets": "queries:sheets",
    "frames": "queries:frames",
    "features": "features:every_feature",
    "text": "features:text",
    "german": "features:german",
    "page": "features:page",
}
PARTS = USUAL | {
    "install": "installing:first_answer",
    "intervals": "intervals:calibration",
    "norms": "norms:agreement",
    "train": "loading:training",
    "lemmas": "lemmas:lemmas",
    "sharpness": "sharpness:sharpness",
    "stimuli": "stimuli:stimuli",
    "scale": "scale:scale",
    "plausibility": "plausibility:weights",
    "long": "surprisal:long_text",
    "suggest": "suggesting:sets",
    "surprisal": "surprisal:beside_minicons",
}


def _run(part: str, folder: Path) -> None:
    pkgutil.resolve_name(f"benchmarks.{PARTS[part]}")(folder)


if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"No part {unknown.pop()}. Choose from: {', '.join(PARTS)}.")
folder = Path(tempfile.mkdtemp(prefix="gek-bench-", dir="/tmp"))
for name in [name for name in os.environ if name.startswith("GEK_")]:
    del os.environ[name]
os.environ["GEK_DATA_DIR"] = str(folder)
try:
    gek("db", "start")
    print("| work | measured | against | target |\n|---|---|---|---|", flush=True)
    for part in sys.argv[1:] or USUAL:
        # Each has a process of its own, as a command's peak memory starts from its parent's.
        process = multiprocessing.get_context("fork").Process(target=_run, args=(part, folder))
        process.start()
        process.join()
        if process.exitcode:
            sys.exit(f"The part {part} failed.")
finally:
    gek("db", "stop")
    shutil.rmtree(folder)
