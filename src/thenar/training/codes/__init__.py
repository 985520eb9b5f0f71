"""Fitting the network of the learned codes."""
