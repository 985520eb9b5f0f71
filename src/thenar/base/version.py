"""The release, which the core states."""

from thenar import _core

__version__ = _core.VERSION
