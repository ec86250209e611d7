"""Drives a model through an evaluation, by way of the client alone."""
