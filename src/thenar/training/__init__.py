"""Rebuilding what Thenar has fitted: the registration network and reference, and the calibration."""
