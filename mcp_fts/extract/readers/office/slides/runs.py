"""A text of a PPT file: its characters, and the records beside them that say what applies where."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from mcp_fts.document import inline
from mcp_fts.document.inline import Run
from mcp_fts.extract.readers.office.ole.records import Record

_WIDE_TEXT, _STYLES, _NARROW_TEXT, _ACTION, _ACTION_ATOM, _ACTION_RANGE = 4000, 4001, 4008, 4082, 4083, 4063
_FIELDS = (4056, 4087, 4088, 4089, 4090, 4117)  # a star stands for each: the slide's number, a date, a margin
# A format has a field of so many bytes if any of these bits is in its mask.
_TABS = 0x100000
_PARAGRAPH_FIELDS = (
    *((0xF, 2), (0x80, 2), (0x10, 2), (0x40, 2), (0x20, 4), (0x800, 2), (0x1000, 2), (0x2000, 2)),
    *(
        (0x4000, 2),
        (0x100, 2),
        (0x400, 2),
        (0x8000, 2),
        (_TABS, 2),
        (0x10000, 2),
        (0xE0000, 2),
        (0x200000, 2),
    ),
)
_RUN_FIELDS = (
    (0xFFFF, 2),
    (0x10000, 2),
    (0x200000, 2),
    (0x400000, 2),
    (0x800000, 2),
    (0x20000, 2),
    (0x40000, 4),
)
_BOLD, _POSITION = 0x1, 0x80000
_BREAKS = str.maketrans("\r\v", "\n\n")


def runs(text: Sequence[Record], addresses: Mapping[int, str]) -> list[Run]:
    """Return the runs of the text that has these records."""
    units = _units(text)
    length = len(units) // 2
    raised = {start: is_raised for start, is_raised, _ in _formats(text, length)}
    fields = {record.number(0) for record in text if record.kind in _FIELDS}
    links = {
        min(where.number(4), length): (
            where.number(0),
            addresses.get(action.child(_ACTION_ATOM).number(4), ""),
        )
        for action, where in pairwise(text)
        if (action.kind, where.kind) == (_ACTION, _ACTION_RANGE)
    }

    def between(start: int, end: int) -> str:
        return units[2 * start : 2 * end].decode("utf-16-le", "replace").translate(_BREAKS)

    found, is_raised = list[Run](), False
    edges = {0, length, *raised, *links, *fields, *(place + 1 for place in fields)}
    for start, end in pairwise(sorted(edge for edge in edges if edge <= length)):
        is_raised = raised.get(start, is_raised)
        if start not in fields:
            found.append(inline.raised(between(start, end)) if is_raised else between(start, end))
        if end in links:
            found += inline.link(between(links[end][0], end), links[end][1])
    return found


def is_bold(text: Sequence[Record]) -> bool:
    return {is_bold for *_, is_bold in _formats(text, len(_units(text)) // 2)} == {True}


def _units(text: Sequence[Record]) -> bytes:
    """Return the characters in UTF-16, whose units the other records count."""
    for record in text:
        if record.kind == _WIDE_TEXT:
            return bytes(record.body)
        if record.kind == _NARROW_TEXT:
            return str(record.body, "latin-1").encode("utf-16-le")
    return b""


def _formats(text: Sequence[Record], length: int) -> Iterator[tuple[int, bool, bool]]:
    """Yield where each run starts, and whether it is raised and bold. The paragraphs' formats come first."""
    styles = next((record for record in text if record.kind == _STYLES), Record())
    at = done = 0
    while done <= length and at < len(styles.body):
        done, mask, at = done + styles.number(at), styles.number(at + 6), at + 10
        for bits, size in _PARAGRAPH_FIELDS:
            if mask & bits:
                at += size + (4 * styles.number(at, 2) if bits == _TABS else 0)
    done = 0
    while done < length and at < len(styles.body):
        count, mask, at = styles.number(at), styles.number(at + 4), at + 8
        is_bold = bool(mask & styles.number(at, 2) & _BOLD)
        at += sum(size for bits, size in _RUN_FIELDS if mask & bits)
        yield done, bool(mask & _POSITION) and 0 < styles.number(at, 2) < 0x8000, is_bold
        done, at = done + count, at + (2 if mask & _POSITION else 0)
