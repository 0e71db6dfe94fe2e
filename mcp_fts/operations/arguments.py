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

    hint: str = ""  # the model reads it in every conversation, so it is short
    more: str = ""  # added for people: in --help, OpenAPI and the reference
    bounds: range | None = None  # a command, whose reply may have any size, heeds only the lower one
    may_be_zero: bool = False  # although it has no `bounds` that say so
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


def without_placeholders(arguments: Mapping[str, Argument], given: Mapping[str, Any]) -> dict[str, Any]:
    """Return what a model meant to give. Some fill in every argument, with 0, [""] or [{"field": ""}]."""
    meant = {}
    for name, value in given.items():
        about = arguments[name].about if name in arguments else None
        is_number = about and arguments[name].type.schema["type"] in ("integer", "number")
        if about and is_number and value in (0, "0") and not (about.may_be_zero or 0 in (about.bounds or ())):
            continue
        meant[name] = [item for item in value if not _is_blank(item)] if isinstance(value, list) else value
    return meant


def _is_blank(item: object) -> bool:
    """Whether a list's item has no text. A filter's operator does not count, as a model must choose one."""
    if isinstance(item, dict):
        return all(_is_blank(value) for key, value in item.items() if key != "operator")
    return all(map(_is_blank, item)) if isinstance(item, list) else item in (None, "")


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
