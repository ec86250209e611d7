"""A run's progress on standard error: a bar on a terminal, and a line now and then in a log."""

import time
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

from unseen.runner.slots import Slots

_SECONDS_BETWEEN_LINES = 15


class ProgressBar:
    def __init__(self) -> None:
        self.sealed = False
        self._console = Console(stderr=True, markup=False, highlight=False, emoji=False)
        self._bar = Progress(
            BarColumn(),
            TextColumn("{task.description}"),
            TimeRemainingColumn(),
            console=self._console,
            disable=not self._console.is_interactive,
            redirect_stdout=False,
            transient=True,
        )
        self._task = self._bar.add_task("", total=None)
        self._told: set[str] = set()
        self._last_line = time.monotonic()
        self._status = ""

    def tell(self, news: str) -> None:
        """Say something once, however many calls run into it."""
        if news not in self._told:
            self._told.add(news)
            self._console.print(news, soft_wrap=True)

    def progress(self, slots: Slots) -> None:
        done = len(slots.answered) + len(slots.errors)
        self._status = f"{done:,}/{slots.total:,} samples"
        if not self.sealed:
            self._status += f", {len(slots.solved):,} solved"
        if slots.refused:
            self._status += f", {len(slots.refused):,} refused by the provider"
        if slots.errors:
            self._status += f", {len(slots.errors):,} failed"
        if not self._bar.disable:
            self._bar.update(
                self._task, completed=done, total=slots.total, description=self._status
            )
        elif time.monotonic() - self._last_line > _SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            self._console.print(self._status)

    def __enter__(self) -> Self:
        self._status = ""
        self._bar.start()
        return self

    def __exit__(self, *exception: object) -> None:
        if not self._bar.disable:
            self._bar.stop()
        if self._status:
            self._console.print(self._status)
