"""What a table shows and offers, and a session at it. There is no terminal here, and no HTTP."""
