"""What is found out about some rules before a policy is learnt for them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from random import Random

from chimera_rules.analysis.luck import at_random
from chimera_rules.compiler.types import Type
from chimera_rules.diagnostics import RulesError
from chimera_rules.engine import inspect
from chimera_rules.engine.game import Ruleset

_TRIALS, _LONGEST_TRIAL = 4, 120
# An option with more values than this, such as a target, seldom changes how to play a deal.
_FEW_VALUES = 20
_TRIES_A_VARIANT = 6


def remembered_zones(rules: Ruleset) -> list[str]:
    """The hidden zones whose cards a spectator could always name, in a few random games."""
    zones = [x for x in inspect.machine(rules).runtime.sight.zones if x.sight != inspect.EVERYONE]
    used, doubted = set(), set()
    for seed in range(_TRIALS):
        with suppress(RulesError):
            game, rng = rules.new_game(seed), Random(seed)
            while not game.is_over and inspect.move_count(game) < _LONGEST_TRIAL:
                state, slots = inspect.state(game), inspect.public_slots(game)
                for zone in zones:
                    for card in inspect.cards_of(state[zone.address]):
                        used.add(zone.holder.name)
                        if slots[card].bit_count() > 1:
                            doubted.add(zone.holder.name)
                game.apply(at_random(game.legal_actions(), rng))
    return sorted(used - doubted)


def few_values(type_: Type) -> list[object]:
    """Those of an option, as `load` takes them, unless there are many."""
    values: list[object] = [False, True] if type_.kind == "bool" else []
    if type_.enum:
        values = [member.name for member in type_.enum.members.values()]
    elif type_.bounds and type_.bounds[1] - type_.bounds[0] < _FEW_VALUES:
        values = [*range(type_.bounds[0], type_.bounds[1] + 1)]
    return values + [None] * (type_.optional and bool(values))


def variants_of(rules: Ruleset, most: int, rng: Random) -> list[Ruleset]:
    """The rules, and then at `most` so many choices of the options that they were not given."""
    found, given = [rules], inspect.given_options(rules)
    for setting in _settings(rules, most * _TRIES_A_VARIANT, rng):
        if len(found) > most:
            break
        with suppress(RulesError):
            other = inspect.ruleset(inspect.checked(rules), setting | given)
            other.new_game(0)
            if all(other.options != each.options for each in found):
                found.append(other)
    return found


def _settings(rules: Ruleset, count: int, rng: Random) -> Iterator[dict[str, object]]:
    """Each option goes through all its values before it has one again."""
    options = inspect.checked(rules).game.options
    free = {name: few_values(option.type) for name, option in options.items()}
    packs: dict[str, list[object]] = {name: [] for name in free if len(free[name]) > 1}
    for _ in range(count):
        for name, pack in packs.items():
            pack += [] if pack else rng.sample(free[name], len(free[name]))
        yield {name: pack.pop() for name, pack in packs.items()}
