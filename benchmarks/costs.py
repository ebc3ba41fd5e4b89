"""What cloning, keeping and loading a game cost, and how that grows."""

import gc
import random
import subprocess
import sys
import tracemalloc
from collections.abc import Callable

import pyspiel

import chimera_rules as cr
from benchmarks.races import RACES, compare

OPTIONS, PARAMETERS = RACES["oh_hell"]
MOVES_A_DEAL = 52


def played(deals: int, moves: int) -> cr.Game:
    game = cr.load("oh_hell", deals=deals, **OPTIONS).new_game(seed=1)
    for _ in range(moves):
        game.apply(random.choice(game.legal_actions()))
    return game


def repeated(work: Callable[[], object], times: int) -> Callable[[], None]:
    def run() -> None:
        for _ in range(times):
            work()

    return run


def clone_against_open_spiel(rounds: int) -> float:
    """Halfway through a deal of Oh Hell."""
    theirs = pyspiel.load_game("oh_hell", PARAMETERS).new_initial_state()
    while theirs.is_chance_node():
        theirs.apply_action(random.choice(theirs.legal_actions()))
    for _ in range(MOVES_A_DEAL // 2):
        theirs.apply_action(random.choice(theirs.legal_actions()))
    ours = played(1, MOVES_A_DEAL // 2)
    return compare(repeated(ours.clone, 5000), repeated(theirs.clone, 5000), rounds)


def clone_late_against_early(rounds: int) -> float:
    early, late = played(200, MOVES_A_DEAL // 2), played(200, MOVES_A_DEAL * 199 + 26)
    return compare(repeated(late.clone, 5000), repeated(early.clone, 5000), rounds)


def move_in_long_match_against_short(rounds: int) -> float:
    """One match of 200 deals against ten of 20."""

    def matches(deals: int) -> Callable[[], None]:
        rules = cr.load("oh_hell", deals=deals, **OPTIONS)

        def play() -> None:
            game = rules.new_game()
            while not game.is_over:
                game.apply(random.choice(game.legal_actions()))

        return repeated(play, 200 // deals)

    return compare(matches(200), matches(20), rounds)


def asking_late_against_early(rounds: int) -> dict[str, float]:
    """Of a clone of a Bridge match of 100 deals, at move 3,000 and at move 300.

    What a resample costs depends on how many cards are hidden, so it is summed over ten matches.
    """
    rules = cr.load("bridge", deals=100)

    def after(moves: int, seed: int) -> tuple[cr.Game, int]:
        game, choose = rules.new_game(seed), random.Random(seed).choice
        for _ in range(moves):
            game.apply(choose(game.legal_actions()))
        return game, len(game.log(0)) - 10

    def each(games: list[tuple[cr.Game, int]], ask: Callable[[cr.Game, int], object]):
        return repeated(lambda: [ask(game.clone(), n) for game, n in games], 10)

    late, early = ([after(moves, seed) for seed in range(10)] for moves in (3000, 300))
    asks = {
        "log": lambda game, n: game.log(0, since=n),
        "resample": lambda game, n: game.resample(0),
    }
    return {name: compare(each(late, ask), each(early, ask), rounds) for name, ask in asks.items()}


def live_game_bytes() -> float:
    """Of Oh Hell, halfway through a deal, averaged over 500 games of one ruleset."""
    rules = cr.load("oh_hell", deals=1, **OPTIONS)

    def games() -> list[cr.Game]:
        made = [rules.new_game(seed=seed) for seed in range(500)]
        for game in made:
            for _ in range(MOVES_A_DEAL // 2):
                game.apply(game.legal_actions()[0])
        return made

    games()
    gc.collect()
    tracemalloc.start()
    kept = games()
    used = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return used / len(kept)


def load_seconds(name: str) -> float:
    """Importing the package and loading the game in a new process: the best of five."""
    program = (
        "import sys, time; sys.dont_write_bytecode = False; start = time.process_time()\n"
        f"import chimera_rules; chimera_rules.load({name!r}); print(time.process_time() - start)"
    )
    return min(float(subprocess.check_output([sys.executable, "-c", program])) for _ in range(5))


def load_large_against_small(rounds: int) -> float:
    """A ruleset with 500 variables, definitions, hooks and rules, against one with 50 of each."""

    def ruleset(size: int) -> Callable[[], object]:
        parts = [
            f"var seen_{n} per seat: Number\n"
            f"define worth_{n}(card) = card.rank + {n} if card.suit = trump else {n}\n"
            f"step note_{n} after play(card): add worth_{n}(card) to seen_{n}[seat]\n"
            f'rule cap_{n} on play "Too much.": must seen_{n}[seat] < 9000 if able\n'
            for n in range(size)
        ]
        text = "extends whist\n" + "".join(parts)
        return lambda: cr.loads(text)

    return compare(ruleset(500), ruleset(50), min(rounds, 3))
