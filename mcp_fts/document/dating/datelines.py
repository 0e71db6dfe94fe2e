"""The ways in which letters, bills and receipts give their own date, told by what stands around a day."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from mcp_fts.model.documents import Span
from mcp_fts.text import dates, figures

_TOP_LINES = 30  # a date that stands alone must be among these
_TITLE_LINES = 10
_LONGEST_LINE = 200

_KINDS = (
    r"\w*(?:rechnung|bescheid|quittung|beleg|bon|auszug|protokoll|angebot|gutschrift|mahnung|bestätigung"
    r"|bescheinigung|lieferschein|attest|befund|bericht|gutachten|vermerk|notiz)"
    r"|(?:tax\ )?invoice|receipt|statement|minutes|memo|quote|quotation|credit\ note|report"
)
_OWN_LABEL = (
    r"(?:(?:ab)?rechnungs|beleg|bescheid|ausstellungs|brief|auszugs|erstell(?:ungs)?|angebots|gutschrifts?|dokument"
    r"|sitzungs|quittungs|bon|rechn\.?\ ?)-?(?:(?:datum)?\ ?(?:/|und)\ ?l\w+datum|dat(?:um|\.))"
    r"|datum\ de[rs]\ (?:rechnung|bescheide?s|ausstellung|schreibens) | (?:ausgestellt|erstellt)\ am"
    r"|(?:invoice|inv\.?|issue|bill(?:ing)?|statement|receipt|letter|document|doc\.?|meeting|report)\ date"
    r"|date\ of\ (?:issue|invoice|meeting) | date\ issued | issued(?:\ on)?"
)
_OTHER_LABEL = (
    r"(?:due|start|end|expiry|birth|delivery|order|effective|payment|ship)\ date"
    r"| [\w./-]+datum | date\ (?:of|due)\b | datum\ de[rs] | \w+\ (?:vom|bis|am)"
    r"| fällig\w* | geb\b\.? | geboren | deadline | arrival | departure | period"
    r"| \w*(?:beginn|ende|tstag|termin|frist|sziel|ablauf|[ns]tritt|reise|zeitraum)"
    r"| due | dob | born | birthday | expires | starts? | ends? | until"
)
_LABEL = re.compile(
    rf"""(?<![\w-])(?: (?P<own>{_OWN_LABEL}) | (?P<plain>(?:ort[,/]\ ?)?datum | date(?!\ of|\ due) | ^dated)
       | (?P<other>{_OTHER_LABEL}) )(?!\w) (?:\ ?[/&]\ ?(?:time|uhrzeit|zeit|date))?""",
    re.I | re.VERBOSE,
)
# In "Admission Date" the word before says that it is another day. In "Name: Jo Smith Date" it does not.
_QUALIFIER = re.compile(r"[^\W\d] $")
_FILLER = r"[\s:.,|*_#>()\[\]-]*"
# One word, or several that no person's name would be.
_NAME = r"[A-ZÄÖÜ][^\W\d]+"
_LINK = r"(?:[/-]| \(| (?:am|im|an|ob|in|[aidv]\.) ?(?:der |d\. ?)?)"
_PLACE = rf"(?:(?:Bad|St\.|Sankt|New|San|Los) )?{_NAME}(?:{_LINK}(?:{_NAME}\)?|[A-Z]\.))?"
_AFTER_LABEL = re.compile(rf"{_FILLER}(?:{_PLACE}, (?:den )?)?{dates.WEEKDAY}")
_PLACE_BEFORE = re.compile(
    rf"(?:^|(?<!:\s)(?<!:)\s\s|(?<!: )\| |\d |Ort[,/] ?Datum:? )[\s*_]*"
    rf"{_PLACE}(?:, ?|, am |,? den ){dates.WEEKDAY}$"
    rf"|{_NAME}, den $|\b\d{{4,5}} {_PLACE}[\s|]+$"
)
_NO_PLACE = re.compile(r"(?i)^\W*\w+(?:tag|woch|day),|geboren|version")
_KIND_BEFORE = re.compile(
    rf"{_FILLER}(?:ihre\ )?(?:{_KINDS})\b[^,;]{{0,60}}?\b(?:vom|dated|of|am)\ {dates.WEEKDAY}", re.I
)
_NOT_ITS_DAY = re.compile(r"(?i).\b(?:ihr\w*|your|für|for|zum?|zur|über|fällig|zahlbar|gültig|zeitraum|as)\b")
_STATE_BEFORE = re.compile(rf"{_FILLER}(?:Stand|Dated){_FILLER}")
_ALONE_BEFORE = re.compile(rf"{_FILLER}{dates.WEEKDAY}")
_TIME = r"(?:um )?[0-2]?\d:[0-5]\d"
_LINE_END = re.compile(rf"{_FILLER}(?:{_TIME}[\w :]{{0,9}}|(?:Seite|Page|Blatt) \d.{{0,8}})?$|\s\s+{_PLACE},")
SALUTATION = re.compile(r"^[ \t]*(?:Sehr geehrte|Liebe[rs]? |Guten Tag|Hallo\b|Dear |Hello\b|To whom)", re.M)
_REFERENCE_AFTER = re.compile(r" ?/|\s\s| \| | (?:[A-Z][\w.-]* )?[A-Z][\w-]*(?:\.?:|\. ?\d)")  # Az.: 44/20
_KIND_ALONE = re.compile(rf"{_FILLER}(?:{_KINDS}) ", re.I)
_GAP_BEFORE = re.compile(r"\w(?:\s{3,}|\t| \| )$")
_MINUTES = re.compile(
    r"(?i)(?:protokoll|niederschrift|minutes)\b.*(?:sitzung|versammlung|besprechung|treffen|meeting)"
    r"|(?:sitzungs|besprechungs)protokoll|meeting minutes"
)
_OTHER_MEETING = re.compile(r"(?i)\b(?:letzte|nächste|vorige|genehmig|einladung|last|next|previous|approv)")
_TIME_AFTER = re.compile(rf"\W{{0,3}}(?:\w{{3,7}}\W{{1,3}})?{_TIME}")
_TRANSFER = re.compile(r", ?\d\d\.\d\d UHR")  # as banks stamp a transfer
_PERIOD_AFTER = re.compile(r" ?(?:[-–]|bis|to|until) ?\d\d?[./ ]", re.I)


class Mention(NamedTuple):
    """A day in a text, with what stands around it."""

    days: tuple[date, ...]
    before: str  # in its line
    after: str
    above: str  # the last line with text before its own
    below: str
    line: int  # among those with text
    offset: int
    cell_above: str | None  # if it stands in a table


def mentions(text: str, spans: Sequence[Span]) -> Iterator[Mention]:
    """Yield the days of a text, without those in code or bookings and those that begin a period."""
    others = [span for span in spans if span.kind == "code" or is_booking(span)]
    rows_above = {
        row.start: (above, row)
        for above, row in pairwise(spans)
        if above.table and above.bars and row.table and row.bars
    }
    lines = list(re.finditer(r"(?m)^[ \t]*+\S.*", text))
    for number, line in enumerate(lines):
        if len(line[0]) > _LONGEST_LINE or not dates.may_be_in(line[0]):
            continue
        if any(span.start < line.end() and line.start() < span.end for span in others):
            continue
        above = lines[number - 1][0][:_LONGEST_LINE] if number else ""
        below = lines[number + 1][0][:_LONGEST_LINE] if number + 1 < len(lines) else ""
        for start, end, days in dates.find(line[0]):
            before, after = line[0][:start], line[0][end:]
            if not (line[0][start:end].isdigit() or _PERIOD_AFTER.match(after)):
                rows = rows_above.get(line.start())
                cell_above = rows and _cell_above(text, *rows, start)
                yield Mention(days, before, after, above, below, number, line.start(), cell_above)


def is_booking(span: Span) -> bool:
    """Whether it has a day and an amount. A row under "Rechnungsdatum | Betrag" is rather a bill's head."""
    if not (span.values and span.values.day and span.values.amount is not None):
        return False
    return not (span.table and any(it.lastgroup == "own" for it in _LABEL.finditer(span.table.header)))


def _cell_above(text: str, above: Span, row: Span, offset: int) -> str:
    cells, column = above.cells(text), bisect_left(row.bars, offset)
    return cells[column] if column < len(cells) else ""


def has_own_label(it: Mention) -> bool:
    """Whether a label such as "Rechnungsdatum" names it."""
    return _label(it) == "own"


def has_plain_label(it: Mention) -> bool:
    """Whether just "Datum" or "Date" names it."""
    return _label(it) == "plain" and not _TRANSFER.match(it.after)


def follows_place(it: Mention) -> bool:
    """Whether it stands as in "Köln, den 22. Januar 2024"."""
    place = _PLACE_BEFORE.search(it.before)
    ends = _LINE_END.match(it.after) or _REFERENCE_AFTER.match(it.after)
    return bool(place and not _NO_PLACE.search(place[0]) and ends and not _in_list(it))


def is_beside_subject(it: Mention) -> bool:
    """Whether it ends the line of a letter's subject, as in "Jahresabrechnung 17. Februar 2019"."""
    is_subject = _KIND_ALONE.fullmatch(it.before) or _GAP_BEFORE.search(it.before)
    return bool(is_subject and not it.after.strip() and SALUTATION.match(it.below) and not _label(it))


def dates_minutes(it: Mention) -> bool:
    """Whether it is the day of the meeting, in or just below the title of its minutes."""
    title = f"{it.above} {it.before}"
    return it.line < _TITLE_LINES and bool(_MINUTES.search(title)) and not _OTHER_MEETING.search(title)


def follows_kind(it: Mention) -> bool:
    """Whether it stands as in "Rechnung Nr. 12 vom 3.3.2024", but not "Mahnung zur Rechnung vom"."""
    return (
        it.line < _TOP_LINES
        and bool(_KIND_BEFORE.fullmatch(it.before) and _LINE_END.match(it.after))
        and not _NOT_ITS_DAY.search(it.before.lstrip(" #*"))
        and not _in_list(it)
    )


def gives_state(it: Mention) -> bool:
    return bool(_STATE_BEFORE.fullmatch(it.before) and _LINE_END.match(it.after))


def stands_alone(it: Mention) -> bool:
    """Whether it has a line near the top to itself, which the line above does not announce."""
    last = it.above.rstrip().rpartition(" ")[2]
    is_announced = _label(it) or last.endswith(":") or (last.isalpha() and last.islower())
    return (
        bool(_ALONE_BEFORE.fullmatch(it.before) and _LINE_END.match(it.after))
        and it.line < _TOP_LINES
        and not (is_announced or _in_list(it))
    )


def has_time(it: Mention) -> bool:
    return bool(_TIME_AFTER.match(it.after)) and _label(it) != "other"


def has_no_label(it: Mention) -> bool:
    return not (_LABEL.search(it.above) or re.search(r"(?<!\S)[^\W\d]+[\s:.|]*$", it.before))


def _label(it: Mention) -> str | None:
    """Return the kind of the label that stands before the day, or over it."""
    *_, last = None, *_LABEL.finditer(it.before.lstrip(" \t*_#>|-"))
    if last and _AFTER_LABEL.fullmatch(last.string, last.end()):
        return _kind(last, beside_others=False)
    if last or any(dates.find(it.above)) or any(figures.amounts(it.above)):
        return None
    if any(dates.find(it.below)) and not _LABEL.search(it.below):  # a table's column of dates
        return None
    above, (earlier, later) = it.above, (len(list(dates.find(side))) for side in (it.before, it.after))
    if it.cell_above is not None:
        above, earlier, later = it.cell_above, 0, 0
    labels = list(_LABEL.finditer(above.strip()))
    is_sentence = len(above.split()) > 4 and (above.rstrip()[-1] in ".:" or above.islower())
    if len(labels) != earlier + 1 + later or is_sentence:
        return None
    kind = _kind(labels[earlier], beside_others=bool((it.before + it.after).strip()))
    return None if kind == "plain" and any(figures.amounts(it.after)) else kind  # a statement's one entry


def _kind(label: re.Match[str], *, beside_others: bool) -> str | None:
    before = label.string[: label.start()]
    last = before[:-1].rpartition(" ")[2]
    in_sentence = before.endswith(" ") and last.isalpha() and last.islower()
    is_qualified = label[0].lower().startswith("date") and _QUALIFIER.search(before) and ":" not in before
    return (
        "other" if not beside_others and (in_sentence or is_qualified or last == "Geb.") else label.lastgroup
    )


def _in_list(it: Mention) -> bool:
    return it.before.lstrip().startswith(("- ", "* ", "• "))
