"""What links, templates, formulas and Word's fields may be, in whichever format they are written."""

import re
from urllib.parse import unquote

from mcp_fts.extract import formats

# Fields as a DOC file writes them. The checks of DOCX and RTF translate theirs into this.
FIELD_BEGIN, FIELD_RESULT, FIELD_END = "\x13", "\x14", "\x15"
UNCERTAIN = "\ufffd"  # Word may read what follows in another way than we do

_FIELD_DATA = "\x01"  # stands for what Word stores about a field
_WEB = re.compile(r"(?:https?|ftp|mailto|tel|news):|www\.", re.I)
_PROTOCOL = re.compile(r"(?!file:)[^/\\:#]{2,}:", re.I)
_LINKABLE = frozenset("pdf document spreadsheet presentation image html text markdown".split())
_LOCAL = re.compile(r"(?:file:///|file://localhost/|/)?(?:[a-z]:/)?[^/:?][^:?]*", re.I)

_REACHES_OUT = re.compile(
    r"""
      \b(?:CALL|DDE|EXEC|IMAGE|PY|REGISTER(?:\.ID)?|RTD|WEBSERVICE)\s*\(
    | [\w']\s*\|.*!             # DDE: program|topic!item
    | '[^']*[\\/\[][^']*'[!\#]  # a cell of another file
    | \.xl\w+\]?'?\w*!
    """,
    re.I | re.S | re.X,
)
_FORMULA_LINK = re.compile(r'\bHYPERLINK\s*\(\s*(?:"((?:#|\w+:)[^"]*)"|)', re.I)

_INSTRUCTION = re.compile(f"{FIELD_BEGIN}([^{FIELD_BEGIN}{FIELD_RESULT}{FIELD_END}]*)(?=({FIELD_BEGIN})?)")
_FIELD_NAME = re.compile(r"\s*(=|\w*)(.*)", re.S)
_FIELD_LINK = re.compile(r'(?:\s*\\[hmn]|\s*\\[lot]\s*"[^"]*")*\s*(?:"([^"]*)"|(\S*))', re.I)
_PLACEHOLDER = re.compile(r"\s*NoMacro\b", re.I)  # a button that is only there to be typed over
# Not DDE, DDEAUTO, LINK, EMBED, INCLUDETEXT, INCLUDEPICTURE, IMPORT, DATABASE, RD, CONTROL or PRINT.
_FIELDS = frozenset(
    """= ADDIN ADDRESSBLOCK ADVANCE ASK AUTHOR AUTONUM AUTONUMLGL AUTONUMOUT AUTOTEXT AUTOTEXTLIST BARCODE
    BIBLIOGRAPHY CITATION COMMENTS COMPARE CREATEDATE DATE DISPLAYBARCODE DOCPROPERTY DOCVARIABLE EDITTIME EQ
    FILENAME FILESIZE FILLIN FORMCHECKBOX FORMDROPDOWN FORMTEXT GOTOBUTTON GREETINGLINE IF INDEX INFO KEYWORDS
    LASTSAVEDBY LISTNUM MERGEFIELD MERGEREC MERGESEQ NEXT NEXTIF NOTEREF NUMCHARS NUMPAGES NUMWORDS PAGE
    PAGEREF PRINTDATE PRIVATE QUOTE REF REVNUM SAVEDATE SECTION SECTIONPAGES SEQ SET SHAPE SKIPIF STYLEREF
    SUBJECT SYMBOL TA TC TEMPLATE TIME TITLE TOA TOC USERADDRESS USERINITIALS USERNAME XE""".split()
)


def is_harmless_link(target: str) -> bool:
    """Whether a click on this link leads to the web, to a place in the document or to another document."""
    target = unquote(target).strip()
    if not target or target.startswith("#") or _WEB.match(target):
        return True
    return not _PROTOCOL.match(target) and formats.file_type(target.partition("#")[0]) in _LINKABLE


def is_local(path: str) -> bool:
    """Whether a file is on this machine. A template on a server is fetched at once, with its macros."""
    return not path or bool(_LOCAL.fullmatch(unquote(path).strip().replace("\\", "/")))


def is_inert_formula(formula: str) -> bool:
    """Whether a formula keeps to its own workbook. A link must begin with a target that is written out."""
    links = _FORMULA_LINK.findall(formula)
    return not _REACHES_OUT.search(formula) and all(
        link.startswith("#") or _WEB.match(link) for link in links
    )


def has_only_inert_fields(text: str) -> bool:
    """Whether each field in this text is of a kind that shows or counts something of the document itself."""
    # An inner field's result becomes part of the instruction, and could spell any name.
    return all(
        _is_inert_field(code + UNCERTAIN if inner else code) for code, inner in _INSTRUCTION.findall(text)
    )


def _is_inert_field(instruction: str) -> bool:
    if not instruction.strip():
        return True
    name, arguments = _FIELD_NAME.findall(instruction)[0]
    if name.upper() == "HYPERLINK":
        quoted, bare = _FIELD_LINK.findall(arguments.replace(_FIELD_DATA, ""))[0]
        return is_harmless_link(quoted or bare.lstrip('"'))
    if name.upper() == "MACROBUTTON":
        return bool(_PLACEHOLDER.match(arguments))
    return name.upper() in _FIELDS
