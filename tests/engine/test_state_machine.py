"""However a game is copied, stored or wound back, it is the game that its moves make."""

import pickle

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

import chimera_rules as cr
from tests.engine.support import advanced, observed, table
from tests.support import EFFORT, SAMPLE, load

SETTINGS = settings(
    max_examples=3 * EFFORT,
    stateful_step_count=15,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


class Host(RuleBasedStateMachine):
    def __init__(self, rules):
        super().__init__()
        self.rules = rules
        self.game = None
        self.left_behind = []

    @initialize(seed=st.integers(0, 2**128), manual=st.booleans(), count=st.integers(0, 30))
    def start(self, seed, manual, count):
        self.new_game = lambda: self.rules.new_game(seed, manual_chance=manual)
        self.game, self.straight, self.moves = self.new_game(), self.new_game(), []
        self.apply(count, seed)

    @rule(count=st.sampled_from([1, 2, 7, 64]), seed=st.integers(0, 99))
    def apply(self, count, seed):
        known = len(self.moves)
        self.moves += map(str, advanced(self.game, count, seed).history[known:])

    @precondition(lambda self: not self.game.is_over)
    @rule(index=st.integers(0, 999))
    def apply_text(self, index):
        legal = self.game.legal_actions()
        self.moves.append(str(legal[index % len(legal)]))
        self.game.apply(f" {self.moves[-1].swapcase()} ")

    @rule(data=st.data())
    def apply_illegal(self, data):
        legal = self.game.legal_actions()
        near = [f"{action} nonsense" for action in legal[:1]]
        stale = [move for move in self.moves if move not in legal and self.game.why_not(move)]
        move = data.draw(st.sampled_from([*stale[-5:], *near, "", "nonsense", None]))
        with pytest.raises(cr.IllegalAction):
            self.game.apply(move)

    @rule(keep_copy=st.booleans())
    def clone(self, keep_copy):
        other = self.game.clone()
        if keep_copy:
            self.game, other = other, self.game
        self.left_behind.append((advanced(other, 2), other.history, table(other)))

    @rule(count=st.sampled_from([1, 2, 7, 65]))
    def undo(self, count):
        for _ in range(min(count, len(self.moves))):
            self.game.undo()
            self.moves.pop()

    @rule()
    def pickle(self):
        self.game = pickle.loads(pickle.dumps(self.game))

    @rule()
    def save_and_restore(self):
        self.game = cr.restore(self.game.save())

    @invariant()
    def agrees_with_a_straight_replay(self):
        if list(self.straight.history) != self.moves[: len(self.straight.history)]:
            self.straight = self.new_game()
        for move in self.moves[len(self.straight.history) :]:
            self.straight.apply(move)
        assert observed(self.game) == observed(self.straight)

    def teardown(self):
        if self.game:
            # So few examples may leave a rule out.
            self.pickle()
            self.save_and_restore()
            self.agrees_with_a_straight_replay()
            assert table(advanced(self.game, 60)) == table(advanced(self.straight, 60))
        for game, history, view in self.left_behind:
            assert (game.history, table(game)) == (history, view)


@pytest.mark.parametrize("name", sorted({*SAMPLE, "doppelkopf", "hanabi", "texas_holdem"}))
def test_a_game_never_diverges_from_a_straight_replay(name):
    run_state_machine_as_test(lambda: Host(load(name)), settings=SETTINGS)
