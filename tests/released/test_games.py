"""A seed gives the game that it gave in the first release, in bundled games and authors' own."""

import json
import os

import pytest

from tests.released.fingerprints import FAULT, HERE, fingerprint, load

RECORDED = json.loads((HERE / "fingerprints.json").read_text(encoding="utf-8"))
SEEDS = int(os.environ.get("RELEASED_SEEDS", "3"))
CORRECTED = {
    ("rimewyrm", 36),  # An aspect paid its blood twice.
}


@pytest.mark.parametrize("name", RECORDED)
def test_a_seed_gives_the_same_game(name):
    rules, recorded = load(name), RECORDED[name].split()[:SEEDS]
    played = {seed: was for seed, was in enumerate(recorded) if was != FAULT}
    changed = {seed for seed, was in played.items() if fingerprint(rules, seed) != was}
    assert changed == {seed for game, seed in CORRECTED if game == name and seed < SEEDS}
