"""How well the search bot plays. docs/bots.md gives the figures and the method."""
