"""Seeded synthetic palms, with their true pose, mask and minutiae."""

from thenar.synthesis.impression import Impression
from thenar.synthesis.palm import Palm

__all__ = ["Impression", "Palm"]
