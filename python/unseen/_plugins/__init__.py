"""Private puzzles, written in Python. Nothing here is imported until one is asked for."""
