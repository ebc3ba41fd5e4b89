"""OpenSpiel's own tests and algorithms, run on rulesets."""

import copy
import functools
import pickle
import random

import numpy as np
import pyspiel
import pytest
from open_spiel.python import observation, policy, rl_environment
from open_spiel.python.algorithms import (
    cfr,
    exploitability,
    get_all_states,
    ismcts,
    mcts,
    outcome_sampling_mccfr,
)

import chimera_rules as cr
from chimera_rules.adapters.open_spiel import as_game
from tests.engine.support import python, refused, small
from tests.support import EFFORT, EVERY_GAME, GAMES, load

Type = pyspiel.GameType
# Between them these have pieces, moves out of turn, hidden picks, copies and a dummy.
UNLIKE = ["leduc_poker", "scopa", "doppelkopf", "hanabi", "hyperchimera42"]

NIM = """
game nim "Nim"
option players: 2
var left: Number = 5
var last: Seat
action take(n in 1 to 2):
  left = left - n
  last = seat
step play_game:
  repeat until left <= 0:
    ask (0 if left = 5 else 1 - last) to take
replace define winners = [last]
"""


@functools.cache
def game_of(name, **settings):
    return as_game(load(name, deals=1) if "deals" in load(name).options else load(name), **settings)


def play(state, seed=0):
    """Plays at random, yielding the state at each decision of a player and at the end."""
    choose = random.Random(seed).choice
    while not state.is_terminal():
        if not state.is_chance_node():
            yield state
        state.apply_action(choose(state.legal_actions()))
    yield state


def last(state, seed=0):
    return list(play(state, seed))[-1]


def after(game, *moves):
    state = game.new_initial_state()
    for move in moves:
        state.apply_action(state.string_to_action(move))
    return state


@pytest.mark.parametrize("name", GAMES if EVERY_GAME else UNLIKE)
def test_openspiels_random_simulation_passes(name):
    game = game_of(name) if EVERY_GAME else game_of(name, max_moves=70)
    pyspiel.random_sim_test(game, num_sims=EFFORT, serialize=True, verbose=False)


def test_leduc_has_the_type_and_the_sizes_of_openspiels():
    def facts(game):
        kind = game.get_type()
        sizes = game.min_utility(), game.max_utility(), game.utility_sum(), game.max_game_length()
        return kind.utility, kind.information, kind.chance_mode, game.num_players(), sizes

    assert facts(game_of("leduc_poker")) == facts(pyspiel.load_game("leduc_poker"))


def test_cfr_plus_gives_the_nash_conv_of_openspiels_leduc():
    found = []
    for game in (game_of("leduc_poker"), pyspiel.load_game("leduc_poker")):
        solver = pyspiel.CFRPlusSolver(game)
        for _ in range(2 * EFFORT):
            solver.evaluate_and_update_policy()
        found.append(pyspiel.nash_conv(game, solver.average_policy()))
    assert found[0] == pytest.approx(found[1], abs=1e-9)


def test_leducs_strings_and_tensors_each_tell_its_936_states_apart():
    states = get_all_states.get_all_states(
        game_of("leduc_poker"), include_terminals=False, to_string=lambda state: state.history_str()
    )
    found = {
        (state.information_state_string(), tuple(state.information_state_tensor()))
        for state in states.values()
    }
    assert len(found) == len(dict(found)) == len(set(dict(found).values())) == 936


def test_cfr_mccfr_and_best_response_solve_a_game_with_no_chance():
    game = as_game(cr.loads(NIM))
    kind = game.get_type()
    assert (kind.utility, kind.chance_mode, kind.information) == (
        Type.Utility.ZERO_SUM,
        Type.ChanceMode.DETERMINISTIC,
        Type.Information.PERFECT_INFORMATION,
    )
    assert exploitability.nash_conv(game, policy.UniformRandomPolicy(game)) > 1
    np.random.seed(0)
    whole, sampled = cfr.CFRPlusSolver(game), outcome_sampling_mccfr.OutcomeSamplingSolver(game)
    for _ in range(40):
        whole.evaluate_and_update_policy()
        for _ in range(20):
            sampled.iteration()
    for solver in (whole, sampled):
        assert exploitability.nash_conv(game, solver.average_policy()) < 0.2
    # Taking two of five leaves the three from which the other player loses.
    start = game.new_initial_state()
    assert (
        whole.average_policy().action_probabilities(start)[start.string_to_action("take 2")] > 0.9
    )


def test_ismcts_finds_the_move_that_wins_whatever_is_hidden():
    game = game_of("leduc_poker")
    moves = "chance KS", "chance JS", "check", "check", "chance KH", "check", "bet"
    dice = np.random.RandomState(0)
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, dice), 13, 60, random_state=dice)
    state = after(game, *moves)
    assert state.action_to_string(bot.step(state)) != "fold"


@pytest.mark.parametrize("name", UNLIKE)
def test_a_resample_has_the_same_information_state(name):
    game, luck, differs = game_of(name, max_moves=70), random.Random(0).random, False
    for number, state in enumerate(play(game.new_initial_state())):
        player = state.current_player()
        if number % 5 == 0 and not state.is_terminal():
            other = state.resample_from_infostate(player, luck)
            for ask in ("information_state_string", "information_state_tensor", "legal_actions"):
                assert getattr(other, ask)() == getattr(state, ask)()
            assert str(game.deserialize_state(other.serialize())) == str(other)
            differs |= str(other) != str(state)
            last(other)
    assert differs


def test_a_tensor_names_what_is_seen_and_what_is_recalled():
    game = as_game(
        small("zone won: seen by nobody\nstep gather after play(card): move card to won")
    )
    state = after(game, "chance QH", "chance AS", "chance KH", "chance KS", "play QH", "play KH")
    tensor, seen = state.information_state_tensor(0), state.observation_tensor(0)
    assert tensor[: len(seen)] == seen
    recalled = {game.features[n] for n in np.flatnonzero(tensor) if n >= len(seen)}
    assert recalled == {
        "AS last seen in hand[0]",
        *(f"{card} last seen in won" for card in ("QH", "KH")),
        *(f"move 1 back {part}" for part in ("by 1", "has play", "has KH")),
        *(f"move 2 back {part}" for part in ("by 0", "has play", "has QH")),
    }
    for text in (state.information_state_string(0), state.observation_string(0)):
        assert "AS" in text and "KS" not in text
    assert "KS" in str(state)


def test_a_new_deal_wipes_out_where_cards_were_last_seen():
    game = as_game(load("whist", deals=2))
    state = next(x for x in play(game.new_initial_state()) if len(x.game.history) > 2 * 52 + 50)
    named = [game.features[n] for n in np.flatnonzero(state.information_state_tensor(0))]
    assert not [name for name in named if "last seen in won" in name]
    assert sum("last seen in hand[0]" in name for name in named) == 13


def test_the_winner_of_a_game_in_which_low_scores_win_has_the_highest_return():
    state = last(game_of("hearts").new_initial_state())
    assert state.returns() == [-points for points in state.game.scores]
    assert state.returns()[state.game.winners[0]] == max(state.returns()) > min(state.returns())


@pytest.mark.parametrize(
    ("name", "utility"),
    [("doppelkopf", "ZERO_SUM"), ("hanabi", "IDENTICAL"), ("scopa", "GENERAL_SUM")],
)
def test_the_utility_of_a_large_game(name, utility):
    assert game_of(name).get_type().utility.name == utility


def test_a_caller_may_give_the_payoffs_and_their_terms():
    game = as_game(small(), payoff=lambda game: [3, 4] if game.scores[0] > 25 else [7, 0])
    assert (game.min_utility(), game.max_utility(), game.utility_sum()) == (0, 7, 7)
    assert game.get_type().utility == Type.Utility.CONSTANT_SUM
    hearts = game_of("hearts", bounds=(-26, 0))
    assert (hearts.min_utility(), hearts.max_utility()) == (-26, 0)
    assert game_of("leduc_poker", zero_sum=False).get_type().utility == Type.Utility.GENERAL_SUM


def test_terms_that_do_not_hold_are_refused():
    for settings, words in [
        ({"bounds": (0, 5)}, "outside the bounds"),
        ({"zero_sum": True}, "do not add up"),
        ({"payoff": lambda game: [1]}, "each player"),
        ({"payoff": lambda game: None}, "each player"),
    ]:
        with refused("payoff", words):
            as_game(small(), **settings)


def test_a_game_that_may_never_end_is_cut_off():
    rules = small("action wait\nreplace step play_game:\n  repeat until no: ask 0 to wait")
    state = last(as_game(rules, max_moves=30).new_initial_state())
    assert len(state.history()) == state.get_game().max_game_length() == 30
    assert state.returns() == [0, 0]


@pytest.mark.parametrize(
    ("steps", "words", "line"),
    [
        ("move 2 cards from stock to hand[1]\n  ask 0 to steal", "chance in disguise", "action"),
        ("ask 0 to guess", "have not been drawn", "rule"),
    ],
)
def test_what_cannot_be_expressed_is_refused_with_its_line(steps, words, line):
    rules = small(
        "action steal(card in hand[1]): move card to hand[0]\n"
        'action guess\nrule lucky on guess "No.": must (first of stock).rank >= queen\n'
        f"replace step play_game:\n  shuffle stock\n  {steps}"
    )
    with refused("inexpressible", words) as caught:
        as_game(rules)
    span = caught.value.diagnostics[0].span
    assert span.source.text.splitlines()[span.line - 1].startswith(line)


def test_bad_arguments_and_actions_are_refused():
    rules, private = small(), pyspiel.PrivateInfoType.NONE
    public = pyspiel.IIGObservationType(perfect_recall=False, private_info=private)
    for call in (
        lambda: as_game("hearts"),
        lambda: as_game(rules, payoff="wins"),
        lambda: as_game(rules, bounds=(1, 1)),
        lambda: as_game(rules, bounds=5),
        lambda: as_game(rules, zero_sum="yes"),
        lambda: as_game(rules, max_moves=0),
        lambda: observation.make_observation(as_game(rules), public),
    ):
        with refused("bad-argument"):
            call()
    state = as_game(rules).new_initial_state()
    for reached in (state.clone(), next(play(state))):
        before = reached.history()
        with refused("illegal-action"):
            reached.apply_action(99)
        assert reached.history() == before


def test_a_state_is_copied_and_travels_to_another_process(tmp_path):
    state = after(game_of("leduc_poker"), "chance KS", "chance JS", "bet")
    twin = copy.deepcopy(state)
    twin.apply_action(twin.string_to_action("fold"))
    assert twin.returns() == [1, -1] and not state.is_terminal()
    (tmp_path / "state").write_bytes(pickle.dumps(state))
    program = (
        "import pickle, sys; state = pickle.load(open(sys.argv[1], 'rb'))\n"
        "print(state.history(), state.information_state_string())"
    )
    expected = f"{state.history()} {state.information_state_string()}\n"
    assert python("-c", program, tmp_path / "state") == expected


def test_openspiels_learning_environment_runs():
    env = rl_environment.Environment(game_of("leduc_poker"), seed=1)
    step = env.reset()
    while not step.last():
        step = env.step([step.observations["legal_actions"][step.current_player()][0]])
    assert sum(step.rewards) == 0
