"""WhatsApp's exported chats, from Android and iOS: each day is a document of its own."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from functools import partial
from itertools import chain, islice, pairwise
from pathlib import PurePosixPath

from mcp_fts.document.blocks import Document
from mcp_fts.extract import formats, records
from mcp_fts.extract.readers.chats import messages
from mcp_fts.extract.readers.chats.messages import Said
from mcp_fts.extract.records import Record
from mcp_fts.extract.source import Source
from mcp_fts.text.dates import full_year

_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")  # of direction, also within a stamp
_STAMP = (
    r"(?P<day>(?P<first>\d\d?|\d{4})(?P<mark>[./-])(?P<second>\d\d?)(?P=mark)(?P<last>\d{4}|\d\d?))"
    r"(?P<comma>,| um| at)? (?P<hour>[01]?\d|2[0-3])[:.](?P<minute>[0-5]\d)(?P<seconds>[:.]\d\d)?"
    r"(?:[ \xa0\u202f]?(?:(?P<am>(?i:a\.?\s?m\.?)|vorm\.|morgens|nachts)"
    r"|(?P<pm>(?i:p\.?\s?m\.?)|nachm\.|mittags|abends)))?"
)
_ANDROID = re.compile(rf"^{_STAMP} [-–] ", re.M)
_IOS = re.compile(rf"^\[{_STAMP}\] ", re.M)
_SPEAKER = re.compile(r'(?:~\s)?([^:"„“\n]{1,60}):(?:\s|$)')  # a notice may quote a colon
_NAME = re.compile(r"(?i)whatsapp|(?:^|/)_chat\b")
_LOG_LEVEL = re.compile(r"(?i)\[|(?:trace|debug|info|notice|warn(?:ing)?|error|fatal|critical)\b")
_SAMPLE = 50  # messages


def is_chat(text: str, name: str) -> bool:
    """Whether a text is an export, and not a log or a diary with such stamps."""
    opening = _MARKS.sub("", text[:20_000]).lstrip()
    style = _style(opening)
    stamps = list(islice(style.finditer(opening), _SAMPLE))
    if not stamps or stamps[0].start() or formats.extension(name) == "log":
        return False
    first = stamps[0]
    if not (_day(first, is_day_first=True) or _day(first, is_day_first=False)):
        return False
    if _NAME.search(name):
        return True
    if not first["comma"] or len(first["first"]) > 2 or (style is _ANDROID and first["seconds"]):
        return False
    speakers = [found[1] for stamp in stamps if (found := _SPEAKER.match(opening, stamp.end()))]
    return 2 * len(speakers) > len(stamps) and not any(map(_LOG_LEVEL.match, speakers))


def read(text: str, source: Source) -> Iterator[Document]:
    """Yield the days of a chat that are new or have changed."""
    days: defaultdict[date, list[Said]] = defaultdict(list)
    for day, said in _messages(_MARKS.sub("", text)):
        days[day].append(said)
    stem = PurePosixPath(source.name).stem
    title = (source.folder if stem.startswith("_chat") else "") or stem  # on iOS, only the ZIP names the chat
    found = (
        Record.of(repr((title, said)), partial(messages.chat, title, day, said)) for day, said in days.items()
    )
    return records.documents(found, source)


def _style(text: str) -> re.Pattern[str]:
    """Return the stamp of the first line. One of the other kind was pasted into a message."""
    return _IOS if text.startswith("[") else _ANDROID


def _messages(text: str) -> Iterator[tuple[date, Said]]:
    style = _style(text := text.lstrip())
    is_day_first = _is_day_first(list({it["day"]: it for it in style.finditer(text)}.values()))
    stamps = (stamp for stamp in style.finditer(text) if _day(stamp, is_day_first))
    for stamp, following in pairwise(chain(stamps, [None])):
        if stamp and (day := _day(stamp, is_day_first)):
            yield day, _said(stamp, day, text[stamp.end() : following.start() if following else None])


def _said(stamp: re.Match[str], day: date, text: str) -> Said:
    hour = int(stamp["hour"])
    if hour <= 12 and (stamp["am"] or stamp["pm"]):
        hour = hour % 12 + (12 if stamp["pm"] else 0)
    moment = datetime(day.year, day.month, day.day, hour, int(stamp["minute"]))
    speaker = _SPEAKER.match(text)
    return (
        Said(moment, speaker[1], text[speaker.end() :].strip()) if speaker else Said(moment, "", text.strip())
    )


def _day(stamp: re.Match[str], is_day_first: bool) -> date | None:
    first, second, last = stamp.group("first", "second", "last")
    if len(first) > 2:
        year, month, day = first, second, last
    else:
        year, month, day = (last, second, first) if is_day_first else (last, first, second)
    try:
        return date(full_year(year), int(month), int(day))
    except ValueError:
        return None


def _is_day_first(stamps: Sequence[re.Match[str]]) -> bool:
    """Tell by which order gives real days that follow one another, or else by how the phone writes them."""

    def faults(is_day_first: bool) -> tuple[bool, int, int]:
        days = [day for stamp in stamps if (day := _day(stamp, is_day_first))]
        steps_back = sum(later < earlier for earlier, later in pairwise(days))
        return not _day(stamps[0], is_day_first), len(stamps) - len(days), steps_back

    if faults(True) != faults(False):
        return faults(True) < faults(False)
    # An American phone writes 3/5/24, 9:10 AM; a British one 05/03/2024, and an Australian 5/3/24, 9:10 am.
    is_padded = any(it["first"].startswith("0") or it["second"].startswith("0") for it in stamps)
    first = stamps[0]
    half = first["am"] or first["pm"] or ""
    return first["mark"] != "/" or is_padded or len(first["last"]) > 2 or half.islower()
