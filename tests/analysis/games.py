"""Tiny games whose best moves and true figures are known."""

import chimera_rules as cr


def text(body, players=2):
    return f'game mine "Mine"\nuse std/cards\noption players: {players}\n{body}'


def tiny(body, players=2):
    return cr.loads(text(body, players))


# Player 0 scores a die and wins on 4, 5 or 6. Player 1 always scores 3, and shares a tie.
DIE = """
var thrown: Number
action go(n in 1 to 4)
score luck per seat: thrown if seat = 0 else 0
score wage per seat: 3 if seat = 1 else 0
step play_game:
  ask 0 to go
  thrown = random of (1 to 6)
  tally
"""

FAULTY = """
var n: Number
action go(k in 0 to 3):
  n = 6 / k
score points per seat: n * seat
step play_game:
  ask 0 to go
  tally
"""

# Player 1 may snap for a PRIZE, but only before player 0 has moved.
SNAP = """
var snapped: yes or no
action snap at any time:
  snapped = yes
  score PRIZE for seat as points
rule once on snap "It is too late.": must seat = 1 and not snapped
action wait(n in 1 to 2): score n for 0 as points
score points per seat
step play_game: ask 0 to wait
"""
