"""A policy's weights, as whole numbers under names, and the JSON that holds them."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from math import inf

from attrs import frozen

from chimera_rules.analysis.policy.layout import Layout
from chimera_rules.engine.inspect import plans

FORMAT, VERSION = "chimera-rules weights", 1
LARGEST = 2047
Named = Mapping[str, Mapping[str, Sequence[int]]]


class Damaged(Exception):
    """The message says what is wrong with a file of weights."""


@frozen(eq=False)
class Weights:
    """`rules` is a digest of the text that they were learnt on, in so many `decisions`.

    `scale` is the usual size of a lead in one deal, in points. Cards in `remembered` zones have
    been seen by all on their way there.
    """

    game: str
    rules: str
    decisions: int
    scale: float
    remembered: Sequence[str]
    rows: Named

    def laid_out(self, layout: Layout) -> dict[int, Sequence[int]]:
        """Each row that there is. A number that has none takes that of the nearest."""
        found: dict[int, Sequence[int]] = {}
        for name, (first, labels, rising) in layout.families.items():
            own = self.rows.get(name, {})
            known = {place: own[label] for place, label in enumerate(labels) if label in own}
            if numbers := [place for place in known if place >= rising]:
                nearest = known[numbers[0]]
                for place in range(rising, len(labels)):
                    nearest = known.setdefault(place, nearest)
            found |= {first + place: row for place, row in known.items()}
        return found

    def to_json(self) -> str:
        def text(value: object) -> str:
            return json.dumps(value, separators=(",", ":"))

        head = {"format": FORMAT, "version": VERSION, "game": self.game, "rules": self.rules}
        more = {"decisions": self.decisions, "scale": self.scale, "remembered": self.remembered}
        rows = ",\n".join(f"{text(name)}:{text(own)}" for name, own in self.rows.items())
        return f'{text(head | more)[:-1]},"rows":{{\n{rows}\n}}}}\n'

    @classmethod
    def from_json(cls, text: bytes) -> Weights:
        try:
            data = json.loads(text)
        except (ValueError, RecursionError):
            raise Damaged("It is not JSON.") from None
        match data:
            case {
                "format": str(format_),
                "version": version,
            } if (format_, version) != (FORMAT, VERSION):
                raise Damaged("It is in another format.")
            case {
                "format": _,
                "version": _,
                "game": str(game),
                "rules": str(rules),
                "decisions": int(decisions),
                "scale": float(scale),
                "remembered": list(zones),
                "rows": dict(rows),
            } if 0 < scale < inf and all(type(zone) is str for zone in zones):
                for name, own in rows.items():
                    if type(own) is not dict or not all(map(_is_row, own.values())):
                        raise Damaged(f"Its rows for '{name[:80]}' are not as they should be.")
                return cls(game, rules, decisions, scale, zones, rows)
        raise Damaged("A field is missing, or holds the wrong kind of value.")


def _is_row(row: object) -> bool:
    whole = type(row) is list and len(row) == plans.WIDTH and set(map(type, row)) == {int}
    return whole and max(map(abs, row)) <= LARGEST  # type: ignore[call-overload]
