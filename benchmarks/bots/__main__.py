"""Prints the figures in docs/bots.md: python -m benchmarks.bots [PART ...]"""

import argparse
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

from benchmarks.bots import blackjack, released
from benchmarks.bots.duels import Table, among_ours, duplicate, ours, summary
from benchmarks.bots.ismcts import HEARTS, OH_HELL, ismcts
from benchmarks.bots.spades import SPADES, rules_of_thumb
from chimera_rules.analysis import Bot
from chimera_rules.analysis.bots import named_bot
from chimera_rules.engine import inspect

# It runs a function on the seeds of so many deals.
Run = Callable[[Callable[[int], Any], int], list[Any]]
# Luck counts for much in these games.
_MORE_DEALS = {
    "crazy_eights": 80,
    "euchre": 60,
    "goofspiel": 150,
    "klaverjassen": 100,
    "leduc_poker": 400,
    "scopa": 100,
}
# These have no other opponent.
_UNOPPOSED = {
    **dict.fromkeys(["sueca", "scarto", "pitch", "president", "golf", "schnapsen"], 40),
    **dict.fromkeys(["skitgubbe", "durak"], 30),
    **dict.fromkeys(["agram", "cuckoo", "schwimmen", "kuhn_poker"], 200),
}


def against_ismcts(run: Run) -> None:
    for table in (OH_HELL, HEARTS):
        print(
            f"{table.name}, over ISMCTS:",
            summary(run(partial(duplicate, table, ours, ismcts), 100)),
        )


def against_rules_of_thumb(run: Run) -> None:
    leads = run(partial(duplicate, SPADES, ours, rules_of_thumb), 200)
    print("spades, over rules of thumb:", summary(leads))


def against_released(run: Run, names: list[str] = released.GAMES) -> None:
    for name in names:
        deals = _MORE_DEALS.get(name, 24)
        leads = run(partial(duplicate, Table(name), ours, released.released), deals)
        print(f"{name}, over {released.RELEASE}:", summary(leads), flush=True)


def against_random(run: Run) -> None:
    for name, deals in _UNOPPOSED.items():
        leads = run(partial(duplicate, Table(name), ours, partial(level, "random")), deals)
        print(f"{name}, over random play:", summary(leads), flush=True)


def against_basic_strategy(run: Run) -> None:
    moves = [move for deal in run(blackjack.agreements, 600) for move in deal]
    print("blackjack, moves in 100 that follow basic strategy:", summary(moves, "decisions"))


def contract(name: str, seed: int) -> list[str]:
    game = among_ours(Table(name), seed)
    bids, lines = [x for x in game.history if x.name == "bid"], inspect.score_lines(game)
    if name == "pinochle":
        return [("set" if any(lines["failed_bid"]) else "made") + " by a stuck dealer" * (not bids)]
    if not bids:
        return ["passed out"]
    if name == "skat":
        return ["made" if max(game.scores) > 0 else "lost"]
    games = ["games made"] * any(lines["game_bonus"])
    return [f"at level {bids[-1].args[0]}", "made" if any(lines["contract"]) else "down", *games]


def auctions(run: Run) -> None:
    for name, deals in (("bridge", 40), ("pinochle", 120), ("skat", 40)):
        found = run(partial(contract, name), deals)
        counts = sorted(Counter(fact for facts in found for fact in facts).items())
        print(f"{name}, of {len(found)} deals:", ", ".join(f"{n} {fact}" for fact, n in counts))


def result(table: Table, seed: int) -> tuple[int, int]:
    game = among_ours(table, seed)
    return game.scores[0], 100 * bool(game.winners)


def alone(run: Run) -> None:
    print("hanabi, score:", summary([x for x, _ in run(partial(result, Table("hanabi")), 50)]))
    for table, deals in (
        (Table("klondike", (("draw", 3),)), 60),
        (Table("klondike", (("draw", 1),)), 40),
        (Table("freecell"), 20),
        (Table("red_rains", (("level", 1),)), 20),
        (Table("red_rains", (("level", 3),)), 20),
    ):
        wins = [won for _, won in run(partial(result, table), deals)]
        print(f"{table.name} {dict(table.options)}, wins in 100:", summary(wins), flush=True)


def level(name: str, table: Table, seed: int) -> Bot:
    return named_bot(name, seed)


def levels(run: Run) -> None:
    for name, deals in (("easy", 100), ("normal", 100)):
        leads = run(partial(duplicate, SPADES, partial(level, name), rules_of_thumb), deals)
        print(f"spades, {name} over rules of thumb:", summary(leads), flush=True)


PARTS = {
    "ismcts": against_ismcts,
    "spades": against_rules_of_thumb,
    "random": against_random,
    "blackjack": against_basic_strategy,
    "auctions": auctions,
    "alone": alone,
    "levels": levels,
    "released": against_released,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=[*PARTS], help=", ".join(PARTS))
    parser.add_argument("--seed", type=int, default=4_000_000, help="that of the first deal")
    parser.add_argument("--times", type=float, default=1, help="how many times the usual deals")
    given = parser.parse_args()
    if unknown := set(given.parts) - set(PARTS):
        parser.error(f"there is no part '{unknown.pop()}'")
    with ProcessPoolExecutor(inspect.cores()) as pool:

        def run(play: Callable[[int], Any], deals: int) -> list[Any]:
            return [
                *pool.map(play, range(given.seed, given.seed + max(2, int(deals * given.times))))
            ]

        for part in given.parts:
            PARTS[part](run)


if __name__ == "__main__":
    main()
