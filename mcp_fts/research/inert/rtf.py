"""The check of Rich Text Format."""

import re
from collections.abc import Iterator

from mcp_fts.extract.source import Source
from mcp_fts.research.inert import rules

# Objects, mail merge, frames, subdocuments, transforms and linked pictures. They are looked for in the bytes,
# as Word and a parser of ours might disagree about where binary data or a group ends.
_ACTIVE = re.compile(
    rb"\\(?:obj[a-z]+|mm(?:datasource|headersource|query|odso|connectstr)[a-z]*|frameset|subdocument|xform)"
    rb"(?![a-z])"
)
_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]+)(?P<number>-?\d+)? ?|\\'(?P<hex>[0-9a-fA-F]{2})|\\(?P<symbol>.)|(?P<brace>[{}])"
    rb"|(?P<text>[^\\{}\r\n]+)",
    re.S,
)
# Words that cannot hide the text after them. Others with a number cannot either, except for `_SKIPPING`.
_FORMATTING = frozenset(
    b"ab ai b caps dbch hich i loch ltrch ltrpar noproof nosupersub pard plain rtlch scaps sub super ul "
    b"ulnone webhidden".split()
)
_SKIPPING = frozenset(b"bin deleted pnseclvl u".split())
_PICTURE_FLAGS = re.compile(rb"(?:pib|fillBlip|lineFillBlip)Flags\s*\}\s*\{\s*\\sv\s*(\d+)")
_LINK_TO_FILE = 8


def is_inert(source: Source) -> bool:
    """Whether it has no object, no field that runs or fetches, and no template on a server."""
    data = source.data()
    if _ACTIVE.search(data) or any(int(flags) & _LINK_TO_FILE for flags in _PICTURE_FLAGS.findall(data)):
        return False
    templates = _groups(data, rb"template")
    if not all(rules.UNCERTAIN not in name and rules.is_local(name) for name in templates):
        return False
    # After an empty group, the instruction might go on outside it.
    instructions = (code.strip() or rules.UNCERTAIN for code in _groups(data, rb"fldinst"))
    return all(rules.has_only_inert_fields(rules.FIELD_BEGIN + code) for code in instructions)


def _groups(data: bytes, word: bytes) -> Iterator[str]:
    """Yield the text of each group that has this control word."""
    for found in re.finditer(rb"\\" + word + rb"(?![a-zA-Z])(?:-?\d+)? ?", data):
        yield "".join(_pieces(data, found.end()))


def _pieces(data: bytes, start: int) -> Iterator[str]:
    """Yield the text up to the end of its group, or up to anything that might hide or change some of it."""
    depth = 0
    for token in _TOKEN.finditer(data, start):
        if token["brace"]:
            depth += 1 if token["brace"] == b"{" else -1
            if depth < 0:
                return
        elif token["text"]:
            yield token["text"].decode("latin-1")
        elif token["hex"]:
            yield chr(int(token["hex"], 16))
        elif token["symbol"] in (b"\\", b"{", b"}"):
            yield token["symbol"].decode()
        elif data.startswith((rb"\*\datafield", rb"\*\formfield"), token.start()):
            return  # what Word keeps after the instruction
        elif token["word"] not in _FORMATTING and (not token["number"] or token["word"] in _SKIPPING):
            yield rules.UNCERTAIN
            return
