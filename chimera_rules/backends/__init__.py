"""What turns the IR into a running game."""
