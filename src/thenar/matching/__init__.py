"""Comparing templates, by way of the core."""
