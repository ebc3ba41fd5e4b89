"""Sums up seeded random games, using nothing that the first release lacks.

Run as a script with that release on PYTHONPATH, it prints fingerprints.json.
"""

import hashlib
import json
import random
import sys
from pathlib import Path

import chimera_rules as cr

HERE = Path(__file__).parent
SEEDS = 100
MOST_MOVES = 1500
FAULT = "fault"


def load(name):
    return cr.load(HERE / name if name.endswith(".rules") else name)


def fingerprint(rules, seed):
    """Covers who is asked, the text and order of every legal move, and the result."""
    game, choose, digest = rules.new_game(seed), random.Random(seed).choice, hashlib.sha256()
    for _ in range(MOST_MOVES):
        if game.is_over:
            break
        digest.update(f"{game.actor}:{','.join(game.legal_actions())};".encode())
        try:
            game.apply(choose(game.legal_actions()))
        except cr.RulesError:
            return FAULT
    digest.update(repr((game.scores, game.winners)).encode())
    return digest.hexdigest()[:6]


if __name__ == "__main__":
    names = [*sys.argv[1:], *sorted(f"games/{path.name}" for path in HERE.glob("games/*.rules"))]
    loaded = {name: load(name) for name in names}
    found = {n: " ".join(fingerprint(loaded[n], seed) for seed in range(SEEDS)) for n in names}
    print(json.dumps(found, indent=1))
