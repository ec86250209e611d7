"""Draws items around the ledger, and keeps them as item sets with their seeds."""
