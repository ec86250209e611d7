"""Tests whether a score was trained in: what to ask a model, and what its answers show."""
