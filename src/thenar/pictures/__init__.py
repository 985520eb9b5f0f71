"""Draws plain data, for every plot and report."""
