"""OpenSpiel's information-set Monte Carlo tree search, in C++, as a player at our table."""

import pyspiel

import chimera_rules as cr
from benchmarks.bots.duels import SECONDS, Table
from chimera_rules.analysis import Bot
from tests.openspiel.agreement import dealt
from tests.openspiel.test_hearts import Hearts
from tests.openspiel.test_oh_hell import OhHell

OH_HELL = Table("oh_hell", (("players", 4), ("tricks", 12)))
HEARTS = Table("hearts", (("passing", "none"),))
_TWINS = {OH_HELL: OhHell(4, 12), HEARTS: Hearts("none")}
# The constant of exploration, in points.
_EXPLORATION = {OH_HELL: 8.0, HEARTS: 8.0}


def ismcts(table: Table, seed: int) -> Bot:
    twin = _TWINS[table]
    search = pyspiel.ISMCTSBot(
        seed,
        pyspiel.RandomRolloutEvaluator(1, seed),
        _EXPLORATION[table],
        max_simulations=10**9,
        final_policy_type=pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT,
        max_wall_clock_time=SECONDS,
    )

    def move(game: cr.Game) -> str:
        state = twin.deal(dealt(game.rules.new_game(seed)))
        for made in game.history:
            theirs = {twin.move(state.action_to_string(a), state): a for a in state.legal_actions()}
            state.apply_action(theirs[made])
        return twin.move(state.action_to_string(search.step(state)), state)

    return move
