"""The save format, and restoring a game from it."""
