"""From ridges to a pose."""
