"""Lists of passwords, known by their name or by their table. A text about passwords is none."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice

from mcp_fts.extract import formats
from mcp_fts.model.documents import Document, Section

_LIST = r"[\W_]?(?:liste?|sheet|book|tabelle|sammlung|(?:ü|ue)bersicht)"
_LIST_NAME = re.compile(
    rf"(?:(?:passwords|(?:pass|kenn)w(?:ö|oe|o)rter|(?:zugangs|anmelde)daten)(?:{_LIST})?"
    r"|(?:logins|passwor[dt]|kennwort)(?=\.txt$)"  # only a note: in other formats, these are titles
    rf"|login[\W_]?(?:daten|details|credentials)|(?:passwor[dt]|kennwort|pw){_LIST})(?![^\W\d_])"
)
# Any word may say whose passwords they are, so the words that make them a topic are listed instead.
_TOPIC = re.compile(
    r"how|howto|why|what|when|about|on|in|with|without|are|is|not?|your|vs|use|using|set|setting|tips?"
    r"|(?:re)?set(?:ting|up)|(?:chang|manag|creat|choos|stor|sav|shar|secur|generat|updat|remov|delet"
    r"|expir|rotat|validat|configur|handl|disabl|enabl)(?:e|ed|er|ing|ion|ation|ement)|storage|security"
    r"|(?:reset|hash|recover|protect|crack|forg[eo]t|encrypt|strong|weak|polic|rule|guide|manual|tutorial"
    r"|train|lesson|lecture|chapter|article|paper|thesis|study|report|letter|request|require|templat"
    r"|instruct|intro|understand|explain|practice|authenticat)\w*|safe|good|bad|common|lost|failed|faq|help|talk"
    r"|wie|warum|was|(?:ü|ue)ber|mit|ohne|im|sind|ist|nicht|keine|(?:un)?sicher(?:e|heit)?|starke"
    r"|schwache|gute|richtig|(?:ä|ae)nder\w+|vergessen\w*|\w*setzen|\w*stellen|\w*richten|verwalten"
    r"|speichern|w(?:ä|ae)hlen|merken|knacken|sch(?:ü|ue)tzen|l(?:ö|oe)schen|anfordern|umgang|hilfe|tipps?"
    r"|\w*(?:anleitung|richtlinie|regel|handbuch|leitfaden|merkblatt|hinweis|schulung|vortrag|vorlage"
    r"|brief|schreiben|antrag|anfrage|artikel|kapitel)(?:e|n|en)?"
)
_LETTERS = re.compile(r"[^\W\d_]+")
_MOST_QUALIFIERS = 4  # a longer name is a title
_DOCUMENTS = {"text", "pdf", "document", "spreadsheet", "presentation", "archive"}
# Manuals are made of these. They name their files as in a URL, and people seldom do.
_PAGES = {"html", "markdown", "image", "ebook"}
_PAGE_SUFFIXES = {"", "adoc", "asciidoc", "tex", "log", *formats.RST.extensions.split()}
_SLUG = re.compile(r"[a-z0-9_.-]+")

# Columns as browsers, password managers and people name them.
_SECRET_COLUMN = re.compile(
    r"(?:(?:login|admin|root|user|benutzer|master|initial|start|wlan|wi-?fi|(?:e-?)?mail|current|new|neues)"
    r"[ _-]?)?(?:passwor[dt]s?|(?:pass|kenn)w(?:ö|oe)rter|kennwort|passphrase|pwd?"
    r"|secret[ _](?:access[ _])?key)(?: ?(?:/|or|oder) ?\w+| \(.*\))?"
)
_SECRET_CLUES = ("passw", "passphrase", "kennw", "pw", "secret")  # each such name has one
_ACCOUNT_COLUMN = re.compile(
    r"user|benutzer|login|name|mail|url|site|seite|host|account|konto|service|dienst|key"
    r"|anbieter|portal|zugang|kennung|server|ssid"
)
_OTHER_COLUMN = re.compile(r"notes?|comments?|notiz(?:en)?|bemerkung(?:en)?|kommentar|pin|bank|nr\.?")
_LONGEST_LABEL = 3  # words
_SEPARATOR = re.compile(r"[\t;]| {2,}")
_FLAG = re.compile(r"\W*|yes|no|ja|nein|true|false|required|optional|n/a")
_TITLE_ROW = re.compile(r"[\d:]")  # such as "Updated: | 2024"
_LINE = re.compile(r"\S.*")
_HEADER_WITHIN = 20  # lines
_LONGEST_HEADER = 1000  # characters


def names_list(name: str) -> bool:
    """Whether a file name in lower case is that of a list of passwords."""
    name = unicodedata.normalize("NFC", name)
    if not _LIST_NAME.search(name):
        return False
    suffix, kind = formats.extension(name), formats.file_type(name)
    is_page = kind in _PAGES or suffix in _PAGE_SUFFIXES
    if _SLUG.fullmatch(name) if is_page else kind not in _DOCUMENTS:
        return False
    qualifiers = _LETTERS.findall(_LIST_NAME.sub(" ", name.removesuffix(suffix)))
    return len(qualifiers) <= _MOST_QUALIFIERS and not any(map(_TOPIC.fullmatch, qualifiers))


def secret_column(cells: list[str]) -> int | None:
    """A Kennwort is also a donation's reference: only one beside an account is a password."""
    labels = [cell.lower().strip(' "*:') for cell in cells]
    secret = [number for number, label in enumerate(labels) if _SECRET_COLUMN.fullmatch(label)]
    others = (label for label in labels if not _SECRET_COLUMN.search(label))
    accounts = (_ACCOUNT_COLUMN.search(label) for label in others if len(label.split()) <= _LONGEST_LABEL)
    return secret[0] if secret and any(accounts) else None


def lists_passwords(document: Document) -> bool:
    """Whether a workbook has a sheet of passwords, or another document is mainly such a table."""
    if document.file_type == "spreadsheet":
        sheets = (sheet for sheet in document.sections if not sheet.attachment)
        return any(_table_size([sheet]) for sheet in sheets)
    if document.file_type in ("code", "data"):
        return False
    size = _table_size(document.sections)
    return size > 0 and size * 2 > sum(map(len, _lines(document.sections)))


def _table_size(sections: list[Section]) -> int:
    """The characters in the table of passwords near the start, if there is one."""
    head = "\n".join(islice(_lines(sections), _HEADER_WITHIN)).lower()
    if not any(clue in head for clue in _SECRET_CLUES):
        return 0
    lines = _lines(sections)
    widest = 0
    for line in islice(lines, _HEADER_WITHIN):
        cells = _cells(line[:_LONGEST_HEADER])
        # Below another header, the word is a value, as in a table of parameters.
        if len(cells) > max(widest, 1) and (column := secret_column(cells)) is not None:
            return _rows_size(line, lines, column, len(cells))
        # A PDF sets only spaces between the columns.
        if len(cells) == 1 and _only_labels(words := cells[0].lower().split()):
            return _rows_size(line, lines, secret_column(words) or 0, len(words))
        if not _TITLE_ROW.search(line):
            widest = max(widest, sum(map(bool, cells)))
    return 0


def _rows_size(header: str, lines: Iterable[str], column: int, width: int) -> int:
    """Nothing for an empty form, or a table that only says where a password is needed."""
    spaced = len(_cells(header)) == 1
    size, filled = len(header), False
    for line in lines:
        cells = line.split() if spaced else _cells(line)
        if len(cells) > 1 and not (spaced and (len(cells) > 2 * width or line.endswith("."))):
            size += len(line)
            filled = filled or not _FLAG.fullmatch("".join(cells[column : column + 1]).lower())
    return size if filled else 0


def _only_labels(words: list[str]) -> bool:
    kinds = (_SECRET_COLUMN.fullmatch, _ACCOUNT_COLUMN.search, _OTHER_COLUMN.fullmatch)
    labels = (any(kind(word) for kind in kinds) for word in words)
    return len(words) > 2 and all(labels) and secret_column(words) is not None


def _lines(sections: list[Section]) -> Iterator[str]:
    return (line[0] for section in sections for line in _LINE.finditer(section.text))


def _cells(line: str) -> list[str]:
    cells = line.strip("| ").split("|") if "|" in line else _SEPARATOR.split(line.rstrip())
    return [cell.strip() for cell in cells]
