"""Whole games. EFFORT multiplies how many are played at each number of players."""

import functools

import pytest

import chimera_rules as cr
from tests.support import EFFORT, broken_invariants, finished, play_out

GAMES = 24 * EFFORT
# The other steps say who may do what, or where cards lie, and have no line in the log.
NARRATED = set(range(1, 53)) - {1, 3, 5, 6, 9, 10, 34, 35, 37, 42, 43, 48, 50}


@functools.cache
def load(players):
    return cr.load("red_rains", players=players, level=2 * players - 1)


def fallen(table):
    """The seats whose Phoenixborn has as many wounds as life."""
    figures = (table["zones"][f"figure[{seat}]"][0] for seat in range(len(table["seats"])))
    return [n for n, card in enumerate(figures) if card["vars"]["wounds"] >= card["traits"]["life"]]


@pytest.mark.parametrize("players", [1, 2])
def test_random_games_end_in_a_win_or_a_loss(players):
    for seed in range(GAMES):
        for game in play_out(load(players).new_game(seed=seed), seed):
            assert not [found.name for found in broken_invariants(game)], seed
        [loser] = fallen(game.view(cr.REFEREE).to_dict())
        assert game.winners == (tuple(range(players)) if loser == players else ()), seed


def test_every_narrated_step_arises_in_random_play():
    unseen = set(NARRATED)
    for seed in range(200):
        for event in finished(load(2).new_game(seed=seed), seed).log(0):
            unseen -= set(map(int, event.to_dict().get("clauses", ())))
        if not unseen:
            break
    assert not unseen


def test_a_face_down_aspect_shows_its_blood_and_nothing_else():
    row = load(1).new_game(seed=0).view(0).to_dict()["zones"]["front[0]"]
    assert row == [{"name": None, "back": blood} for blood in (1, 2, 1, 2)]


def test_being_offered_a_reaction_does_not_show_that_one_is_held():
    offers = set()
    for seed in range(12):
        for game in play_out(load(2).new_game(seed=seed), seed):
            if "reaction" in (game.prompt or ""):
                offers.add(len(game.legal_actions()) > 1)
    assert offers == {True, False}
