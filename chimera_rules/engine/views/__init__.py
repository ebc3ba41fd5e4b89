"""What a player is shown: the table as it is now, and the log."""
