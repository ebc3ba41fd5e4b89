"""Stepping with an observation at each move, through PettingZoo and through OpenSpiel."""

import random

import pyspiel

import chimera_rules as cr
from benchmarks.races import RACES, compare
from chimera_rules.adapters.pettingzoo import Environment


def our_steps(env: Environment, games: int) -> int:
    choice, steps = random.choice, 0
    for _ in range(games):
        env.reset()
        for _ in env.agent_iter():
            observation, _, over, _, _ = env.last()
            env.step(None if over else choice(observation["action_mask"].nonzero()[0]))
            steps += not over
    return steps


def their_steps(rules: pyspiel.Game, games: int) -> int:
    choice, steps = random.choice, 0
    for _ in range(games):
        game = rules.new_initial_state()
        while not game.is_terminal():
            if not game.is_chance_node():
                game.information_state_tensor()
                steps += 1
            game.apply_action(choice(game.legal_actions()))
    return steps


def hearts_with_tensors(rounds: int, games: int = 40) -> float:
    """Our players' steps a second, over OpenSpiel's."""
    options, parameters = RACES["hearts"]
    env = Environment(cr.load("hearts", deals=1, **options))
    theirs = pyspiel.load_game("hearts", parameters)
    more_steps = our_steps(env, 10 * games) / their_steps(theirs, 10 * games)
    slower = compare(lambda: their_steps(theirs, games), lambda: our_steps(env, games), rounds)
    return slower * more_steps
