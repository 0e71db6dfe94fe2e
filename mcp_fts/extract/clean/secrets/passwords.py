"""Lists of passwords, known by their name, by their table, or by name and entries together.

A text about passwords is none.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, islice
from typing import NamedTuple

from mcp_fts.document.blocks import Document, Grid, Section
from mcp_fts.extract import formats

_LIST = r"[\W_]?(?:liste?|sheet|book|tabelle|sammlung|(?:ü|ue)bersicht)"
_LIST_NAME = re.compile(
    rf"(?:(?:passwords|(?:pass|kenn)w(?:ö|oe|o)rter|(?:zugangs|anmelde)daten)(?:{_LIST})?"
    r"|(?:logins|passwor[dt]|kennwort)(?=\.txt$)"  # only a note: in other formats, these are titles
    rf"|login[\W_]?(?:daten|details|credentials)|(?:passwor[dt]|kennwort|pw){_LIST})(?![^\W\d_])"
)
# These also name pages of manuals, so the content decides.
_SUSPECT_NAME = re.compile(rf"{_LIST_NAME.pattern}|passwor[dt](?![^\W\d_])|(?:logins|kennwort)(?=\.md$)")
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
_DOCUMENTS = {
    *("text", "pdf", "document", "spreadsheet", "presentation", "archive"),
    *("note", "contact", "calendar", "bibliography"),
}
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
_AMBIGUOUS_COLUMN = re.compile(r"kennw(?:ort|(?:ö|oe)rter)(?:\W.*)?")  # also a payment's reference
_LOGIN_COLUMN = re.compile(
    r"user|benutzer|login|url|site|seite|host|account|service|dienst|key|anbieter|portal|zugang|kennung"
    r"|server|ssid"
)
_ACCOUNT_COLUMN = re.compile(rf"{_LOGIN_COLUMN.pattern}|name|mail|konto")
_PAYMENT_COLUMN = re.compile(
    r"betrag|summe|spende|zuwendung|kollekte|verwendung|buchung|amount|\beuro?\b|\bchf\b|€"
)
_OTHER_COLUMN = re.compile(r"notes?|comments?|notiz(?:en)?|bemerkung(?:en)?|kommentar|pin|bank|nr\.?")
_MARKUP = re.compile(r"~~| ?<(?:https?|mailto):[^>]*>|[⁰¹²³⁴-⁹]")  # striking, a link's address, a note's mark
_LONGEST_LABEL = 3  # words
_SEPARATOR = re.compile(r"[\t;]| {2,}")
_FLAG = re.compile(r"\W*|yes|no|ja|nein|true|false|required|optional|n/a")
_TITLE_ROW = re.compile(r"[\d:]")  # such as "Updated: | 2024"
_LINE = re.compile(r"\S.*")
_HEADER_WITHIN = 20  # lines
_LONGEST_HEADER = 1000  # characters

# One word of letters with a figure or a sign among them.
_PASSWORD = re.compile(r"(?=.*[^\W\d_])(?=.*[\d!#$%&+?@^~])\S{6,64}")
_ADDRESS = re.compile(r"://|@[\w-]+\.\w")
_PUNCTUATION = "\"'`*()[]<>.,:;?!"
# Such as "Flut-Hilfe 2021" or "Orgel24".
_PLAIN_WORDS = re.compile(r"[^\W\d_]+(?:[ ./&-]+[^\W\d_]+| \d+)*(?:-?(?:20)?\d\d)?\.?")
_LABELLED = re.compile(r"[^:=|]{1,40}(?:[:=|]| [-–]) +\S+(?: / \S+)?(?: \|)?")  # such as "Bank: sunshine"
_LONGEST_ENTRY = 10  # words
_SHORTEST_SENTENCE = 5  # words
# A list may have remarks, in words. A manual has far more of them than examples.
_PROSE_PER_ENTRY, _MOST_PROSE = 15, 300


class _Line(NamedTuple):
    text: str
    cells: list[str] | None = None  # if it is a row of a table


def names_list(name: str) -> bool:
    """Whether a file name in lower case is that of a list of passwords."""
    name = unicodedata.normalize("NFC", name)
    if not _LIST_NAME.search(name):
        return False
    suffix, kind = formats.extension(name), formats.file_type(name)
    is_page = kind in _PAGES or suffix in _PAGE_SUFFIXES
    if _SLUG.fullmatch(name) if is_page else kind not in _DOCUMENTS:
        return False
    return _is_named(name, _LIST_NAME)


def is_header(cells: list[str]) -> bool:
    """Whether these labels show a table to be one of passwords, whatever its values are."""
    labels = _labels(cells)
    column = _secret_column(labels)
    return column is not None and not _AMBIGUOUS_COLUMN.fullmatch(labels[column]) and _has_account(labels)


def lists_passwords(name: str, document: Document) -> bool:
    """Whether a workbook has a sheet of passwords, or another document is mainly a table or list of them."""
    if document.file_type == "spreadsheet":
        # Comments and hidden rows cut a sheet into sections.
        own = (
            section for section in document.sections if not section.attachment and section.role != "comment"
        )
        return any(_table_size(list(sheet)) for _, sheet in groupby(own, lambda section: section.page))
    if document.file_type in ("code", "data"):
        return False
    names = [name]
    if document.file_type == "note":  # an exported note's title is what a file's name is in a vault
        names.append(as_file := f"{document.title.lower().replace('/', ' ')}.md")
        if names_list(as_file):
            return True
    # A long comment on a list does not make it a text, and a list may itself stand in a comment.
    body = [section for section in document.sections if section.role not in ("comment", "speaker note")]
    return any(
        (document.file_type != "email" and any(_is_named_list(it, sections) for it in names))
        or _is_mostly_table(sections)
        for sections in ([body] if len(body) == len(document.sections) else [body, document.sections])
    )


def _is_mostly_table(sections: list[Section]) -> bool:
    size = _table_size(sections)
    return size > 0 and size * 2 > sum(len(line.text) for line in _lines(sections))


def _is_named_list(name: str, sections: list[Section]) -> bool:
    """Whether a file whose name would also suit a manual's page has entries, and little prose for them."""
    name = unicodedata.normalize("NFC", name.lower().rpartition("/")[2])
    if not _is_named(name, _SUSPECT_NAME):
        return False
    entries = prose = 0
    for line, _ in _lines(sections):
        words = line.split()
        has_password = any(map(_looks_like_password, words))
        if _LABELLED.fullmatch(line.rstrip()) or (has_password and len(words) <= _LONGEST_ENTRY):
            entries += 1
        elif (count := len(_LETTERS.findall(line))) >= _SHORTEST_SENTENCE:
            prose += count
    if not entries and not prose:  # such as "Bank sunshine", where nothing marks the password
        return bool(_LIST_NAME.search(name)) and any(_lines(sections))
    return prose < min(entries * _PROSE_PER_ENTRY, _MOST_PROSE)


def _is_named(name: str, kind: re.Pattern[str]) -> bool:
    """Whether a file name has such a word, and its other words do not make that a topic."""
    if not kind.search(name):
        return False
    qualifiers = _LETTERS.findall(kind.sub(" ", name.removesuffix(formats.extension(name))))
    return len(qualifiers) <= _MOST_QUALIFIERS and not any(map(_TOPIC.fullmatch, qualifiers))


def _table_size(sections: list[Section]) -> int:
    """Return the number of characters in the table of passwords near the start, or 0 if there is none."""
    head = "\n".join(line.text for line in islice(_lines(sections), _HEADER_WITHIN)).lower()
    if not any(clue in head for clue in _SECRET_CLUES):
        return 0
    widest = 0
    for number, (line, known) in enumerate(islice(_lines(sections), _HEADER_WITHIN), 1):
        cells = known or _cells(line[:_LONGEST_HEADER])
        is_spaced = len(cells) == 1  # a PDF sets only spaces between the columns
        labels = _labels(_MARKUP.sub("", cells[0]).split() if is_spaced else cells)
        # Below another header, the word is a value, as in a table of parameters.
        may_be_header = _only_labels(labels) if is_spaced else len(cells) > widest
        if may_be_header and (column := _secret_column(labels)) is not None:
            rows = list(_rows(islice(_lines(sections), number, None), len(labels), is_spaced=is_spaced))
            if _holds_passwords(labels, column, [row[column] for _, row in rows if len(row) > column]):
                return len(line) + sum(len(text) for text, _ in rows)
        if not _TITLE_ROW.search(line):
            widest = max(widest, sum(map(bool, cells)))
    return 0


def _rows(lines: Iterable[_Line], width: int, *, is_spaced: bool) -> Iterator[tuple[str, list[str]]]:
    """Yield those of the lines that are rows of a table, each with its cells."""
    for line, known in lines:
        cells = line.split() if is_spaced else known or _cells(line)
        if len(cells) > 1 and not (is_spaced and (len(cells) > 2 * width or line.endswith("."))):
            yield line, cells


def _holds_passwords(labels: list[str], column: int, cells: list[str]) -> bool:
    """Whether a column that is named as one of passwords is one, by its cells and its neighbours."""
    values = [cell for cell in cells if not _FLAG.fullmatch(cell.lower())]
    if not values:  # an empty form, or a table that only says where a password is needed
        return False
    if _AMBIGUOUS_COLUMN.fullmatch(labels[column]) and _are_references(labels, values):
        return False
    if _has_account(labels):
        return True
    return _mostly(_looks_like_password, values) and not any(map(_PAYMENT_COLUMN.search, labels))


def _are_references(labels: list[str], values: list[str]) -> bool:
    """Whether the values are keywords, such as "Nothilfe" on a donation.

    Two signs of three are enough, and all three are needed beside a column for a login.
    """
    signs = (
        any(map(_PAYMENT_COLUMN.search, labels)),
        _mostly(_PLAIN_WORDS.fullmatch, values),
        1 < len(set(values)) <= len(values) / 2,  # one value for all may be an initial password
    )
    return all(signs) if any(map(_LOGIN_COLUMN.search, labels)) else sum(signs) >= 2


def _looks_like_password(word: str) -> bool:
    word = word.strip(_PUNCTUATION)
    return bool(_PASSWORD.fullmatch(word)) and not _ADDRESS.search(word)


def _mostly(test: Callable[[str], object], values: list[str]) -> bool:
    return sum(1 for value in values if test(value)) * 2 > len(values)


def _labels(cells: list[str]) -> list[str]:
    return [_MARKUP.sub("", cell).lower().strip(' "*:') for cell in cells]


def _secret_column(labels: list[str]) -> int | None:
    """Return the index of the column that is named as one of passwords, and most plainly so."""
    named = [index for index, label in enumerate(labels) if _SECRET_COLUMN.fullmatch(label)]
    return min(named, key=lambda index: bool(_AMBIGUOUS_COLUMN.fullmatch(labels[index])), default=None)


def _has_account(labels: list[str]) -> bool:
    """Whether a column says whose the passwords are, or what they are for."""
    others = (label for label in labels if not _SECRET_COLUMN.search(label))
    return any(_ACCOUNT_COLUMN.search(label) for label in others if len(label.split()) <= _LONGEST_LABEL)


def _only_labels(words: list[str]) -> bool:
    kinds = (_SECRET_COLUMN.fullmatch, _ACCOUNT_COLUMN.search, _OTHER_COLUMN.fullmatch)
    return len(words) > 2 and all(any(kind(word) for kind in kinds) for word in words)


def _lines(sections: list[Section]) -> Iterator[_Line]:
    for block in (block for section in sections for block in section.blocks):
        if isinstance(block, Grid):
            yield from (_Line(row.text, row.cells) for row in block.rows)
        else:
            yield from (_Line(line[0]) for line in _LINE.finditer(block.text))


def _cells(line: str) -> list[str]:
    """Return the fields of a line that someone typed, which no reader has taken for a row."""
    line = line.rstrip()
    if line.endswith("|"):  # Markdown's frame; in any other row, a leading bar follows an empty cell
        line = line.removeprefix("|").removesuffix("|")
    return [cell.strip() for cell in (line.split("|") if "|" in line else _SEPARATOR.split(line))]
