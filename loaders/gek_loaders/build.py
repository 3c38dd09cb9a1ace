"""From counted files to a snapshot, refusing a corpus that would give a hollow one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from gek_loaders.annotation import Overrides, check_labels
from gek_loaders.errors import CorpusError
from gek_loaders.manifest import Manifest, Options, Source
from gek_loaders.parts import CountedFile
from gek_loaders.snapshot import COUNTS, Snapshot, content_hash, spilling_database, sum_counts
from gek_loaders.words import NO_LEMMA

#: A file of this many tokens with no verb has tags that gek does not know.
_SURELY_HAS_A_VERB = 500


def check_file(file: CountedFile, given: Overrides, options: Options) -> None:
    """Refuses a file that was read without error but would add next to nothing."""
    seen, skipped = file.tally.seen, file.tally.skipped
    if file.annotation.layout.head is None and not options.window:
        raise CorpusError(
            f"{file.name} is tagged but has no heads, and events need a dependency parse. "
            "Name its head column with `--columns`, or pass `--window 5` for a window space alone."
        )
    if given.scheme is None:
        check_labels(file.name, file.tally.unknown_labels, seen["tokens"], file.annotation)
    if 2 * skipped[NO_LEMMA] > seen["tokens"]:
        raise CorpusError(
            f"{file.name}: {skipped[NO_LEMMA]:,} of {seen['tokens']:,} tokens have no lemma. "
            "Events are counted by lemma: run a lemmatiser, or name the column with `--columns`."
        )
    if seen["tokens"] >= _SURELY_HAS_A_VERB and not seen["verbs"]:
        raise CorpusError(
            f"{file.name}: no token is tagged as a verb. gek reads UPOS, Penn, TreeTagger and "
            "STTS tags; if they are in another column, name it with `--columns`."
        )


def build_snapshot(
    files: Sequence[CountedFile],
    options: Options,
    folder: Path,
    memory: int,
    base: Snapshot | None = None,
    credit: str = "",
) -> Snapshot:
    """Adds up the files' parts, and the counts of `base` if there is one."""
    earlier = base.manifest if base else Manifest("", options, ())
    skipped = Counter(earlier.skipped)
    distinct: dict[str, CountedFile] = {}
    for file in files:
        skipped += file.tally.skipped
        for label, count in file.tally.unknown_labels.items():
            skipped[f"tokens with the unknown label {label!r}"] += count
        if twin := next((one for one in earlier.sources if one.sha256 == file.sha256), None):
            raise CorpusError(
                f"{file.name} is already in this knowledge base, as {twin.name}. Leave it out."
            )
        if not file.tally.seen["tokens"]:
            skipped["files with no sentence"] += 1
        elif distinct.setdefault(file.sha256, file) is not file:
            skipped["files with the same text as another"] += 1
    if not distinct:
        why = "; ".join(f"{count:,} {reason}" for reason, count in skipped.items())
        raise CorpusError(f"{files[0].name}: no sentence to count, so no events ({why}).")
    options = replace(options, lang=_one_language(list(distinct.values()), base))

    folder.mkdir(parents=True, exist_ok=True)
    digests = {}
    with spilling_database(folder, memory) as database:
        for table in COUNTS:
            parts = [p.with_suffix(f".{table}.parquet") for f in distinct.values() for p in f.parts]
            parts += [base.path(table)] if base else []
            if parts := [part for part in parts if part.exists()]:
                digests[table] = sum_counts(database, table, parts, folder / f"{table}.parquet")
    sources = (*earlier.sources, *map(_source, distinct.values()))
    credits = dict.fromkeys(text for text in (earlier.credit, credit) if text)
    kb_hash = content_hash(options, digests)
    return Snapshot(folder, Manifest(kb_hash, options, sources, dict(skipped), "\n".join(credits)))


def _one_language(files: Sequence[CountedFile], base: Snapshot | None) -> str:
    examples = {file.annotation.lang: file.name for file in files}
    if base:
        examples[base.manifest.options.lang] = "the knowledge base"
    if len(examples) > 1:
        found = ", and ".join(f"{name} is in {lang!r}" for lang, name in examples.items())
        raise CorpusError(f"{found}. Load each language on its own, or pass `--lang`.")
    return next(iter(examples))


def _source(file: CountedFile) -> Source:
    layout = file.annotation.layout
    scheme = None if layout.head is None else file.annotation.scheme_name
    return Source(Path(file.name).name, file.sha256, file.tally.seen["tokens"], layout.name, scheme)
