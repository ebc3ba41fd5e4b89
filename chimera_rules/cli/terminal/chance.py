"""Under manual chance, words the question that people at a real table are asked."""

from __future__ import annotations

from chimera_rules.cli.terminal.scene import Scene
from chimera_rules.diagnostics import RulesError
from chimera_rules.engine.game import CHANCE, Game
from chimera_rules.engine.views.viewpoint import REFEREE

_DRAW = "Which card comes from "
_LONGEST_DEAL = 120


def destination(game: Game) -> str | None:
    """The zone that the card now asked for is bound for, found by dealing on in a copy."""
    ahead, prompt, before = game.clone(), game.prompt, _sizes(game)
    for _ in range(_LONGEST_DEAL):
        try:
            ahead.apply(ahead.legal_actions()[0])
        except RulesError:
            return None
        grown = [zone for zone, size in _sizes(ahead).items() if size > before[zone]]
        if grown or ahead.actor != CHANCE or ahead.prompt != prompt:
            return grown[0] if len(grown) == 1 else None
    return None


def _sizes(game: Game) -> dict[str, int]:
    return {str(z): game._state[z.address].bit_count() for z in game._machine.runtime.sight.zones}


def is_draw(game: Game) -> bool:
    """Whether chance is being asked for a card from a shuffled pile."""
    return game.actor == CHANCE and str(game.prompt).startswith(_DRAW)


def recipient(game: Game) -> int | None:
    """The player at whose seat the card will lie."""
    zone = is_draw(game) and destination(game)
    if not zone:
        return None
    view = game.view(REFEREE).to_dict()
    seat = view["layout"][zone]["seat"]
    return None if seat is None else view["seats"][seat]["decider"]


def question(game: Game, scene: Scene) -> str:
    prompt = str(game.prompt)
    if not is_draw(game):
        return prompt
    source, target = prompt.removeprefix(_DRAW).removesuffix("?"), destination(game)
    return f"{_DRAW}{scene.place(source)}{f' to {scene.place(target)}' if target else ''}?"
