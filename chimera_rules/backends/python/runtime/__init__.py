"""The operations of the IR that compiled code calls, with one module for each family."""
