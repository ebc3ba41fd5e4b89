"""What many tests need: the bundled games, and random play."""

import functools
import os
import random

import chimera_rules as cr
from chimera_rules.compiler.sources import bundled_headers
from chimera_rules.verify import settings

GAMES = [header.subject.word for header in bundled_headers() if header.word == "game"]
OVERLAYS = [header.subject.word for header in bundled_headers() if header.word == "overlay"]
# Between them these have dummies, dice, an auction, sealed choices and moves made in pieces.
VARIED = ["hyperchimera42", "red_rains", "euchre", "goofspiel", "scopa"]
EVERY_GAME = bool(os.environ.get("EVERY_GAME"))
SAMPLE = GAMES if EVERY_GAME else VARIED
# Multiplies the number of games, seeds or cases that a test tries.
EFFORT = int(os.environ.get("EFFORT", "1"))

load = functools.cache(cr.load)


def checked(name, *overlays):
    """The rules with their examples, before any options are fixed."""
    return cr.Loader()._read(name, overlays, examples=True)


def broken_invariants(game):
    return game._machine.broken(game._state)


@functools.cache
def player_counts(name):
    """Each way to load the game for a number of players that it allows."""
    rules = checked(name)
    if "players" not in rules.game.options:
        return [{}]
    return [{"players": count} for count in settings.player_counts(rules)]


def play_out(game, seed=0, most=100_000):
    """Plays at random, yielding the game at each decision and at the end."""
    choose = random.Random(seed).choice
    for _ in range(most):
        yield game
        if game.is_over:
            return
        game.apply(choose(game.legal_actions()))
    raise AssertionError(f"The game has not ended after {most} moves.")


def finished(game, seed=0):
    for _ in play_out(game, seed):
        pass
    return game
