"""Small games, and ways to compare two games from outside."""

import functools
import hashlib
import json
import os
import random
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import chimera_rules as cr

ROOT = Path(__file__).parents[2]

SMALL = """\
game small "Small"
use std/cards

option players: 2 to 3 = 2

deck pack: standard_52 where rank >= queen and suit in [hearts, spades]
zone stock: pile, seen by nobody, holds pack
zone hand per seat: seen by owner
zone trick: row, seen by all
var taken per seat "Taken": Number

action play(card in hand[seat] "That card is not in your hand."):
  move card to trick
  add card.rank to taken[seat]

rule follow_suit on play "Follow suit if you can.":
  when trick is not empty
  must card.suit = (first of trick).suit if able

step play_game:
  shuffle stock
  for s in seats:
    move 2 cards from stock to hand[s]
  repeat 2 times:
    for s in seats:
      ask s to play "Play a card."
  tally

score ranks per seat: taken[seat]
"""


@functools.cache
def small(changes="", **options):
    return cr.loads(SMALL + changes, **options)


def viewers(game):
    return [*range(game.rules.players), None, cr.REFEREE]


def table(game, viewer=cr.REFEREE):
    return game.view(viewer).to_dict()


def zones(game, viewer=cr.REFEREE):
    found = table(game, viewer)["zones"]
    return {zone: [card["name"] for card in cards] for zone, cards in found.items()}


def every_card(game):
    return sorted(card for cards in zones(game).values() for card in cards)


def observed(game):
    """All that a host can learn of a game, short of playing on."""
    return {
        "turn": (game.actor, game.seat, game.is_over, game.prompt),
        "legal": [action.to_dict() for action in game.legal_actions()],
        "history": game.history,
        "result": (game.scores, game.winners),
        "views": [table(game, viewer) for viewer in (0, cr.REFEREE)],
        "key": game.information_state(0),
        "logs": [game.log(viewer) for viewer in (0, cr.REFEREE)],
    }


def advanced(game, moves, seed=0):
    """The game, after that many random moves or at its end."""
    choose = random.Random(seed).choice
    for _ in range(moves):
        if not game.is_over:
            game.apply(choose(game.legal_actions()))
    return game


def sealed(save):
    """A save's text, with its checksum worked out as docs/saves.md says."""
    content = {name: value for name, value in save.items() if name != "checksum"}
    text = json.dumps(content, sort_keys=True, separators=(",", ":"))
    return json.dumps({**content, "checksum": hashlib.sha256(text.encode()).hexdigest()})


@contextmanager
def refused(code, words=""):
    with pytest.raises(cr.RulesError) as caught:
        yield caught
    assert caught.value.diagnostics[0].code == code, str(caught.value)
    assert words in str(caught.value)


def line_of(text, words):
    return text[: text.index(words)].count("\n") + 1


def python(*arguments, stdin=None, **environment):
    """What another Python process prints."""
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        cwd=ROOT,
        env={**os.environ, "PYTHONPATH": str(ROOT), "PYTHONUTF8": "1", **environment},
    )
    assert done.returncode == 0, f"Exit status {done.returncode}\n{done.stderr[-3000:]}"
    return done.stdout
