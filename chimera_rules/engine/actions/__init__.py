"""Moves: their text and ids, how typed ones are read, and why one is refused."""
