"""The table of formats: which module reads which extension."""

from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec

from mcp_fts.config import Settings
from mcp_fts.extract import globs

UNSTRUCTURED_MODEL = "en_core_web_sm"  # unstructured would download it, and has no switch against that


@dataclass(frozen=True, slots=True)
class Format:
    id: str  # of its reader, as the index stores it: a new one has all its files read again
    reader: str  # a module of `readers`, with `read(source)`
    file_type: str  # the facet's value, unless the reader knows better
    extensions: str
    textual: bool = False  # its bytes are text, so it has no signature to be known by
    version: int = 1  # raise it when its files give other text, gaps or secrets: they are then read again


TEXT = Format(
    "plain", "plain.text", "text", "txt text log tex adoc asciidoc srt vtt nfo", textual=True, version=3
)
CALENDAR = Format("calendar", "records.calendar", "calendar", "ics ical", textual=True)
CONTACTS = Format("contacts", "records.contacts", "contact", "vcf vcard", textual=True)
BIBTEX = Format("bibtex", "records.bibtex", "bibliography", "bib bibtex", textual=True)
RIS = Format("ris", "records.ris", "bibliography", "ris", textual=True)
EVERNOTE = Format("evernote", "records.evernote", "note", "enex", textual=True)
MARKDOWN = Format(
    "markdown", "plain.markdown", "markdown", "md markdown mdown mkd mdx rmd qmd", textual=True, version=3
)
RST = Format("rst", "plain.rst", "text", "rst rest rst.txt", textual=True, version=2)
HTML = Format("html", "web.html", "html", "html htm xhtml shtml", textual=True, version=2)
TABLE = Format("delimited", "plain.delimited", "spreadsheet", "csv tsv tab", textual=True, version=2)
XML = Format(
    "xml",
    "plain.xml",
    "data",
    "xml xsd xsl xslt rss atom opml gpx kml xlf xliff dita",
    textual=True,
    version=4,
)
JSON = Format("json", "plain.json", "data", "json jsonl ndjson jsonc json5 geojson", textual=True, version=2)
CONVERSATIONS = Format("json", "chats.export", "data", "", textual=True)  # goes by the version of JSON
NOTEBOOK = Format("notebook", "plain.notebook", "code", "ipynb", textual=True)
SETTINGS = Format("plain", "plain.settings", "data", "yaml yml toml ini cfg conf properties", textual=True)
CODE = Format(
    "code",
    "plain.code",
    "code",
    "py pyi pyw js mjs cjs jsx ts tsx vue svelte java kt kts scala groovy gradle c h cc cpp cxx hh hpp cs "
    "fs vb bas go rs swift m mm rb php pl pm lua r jl dart ex exs erl hs ml clj lisp el zig nim pas f90 "
    "sh bash zsh fish ps1 bat cmd sql css scss sass less proto graphql tf cmake mk diff patch",
    textual=True,
)
PDF = Format("pdf", "pdf", "pdf", "pdf", version=3)
IMAGE = Format(
    "image", "ocr.image", "image", "png jpg jpeg jfif tif tiff bmp gif webp avif heic heif hif", version=3
)
WORD = Format("office", "office.microsoft", "document", "doc dot docx docm dotx dotm", version=4)
EXCEL = Format("office", "office.microsoft", "spreadsheet", "xls xlt xlsx xlsm xlsb xltx xltm", version=4)
POWERPOINT = Format(
    "office", "office.microsoft", "presentation", "ppt pps pot pptx pptm ppsx ppsm potx potm", version=4
)
WRITER = Format("opendocument", "office.opendocument", "document", "odt ott odm odg", version=4)
CALC = Format("opendocument", "office.opendocument", "spreadsheet", "ods ots", version=4)
IMPRESS = Format("opendocument", "office.opendocument", "presentation", "odp otp", version=4)
RTF = Format("rtf", "office.rtf", "document", "rtf", version=4)
EPUB = Format("epub", "web.epub", "ebook", "epub", version=2)
MAIL = Format("mail", "mail.mime", "email", "eml emlx", textual=True, version=4)
WEB_ARCHIVE = Format("mail", "mail.mime", "html", "mht mhtml", textual=True, version=2)
MAILBOX = Format("mailbox", "mail.mailbox", "email", "mbox mbx", textual=True, version=3)
OUTLOOK = Format("outlook", "mail.outlook", "email", "msg oft", version=3)
TNEF = Format("tnef", "mail.tnef", "email", "tnef", version=2)
ZIP = Format("archive", "nested.archive", "archive", "zip", version=2)
COMPRESSED = Format("compressed", "nested.compressed", "archive", "tar tgz tbz tbz2 txz tzst gz bz2 xz zst")
SAFARI = Format("safari", "web.safari", "html", "webarchive")
PAGES = Format("iwork", "iwork", "document", "pages", version=3)
NUMBERS = Format("iwork", "iwork", "spreadsheet", "numbers", version=3)
KEYNOTE = Format("iwork", "iwork", "presentation", "key keynote", version=3)

UNSTRUCTURED = Format("unstructured", "unstructured", "other", "")
UNSUPPORTED = Format("unsupported", "unsupported", "other", "")

_BY_EXTENSION = {
    extension: found
    for found in (
        *(TEXT, MARKDOWN, RST, HTML, TABLE, XML, JSON, NOTEBOOK, SETTINGS, CODE, PDF, IMAGE),
        *(CALENDAR, CONTACTS, BIBTEX, RIS, EVERNOTE),
        *(WORD, EXCEL, POWERPOINT, WRITER, CALC, IMPRESS, RTF, EPUB),
        *(MAIL, WEB_ARCHIVE, MAILBOX, OUTLOOK, TNEF, ZIP),
        *(COMPRESSED, SAFARI, PAGES, NUMBERS, KEYNOTE),
    )
    for extension in found.extensions.split()
}


@dataclass(frozen=True, slots=True)
class Foreign:
    """A kind of document that no reader here opens."""

    file_type: str
    extensions: str
    advice: str


FOREIGN = {
    extension: kind
    for kind in (
        Foreign("email", "pst ost olm", "Save its mails from Outlook as MSG or EML, or convert it to mbox."),
        Foreign("other", "iwa", "It is in a Pages, Numbers or Keynote file: add the folder around that."),
        Foreign("document", "one onepkg", "In OneNote, choose File > Export > Word or PDF."),
        Foreign(
            "document",
            "gdoc gsheet gslides gform gdraw gmap gsite gjam gscript gtable gnote gvid glink",
            "It is only a link: download it from Google Drive.",
        ),
        Foreign("spreadsheet", "xlr sxc sdc wk1 dbf", "Open it and save it as XLSX."),
        Foreign("document", "wps wpd wri sxw sdw hwp abw", "Open it and save it as DOCX."),
        Foreign("document", "pub vsd vsdx mpp xps oxps djvu ps indd chm", "Export or print it as PDF."),
        Foreign("ebook", "mobi azw azw3", "Convert it to EPUB or PDF."),
        Foreign("data", "mdb accdb", "Export its tables as XLSX or CSV."),
        Foreign("archive", "7z rar", "Unpack it, or pack it as ZIP."),
    )
    for extension in kind.extensions.split()
}
_UNCOMPRESSED = {
    **dict.fromkeys(("gz", "bz2", "xz", "zst"), ""),
    **dict.fromkeys(("tgz", "tbz", "tbz2", "txz", "tzst"), ".tar"),
}


def extension(name: str) -> str:
    """Return the extension in lower case, without its dot. Sphinx publishes its sources as `x.rst.txt`."""
    name = name.lower().rpartition("/")[2]
    return "rst.txt" if name.endswith(".rst.txt") else name.rpartition(".")[2] if "." in name else ""


def uncompressed(name: str) -> str:
    """Return `a.txt` for `a.txt.gz`, and `a.tar` for `a.tgz`."""
    stem, dot, suffix = name.rpartition(".")
    return stem + _UNCOMPRESSED[suffix.lower()] if dot and suffix.lower() in _UNCOMPRESSED else name


def by_name(name: str, settings: Settings) -> Format | None:
    """Return the format that a file's name claims."""
    suffix = extension(name)
    if settings.unstructured_formats and _unstructured_adds() is not None:
        chosen = (wanted.lower().lstrip(".") for wanted in settings.unstructured_formats)
        if suffix in chosen:
            return UNSTRUCTURED
    if suffix in _BY_EXTENSION:
        return _BY_EXTENSION[suffix]
    if suffix in (_unstructured_adds() or ()):
        return UNSTRUCTURED
    return UNSUPPORTED if suffix in FOREIGN else None


def file_type(name: str) -> str:
    """Return the facet's value by name alone, for a file that could not be read."""
    suffix = extension(name)
    kind = _BY_EXTENSION.get(suffix) or FOREIGN.get(suffix)
    return kind.file_type if kind else "other"


def recipe(name: str, settings: Settings) -> str:
    """Return a fingerprint of what decides how a file is read. When it changes, the file is read again."""
    found = by_name(name, settings)
    if found and found not in (SAFARI, EVERNOTE) and found.file_type not in ("email", "archive"):
        return f"{found.id}{found.version}"
    # It may be, or hold, a file of any format.
    chosen = "" if _unstructured_adds() is None else "+" + ",".join(sorted(settings.unstructured_formats))
    excluded = "".join(f" -{pattern}" for pattern in sorted(globs.at_any_depth(settings.exclude)))
    return f"any{_ALL_VERSIONS}{chosen}{excluded}"


def notes(settings: Settings) -> list[str]:
    """Return a note for each setting that cannot be followed."""
    if not settings.unstructured_formats or _unstructured_adds() is not None:
        return []
    return [
        "`unstructured_formats` has no effect until the `unstructured` extra and spaCy's "
        f"`{UNSTRUCTURED_MODEL}` are installed."
    ]


_ALL_VERSIONS = sum(found.version for found in set(_BY_EXTENSION.values()))


@cache
def _unstructured_adds() -> frozenset[str] | None:
    """Return the extensions that the extra adds, or None if it is not installed."""
    if not (find_spec("unstructured") and find_spec(UNSTRUCTURED_MODEL)):
        return None
    return frozenset({"p7s", "org"} if find_spec("pypandoc") else {"p7s"})  # signed mail, and Org's outline
