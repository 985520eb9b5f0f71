"""Recognising photos of hands by their creases, and scans of palms by their ridges."""

from thenar.hand.model import Candidate, Model
from thenar.hand.region import NoHandError, Region, find_region

__all__ = ["Candidate", "Model", "NoHandError", "Region", "find_region"]
