"""Checks of files that are text: notes, tables, cards and mail."""

import re

from mcp_fts.extract.clean.decoding import as_text
from mcp_fts.extract.source import Source

_HEAD = 4096  # bytes
# Editors, spreadsheets and a Linux desktop go by such a beginning, whatever the name.
_ANOTHER_FORMAT = re.compile(
    r"""\s*(?:
      \#! | (?:\#.*\n\s*)*\[Desktop\ Entry\] | \{\\rt | %!
    | (?>\s*<!--(?s:.*?)-->)*+\s*<(?:!doctype|\?xml|html|head|body|script|svg|iframe|object|embed|meta)
    )""",
    re.I | re.X,
)
_ANOTHER_TABLE = re.compile(
    r"""
      \s*(?:<|MIME-Version:)                # a web page, or one in a mail
    | TABLE\s+0,1                           # DIF
    | ID;(?s:.*)\n(?:[BCFOP]|NN|NE);[A-Z]   # SYLK, which may hold macros
    | WEB\s*\n\s*1\s*\n                     # a web query
    """,
    re.X,
)
_STATED_DELIMITER = re.compile(r"^\W{0,4}sep=(.)", re.I)
_SIGNS = "=+\\-@＝＋－＠"
_NUMBER_AND_MORE = re.compile(r"[+-][\d.,]+[ €$]*[;\t]|[+-]\d+\.\d\d,")  # no formula may go on like this
# A function, DDE, or a cell of another file. Any function counts, as each language has its own names.
_ACTIVE = re.compile(r"[^\W\d][\w.]*\(|[|\[\\/].*!|'#", re.S)
_CARD = re.compile(r"\s*BEGIN:V(?:CALENDAR|CARD)", re.I)
_FOLD = re.compile(r"\n[ \t]")
_ALARM_THAT_RUNS = re.compile(r"^(?:ACTION\b.*:\s*PROCEDURE|PALARM)", re.I | re.M)
_HEADER = re.compile(r"\s*(?:\d+\s+)?(?:From |[\w-]+:)")  # Apple Mail puts the length first


def is_plain(source: Source) -> bool:
    """Whether it is text, and begins as no script, launcher or markup does."""
    head = _head(source)
    return head is not None and not _ANOTHER_FORMAT.match(head)


def is_mail(source: Source) -> bool:
    """Whether it begins as a mail does. Mail programs run no scripts, and open no attachment unasked."""
    return bool(_HEADER.match(_head(source) or ""))


def is_inert_card(source: Source) -> bool:
    """Whether it is a calendar or an address card, with no alarm that starts a program."""
    text = _FOLD.sub("", source.text())
    return bool(_CARD.match(text)) and not _ALARM_THAT_RUNS.search(text)


def is_inert_table(source: Source) -> bool:
    """Whether it is delimited text in which no cell is a formula that calls or fetches anything.

    A spreadsheet may choose another encoding or delimiter than we would, so all of them are tried.
    """
    if not is_plain(source):
        return False
    as_bytes = source.data().decode("latin-1").replace("\r\n", "\n").replace("\r", "\n")
    for reading in {source.text(), as_bytes}:
        text = reading.replace("\0", "")  # Excel passes over them
        delimiters = {",", ";", "\t", *_STATED_DELIMITER.findall(text)}
        if _ANOTHER_TABLE.match(text) or any(_has_active_cell(text, each) for each in delimiters):
            return False
    return True


def _head(source: Source) -> str | None:
    source.stream.seek(0)
    return as_text(source.stream.read(_HEAD))


def _has_active_cell(text: str, delimiter: str) -> bool:
    """Whether a cell is active. Any delimiter may begin one, so an unpaired quote before it hides nothing."""
    end = re.escape(delimiter) + r"\n"
    cells = rf'(?<![^{end}])(?=(?:(?![{end}])["\s])*+[{_SIGNS}])(?=((?: *"(?:[^"]|"")*+)?[^{end}]*))'
    for found in re.finditer(cells, text):
        cell = found[1].lstrip('" \t')
        if cell.startswith("="):  # LibreOffice allows a space before the bracket, but takes no other sign
            cell = "".join(cell.split())
        if _ACTIVE.search(cell) and not _NUMBER_AND_MORE.match(cell):
            return True
    return False
