"""What two near-identical texts are to each other: the same, two drafts, or two bills from one template."""

import re
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from hashlib import sha256
from typing import NamedTuple

from mcp_fts.document.bookings import totals
from mcp_fts.text.dates import MONTHS
from mcp_fts.text.figures import amounts
from mcp_fts.text.normalise import visible

_MONTHS = frozenset(name for names in MONTHS for name in names) - {"may"}
_PAGE_NUMBER = re.compile(r"(?im)^[^\w\n]*+(?:page|seite) \d+(?: ?(?:of|von|/) ?\d+)?[^\w\n]*$")
# Words, and the signs that carry meaning: a minus, a table's cell, a currency, a tick.
_TOKEN = re.compile(
    r"\d+(?:[.,]\d+)+|\w+|(?<!\w)[-−](?=\d)|(?<=[.,]\d\d)-(?!\w)"
    r"|\|(?= +\|)|^\||[$%£¥€<>=+\u2600-\u27bf]",
    re.M,
)
_NUMBER = re.compile(r"(?!(?:19|20)\d\d$)\w*\d{3}\w*")  # of an order or a bill
_DRAFT = re.compile(
    r"(?i)(?<![^\W_])(?:entwurf|draft|final|fassung|version|rev|korr\w*|überarbeitet|revised|neu|new|alt|old|v(?=\d))"
    r"(?![^\W\d_])"
)


class Wording(NamedTuple):
    words: Counter[str]
    figures: Counter[str]
    totals: frozenset[Decimal]  # the amounts that it calls so
    key: bytes  # equal only for the same text, whatever its layout or format


def of(pieces: Iterable[str]) -> Wording:
    counts, digest, sums = Counter[str](), sha256(), set[Decimal]()
    for text in pieces:
        sums.update(it.value for line in text.split("\n") if totals.mentioned(line) for it in amounts(line))
        counts.update(found := _TOKEN.findall(_PAGE_NUMBER.sub("", visible(text).lower())))
        digest.update(" ".join([*found, ""]).encode())
    words = Counter({word: n for word, n in counts.items() if word.isalpha() and word not in _MONTHS})
    return Wording(words, counts - words, frozenset(sums), digest.digest())


def are_versions(first: Wording, second: Wording, names: Iterable[str]) -> bool:
    """Whether they differ mostly in their words, or are named as drafts.

    A series differs mostly in its figures. Two transactions on one form have other numbers and other totals.
    """
    words = _changed(first.words, second.words)
    figures = _changed(first.figures, second.figures)
    has_own_number = any(_NUMBER.fullmatch(it) for it in first.figures - second.figures)
    are_transactions = has_own_number and first.totals != second.totals
    return (words >= figures and not are_transactions) or any(map(_DRAFT.search, names))


def _changed(first: Counter[str], second: Counter[str]) -> int:
    return (first - second).total() + (second - first).total()
