"""Word's fields, as DOC, DOCX and RTF all write them: an instruction, and the result that is shown."""

import re

from mcp_fts.document.inline import linked

_LINK = re.compile(r'\s*HYPERLINK\s+(?:\\[a-z]\s+(?:"[^"]*"\s+)?)*?"?((?:https?|mailto):[^"\s]+)', re.I)
_RUBY = re.compile(r"\s*EQ\b.*\\s\\up ?\d+\(([^()]*)\)[,;]([^()]*)\)", re.S)
_BUTTON = re.compile(r"\s*(?:MACRO|GOTO)BUTTON\s+\S+\s+(.*)", re.S)


def shown(instruction: str, result: str, readings: list[str]) -> str:
    """The field's text. The reading of ruby text is added to `readings`, so as not to split a word."""
    if link := _LINK.match(instruction):
        return linked(result, link[1])
    if not result and (ruby := _RUBY.match(instruction)):
        readings.append(ruby[1])
        return ruby[2]
    if not result and (button := _BUTTON.match(instruction)):
        return button[1]
    return result


class OpenFields:
    """A paragraph's text, in which fields begin and end."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.readings: list[str] = []
        self._open: list[tuple[int, list[str]]] = []  # where each begins, and its instruction

    def begin(self) -> None:
        self._open.append((len(self.pieces), []))

    def instruct(self, code: str) -> None:
        if self._open:
            self._open[-1][1].append(code)

    def end(self) -> None:
        if self._open:
            start, instruction = self._open.pop()
            self.pieces.append(shown("".join(instruction), self.cut(start), self.readings))

    def cut(self, start: int) -> str:
        text = "".join(self.pieces[start:])
        del self.pieces[start:]
        return text

    def text(self) -> str:
        """A field that goes on in the next paragraph, as a table of contents does, ends here."""
        while self._open:
            self.end()
        return self.cut(0)
