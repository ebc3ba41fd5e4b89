"""Each ruling and each kind of effect has an example."""

from pathlib import Path

import pytest

import chimera_rules as cr
from chimera_rules.verify.examples import run_examples
from tests.support import checked


@pytest.fixture(scope="module")
def effects():
    return checked(Path(__file__).with_name("effects.rules"))


def failures(rules):
    return "\n\n".join(f"{o.example.name}\n{d}" for o in run_examples(rules) for d in o.failure)


def test_the_effects_work(effects):
    assert not failures(effects)


def test_the_steps_hold_for_cards_that_act_at_awkward_moments():
    assert not failures(checked(Path(__file__).with_name("awkward.rules")))


def test_a_modifier_on_blood_is_refused_with_the_reason(tmp_path):
    overlay = tmp_path / "bleeder.rules"
    overlay.write_text("modifier thick on blood(unit): blood = red_rains\n", encoding="utf-8")
    with pytest.raises(cr.RulesError, match="it can have no modifier"):
        cr.load("red_rains", overlay)


def test_every_case_and_every_kind_of_effect_has_an_example(effects):
    rulesets = (effects, checked("red_rains"), checked("rimewyrm"))
    tags = {tag for rules in rulesets for found in rules.game.examples for tag in found.clauses}
    assert {tag for tag in tags if tag[0] == "P"} == {f"P{n}" for n in range(1, 27)}
    assert {tag for tag in tags if tag[0] == "K"} == {f"K{n}" for n in range(1, 36)}
