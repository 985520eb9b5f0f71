"""Loading a module only when one of its names is used, so that a short command starts quickly."""

import pkgutil
import sys
from collections.abc import Callable


def loader(package: str, places: dict[str, str]) -> Callable[[str], object]:
    """A package's `__getattr__`. Each place is a module within it, a colon, and the name there if that differs."""

    def load(name: str) -> object:
        if name not in places:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        module, _, own_name = places[name].partition(":")
        found = pkgutil.resolve_name(f"{package}.{module}:{own_name or name}")
        setattr(sys.modules[package], name, found)
        return found

    return load
