"""Fixes the options, folds constants and turns the checked tree into IR.

Each module uses only those before it: pack, ranges, fold, body, places, lists, bitset, tabulate,
measures, masks, queries, routines, combinations, intervals, domains, legality, waiting, chance,
decisions, values, moves, statements, work, assemble.
"""

from chimera_rules.compiler.lower.assemble import lower

__all__ = ["lower"]
