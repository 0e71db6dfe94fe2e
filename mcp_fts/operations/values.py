"""The types of arguments: their schemas, and how the values that clients send are converted.

Clients lose the type of an `anyOf` or `$ref`, so every schema is flat and has one type. Models send a number
for a text, a text for a list, or JSON inside a text. All that is unambiguous, so it is taken.
"""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from mcp_fts.errors import InvalidRequest
from mcp_fts.model.filter_fields import AMOUNT, RANGE_FIELDS, UNORDERED_FIELDS
from mcp_fts.model.search import Filter
from mcp_fts.render.markdown import encodable
from mcp_fts.text.wording import unknown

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
class ValueType:
    schema: Mapping[str, Any]
    expected: str  # completes "... must be"
    convert: Callable[[Any], Any]  # from JSON; raises ValueError
    from_words: Callable[[Sequence[str]], Any] = tuple  # a list, from the command line


@cache
def of(hint: Any, bounds: range | None = None) -> ValueType:
    """The type for an annotation. None is never sent: it stands for an argument that was not given."""
    if get_origin(hint) in (Union, UnionType):
        [hint] = (each for each in get_args(hint) if each is not NoneType)
    if get_origin(hint) is Literal:
        return _choice(get_args(hint))
    if get_origin(hint) is tuple and get_origin(inner := get_args(hint)[0]) is Literal:
        return _choices(_choice(get_args(inner)))
    return _whole_number(bounds) if hint is int else _TYPES[hint]


def _choice(choices: tuple[str, ...]) -> ValueType:
    def convert(value: object) -> str:
        return choices[choices.index(_text(value).strip().lower())]

    return ValueType({"type": "string", "enum": list(choices)}, f"one of {', '.join(choices)}", convert)


def _choices(each: ValueType) -> ValueType:
    def convert(value: object) -> tuple[str, ...]:
        return tuple(map(each.convert, " ".join(_texts(value)).replace(",", " ").split()))

    return ValueType(
        {"type": "array", "items": each.schema}, f"a list, with each item {each.expected}", convert
    )


def _whole_number(bounds: range | None) -> ValueType:
    def convert(value: object) -> int:
        number = int(_text(value).removesuffix(".0"))
        if number not in (bounds or range(_LARGEST)):
            raise ValueError
        return number

    if bounds is None:
        return ValueType({"type": "integer"}, f"a whole number from 0 to {_LARGEST - 1:,}", convert)
    schema = {"type": "integer", "minimum": bounds[0], "maximum": bounds[-1]}
    return ValueType(schema, f"a whole number from {bounds[0]} to {bounds[-1]}", convert)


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


def _filter_from_text(text: str) -> Filter:
    if not (found := re.fullmatch(r"\s*(\w+)\s*(!?=)(.+)", text, re.DOTALL)):
        raise InvalidRequest(f"{text!r} is not FIELD=VALUE, FIELD!=VALUE or FIELD=FROM..TO.")
    field, sign, value = found.groups()
    if sign == "=" and _is_range(field.lower(), value):
        start, _, end = value.partition("..")
        return Filter(field, "range", start=start.strip() or None, end=end.strip() or None)
    return Filter(field, "eq" if sign == "=" else "not", value.strip())


def _is_range(field: str, value: str) -> bool:
    """A folder's name may have dots, so where it may be the value, only numbers make a range."""
    if field in (*RANGE_FIELDS, "year", "month", "version", AMOUNT):
        return ".." in value
    return field not in UNORDERED_FIELDS and bool(re.fullmatch(r" *([\d*].*(?<!\.))?\.\. *([\d*].*)?", value))


_TYPES: dict[object, ValueType] = {
    str: ValueType(_TEXT, "text", _text),
    float: ValueType({"type": "number"}, "a number", lambda value: float(_text(value))),
    bool: ValueType({"type": "boolean"}, "true or false", _flag),
    tuple[str, ...]: ValueType(_TEXTS, "a list of texts", _texts),
    tuple[Filter, ...]: ValueType(
        {"type": "array", "items": {"type": "object", "properties": _FILTER_KEYS, "required": ["field"]}},
        f"a list such as {_FILTER_EXAMPLE}",
        _filters,
        lambda words: tuple(map(_filter_from_text, words)),
    ),
}
