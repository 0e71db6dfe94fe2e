"""What a PDF says about itself, less what its producer filled in unasked."""

import re
from datetime import datetime

import pypdfium2 as pdfium

from mcp_fts.document.blocks import Document
from mcp_fts.extract import dates

_PLACEHOLDER = re.compile(
    r"\W*|\(?(?:untitled|unbenannt|ohne titel|no title|title|titel|unknown|unbekannt|anonymous|unspecified|"
    r"none|null|document|dokument|slide|folie|sheet|tabelle|mappe|book|layout|scan|text|print|druck|blank|"
    r"(?:untitled|new|scanned|pdf|word) (?:document|image|presentation|spreadsheet|file)|form(?:ular)?|"
    r"(?:neues|unbenanntes) dokument|(?:powerpoint[ -])?pr[eéä]sentation(?: powerpoint)?|"
    r"user|admin|administrator|crystal report.*|sap ?script.*)[ _-]*\d*\)?",
    re.I,
)
_FILE_NAME = re.compile(
    r"Microsoft (?:Word|PowerPoint|Excel) - .*|[a-z]:\\.*|(?:file|https?)://.*|/\S+/.*|about:blank"
    r"|[\d\W_]{6,}|[0-9a-f-]{20,}|.*\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|txt|html?|xml|dvi|tex|e?ps|indd"
    r"|qx[dp]|cdr|fm|tiff?|jpe?g|png|tmp)",
    re.I,
)
_PROGRAM = re.compile(
    r" [-–] (?:Google (?:Docs|Sheets|Slides|Tabellen|Präsentationen)|Word|Excel|Editor|Notepad)$"
)
_DATE = re.compile(r"(?:D:)?(\d{4})(\d\d)?(\d\d)?(\d\d)?(\d\d)?(\d\d)?(?:(Z)|([+-]\d\d)'?(\d\d)?)?")


def described(pdf: pdfium.PdfDocument) -> Document:
    title = _PROGRAM.sub("", _value(pdf, "Title"))
    return Document(
        title="" if _FILE_NAME.fullmatch(title) or _PLACEHOLDER.fullmatch(title) else title,
        author=_value(pdf, "Author"),
        subject=_value(pdf, "Subject"),
        keywords=_value(pdf, "Keywords"),
        created=_date(_value(pdf, "CreationDate")),
        saved=_date(_value(pdf, "ModDate")),
    )


def _value(pdf: pdfium.PdfDocument, key: str) -> str:
    try:
        value = " ".join(pdf.get_metadata_value(key).replace("\0", "").split())
    except UnicodeDecodeError:
        return ""
    return "" if _PLACEHOLDER.fullmatch(value) else value


def _date(written: str) -> datetime | None:
    found = _DATE.match(written)
    if not found:
        return None
    year, month, day, hour, minute, second, utc, zone_hours, zone_minutes = found.groups("")
    zone = f"{zone_hours}:{zone_minutes or '00'}" if zone_hours else utc
    time = ":".join(part or "00" for part in (hour, minute, second))
    return dates.parse(f"{year}-{month or '01'}-{day or '01'}T{time}{zone}")
