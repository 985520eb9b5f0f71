"""Recognising low-resolution photos of hands, by their creases."""

from thenar.hand.model import Candidate, Model
from thenar.hand.region import NoHandError, Region, find_region

__all__ = ["Candidate", "Model", "NoHandError", "Region", "find_region"]
