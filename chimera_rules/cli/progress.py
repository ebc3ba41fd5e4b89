"""Shows how far a long job has come."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from chimera_rules.cli.output import Screen

_LIVE_SECONDS, _LOG_SECONDS = 0.2, 30


@contextmanager
def progress(words: Callable[[float], str], *, quiet: float) -> Iterator[Callable[[float], None]]:
    """One line that is rewritten on a terminal, and otherwise a line now and then.

    What it gives is to be called with the share that is done. A terminal is `quiet` for so many
    seconds at first.
    """
    screen, began = Screen(stderr=True), time.monotonic()
    live = screen.is_terminal and not screen.is_dumb_terminal
    due, first = began + (quiet if live else _LOG_SECONDS), None

    def show(share: float) -> None:
        nonlocal due, first
        now = time.monotonic()
        # What came before the first report, such as compiling, tells nothing of the rest.
        since, before = first = first or (now, share)
        if now >= due:
            due = now + (_LIVE_SECONDS if live else _LOG_SECONDS)
            line = words(share)
            if share > before:
                minutes, seconds = divmod(round((now - since) / (share - before) * (1 - share)), 60)
                line += f", about {minutes}:{seconds:02} left"
            print(f"\r{line}\x1b[K" if live else f"{line}\n", end="", file=screen.file, flush=True)

    try:
        yield show
    finally:
        print("\r\x1b[K" * live, end="", file=screen.file, flush=True)
