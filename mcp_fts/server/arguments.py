"""A tool's arguments: flat, singly typed schemas going out, and what models really send coming in.

Clients lose the type of an `anyOf` or `$ref`, and models send a number for a text, a text for a list, JSON
inside a text, or null for "not given". All that is unambiguous, so it is taken; the rest is an error that
says what would do.
"""

import inspect
import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Annotated, Any, Literal, get_args, get_origin

from mcp_fts.errors import InvalidRequest
from mcp_fts.model.search import Filter
from mcp_fts.render.markdown import encodable

_LARGEST = 2**63 - 1  # that SQLite can bind
_FILTER_EXAMPLE = '[{"field": "language", "value": "de"}]'
_TEXT = {"type": "string"}
_TEXTS = {"type": "array", "items": _TEXT}
_FILTER_KEYS = {
    "field": _TEXT,
    "operator": {"type": "string", "enum": ["eq", "in", "not", "not_in", "range"]},
    "value": _TEXT,
    "values": _TEXTS,
    "from": _TEXT,
    "to": _TEXT,
}


@dataclass(frozen=True)
class Kind:
    schema: Mapping[str, Any]
    expected: str  # completes "... must be"
    convert: Callable[[Any], Any]  # raises ValueError


@dataclass(frozen=True)
class Argument:
    name: str
    kind: Kind
    description: str
    default: object

    @property
    def required(self) -> bool:
        return self.default is inspect.Parameter.empty

    @property
    def schema(self) -> dict[str, Any]:
        schema = dict(self.kind.schema)
        if self.description:
            schema["description"] = self.description
        if self.default and not self.required:
            schema["default"] = self.default
        return schema


def declared(function: Callable[..., object]) -> dict[str, Argument]:
    """A function's keyword-only parameters. `Annotated` adds a description, a `range` or a `Kind`."""
    arguments = {}
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is parameter.KEYWORD_ONLY:
            hint = parameter.annotation
            hint, *extras = get_args(hint) if get_origin(hint) is Annotated else [hint]
            bounds = next((extra for extra in extras if isinstance(extra, range)), None)
            description = next((extra for extra in extras if isinstance(extra, str)), "")
            kind = next((extra for extra in extras if isinstance(extra, Kind)), None) or _kind(hint, bounds)
            arguments[name] = Argument(name, kind, description, parameter.default)
    return arguments


def read(arguments: Mapping[str, Argument], given: Mapping[str, Any]) -> dict[str, Any]:
    """The values to call the function with."""
    values = {}
    for name, value in given.items():
        if (argument := arguments.get(name)) is None:
            raise InvalidRequest(unknown("argument", name, arguments))
        if value is None or (value in ("", "null") and argument.kind is not _KINDS[str]):
            continue
        try:
            values[name] = argument.kind.convert(value)
        except (ValueError, RecursionError):
            raise InvalidRequest(f"`{name}` must be {argument.kind.expected}, not {value!r:.80}.") from None
    for name, argument in arguments.items():
        if argument.required and name not in values:
            raise InvalidRequest(f"`{name}` is needed. {argument.description}".strip())
    return values


def unknown(what: str, name: str, choices: Iterable[str]) -> str:
    choices = list(choices)
    guess = "".join(f" Did you mean `{close}`?" for close in get_close_matches(name[:60], choices, 1))
    return f"There is no {what} {name!r:.60}.{guess} There are: {', '.join(choices) or 'none'}."


def _kind(hint: Any, bounds: range | None) -> Kind:
    if get_origin(hint) is Literal:
        return _choice(get_args(hint))
    if get_origin(hint) is tuple and get_origin(inner := get_args(hint)[0]) is Literal:
        return _choices(_choice(get_args(inner)))
    return _whole_number(bounds) if hint in (int, int | None) else _KINDS[hint]


def _choice(choices: tuple[str, ...]) -> Kind:
    def convert(value: object) -> str:
        return choices[choices.index(_text(value).strip().lower())]

    return Kind({"type": "string", "enum": list(choices)}, f"one of {', '.join(choices)}", convert)


def _choices(each: Kind) -> Kind:
    def convert(value: object) -> tuple[str, ...]:
        return tuple(map(each.convert, " ".join(_texts(value)).replace(",", " ").split()))

    return Kind({"type": "array", "items": each.schema}, f"a list, with each item {each.expected}", convert)


def _whole_number(bounds: range | None) -> Kind:
    def convert(value: object) -> int:
        number = int(_text(value).removesuffix(".0"))
        if number not in (bounds or range(_LARGEST)):
            raise ValueError
        return number

    if bounds is None:
        return Kind({"type": "integer"}, f"a whole number from 0 to {_LARGEST - 1:,}", convert)
    schema = {"type": "integer", "minimum": bounds[0], "maximum": bounds[-1]}
    return Kind(schema, f"a whole number from {bounds[0]} to {bounds[-1]}", convert)


def _text(value: object) -> str:
    match value:
        case bool():
            raise ValueError
        case str() | int() | float():
            return encodable(str(value))
        case [str(only)]:
            return encodable(only)
    raise ValueError


def _flag(value: object) -> bool:
    return ("false", "0", "no", "true", "1", "yes").index(str(value).strip().lower()) >= 3


def items(value: object) -> list[Any]:
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        try:
            value = json.loads(value)
        except ValueError:
            return [value]  # such as the file name "[draft] offer.md"
    return value if isinstance(value, list) else [value]


def _texts(value: object) -> tuple[str, ...]:
    return tuple(_text(item) for item in items(value) if item is not None)


def _filters(value: object) -> tuple[Filter, ...]:
    filters = []
    for item in (each for outer in items(value) for each in items(outer) if each is not None):
        if not isinstance(item, dict):
            raise ValueError
        if "field" in item:
            filters.append(_filter(item))
        elif item.keys() & _FILTER_KEYS.keys():
            raise ValueError
        else:  # {"language": "de"} and {"file_size": {"from": 5000}}
            for field, rest in item.items():
                filters.append(
                    _filter({**(rest if isinstance(rest, dict) else {"value": rest}), "field": field})
                )
    return tuple(filters)


def _filter(item: dict[str, Any]) -> Filter:
    if strange := [key for key in item if key not in _FILTER_KEYS]:
        raise InvalidRequest(unknown("filter key", strange[0], _FILTER_KEYS))
    given = {key: value for key, value in item.items() if value not in (None, "", [])}
    if isinstance(given.get("value"), list):
        given["values"] = [*given.pop("value"), *items(given.get("values", []))]
    values = _texts(given.pop("values", []))
    texts = {key: _text(value) for key, value in given.items()}
    implied = "range" if texts.keys() & {"from", "to"} else "in" if values else "eq"
    operator = texts.get("operator", implied).strip().lower()
    return Filter(
        texts.get("field", ""), operator, texts.get("value"), values, texts.get("from"), texts.get("to")
    )


_KINDS: dict[object, Kind] = {
    str: Kind(_TEXT, "text", _text),
    float: Kind({"type": "number"}, "a number", lambda value: float(_text(value))),
    bool: Kind({"type": "boolean"}, "true or false", _flag),
    tuple[str, ...]: Kind(_TEXTS, "a list of texts", _texts),
    tuple[Filter, ...]: Kind(
        {"type": "array", "items": {"type": "object", "properties": _FILTER_KEYS, "required": ["field"]}},
        f"a list such as {_FILTER_EXAMPLE}",
        _filters,
    ),
}
# For every tool but `search`, whose schema spells filters out once for all.
FILTERS_IN_BRIEF = replace(_KINDS[tuple[Filter, ...]], schema={"type": "array", "items": {"type": "object"}})
