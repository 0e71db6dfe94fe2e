"""A day, a month or an amount in its other notations, and a number in its other groupings.

The index has only the words: 03.03.24 is 03, 03 and 24. So each notation is a sequence of words, with a check
of what stands between them.
"""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from functools import partial

from mcp_fts.search.expand.lexicon import Lexicon
from mcp_fts.search.expand.terms import Check, Forms, Sequence, Tier
from mcp_fts.text import dates, figures
from mcp_fts.text.normalise import normalise
from mcp_fts.text.tokens import tokens

_YEAR = re.compile(r"(?:19|20)\d\d")
# A financial year, a semester, a quarter or a half, written as one word with its year.
_PERIOD = re.compile(r"(?i)(?:FY|CY|GJ|WJ|WS|SS|Q[1-4]|H[12])['’/-]?((?:19|20)\d\d)|(?:FY|GJ)['’]?(\d\d)")
_NUMBER = re.compile(r"\+?\(?[a-z\d]+(?:[ ./()_‐‑–-]{1,3}[a-z\d]+)*", re.A | re.I)
_BETWEEN = r"[ ./()_‐‑–-]{0,3}"
# With dots or in short groups, these are something else: an amount, a version, an address or a day.
_NO_GROUPING = re.compile(r"[^.]*\.\d\d?|.*\.\d\d?\..*|\d{1,3}(?:\.\d{1,3}){3}(?<!\.\d{3})|\d\d-\d\d-\d\d")
_LEAST_DIGITS, _LENGTHS = 5, range(6, 35)  # an IBAN has up to 34 characters
_LEAST_BARE_DIGITS = 6  # that are looked for without their letters
# Country codes are a prefix code (ITU-T E.164).
_COUNTRY = r"[17]|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|[2-9]\d\d"
_TELEPHONE = re.compile(rf"(?:(?:\+|00)({_COUNTRY})0?|0)([1-9]\d{{5,12}})")
_LONGEST_PREFIX = 6  # characters: letters, or 00, a country code and 0
_MOST_PROBES = 400
_TIME_OR_VERSION = re.compile(r"\d\d?\.\d\d")
_ATTACHED = ("", "eur", "usd", "chf", "s", "h", "cr", "dr")  # what may follow the cents without a space
_ANY_DAY = {f"{day:{width}}" for day in range(1, 32) for width in ("", "02")}
_WORD = re.compile(r"[^\W_]+")


def amount(text: str) -> Decimal | None:
    """Return the size of the amount with cents that a query's word is."""
    figure = figures.parse(text) if text[-2:].isdigit() else None
    return abs(figure.value) if figure and figure.is_amount and not figure.currency else None


def is_only_amount(text: str) -> bool:
    """Whether a word can be nothing but an amount. 3.11 and 10.30 may be a version and a time."""
    return amount(text) is not None and not _TIME_OR_VERSION.fullmatch(text)


def of_amount(lexicon: Lexicon, text: str, *, exact: bool) -> Iterator[Sequence]:
    """Yield the notations of an amount: in any grouping, and without the zeros at its end."""
    if (size := amount(text)) is None:
        return
    check = partial(figures.occurrences, size)
    yield Sequence(tuple(lexicon.written([word]) for word in tokens(text)), 0, Tier.EXACT, check)
    whole, cents = f"{size:.2f}".split(".")
    indian = re.sub(r"(?<=\d)(?=(?:\d\d)*\d{3}$)", ",", whole)
    endings = {cents + attached for attached in _ATTACHED} | ({cents[0]} if cents[1] == "0" else set())
    for grouped in () if exact else dict.fromkeys((whole, f"{int(whole):,}", indian)):
        slots = [lexicon.written([group]) for group in grouped.split(",")]
        yield Sequence((*slots, lexicon.written(endings)), 0, Tier.LEMMA, check)
        if cents == "00":
            yield Sequence(tuple(slots), 0, Tier.LEMMA, check)


def periods(text: str) -> tuple[tuple[str, str], ...]:
    """Return the first and last day of the year, month, day or period that a text is. 03/04/2024 is two."""
    if _YEAR.fullmatch(text):
        return ((f"{text}-01-01", f"{text}-12-31"),)
    if first := dates.whole_month(text):
        return ((str(first), f"{first:%Y-%m}-31"),)
    if period := dates.whole_period(text):
        return ((str(period[0]), str(period[1])),)
    whole = (it for it in dates.find(text) if it.end - it.start == len(text))
    return tuple((str(day), str(day)) for it in whole for day in it.days)


def year_of(text: str) -> str | None:
    """Return the year of a word such as FY2019, GJ19 or Q32021."""
    found = _PERIOD.fullmatch(text)
    return (found[1] or str(dates.full_year(found[2]))) if found else None


def of_month(lexicon: Lexicon, text: str) -> Iterator[Sequence]:
    """Yield the notations of a month such as 03/2023, and of all its days."""
    if not (first := dates.whole_month(text)):
        return
    months, years, year = _month_words(first.month), {f"{first:%Y}", f"{first:%y}"}, {f"{first:%Y}"}
    compact = {f"{first:%Y%m}{day:02}" for day in range(1, 32)}
    for slots in ([months, years], [months, _ANY_DAY, years], [year, months], [compact]):
        yield Sequence(tuple(map(lexicon.written, slots)), 0, Tier.LEMMA, partial(_in_month, lexicon, first))


def of_days(lexicon: Lexicon, text: str) -> Iterator[Sequence]:
    """For a text with one day in it, the same with that day in any notation. A year finds its short form."""
    if _YEAR.fullmatch(text) and dates.full_year(text[2:]) == int(text):
        months = lexicon.written(word for month in range(1, 13) for word in _month_words(month))
        yield Sequence((months, lexicon.written([text[2:]])), 0, Tier.STEM, partial(_short_year, text))
    elif len(found := list(dates.find(text))) == 1:
        [(start, end, days)] = found
        before, after = (
            [lexicon.forms(word, Tier.STEM) for word in tokens(normalise(part))]
            for part in (text[:start], text[end:])
        )
        for day in days:
            for written, check in ((_notations(day), _day), (_openings(day), _opening)):
                for slots in written:
                    filled = (*before, *map(lexicon.written, slots), *after)
                    yield Sequence(filled, 0, Tier.LEMMA, partial(check, lexicon, day))


def of_number(lexicon: Lexicon, text: str) -> Iterator[Sequence]:
    """For a telephone, customer or invoice number, the groupings that this index has of it."""
    compact = re.sub(r"[\W_]", "", text).lower()
    if (
        not _NUMBER.fullmatch(text)
        or _NO_GROUPING.fullmatch(text)
        or len(compact) not in _LENGTHS
        or sum(map(str.isdigit, compact)) < max(_LEAST_DIGITS, len(compact) // 2)
        or (not text.isdigit() and any(it.end - it.start == len(text) for it in dates.find(text)))
    ):
        return
    if phone := _TELEPHONE.fullmatch("+" * text.startswith("+") + compact):
        country, national = phone.groups()
        code = _BETWEEN.join(country) if country else r"[1-9]\d{0,2}"
        trunk = rf"(?:(?:\+|00) ?{code}{_BETWEEN}0?|0){_BETWEEN}"
        if country:  # some countries dial no 0 at home
            trunk = rf"(?:{trunk}|(?<!\d[ (-])(?<!\d \())"
        yield from _groupings(lexicon, national, rf"(?:\+?{code}|00{code}|)0?", Tier.LEMMA, trunk)
    letters = "[a-z]*" if compact[0].isdigit() else ""
    yield from _groupings(lexicon, compact, letters, Tier.LEMMA, letters)
    digits = compact.lstrip("abcdefghijklmnopqrstuvwxyz")
    if digits != compact and digits.isdigit() and len(digits) >= _LEAST_BARE_DIGITS:
        # After other letters it is another number: AN-2024-003 is not RE-2024-003.
        yield from _groupings(lexicon, digits, "", Tier.PART, r"(?<![^\W_][-/_])")


def _month_words(month: int) -> set[str]:
    return {str(month), f"{month:02}", *dates.MONTHS[month - 1]}


def _day_words(day: date) -> set[str]:
    return {str(day.day), f"{day:%d}", *(f"{day.day}{ending}" for ending in ("st", "nd", "rd", "th"))}


def _openings(day: date) -> Iterator[list[set[str]]]:
    """Yield the words that may stand at each position where a day starts a period, as in 01.-31.03.2024."""
    days, months = _day_words(day), _month_words(day.month)
    yield [days, months, _ANY_DAY | {"bis"}]
    yield [days, _ANY_DAY | {"bis"}, months | _ANY_DAY]


def _notations(day: date) -> Iterator[list[set[str]]]:
    """The words that may stand at each position."""
    days = _day_words(day)
    months, years, names = _month_words(day.month), {f"{day:%Y}", f"{day:%y}"}, dates.MONTHS[day.month - 1]
    yield [days, months, years]
    yield [days, {"of"}, months, years]
    yield [months, days, years]
    yield [{f"{day:%Y}"}, months, days | {f"{day:%d}t{hour:02}" for hour in range(24)}]
    yield [{f"{day:%Y%m%d}", *(number + name + year for number in days for name in names for year in years)}]


def _day(lexicon: Lexicon, day: date, text: str) -> list[int]:
    return [found.start for found in lexicon.days_in(text) if day in found.days]


def _opening(lexicon: Lexicon, day: date, text: str) -> list[int]:
    """Return where the day stands, if the text may have a period. Any statement has three such numbers."""
    return _day(lexicon, day, text) if dates.may_have_period(text) else []


def _in_month(lexicon: Lexicon, first: date, text: str) -> Iterator[int]:
    days = (it for it in lexicon.days_in(text) if any(day.replace(day=1) == first for day in it.days))
    for start, end, _ in sorted([*days, *(it for it in dates.months(text) if it.days == (first,))]):
        yield from (word.start() for word in _WORD.finditer(text, start, end))


def _short_year(year: str, text: str) -> Iterator[int]:
    for found in re.finditer(rf"{year[2:]}(?<=[./ -]..)(?!\d)", text):
        start = max(found.start() - 20, 0)
        around = dates.find(text[start : found.end() + 3])
        if any(start + it.end == found.end() and it.days[0].year == int(year) for it in around):
            yield found.start()


def _groupings(lexicon: Lexicon, number: str, prefix: str, tier: Tier, lead: str) -> Iterator[Sequence]:
    """The ways in which the number is words that stand side by side somewhere.

    `prefix` is a pattern of what its first word may start with, and `lead` of what stands before it.
    """
    cuts = range(len(number) + 1)
    groups = lexicon.written({number[start:end] for start in cuts for end in cuts[start + 1 :]})
    pending: list[tuple[tuple[Forms, ...], int]] = []
    for end in cuts[1:]:
        first = {word: form for word, form in groups.items() if word == number[:end]}
        if prefix and end > 1:
            longer = lexicon.ending_in(number[:end], _LONGEST_PREFIX)
            first |= {word: form for word, form in longer.items() if re.fullmatch(prefix, word[:-end])}
        pending += [((first,), end)] if first else []
    check = _as_one_number(re.compile(rf"(?<![^\W_]){lead}({_BETWEEN.join(number)})(?![^\W_]|[.,]\d)", re.I))
    # Nearly all short numbers are words of any index, so only asking for the phrase keeps the paths few.
    for _ in range(_MOST_PROBES):
        if not pending:
            return
        slots, start = pending.pop()
        if slots[1:] and not lexicon.occurs(slots):
            continue
        if start == len(number):
            yield Sequence(slots, 0, tier, check)
        for end in cuts[start + 1 :]:
            is_list = end - start == 1 and number[start - 1] in slots[-1]  # as in 2 3 4 5
            if (group := number[start:end]) in groups and not is_list:
                pending.append(((*slots, {group: groups[group]}), end))


def _as_one_number(pattern: re.Pattern[str]) -> Check:
    def last_words(text: str) -> Iterator[int]:
        for found in pattern.finditer(text):
            if not _NO_GROUPING.fullmatch(found[1]):
                yield found.end() - len(re.split(r"[\W_]", found[0])[-1])

    return last_words
