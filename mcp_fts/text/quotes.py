"""Tells a mail's own words from those that it quotes or forwards."""

import re
from collections import deque
from collections.abc import Iterator
from enum import Enum, auto
from itertools import accumulate, groupby, takewhile
from typing import NamedTuple

_MARKED = re.compile(r"[ \t]{0,3}>(?!From )")
# Other marks count only below an announcement, since a table's row starts with a bar too.
_OTHER_MARK = re.compile(r"[ \t]{0,3}([|:}»])(?:\s|\1|>)")
# As mail programs announce a quotation. A long one is wrapped over two lines.
_DAY = r"(?:\d[./-] ?\d\d?[./-]|(?:19|20)\d\d|\d:\d\d)"
_ATTRIBUTION = re.compile(
    rf"\s*(?:(?:Am|On|Le) (?=.{{0,60}}{_DAY}).{{0,200}}"
    r"\b(?:schrieb(?! (?:ich|wir|mir|uns)\b)|wrote|geschrieben|a écrit)\b.{0,150}"
    r"|.{0,100}@.{0,60} (?:schrieb|wrote|writes|hat am)\b.{0,80}"
    r"|.{0,80} schrieb am \d.{0,40}|Zitat von .{1,150}):\s*",
    re.S,
)
_WRAPPED = re.compile(r"(?:Am|On) .{0,40}(?:19|20)\d\d.{0,15}\d:\d\d.*")
_ATTRIBUTING = re.compile("schrieb|wr[oi]te|écrit|Zitat")
_SEPARATOR = re.compile(
    r"\s*(?:[-_]{2,} ?(?:original[ -](?:message|nachricht)|originalnachricht|urspr\w+ nachricht"
    r"|forwarded message|weitergeleitete nachricht) ?[-_]{2,}"
    r"|(?:begin forwarded message|anfang der weitergeleiteten (?:nachricht|e.mail)):)",
    re.I,
)
_HEADER = re.compile(r"\s*\*{0,2}(?:(From|Von)|Sent|Gesendet|Date|Datum|To|An|Cc|(Subject|Betreff)) ?:")
_HEADER_LINES = 8  # within which Outlook's block of From, Sent, To and Subject ends
_MARKS_WITHIN = 3  # lines after their announcement
_CLUE = re.compile(r">|:\s*$|(?:From|Von) ?:|[-_]{2}", re.M)
_ADDED = re.compile(r"^[\s>|:}»]+|<(?:mailto|https?):[^<>\s]*>|\*")  # by quoting: marks, links and emphasis
_GREETING = 40  # characters, which any two mails may share
COMPARED_MAILS = 20  # the latest ones, in which a quotation is looked for


class _Kind(Enum):
    OWN = auto()
    ANNOUNCEMENT = auto()
    MARKED = auto()
    UNMARKED = auto()  # below an announcement, where the sender may have typed answers in between


def split(text: str) -> Iterator[tuple[str, bool]]:
    """Yield the text in runs, each with whether it looks quoted. Only `Said` can tell for sure."""
    if not _CLUE.search(text):
        yield text, False
        return
    for quoted, run in groupby(_classified(text), key=lambda pair: pair[1] is not _Kind.OWN):
        yield "".join(line for line, _ in run), quoted


class Said:
    """What a conversation's mails have said so far. Quoting wraps lines anew, so spaces do not count."""

    def __init__(self) -> None:
        self._mails: deque[_Earlier] = deque(maxlen=COMPARED_MAILS)

    def add(self, body: str) -> None:
        lines = [(_bare(line), kind) for line, kind in _classified(body)]
        ends = accumulate(len(text) for text, _ in lines)
        own = sum(len(text) for text, kind in lines if kind is _Kind.OWN)
        self._mails.appendleft(_Earlier("".join(text for text, _ in lines), frozenset({0, *ends}), own))

    def new_text(self, body: str) -> str:
        """Return a mail's text without the quoted lines that an earlier mail has."""
        return "".join(line for line, _ in self._new_lines(body))

    def typed_answers(self, body: str) -> list[str]:
        """Return the lines in the quotation of a known mail that are not from that mail."""
        return [line.strip() for line, is_answer in self._new_lines(body) if is_answer and _bare(line)]

    def _new_lines(self, body: str) -> Iterator[tuple[str, bool]]:
        """Yield each line to keep, with whether it is an answer inside a quotation."""
        announcement: list[str] = []
        for is_announcement, run in groupby(_classified(body), lambda pair: pair[1] is _Kind.ANNOUNCEMENT):
            lines = list(run)
            if is_announcement:
                announcement = [line for line, _ in lines]
                continue
            quoted = {n: (_bare(line), kind) for n, (line, kind) in enumerate(lines) if kind is not _Kind.OWN}
            known = self._known({number: line for number, line in quoted.items() if line[0]})
            if not known:  # a forwarded mail, or one that is not in the index: say whose words follow
                yield from ((line, False) for line in announcement)
            announcement, is_known = [], bool(known)
            for number, (line, kind) in enumerate(lines):
                if kind is _Kind.OWN or quoted[number][0]:  # a blank line goes with the one above
                    is_known = number in known
                if not is_known:
                    yield line, kind is not _Kind.OWN and bool(known)
        yield from ((line, False) for line in announcement)

    def _known(self, lines: dict[int, tuple[str, _Kind]]) -> set[int]:
        """Return the numbers of a quotation's lines that are from an earlier mail."""
        known: set[int] = set()
        for mail in self._mails:
            found = set(mail.find(rest := {n: line for n, line in lines.items() if n not in known}))
            size = sum(len(rest[number][0]) for number in found)
            # A shared greeting does not make a stranger's mail a quotation of this one.
            is_marked = all(kind is _Kind.MARKED for _, kind in rest.values())
            if 2 * size >= min(mail.own or size, sum(len(text) for text, _ in rest.values())) or (
                is_marked and size > _GREETING
            ):
                known |= found
                if found and not is_marked:  # else an answer could pass for a line of yet another mail
                    break
        return known


class _Earlier(NamedTuple):
    text: str  # without spaces
    line_ends: frozenset[int]
    own: int  # characters that are not quoted

    def find(self, lines: dict[int, tuple[str, _Kind]]) -> Iterator[int]:
        """Yield the numbers of the lines that quote this mail.

        An answer may repeat its question's words, so unmarked lines must make up whole lines, in order.
        """
        position, pending = 0, list[int]()
        for number, (text, kind) in lines.items():
            if kind is _Kind.MARKED:  # these are cut to what matters
                yield from [number] if text in self.text else []
                continue
            if not self.text.startswith(text, position + sum(len(lines[each][0]) for each in pending)):
                pending = []
                start = self.text.find(text, position)
                if start not in self.line_ends or (start > position and len(text) < _GREETING // 2):
                    continue
                position = start
            pending.append(number)
            if (end := position + sum(len(lines[each][0]) for each in pending)) in self.line_ends:
                yield from pending
                position, pending = end, []


def _bare(line: str) -> str:
    return "".join(_ADDED.sub("", line).split())


def _classified(text: str) -> list[tuple[str, _Kind]]:
    """Return the lines with their kinds. A blank line goes with the one above."""
    lines = text.splitlines(keepends=True)
    filled = [number for number, line in enumerate(lines) if not line.isspace()]
    by_line = dict(zip(filled, _kinds([lines[number] for number in filled]), strict=True))
    kind = next(iter(by_line.values()), _Kind.OWN)
    classified = []
    for number, line in enumerate(lines):
        kind = by_line.get(number, kind)
        classified.append((line, kind))
    return classified


def _kinds(lines: list[str]) -> Iterator[_Kind]:
    """Yield the kind of each of these lines, none of which is blank."""
    unmarked, other_mark, at = _Kind.OWN, "", 0

    def is_marked(line: str) -> bool:
        return bool(_MARKED.match(line) or (other_mark and line.lstrip(" \t").startswith(other_mark)))

    while at < len(lines):
        if is_marked(lines[at]):
            kind, size = _Kind.MARKED, 1
        elif size := _opening(lines[at : at + _HEADER_LINES]):
            kind, below = _Kind.ANNOUNCEMENT, lines[at + size : at + size + _MARKS_WITHIN]
            if below and (mark := _OTHER_MARK.match(below[0])) and not below[0].rstrip().endswith(" |"):
                other_mark = mark[1]
            # Below marked lines the sender may answer. Without any, nothing tells where the quotation ends.
            if not any(map(is_marked, below)):
                unmarked = _Kind.UNMARKED
        else:
            kind, size = unmarked, 1
        yield from [kind] * size
        at += size


def _opening(lines: list[str]) -> int:
    """Return how many of these lines announce an earlier mail; 0 if they do not."""
    if _SEPARATOR.match(lines[0]):
        return 1
    if _HEADER.match(lines[0]):
        headers = [found for line in lines if (found := _HEADER.match(line))]
        is_block = len(headers) > 2 and any(it[1] for it in headers[:2]) and any(it[2] for it in headers)
        subject = next((n for n, line in enumerate(lines) if (it := _HEADER.match(line)) and it[2]), 0)
        further = takewhile(_HEADER.match, lines[subject + 1 :])
        return subject + 1 + len(list(further)) if is_block else 0
    if _ATTRIBUTING.search(lines[0]) and _ATTRIBUTION.fullmatch(lines[0]):
        return 1
    is_wrapped = (
        lines[1:] and _WRAPPED.fullmatch(lines[0].strip()) and not lines[1].startswith(("Am ", "On "))
    )
    return 2 if is_wrapped and _ATTRIBUTION.fullmatch(lines[0] + lines[1]) else 0
