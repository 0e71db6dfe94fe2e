"""The labels of lines that state a sum or a balance, and so must not be added to the lines that they sum."""

import re

from mcp_fts.model.documents import Tally
from mcp_fts.text import dates
from mcp_fts.text.figures import CURRENCY

_BALANCE = r"\w*saldo|\w*kontostand|\w+bestand|balance"
_CARRIED = r"übertrag|uebertrag|vortrag|(?:carried|brought) (?:forward|over)"
_TOTAL = (
    r"(?:zwischen|end|gesamt|rechnungs|netto|brutto|jahres|monats)?summen?|insgesamt|durchschnitt|average"
    r"|gesamt(?:preis|kosten|ergebnis|ausgaben|einnahmen|umsatz)?"
    r"|(?:gesamt|rechnungs|zahl|end|netto|brutto|auszahlungs|überweisungs)betrag|netto|brutto|zu zahlen\w*"
    r"|(?:sub-?)?totals?|sum|(?:amount|balance) (?:due|payable)|invoice amount"
)
_OPENS = r"alter?|anfangs|start|vorheriger|letzter|opening|previous|beginning|starting|last"
_CLOSES = r"neuer?|end|schluss|closing|new|ending"
# The words that such a label may have besides. Any other makes it a booking: "Übertrag auf Sparkonto".
_BESIDES = (
    rf"{_OPENS}|{_CLOSES}|ihr|your|am|vom|zum|per|in|um|uhr|auf|von|nr|auszug|seite|blatt|währung|rechnungsabschluss"
    r"|months?|s|on|at|as|of|from|page|statement|account|current|available|ledger|grand|h|cr|dr"
    rf"|{dates.MONTH_NAME}|{CURRENCY}"
)
_LABEL = re.compile(rf"\b(?:(?P<total>{_TOTAL})|(?P<balance>{_BALANCE})|(?P<carried>{_CARRIED}))\b", re.I)
_CLUE = re.compile(
    r"saldo|stand|balance|betrag|bertrag|vortrag|forward|over|sum|gesamt|total|tto|zahlen|amount|schnitt"
    r"|average"
)
_OTHER_WORD = re.compile(rf"\b(?!(?:{_BESIDES})\b)[^\W\d]", re.I)
_SHOPS = ("netto", "total")
_WORD = re.compile(r"[^\W\d]{2,}")
_MOST_WORDS = 6
OPENING, CLOSING = (
    re.compile(rf"(?i)\b(?:{it}) ?(?:saldo|kontostand|bestand|balance)") for it in (_OPENS, _CLOSES)
)


def of_dated(line: str) -> Tally | None:
    """Return what a line with a day states, if it has no words but such a label."""
    tally = mentioned(line)
    if tally == "total" and all(found[0].lower() in _SHOPS for found in _LABEL.finditer(line)):
        return None
    return tally if tally and not _OTHER_WORD.search(_LABEL.sub("", line)) else None


def of_undated(line: str) -> Tally | None:
    """Return what a line without a day states, if it has such a label among few words."""
    tally = mentioned(line)
    is_short = tally in ("total", "balance") and len(_WORD.findall(line)) <= _MOST_WORDS
    return tally if is_short else tally and of_dated(line)


def mentioned(text: str) -> Tally | None:
    """Return the kind of the labels in a text. "Balance brought forward" is a balance."""
    if not _CLUE.search(text.lower()):
        return None
    kinds = {found.lastgroup for found in _LABEL.finditer(text)}
    order: tuple[Tally, ...] = ("balance", "carried", "total")
    return next((kind for kind in order if kind in kinds), None)
