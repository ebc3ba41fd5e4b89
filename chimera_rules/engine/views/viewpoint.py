"""Who is looking: a player, a spectator or the referee."""

from __future__ import annotations

import enum
from typing import Final

from chimera_rules.compiler.ir import program as p
from chimera_rules.diagnostics import error


class Referee(enum.Enum):
    REFEREE = "referee"

    def __repr__(self) -> str:
        return "REFEREE"


REFEREE: Final = Referee.REFEREE
Viewer = int | Referee | None


class Viewpoint:
    """One player's, a spectator's or the referee's."""

    def __init__(self, viewer: Viewer, program: p.Program) -> None:
        if viewer is not None and viewer is not REFEREE:
            if (
                isinstance(viewer, bool)
                or not hasattr(viewer, "__index__")
                or viewer not in range(program.players)
            ):
                title = f"A viewer is a player from 0 to {program.players - 1}, None or REFEREE."
                raise error("bad-argument", title)
            viewer = int(viewer)
        self.viewer = viewer
        # A spectator sits beyond the last seat, so only "everyone" includes them.
        self._bit = 1 << (viewer if isinstance(viewer, int) else program.seats)

    def among(self, audience: int) -> bool:
        return self.viewer is REFEREE or bool(audience & self._bit)
