"""Messages that carry their remedy as data, so that each front can name it in its own words.

Join the pieces with `+`, since an f-string or `str.join` keeps only Python's words:

    raise ResolutionError(f"{name} states no resolution; give it with " + setting("ppi"))
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple, Self


class Setting(NamedTuple):
    """A keyword argument, with the value to give it if the message has one in mind."""

    name: str
    value: object = None

    def __str__(self) -> str:
        return f"`{self.name}=`" if self.value is None else f"`{self.name}={self.value!r}`"


class Api(NamedTuple):
    """A public name, with the prints to call it on if the message has some in mind."""

    name: str
    prints: list[int] | None = None

    def __str__(self) -> str:
        return f"`{self.name}(prints={self.prints})`" if self.prints else f"`{self.name}`"


Remedy = Setting | Api
Words = Callable[[Remedy], str]  # a front's name for each remedy


class Message(str):
    """Text in Python's words, which remembers the parts that are remedies."""

    parts: tuple[str | Remedy, ...]

    def __new__(cls, *pieces: str | Remedy) -> Self:
        message = super().__new__(cls, "".join(map(str, pieces)))
        message.parts = tuple(part for piece in pieces for part in parts_of(piece))
        return message

    def __add__(self, other: str) -> "Message":
        return Message(self, other)

    def __radd__(self, other: str) -> "Message":
        return Message(other, self)


def setting(name: str, value: object = None) -> Message:
    return Message(Setting(name, value))


def api(name: str, prints: list[int] | None = None) -> Message:
    return Message(Api(name, prints))


def joined(separator: str, messages: Iterable[str]) -> Message:
    """As `str.join`, but the remedies are kept."""
    pieces = [piece for message in messages for piece in (separator, message)]
    return Message(*pieces[1:])


def parts_of(message: str | Remedy) -> tuple[str | Remedy, ...]:
    return message.parts if isinstance(message, Message) else (message,)


def worded(message: str, words: Words) -> str:
    return "".join(part if isinstance(part, str) else words(part) for part in parts_of(message))
