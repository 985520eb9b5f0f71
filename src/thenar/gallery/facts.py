"""What a gallery knows of a print beside its template, and the tags by which a search filters on that."""

import itertools
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from thenar.base.errors import LimitError, ThenarError
from thenar.base.messages import setting
from thenar.model.identities import normalise
from thenar.model.positions import parse_position, posed_position, positions_showing
from thenar.model.template import Template

MOST_KEYS = 100
LONGEST_KEY, LONGEST_VALUE = 100, 10_000  # characters
POSITION = "position"
SHA256_DIGITS = 64

Value = str | int
Meta = Mapping[str, Value]
Where = Mapping[str, Value | Iterable[Value]]
Tag = tuple[str, str]  # a key and a value
UNSOLVED: Tag = ("", "unsolved")  # no user's key is blank


@dataclass(frozen=True)
class Facts:
    meta: dict[str, str] = field(default_factory=dict)
    unsolved: bool = False
    source: str = ""  # in hexadecimal: the SHA-256 of the file that it came from, and then which print of that
    image: str = ""  # the SHA-256 of the kept image
    whole: bool = False  # whether all of its image is known to have been read
    edited: bool = False  # whether a person changed its minutiae

    @property
    def file(self) -> str:
        """The SHA-256 of the file that it came from, if that is known."""
        return self.source[:SHA256_DIGITS]

    def encode(self) -> bytes:
        """Empty where nothing is known."""
        known = {name: value for name, value in vars(self).items() if value}
        return json.dumps(known, separators=(",", ":")).encode() if known else b""

    @classmethod
    def decode(cls, content: bytes) -> Self:
        return cls(**json.loads(content)) if content else cls()

    def after(self, earlier: "Facts") -> Self:
        """These facts, with whatever only an earlier enrolment of the same print said."""
        source = self.source or earlier.source
        edited = self.edited if self.source else earlier.edited
        whole = self.whole if self.source else earlier.whole
        return replace(self, meta=checked_meta(earlier.meta | self.meta), source=source, whole=whole, edited=edited)

    def adds_to(self, earlier: "Facts") -> bool:
        return not self.meta.items() <= earlier.meta.items() or (bool(self.image) and not earlier.image)

    def tags(self, position: int) -> set[Tag]:
        meta = {(normalise(key), normalise(value)) for key, value in self.meta.items()}
        return {*meta, (POSITION, str(position)), *([UNSOLVED] if self.unsolved else [])}


@dataclass(frozen=True)
class Filter:
    """A print passes if it is of the right kind, and has one tag of every choice."""

    choices: tuple[frozenset[Tag], ...] = ()
    unsolved: bool = False

    @classmethod
    def of(cls, where: Where | None, unsolved: bool = False) -> Self:
        if not isinstance(where, Mapping | None):
            raise ThenarError(setting("where") + ' must give keys and values, such as {"county": "north"}')
        return cls(tuple(_choice(key, values) for key, values in (where or {}).items()), bool(unsolved))

    def passes(self, tags: set[Tag]) -> bool:
        return (UNSOLVED in tags) == self.unsolved and all(tags & choice for choice in self.choices)


PEOPLE = Filter()


def position_of(template: Template) -> int:
    return posed_position(template.position, template.pose)


def checked_meta(meta: Meta | None) -> dict[str, str]:
    if not isinstance(meta, Mapping | None):
        raise ThenarError(setting("meta") + ' must give keys and values, such as {"county": "north"}')
    checked = {_key(key): _text(value, LONGEST_VALUE) for key, value in (meta or {}).items()}
    if POSITION in checked:
        advice = "; set it with " + setting("position")
        raise ThenarError(f'"{POSITION}" is the print\'s own, and no key for ' + setting("meta") + advice)
    if len(checked) > MOST_KEYS:
        raise LimitError(f"a print may have {MOST_KEYS} keys; keep the rest under its identity in another database")
    return checked


def parse_settings(settings: Iterable[str]) -> dict[str, list[str]]:
    """The values of each key, from texts of the form KEY=VALUE."""
    parsed: dict[str, list[str]] = {}
    for text in settings:
        key, equals, value = text.partition("=")
        if not equals:
            raise ThenarError(f"{text[:40]!r} has no value; write KEY=VALUE, such as county=north")
        parsed.setdefault(_key(key), []).append(value)
    return parsed


def parse_meta(settings: Iterable[str]) -> dict[str, str]:
    parsed = parse_settings(settings)
    for key, values in parsed.items():
        if len(set(values)) > 1:
            raise ThenarError(f"the key {key!r} has two values; a print has one for each key")
    return checked_meta({key: values[0] for key, values in parsed.items()})


def _choice(key: str, values: Value | Iterable[Value]) -> frozenset[Tag]:
    listed = values if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    texts = [normalise(_text(value, LONGEST_VALUE)) for value in listed]
    if _key(key) == POSITION:
        texts = [str(code) for text in texts for code in positions_showing(parse_position(text))]
    return frozenset(itertools.product([_key(key)], texts))


def _key(key: str) -> str:
    key = normalise(_text(key, LONGEST_KEY))
    if not key:
        raise ThenarError("a key is blank; give it a name, such as county")
    return key


def _text(value: object, longest: int) -> str:
    if not isinstance(value, str | int):
        raise ThenarError(f"keys and values are text, and {str(value)[:40]!r} is a {type(value).__name__}")
    if len(str(value)) > longest:
        raise LimitError(f"{str(value)[:40]!r}... is over the limit of {longest:,} characters; shorten it")
    return str(value)
