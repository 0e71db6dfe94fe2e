"""An operation's arguments, taken from the keyword-only parameters of its function."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, is_dataclass
from typing import Annotated, Any, Literal, get_args, get_origin

from mcp_fts.errors import InvalidRequest
from mcp_fts.operations import values
from mcp_fts.text.wording import unknown

FrontEnd = Literal["tool", "rest", "command"]


@dataclass(frozen=True)
class Arg:
    """Describes a parameter, inside `Annotated`."""

    hint: str = ""  # the model reads it in every conversation, so it says only what the name does not
    more: str = ""  # added for people: in --help, OpenAPI and the reference
    bounds: range | None = None  # a command, whose reply may have any size, heeds only the lower one
    type: values.ValueType | None = None  # where the annotation does not give it
    option: str = ""  # the command's option, if it is not --name. `--text=text` is a flag that sets a value
    metavar: str = ""
    only: tuple[FrontEnd, ...] = ("tool", "rest", "command")

    @property
    def help(self) -> str:
        return f"{self.hint} {self.more}".strip()


@dataclass(frozen=True)
class Argument:
    name: str
    type: values.ValueType
    about: Arg
    default: Any

    @property
    def required(self) -> bool:
        return self.default is inspect.Parameter.empty

    def schema(self, description: str) -> dict[str, Any]:
        known = {"description": description, "default": not self.required and self.default}
        return {**self.type.schema, **{name: value for name, value in known.items() if value}}


def declared(function: Callable[..., object]) -> dict[str, Argument]:
    """The fields of a dataclass among the parameters are arguments of their own."""
    arguments: dict[str, Argument] = {}
    for name, parameter in inspect.signature(function).parameters.items():
        hint, about = parameter.annotation, Arg()
        if parameter.kind is not parameter.KEYWORD_ONLY:
            continue
        if get_origin(hint) is Annotated:
            hint, *_, about = get_args(hint)
        if isinstance(hint, type) and is_dataclass(hint):
            arguments |= declared(hint)
        else:
            arguments[name] = Argument(
                name, about.type or values.of(hint, about.bounds), about, parameter.default
            )
    return arguments


def grouped(function: Callable[..., object], given: Mapping[str, Any]) -> dict[str, Any]:
    """The reverse: the values of arguments, as the function takes them."""
    rest = dict(given)
    for name, group in function.__annotations__.items():
        if name in (function.__kwdefaults__ or ()) and isinstance(group, type) and is_dataclass(group):
            rest[name] = group(
                **{each: rest.pop(each) for each in group.__dataclass_fields__ if each in rest}
            )
    return rest


def read(arguments: Mapping[str, Argument], given: Mapping[str, Any]) -> dict[str, Any]:
    """The checked values of what a client sent. Null is the same as not given."""
    checked = {}
    for name, value in given.items():
        if (argument := arguments.get(name)) is None:
            raise InvalidRequest(unknown("argument", name, arguments))
        if value is None or (value in ("", "null") and argument.type is not values.of(str)):
            continue
        try:
            checked[name] = argument.type.convert(value)
        except (ValueError, RecursionError):
            raise InvalidRequest(f"`{name}` must be {argument.type.expected}, not {value!r:.80}.") from None
    for name, argument in arguments.items():
        if argument.required and name not in checked:
            raise InvalidRequest(f"`{name}` is needed. {argument.about.help}".strip())
    return checked
