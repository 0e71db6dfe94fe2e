"""SWIFT's MT940 and MT942, with the subfields that German banks put into field 86."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal

from mcp_fts.extract.readers.bank import CLOSING, OPENING, Entry, Statement
from mcp_fts.text import dates

_PROLOGUE = 600  # characters of a bank's or SWIFT's own header
_START = re.compile(r"(?m)(?:^|\{4:):20:.*\n(?:.*\n){0,4}:25:")
_FIELD = re.compile(r"(?m)(?:^|(?<=\{4:)):(\d\d[A-Z]?|NS):")
_AMOUNT = r"(?P<whole>\d{1,15})(?:[,.](?P<cents>\d{0,5}))?"
_BALANCE = re.compile(rf"(?P<mark>[CD])(?P<day>\d{{6}})(?P<currency>[A-Z]{{3}})?{_AMOUNT}")
_BOOKING = re.compile(
    rf"(?P<value>\d{{6}})(?P<day>\d{{4}}| {{4}})?(?P<mark>R?[CD]|E[CD])[A-Z]? ?{_AMOUNT}(?P<rest>.*)", re.S
)
_SUBFIELD = re.compile(r"\?(\d\d)")
_PURPOSE, _NAME = [*map(str, (*range(20, 30), *range(60, 64)))], ["32", "33"]
_SUBFIELD_WIDTH = 27
_HALF_YEAR = timedelta(183)


def is_statement(text: str) -> bool:
    return bool(_START.search(text, 0, _PROLOGUE))


def statements(text: str) -> Iterator[Statement]:
    before, *fields = _FIELD.split(text)
    statement, currency, last = Statement(further=[before]), "", None
    for tag, content in zip(fields[::2], fields[1::2], strict=True):
        content = content.strip().removesuffix("\n-")
        booking, last = last, None
        if tag == "20" and statement.entries:
            yield statement
            statement = Statement()
        if tag == "25":
            statement.account = content
        elif tag[:2] in ("60", "62") and (found := _BALANCE.match(content)):
            currency = found["currency"] or currency
            label = OPENING if tag[:2] == "60" else CLOSING
            statement.entries.append(Entry(_day(found["day"]), _amount(found), currency, label))
            statement.further.append(content[found.end() :])
        elif tag == "61":
            statement.entries.append(last := _booking(content, currency))
        elif tag in ("86", "NS") and booking:
            _describe(last := booking, content)
        else:
            currency = content[:3] if tag == "34F" else currency
            statement.further.append(f":{tag}: {content}")
    yield statement


def _booking(content: str, currency: str) -> Entry:
    """Return the booking of a field 61. One that cannot be read keeps its text, and so is named in a sum."""
    if not (found := _BOOKING.match(content)):
        return Entry(None, None, currency, further=[content])
    day = value_day = _day(found["value"])
    if value_day and (found["day"] or "").isdigit():
        day = dates.latest(int(found["day"][:2]), int(found["day"][2:]), value_day + _HALF_YEAR)
    reference = found["rest"][4:].replace("NONREF", "")  # after the code of its kind
    return Entry(day or value_day, _amount(found), currency, value_day=value_day, further=[reference])


def _describe(entry: Entry, content: str) -> None:
    """Add the text of a field 86. Its lines and subfields are cut at a width, also inside words."""
    code, *parts = _SUBFIELD.split(content.replace("\n", ""))
    if not (parts and code.isdigit()):
        entry.purpose = f"{entry.purpose} {content}"
        return
    subfields: dict[str, str] = defaultdict(str)
    for number, text in zip(parts[::2], parts[1::2], strict=True):
        subfields[number] += text
    entry.purpose += _joined([subfields.pop(number, "") for number in _PURPOSE])
    entry.name += _joined([subfields.pop(number, "") for number in _NAME])
    entry.further[:0] = subfields.values()


def _joined(subfields: list[str]) -> str:
    """Join a full subfield to the next, and a shorter one too if that goes on in lower case."""
    text, is_cut = "", False
    for part in filter(None, subfields):
        text += part if is_cut or part[0].islower() else f" {part}"
        is_cut = len(part) >= _SUBFIELD_WIDTH
    return text


def _amount(found: re.Match[str]) -> Decimal:
    size = Decimal(f"{found['whole']}.{found['cents'] or ''}")
    return -size if found["mark"] in ("D", "ED", "RC") else size  # RC reverses a credit


def _day(digits: str) -> date | None:
    with suppress(ValueError):
        return date(dates.full_year(digits[:2]), int(digits[2:4]), int(digits[4:]))
    return None
