from collections import Counter

from tests.engine.fuzz import attempt
from tests.support import EFFORT


def test_mutated_rules_and_saves_raise_nothing_but_rules_errors():
    outcomes = Counter(map(attempt, range(100 * EFFORT)))
    assert outcomes["played"] >= 10, "The mutations no longer get as far as the engine."
    assert outcomes["syntax"] and outcomes["bad-save"]
