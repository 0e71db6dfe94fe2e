"""The table of extensions that may be opened, each with the check of its content."""

import os
import sys
import zipfile
from collections.abc import Callable
from dataclasses import replace

from mcp_fts.config import Settings, load_settings
from mcp_fts.extract import detect, formats
from mcp_fts.extract.containers import package_folder
from mcp_fts.extract.formats import Format
from mcp_fts.extract.source import MB, Source
from mcp_fts.research.inert import VERDICT, compound, packages, pdf, rtf, text


def main() -> None:
    """Read a path from the standard input, and write the verdict only if that file is inert."""
    if passes(os.fsdecode(sys.stdin.buffer.read()), load_settings()):
        sys.stdout.buffer.write(VERDICT)


def passes(path: str, settings: Settings) -> bool:
    """Whether the file passes its extension's check. A file that is damaged may raise any error instead."""
    extension = os.path.splitext(path)[1][1:].lower()
    if extension not in _CHECKS:
        return False
    expected, check = _CHECKS[extension]
    settings = replace(settings, unstructured_formats=())  # `identify` would name that reader, not the format
    with package_folder.open_file(path, settings) as stream:
        source = Source(os.path.basename(path), stream, settings)
        if source.size() > settings.max_file_mb * MB:
            return False
        # A format with a signature must show it: given the name, `identify` would fall back on that.
        by_name = expected.textual or expected.id == "iwork"
        if detect.identify(source.name if by_name else "", stream, settings) is not expected:
            return False
        return check(source)


def _has_no_active_content(_: Source) -> bool:
    return True


def _is_iwork(source: Source) -> bool:
    with zipfile.ZipFile(source.stream) as package:
        return package_folder.root(package.namelist()) is not None


_KINDS: tuple[tuple[str, Format, Callable[[Source], bool]], ...] = (
    ("txt text log", formats.TEXT, text.is_plain),
    ("md markdown", formats.MARKDOWN, text.is_plain),
    ("csv tsv", formats.TABLE, text.is_inert_table),
    ("ics", formats.CALENDAR, text.is_inert_card),
    ("vcf", formats.CONTACTS, text.is_inert_card),
    ("eml emlx", formats.MAIL, text.is_mail),
    ("png jpg jpeg jfif tif tiff bmp gif webp avif heic heif", formats.IMAGE, _has_no_active_content),
    ("pdf", formats.PDF, pdf.is_inert),
    ("rtf", formats.RTF, rtf.is_inert),
    ("docx", formats.WORD, packages.is_inert_office),
    ("xlsx", formats.EXCEL, packages.is_inert_office),
    ("pptx ppsx", formats.POWERPOINT, packages.is_inert_office),
    ("odt odg", formats.WRITER, packages.is_inert_opendocument),
    ("ods", formats.CALC, packages.is_inert_opendocument),
    ("odp", formats.IMPRESS, packages.is_inert_opendocument),
    ("epub", formats.EPUB, packages.is_inert_book),
    ("doc", formats.WORD, compound.is_inert_text),
    ("xls", formats.EXCEL, compound.is_inert_workbook),
    ("ppt", formats.POWERPOINT, compound.is_inert_presentation),
    ("msg", formats.OUTLOOK, compound.is_inert_message),
    ("pages", formats.PAGES, _is_iwork),
    ("numbers", formats.NUMBERS, _is_iwork),
    ("key", formats.KEYNOTE, _is_iwork),
)
_CHECKS = {extension: (found, check) for names, found, check in _KINDS for extension in names.split()}
