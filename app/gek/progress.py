"""The progress of long work, on standard error: bars in a terminal, and else lines."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar

from gek.errors import printable

#: Is told each stage and the share of it that is done. It may raise, to stop the work.
WATCHER: ContextVar[Callable[[str, float], None] | None] = ContextVar("watcher", default=None)


class Progress:
    def __init__(self) -> None:
        from rich import progress
        from rich.console import Console

        is_live = sys.stderr.isatty()  # Bars in a notebook would need ipywidgets.
        console = Console(stderr=True, force_terminal=is_live, force_jupyter=False)
        self._bars = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
            console=console,
            redirect_stdout=False,
            disable=not is_live,
        )

    @contextmanager
    def shown(self) -> Iterator[None]:
        with self._bars:
            yield
            self._finish_stage()

    def note(self, text: str) -> None:
        self._bars.console.out(printable(text), highlight=False)

    def stage(self, name: str, total: float = 0) -> None:
        """Starts a stage. With a total, `advance` moves towards it."""
        self._finish_stage()
        self._bars.add_task(name, total=total or None)
        if self._bars.disable:
            self.note(name)

    def advance(self, amount: float) -> None:
        task = self._bars.tasks[-1]
        before = task.percentage // 25
        self._bars.advance(task.id, amount)
        if self._bars.disable and before < task.percentage // 25 < 4:
            self.note(f"{task.description}: {task.percentage:.0f}%")

    def _finish_stage(self) -> None:
        for task in self._bars.tasks:
            self._bars.update(task.id, total=1, completed=1)


def in_turns[Turn](
    name: str, turns: Sequence[Turn], sizes: Sequence[int], enough: int
) -> Iterator[Turn]:
    """Yields each part of some work, and shows its progress if the sizes add up to `enough`."""
    progress, total, done, watch = Progress(), sum(sizes), 0, WATCHER.get()
    with progress.shown() if (is_shown := total >= enough) else nullcontext():
        if is_shown:
            progress.stage(name, total)
        for turn, size in zip(turns, sizes, strict=True):
            if watch:
                watch(name, done / max(total, 1))
            yield turn
            done += size
            if is_shown:
                progress.advance(size)
