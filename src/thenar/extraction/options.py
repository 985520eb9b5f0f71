"""How the fields of `ReadOptions` become the keywords of Python's calls, the command's flags and the service's form."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import fields
from typing import Any, Generic, NamedTuple, ParamSpec, Protocol, TypeVar, get_args, get_origin

from thenar.formats.reading import Source

Given = TypeVar("Given")
Held = TypeVar("Held")
Result = TypeVar("Result", covariant=True)
Keywords = ParamSpec("Keywords")


class About(NamedTuple):
    """Annotates an option."""

    help: str
    metavar: str | None = None


class Converted(Generic[Given, Held]):
    """A dataclass field that takes what a user gives, None by default, and holds what `convert` makes of that."""

    def __init__(self, convert: Callable[[Given], Held]) -> None:
        self._convert = convert

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, owner: type) -> Held:
        return None if instance is None else vars(instance)[self._name]  # type: ignore[return-value]

    def __set__(self, instance: object, value: Given) -> None:
        vars(instance)[self._name] = self._convert(value)


class Declared(NamedTuple):
    name: str
    type: Any  # of what a user gives
    default: Any
    about: About


@functools.cache
def declared(options: Any) -> list[Declared]:
    """The fields of a dataclass whose types are all `Annotated` with an `About`."""
    found = []
    for field in fields(options):
        given, about = get_args(field.type)
        if get_origin(given) is Converted:
            given = get_args(given)[0]
        found.append(Declared(field.name, given, field.default, about))
    return found


class ReadsOne(Protocol[Keywords, Result]):
    def __call__(
        self, source: Source, number: int | None = None, *args: Keywords.args, **options: Keywords.kwargs
    ) -> Result: ...


class ReadsAll(Protocol[Keywords, Result]):
    def __call__(self, source: Source, *args: Keywords.args, **options: Keywords.kwargs) -> Result: ...


def reads_one(
    options: Callable[Keywords, Any], **defaults: object
) -> Callable[[Callable[..., Result]], ReadsOne[Keywords, Result]]:
    """Gives a function of a source, a number and `options` a keyword for each option in place of that argument."""
    return functools.partial(_with_keywords, options, defaults)


def reads_all(options: Callable[Keywords, Any]) -> Callable[[Callable[..., Result]], ReadsAll[Keywords, Result]]:
    """The same, for a function that takes no number."""
    return functools.partial(_with_keywords, options, {})


def _with_keywords(options: Any, defaults: dict[str, object], function: Callable[..., Any]) -> Any:
    own = inspect.signature(function)
    parameters = [parameter for parameter in own.parameters.values() if parameter.name != "options"]
    keywords = {
        name: inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=defaults.get(name, usual), annotation=kind
        )
        for name, kind, usual, _ in declared(options)
    }

    @functools.wraps(function)
    def call(*arguments: Any, **named: Any) -> Any:
        given = {name: named.pop(name, keyword.default) for name, keyword in keywords.items()}
        return function(*arguments, options=options(**given), **named)

    call.__signature__ = own.replace(parameters=[*parameters, *keywords.values()])  # type: ignore[attr-defined]
    return call
