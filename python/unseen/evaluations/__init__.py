"""The rules of an evaluation: admission, attempts, sealing and results."""
