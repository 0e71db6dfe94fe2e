"""Source code, verbatim: cut at its definitions, and cited by their names and by line.

Languages differ in much, but a definition starts a line and its body is indented. That is all that is used.
"""

import re
from collections.abc import Iterator

from mcp_fts.document.blocks import Document, Section
from mcp_fts.document.headings import Mark, split
from mcp_fts.extract.source import Source

_MODIFIER = (
    r"(?:export|default|public|private|protected|internal|static|final|abstract|sealed|partial|override|"
    r"virtual|open|data|async|unsafe|local|pub(?:\(\w+\))?)"
)
_KEYWORD = (
    "class|interface|struct|enum|trait|impl|object|record|protocol|extension|namespace|module|type|"
    "def|defp|defmodule|function|func|fun|fn|sub|proc"
)
_STATEMENT = r"(?:if|else|elif|for|foreach|while|switch|case|catch|with|return|new|await|throw|using|match)\b"
_DEFINITION = re.compile(
    rf"(?:{_MODIFIER} )*+(?:"
    rf"(?:{_KEYWORD})\*? (?:\([^()]*\) )?([\w$.]++)(?= *(?:[^\w ,]|$|(?:extends|implements|for|do|struct)\b))"
    r"|(?:const|let|var) ([\w$]+) = (?:async )?(?:function\b|\([^()]*\) =>)"
    r"|(?i:create (?:or replace )?(?:table|view|function|procedure|trigger) (?:if not exists )?)([\w.]+)"
    rf"|(?!{_STATEMENT})(?:[\w:<>\[\],*&]++ ){{0,5}}[*&]*([\w:~]++) ?\([^;()]*\)[\w ,:<>\[\]]*\{{$"
    r"|(?:[\w:<>\[\],*&]++ ){1,5}[*&]*([\w:~]++)\([^;()]*\)(?=\n\s*\{)"
    r")",
    re.M,
)
_PREFACE = ("#", "//", "/*", "*", "@", "--", "[")  # comments, decorators and attributes
_CLOSER = ("{", "}", ")", "]", "end")
_LONGEST_LINE = 300


def read(source: Source) -> Iterator[Document]:
    text = source.text()
    yield Document(
        [
            Section.verbatim(part, heading, line=line)
            for part, heading, line in split(text, _definitions(text))
        ]
    )


def _definitions(text: str) -> Iterator[Mark]:
    indents: list[int] = []  # of the definitions that are open
    preface = None  # where the comments directly above this line start
    offset = 0
    for line in text.split("\n"):
        code = line.lstrip()
        indent = len(line) - len(code)
        if code.startswith(_PREFACE):
            preface = offset if preface is None else preface
        else:
            if code and not code.startswith(_CLOSER):
                found = _DEFINITION.match(text, offset + indent, offset + indent + _LONGEST_LINE)
                if found or (indents and indent <= indents[-1]):
                    indents = [outer for outer in indents if outer < indent] + ([indent] if found else [])
                    name = found[found.lastindex or 0] if found else ""
                    yield Mark(offset if preface is None else preface, indent, name)
            preface = None
        offset += len(line) + 1
