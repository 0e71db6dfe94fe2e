"""The check of PDF.

pdfium lists only the actions of links and bookmarks. So it writes a copy, without encryption or object
streams and in a regular form, and the dictionaries of that copy are read here.
"""

import io
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2.raw as raw

from mcp_fts.extract.readers.pdf import pages
from mcp_fts.extract.source import Source
from mcp_fts.research.inert import rules

_REGULAR = rb"[^\0\s()<>\[\]{}/%]"
_TOKEN = re.compile(
    rb"(?P<reference>\d+) \d+ R|(?P<object>\d+) \d+ obj|/(?P<name>" + _REGULAR + rb"*)|(?P<open><<|\[)"
    rb"|(?P<close>>>|\])|\((?P<string>(?:[^\\)]|\\.)*+)\)|<(?P<hex>[0-9A-Fa-f]*)>|(?P<stream>stream\r\n)"
    rb"|%.*?\n|(?P<word>" + _REGULAR + rb"+)",
    re.S,
)
_ESCAPE = re.compile(rb"#([0-9A-Fa-f]{2})")
# In the file itself too, as another viewer may find objects in a damaged file that pdfium does not.
_RUNS = re.compile(rb"/S[\0\s]*/(?:Launch|JavaScript)\b")

_WITHIN_DOCUMENT = frozenset("GoTo GoToDp Named Thread Hide ResetForm SetOCGState Trans".split())
_ACTIVE_KEYS = frozenset("JS XFA RichMediaContent 3DD Movie".split())

Dictionary = dict[str, Any]  # a name is a `str`, and a string is `bytes`


class _Reference(NamedTuple):
    number: int


def is_inert(source: Source) -> bool:
    """Whether it has no script, and only actions that stay in the document or are links to click on."""
    if _RUNS.search(_unescaped(source.data())):
        return False
    source.stream.seek(0)
    copy = io.BytesIO()
    with pages.opened(source.stream) as pdf:
        pdf.save(copy, flags=raw.FPDF_REMOVE_SECURITY)
    return _Objects(copy.getvalue()).are_inert()


def _unescaped(name: bytes) -> bytes:
    return _ESCAPE.sub(lambda escape: bytes.fromhex(escape[1].decode()), name)


class _Objects:
    """The objects of a file that pdfium wrote."""

    def __init__(self, data: bytes) -> None:
        self._numbered: dict[int, list[Any]] = {}  # each object's value comes first in its list
        self._dictionaries: list[Dictionary] = []
        self._streams: list[Dictionary] = []
        self._parse(data)

    def are_inert(self) -> bool:
        in_other_file = any("F" in stream or "Ref" in stream for stream in self._streams)
        return not in_other_file and all(map(self._is_inert, self._dictionaries))

    def _parse(self, data: bytes) -> None:
        unclosed: list[list[Any]] = [[]]
        position = 0
        while token := _TOKEN.search(data, position):
            position, items = token.end(), unclosed[-1]
            match token.lastgroup:
                case "object":
                    unclosed = [self._numbered.setdefault(int(token["object"]), [])]
                case "open":
                    unclosed.append([])
                case "close" if token[0] == b"]":
                    unclosed[-2].append(items)
                    unclosed.pop()
                case "close":
                    self._dictionaries.append(dict(zip(items[::2], items[1::2], strict=True)))
                    unclosed[-2].append(self._dictionaries[-1])
                    unclosed.pop()
                case "stream":
                    self._streams.append(items[-1])
                    position += int(items[-1]["Length"])
                case "reference":
                    items.append(_Reference(int(token["reference"])))
                case "name":
                    items.append(_unescaped(token["name"]).decode("latin-1"))
                case "string":
                    items.append(re.sub(rb"(?s)\\(.)", rb"\1", token["string"]))
                case "hex":
                    items.append(bytes.fromhex(token["hex"].decode()))
                case "word":
                    items.append(token["word"])

    def _resolved(self, value: Any) -> Any:
        if isinstance(value, _Reference):
            return self._resolved(next(iter(self._numbered.get(value.number, ())), None))
        return value

    def _is_inert(self, dictionary: Dictionary) -> bool:
        if not _ACTIVE_KEYS.isdisjoint(dictionary):
            return False
        events = self._resolved(dictionary.get("AA"))
        unasked = [dictionary.get("OpenAction"), *(events.values() if isinstance(events, dict) else ())]
        if any(self._kind(action) not in _WITHIN_DOCUMENT for action in self._actions(unasked)):
            return False
        return all(
            map(self._is_harmless_on_click, self._actions([dictionary.get("A"), dictionary.get("PA")]))
        )

    def _actions(self, values: list[Any]) -> Iterator[Dictionary]:
        """Yield the actions among these values, each with those that follow it."""
        for value in map(self._resolved, values):
            if isinstance(value, list):
                yield from self._actions([each for each in value if self._kind(each)])
            elif self._kind(value):
                yield value
                yield from self._actions([value.get("Next")])

    def _kind(self, value: Any) -> str | None:
        """Return an action's type, and None for anything else."""
        action = self._resolved(value)
        kind = self._resolved(action.get("S")) if isinstance(action, dict) else None
        return kind if isinstance(kind, str) else None

    def _is_harmless_on_click(self, action: Dictionary) -> bool:
        kind = self._kind(action)
        if kind not in ("URI", "GoToR"):
            return kind in _WITHIN_DOCUMENT
        target = self._resolved(action.get("URI" if kind == "URI" else "F", b""))
        names = [target.get(key, b"") for key in ("F", "UF")] if isinstance(target, dict) else [target]
        texts = (self._resolved(name).replace(b"\0", b"").removeprefix(b"\xfe\xff") for name in names)
        return all(rules.is_harmless_link(text.decode("latin-1")) for text in texts)
