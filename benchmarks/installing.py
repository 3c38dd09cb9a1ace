"""From a fresh clone to the first answer, and what that leaves on the disk."""

import subprocess
from pathlib import Path

from huggingface_hub import scan_cache_dir

from benchmarks.harness import ROOT, Client, command, duration, report, timed
from gek.lm.sources import DEFAULTS
from gek.stimuli.pipelines import best_pipeline, provide
from tests import service


def _size(folder: Path | str) -> str:
    return f"{int(command('du', '-sk', folder).output.split()[0]) * 1024 / 1e9:.1f} GB"


def first_answer(folder: Path) -> None:
    """It clones the last commit. Packages that uv has fetched before are not fetched again."""
    clone, data = folder / "clone", folder / "own"
    command("git", "clone", "-q", ROOT, clone)
    program, own = clone / ".venv/bin/gek", ("env", f"GEK_DATA_DIR={data}")

    def serve() -> None:
        command("make", "-C", clone, ".venv/run")
        env = {"GEK_DATA_DIR": str(data)}
        with service.serving(env=env, program=program, stderr=subprocess.DEVNULL) as (url, _):
            Client(url).send("/semcomp", {"subject": "pilot", "verb": "land", "object": "plane"})

    try:
        report("a fresh clone until its first triple", duration(timed(serve)))
        report("Postgres, and the starter with its cache", _size(data))
    finally:
        command(*own, program, "db", "stop")
    report("gek and its libraries, with `text`", _size(clone / ".venv"))
    for lang in ("en", "de"):
        report(f"the parser `{best_pipeline(lang)}`", _size(provide(best_pipeline(lang))))
    (path := folder / "sentence.csv").write_text("sentence\nThe pilot landed the *plane*.\n")
    for options in ((), ("--lm", "default")):
        peak = command(program, "predictors", path, *options).peak_gb
        report(f"the memory of `{' '.join(('gek predictors', *options))}`", f"{peak:.1f} GB")
    (model,) = (one for one in scan_cache_dir().repos if DEFAULTS["en"].startswith(one.repo_id))
    report("the default language model", f"{model.size_on_disk / 1e9:.1f} GB")
