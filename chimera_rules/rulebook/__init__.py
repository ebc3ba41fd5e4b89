"""Writes a rulebook from a ruleset."""
