"""Builds the files that hold other things (ZIP, compound files, workbooks, mail), and reads them."""

import io
import struct
import zipfile
from dataclasses import replace
from email.message import EmailMessage
from pathlib import Path

import pytest

from mcp_fts.config import load_settings
from mcp_fts.errors import Unreadable
from mcp_fts.extract.source import Source

RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
SHEET = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"


def documents(name, data, **settings):
    return list(Source(name, io.BytesIO(data), replace(load_settings(), **settings)).documents())


def document(name, data, **settings):
    (only,) = documents(name, data, **settings)
    return only


def refusal(name, data, **settings):
    with pytest.raises(Unreadable) as raised:
        documents(name, data, **settings)
    return raised.value.gap


def text(read):
    return "".join(section.text for section in read.sections)


def holding(read, words):
    return next(section for section in read.sections if words in section.text)


def placed(read):
    """Each section's role, its detail and its text."""
    return [(section.role, section.role_detail, section.text.strip()) for section in read.sections]


def saved(name):
    with zipfile.ZipFile(Path(__file__).parent / "office" / "saved.zip") as archive:
        return archive.read(name)


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name, (2020, 5, 6, 7, 8, 10)), data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def relations(*links):
    """A `.rels` part, from each link's kind and target. Their ids are r0, r1 and so on."""
    items = (
        f'<Relationship Id="r{n}" Type="{RELATION}/{k}" Target="{t}"/>' for n, (k, t) in enumerate(links)
    )
    return f"<Relationships>{''.join(items)}</Relationships>"


def workbook(rows, *, styles="", strings="", settings="", after="", parts=None):
    """An XLSX file with one sheet, from the XML of its rows."""
    return zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "_rels/.rels": relations(("officeDocument", "xl/workbook.xml")),
            "xl/workbook.xml": f'<workbook xmlns="{SHEET}" xmlns:r="{RELATION}">{settings}'
            '<sheets><sheet name="Daten" r:id="r0"/></sheets></workbook>',
            "xl/_rels/workbook.xml.rels": relations(
                ("worksheet", "/xl/sheet.xml"), ("styles", "styles.xml"), ("sharedStrings", "strings.xml")
            ),
            "xl/sheet.xml": f'<worksheet xmlns="{SHEET}"><sheetData>{rows}</sheetData>{after}</worksheet>',
            "xl/styles.xml": f'<styleSheet xmlns="{SHEET}">{styles}</styleSheet>',
            "xl/strings.xml": f'<sst xmlns="{SHEET}">{strings}</sst>',
            **(parts or {}),
        }
    )


def message(subject="Police", body="Anbei die Unterlagen.", attachments=None):
    mail = EmailMessage()
    mail["From"] = "Büro Süd <buero@example.org>"
    mail["To"] = "Verwaltung <verwaltung@example.org>"
    mail["Date"] = "Mon, 04 Mar 2019 10:00:00 +0100"
    mail["Subject"] = subject
    mail.set_content(body)
    for name, data in (attachments or {}).items():
        mail.add_attachment(data, "application", "octet-stream", filename=name)
    if attachments:
        mail.set_boundary("boundary")
    return mail


def compound(root):
    """A compound file ([MS-CFB]) of small streams, from nested dictionaries of their bytes."""
    free, end = 0xFFFFFFFF, 0xFFFFFFFE
    entries, small, small_table, sectors, table = [], bytearray(), [], bytearray(), []

    def chain(data, store, links, size):
        first, count = len(links), -(-len(data) // size)
        store += data.ljust(count * size, b"\0")
        links += [*range(first + 1, first + count), end] if count else []
        return first if count else end

    def add(name, value, sibling):
        child, start, size = free, 0, 0
        if isinstance(value, dict):
            for inner in value.items():
                child = add(*inner, child)
        else:
            start, size = chain(value, small, small_table, 64), len(value)
        entries.append([name, 1 if isinstance(value, dict) else 2, sibling, child, start, size])
        return len(entries)  # the root will go first

    def numbers(values, count):
        return struct.pack(f"<{len(values)}I", *values).ljust(count * 4, b"\xff")

    add("Root Entry", root, free)
    top = entries.pop()
    entries.insert(0, [top[0], 5, free, top[3], chain(small, sectors, table, 512), len(small)])
    listing = b"".join(
        struct.pack("<64sHBB3I36xIQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, free, *rest)
        for name, kind, *rest in entries
    )
    directory = chain(listing, sectors, table, 512)
    tables = -(-len(small_table) // 128)
    small_start = chain(numbers(small_table, tables * 128), sectors, table, 512)
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H6x9I", 0x3E, 3, 0xFFFE, 9, 6, 0, 1, directory, 0, 4096, small_start, tables, end, 0
    )
    return header + numbers([len(table)], 109) + sectors + numbers([*table, 0xFFFFFFFD], 128)


def outlook(properties, header=32, **children):
    """One storage of an MSG file. Properties are by id: text, bytes or a number."""
    streams, fixed = dict(children), bytes(header)
    for key, value in properties.items():
        if isinstance(value, int):
            fixed += struct.pack("<HHIQ", 3, key, 0, value)
        elif isinstance(value, str):
            streams[f"__substg1.0_{key:04X}001F"] = value.encode("utf-16-le")
        else:
            streams[f"__substg1.0_{key:04X}0102"] = value
    return streams | {"__properties_version1.0": fixed}
