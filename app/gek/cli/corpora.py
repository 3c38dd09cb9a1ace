"""Commands that read corpora."""

import re
import time
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gek.cli import terminal
from gek.errors import GekError

if TYPE_CHECKING:
    from gek.store.catalogue import Version
    from gek_loaders.parts import CountedFile
    from gek_loaders.reading import Overrides, Reading

app = typer.Typer()

Paths = Annotated[list[Path], typer.Argument(help="Files and folders; - for standard input.")]
NewName = Annotated[str, typer.Option("--kb", help="The knowledge base to make a new version of.")]
Memory = Annotated[
    str, typer.Option(help="The memory budget, such as 2GB. The rest spills to disk.")
]
Format = Annotated[str | None, typer.Option(help="conllu, conllx, conll2009 or vertical.")]
Columns = Annotated[
    str | None, typer.Option(help="The columns in order, such as form,lemma,pos,id,head,label.")
]
Scheme = Annotated[str | None, typer.Option(help="ud, ud1, spacy, stanford, conll2008 or tiger.")]
Lang = Annotated[str | None, typer.Option(help="en, de, or another language's code.")]
Encoding = Annotated[str, typer.Option(help="The encoding of the files.")]
DirectOnly = Annotated[
    bool, typer.Option("--direct-only", help="Do not share subjects, as the paper.")
]
Workers = Annotated[
    int | None, typer.Option(min=1, help="Jobs at once.", show_default="every core")
]
DEFAULT_MEMORY = "3GB"


def memory_bytes(text: str) -> int:
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?([MGT])(?:i?B)?", text.strip(), re.IGNORECASE)
    size = float(match[1]) * 1024 ** (2 + "MGT".index(match[2].upper())) if match else 0
    if size < 1 << 30:
        raise GekError(f"--memory {text}: give a size of 1GB or more, such as 4GB.")
    return int(size)


def overrides(
    format: str | None, columns: str | None, scheme: str | None, lang: str | None, encoding: str
) -> "Overrides":
    from gek_loaders.reading import Overrides

    if lang is not None and not re.fullmatch(r"[a-zA-Z]{2}", lang):
        raise GekError(f"--lang {lang}: give a code of two letters, such as en or de.")
    names = tuple(re.split(r"\s*,\s*|\s+", columns.strip())) if columns else ()
    format, scheme, lang = (text and text.lower() for text in (format, scheme, lang))
    return Overrides(format, names, scheme, lang, encoding)


@app.command()
def load(
    paths: Paths,
    kb: NewName,
    add: Annotated[
        bool, typer.Option("--add", help="Add the files to the newest version.")
    ] = False,
    direct_only: DirectOnly = False,
    min_word_count: Annotated[
        int | None, typer.Option(min=1, help="The tokens that a lexeme needs.", show_default="5")
    ] = None,
    min_event_count: Annotated[
        int | None, typer.Option(min=1, help="Treat rarer events as unseen.", show_default="1")
    ] = None,
    window: Annotated[
        int | None, typer.Option(min=1, max=50, help="Also count contexts so many words each side.")
    ] = None,
    skip_bad: Annotated[bool, typer.Option("--skip-bad", help="Drop malformed sentences.")] = False,
    format: Format = None,
    columns: Columns = None,
    scheme: Scheme = None,
    lang: Lang = None,
    encoding: Encoding = "utf-8",
    credit: Annotated[str, typer.Option(help="Who made the corpus, and its licence.")] = "",
    memory: Memory = DEFAULT_MEMORY,
    workers: Workers = None,
    scheduler: Annotated[str | None, typer.Option(help="Count on this Dask cluster.")] = None,
) -> None:
    """Count parsed corpora into a new version of a knowledge base."""
    from gek.build.loading import Load
    from gek_loaders.files import find_files

    started = time.monotonic()
    given = overrides(format, columns, scheme, lang, encoding)
    chosen = {
        "lang": given.lang,
        "direct_only": direct_only,
        "min_word_count": min_word_count,
        "min_event_count": min_event_count,
        "window": window,
    }
    files, passed_over = find_files(paths)
    told: set[str] = set()

    def recognised(name: str, reading: "Reading") -> None:
        if (text := reading.describe()) not in told:
            told.add(text)
            terminal.say(f"{name}: {text}")

    if scheduler:
        from gek_loaders.cluster import connect
    with (
        connect(scheduler) if scheduler else nullcontext((None, None)) as (cluster, threads),
        terminal.progress(total_size(files)) as (stage, advance),
    ):
        version, counted = Load(
            terminal.open_database(),
            kb,
            memory_bytes(memory),
            stage,
            chosen={name: value for name, value in chosen.items() if value},
            given=given,
            add=add,
            skip_bad=skip_bad,
            credit=credit,
            workers=workers or threads,
            cluster=cluster,
            advance=advance,
            recognised=recognised,
        ).run(files)
    _report_reading(counted, passed_over)
    report_version(version, started)


@app.command()
def parse(
    texts: Annotated[list[Path], typer.Argument(help="Text files, and folders of .txt files.")],
    output: Annotated[Path, typer.Option("-o", "--output", help="The folder for the CoNLL-U.")],
    lang: Annotated[str, typer.Option(help="Picks spaCy's small pipeline for it.")] = "en",
    pipeline: Annotated[
        str | None, typer.Option("--pipeline", "--model", help="Any installed spaCy pipeline.")
    ] = None,
    by_line: Annotated[
        bool, typer.Option("--by-line", help="Never join lines, as for a list of sentences.")
    ] = False,
    encoding: Encoding = "utf-8",
    workers: Workers = None,
) -> None:
    """Parse raw text into CoNLL-U with spaCy. If stopped, run it again to go on."""
    from gek_loaders.files import find_files
    from gek_loaders.parse_files import Parsing
    from gek_loaders.parts import usable_cores
    from gek_loaders.text import default_pipeline

    files, _ = find_files(texts, (".txt",))
    with terminal.progress(total_size(files)) as (stage, advance):
        stage("Reading")
        name, workers = pipeline or default_pipeline(lang), workers or usable_cores()
        try:
            written = Parsing(output, name, workers, encoding, by_line, advance).run(files)
        except OSError as error:
            raise GekError(f"-o {output}: {error.strerror}. Run it again to go on.") from None
    terminal.say(f"Wrote {len(written):,} file(s). Next: gek load {output} --kb NAME")


def total_size(files: list[Path]) -> int:
    return sum(file.stat().st_size for file in files if file.is_file())


def _report_reading(counted: "list[CountedFile]", passed_over: list[Path]) -> None:
    if resumed := sum(file.tally.seen["resumed"] for file in counted):
        terminal.say(f"Resumed: {resumed:,} tokens were counted by an earlier, interrupted load.")
    if passed_over:
        names = ", ".join(path.name for path in passed_over[:5])
        terminal.say(f"Passed over {len(passed_over):,} files not named as corpora are: {names}")


def report_version(version: "Version", started: float) -> None:
    lines = [f"Published {version} (hash {version.kb_hash}) in {time.monotonic() - started:.1f} s"]
    lines += describe_sizes(version)
    lines.append(
        f"Ask it with --kb {version.name}, or make it the default: gek kb default {version.name}"
    )
    print(terminal.printable("\n".join(lines)))


def describe_sizes(version: "Version") -> list[str]:
    described = version.describe()
    lines = [
        f"{described[size]:>15,}  {size}" for size in ("tokens", "instances", "events", "lexemes")
    ]
    if imported := version.manifest["imported"]:
        lines.append(
            "{words:>15,}  of {of_words:,} words have vectors from {name}, or {token_share:.1%} "
            "of their tokens".format(**imported)
        )
    skipped = dict(version.manifest["skipped"])
    if rare := version.sizes["rare_heads"]:
        skipped[f"verb tokens of lemmas seen fewer than {described['min_word_count']} times"] = rare
    if skipped:
        lines.append("Skipped:")
        commonest = sorted(skipped.items(), key=lambda item: -item[1])[:20]
        lines += [f"{count:>15,}  {why}" for why, count in commonest]
    return lines
