"""The list of commands. Only the one that is run is loaded."""

import pkgutil
from collections import UserDict
from typing import Any

from typer import Typer
from typer.core import TyperGroup
from typer.main import get_command

PLACES = {
    "compare": "comparison:compare",
    "extract": "writing:extract",
    "convert": "writing:convert",
    "inspect": "inspection:inspect",
    "enroll": "enrolment:enroll",
    "search": "search:search",
    "verify": "search:verify",
    "serve": "serving:serve",
    "evaluate": "evaluation:evaluate",
    "det": "evaluation:det",
    "synth": "synthesis:synth",
    "demo": "synthesis:demo",
    "info": "inspection:info",
    "gallery": "gallery:app",
    "case": "cases:app",
    "user": "users:app",
    "hand": "hand:app",
    "train": "training:app",
}


class _Loading(UserDict[str, Any]):
    def __getitem__(self, name: str) -> Any:
        found = pkgutil.resolve_name(f"thenar.cli.{self.data[name]}")
        holder = Typer(add_completion=False, rich_markup_mode=None)  # rich help would give every switch a type
        if not isinstance(found, Typer):
            holder.command(name)(found)
            return get_command(holder)
        holder.add_typer(found, name=name)
        group = get_command(holder)
        assert isinstance(group, TyperGroup)
        return group.commands[name]


class Commands(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.commands = _Loading(PLACES)
