"""Bots that play any ruleset, and measurements of the games that they play."""

from chimera_rules.analysis.bots import Bot, RandomBot
from chimera_rules.analysis.matches import Fault, Outcome
from chimera_rules.analysis.random_games import random_playouts
from chimera_rules.analysis.report import Comparison, Report
from chimera_rules.analysis.search import SearchBot
from chimera_rules.analysis.simulation import compare, simulate

__all__ = [
    "Bot",
    "Comparison",
    "Fault",
    "Outcome",
    "RandomBot",
    "Report",
    "SearchBot",
    "compare",
    "random_playouts",
    "simulate",
]
