"""From a fresh clone to the first answer, and what that leaves on the disk."""

import os
import subprocess
from pathlib import Path

from huggingface_hub import scan_cache_dir

from benchmarks.harness import ROOT, Client, command, duration, report, size_gb, timed
from gek.lm.sources import DEFAULTS
from gek.stimuli.pipelines import best_pipeline, provide
from tests import service


def first_answer(folder: Path) -> None:
    """It clones the last commit. Packages that uv has fetched before are not fetched again."""
    clone, data = folder / "clone", folder / "own"
    command("git", "clone", "-q", ROOT, clone)
    program, own = clone / ".venv/bin/gek", {"GEK_DATA_DIR": str(data)}

    def serve() -> None:
        command("make", "-C", clone, ".venv/run")
        with service.serving(env=own, program=program, stderr=subprocess.DEVNULL) as (url, _):
            Client(url).send("/semcomp", {"subject": "pilot", "verb": "land", "object": "plane"})

    try:
        report("a fresh clone until its first triple", duration(timed(serve)))
        report("Postgres, and the starter with its cache", f"{size_gb(data):.1f} GB")
    finally:
        subprocess.run(
            [program, "db", "stop"], env=os.environ | own, stdout=subprocess.DEVNULL, check=True
        )
    report("gek and its libraries, with `text`", f"{size_gb(clone / '.venv'):.1f} GB")
    (libraries,) = clone.glob(".venv/lib/*/site-packages")
    cuda = (libraries / name for name in ("nvidia", "triton"))
    report("of those, the libraries that torch needs for CUDA", f"{size_gb(*cuda):.1f} GB")
    for name in map(best_pipeline, ("en", "de")):
        report(f"the parser `{name}`", f"{size_gb(provide(name)):.1f} GB")
    (path := folder / "sentence.csv").write_text("sentence\nThe pilot landed the *plane*.\n")
    for options in ((), ("--lm", "default")):
        peak = command(program, "predictors", path, *options).peak_gb
        report(f"the memory of `{' '.join(('gek predictors', *options))}`", f"{peak:.1f} GB")
    (model,) = (one for one in scan_cache_dir().repos if DEFAULTS["en"].startswith(one.repo_id))
    report("the default language model", f"{model.size_on_disk / 1e9:.1f} GB")
