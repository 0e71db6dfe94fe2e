"""The day that a document bears, from its text or its name.

A wrong date hides a document from a filter. So one is taken only where it is plainly the document's own: in
its opening or by its signature, as letters, bills and receipts give it, and with no rival given the same way.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from mcp_fts.model.documents import Chunk
from mcp_fts.text import dates
from mcp_fts.text.chunking import code_blocks
from mcp_fts.text.normalise import visible

OPENING_CHUNKS = 40
_OPENING = 4000  # characters that are looked at: a full page
_CLOSING = 600
_TOP = 800  # of a longer document, only so many may hold a date that has no strong label
_TOP_LINES = 20  # a date that stands alone must be among these
_LONGEST_LINE = 200
_DAYS_AHEAD = 31  # a letter may be dated ahead, but a day far in the future is a deadline
_EARLIEST = date(1950, 1, 1)
_UNDATED_TYPES = ("code", "data", "email", "ebook", "archive")
_SIGNED_TYPES = ("document", "pdf", "image", "text")

# Every notation has one of these, and most text has none: that spares it the whole pattern.
_CLUE = re.compile(
    r"\d(?:[./-] ?\d\d?[./-]|(?<=[a-zA-Z.,/ \n-]\d)(?:(?<=1)9|(?<=2)0)\d\d|[ .-]*\w{3,9}[ .-]*\d\d\b)"
)

_KINDS = (
    r"\w*(?:rechnung|bescheid|quittung|beleg|bon|auszug|protokoll|angebot|gutschrift|mahnung|bestätigung"
    r"|bescheinigung|lieferschein|attest|befund|bericht|gutachten|vermerk|notiz)"
    r"|(?:tax\ )?invoice|receipt|statement|minutes|memo|quote|quotation|credit\ note|report"
)
_OWN_LABEL = (
    r"(?:rechnungs|beleg|bescheid|ausstellungs|brief|auszugs|erstell(?:ungs)?|angebots|gutschrifts?|dokument"
    r"|sitzungs|quittungs|bon)-?dat(?:um|\.) | rechn\.?-?\ ?datum"
    r"|datum\ de[rs]\ (?:rechnung|bescheide?s|ausstellung|schreibens) | (?:ausgestellt|erstellt)\ am"
    r"|(?:invoice|inv\.?|issue|bill(?:ing)?|statement|receipt|letter|document|doc\.?|meeting|report)\ date"
    r"|date\ of\ (?:issue|invoice|meeting) | date\ issued | issued(?:\ on)?"
)
# In "Due Date" or "Start Date", the word before says that it is another day. In "Jo Smith Date:" it does not.
_OTHER_DAYS = (
    "due start starting end ending expiry expiration birth delivery order effective payment ship shipping "
    "renewal arrival departure purchase service posting value closing opening maturity hire joining event "
    "travel review target return to by from until next last default example"
)
_LABEL = re.compile(
    rf"""(?<![\w-])(?: (?P<own>{_OWN_LABEL})
       | (?P<other>(?:{"|".join(_OTHER_DAYS.split())})[ -]date | [\w-]+datum | date\ (?:of|due)\b
           | datum\ de[rs] | \w+\ (?:vom|bis|am) | fällig\w*)
       | (?P<plain>(?:ort,\ ?)?datum | date | ^dated | ^stand)
       )(?!\w) (?:\ ?[/&]\ ?(?:time|uhrzeit|zeit|date))?""",
    re.I | re.VERBOSE,
)
_FILLER = r"[\s:.,|*_#>()\[\]-]*"
_WEEKDAY = r"(?:(?:mo|di|mi|do|fr|sa|so|tu|we|th|su)[a-z]{0,8}\.?,?\ (?:de[nm]\ )?)?"
_PLACE = r"[A-ZÄÖÜ][^\W\d]+\.?(?:[ /-](?:(?:am|im|an|der|ob|[aid]\.)\ ?)*[A-ZÄÖÜ(][^\W\d]*[.)]?){0,2}"
_AFTER_LABEL = re.compile(rf"{_FILLER}(?:{_PLACE},\ (?:den\ )?)?(?i:{_WEEKDAY})")
_PLACE_BEFORE = re.compile(
    rf"(?:^|\s\s|\t|\|\ |\d\ )[\s*_]*{_PLACE}(?:,|,?\ (?:den|d\.))\ ?$|{_PLACE},\ den\ $"
)
_NO_PLACE = re.compile(r"(?i)\b(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch|day,|\bam,|geboren|version")
_KIND_BEFORE = re.compile(
    rf"{_FILLER}(?:{_KINDS})\b[^,;]{{0,60}}?\b(?:vom|dated|of|am)\ {_WEEKDAY}", re.I | re.VERBOSE
)
_NOT_ITS_DAY = re.compile(r"(?i)\b(?:ihr\w*|your|für|for|zum?|zur|über|fällig|zahlbar|gültig|zeitraum|as)\b")
_ALONE_BEFORE = re.compile(rf"{_FILLER}(?i:{_WEEKDAY})")
_STATE_BEFORE = re.compile(rf"{_FILLER}(?:Stand|Dated){_FILLER}")
_TIME = r"(?:um\ )?[0-2]?\d:[0-5]\d"
_LINE_END = re.compile(rf"{_FILLER}(?:{_TIME}[\w :]{{0,9}})?$")
_TIME_AFTER = re.compile(rf"\W{{0,3}}(?:\w{{3,7}}\W{{1,3}})?{_TIME}")
_PERIOD_AFTER = re.compile(r"\ ?(?:[-–]|bis|to|until)\ ?\d\d?[./ ]", re.I)
_TOTAL = re.compile(
    r"(?i)\b(?:summe|gesamt\w*|total|zu zahlen|betrag|amount|cash)\b.{0,30}\n?.{0,12}\d[.,]\d\d"
)
# Signs that the day comes first, and that the month does.
_ORDER_OF_DATES = (
    re.compile(r"(?<![\d/-])(?:1[3-9]|[23]\d)([/-])\d\d?\1\d\d"),
    re.compile(r"(?<![\d/-])\d\d?([/-])(?:1[3-9]|[23]\d)\1\d\d"),
)
_ORDER_OF_COUNTRY = (
    re.compile(r"[£€₹]|\b(?:EUR|GBP|CHF|AUD|NZD|VAT|GST|MwSt|USt)\b"),
    re.compile(r"[a-z],? [A-Z]{2},? \d{5}\b|\bUSA\b|United States|(?i:sales tax)"),
)

_NAME_DATE = re.compile(
    r"(?<![\d])(?:(?P<iso>(?:19|20)\d\d(?P<mark>[-_. ]?)\d\d(?P=mark)\d\d)(?:\d{4}|\d{6}|\d{9})?"
    r"|(?P<german>\d\d?(?P<dot>[._-])\d\d?(?P=dot)(?:19|20)\d\d|\d\d\.\d\d\.\d\d))(?!\d)"
)
_HEX = re.compile(r"[0-9a-f]{20,}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}", re.I)


class _Mention(NamedTuple):
    """A date in the opening, with what stands around it."""

    days: tuple[date, ...]
    before: str  # in its line
    after: str
    above: str  # the last line with text before its own
    below: str
    line: int  # among those with text
    offset: int


def of_text(chunks: Sequence[Chunk], file_type: str, language: str | None) -> str | None:
    """As YYYY-MM-DD. Only the first `OPENING_CHUNKS` are needed."""
    if file_type in _UNDATED_TYPES:
        return None
    own = [chunk for chunk in chunks[:OPENING_CHUNKS] if not chunk.attachment]
    if not own:
        return None
    if (found := _of_opening(own, language)) or len(chunks) >= OPENING_CHUNKS:
        return found
    closing = "".join([chunk.text[: chunk.length] for chunk in own[-2:]])[-_CLOSING:].partition("\n")[2]
    is_unseen = own[-1].start + own[-1].length > _OPENING and file_type in _SIGNED_TYPES
    return _of_closing(visible(closing), language) if is_unseen else None


def of_name(path: str) -> str | None:
    """Of a file's or member's name that has just one day in it: two are a period."""
    name = re.split(r"[/\\]", path)[-1]
    days: set[tuple[date, ...]] = set()
    for found in _NAME_DATE.finditer(name := _HEX.sub("", name)):
        written = re.sub(r"\D", "", found["iso"]) if found["iso"] else re.sub(r"\D", ".", found["german"])
        days.update(it.days for it in dates.find(written))
    if not days and _CLUE.search(name := name.replace("_", " ")):
        days = {it.days for it in dates.find(name) if re.search("[a-zA-Z]", name[it.start : it.end])}
    return _plausible(days.pop()[0]) if len(days) == 1 else None


def _of_opening(own: list[Chunk], language: str | None) -> str | None:
    text = "".join([chunk.text[: chunk.length] for chunk in own if chunk.start < _OPENING])
    if not _CLUE.search(text):
        return None
    is_short = len(text) <= _OPENING and own[-1].start < _OPENING
    first_page = sum(chunk.length for chunk in own if chunk.page and chunk.page == own[0].page)
    reach = _OPENING if is_short else max(first_page, _TOP)
    text = visible(text[:_OPENING])
    mentions = list(_mentions(text))
    rules: list[Callable[[_Mention], bool]] = [_has_own_label, _has_plain_label, _follows_place]
    rules += [_follows_kind, _stands_alone]
    if is_short and _TOTAL.search(text):  # a receipt, which may name its day in any way
        rules += [lambda it: bool(_TIME_AFTER.match(it.after)), lambda it: _is_only(it, mentions)]
    for rule in rules:
        if found := [it for it in mentions if rule(it)]:
            rivals = [it for it in found if not first_page or it.offset < first_page]
            if found[0].offset >= reach or len({it.days for it in rivals}) > 1:
                return None
            return _plausible(_resolved(found[0].days, mentions, text, language))
    return None


def _of_closing(text: str, language: str | None) -> str | None:
    """Where a contract is signed, or a footer gives its state."""
    mentions = list(_mentions(text))
    found = {it.days for it in mentions if _follows_place(it) or _STATE_BEFORE.fullmatch(it.before)}
    return _plausible(_resolved(found.pop(), mentions, text, language)) if len(found) == 1 else None


def _mentions(text: str) -> Iterator[_Mention]:
    for start, end in code_blocks(text):  # examples
        text = text[:start] + re.sub(r"\d", "x", text[start:end]) + text[end:]
    lines = list(re.finditer(r"(?m)^[ \t]*+\S.*", text))
    for number, line in enumerate(lines):
        if len(line[0]) <= _LONGEST_LINE and _CLUE.search(line[0]):
            above = lines[number - 1][0] if number else ""
            below = lines[number + 1][0] if number + 1 < len(lines) else ""
            for start, end, days in dates.find(line[0]):
                before, after = line[0][:start], line[0][end:]
                if not (line[0][start:end].isdigit() or _PERIOD_AFTER.match(after)):
                    yield _Mention(days, before, after, above, below, number, line.start())


def _label(it: _Mention) -> str | None:
    """The kind of the label that stands before the date, or over it."""
    *_, last = None, *_LABEL.finditer(it.before.lstrip(" \t*_#>|-"))
    if last and _AFTER_LABEL.fullmatch(last.string, last.end()):
        return last.lastgroup
    if last or any(dates.find(it.above)) or len(it.above) > _LONGEST_LINE:
        return None
    above = it.above
    earlier, later = len(list(dates.find(it.before))), len(list(dates.find(it.after)))
    if any(dates.find(it.below)) and not _LABEL.search(it.below):  # a table's column of dates
        return None
    if "|" in above and above.count("|") == (it.before + it.after).count("|"):
        above, earlier, later = above.split("|")[it.before.count("|")], 0, 0
    labels = list(_LABEL.finditer(above.strip()))
    is_sentence = len(above.split()) > 4 and (above.rstrip()[-1] in ".:" or above.islower())
    if len(labels) != earlier + 1 + later or is_sentence or re.search(r"\d[.,]\d\d(?![.\d])", above):
        return None
    is_entry = labels[earlier].lastgroup == "plain" and re.search(r"\d[.,]\d\d(?![.\d])", it.after)
    return None if is_entry else labels[earlier].lastgroup


def _has_own_label(it: _Mention) -> bool:
    return _label(it) == "own"


def _has_plain_label(it: _Mention) -> bool:
    """Not the word in a sentence: "enter the date 1.2.2020 here"."""
    words = it.before.split()
    in_sentence = any(word.islower() and word.isalpha() and word != "den" for word in words[-3:])
    return _label(it) == "plain" and not in_sentence


def _follows_place(it: _Mention) -> bool:
    """As in "Köln, den 22. Januar 2024"."""
    place = _PLACE_BEFORE.search(it.before)
    return bool(place and not _NO_PLACE.search(place[0]) and _LINE_END.match(it.after) and not _in_list(it))


def _follows_kind(it: _Mention) -> bool:
    """As in "Rechnung Nr. 12 vom 3.3.2024", but not "Ihre Rechnung vom" or "Mahnung zur Rechnung vom"."""
    return (
        it.line < _TOP_LINES
        and bool(_KIND_BEFORE.fullmatch(it.before) and _LINE_END.match(it.after))
        and not _NOT_ITS_DAY.search(it.before)
        and not _in_list(it)
    )


def _stands_alone(it: _Mention) -> bool:
    """Unless the line above announces it."""
    is_announced = _label(it) or it.above.rstrip().endswith(":") or it.above.rpartition(" ")[2].islower()
    return (
        bool(_ALONE_BEFORE.fullmatch(it.before) and _LINE_END.match(it.after))
        and it.line < _TOP_LINES
        and not (is_announced and "@" not in it.above)
        and not _in_list(it)
    )


def _is_only(it: _Mention, mentions: list[_Mention]) -> bool:
    is_announced = (
        _LABEL.search(it.above + " " + it.before) or it.before.rstrip().rpartition(" ")[2].islower()
    )
    return not is_announced and all(other.days == it.days for other in mentions)


def _in_list(it: _Mention) -> bool:
    return it.before.lstrip().startswith(("- ", "* ", "• "))


def _resolved(
    days: tuple[date, ...], mentions: list[_Mention], text: str, language: str | None
) -> date | None:
    """03/04/2024 is read as the document's other dates are, or as its language, address and currency say."""
    if len(days) == 1:
        return days[0]
    if certain := {it.days[0] for it in mentions if len(it.days) == 1}.intersection(days):
        return certain.pop()
    for cues in (_ORDER_OF_DATES, _ORDER_OF_COUNTRY):
        if readings := [day for day, cue in zip(days, cues, strict=True) if cue.search(text)]:
            return None if readings[1:] else readings[0]
    return days[0] if language == "de" else None


def _plausible(day: date | None) -> str | None:
    return day.isoformat() if day and _EARLIEST <= day <= date.today() + timedelta(_DAYS_AHEAD) else None
