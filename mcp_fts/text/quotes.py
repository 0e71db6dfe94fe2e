"""Tells a mail's own words from those that it quotes or forwards."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import groupby, takewhile

from mcp_fts.text.normalise import normalise
from mcp_fts.text.tokens import tokens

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
_ADDED_LINK = re.compile(r"<(?:mailto|https?):[^<>\s]*>")  # Outlook puts these into what it quotes
_SHINGLE = 4  # words; a shorter line is known by its neighbours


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


def has_unmarked(text: str) -> bool:
    """Whether a mail has a quotation whose lines bear no mark."""
    return any(kind is _Kind.UNMARKED for _, kind in _classified(text))


class Said:
    """The words of a conversation's mails so far, as shingles: quoting may wrap the lines anew."""

    def __init__(self) -> None:
        self._shingles: set[int] = set()

    def add(self, body: str) -> None:
        for _, run in groupby(_classified(body), key=lambda pair: pair[1] is _Kind.ANNOUNCEMENT):
            self._shingles.update(_shingles(_start() + _words("".join(line for line, _ in run))))

    def new_text(self, body: str) -> str:
        """Return a mail's text without the quoted lines that an earlier mail has."""
        return "".join(line for line, _ in self._new_lines(body))

    def typed_answers(self, body: str) -> list[str]:
        """Return the lines that the sender has put into, or below, an unmarked quotation of a known mail."""
        return [line.strip() for line, is_answer in self._new_lines(body) if is_answer and _words(line)]

    def _new_lines(self, body: str) -> Iterator[tuple[str, bool]]:
        """Yield each line to keep, with whether it is an answer in an unmarked quotation."""
        announcement: list[str] = []
        for is_announcement, run in groupby(_classified(body), lambda pair: pair[1] is _Kind.ANNOUNCEMENT):
            lines = list(run)
            if is_announcement:
                announcement = [line for line, _ in lines]
                continue
            known = self._known(lines)
            if not any(known):  # a forwarded mail, or one that is not in the index: say whose words follow
                yield from ((line, False) for line in announcement)
            announcement = []
            for (line, kind), is_known in zip(lines, known, strict=True):
                if not is_known:
                    yield line, kind is _Kind.UNMARKED and any(known)
        yield from ((line, False) for line in announcement)

    def _known(self, lines: list[tuple[str, _Kind]]) -> list[bool]:
        """Return for each line whether it is quoted from an earlier mail. A blank one goes with the last."""
        quoted = [(n, _words(line)) for n, (line, kind) in enumerate(lines) if kind is not _Kind.OWN]
        quoted = [(number, words) for number, words in quoted if words]
        verdicts: dict[int, bool] = {}
        before = _start()
        for at, (number, words) in enumerate(quoted):
            after = [word for _, more in quoted[at + 1 : at + _SHINGLE] for word in more]
            # A short answer such as "Ja" may stand anywhere in an earlier mail, so its place must fit too.
            lacking = max(_SHINGLE - len(words), 0)
            contexts = (
                before[len(before) - ahead :] + words + after[: lacking - ahead]
                for ahead in range(lacking + 1)
            )
            verdicts[number] = any(
                len(context) >= _SHINGLE and self._shingles.issuperset(_shingles(context))
                for context in contexts
            )
            if verdicts[number]:
                before = (before + words)[-_SHINGLE:]
        known = [next(iter(verdicts.values()), False)]
        for number, (_, kind) in enumerate(lines):
            known.append(kind is not _Kind.OWN and verdicts.get(number, known[-1]))
        return known[1:]


def _start() -> list[str]:
    return [""] * (_SHINGLE - 1)


def _words(text: str) -> list[str]:
    return tokens(normalise(_ADDED_LINK.sub("", text)))


def _shingles(words: list[str]) -> Iterator[int]:
    return map(hash, zip(*(words[skipped:] for skipped in range(_SHINGLE)), strict=False))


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
