"""A log that clones share, and whose end can be read without going through the rest."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from chimera_rules.engine.machine import Runtime
from chimera_rules.engine.views.events import Event, Record, events
from chimera_rules.engine.views.viewpoint import Viewer, Viewpoint


class Chapter:
    """The records of move number `move`, which follow those `before`. The deal is move 0."""

    __slots__ = ("_lengths", "before", "move", "records")

    def __init__(self, before: Chapter | None, records: Sequence[Record], move: int) -> None:
        self.before = before
        self.records = records
        self.move = move
        self._lengths: dict[Viewer, int] = {}

    def length(self, pov: Viewpoint) -> int:
        """How many records the viewer has been told, up to the end of this chapter."""
        uncounted = []
        chapter: Chapter | None = self
        while chapter and pov.viewer not in chapter._lengths:
            uncounted.append(chapter)
            chapter = chapter.before
        length = chapter._lengths[pov.viewer] if chapter else 0
        for chapter in reversed(uncounted):
            length = chapter._lengths[pov.viewer] = length + len(chapter._told(pov))
        return length

    def _told(self, pov: Viewpoint) -> list[Record]:
        return [record for record in self.records if pov.among(record.audience)]

    def since(self, count: int, pov: Viewpoint) -> list[Record]:
        """The records that the viewer was told after the first `count`."""
        wanted, found = self.length(pov) - count, list[Record]()
        chapter: Chapter | None = self
        while chapter and len(found) < wanted:
            found += reversed(chapter._told(pov))
            chapter = chapter.before
        return found[:wanted][::-1]

    def since_move(self, move: int) -> list[Chapter]:
        found = []
        chapter: Chapter | None = self
        while chapter and chapter.move >= move:
            found.append(chapter)
            chapter = chapter.before
        return found[::-1]


class Log:
    """One viewer's events: the `earlier` ones, and then those of the chapters up to `last`."""

    def __init__(
        self, earlier: Log | list[Event], last: Chapter, pov: Viewpoint, runtime: Runtime
    ) -> None:
        self._earlier, self._last, self._pov, self._runtime = earlier, last, pov, runtime

    @cached_property
    def _start(self) -> int:
        return len(self._earlier)

    def __len__(self) -> int:
        return self._start + self._last.length(self._pov)

    def since(self, count: int) -> list[Event]:
        earlier, start, found = self._earlier, self._start, []
        if count < start:
            found = earlier.since(count) if isinstance(earlier, Log) else earlier[count:]
        records = self._last.since(max(count - start, 0), self._pov)
        return [*found, *events(records, self._pov, self._runtime)]
