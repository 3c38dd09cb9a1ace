"""Loading corpus files as a new version."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from gek.build.job import Job
from gek.errors import GekError, UnavailableError
from gek.requests.corpora import CorpusFiles, Load
from gek.requests.parameters import flag
from gek.store import catalogue
from gek.store.catalogue import Version
from gek_loaders.annotation import Annotation, Overrides
from gek_loaders.build import build_snapshot, check_file, dictionary_for
from gek_loaders.cluster import connect
from gek_loaders.errors import CorpusError
from gek_loaders.files import find_files, total_size
from gek_loaders.manifest import RULES, Options
from gek_loaders.parts import CHUNK_BYTES, Counting, usable_cores

_BYTES_PER_WORKER = 350 << 20


def overrides(asked: CorpusFiles) -> Overrides:
    names = tuple(re.split(r"\s*,\s*|\s+", asked.columns.strip())) if asked.columns else ()
    return Overrides(asked.format, names, asked.scheme, asked.lang, asked.encoding)


def load(job: Job, asked: Load, chunk_bytes: int = CHUNK_BYTES) -> Version:
    (paths, passed_over), given, progress = find_files(asked.files), overrides(asked), job.progress
    told: set[str] = set()

    def recognised(name: str, annotation: Annotation) -> None:
        if (text := annotation.describe()) not in told:
            told.add(text)
            progress.note(f"{name}: {text}")

    cores = max(1, min(usable_cores(), job.memory // _BYTES_PER_WORKER))
    workers = connect(asked.scheduler) if asked.scheduler else nullcontext((None, cores))
    with job.workspace() as folder, _parts(folder) as parts, workers as (cluster, threads):
        base = catalogue.find_version(job.database, job.name) if asked.add else None
        options = _options(asked, base)
        progress.stage("Reading", total_size(paths))
        files = Counting(
            parts,
            options,
            given,
            asked.skip_bad,
            asked.examples,
            asked.workers or threads,
            chunk_bytes,
            cluster,
            progress.advance,
            recognised,
            options.lang if base else None,
        ).run(paths)
        for file in files:
            check_file(file, given, options)
        if resumed := sum(file.tally.seen["resumed"] for file in files):
            progress.note(
                f"Resumed: {resumed:,} tokens were counted by an earlier, interrupted load."
            )
        if passed_over:
            names = ", ".join(path.name for path in passed_over[:5])
            progress.note(
                f"Passed over {len(passed_over):,} files not named as corpora are: {names}"
            )
        if base and (base.is_trained or base.manifest["imported"]):
            progress.note(f"The dense vectors of {base} are not carried over: they fit its counts.")
        progress.stage("Adding up")
        earlier = job.unpack(base, folder / "base") if base else None
        snapshot = build_snapshot(files, options, folder, job.memory, earlier, asked.credit)
        return job.publish(snapshot, base)


@contextmanager
def _parts(scratch: Path) -> Iterator[Path]:
    """The folder of counted parts, which stays if the same load could still succeed."""
    parts = scratch.with_name("parts")
    try:
        yield parts
    except (GekError, CorpusError) as error:
        if not isinstance(error, UnavailableError) or "is full" in str(error):
            shutil.rmtree(parts, ignore_errors=True)
        raise
    shutil.rmtree(parts, ignore_errors=True)


def _options(asked: Load, base: Version | None) -> Options:
    """Those that the user named. The rest are defaults, or those of the version added to."""
    chosen = {name: value for name in vars(Options()) if (value := getattr(asked, name, None))}
    for name, value in chosen.items():
        if base and value != base.options[name]:
            raise GekError(
                f"{base} was loaded with `{flag(name)} {base.options[name]}`, not {value}. Leave "
                f"`{flag(name)}` out, or load all the files anew without `--add`."
            )
    options = Options(**(base.options if base else chosen | {"rules": RULES}))
    if base and (options.rules, base.manifest["dictionary"]) != (RULES, dictionary_for(options)):
        raise GekError(
            f"{base} was counted under other rules, or with another dictionary, than this gek's, and "
            "such counts are never mixed. Load all its files again with the new ones, without `--add`."
        )
    return options
