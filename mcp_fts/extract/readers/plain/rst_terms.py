"""The terms that reStructuredText defines: in directives, definition and option lists, and simple tables."""

import re
from typing import NamedTuple

from mcp_fts.document.definitions import API_DIRECTIVE
from mcp_fts.document.headings import Mark

_DIRECTIVE = re.compile(rf"\.\. (?P<kind>{API_DIRECTIVE}|(?:py:)?(?:current)?module):: +(?P<signature>.+)")
_NAME = re.compile(r"(?<![\w.])([\w.]++)\s*(?:\(|$)")
_PYTHON_OBJECT = re.compile(
    r"(?:py:)?(?:\w*(?:function|method)|class|attribute|property|data|exception|decorator)"
)
_LITERAL = re.compile(r"\.\. (?:code|sourcecode|doctest|test|parsed-literal|math|raw|index)")
# Not a list's item, a field or a directive, and not the start of a sentence or a block of code.
_TERM = re.compile(r"(?![-*+•|] |\.\.|:[^`]*: |\(?\w{1,2}[.)] |#\.|>>>)(?:\S+ +){0,7}\S*[^\s.,:;{(\\]")
_PROSE = re.compile(r"\S+ +\S+ +\S")
_OPTION = re.compile(r"(--?[A-Za-z][^\s,]*(?:,? \S+){0,3}?)(?: {2,}|\t+)\S")
_COLUMNS = re.compile(r"=+(?:[ \t]+=+)+")  # the rule of a simple table
_FIRST_CELL = re.compile(r"([A-Za-z`-]\S*)(?: {2,}|\t+)(?:\S+ +){4}")  # one word, then a description
_MARKUP = re.compile(r":[\w:-]+:(?=`)|[`*]")


class _Open(NamedTuple):
    indent: int
    scope: str  # the name of a class, which qualifies those of its members


class Terms:
    """Serves the sections of one file in turn, since a module's name holds until the next one."""

    def __init__(self) -> None:
        self._module = ""

    def find(self, text: str) -> list[Mark]:
        """A definition is what is indented below its term. A term's level is its indentation."""
        lines = text.split("\n")
        found: list[Mark] = []
        stack: list[_Open] = []
        literal: int | None = None  # the indentation of the line that opened a literal block
        table: int | None = None  # that of the simple table that is open
        offset, after_blank = 0, True
        for number, line in enumerate(lines, 1):
            start, offset = offset, offset + len(line) + 1
            if not (body := line.strip()):
                after_blank = True
                continue
            indent = _indent(line)
            if literal is not None and indent > literal:
                continue
            closes = bool(stack) and indent <= stack[-1].indent
            while stack and indent <= stack[-1].indent:
                stack.pop()
            following = lines[number] if number < len(lines) else ""
            term = scope = ""
            if body[0] == "=" and _COLUMNS.fullmatch(body):
                table = indent if following.strip() else None
            elif table is not None:
                term = cell[1] if indent == table and (cell := _FIRST_CELL.match(body)) else ""
            elif directive := body[0] == "." and _DIRECTIVE.match(body):
                term, scope = self._declared(directive["kind"], directive["signature"], stack)
                if term and closes and lines[number - 2].lstrip().startswith(f".. {directive['kind']}::"):
                    synonym = found.pop()  # it has no text of its own, and shares what follows
                    start, term = synonym.offset, ", ".join(dict.fromkeys([synonym.title, term]))
            elif after_blank or closes:
                term = _listed(body, indent, following)
            if term:
                stack.append(_Open(indent, scope))
            if term or closes:
                found.append(Mark(start, indent, _MARKUP.sub("", term)))
            is_literal = (body.endswith("::") and "glossary" not in body) or _LITERAL.match(body)
            literal, after_blank = indent if is_literal else None, False
        return found

    def _declared(self, kind: str, signature: str, stack: list[_Open]) -> tuple[str, str]:
        """A directive's term, as a program would spell it, and the scope that it opens."""
        if kind.endswith("module"):
            self._module = "" if signature == "None" else signature
            return "", ""
        name = found[1] if "option" not in kind and (found := _NAME.search(signature)) else signature
        if not _PYTHON_OBJECT.fullmatch(kind):
            return name, ""
        if stack and stack[-1].scope:
            name = f"{stack[-1].scope}.{name.rpartition('.')[2]}"
        elif self._module and not name.startswith(self._module + "."):
            name = f"{self._module}.{name}"
        return name, name if kind.endswith(("class", "exception")) else ""


def _listed(body: str, indent: int, following: str) -> str:
    """The term of a definition list or an option list that this line gives, if any."""
    if body[0] == "-" and (option := _OPTION.match(body)):
        return option[1]
    is_defined = following[:1].isspace() and _indent(following) > indent and _PROSE.search(following)
    return body if is_defined and _TERM.fullmatch(body) else ""


def _indent(line: str) -> int:
    if "\t" in line:
        line = line.expandtabs()
    return len(line) - len(line.lstrip())
