"""Adapters for other tools: `rewards` (TRL, verl), `inspect_ai` and `lm_eval`."""
