"""Tells a mail's own words from those that it quotes or forwards."""

import re
from collections.abc import Iterator
from itertools import groupby

_MARKED = re.compile(r"[ \t]{0,3}>(?!From )")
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


def split(text: str) -> Iterator[tuple[str, bool]]:
    """The text in runs, each with whether it is quoted."""
    if not _CLUE.search(text):
        yield text, False
        return
    lines = text.splitlines(keepends=True)
    for quoted, run in groupby(zip(lines, _flags(lines), strict=True), key=lambda pair: pair[1]):
        yield "".join(line for line, _ in run), quoted


def _flags(lines: list[str]) -> list[bool]:
    filled = [number for number, line in enumerate(lines) if not line.isspace()]
    texts = [lines[number] for number in filled]
    quoted = [bool(_MARKED.match(text)) for text in texts]
    for at in range(len(texts)):
        if not quoted[at] and (size := _opening(texts[at : at + _HEADER_LINES])):
            # Below marked lines the sender may answer. Without any, nothing tells where the quotation ends.
            end = at + size if any(quoted[at + size : at + size + _MARKS_WITHIN]) else len(texts)
            quoted[at:end] = [True] * (end - at)
    by_line, flags = dict(zip(filled, quoted, strict=True)), [bool(quoted) and quoted[0]]
    for number in range(len(lines)):  # a blank line goes with the one above
        flags.append(by_line.get(number, flags[-1]))
    return flags[1:]


def _opening(lines: list[str]) -> int:
    """How many of these lines announce an earlier mail; 0 if they do not."""
    if _SEPARATOR.match(lines[0]):
        return 1
    if _HEADER.match(lines[0]):
        headers = [found for line in lines if (found := _HEADER.match(line))]
        is_block = len(headers) > 2 and any(it[1] for it in headers[:2]) and any(it[2] for it in headers)
        return len(lines) if is_block else 0
    if _ATTRIBUTING.search(lines[0]) and _ATTRIBUTION.fullmatch(lines[0]):
        return 1
    is_wrapped = (
        lines[1:] and _WRAPPED.fullmatch(lines[0].strip()) and not lines[1].startswith(("Am ", "On "))
    )
    return 2 if is_wrapped and _ATTRIBUTION.fullmatch(lines[0] + lines[1]) else 0
