"""Any reply as JSON: field by field, as `model/json.py` marks them, or in its shape from `shapes.py`."""

import json
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

from mcp_fts.model.json import INLINE, TIMESTAMP, Brief
from mcp_fts.render.markdown import escaped
from mcp_fts.render.shapes import SHAPES, rounded
from mcp_fts.render.view import Detail
from mcp_fts.text.wording import timestamp

_LONGEST_TEXT = 2000  # characters, in a reply that has to be shortened


def to_json(reply: object, detail: Detail) -> str:
    """A reply whose lists had to be cut says so."""
    converter = _Converter(detail)
    data = converter.convert(reply)
    return dumps(data | {"shortened": True} if converter.has_cut else data)


def to_data(reply: object) -> Any:
    return json.loads(to_json(reply, Detail()))


def dumps(data: object) -> str:
    return escaped(json.dumps(data, ensure_ascii=False, separators=(",", ":"), default=_fields))


def marks(annotation: object) -> tuple[object, ...]:
    return getattr(annotation, "__metadata__", ())


class _Converter:
    def __init__(self, detail: Detail) -> None:
        self.has_cut = False
        self._detail = detail

    def convert(self, value: Any, brief: bool = False) -> Any:
        if shape := SHAPES.get(type(value)):
            return shape(value, self._detail)
        match value:
            case list() | tuple():
                has_places = value and isinstance(value[0], int | None)  # ranks, which stay whole
                kept = value[: self._detail.most] if brief and not has_places else value
                self.has_cut |= len(kept) < len(value)
                return [self.convert(each, brief) for each in kept]
            case dict():
                return {name: self.convert(each) for name, each in value.items()}
            case float():
                return rounded(value)
            case str() if brief and self._detail.width and len(value) > _LONGEST_TEXT:
                self.has_cut = True
                return value[:_LONGEST_TEXT] + "…"
        return self._object(value) if is_dataclass(value) else value

    def _object(self, value: Any) -> dict[str, Any]:
        data: dict[str, Any] = {}
        brief = isinstance(value, Brief)
        for name, marked in _declared(value.__class__):
            if (each := getattr(value, name)) is None and brief:
                continue
            if INLINE in marked:
                data |= self.convert(each)
            else:
                data[name] = timestamp(each) if TIMESTAMP in marked else self.convert(each, brief)
        return data


@cache
def _declared(kind: Any) -> list[tuple[str, tuple[object, ...]]]:
    return [(field.name, marks(field.type)) for field in fields(kind)]


def _fields(value: Any) -> dict[str, Any]:
    """For a plain data type inside a shape."""
    return {name: getattr(value, name) for name, _ in _declared(value.__class__)}
