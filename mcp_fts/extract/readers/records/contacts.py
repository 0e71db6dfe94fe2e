"""Address books (vCard 2.1 to 4.0): each contact is a document."""

import re
from collections.abc import Iterator
from functools import partial

from mcp_fts.document import recognise
from mcp_fts.document.blocks import Document, Entry, Section
from mcp_fts.extract import dates
from mcp_fts.extract.faults import BREAKS_OFF
from mcp_fts.extract.readers.records import content_lines, malformed
from mcp_fts.extract.readers.records.content_lines import Component, Property
from mcp_fts.extract.records import Record
from mcp_fts.extract.source import Source

_LABELS = {
    "TEL": "phone",
    "ADR": "address",
    "LABEL": "address",
    "ORG": "organisation",
    "BDAY": "birthday",
    "N": "name",
    "X-ABDATE": "date",
    "X-ABRELATEDNAMES": "related",
}
_NOT_SHOWN = frozenset(
    "VERSION PRODID UID REV FN NOTE CLASS PROFILE KEY PHOTO LOGO SOUND BEGIN END X-ABLABEL X-ABADR X-ABUID "
    "X-ABSHOWAS X-IMAGEHASH X-IMAGETYPE X-MS-OL-DESIGN X-MS-OL-DEFAULT-POSTAL-ADDRESS X-MOZILLA-HTML".split()
)
_USUAL_TYPES = ("", "pref", "voice", "internet", "quoted-printable")
_APPLE_LABEL = re.compile(r"_\$!<(.*)>!\$_")
_DAY = re.compile(r"(\d{4}|--)-?(\d\d)-?(\d\d)(?:T.*)?")
_NO_YEAR = ("--", "1604")  # the second is Apple's
_NAME_ORDER = (3, 1, 2, 0, 4)  # a card has the family name, given name, further names, prefix and suffix


def read(source: Source) -> Iterator[Document]:
    text = content_lines.text_of(source)
    cards = (it for it in content_lines.components(text, ["VCARD"]) if it.kind)
    records = (Record.of(card.written(without=["PRODID"]), partial(_document, card)) for card in cards)
    return malformed.documents(records, source, partial(content_lines.unfolded, text))


def _document(card: Component) -> Document:
    own_labels = {it.group: _APPLE_LABEL.sub(r"\1", it.text) for it in card.all("X-ABLABEL") if it.group}
    names = (_value(it) for name in ("FN", "N", "ORG", "EMAIL", "TEL") for it in card.all(name))
    title = next(filter(None, names), "")
    facts = [
        f"{_label(it, own_labels.get(it.group, ''))}: {value}"
        for it in card.properties
        if it.name not in _NOT_SHOWN and (value := _value(it)) and value != title
    ]
    notes = recognise.blocks("\n\n".join(it.text for it in card.all("NOTE")))
    return Document(
        # As one entry, so that a search for the name shows the numbers, and one for a number the name.
        [Section([Entry(" · ".join(dict.fromkeys([title, *facts]))), *notes])],
        title=title,
        saved=dates.parse(card.text("REV")),
        tags=[tag for it in card.all("CATEGORIES") for tag in it.parts(",") if tag],
        gaps=[BREAKS_OFF] if card.breaks_off else [],
    )


def _label(found: Property, own: str) -> str:
    """Return what a property is, such as `phone (work, fax)`."""
    label = _LABELS.get(found.name) or found.name.lower().removeprefix("x-")
    types = [own] if own else [it.removeprefix("x-") for it in found.parameter("TYPE").lower().split(",")]
    kinds = ", ".join(it for it in types if it not in _USUAL_TYPES)
    return f"{label} ({kinds})" if kinds else label


def _value(found: Property) -> str:
    parts = found.parts(";")
    if found.name == "N":
        return " ".join(" ".join(parts[at] for at in _NAME_ORDER if at < len(parts)).split())
    if found.name in ("BDAY", "ANNIVERSARY", "X-ABDATE") and (day := _DAY.fullmatch(found.text)):
        year, month, number = day.groups()
        return f"{number}.{month}. (day and month)" if year in _NO_YEAR else f"{year}-{month}-{number}"
    lines = (line.strip(" ,") for part in parts for line in part.removeprefix("tel:").split("\n"))
    return ", ".join(filter(None, lines))
