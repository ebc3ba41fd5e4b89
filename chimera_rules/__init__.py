"""A language for the rules of card games, and the engine that runs it."""

from chimera_rules import schema
from chimera_rules.diagnostics import IllegalAction, RulesError
from chimera_rules.engine.actions.action import Action
from chimera_rules.engine.game import CHANCE, Game, Ruleset
from chimera_rules.engine.loader import Loader, load, loads, restore
from chimera_rules.engine.views.events import Event
from chimera_rules.engine.views.view import View
from chimera_rules.engine.views.viewpoint import REFEREE

__all__ = [
    "CHANCE",
    "REFEREE",
    "Action",
    "Event",
    "Game",
    "IllegalAction",
    "Loader",
    "RulesError",
    "Ruleset",
    "View",
    "load",
    "loads",
    "restore",
    "schema",
]
