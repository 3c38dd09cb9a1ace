"""The command that looks at a corpus before the costly run."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gek.cli import terminal
from gek.cli.options import add_command
from gek.requests.corpora import CorpusFiles

if TYPE_CHECKING:
    from gek_loaders.inspection import Inspection

app = typer.Typer()

#: Files of a folder beyond these are judged by their size.
_MAX_FILES = 4
# From `make bench`: the stages after reading, against reading on one core; and the disk at its
# fullest, per token. Larger corpora repeat more of their events, and need less.
_LATER_STAGES = 0.9
_DISK_BYTES_PER_TOKEN = 30


def inspect(
    asked: CorpusFiles,
    sentences: Annotated[int, typer.Option(min=0, help="How many sentences to show.")] = 5,
) -> None:
    """Show what a load would see: format, scheme, sample events and problems."""
    from gek.build.loading import overrides
    from gek_loaders.files import find_files, total_size
    from gek_loaders.inspection import inspect_file
    from gek_loaders.manifest import Options
    from gek_loaders.parts import usable_cores

    given, (files, _) = overrides(asked), find_files(asked.files)
    looked_at = files[:: -(-len(files) // _MAX_FILES)]
    options = Options(direct_only=asked.direct_only, window=asked.window)
    found = [inspect_file(path, given, options, sentences) for path in looked_at]
    lines = [
        line for path, one in zip(looked_at, found, strict=True) for line in _describe(path, one)
    ]
    if all(one.tokens_estimated for one in found):
        share = (total_size(files) or 1) / (total_size(looked_at) or 1)
        tokens = sum(one.tokens_estimated or 0 for one in found) * share
        rate = min(one.seconds_per_token for one in found if one.tokens_read)
        seconds = 2 + tokens * min(rate, 2e-6) * (1 / usable_cores() + _LATER_STAGES)
        disk = tokens * _DISK_BYTES_PER_TOKEN * (1.5 if asked.window else 1)
        duration = f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:.0f} min"
        lines.append(
            f"Expected for {len(files):,} file{'s' * (len(files) > 1)}: about {tokens:,.0f} tokens, "
            f"{duration} and {max(disk / 1e6, 1):,.0f} MB of disk."
        )
    terminal.report(*lines)
    if any(one.problems for one in found):
        raise typer.Exit(1)


add_command(app, CorpusFiles, inspect, "inspect")


def _describe(path: Path, found: Inspection) -> list[str]:
    extent = "all" if found.is_whole else "the first"
    unknown = ", ".join(label for label, _ in found.unknown_labels.most_common(8))
    lines = [
        f"{path}: {found.annotation.describe()}",
        f"  Read {extent} {found.tokens_read:,} tokens. Unknown labels: "
        f"{found.unknown_labels.total() / max(found.tokens_read, 1):.1%} {unknown}".rstrip(),
        *(f"  Skipped: {count:,} {why}" for why, count in found.skipped.items()),
        *(f"  Problem: {problem}" for problem in found.problems),
    ]
    for sentence, instances in found.examples:
        lines += ["", f"  {sentence}", *(f"    {instance}" for instance in instances)]
    return [*lines, ""]
