"""Progress on standard error: a bar on a terminal, and elsewhere a line now and then."""

import time
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from ..wording import counted
from .terminal import say

SECONDS_BETWEEN_LINES = 10


class PageProgress:
    def __init__(self) -> None:
        console = Console(stderr=True)
        self._bar = Progress(
            BarColumn(),
            TextColumn("{task.description}"),
            TimeElapsedColumn(),
            console=console,
            transient=True,
            redirect_stdout=False,
            disable=not console.is_interactive,
        )
        self._task = self._bar.add_task("", total=None)
        self._line = ""
        self._next_line_at = time.monotonic() + SECONDS_BETWEEN_LINES

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._bar.stop()

    def show(self, verb: str, pages: int, total: int | None = None) -> None:
        line = f"{verb} {counted(pages, 'page')}" if total is None else f"{verb} {pages:,} of {counted(total, 'page')}"
        self._bar.update(self._task, description=line, completed=pages, total=total)
        if self._bar.disable and line != self._line and (pages == total or time.monotonic() >= self._next_line_at):
            say(line)
            self._line = line
            self._next_line_at = time.monotonic() + SECONDS_BETWEEN_LINES
