"""Checks of ZIP files of XML parts: modern Office files, OpenDocument and EPUB."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import olefile

from mcp_fts.extract import formats
from mcp_fts.extract.readers.package import attribute, open_zip, tag
from mcp_fts.extract.source import Source
from mcp_fts.research.inert import rules

_MARKUP = re.compile(rb"[\xef\xbb\xbf\xff\xfe\0\s]*<")  # in UTF-8 or UTF-16

# The kinds of part that Office may load. Not vbaProject, xlMacrosheet, control, oleObject, externalLink,
# connections, queryTable, aFChunk, subDocument, frame, webextension or ui/extensibility.
_PARTS = frozenset(
    """officedocument core-properties extended-properties extendedproperties custom-properties
    customproperties thumbnail origin signature certificate classificationlabels customxml customxmlprops
    customproperty theme themeoverride image hdphoto media audio video font printersettings package tags
    styles styleswitheffects settings websettings fonttable numbering header footer footnotes endnotes
    glossarydocument comments commentsextended commentsids commentsextensible people person authors
    intelligence documenttasks commentauthors threadedcomment chart chartex chartstyle chartcolorstyle
    chartusershapes diagramdata diagramlayout diagramquickstyle diagramcolors diagramdrawing drawing
    vmldrawing worksheet chartsheet sharedstrings calcchain table pivottable pivotcachedefinition
    pivotcacherecords slicer slicercache timeline timelinecache sheetmetadata ctrlprop featurepropertybag
    namedsheetview rdrichvalue rdrichvaluestructure rdrichvaluetypes richvaluerel slide slidelayout
    slidemaster notesslide notesmaster handoutmaster presprops viewprops tablestyles revisioninfo
    changesinfo""".split()
)
_MACROS = re.compile(r"macro|vba", re.I)
_ACTIVE_IN_OFFICE = frozenset(
    "OLEObject oleObject oleObj objectEmbed objectLink control mailMerge webVideoPr FmlaMacro".split()
)
_FORMULAS = frozenset(
    "f formula formula1 formula2 definedName calculatedColumnFormula totalsRowFormula".split()
)
_SLIDE_ACTION = re.compile(r"ppaction://(?:hlinkshowjump|hlinksldjump|customshow|media|noaction)\b|$")
_WORD = re.compile(
    r"\{http://(?:schemas.openxmlformats.org|purl.oclc.org/ooxml)/wordprocessingml/(?:2006/)?main}"
)
_FIELD_MARKS = {"begin": rules.FIELD_BEGIN, "separate": rules.FIELD_RESULT, "end": rules.FIELD_END}

_MACRO_FOLDER = re.compile(r"(?:^|/)(?:basic|scripts)/.*[^/]$", re.I)
_ACTIVE_IN_OPENDOCUMENT = re.compile(
    r"script|execute-macro|dde-.*|object-ole|applet|floating-frame|auto-reload|encryption-data|data-mapping"
    r"|(?:section|table|cell-range)-source|database-source-.*|connection-resource|submission"
)
_SLIDE_EVENTS = frozenset(
    "none previous-page next-page first-page last-page hide stop show fade-out sound".split()
)
_IN_PACKAGE = re.compile(r"(?:\./)?(?!.*\.\.)[^/\\:][^:]*|\.\.|")  # a chart names its document as `..`

_SCRIPT = re.compile(rb"<(?:[\w.-]+:)?script\b|<[^<>]*\son[a-z]+\s*=|=\s*[\"']\s*javascript:", re.I)


def is_inert_office(source: Source) -> bool:
    """Whether a DOCX, XLSX or PPTX file has only inert parts, fields and formulas, and loads no other."""
    has_relationships = False
    for name, data in _parts(source):
        if _MACROS.search(name) or data.startswith(olefile.MAGIC):  # the latter is macros or an object
            return False
        if data.startswith(b"PK\3\4"):  # the workbook behind a chart
            inner = replace(source, stream=io.BytesIO(data), depth=source.depth + 1)
            if source.depth or not is_inert_office(inner):
                return False
        elif _MARKUP.match(data):
            root = ElementTree.fromstring(data)
            if not all(map(_is_inert_in_office, root.iter())):
                return False
            may_have_fields = b"fld" in data.replace(b"\0", b"")  # a long sheet need not be walked again
            if may_have_fields and not rules.has_only_inert_fields("".join(_fields(root))):
                return False
            has_relationships |= name.lower() == "_rels/.rels"
        elif data and name.lower().endswith((".xml", ".rels")):  # in an encoding that we cannot see through
            return False
    return has_relationships


def is_inert_opendocument(source: Source) -> bool:
    """Whether it has no macro, object, DDE link or active formula, and loads no other file."""
    has_content = False
    for name, data in _parts(source):
        if _MACRO_FOLDER.search(name) or data.startswith((olefile.MAGIC, b"PK\3\4")):
            return False
        if _MARKUP.match(data) or (data and name.lower().endswith(".xml")):
            if not all(map(_is_inert_in_opendocument, ElementTree.fromstring(data).iter())):
                return False
            has_content |= name == "content.xml"
    return has_content


def is_inert_book(source: Source) -> bool:
    """Whether no page of an EPUB file has a script."""
    pages = (data.replace(b"\0", b"") for _, data in _parts(source) if _MARKUP.match(data))
    return not any(map(_SCRIPT.search, pages))


def _parts(source: Source) -> Iterator[tuple[str, bytes]]:
    """Yield every member, whatever its name, and also each of two that have the same name."""
    with open_zip(source) as archive:
        for member in archive.infolist():
            source.check_unpacked_file(member.file_size)
            yield member.filename, archive.read(member)


def _is_inert_in_office(element: Element) -> bool:
    name = tag(element)
    if _MACROS.search(element.get("ContentType") or element.get("Type", "")):
        return False
    if name in _FORMULAS:
        return rules.is_inert_formula("".join(element.itertext()))
    match name:
        case "Relationship":
            return _is_inert_relationship(element)
        case "hlinkClick" | "hlinkHover" | "hlinkMouseOver":
            return bool(_SLIDE_ACTION.match(element.get("action", "")))
        case "imagedata" | "image" | "fill" | "stroke":  # VML may name a picture without a relationship
            return not element.get("src")
        case "autoUpdate":  # of a chart, from its source
            return element.get("val") in ("0", "false")
        case "property":
            return element.get("name") != "_AssemblyLocation"  # an add-in, which Office would install
    return name not in _ACTIVE_IN_OFFICE


def _is_inert_relationship(link: Element) -> bool:
    kind, target = link.get("Type", "").rpartition("/")[2].lower(), link.get("Target", "")
    if kind == "hyperlink":
        return rules.is_harmless_link(target)
    if link.get("TargetMode", "Internal") == "Internal":
        return kind in _PARTS and ":" not in target and rules.is_local(target)
    if kind == "oleobject":  # a chart's source, as each other element that could use it is refused
        return rules.is_local(target) and formats.file_type(target) == "spreadsheet"
    return kind == "attachedtemplate" and rules.is_local(target)


def _fields(root: Element) -> Iterator[str]:
    """Yield a part's fields as a DOC file would write them.

    Word may pass over deleted text, and over what an element of another namespace holds. So an instruction is
    certain only for as long as it stays in the same such element.
    """
    waiting, previous = [(root, root)], root
    while waiting:
        element, holder = waiting.pop()
        name = tag(element)
        if not _WORD.match(element.tag) or name in ("del", "moveFrom"):
            holder = element
        waiting.extend((child, holder) for child in reversed(element))
        if name == "fldSimple":
            codes = (value for key, value in element.items() if key.endswith("instr"))
            piece = "".join(rules.FIELD_BEGIN + code + rules.FIELD_RESULT for code in codes)
        elif name == "fldChar":
            piece = _FIELD_MARKS.get(attribute(element, "fldCharType"), rules.FIELD_BEGIN + rules.UNCERTAIN)
        elif name in ("instrText", "delInstrText", "t"):
            piece = element.text or ""
        else:
            continue
        yield piece if holder is previous else rules.UNCERTAIN + piece
        previous = holder


def _is_inert_in_opendocument(element: Element) -> bool:
    name = tag(element)
    if _ACTIVE_IN_OPENDOCUMENT.fullmatch(name):
        return False
    if name == "event-listener" and (
        attribute(element, "language") or attribute(element, "action") not in _SLIDE_EVENTS
    ):
        return False
    for key, value in element.items():
        if key.endswith(("}formula", "}expression", "}condition")) and not rules.is_inert_formula(value):
            return False
        if key.endswith(("}href", "}image-data")) and not _is_inert_reference(name, value):
            return False
    return True


def _is_inert_reference(element: str, target: str) -> bool:
    if element in ("a", "area-rectangle", "area-circle", "area-polygon", "event-listener"):
        return rules.is_harmless_link(target)
    if element == "template":
        return rules.is_local(target)
    return bool(_IN_PACKAGE.fullmatch(unquote(target).strip()))
