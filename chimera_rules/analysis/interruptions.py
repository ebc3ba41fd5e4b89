"""Gives bots their chance to move out of turn."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from itertools import takewhile

from chimera_rules.analysis.search import SearchBot, moves_out_of_turn
from chimera_rules.engine import inspect
from chimera_rules.engine.actions.action import Action
from chimera_rules.engine.game import CHANCE, Game


def may_interrupt(game: Game, players: Collection[int]) -> list[int]:
    """Those who have a move out of turn, from the actor's left.

    Each gets one between turns, so that bots cannot hold a game up for ever.
    """
    actor, count = game.actor, game.rules.players
    if actor is None or actor == CHANCE or not inspect.program(game).any_time:
        return []
    since_a_turn = takewhile(lambda move: move.seat is not None, reversed(game.history))
    spoken = {inspect.decider(game, move.seat or 0) for move in since_a_turn}
    others = ((actor + places) % count for places in range(1, count))
    return [n for n in others if n in players and n not in spoken and moves_out_of_turn(game, n)]


def interruption(game: Game, bots: Mapping[int, object]) -> Action | None:
    """The first move out of turn that a search bot wants to make. The `bots` are by player."""
    searching = {player: bot for player, bot in bots.items() if isinstance(bot, SearchBot)}
    moves = (searching[n].out_of_turn(game, n) for n in may_interrupt(game, searching))
    return next(filter(None, moves), None)
