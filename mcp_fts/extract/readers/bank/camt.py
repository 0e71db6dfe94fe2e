"""ISO 20022's reports, statements and notifications: camt.052, 053 and 054, in any version."""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from mcp_fts.extract import dates
from mcp_fts.extract.readers.bank import CLOSING, OPENING, Entry, Statement
from mcp_fts.extract.readers.package import tag

_ROOT = re.compile(r"<(?:\w+:)?BkToCstmr(?:Stmt|AcctRpt|DbtCdtNtfctn)\w{0,3}[\s>]")
_PROLOGUE = 5000  # characters
_NUMBER = re.compile(r"\d{0,18}\.?\d{1,8}")
_BALANCES = {"OPBD": OPENING, "PRCD": OPENING, "CLBD": CLOSING}
# Codes that only a program reads, and amounts that repeat the booking's.
_UNSHOWN = ("BkTxCd", "CdtDbtInd", "RvslInd", "Amt", "BookgDt", "ValDt", "Ustrd")


def statements(text: str) -> list[Statement] | None:
    """Return the statements, or None for any other XML and for a file that is not well formed."""
    if not _ROOT.search(text, 0, _PROLOGUE):
        return None
    try:
        root = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError:
        return None
    return [_statement(it) for it in root.iter() if tag(it) in ("Stmt", "Rpt", "Ntfctn")] or None


def _statement(element: Element) -> Statement:
    balances: dict[str, list[Entry]] = {OPENING: [], CLOSING: []}
    bookings, further = [], []
    for child in element:
        if tag(child) == "Ntry":
            bookings.append(_booking(child))
        elif tag(child) == "Bal" and (label := _BALANCES.get(_text(child, "Tp/CdOrPrtry/Cd"))):
            balances[label].append(_entry(child, "Dt", label))
        else:
            further.append(f"{tag(child)}: {', '.join(_leaves(child, ()))}")
    account = _text(element, "Acct/Id/IBAN") or _text(element, "Acct/Id/Othr/Id")
    return Statement(account, [*balances[OPENING], *bookings, *balances[CLOSING]], further)


def _booking(element: Element) -> Entry:
    """Return an entry as one booking, as the account has it, although it may be a batch of payments."""
    entry = _entry(element, "BookgDt", " ".join(it.text or "" for it in element.iterfind(".//{*}Ustrd")))
    entry.value_day = _day(element, "ValDt")
    entry.day = entry.day or entry.value_day
    party = "Cdtr" if _text(element, "CdtDbtInd") == "DBIT" else "Dbtr"
    names = [it.text or "" for it in element.iterfind(f".//{{*}}RltdPties/{{*}}{party}//{{*}}Nm")]
    entry.name = ", ".join(dict.fromkeys(names))
    entry.further = [it for it in _leaves(element, _UNSHOWN) if it not in (*names, "BOOK", "NOTPROVIDED")]
    return entry


def _entry(element: Element, day: str, purpose: str) -> Entry:
    stated = element.find("{*}Amt")
    amount = Decimal(size) if _NUMBER.fullmatch(size := _text(element, "Amt")) else None
    if amount and _text(element, "CdtDbtInd") == "DBIT":
        amount = -amount
    return Entry(_day(element, day), amount, "" if stated is None else stated.get("Ccy", ""), purpose)


def _day(element: Element, name: str) -> date | None:
    moment = dates.parse((_text(element, f"{name}/Dt") or _text(element, f"{name}/DtTm"))[:10])
    return moment and moment.date()


def _text(element: Element, path: str) -> str:
    return element.findtext(re.sub(r"\w+", r"{*}\g<0>", path), "").strip()


def _leaves(element: Element, unshown: tuple[str, ...]) -> Iterator[str]:
    if tag(element) not in unshown:
        yield from filter(None, [(element.text or "").strip()])
        for child in element:
            yield from _leaves(child, unshown)
