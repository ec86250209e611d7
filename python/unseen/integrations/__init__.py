"""Adapters for other tools: `rewards` (TRL, verl), `curriculum`, `inspect_ai` and `lm_eval`."""
