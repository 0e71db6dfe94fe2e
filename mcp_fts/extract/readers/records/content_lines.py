"""The syntax that iCalendar and vCard share: components made of lines such as `NAME;PARAMETER=x:value`.

vobject refuses cards as Android and iOS export them, and icalendar knows no quoted-printable.
"""

import quopri
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from mcp_fts.extract.clean.decoding import decode, decoded
from mcp_fts.extract.source import Source

# A line goes on in the next if that is indented or, in quoted-printable, if it ends in an equals sign.
_FOLDED = re.compile(r"^(?:[^:\n]{0,200}?QUOTED-PRINTABLE(?:.*=\n)*+)?+.*(?:\n[ \t].*)*+", re.I | re.M)
_FOLD = re.compile(r"\n[ \t]")
_FOLD_IN_CHARACTER = re.compile(rb"\r?\n[ \t](?=[\x80-\xbf])")
_LINE = re.compile(r'(?:([\w-]+)\.)?([A-Za-z][\w-]*)((?:;(?:"[^"]*"|[^":])*+)?):(.*)', re.S)
_PARAMETER = re.compile(r';(?:([\w-]+)=)?((?:"[^"]*"|[^";])*)')
_BINARY = re.compile(r"ENCODING=B|BASE64", re.I)
_DATA_ADDRESS = re.compile(r"data:\w+/[\w.+-]+[;,]")
_ESCAPE = re.compile(r"\\([nN,;:\"\\])")


class Property(NamedTuple):
    name: str  # in capitals
    parameters: str  # as written, each after a semicolon
    value: str  # with its escapes; empty if it is binary
    group: str = ""  # Apple and Google tie a label to a property by this

    @property
    def text(self) -> str:
        return _unescaped(self.value)

    def parts(self, separator: str) -> list[str]:
        """Return the pieces of a value that is a list, with the empty ones."""
        pieces = re.findall(rf"((?:\\.?|[^\\{separator}])*+){separator}?", self.value, re.S)
        return [_unescaped(piece) for piece in pieces[:-1]]

    def parameter(self, name: str) -> str:
        """Return a parameter's values, joined by commas. In vCard 2.1, one without a name is a TYPE."""
        given = _PARAMETER.findall(self.parameters)
        return ",".join(value.replace('"', "") for key, value in given if (key.upper() or "TYPE") == name)


@dataclass(slots=True)
class Component:
    kind: str  # such as VEVENT; empty for the properties that stand outside all others
    properties: list[Property] = field(default_factory=list)
    breaks_off: bool = False  # the file ends in it

    def all(self, *names: str) -> list[Property]:
        return [it for it in self.properties if it.name in names and it.value]

    def first(self, name: str) -> Property | None:
        for it in self.properties:  # each event is asked thirty times, and a generator takes twice as long
            if it.name == name and it.value:
                return it
        return None

    def text(self, name: str) -> str:
        return found.text if (found := self.first(name)) else ""

    def written(self, without: Collection[str] = ()) -> str:
        """Return its properties as the file has them, unfolded."""
        kept = (it for it in self.properties if it.name not in without)
        return "".join(f"{it.name}{it.parameters}:{it.value}\n" for it in kept)


def text_of(source: Source) -> str:
    """Return a file's text. Programs fold lines by bytes, and some do so in the middle of a character."""
    data = source.data()
    if _FOLD_IN_CHARACTER.search(data):
        try:
            return re.sub(r"\r\n?", "\n", _FOLD_IN_CHARACTER.sub(b"", data).decode("utf-8-sig"))
        except UnicodeDecodeError:
            pass  # in another encoding, these bytes are whole characters
    return re.sub(r"\r+\n?", "\n", decode(data))


def components(text: str, kinds: Collection[str]) -> Iterator[Component]:
    """Yield the components of these kinds without their alarms, and the properties between them.

    One that lacks its END goes on to the next BEGIN, and one that lacks its BEGIN starts at the last END.
    """
    current, in_alarm = Component(""), False
    for found in _properties(text):
        kind = found.value.strip().upper() if found.name in ("BEGIN", "END") else ""
        if kind in kinds or kind == "VCALENDAR":
            if found.name == "END" and kind in kinds:
                current.kind = current.kind or kind
            if current.properties:
                yield current
            current, in_alarm = Component(kind if found.name == "BEGIN" and kind in kinds else ""), False
        elif kind == "VALARM":
            in_alarm = found.name == "BEGIN"
        elif not in_alarm:
            current.properties.append(found)
    if current.properties:
        current.breaks_off = bool(current.kind)
        yield current


def unfolded(text: str) -> str:
    """Return a text with each property decoded on the line where it starts, and without binary values."""

    def line(folded: re.Match[str]) -> str:
        if not (found := _property(folded[0])):
            return folded[0]
        value = " ".join(found.text.split())
        return f"{folded[0].partition(':')[0].splitlines()[0]}:{value}" + "\n" * folded[0].count("\n")

    return _FOLDED.sub(line, text)


def _properties(text: str) -> Iterator[Property]:
    """Yield the properties. A line that is none belongs to the one above, whose writer did not fold it."""
    last: Property | None = None
    rest: list[str] = []
    for folded in _FOLDED.finditer(text):
        if found := _property(folded[0]):
            if last:
                yield _continued(last, rest)
            last, rest = found, []
        elif folded[0].strip():
            rest.append(folded[0])
    if last:
        yield _continued(last, rest)


def _continued(found: Property, rest: list[str]) -> Property:
    if not rest or found.name in ("BEGIN", "END") or _BINARY.search(found.parameters):
        return found
    return found._replace(value="\n".join([found.value, *rest]))


def _property(folded: str) -> Property | None:
    is_quoted = "QUOTED-PRINTABLE" in folded.partition(":")[0].upper()
    if not (line := _LINE.match(_FOLD.sub("", folded.replace("=\n", "") if is_quoted else folded))):
        return None
    group, name, parameters, value = line.groups("")
    found = Property(name.upper(), parameters, value, group)
    if _BINARY.search(parameters) or _DATA_ADDRESS.match(value):
        return found._replace(value="")
    if is_quoted:
        value = decoded(quopri.decodestring(value.encode()), found.parameter("CHARSET") or "utf-8")
        return found._replace(value=value.replace("\r\n", "\n"))
    return found


def _unescaped(value: str) -> str:
    return _ESCAPE.sub(lambda escape: "\n" if escape[1] in "nN" else escape[1], value).strip()
