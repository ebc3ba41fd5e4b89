"""Makes the shipped weights again: python -m chimera_rules.analysis.policy.shipping [NAME ...]

A name is a bundled game, or one with an overlay after a plus sign. It may end in a colon and a
number of decisions. Otherwise it gets as many as it had.
"""

from __future__ import annotations

import sys
import tomllib
from random import Random

from chimera_rules.analysis.policy.shelf import SHIPPED
from chimera_rules.analysis.policy.survey import variants_of
from chimera_rules.analysis.policy.training import Budget, learnt
from chimera_rules.analysis.policy.weights import Weights
from chimera_rules.engine.loader import load

_VARIANTS = 6
_OPTIONS = SHIPPED / "options.toml"


def _shipped(name: str) -> Weights:
    return Weights.from_json((SHIPPED / f"{name}.json").read_bytes())


def remade(name: str, decisions: int | None = None) -> Weights:
    """An overlay goes on from its game's weights, whose decisions count among its own."""
    game, *overlays = name.split("+")
    start = _shipped(game) if overlays else None
    own = (decisions or _shipped(name).decisions) - (start.decisions if start else 0)
    recipe = tomllib.loads(_OPTIONS.read_text("utf-8")).get(name, {})
    variants = variants_of(load(game, *overlays), recipe.get("variants", _VARIANTS), Random(0))
    variants += [load(game, *overlays, **options) for options in recipe.get("also", ())]
    budget = Budget(decisions=max(1, own))
    return learnt(variants, start, budget, recipe.get("seed", 0), lambda _: None)


def main(names: list[str]) -> None:
    for each in names or sorted(path.stem for path in SHIPPED.glob("*.json")):
        name, _, decisions = each.partition(":")
        weights = remade(name, int(decisions or 0))
        (SHIPPED / f"{name}.json").write_text(weights.to_json(), "ascii")
        print(f"{name}: {weights.decisions:,} decisions", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
