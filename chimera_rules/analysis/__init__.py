"""Bots that play any ruleset, and measurements of the games that they play."""

from chimera_rules.analysis.bots import Bot, RandomBot
from chimera_rules.analysis.matches import Fault, Outcome
from chimera_rules.analysis.random_games import random_playouts
from chimera_rules.analysis.report import Comparison, Report
from chimera_rules.analysis.search import Advice, SearchBot
from chimera_rules.analysis.simulation import compare, simulate
from chimera_rules.analysis.teaching import Training, train, training_advice

__all__ = [
    "Advice",
    "Bot",
    "Comparison",
    "Fault",
    "Outcome",
    "RandomBot",
    "Report",
    "SearchBot",
    "Training",
    "compare",
    "random_playouts",
    "simulate",
    "train",
    "training_advice",
]
