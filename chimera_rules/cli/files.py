"""Reading and writing the user's files."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from chimera_rules.diagnostics import error
from chimera_rules.engine.game import Game
from chimera_rules.engine.loader import Loader
from chimera_rules.limits import Limits

# A person at a terminal has no way to raise the limit, and can stop a long wait.
_REPLAY_WORK = 10 * Limits().replay_work


@contextmanager
def accessing(path: Path, verb: str) -> Iterator[None]:
    try:
        yield
    except OSError as failure:
        raise error("file", f"Cannot {verb} {path}: {failure.strerror or failure}.") from None


def replace_contents(path: Path, content: bytes) -> None:
    """A reader, or a crash, finds the old file or the new one and never a part of either."""
    path = Path(os.path.realpath(path))
    handle, draft = tempfile.mkstemp(".tmp", ".save-", path.parent)
    try:
        with open(handle, "wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(handle)
        if path.exists():
            shutil.copymode(path, draft)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)


class SaveFile:
    """It overwrites only what it has itself read or written."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._real = Path(os.path.realpath(path))
        self._held: bytes | None = None

    def is_at(self, path: Path) -> bool:
        return self._real == Path(os.path.realpath(path))

    def read(self) -> Game:
        with accessing(self.path, "read"):
            self._held = self._contents()
        return Loader(replay_work=_REPLAY_WORK).restore(self._held)

    def write(self, game: Game) -> None:
        content = game.save().encode()
        with accessing(self.path, "write"):
            self._check()
            replace_contents(self._real, content)
        self._held = content

    def _contents(self) -> bytes:
        with self.path.open("rb") as stream:
            return stream.read(Limits().save_size + 1)

    def _check(self) -> None:
        if not self._real.exists() or (self._real.is_file() and self._contents() == self._held):
            return
        if self._held is None:
            hint = "Go on with a saved game by --resume, or save under another name."
            raise error("file", f"{self.path} exists already, and is left as it is.", None, hint)
        raise error("file", f"Something else has changed {self.path}, so it is left as it is.")
