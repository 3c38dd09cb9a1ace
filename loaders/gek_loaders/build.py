"""From counted files to a snapshot, refusing a corpus that would give a hollow one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from gek_loaders.annotation import Overrides, check_labels
from gek_loaders.errors import CorpusError
from gek_loaders.examples import merge_parts
from gek_loaders.languages import LANGUAGES
from gek_loaders.lemmas import parsed_lemma, repair
from gek_loaders.manifest import Manifest, Options, Source
from gek_loaders.parts import CountedFile
from gek_loaders.snapshot import (
    COUNTS,
    SCHEMAS,
    Snapshot,
    content_hash,
    spilling_database,
    sum_counts,
    write_table,
)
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
    numbered = enumerate(distinct.values(), len(earlier.sources))
    all_parts = [(number, part) for number, file in numbered for part in file.parts]
    with spilling_database(folder, memory) as database, ThreadPoolExecutor(2) as beside:
        merged = beside.submit(merge_parts, all_parts, base.folder if base else None, folder)
        for table in COUNTS:
            parts = [part.with_suffix(f".{table}.parquet") for _, part in all_parts]
            parts += [base.path(table)] if base else []
            if parts := [part for part in parts if part.exists()]:
                digests[table] = sum_counts(database, table, parts, folder / f"{table}.parquet")
            if table == "forms":
                repaired = beside.submit(_repairs, folder / "forms.parquet", options)
        rows, n_repaired = repaired.result()
        if rows.num_rows:
            path, schema = folder / "repairs.parquet", SCHEMAS["repairs"]
            digests["repairs"] = write_table(path, schema, iter(rows.to_batches()))
        merged.result()
    credits = dict.fromkeys(text for text in (earlier.credit, credit) if text)
    manifest = Manifest(
        content_hash(options, digests),
        options,
        (*earlier.sources, *map(_source, distinct.values())),
        dict(skipped),
        n_repaired,
        dictionary_for(options),
        "\n".join(credits),
    )
    return Snapshot(folder, manifest)


def dictionary_for(options: Options) -> str:
    """The dictionary that a load repairs lemmas with, if it does."""
    is_used = options.lang in LANGUAGES and not options.keep_lemmas
    return f"simplemma {version('simplemma')}" if is_used else ""


def _repairs(forms: Path, options: Options) -> tuple[pa.Table, int]:
    """The table of repairs, and how many tokens get another lemma than their parser's."""
    tables, n_tokens = [SCHEMAS["repairs"].empty_table()], 0
    for word_class in ("noun", "verb") if dictionary_for(options) else ():
        rows = partial(_forms_of, forms, word_class)
        lemmas = repair(word_class, options.lang, rows)
        keys = sorted(lemmas)
        columns = [[word_class] * len(keys), keys, list(map(lemmas.get, keys))]
        tables.append(pa.table(columns, schema=SCHEMAS["repairs"]))
        n_tokens += sum(n for key, _, n in rows() if lemmas.get(key, key) != parsed_lemma(key))
    return pa.concat_tables(tables).combine_chunks(), n_tokens


def _forms_of(forms: Path, word_class: str) -> Iterator[tuple[str, str, int]]:
    """Each key with each of its forms and their tokens. A large corpus has millions."""
    for batch in pq.ParquetFile(forms).iter_batches():
        own = batch.filter(pc.equal(batch["word_class"], word_class))
        yield from zip(*(own[name].to_pylist() for name in ("lemma", "form", "count")), strict=True)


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
