"""The day that a document bears, from its text or its name.

A wrong date hides a document from a filter. So one is taken only where it is plainly the document's own: in
its opening or by its signature, and with no other day given in the same way.
"""

import re
from collections.abc import Callable, Sequence
from datetime import date, timedelta

from mcp_fts.document import spans
from mcp_fts.document.dating import datelines, order, periods
from mcp_fts.document.dating.datelines import Mention
from mcp_fts.model.documents import Chunk, Span, last_name
from mcp_fts.text import dates

OPENING_CHUNKS = 40
_OPENING, _CLOSING = 4000, 600  # characters that are looked at: a full page, and a signature
_TOP = 800  # of a longer document without pages, only so many may hold its date
_DAYS_AHEAD = 31  # a letter may be dated ahead, but a day far in the future is a deadline
_EARLIEST = date(1950, 1, 1)
_UNDATED_TYPES = ("code", "data", "email", "ebook", "archive", "chat", "transcript")
_SIGNED_TYPES = ("document", "pdf", "image", "text")

_TOTAL = re.compile(
    r"(?i)\b(?:summe|gesamt\w*|total|zu zahlen|betrag|amount|cash)\b.{0,30}\n?.{0,12}\d[.,]\d\d"
)

_NAME_DATE = re.compile(
    r"(?<![\d])(?:(?P<iso>(?:19|20)\d\d(?P<mark>[-_. ]?)\d\d(?P=mark)\d\d)(?:\d{4}|\d{6}|\d{9})?"
    r"|(?P<german>\d\d?(?P<dot>[._-])\d\d?(?P=dot)(?:19|20)\d\d|\d\d\.\d\d\.\d\d))(?!\d)"
)
_FOLDER_DAY = re.compile(r"(?<!\d)(\d{4})[/\\](\d\d)[/\\](\d\d)(?=[/\\])")
_COPY = re.compile(r"(?i)backup|sicherung|[ck]op(?:y|ie)|export|takeout|archiv|scan|download|snapshot|import")
_STATEMENT_UNTIL = re.compile(r"(?i)(?:auszug|statement)\b.{0,50}\b(?:zum|per|as of|ending) $")
_IN_PHRASE = re.compile(r"\b(?!(?:vom|dated|den) )[a-zäöü]+\.? $")
_HEX = re.compile(r"[0-9a-f]{20,}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}", re.I)

Rule = Callable[[Mention], bool]
_DATELINES = (datelines.has_own_label, datelines.has_plain_label, datelines.follows_place)


def of_text(chunks: Sequence[Chunk], file_type: str, language: str | None) -> str | None:
    """Return the day that a text gives itself, as YYYY-MM-DD. Only the first `OPENING_CHUNKS` are needed."""
    own = [chunk for chunk in chunks[:OPENING_CHUNKS] if not chunk.attachment]
    if file_type in _UNDATED_TYPES or not own:
        return None
    is_short = own[-1].start + own[-1].length <= _OPENING
    first_page = sum(chunk.length for chunk in own if chunk.page and chunk.page == own[0].page)
    reach = first_page or (_OPENING if is_short else _TOP)
    first = [chunk for chunk in own if chunk.start < _OPENING]
    opening = _text(first)[:_OPENING]
    found = None
    if dates.may_be_in(opening):
        structure = _spans(first)
        found = _of_opening(opening, structure, reach, language, is_short=is_short)
        found = found or _of_statement(opening, structure, language)
    if found or len(chunks) >= OPENING_CHUNKS or file_type not in _SIGNED_TYPES or len(opening) <= reach:
        return found
    closing = _text(own[-2:])[-_CLOSING:].partition("\n")[2]
    mentions = list(datelines.mentions(closing, ())) if dates.may_be_in(closing) else []
    signed = _first(mentions, [datelines.follows_place]) or _first(mentions, [datelines.gives_state])
    return _agreed(signed, closing, language)


def of_title(title: str) -> str | None:
    """Return the one day in a title, unless a word makes it a deadline, a birth or a subject."""
    found = list(dates.find(title))
    if len(found) != 1 or found[0].days[1:]:
        return None
    if any(it.search(title, 0, found[0].start) for it in (_IN_PHRASE, dates.OTHER_DAY)):
        return None
    return None if title[found[0].start : found[0].end].isdigit() else _plausible(found[0].days[0])


def of_path(path: str) -> str | None:
    """Return the day in a file's name, or else in the nearest folder's. A backup's is not its files'."""
    *folders, name = re.split(r"[/\\]", _FOLDER_DAY.sub(r"\1-\2-\3", path))
    return next(
        filter(None, map(of_name, [name, *(it for it in reversed(folders) if not _COPY.search(it))])), None
    )


def of_name(path: str) -> str | None:
    """Return the day in a file's or member's name, if it has just one: two are a period."""
    name = last_name(path)
    days: set[tuple[date, ...]] = set()
    for found in _NAME_DATE.finditer(name := _HEX.sub("", name)):
        written = re.sub(r"\D", "", found["iso"]) if found["iso"] else re.sub(r"\D", ".", found["german"])
        days.update(it.days for it in dates.find(written))
    if not days and dates.may_be_in(name := name.replace("_", " ")):
        days = {it.days for it in dates.find(name) if re.search("[a-zA-Z]", name[it.start : it.end])}
    return _plausible(days.pop()[0]) if len(days) == 1 else None


def _text(chunks: Sequence[Chunk]) -> str:
    return "".join([chunk.text[: chunk.length] for chunk in chunks])


def _spans(chunks: Sequence[Chunk]) -> list[Span]:
    return spans.joined((it.spans, it.text[: it.length], it.header, it.heading) for it in chunks)


def _of_opening(
    text: str, structure: Sequence[Span], reach: int, language: str | None, *, is_short: bool
) -> str | None:
    if not (mentions := list(datelines.mentions(text, structure))):
        return None
    tiers: list[tuple[list[Mention], Sequence[Rule]]]
    if salutation := datelines.SALUTATION.search(
        text
    ):  # below it, a letter speaks of other documents and days
        head = [it for it in mentions if it.offset < salutation.start()]
        tiers = [(head, (*_DATELINES, datelines.stands_alone)), (mentions, [datelines.follows_place])]
        tiers += [
            (head, [datelines.follows_kind, datelines.is_beside_subject]),
            (mentions, [datelines.has_own_label]),
        ]
    else:
        weaker = (
            datelines.dates_minutes,
            datelines.follows_kind,
            datelines.stands_alone,
            datelines.gives_state,
        )
        tiers = [(mentions, _DATELINES), *((mentions, [rule]) for rule in weaker)]
        if is_short and _TOTAL.search(text):  # a receipt, which may print its day anywhere
            is_only = len({it.days for it in mentions}) == 1
            tiers += [(mentions, [datelines.has_time]), (mentions * is_only, [datelines.has_no_label])]
    for some, rules in tiers:
        if found := _first(some, rules):
            # The next pages of a statement or a pile of scans have days of their own.
            rivals = [it for it in found if it.offset < reach or reach == _TOP]
            return _agreed(rivals, text, language) if found[0].offset < reach else None
    return None


def _of_statement(text: str, structure: Sequence[Span], language: str | None) -> str | None:
    """Return the end of the period that is named above the bookings, or the day up to which they run."""
    if not (first := next(filter(datelines.is_booking, structure), None)):
        return None
    head = text[: first.start]
    if period := periods.first(head, lambda days: _resolved(tuple(days), text, language)):
        return _plausible(period[1])
    until = next((it for it in dates.find(head) if _STATEMENT_UNTIL.search(head, 0, it.start)), None)
    return until and _plausible(_resolved(until.days, text, language))


def _first(mentions: list[Mention], rules: Sequence[Rule]) -> list[Mention]:
    """Return all that are given in the same way as the first that any of the rules takes."""
    rule = next((rule for it in mentions for rule in rules if rule(it)), None)
    return list(filter(rule, mentions)) if rule else []


def _agreed(found: list[Mention], text: str, language: str | None) -> str | None:
    readings = {it.days for it in found}
    return _plausible(_resolved(readings.pop(), text, language)) if len(readings) == 1 else None


def _resolved(days: tuple[date, ...], text: str, language: str | None) -> date | None:
    """Read 03/04/2024 as the document's other dates are written, or as its language and country say."""
    if len(days) == 1:
        return days[0]
    if certain := {it.days[0] for it in dates.find(text) if len(it.days) == 1}.intersection(days):
        return certain.pop()
    is_day_first = order.is_day_first(text, language)
    return None if is_day_first is None else days[not is_day_first]


def _plausible(day: date | None) -> str | None:
    return day.isoformat() if day and _EARLIEST <= day <= date.today() + timedelta(_DAYS_AHEAD) else None
