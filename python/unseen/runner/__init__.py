"""Carries out runs: `plan` says what to do, and `run.Runner` does it through the client."""
