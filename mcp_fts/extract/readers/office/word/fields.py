"""Word's fields, as DOC, DOCX and RTF all write them: an instruction, and the result that is shown."""

import re
from collections.abc import Sequence

from mcp_fts.document import inline
from mcp_fts.document.inline import Run
from mcp_fts.extract.readers.office import marks

CHECK_BOX, LIST_BOX = 1, 2  # kinds of a form's field, as DOC and RTF number them
_UNSET = 25  # the state of a field that still has its default

_LINK = re.compile(r'\s*HYPERLINK\s+(?:\\[a-z]\s+(?:"[^"]*"\s+)?)*?"?((?:https?|mailto):[^"\s]+)', re.I)
_RUBY = re.compile(r"\s*EQ\b.*\\s\\up ?\d+\(([^()]*)\)[,;]([^()]*)\)", re.S)
_BUTTON = re.compile(r"\s*(?:MACRO|GOTO)BUTTON\s+\S+\s+(.*)", re.S)
_SYMBOL = re.compile(r'\s*SYMBOL\s+(\d{1,5})\s+\\f\s*"(Wingdings[^"]*|Symbol)"')


def shown(instruction: str, result: list[Run], readings: list[str]) -> list[Run]:
    """Return the field's runs. The reading of ruby text is added to `readings`, so as not to split a word."""
    if link := _LINK.match(instruction):
        return inline.with_link(result, link[1])
    if inline.text(result):
        return result
    if ruby := _RUBY.match(instruction):
        readings.append(ruby[1])
        return [ruby[2]]
    if symbol := _SYMBOL.match(instruction):
        return [marks.symbol(int(symbol[1]), symbol[2])]
    return [button[1]] if (button := _BUTTON.match(instruction)) else []


def choice(kind: int, state: int | None, default: int, entries: Sequence[str]) -> str:
    """Return what a form's check box or list box shows, of which the file stores no text."""
    state = default if state is None or state == _UNSET else state
    if kind == CHECK_BOX:
        return inline.check_box(bool(state))
    return "".join(entries[state : state + 1]) if kind == LIST_BOX else ""


class OpenFields:
    """A paragraph's runs, in which fields begin and end."""

    def __init__(self) -> None:
        self.pieces: list[Run] = []
        self.readings: list[str] = []
        self._open: list[tuple[int, list[str], list[str]]] = []  # each one's start, instruction and choice

    def begin(self) -> None:
        self._open.append((len(self.pieces), [], []))

    def instruct(self, code: str) -> None:
        if self._open:
            self._open[-1][1].append(code)

    def choose(self, text: str) -> None:
        """Have the open field show this, whatever result is stored."""
        if self._open and text:
            self._open[-1][2][:] = [text]

    def end(self) -> None:
        if self._open:
            start, instruction, chosen = self._open.pop()
            result = self.cut(start)
            self.pieces += chosen or shown("".join(instruction), result, self.readings)

    def cut(self, start: int) -> list[Run]:
        runs = self.pieces[start:]
        del self.pieces[start:]
        return runs

    def runs(self) -> list[Run]:
        """Take all the runs. A field that goes on in the next paragraph, as a table of contents may, ends."""
        while self._open:
            self.end()
        return self.cut(0)
